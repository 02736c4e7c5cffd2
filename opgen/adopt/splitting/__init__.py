"""Takes a def out of a flat file: one in the manner of msopgen, with tiling and inference beside one or more defs.

Nothing here writes a file.
"""

from opgen.diagnostics import Position


class CannotSplit(Exception):
    def __init__(self, position: Position, message: str, hint: str) -> None:
        super().__init__(message)
        self.position, self.message, self.hint = position, message, hint
