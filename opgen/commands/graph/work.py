"""One model, analysed with a project's specs, and what the command's options then do with it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import onnx

from opgen.commands.graph.specs import ProjectSpecs, write_fused
from opgen.commands.graph.tensors import check_input_name, files_to_save, input_arrays, read_inputs, require_sizes
from opgen.commands.run.saving import is_same_file, save
from opgen.diagnostics import Finding, Position
from opgen.diagnostics.wording import counted
from opgen.graph.analysis import analyse
from opgen.graph.execution import run
from opgen.graph.lints import INVALID_SAVED_MODEL
from opgen.graph.model import TEXT_SUFFIX, read_model
from opgen.graph.patterns import Pattern, find_patterns
from opgen.graph.saving import saved_model
from opgen.infer.calls import CallError, soc_named
from opgen.workspace.errors import CannotRun
from opgen.workspace.files import write_atomically


class ModelWork:
    def __init__(
        self,
        path: Path,
        config: Path | None,
        inputs: Sequence[str],
        data: Sequence[str],
        host_inputs: Sequence[str],
        soc: str | None,
        fuse: Path | None,
        runs: bool,
    ) -> None:
        """Reads and analyses the model. Raises CannotRun, and InvalidModel, which the methods may raise too."""
        if not path.is_file():
            raise CannotRun(f"{path}: no such file", "MODEL is a .onnx file")
        try:
            soc = soc_named(soc)
        except CallError as error:
            raise CannotRun(error.message) from None
        model = read_model(path)
        self._inputs, self._fuse = read_inputs(model, inputs, data), fuse
        for name in host_inputs:
            check_input_name(model, name)
        if runs:
            require_sizes(self._inputs)
        self._specs = ProjectSpecs(model, config)
        ops = [op for _, op in self._specs.loaded]
        self.graph, self._findings = analyse(model, ops, self._inputs.tensors, host_inputs, soc)
        self.notes: list[str] = []
        """What was written and run."""

    @cached_property
    def patterns(self) -> list[Pattern]:
        return find_patterns(self.graph, self._specs.op_types(self._fuse))

    @property
    def findings(self) -> list[Finding]:
        found = (*self._specs.errors, *self._findings, *self.graph.findings)
        return [finding for finding in found if finding.rule not in self._specs.settings.ignore]

    @property
    def is_sound(self) -> bool:
        """Whether every spec could be read and every node is a valid call. A missing row does not count against it."""
        return not self._specs.errors and not any(step.verdict.refusal for step in self.graph.steps)

    def run(self, seed: int, native: bool, out: Path | None) -> dict[str, Any]:
        """Executes the model and returns its outputs, or none if a node refuses its data."""
        try:
            arrays = input_arrays(self._inputs, seed)
            outputs = self._run_natively(arrays) if native else run(self.graph, arrays)
        except CallError as error:
            raise CannotRun(error.message, "without --run, nodes are only checked and inferred") from None
        if out and outputs:
            files = files_to_save(out, self._inputs, arrays, outputs)
            save(files)
            self.notes.append(f"Saved {counted(len(files), 'file')} in {out}.")
        return outputs or {}

    def _run_natively(self, arrays: dict[str, Any]) -> dict[str, Any] | None:
        from opgen.commands.graph.native import NativeNodes
        from opgen.commands.native import native_toolchain

        with native_toolchain() as toolchain:
            nodes = NativeNodes(self.graph, self._specs.loaded, toolchain)
            outputs = run(self.graph, arrays, nodes)
        ran = [f"{counted(count, 'node')} by their {what}" for what, count in nodes.counts.items()]
        others = sum(not step.node.is_onnx("Constant") for step in self.graph.steps) - nodes.counts.total()
        self.notes.append(f"Ran {', '.join([*ran, f'{others} in Python'])}." if ran else "No node has code to run.")
        return outputs

    def write_specs(self, folder: Path) -> None:
        outcomes = list(write_fused(self.graph, self.patterns, folder))
        self._findings += (each for each in outcomes if isinstance(each, Finding))
        self.notes += (each for each in outcomes if isinstance(each, str))
        self.notes += [] if outcomes else ["No nodes fuse, so no spec was written."]

    def save_model(self, path: Path) -> None:
        model = self.graph.model
        if any(is_same_file(path, source) for source in model.files):
            raise CannotRun(f"--save would overwrite {path}, which the model is read from", "choose another file")
        proto = saved_model(self.graph, self.patterns)
        if proto.ByteSize() > onnx.checker.MAXIMUM_PROTOBUF:
            raise CannotRun("the model would be larger than 2 GiB, which one file cannot be", "leave out --save")
        is_text = path.suffix.lower() == TEXT_SUFFIX
        write_atomically(path, onnx.printer.to_text(proto).encode() if is_text else proto.SerializeToString())
        self.notes.append(f"Wrote {path}.")
        try:
            onnx.checker.check_model(proto)
        except onnx.checker.ValidationError as error:
            message = f"ONNX's checker refuses it: {str(error).splitlines()[0]}"
            self._findings.append(INVALID_SAVED_MODEL.at(Position(str(path)), message, "correct the original model"))
