"""Judges a spec by the cases that ONNX ships for the operators in its `frameworks`.

A case is one node with its inputs and outputs. It is converted as the generated plugin would convert it.
"""

import time
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from opgen.cann.dtypes import DTYPES
from opgen.diagnostics.wording import counted, install_command
from opgen.infer.binding import bind
from opgen.infer.calls import Call, CallError, CannotCompute, labelled, shape_fits
from opgen.infer.inference import infer
from opgen.runtime.arrays import Array, Arrays, dtype_of
from opgen.runtime.compare import Tolerance, compare, tolerance_for
from opgen.runtime.describing import describe_call
from opgen.runtime.execution import execute
from opgen.runtime.onnx_nodes import OutsideSpec, attrs_of, places_by_port
from opgen.runtime.outcomes import Outcome, Status
from opgen.spec.model import Operator, Port
from opgen.spec.model.frameworks import OnnxOrigin
from opgen.spec.onnx.mapping import conversion
from opgen.spec.onnx.operators import signature, signatures

_CASES = "onnx.backend.test.case.node"


@cache
def _case_modules() -> dict[str, str]:
    folder = Path(str(import_module(_CASES).__file__)).parent
    return {path.stem: path.read_text("utf-8") for path in sorted(folder.glob("[!_]*.py"))}


def _collected(op_type: str) -> Sequence[Any]:
    """ONNX's cases, with those of this op type among them.

    ONNX computes cases while it imports their modules. All of them take long, so only those that name the op type are
    imported.
    """
    package = import_module(_CASES)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        if not hasattr(package, "_NodeTestCases"):
            return list(package.collect_testcases(None))
        for module, text in _case_modules().items():
            if f'"{op_type}"' in text or module == op_type.lower():
                import_module(f"{_CASES}.{module}")
    return list(package._NodeTestCases)


def _cases_of(origin: OnnxOrigin) -> list[Any]:
    """ONNX's cases that are one node of this operator. An `_expanded` case tests another, and is left out."""
    if not signatures(origin):
        return []
    cases = (case for case in _collected(origin.op) if "_expanded" not in case.name)
    return [case for case in cases if [(n.domain, n.op_type) for n in case.model.graph.node] == [("", origin.op)]]


def _opset_of(case: Any) -> int:
    return next(int(each.version) for each in case.model.opset_import if not each.domain)


def _array(given: Any) -> Array:
    from onnx import TensorProto, numpy_helper

    if not isinstance(given, TensorProto | np.ndarray | np.generic):
        raise OutsideSpec("the node has a sequence or an optional, which are no tensors")
    array = numpy_helper.to_array(given) if isinstance(given, TensorProto) else np.asarray(given)
    if dtype_of(array) is None:
        raise OutsideSpec(f"CANN has no dtype {array.dtype}")
    return array


def _by_port(ports: Sequence[Port], names: Sequence[str], given: Sequence[Any], side: str) -> Arrays:
    """A case's tensors by port. `given` has one for each of the node's `names` that is not empty."""
    tensors = dict(zip((place for place, name in enumerate(names) if name), map(_array, given), strict=False))
    return {
        port: [tensors[each] for each in place] if isinstance(place, tuple) else tensors[place]
        for port, place in places_by_port(ports, names, side).items()
    }


def _caller_dtypes(op: Operator, expected: Arrays) -> dict[str, str]:
    """The dtypes that ONNX expects of the outputs whose dtype the spec leaves to the caller."""
    dtypes = {}
    for port in op.outputs:
        if port.dtype.fixed or any(op.binders(port.dtype)):
            continue
        for _, array in labelled({port.name: expected.get(port.name, [])}):
            if not port.dtype.accepts(dtype := str(dtype_of(array))):
                raise OutsideSpec(f"output `{port.name}` would be {dtype}, which the prototype lacks")
            if port.dtype_from is None:
                dtypes[port.name] = dtype
    return dtypes


def _tolerance(case: Any, port: Port, dtype: str) -> Tolerance:
    """The wider of ONNX's tolerance and the spec's. ONNX's alone is too tight for a sum in another order."""
    own = tolerance_for(dtype, port)
    if DTYPES[dtype].family not in ("float", "complex"):
        return own
    return Tolerance(max(own.relative, case.rtol), max(own.absolute, case.atol))


def _differences(op: Operator, case: Any, found: Any, expected: Arrays) -> Iterator[str]:
    """How the outputs differ from ONNX's. `found` holds arrays, or only descriptions where the spec cannot run."""
    for port in (port for port in op.outputs if port.name in expected):
        ours, theirs = (list(labelled({port.name: side[port.name]})) for side in (found, expected))
        # Without a rule, inference cannot tell how many tensors a dynamic output has.
        is_count_unknown = not ours and not op.is_executable and (port.shape is None or port.depends_on_compute)
        if len(ours) != len(theirs) and not is_count_unknown:
            yield f"`{port.name}` has {counted(len(ours), 'tensor')}, but {len(theirs)} are expected"
            continue
        for (label, result), (_, wanted) in zip(ours, theirs, strict=False):
            dtype = str(dtype_of(wanted))
            if op.is_executable:
                comparison = compare(result, wanted, _tolerance(case, port, dtype))
                yield from () if comparison.passed else [f"`{label}` {comparison.describe()}"]
            elif result.dtype != dtype or not shape_fits(wanted.shape, result.shape):
                yield f"`{label}` is {result}, but {dtype}{list(wanted.shape)} is expected"


def _call(op: Operator, origin: OnnxOrigin, case: Any, data: Any) -> tuple[Call, Arrays, Arrays]:
    """One data set of a case as a call, its inputs, and the outputs that ONNX expects. Raises OutsideSpec."""
    [node] = case.model.graph.node
    opset = _opset_of(case)
    if signature(origin, opset) not in signatures(origin):
        raise OutsideSpec(f"the case is for opset {opset}, in which {origin.op} is not as in {origin.span}")
    attrs = attrs_of(node, conversion(op, origin, opset))
    inputs = _by_port(op.inputs, node.input, data[0], "input")
    expected = _by_port(op.outputs, node.output, data[1], "output")
    try:
        call = describe_call(op, inputs, attrs, {}, _caller_dtypes(op, expected))
        bind(op, call)
    except CallError as error:
        raise OutsideSpec(f"outside the prototype: {error.message}") from None
    return call, inputs, expected


def _verdict(op: Operator, origin: OnnxOrigin, case: Any, spec_dir: Path) -> tuple[Status, str]:
    try:
        for data in case.data_sets:
            call, inputs, expected = _call(op, origin, case, data)
            found = execute(op, call, inputs, spec_dir) if op.is_executable else infer(op, call)
            if differences := list(_differences(op, case, found, expected)):
                return "failed", "\n".join(differences)
    except (OutsideSpec, CannotCompute) as reason:
        return "skipped", str(reason)
    except CallError as error:
        if refusing := next((check for check in op.checks if check.position == error.position), None):
            return "skipped", f"a check refuses it: {refusing.failure}"
        return "failed", error.message
    return "passed", ""


def _outcome(op: Operator, origins: Sequence[OnnxOrigin], case: Any, spec_dir: Path) -> Outcome:
    """Judges one case. `origins` are the spec's entries for its operator, each for a span of opsets."""
    started = time.perf_counter()
    opset = _opset_of(case)
    alike = (each for each in origins if signature(each, opset) in signatures(each))
    origin = next((each for each in origins if opset in each.opsets), None) or next(alike, origins[0])
    status, message = _verdict(op, origin, case, spec_dir)
    if status == "failed" and opset not in origin.opsets:
        message += f"\nthe case is for opset {opset}, with the attrs and inputs of {origin.span}"
    is_partial = status == "passed" and not op.is_executable
    notes = ("the spec has no `value`, so only shapes and dtypes were compared",) if is_partial else ()
    return Outcome(f"onnx/{case.name}", status, message, time.perf_counter() - started, origin.position, notes)


def onnx_outcomes(op: Operator, spec_dir: Path) -> Iterator[Outcome]:
    spans: dict[tuple[str, str], list[OnnxOrigin]] = {}
    for origin in op.frameworks.onnx:
        spans.setdefault((origin.domain, origin.op), []).append(origin)
    if any(map(signatures, op.frameworks.onnx)) and find_spec("onnx") is None:
        message = f"ONNX's own cases need an extra package: {install_command('onnx')}"
        yield Outcome("onnx", "skipped", message, position=op.frameworks.onnx[0].position)
        return
    for origins in spans.values():
        first = origins[0]
        try:
            cases = _cases_of(first)
        except ImportError as error:
            message = f"ONNX's cases for `{first.op}` need a package that is missing: {error}"
            yield Outcome(f"onnx/{first.op}", "skipped", message, position=first.position)
            continue
        yield from (_outcome(op, origins, case, spec_dir) for case in cases)
        if not cases:
            message = f"ONNX has no cases for `{first.op}` in `{first.domain}`"
            yield Outcome(f"onnx/{first.op}", "skipped", message, position=first.position)
