"""The two ways in which a command stops before it has done its work."""

from collections.abc import Iterable

from opgen.diagnostics import Finding


class CannotRun(Exception):
    """Something that the command needs is missing: exit status 2."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


class BadInput(Exception):
    """A file that the command depends on has errors: exit status 1."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)
