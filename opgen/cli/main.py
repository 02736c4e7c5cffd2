"""The `opgen` program."""

import gc
import os
import sys
from typing import NoReturn

# Most of a short run is imports, which create many objects and no garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> NoReturn:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Python has None for a stream that the shell closed, as in `opgen lint >&-`.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    from opgen.cli.application import run

    status = run(sys.argv[1:])
    # Spares the interpreter a last collection as it exits.
    gc.freeze()
    sys.exit(status)
