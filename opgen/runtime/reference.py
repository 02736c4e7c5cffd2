"""Loads and calls a spec's `reference`, and traces its failures to its own lines."""

import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from opgen.diagnostics import Position, did_you_mean
from opgen.diagnostics.wording import install_command
from opgen.infer.calls import CallError, NoResult
from opgen.infer.inference import Inferred
from opgen.rules.syntax import spelt_in_rules
from opgen.runtime.arrays import Arrays
from opgen.runtime.values import support
from opgen.runtime.values.functions import dynamic_indices
from opgen.spec.model import Operator


def _signature(op: Operator) -> str:
    names = [*(port.name for port in op.inputs), *(["*"] if op.attrs else []), *(attr.name for attr in op.attrs)]
    return f"({', '.join(map(spelt_in_rules, names))})"


@contextmanager
def _blamed_on(path: Path, op: Operator) -> Iterator[None]:
    """Turns what the reference raises into an error at its own line, or at the spec if it could not be called."""
    try:
        yield
    except SyntaxError as error:
        position = Position(error.filename or str(path), error.lineno or 1, error.offset or 1)
        raise CallError(f"the reference has a syntax error at {path}:{position.line}: {error.msg}", position) from error
    except (Exception, SystemExit) as error:
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if Path(frame.filename).resolve() == path.resolve()
        ]
        what = f"{type(error).__name__}: {error}"
        if not frames:
            message = f"the reference in {path} cannot be called: {what}; its parameters may be `{_signature(op)}`"
            raise CallError(message, op.position) from error
        line = frames[-1].lineno or 1
        position = Position(str(path), line, (getattr(frames[-1], "colno", None) or 0) + 1)
        message = f"the reference raised {what} ({path}:{line}: {frames[-1].line})"
        # A package that is missing says nothing about the call, so it must not count as a refusal.
        if isinstance(error, ModuleNotFoundError):
            hint = f"it runs in opgen's own Python: {install_command('PACKAGE')}"
            raise CallError(f"{message}; {hint}", position) from error
        raise NoResult(message, position) from error


@lru_cache(maxsize=32)
def _module(path: Path, source: bytes) -> ModuleType:
    """Executes a reference's file. It is not imported, so that edits are seen and no __pycache__ appears."""
    spec = spec_from_file_location(f"opgen_reference_{abs(hash(path))}", path)
    if spec is None:
        raise ImportError(f"{path.name} is not a Python file")
    module = sys.modules[spec.name] = module_from_spec(spec)
    exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    return module


def _function(op: Operator, path: Path, name: str) -> Callable[..., Any]:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise CallError(f"cannot read the reference {path}: {error.strerror}", op.position) from None
    if b"\0" in source:
        raise CallError(f"Python cannot read the reference {path}, which may be UTF-16; save it as UTF-8", op.position)
    with _blamed_on(path, op):
        module = _module(path.resolve(), source)
    functions: dict[str, Callable[..., Any]] = {key: item for key, item in vars(module).items() if callable(item)}
    if name not in functions:
        raise CallError(f"{path} has no function `{name}`; {did_you_mean(name, functions, 'define it')}", op.position)
    return functions[name]


def _called(
    op: Operator,
    folder: Path,
    soc: str | None,
    inputs: dict[str, Any],
    attrs: dict[str, Any],
    formats: Sequence[str],
    dtypes: Sequence[Any],
) -> list[Any]:
    assert op.reference is not None
    path = folder / op.reference[0]
    function = _function(op, path, op.reference[1])
    with _blamed_on(path, op):
        result = support._call_reference(function, inputs, attrs, formats, dtypes, soc)
    try:
        return support._by_output(result, [port.name for port in op.outputs], dynamic_indices(op.outputs))
    except ValueError as error:
        raise CallError(f"the reference `{op.reference[1]}` does not fit the spec: {error}", op.position) from None


def call_reference(inferred: Inferred, arrays: Arrays, spec_dir: Path, soc: str | None) -> list[Any]:
    """Calls the spec's reference, and returns one result for each output."""
    op = inferred.bound.op
    inputs, attrs = {port.name: arrays.get(port.name) for port in op.inputs}, dict(inferred.bound.attrs)
    dtypes = [inferred.dtype_of(port) for port in op.outputs]
    return _called(op, spec_dir, soc, inputs, attrs, inferred.input_formats, dtypes)


def call_used_reference(op: Operator, soc: str | None, op_type: str, *call: Any) -> list[Any]:
    """Calls the reference of an operator that `op` uses. `call` is its inputs, attrs, formats and output dtypes."""
    used = op.composition.references[op_type]
    return _called(used.op, used.folder, soc, *call)
