"""How one test of an operator ended, and a run's outcomes as JUnit XML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from opgen.diagnostics import Position

Status = Literal["passed", "failed", "skipped"]

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Outcome:
    name: str
    status: Status
    message: str = ""
    seconds: float = 0.0
    position: Position | None = None
    warnings: tuple[str, ...] = ()
    """Why a pass says less than it seems to."""
    is_gap: bool = False
    """A skip that leaves some of the operator's code untested. `--strict` makes it a failure."""


@dataclass(frozen=True)
class Suite:
    """The outcomes of one spec."""

    spec: str
    outcomes: tuple[Outcome, ...]

    def count(self, status: Status) -> int:
        return sum(outcome.status == status for outcome in self.outcomes)


def _totals(suites: Sequence[Suite]) -> dict[str, str]:
    return {
        "tests": str(sum(len(suite.outcomes) for suite in suites)),
        "failures": str(sum(suite.count("failed") for suite in suites)),
        "errors": "0",
        "skipped": str(sum(suite.count("skipped") for suite in suites)),
        "time": f"{sum(outcome.seconds for suite in suites for outcome in suite.outcomes):.3f}",
    }


def junit_xml(suites: Sequence[Suite]) -> bytes:
    root = Element("testsuites", _totals(suites), name="opgen")
    for suite in suites:
        parent = SubElement(root, "testsuite", _totals([suite]), name=suite.spec)
        for outcome in suite.outcomes:
            case = SubElement(
                parent, "testcase", name=outcome.name, classname=suite.spec, time=f"{outcome.seconds:.3f}"
            )
            if outcome.position:
                case.attrib.update(file=outcome.position.path, line=str(outcome.position.line))
            if outcome.status != "passed":
                tag = "failure" if outcome.status == "failed" else "skipped"
                SubElement(case, tag, message=outcome.message.partition("\n")[0]).text = outcome.message
            if outcome.warnings:
                SubElement(case, "system-err").text = "\n".join(f"warning: {each}" for each in outcome.warnings)
    indent(root)
    # ElementTree writes control characters as they are, and no XML reader accepts them.
    text = _NOT_XML.sub("\ufffd", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'.encode()
