"""`opgen test`: runs the cases of many specs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from opgen.commands.baseline import Baseline, Sifted
from opgen.diagnostics import Finding, Position
from opgen.runtime.outcomes import Outcome, Suite, junit_xml
from opgen.runtime.testing import run_cases
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput
from opgen.workspace.files import write_atomically
from opgen.workspace.parallel import map_items


@dataclass(frozen=True)
class Tested:
    suite: Suite
    errors: tuple[Finding, ...] = ()
    """What kept the spec from loading. Its suite then has one failed outcome, so that CI shows it."""


def _unloadable(spec: SpecFile, findings: Sequence[Finding]) -> Tested:
    errors = tuple(finding for finding in findings if finding.severity == "error")
    message = "\n".join(["the spec has errors", *map(str, errors)])
    position = errors[0].position if errors else Position(str(spec.path))
    return Tested(Suite(str(spec.path), (Outcome("load", "failed", message, position=position),)), errors)


def _test_spec(spec: SpecFile) -> Tested:
    try:
        loaded = spec.load()
    except BadInput as error:
        return _unloadable(spec, error.findings)
    if loaded.op is None:
        return _unloadable(spec, loaded.findings)
    return Tested(Suite(str(spec.path), tuple(run_cases(loaded.op, spec.path.parent))))


def _strictly(outcome: Outcome) -> Outcome:
    return replace(outcome, status="failed") if outcome.is_gap else outcome


def _with_native(specs: Sequence[SpecFile], results: list[Tested], strict: bool, config: Path | None) -> list[Tested]:
    from opgen.commands.native import native_outcomes

    ops = {index: op for index, spec in enumerate(specs) if not results[index].errors and (op := spec.load().op)}
    added = dict(zip(ops, native_outcomes([(specs[index], op) for index, op in ops.items()], config), strict=True))
    if strict:
        added = {index: list(map(_strictly, outcomes)) for index, outcomes in added.items()}
    return [
        Tested(Suite(each.suite.spec, (*each.suite.outcomes, *added.get(index, ()))), each.errors)
        for index, each in enumerate(results)
    ]


def run_tests(
    specs: Sequence[SpecFile], native: bool, strict: bool = False, config: Path | None = None
) -> list[Tested]:
    results = list(map_items(_test_spec, specs, "Testing"))
    return _with_native(specs, results, strict, config) if native else results


def with_baseline(results: Sequence[Tested], baseline: Baseline) -> tuple[list[Tested], Sifted]:
    """A failure that the baseline holds, by its spec and its name, becomes a skip. A spec with errors still fails."""

    def failure(each: Tested, outcome: Outcome) -> Finding:
        return Finding(Position(each.suite.spec), "failed-test", "error", outcome.name)

    def judged(each: Tested, outcome: Outcome) -> Outcome:
        if outcome.status != "failed" or each.errors or failure(each, outcome) in new:
            return outcome
        reason = outcome.message.partition("\n")[0]
        return replace(outcome, status="skipped", message=f"it fails, which the baseline accepts: {reason}")

    loaded = [each for each in results if not each.errors]
    failed = [
        failure(each, outcome) for each in loaded for outcome in each.suite.outcomes if outcome.status == "failed"
    ]
    sifted = baseline.sift(failed, (Path(each.suite.spec) for each in loaded))
    new = set(sifted.new)
    suites = (replace(each.suite, outcomes=tuple(judged(each, one) for one in each.suite.outcomes)) for each in results)
    return [Tested(suite, each.errors) for suite, each in zip(suites, results, strict=True)], sifted


def write_junit(path: Path, results: Sequence[Tested]) -> None:
    write_atomically(path, junit_xml([each.suite for each in results]))
