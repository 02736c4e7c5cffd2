"""The native checks of one operator. Each builds its own program, so that a fault in one leaves the others working."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from opgen.cases.derive import written_cases
from opgen.codegen.job import Job
from opgen.codegen.kernel import entries
from opgen.codegen.tiling.paths import Target, targets
from opgen.codegen.ut.calls import with_plain_name
from opgen.diagnostics import Position, listing
from opgen.native import stand_in
from opgen.native.declarations import disagreement
from opgen.native.gtest import run_gtest
from opgen.native.kernels.check_device import check_device
from opgen.native.kernels.check_example import check_example
from opgen.native.kernels.check_host import check_host
from opgen.native.messages import explain_crash, with_real_paths
from opgen.native.outcomes import failed, gap, unbuilt
from opgen.native.sources import Sources
from opgen.native.symbols import symbols_outcome, with_symbols
from opgen.native.toolchain import BuildError, Program, Toolchain
from opgen.runtime.outcomes import Outcome

Check = Callable[[Toolchain], list[Outcome]]
_Step = Callable[[Toolchain], Iterable[Outcome]]

_DECLARATIONS = "declarations.cpp"
_NOT_COMPILED = ("op_api", "op_plugin", "tf_plugin", "onnx_plugin", "passes")
_CODE_FOLDERS = ("op_", "host_cpu/")


def checks_of(job: Job, sources: Sources, command: Sequence[str]) -> list[Check]:
    """Every check of the operator, ready to run. `command` starts `opgen run` on its spec, to repeat a failure."""
    operator = _Operator(job, sources)
    steps: list[_Step] = [
        operator.declarations,
        operator.inference,
        *(partial(operator.tiling, target) for target in targets(job) if sources.paths("tiling", ".cpp")),
        *(partial(check_device, job, soc, sources, command) for soc in job.op.socs),
        partial(check_host, job, sources),
        partial(check_example, job, sources),
        lambda _: operator.left_out(),
    ]
    return [partial(operator.finish, step) for step in steps]


@dataclass(frozen=True)
class _Operator:
    job: Job
    sources: Sources

    def finish(self, step: _Step, toolchain: Toolchain) -> list[Outcome]:
        """Runs one step in a folder of its own, and gives its outcomes their full names and the paths on disk."""
        with toolchain.borrowed() as borrowed:
            return [
                replace(each, name=f"native/{each.name}", message=with_real_paths(each.message, self.sources.on_disk))
                for each in step(borrowed)
            ]

    def left_out(self) -> Iterator[Outcome]:
        """Lists the hand-written sources that no check compiles, such as the inference of an imported operator."""
        job, sources = self.job, self.sources
        units = [file.path for file in sources.files if file.kind and file.kind not in _NOT_COMPILED]
        units += self._shape_units()
        units += [entry.file for entry in entries(job)]
        units += [unit for target in targets(job) for unit in sources.tiling_units(job, target)]
        reached = {path for unit in sources.on_disk.keys() & units for path in sources.reached_from(unit)}
        own = (path for path in sources.on_disk if path.endswith(".cpp") and path.startswith(_CODE_FOLDERS))
        if left := sorted(sources.on_disk[path] for path in own if path not in reached):
            yield gap("files", job.op, "\n".join(["these are neither compiled nor run here:", *left]))

    def _shape_units(self) -> list[str]:
        paths = [self.job.path(role) for role in ("infershape", "infershape_starter")]
        return self.sources.globbed("infershape", paths) if self.job.wants("infershape") else []

    def inference(self, toolchain: Toolchain) -> Iterator[Outcome]:
        shapes = self._shape_units()
        dtypes = self.sources.paths("graph_infer", ".cpp")
        tests = self.sources.paths("ut", self.job.path("ut_infershape"))
        symbolic = self.sources.paths("symbolic", ".cpp")
        # The gtest file includes the source of dtype inference, which must not be compiled a second time.
        units = [*(path for path in dict.fromkeys(shapes + symbolic) if path not in dtypes), *(tests or dtypes)]
        program = self.sources.program(units, dtypes, "harness")
        yield from self._tested("inference", with_symbols(program) if symbolic else program, bool(tests), toolchain)

    def tiling(self, target: Target, toolchain: Toolchain) -> Iterator[Outcome]:
        """Tests the tiling of one arch folder. Each registers the operator, so no two can share a program."""
        code = self.sources.tiling_units(self.job, target)
        tests = self.sources.paths("ut", target.test)
        yield from self._tested("tiling", self.sources.program([*code, *tests], [], "harness"), bool(tests), toolchain)

    def declarations(self, toolchain: Toolchain) -> Iterator[Outcome]:
        """Compiles the prototype and the def, and compares what they declare with the spec."""
        found = {"proto": self.sources.paths("proto", ".h"), "def": self.sources.paths("def", ".cpp")}
        paths = [*found["proto"], *found["def"]]
        if not paths:
            return
        text = stand_in.includes(paths)
        program = self.sources.program([_DECLARATIONS], paths, "declarations", {_DECLARATIONS: text})
        try:
            if found["def"] and self.job.op.opdef.callbacks:
                toolchain.compile(program)
                yield gap("declarations", self.job.op, "they compile, but the def's callbacks need GE's graph API")
                return
            finished = toolchain.run(toolchain.build(program))
        except BuildError as error:
            yield self._unbuilt("declarations", program, error)
            return
        if not finished.ok:
            message = f"the program {finished.ending}\n{explain_crash(toolchain.without_scratch(finished.output))}"
            yield failed("declarations", self.job.op, message + self._edits(program))
            return
        for kind in [kind for kind, files in found.items() if files]:
            problem = disagreement(self.job.op, kind, finished.output)
            yield failed(kind, self.job.op, problem + self._edits(program)) if problem else Outcome(kind, "passed")

    def _tested(self, stage: str, program: Program, has_tests: bool, toolchain: Toolchain) -> Iterator[Outcome]:
        """Builds a gtest program and runs it, with one outcome for each case."""
        if not program.units:
            return
        try:
            executable = toolchain.build(program)
        except BuildError as error:
            yield self._unbuilt(stage, program, error)
            return
        positions = self._case_positions()
        for outcome in run_gtest(toolchain, executable):
            name, position = positions.get(outcome.name, (outcome.name, self.job.op.position))
            message = outcome.message + (self._edits(program) if outcome.status == "failed" else "")
            yield replace(outcome, name=f"{stage}/{name}", message=message, position=position)
        if "symbols" in program.libraries:
            yield symbols_outcome(toolchain, executable)
        if not has_tests:
            yield gap(stage, self.job.op, "it compiles, but the spec has no call that CANN's test harness can make")

    def _case_positions(self) -> dict[str, tuple[str, Position]]:
        """The spec's own name and place for each of its cases, by the name that gtest gives it."""
        op = self.job.op
        positions = {}
        for number, (case, written) in enumerate(zip(written_cases(op), op.cases, strict=True), 1):
            plain = with_plain_name(case, number).name
            for prefix in ("", *(f"{soc.name}_" for soc in op.socs)):
                positions[prefix + plain] = prefix + written.name, written.position
        return positions

    def _unbuilt(self, stage: str, program: Program, error: BuildError) -> Outcome:
        outcome = unbuilt(stage, self.job.op, error, self.sources, is_hand_written=program.home is not None)
        return replace(outcome, message=outcome.message + self._edits(program))

    def _edits(self, program: Program) -> str:
        """A note on the program's generated files that were edited by hand, or an empty text."""
        edited = self.sources.edited(program)
        return f"\nnote: edited by hand, and tested as on disk: {listing(edited)}" if edited else ""
