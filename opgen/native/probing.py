"""Runs compiled inference, hand-written or generated, on many calls, and says what it registers."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from opgen.cann.socs import soc_named
from opgen.cases.probes import Probe
from opgen.infer.calls import Call, Descs, TensorDesc, map_tensors
from opgen.native.kernels.call_file import constants_of, files_of_calls, write_files
from opgen.native.messages import explain_crash
from opgen.native.toolchain import Program, Toolchain
from opgen.runtime.arrays import Arrays
from opgen.spec.model import Operator

Stage = Literal["dtypes", "shapes", "ranges"]

_GE_PRESET = "float32"
"""The dtype that an output has before inference, unless the graph gives it one."""
_REGISTERED = re.compile(r"^@opgen (\S+) (\w+) ?(.*)$", re.MULTILINE)
_ANSWER = re.compile(r"\n@opgen (accepts|refuses|crashes|hangs) (\[.*\])\n")


class CannotProbe(Exception):
    """Its text completes "the program ..."."""


class Registered(NamedTuple):
    op: str
    method: str
    """Of the chain that registers it, such as `InferShape`."""
    detail: str
    """The index of a port; or the place, name, type and default of a private attr."""


class Answer(NamedTuple):
    verdict: str
    """`accepts`, `refuses`, `crashes` or `hangs`."""
    results: list[Any]
    """For each output tensor: its dtype's number, its shape, or its least and its greatest shape."""
    log: str

    @property
    def reads_past_rank(self) -> bool:
        """Whether the code read a dim that a shape does not have."""
        return self.log.endswith("@opgen reads past a rank")


class Prober:
    def __init__(self, op: Operator, program: Program, toolchain: Toolchain) -> None:
        """Raises BuildError."""
        self._op, self._toolchain = op, toolchain
        # Many of the calls are faulty, and a sanitizer takes long over its report on each.
        self._executable = toolchain.build(replace(program, libraries=("cann", "prober"), sanitize=False))

    def registered(self) -> set[Registered]:
        """Raises CannotProbe."""
        finished = self._toolchain.run(self._executable)
        if not finished.ok:
            raise CannotProbe(f"{finished.ending}: {explain_crash(finished.output)}")
        return {Registered(*found) for found in _REGISTERED.findall(finished.output)}

    def answers(self, stage: Stage, probes: Sequence[Probe], soc: str | None) -> list[Answer]:
        """Raises CannotProbe."""
        folder = self._toolchain.folder()
        write_files(folder, files_of_calls(self._op, (each for probe in probes for each in _nodes(stage, probe))))
        arguments = [self._op.op, stage, str(len(probes)), *([soc_named(soc).short_name] if soc else [])]
        finished = self._toolchain.run(self._executable, arguments, folder)
        parts = _ANSWER.split(finished.output)
        answers = [
            Answer(verdict, json.loads(results), log.strip())
            for log, verdict, results in zip(parts[:-1:3], parts[1::3], parts[2::3], strict=True)
        ]
        if len(answers) != len(probes):
            hangs = any(answer.verdict == "hangs" for answer in answers)
            raise CannotProbe("does not finish on many calls" if hangs else finished.ending)
        return answers


def _nodes(stage: Stage, probe: Probe) -> Iterator[tuple[Call, Descs, Arrays]]:
    """The call as GE presents it to that stage. For ranges, first with its least shapes and then with its greatest."""
    call = probe.call

    def blank(name: str) -> TensorDesc | tuple[TensorDesc, ...]:
        preset = call.output_dtypes.get(name, _GE_PRESET) if stage == "dtypes" else None
        return map_tensors(lambda desc: TensorDesc((), preset or desc.dtype, desc.format), probe.outputs[name])

    def at_end(end: int) -> Call:
        def reshaped(desc: TensorDesc) -> TensorDesc:
            ends = tuple(bounds[end] for bounds in desc.ranges or ())
            return replace(desc, shape=ends or desc.shape, ranges=None)

        return replace(call, inputs={name: map_tensors(reshaped, entry) for name, entry in call.inputs.items()})

    outputs = {name: blank(name) for name in probe.outputs}
    for each in (at_end(0), at_end(1)) if stage == "ranges" else (call,):
        yield each, outputs, constants_of(call)
