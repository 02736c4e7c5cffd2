"""Sorts the calls on which hand-written and generated inference differ, and reports the plainest of each sort."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from opgen.adopt.handover_lints import CHANGED_RESULT, CHANGED_UNKNOWNS, LOST_CHECK, NEW_REFUSAL
from opgen.cann.dtypes import DTYPES
from opgen.cases.probes import Probe, instances
from opgen.diagnostics import Finding, LintRule, Position, Related
from opgen.diagnostics.wording import counted
from opgen.infer.binding import port_named
from opgen.infer.calls import CallError, labelled, shape_fits
from opgen.infer.inference import infer
from opgen.native.probing import Answer, Stage
from opgen.rules.evaluate import UNKNOWN_DIM, UNKNOWN_RANK
from opgen.spec.model import Operator

_DTYPE_NAMES = {dtype.value: name for name, dtype in DTYPES.items()}
_LOGGED_ERROR = re.compile(r" logged the error: (.{1,200})")


class _Sort(NamedTuple):
    rule: LintRule | None
    """None where nobody can rely on the old behaviour, so that it is only mentioned."""
    heading: str
    advice: str = ""
    is_harmless: bool = False
    """GE infers again once all dims are known, and those calls are compared by themselves. Only a test can object."""


_FAULTY = _Sort(None, "the spec treats a faulty call differently")
_BROKEN = _Sort(None, "the hand-written code gives no usable result")
_RESULT = _Sort(CHANGED_RESULT, "the results differ", "correct the spec's rule")
_STRICTER = _Sort(NEW_REFUSAL, "only the spec refuses", "loosen the spec")
_LAXER = _Sort(LOST_CHECK, "only the hand-written code refuses", "add the condition to the spec's `checks`")
_INCOMPLETE = _Sort(
    LOST_CHECK,
    "only the hand-written code refuses a call that lacks a required input",
    "no graph has such a call, but see whether a test expects the refusal",
)
_SHARPER = _Sort(CHANGED_UNKNOWNS, "the spec knows more dims", is_harmless=True)
_OPENER = _Sort(CHANGED_UNKNOWNS, "only the hand-written code refuses while dims are unknown", is_harmless=True)
_EARLIER = _Sort(CHANGED_UNKNOWNS, "the spec refuses a faulty call before all dims are known", is_harmless=True)
_MISREAD = _Sort(CHANGED_UNKNOWNS, "the hand-written code takes an unknown for a size", is_harmless=True)
_VAGUER = _Sort(CHANGED_UNKNOWNS, "the spec knows fewer dims", "if those dims are certain, let the spec's rule say so")
_UNKNOWNS = _Sort(CHANGED_UNKNOWNS, "the results for unknown dims differ", "see which of the two is right")


class TestedUnknown(NamedTuple):
    """A -1 or a -2 in one of the operator's own tests."""

    dim: int
    position: Position
    may_expect_refusal: bool


class Trial(NamedTuple):
    stage: Stage
    probe: Probe
    old: Answer
    new: Answer

    def sort(self, op: Operator) -> _Sort | None:
        """None where the two agree."""
        old, new = self.old, self.new
        if (old.verdict, old.results) == (new.verdict, new.results):
            return None
        if any(port.kind == "required" and port.name not in self.probe.call.inputs for port in op.inputs):
            return _INCOMPLETE if old.verdict == "refuses" else None
        if old.verdict in ("crashes", "hangs") or (self.stage == "shapes" and not all(map(_is_shape, old.results))):
            return _BROKEN
        if old.verdict == "accepts" and (self.probe.is_faulty or self._shows_fault(op)):
            return _FAULTY
        if self.stage == "dtypes" or self.probe.is_known:
            return _STRICTER if new.verdict != "accepts" else _LAXER if old.verdict != "accepts" else _RESULT
        if self.stage == "ranges" or new.verdict in ("crashes", "hangs"):
            return _UNKNOWNS
        if old.verdict != new.verdict:
            return _OPENER if new.verdict == "accepts" else _EARLIER
        pairs = [(tuple(was), tuple(now)) for was, now in zip(old.results, new.results, strict=True)]
        if all(_refines(now, was) for was, now in pairs):
            return _SHARPER
        if self._is_refuted(op):
            return _MISREAD
        return _VAGUER if all(_refines(was, now) for was, now in pairs) else _UNKNOWNS

    def _is_refuted(self, op: Operator) -> bool:
        """Whether the unknowns may turn out so that an output has no shape that the hand-written code foretold."""
        for call in instances(self.probe.call):
            with suppress(CallError):
                shapes = (desc.unnamed_shape for _, desc in labelled(infer(op, call)))
                pairs = zip(shapes, self.old.results, strict=False)
                if any(min(now, default=0) >= 0 and not shape_fits(now, tuple(was)) for now, was in pairs):
                    return True
        return False

    def _shows_fault(self, op: Operator) -> bool:
        """Whether what the hand-written code makes of the call shows that it was not meant for it."""
        ports = [port_named(op, op.outputs, label.partition("[")[0]) for label, _ in labelled(self.probe.outputs)]
        pairs = list(zip(ports, self.old.results, strict=True))
        if self.stage == "dtypes":
            is_by_attr = any(self.probe.call.attrs.get(each.name) not in (None, each.when_absent) for each in op.attrs)
            return is_by_attr and not all(port.dtype.accepts(_DTYPE_NAMES.get(dtype, "")) for port, dtype in pairs)
        if self.stage == "ranges" or not self.probe.is_known or self.new.verdict != "refuses":
            return False
        return self.old.reads_past_rank or any(
            min(dims, default=0) < 0 and not port.depends_on_compute for port, dims in pairs
        )

    @property
    def unknowns(self) -> set[int]:
        """Which of -1 and -2 its inputs' shapes hold. An input whose integers are unknown counts as a -1."""
        dims = {dim for _, desc in labelled(self.probe.call.inputs) for dim in desc.unnamed_shape if dim < 0}
        return dims or {UNKNOWN_DIM}


def _refines(shape: tuple[int, ...], other: tuple[int, ...]) -> bool:
    """Whether it says all that the other does."""
    return shape == other or (shape != UNKNOWN_RANK and shape_fits(shape, other))


def _is_shape(dims: list[int]) -> bool:
    return tuple(dims) == UNKNOWN_RANK or min(dims, default=0) >= UNKNOWN_DIM


def _call_text(op: Operator, trial: Trial) -> str:
    """Attrs at their defaults are left out, and so are the shapes where only dtypes are inferred."""
    call = trial.probe.call
    parts = [
        f"{label}={desc.dtype if trial.stage == 'dtypes' else desc}"
        + (f" holding {list(desc.value)}" if desc.value is not None and trial.stage != "dtypes" else "")
        for label, desc in labelled(call.inputs)
    ]
    for attr in op.attrs:
        if (value := call.attrs.get(attr.name, attr.when_absent)) != attr.when_absent:
            parts.append(f"{attr.name}={list(value) if isinstance(value, tuple) else value!r}")
    given = "".join(f", with `{name}` given as {dtype}" for name, dtype in call.output_dtypes.items())
    return f"{op.op}({', '.join(parts)}){given if trial.stage == 'dtypes' else ''}{f' on {call.soc}' * bool(call.soc)}"


def _answer_text(trial: Trial, answer: Answer, other: Answer) -> str:
    """Of the outputs, those that the other answer has otherwise."""
    if answer.verdict == "refuses":
        said = _LOGGED_ERROR.search(answer.log)
        return f'refuses it ("{said[1]}")' if said else "refuses it"
    if answer.verdict != "accepts":
        return answer.verdict
    texts = []
    for index, (label, _) in enumerate(labelled(trial.probe.outputs)):
        if (result := answer.results[index]) not in other.results[index : index + 1]:
            if trial.stage == "dtypes":
                result = _DTYPE_NAMES.get(result, "no dtype")
            texts.append(f"{label}={' to '.join(map(str, result)) if trial.stage == 'ranges' else result}")
    return f"gives {', '.join(texts)}"


def _message(op: Operator, sort: _Sort, trials: list[Trial]) -> tuple[str, Trial]:
    """An empty tensor or a faulty dtype is shown only where no ordinary call differs."""

    def oddness(trial: Trial) -> tuple[bool, bool, int]:
        is_empty = any(0 in desc.shape for _, desc in labelled(trial.probe.call.inputs))
        return trial.probe.is_faulty, is_empty, len(_call_text(op, trial))

    trial = min(trials, key=oddness)
    old, new = _answer_text(trial, trial.old, trial.new), _answer_text(trial, trial.new, trial.old)
    opening = f"{sort.heading} ({trial.stage}, {counted(len(trials), 'call')})"
    return f"{opening}: for {_call_text(op, trial)} the hand-written code {old}, and the spec {new}", trial


def _place_in_spec(op: Operator, trial: Trial) -> Related:
    if trial.new.verdict != "accepts":
        try:
            infer(op, trial.probe.call)
        except CallError as error:
            return Related(error.position or op.position, "the spec refuses it here")
    labels = (label.partition("[")[0] for label, _ in labelled(trial.probe.outputs))
    pairs = zip(labels, trial.old.results, trial.new.results, strict=False)
    port = next((port_named(op, op.outputs, name) for name, old, new in pairs if old != new), None)
    return Related(port.position, "the output in the spec") if port else Related(op.position, "its spec")


def differences(
    op: Operator,
    trials: Iterable[Trial],
    position: Position,
    accepted: Collection[str],
    in_tests: Sequence[TestedUnknown],
    test_of_missing_input: Position | None = None,
) -> Iterator[Finding | str]:
    """For the trials of one stage: a finding for each sort that matters, and a remark for each that does not."""
    by_sort = defaultdict(list)
    for trial in trials:
        if sort := trial.sort(op):
            by_sort[sort].append(trial)
    for sort, alike in by_sort.items():
        # A test that expects its call to be accepted cannot object to more calls being accepted.
        tested = {each.dim: each.position for each in in_tests[::-1] if each.may_expect_refusal or sort != _OPENER}
        like_tests = [trial for trial in alike if sort.is_harmless and trial.unknowns <= tested.keys()]
        message, trial = _message(op, sort, like_tests or alike)
        if sort.rule is None:
            yield message
            continue
        related, advice = [_place_in_spec(op, trial)], sort.advice
        if sort == _INCOMPLETE and test_of_missing_input:
            related = [Related(test_of_missing_input, "a test that may leave an input out")]
        if like_tests:
            related.append(Related(tested[min(trial.unknowns)], "a test with unknown dims"))
            advice = "no graph that runs today is harmed, but see whether a test expects the old result"
        hint = f"{advice}; to adopt the spec as it is, pass `--accept {sort.rule.name}`"
        finding = sort.rule.at(position, message, hint, related)
        if sort.is_harmless and not like_tests:
            finding = replace(finding, severity="warning", hint="no graph that runs today is harmed")
        elif sort.rule.name in accepted:
            finding = replace(finding, severity="warning", hint="accepted with --accept")
        yield finding
