"""Why an operator could not be imported."""

from opgen.diagnostics import Finding, LintRule

CANNOT_IMPORT = LintRule(
    "cannot-import",
    "error",
    "No spec could be made of an operator: its def or msopgen JSON cannot be read, or says something that a spec "
    "refuses. `opgen import` goes on with the other operators.",
    fatal=True,
)
SPEC_EXISTS = LintRule(
    "spec-exists",
    "error",
    "`opgen import` would replace a spec with a different one, or two operators would get the same spec. An existing "
    "spec is replaced only with `--force`.",
    fatal=True,
)


class CannotImport(Exception):
    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings
