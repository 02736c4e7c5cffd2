"""Builds an operator's device kernel and its tiling for one SoC, as CANN would, and launches calls on the stand-in."""

import re
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from opgen.cann.platforms import platform_of
from opgen.cann.socs import INSTRUCTIONS, current_name
from opgen.codegen.job import Job
from opgen.codegen.kernel import Entry, entries
from opgen.codegen.tiling.paths import targets
from opgen.infer.calls import Call, CallError, Descs, TensorDesc, labelled
from opgen.infer.inference import infer_call, row_of
from opgen.kernels.plan import device_plan
from opgen.native.kernels.entry import Declarations, Variant, main_unit, reading_unit, row_macros, used_macros
from opgen.native.kernels.errors import KernelFailure, NotRunnable
from opgen.native.kernels.programs import device_program
from opgen.native.kernels.report import read_report
from opgen.native.kernels.tensors import LaunchTensors, allocated_outputs, parameter_count
from opgen.native.kernels.tiling import HostTiling, Tiling
from opgen.native.messages import KERNEL_UNIT
from opgen.native.sources import Sources
from opgen.native.toolchain import RUN_SECONDS, BuildError, Program, Toolchain, core_count
from opgen.runtime.arrays import Arrays
from opgen.spec.model import SocSpec

_ARCHS = {each.npu_arch: each for each in INSTRUCTIONS.values()}
_LAUNCH = re.compile(r"<<<[^;<\"]+>>>(?=\s*\()")
_CPU_SECONDS = 10
_ELEMENTS_IN_THAT_TIME = 1_000_000
_NO_AUTO_SYNC = re.compile(r"^[^#\n]*(?:\bAUTO_SYNC\s+(?:false|off)\b|--cce-auto-sync=off)", re.I | re.M)


@dataclass(frozen=True)
class Launched:
    outputs: Arrays
    costs: Mapping[str, int]
    """What the stand-in has counted, by the names in `cost.json`."""
    tiling: Tiling


class _Planned(NamedTuple):
    row: int
    outputs: Descs
    tiling: Tiling
    variant: Variant


def cpu_seconds(tensors: Iterable[TensorDesc]) -> int:
    """The CPU time after which a launch on these tensors counts as hung. A sound kernel needs far less."""
    return _CPU_SECONDS * (1 + max((desc.size for desc in tensors), default=0) // _ELEMENTS_IN_THAT_TIME)


def _entry_to_run(job: Job, soc: SocSpec, sources: Sources) -> Entry:
    """The entry function of the SoC's kernel. Raises NotRunnable where it is missing or a mere starter."""
    entry = next(entry for entry in entries(job) if soc in entry.socs)
    files = {file.path: file for file in sources.files}
    if entry.file not in files or not entry.is_valid:
        raise NotRunnable(f"there is no kernel to run: {entry.file} is missing")
    starters = [path for path in sources.reached_from(entry.file) if files[path].starter and files[path].kind]
    own = [path for path in starters if files[path].kind == "kernel" and path not in job.kept.ejected]
    if own and not device_plan(job.op, soc.name) and not sources.changed.intersection(own):
        raise NotRunnable(f"the kernel is an untouched starter: fill in {sources.on_disk.get(own[0], own[0])}")
    if platform_of(soc.name).npu_arch not in _ARCHS:
        raise NotRunnable(f"the stand-in does not have the NPU architecture of {soc.name}")
    return entry


def _without_launches(text: str) -> str:
    """Removes each `<<<blocks, ...>>>`, with which a host function launches a kernel. It is not C++."""
    return _LAUNCH.sub(lambda match: "\n" * match[0].count("\n"), text)


class DeviceKernel:
    def __init__(self, job: Job, soc: str, sources: Sources, toolchain: Toolchain) -> None:
        """Raises NotRunnable, BuildError and KernelFailure."""
        self._op, self._soc, self._platform = job.op, job.op.soc(soc), platform_of(soc)
        self._sources, self._toolchain = sources, toolchain
        self._entry = _entry_to_run(job, self._soc, sources)
        units = sources.tiling_units(job, next(target for target in targets(job) if self._soc in target.socs))
        if not units:
            raise NotRunnable("there is no tiling to launch the kernel with: op_host has no `*_tiling*.cpp`")
        reached = sources.reached_from(self._entry.file)
        self.is_hand_written = not sources.on_disk.keys().isdisjoint(reached)
        self._files = {file.path: _without_launches(file.text) for file in sources.files if file.path in reached}
        self._text = "\n".join(self._files.values())
        self._built: dict[Variant, tuple[Path, int] | BuildError] = {}
        reading = self._program(reading_unit(self._entry, row_macros(self._soc, self._soc.rows[0])))
        (preprocessed,) = toolchain.compile(replace(reading, flags=(*reading.flags, "-E", "-P"), prelude=()))
        self._declarations = Declarations(job.op, preprocessed.read_text(errors="replace"))
        self._tiling = HostTiling(job.op, sources.program(units, [], "tiler"), toolchain)

    def prepare(self, calls: Iterable[tuple[Call, int | None]]) -> None:
        """Builds ahead and in parallel what these calls will need. Each call comes with its number of cores."""
        variants: dict[Variant, None] = {}
        for call, cores in calls:
            with suppress(CallError, KernelFailure, NotRunnable):
                variants[self._plan(call, {}, None, cores).variant] = None
        self._build(list(variants))

    def launch(self, call: Call, arrays: Arrays, expected: Arrays | None = None, cores: int | None = None) -> Launched:
        """Runs the tiling and then the kernel on one call.

        `expected` gives the shapes that the spec has no rule for, and `cores` is how many tiling is told that the chip
        has. Raises CallError where tiling refuses the call, KernelFailure for a fault, BuildError and NotRunnable.
        """
        row, outputs, tiling, variant = self._plan(call, arrays, expected, cores)
        self._build([variant])
        built = self._built[variant]
        if isinstance(built, BuildError):
            raise built
        executable, entry_number = built
        platform = self._platform
        options = [f"--key={tiling.key}", f"--cores={max(platform.cores, cores or 0)}"]
        seconds = cpu_seconds(desc for descs in (call.inputs, outputs) for _, desc in labelled(descs))
        options += [f"--seconds={seconds}"] + ["--batch"] * tiling.is_batch + ["--auto-sync"] * self._has_auto_sync()
        with self._toolchain.borrowed() as toolchain:
            folder = toolchain.folder()
            tensors = LaunchTensors(self._op, outputs, row, folder)
            (folder / "tiling").write_bytes(tiling.data)
            workspace = f"workspace:{tiling.workspace}:{min(tiling.workspace, platform.system_workspace)}"
            launch = [str(entry_number), str(tiling.blocks), str(self._ub_size(tiling))]
            arguments = [*options, *launch, *tensors.arguments(arrays), workspace, "tiling"]
            finished = toolchain.run(executable, arguments, folder, RUN_SECONDS * seconds / _CPU_SECONDS)
            try:
                costs = read_report(folder, toolchain, finished)
            except KernelFailure as failure:
                with suppress(KernelFailure):
                    failure.outputs = tensors.results() if failure.ran_to_end else None
                raise
            return Launched(tensors.results(), costs, tiling)

    def _ub_size(self, tiling: Tiling) -> int:
        """The bytes of UB that the kernel may use."""
        platform = self._platform
        # What is kept back of UB serves only kernels that work with the cube, so it is no fault to use it.
        size = platform.ub_size if self.is_hand_written else platform.usable_ub
        return min(size, tiling.local_memory) if _ARCHS[platform.npu_arch].has_simt else size

    def _plan(self, call: Call, arrays: Arrays, expected: Arrays | None, cores: int | None) -> _Planned:
        """Finds the call's row and tiles it, which decides the variant of the kernel that it needs."""
        inferred = infer_call(self._op, replace(call, soc=current_name(self._soc.name)))
        row = row_of(self._soc, inferred)
        if row is None:
            raise CallError(f"{self._soc.name} has no row with these dtypes and formats", self._soc.position)
        outputs = allocated_outputs(inferred, expected)
        platform = self._platform
        if cores:
            platform = replace(platform, cores=cores, cube_cores=max(cores * platform.cube_cores // platform.cores, 1))
        tiling = self._tiling.tile(call, outputs, arrays, platform)
        variant = self._declarations.variant(used_macros(row_macros(self._soc, row), self._text), tiling)
        return _Planned(self._soc.rows.index(row), outputs, tiling, variant)

    def _build(self, variants: Sequence[Variant]) -> None:
        """Generated variants share a program. Hand-written code may use a row's macros in any header, so it cannot."""
        new = [variant for variant in variants if variant not in self._built]
        if new:
            with ThreadPoolExecutor(core_count()) as threads:
                list(threads.map(self._build_together, [[each] for each in new] if self.is_hand_written else [new]))

    def _build_together(self, variants: Sequence[Variant]) -> None:
        program = self._program(main_unit(self._entry, variants, parameter_count(self._op)))
        try:
            executable = self._toolchain.build(program)
        except BuildError as error:
            self._built |= dict.fromkeys(variants, error)
        else:
            self._built |= {variant: (executable, number) for number, variant in enumerate(variants)}

    def _program(self, main: str) -> Program:
        home = self._sources.home if self.is_hand_written else None
        folder = PurePosixPath(self._entry.file).parent
        # With the folder on disk searched last, an #include can reach a file outside the operator's folder.
        flags = [f"-I{folder}", *([f"-idirafter{home / folder}"] if home else [])]
        program = device_program({**self._files, KERNEL_UNIT: main}, [KERNEL_UNIT], self._platform.npu_arch, flags)
        return replace(program, home=home)

    def _has_auto_sync(self) -> bool:
        """Whether the kernel may rely on the events and barriers that the device compiler adds by itself.

        A build can turn those off in its CMakeLists.txt. Generated kernels must always do without them.
        """
        home = self._sources.home
        builds = [home / "CMakeLists.txt", *home.glob("op_*/CMakeLists.txt")] if home else []
        texts = (path.read_text(errors="replace") for path in builds if path.is_file())
        return self.is_hand_written and not any(map(_NO_AUTO_SYNC.search, texts))
