"""The `opgen` program."""

import atexit
import gc
import os
import sys
from typing import NoReturn

# Most of a short run is imports, which create many objects and no garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000

# These execute none of the user's code, which might leave a file for the interpreter to close.
_QUICK_TO_EXIT = ("lint", "generate")


def main() -> NoReturn:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    arguments = sys.argv[1:]
    status: int | None = None

    # Registered first, so it runs after the libraries' own handlers. A run that succeeded has flushed its output.
    @atexit.register
    def exit_without_unloading_modules() -> None:
        if status == 0 and arguments and arguments[0] in _QUICK_TO_EXIT:
            os._exit(0)

    from opgen.cli.application import run

    status = run(arguments)
    # Spares the interpreter a last collection as it exits.
    gc.freeze()
    sys.exit(status)
