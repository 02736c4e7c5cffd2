"""The `opgen` program."""

import gc
import sys
from typing import NoReturn

# Most of a short run is imports, which create many objects and no garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> NoReturn:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from opgen.cli.application import run

    status = run(sys.argv[1:])
    # Spares the interpreter a last collection as it exits.
    gc.freeze()
    sys.exit(status)
