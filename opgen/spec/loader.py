"""A spec's bytes to a checked `Operator`, or to every finding that stands in the way."""

from typing import NamedTuple

from opgen.diagnostics import Finding
from opgen.spec.document import read_document
from opgen.spec.model import Operator
from opgen.spec.read.operator import read_operator
from opgen.spec.report import Ignores
from opgen.spec.schema import SPEC_SCHEMA


class Loaded(NamedTuple):
    op: Operator | None
    """None where there is an error."""
    findings: tuple[Finding, ...]
    ignores: Ignores

    def keeps(self, finding: Finding) -> bool:
        """Whether a later finding in this spec is still switched on."""
        return not self.ignores.covers(finding.rule, finding.line)


def load_spec(data: bytes, path: str, ignore: frozenset[str] = frozenset()) -> Loaded:
    root, report = read_document(data, path, SPEC_SCHEMA, ignore)
    op = read_operator(root, report) if root else None
    return Loaded(None if report.failed else op, report.findings, report.ignores)
