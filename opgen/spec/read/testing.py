"""Reads an input's `sample` and an output's `tolerance`, and finds what is wrong with them for every call."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from opgen.cann.dtypes import DTYPES
from opgen.diagnostics import listing
from opgen.rules import EvaluationError, Rule, Want, tree
from opgen.rules.evaluate import Evaluator
from opgen.spec import lints
from opgen.spec.model import Case, Operator, OutputTolerance, Port, Sample
from opgen.spec.model.testing import most_distinct, range_held
from opgen.spec.nodes import YamlNode
from opgen.spec.read.rules import RuleReader
from opgen.spec.report import Report
from opgen.spec.testing_lints import LAX_TOLERANCE, UNMET_SAMPLE

_Problem = tuple[str, str]
"""A message and a hint."""


def _exact(bound: Rule) -> Rule:
    """The bound without the conversion of an int to a float, which would round the largest ints."""
    root = bound.tree
    is_converted = isinstance(root, tree.Operation) and root.function == "int_to_float"
    return replace(bound, tree=next(root.children())) if is_converted else bound


def with_sample(port: Port, node: YamlNode, rules: RuleReader) -> Port:
    if not node:
        return port
    bounds = [_exact(rule) for item in node["range"].each() if (rule := rules.compile(item, Want.FLOAT))]
    limits = (bounds[0], bounds[1]) if len(bounds) == 2 else None
    return replace(port, sample=Sample(node.label.position, limits, node.get("distinct", False)))


def with_tolerance(port: Port, node: YamlNode, report: Report) -> Port:
    if not node:
        return port
    for key in ("rtol", "atol"):
        figure = node.get(key, 0)
        if not 0 <= figure < 2**1023:
            report.add(lints.INVALID_VALUE, node[key], f"`{key}` must be a finite number", "write one such as 0.001")
        elif key == "rtol" and figure >= 1:
            message = f"with an `rtol` of {figure:g}, zero matches every element of `{port.name}`"
            report.add(LAX_TOLERANCE, node[key], message, "it is a share and no percentage: 0.01 allows 1%")
    return replace(port, tolerance=OutputTolerance(node.get("rtol"), node.get("atol")))


def _reads_itself(op: Operator, port: Port) -> bool:
    reached: set[str] = set()
    pending = [port]
    while pending:
        sample = pending.pop().sample
        names = sample.input_values - reached if sample else frozenset()
        reached |= names
        pending += map(op.input, names)
    return port.name in reached


def _most_drawn(port: Port, dtype: str, cases: Sequence[Case]) -> tuple[int, str]:
    """The most random elements of this dtype that a case needs for the port, and a phrase that names the case.

    It is at least 2, since any tensor may have two elements.
    """
    sizes = [(2, "")]
    for case in cases:
        entry = case.inputs.get(port.name, ())
        for tensor in entry if isinstance(entry, tuple) else (entry,):
            if case.expect is not None and tensor.data is None and tensor.dtype == dtype:
                sizes.append((tensor.known_size, f", and the case `{case.name}` needs {tensor.known_size}"))
    return max(sizes)


def _range_problems(port: Port, low: float, high: float) -> Iterator[_Problem]:
    stated = f"the range of `{port.name}`, {low:g} to {high:g},"
    if not low <= high:
        yield f"{stated} is empty", "write the lowest element first"
        return
    if math.isinf(high - low):
        yield f"{stated} has no end", "give finite bounds"
        return
    extremes = {dtype: DTYPES[dtype].extremes for dtype in port.dtype.values}
    if empty := [dtype for dtype in extremes if range_held(dtype, low, high) is None]:
        yield f"{stated} has no value of {listing(empty)}", f"widen it, or make it depend on `{port.name}.dtype`"
    elif narrow := [dtype for dtype, (lowest, highest) in extremes.items() if low < lowest or high > highest]:
        lowest, highest = extremes[narrow[0]]
        hint = f"only the part that fits is drawn; narrow it, or make it depend on `{port.name}.dtype`"
        yield f"{stated} passes what {narrow[0]} holds, {lowest:g} to {highest:g}", hint


def _problems(op: Operator, port: Port, sample: Sample) -> Iterator[_Problem]:
    if _reads_itself(op, port):
        yield (
            f"the range of `{port.name}` depends on its own data",
            "read shapes, attrs or the `.value` of other inputs",
        )
        return
    low, high = -math.inf, math.inf
    if sample.range and not any(
        r.inputs or r.attrs or r.output_dtypes or r.output_shapes or r.reads_soc for r in sample.range
    ):
        try:
            low, high = map(Evaluator({}, {}).result, sample.range)
        except EvaluationError as error:
            yield f"the range of `{port.name}` has no value: {error}", "correct the rule"
            return
        yield from _range_problems(port, low, high)
    for dtype in port.dtype.values if sample.distinct else ():
        held = range_held(dtype, low, high)
        size, need = _most_drawn(port, dtype, op.cases)
        if held and (most := most_distinct(dtype, *held)) < size:
            message = f"at most {most} of the {dtype} elements of `{port.name}` can be distinct{need}"
            yield message, "widen the range, or leave out `distinct`"
            return


def check_samples(op: Operator, report: Report) -> None:
    """Bounds that depend on the call are judged when its data is drawn."""
    for port in op.inputs:
        if port.sample:
            for message, hint in _problems(op, port, port.sample):
                report.add(UNMET_SAMPLE, port.sample.position, message, hint)
