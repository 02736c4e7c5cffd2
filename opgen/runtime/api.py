"""The Python API, which the package `opgen` exports."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from opgen.diagnostics import Finding
from opgen.infer.calls import Call, CallError, TensorDesc, soc_named, tensors_of
from opgen.infer.inference import Inferred, infer_call
from opgen.spec.loader import load_spec
from opgen.spec.model import Operator


class SpecError(ValueError):
    """A spec with errors. Each of `findings` has `path`, `line`, `column`, `rule`, `severity`, `message` and `hint`."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = sorted(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        return "\n".join(f"{finding} ({finding.hint})" if finding.hint else str(finding) for finding in self.findings)


def _mapping(given: Any, what: str) -> Mapping[str, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise CallError(f"{what} must be a dict by name, not a {type(given).__name__}")
    return given or {}


def _descs(name: str, entry: Any) -> TensorDesc | tuple[TensorDesc, ...]:
    descs = tensors_of(entry)
    if not all(isinstance(desc, TensorDesc) for desc in descs):
        raise CallError(f"input `{name}` is a {type(entry).__name__}, but `infer` takes a TensorDesc or a list of them")
    return entry if isinstance(entry, TensorDesc) else descs


class Op:
    """A loaded spec. A dynamic port takes and gives a list, and an absent optional input is left out."""

    def __init__(self, model: Operator, folder: Path) -> None:
        self._model = model
        self._folder = folder

    def __repr__(self) -> str:
        return f"<opgen.Op {self._model.op} from {self._model.position.path}>"

    def _inferred(self, inputs: Any, attrs: Any, output_dtypes: Any, soc: str | None) -> Inferred:
        descs = {name: _descs(name, entry) for name, entry in _mapping(inputs, "inputs").items() if entry is not None}
        call = Call(descs, _mapping(attrs, "attrs"), _mapping(output_dtypes, "output_dtypes"), soc_named(soc))
        return infer_call(self._model, call)

    def infer(
        self,
        inputs: Mapping[str, TensorDesc | Sequence[TensorDesc] | None],
        attrs: Mapping[str, Any] | None = None,
        *,
        output_dtypes: Mapping[str, str] | None = None,
        soc: str | None = None,
    ) -> dict[str, Any]:
        """The shape, dtype and format of each output, as a TensorDesc. Raises CallError."""
        outputs = self._inferred(inputs, attrs, output_dtypes, soc).outputs
        return {name: list(entry) if isinstance(entry, tuple) else entry for name, entry in outputs.items()}

    def guards(
        self,
        inputs: Mapping[str, TensorDesc | Sequence[TensorDesc] | None],
        attrs: Mapping[str, Any] | None = None,
        *,
        output_dtypes: Mapping[str, str] | None = None,
        soc: str | None = None,
    ) -> list[str]:
        """The conditions on the named dims under which the result of `infer` holds, as Python. Raises CallError."""
        return list(self._inferred(inputs, attrs, output_dtypes, soc).guards)

    def run(
        self,
        inputs: Mapping[str, Any],
        attrs: Mapping[str, Any] | None = None,
        *,
        formats: Mapping[str, str] | None = None,
        output_dtypes: Mapping[str, str] | None = None,
        soc: str | None = None,
    ) -> dict[str, Any]:
        """Each output as a new NumPy array. Formats left out come from the first row that fits. Raises CallError."""
        from opgen.runtime.describing import as_arrays, describe_call
        from opgen.runtime.execution import execute

        arrays = as_arrays(self._model, _mapping(inputs, "inputs"))
        options = (_mapping(attrs, "attrs"), _mapping(formats, "formats"), _mapping(output_dtypes, "output_dtypes"))
        call = replace(describe_call(self._model, arrays, *options), soc=soc_named(soc))
        return execute(self._model, call, arrays, self._folder)


def load(path: str | os.PathLike[str]) -> Op:
    """Reads and checks a spec, executing nothing. Raises SpecError, or OSError where the file cannot be read."""
    file = Path(path)
    loaded = load_spec(file.read_bytes(), str(file))
    if loaded.op is None:
        raise SpecError(loaded.findings)
    return Op(loaded.op, file.absolute().parent)
