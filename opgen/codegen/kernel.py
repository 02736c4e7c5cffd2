"""The device kernel: its entry function, and a vector kernel, a SIMT kernel or a starter for each arch.

The build compiles `op_kernel/<opFile.value>.cpp` once per row, with `DTYPE_<PORT>` defined, and calls the function
`opInterface.value`. An entry that reaches any generated kernel is opgen's; one that reaches none is itself the starter.
"""

import re
from collections.abc import Iterable, Iterator
from posixpath import basename
from typing import Any, NamedTuple

from opgen.cann.ascendc import DEVICE_TYPES
from opgen.cann.dtypes import DTYPES
from opgen.cann.names import CPP_KEYWORDS, snake_case
from opgen.cann.platforms import platform_of
from opgen.cann.socs import arch_of
from opgen.codegen import support
from opgen.codegen.build.entry import FILE, FUNCTION, kernel_file
from opgen.codegen.comments import WIDTH, cpp_comment_lines
from opgen.codegen.cpp import fill, unique
from opgen.codegen.job import File, Job
from opgen.codegen.kernel_findings import kernel_findings
from opgen.codegen.kernel_lints import KERNEL_NOT_GENERATED
from opgen.codegen.kernel_support import LOOP_PLAN, kernel_support_file, kernel_support_path
from opgen.codegen.layouts import PROJECT, relative
from opgen.codegen.rules.layout import call, statement
from opgen.codegen.tiling.key import template_parameters
from opgen.codegen.tiling.paths import data_struct
from opgen.codegen.values.element import needs_arithmetic
from opgen.codegen.values.loops import loop_headers, loop_lines
from opgen.codegen.values.names import INDENT, KernelNames, formulas
from opgen.codegen.values.simt import simt_lines
from opgen.codegen.values.tile import flat_lines
from opgen.diagnostics import Finding
from opgen.kernels.device import DevicePlan, FlatPlan, LoopsPlan, SimtPlan, instructions_for
from opgen.kernels.plan import kernels_of
from opgen.kernels.steps import stored_as
from opgen.spec.model import Operator, Port, SocSpec, Variable

_STAND_INS = {
    "vector": {name: DEVICE_TYPES[stored_as(name)] for name in DEVICE_TYPES if stored_as(name) != name},
    "simt": {name: dtype.simt for name, dtype in DTYPES.items() if dtype.simt and dtype.simt != dtype.device},
}
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class Entry(NamedTuple):
    """One entry function, and the SoCs whose kernels are reached through it."""

    file: str
    """Relative to the operator's folder."""
    stem: str
    """The file as the def names it."""
    function: str
    socs: tuple[SocSpec, ...]

    @property
    def is_valid(self) -> bool:
        """Whether both names can be used. A spec gives them as free text, and the op type Xor gives a C++ keyword."""
        is_name = _IDENTIFIER.fullmatch(self.function) and self.function not in CPP_KEYWORDS
        return bool(is_name and re.fullmatch(r"(/\w[\w-]*)+", f"/{self.stem}"))


class _Branch(NamedTuple):
    """What an entry does on one NPU architecture."""

    directive: str
    header: str
    call: str
    task_type: str | None
    """None for a starter."""


def entries(job: Job) -> list[Entry]:
    op = job.op
    by_entry: dict[tuple[str, str], list[SocSpec]] = {}
    for soc in op.socs:
        file, function = (
            soc.config.extend.get(FILE, kernel_file(job)),
            soc.config.extend.get(FUNCTION, snake_case(op.op)),
        )
        by_entry.setdefault((file, function), []).append(soc)
    return [
        Entry(job.path("kernel_entry", file=file), file, function, tuple(socs))
        for (file, function), socs in by_entry.items()
    ]


def _entry_name(port: Port) -> str:
    """The build tells an in-place output from its input by this suffix."""
    return f"{port.name}_ref" if port.in_place else port.name


def dtype_macro(port: Port) -> str:
    return f"DTYPE_{_entry_name(port).upper()}"


def _macro_of(op: Operator, variable: Variable) -> str:
    """The `DTYPE_` macro of a required port with that variable. The build defines none for an absent input."""
    return dtype_macro(next(port for port in op.ports if port.dtype == variable and port.kind == "required"))


def entry_ports(op: Operator) -> list[Port]:
    return [port for port in op.ports if port.kind != "virtual"]


def render(job: Job) -> Iterator[File | Finding]:
    writer = _KernelWriter(job)
    files: dict[str, File] = {}
    for entry in entries(job):
        if problem := _entry_problem(entry, files):
            hint = "in `config.extend`, give `opFile.value` and `opInterface.value` plain names, one function to a file"
            yield KERNEL_NOT_GENERATED.at(entry.socs[0].position, f"no kernel is written: {problem}", hint)
        else:
            files.update((file.path, file) for file in writer.files(entry))
    yield from files.values()
    if job.wants("tiling") and job.op.tiling.split != "custom" and not job.kept.split:
        yield from kernel_findings(kernels_of(job.op))


def unwritten_socs(job: Job) -> list[str]:
    """The SoCs whose kernel is a starter that nobody has filled in. Empty where the kind `kernel` is left out."""
    if not job.wants("kernel"):
        return []
    starters = {soc: path for entry in entries(job) for soc, path in _starters(job, entry).items()}
    return [soc for soc, path in starters.items() if path not in job.kept.written_kernels]


def _plans(job: Job, entry: Entry) -> dict[str, DevicePlan | None]:
    """By SoC. A generated kernel needs the generated tiling."""
    plans = kernels_of(job.op).plans if job.wants("tiling") else {}
    return {soc.name: plans.get(soc.name) for soc in entry.socs}


def _header_path(job: Job, archs: set[str], suffix: str) -> str:
    return job.path("kernel", min(archs) if len(archs) == 1 else None, style=suffix)


def _starters(job: Job, entry: Entry) -> dict[str, str]:
    """For each SoC without a generated kernel, the file that its author must fill in."""
    plans = _plans(job, entry)
    lacking = [soc for soc, plan in plans.items() if plan is None]
    path = _header_path(job, set(map(arch_of, lacking)), "kernel") if any(plans.values()) else entry.file
    return dict.fromkeys(lacking, path)


class DirectEntry(NamedTuple):
    """What a program needs to launch a generated kernel through an entry function of its own."""

    header: str
    """Relative to the operator's folder."""
    addresses: list[str]
    call: str
    cores_meet: bool


def direct_entry(job: Job, plan: DevicePlan) -> DirectEntry:
    return _KernelWriter(job).direct_entry(plan)


def _entry_problem(entry: Entry, written: dict[str, File]) -> str | None:
    if not entry.is_valid:
        return f"`{entry.function}` in `{entry.file}` cannot be its entry"
    return f"another SoC has a different entry function in `{entry.file}`" if entry.file in written else None


def _support_headers(plan: DevicePlan | None) -> list[str]:
    """The support headers that the plan's kernel includes. They are copied to each operator, so it gets few."""
    if plan is None:
        return []
    if isinstance(plan, SimtPlan):
        return ["simt_arithmetic" if any(map(needs_arithmetic, plan.expressions)) else "simt"]
    if isinstance(plan, LoopsPlan):
        return loop_headers(plan)
    return ["scalars", "vector"] if "Scalar" in plan.calls else ["vector"]


def _task_type(plan: DevicePlan | None) -> str | None:
    """SyncAll works only in a kernel of a mixed type."""
    if plan is None:
        return None
    return "MIX_AIV_1_0" if isinstance(plan, LoopsPlan) and plan.may_meet else "AIV_ONLY"


class _KernelWriter:
    def __init__(self, job: Job) -> None:
        self._job, self._op = job, job.op
        self._kernels = kernels_of(job.op)
        self._has_tiling = job.wants("tiling")
        self._names = {
            plan: KernelNames(job.op, plan.ports, plan.rows, DEVICE_TYPES, _STAND_INS[plan.style])
            for plan in dict.fromkeys(self._kernels.plans.values())
        }
        self._key = template_parameters(job.op) if self._has_tiling else []
        taken = {"workspace", "tiling", "tilingData", "shapeOut", *DEVICE_TYPES.values()}
        taken.update(parameter.split()[-1] for parameter in self._key)
        self._addresses = {
            (port.is_output, port.index): unique(_entry_name(port), taken) for port in entry_ports(job.op)
        }
        # An output whose shape the kernel decides adds an address, where the kernel writes that shape.
        extra = ["shapeOut"] if any(port.depends_on_compute for port in job.op.outputs) else []
        self._all_addresses = [*self._addresses.values(), *extra, "workspace"]

    def files(self, entry: Entry) -> Iterator[File]:
        plans = _plans(self._job, entry)
        if not any(plans.values()):
            yield self._entry(entry, [], starter=self._starter_notes(entry.file, list(plans)))
            return
        # Generated kernels come first, so that a starter, whose architecture may be unknown, is the `#else`.
        in_order = sorted(dict.fromkeys(plans.values()), key=lambda plan: plan is None)
        branches = []
        for number, plan in enumerate(in_order):
            own = [soc for soc in plans if plans[soc] is plan]
            header = self._generated(plan) if plan else self._starter(own)
            yield header
            # Tiling writes the header that its struct includes.
            for name in (each for each in support.with_includes(_support_headers(plan)) if each != LOOP_PLAN):
                yield kernel_support_file(self._job, "kernel", name)
            if number == len(in_order) - 1:
                directive = "#else" if number else ""
            else:
                directive = f"#{'elif' if number else 'if'} {_is_one_of(own)}"
            branches.append(_Branch(directive, relative(header.path, entry.file), self._call(plan), _task_type(plan)))
        yield self._entry(entry, branches, starter=None)

    def direct_entry(self, plan: DevicePlan) -> DirectEntry:
        cores_meet = isinstance(plan, LoopsPlan) and plan.may_meet
        return DirectEntry(self._generated(plan).path, [*self._all_addresses, "tiling"], self._call(plan), cores_meet)

    def _entry(self, entry: Entry, branches: list[_Branch], starter: dict[str, object] | None) -> File:
        parameters = [f"GM_ADDR {name}" for name in (*self._all_addresses, "tiling")]
        headers = [self._job.path(role) for role in ("tiling_data", "tiling_key")] if self._has_tiling else []
        return self._job.file(
            "kernel",
            entry.file,
            "kernel/entry.cpp.j2",
            starter=starter is not None,
            headers=[relative(header, entry.file) for header in headers],
            key=fill("template <", self._key, ">") if self._key else "",
            signature=fill(f"__global__ __aicore__ void {entry.function}(", parameters, ")"),
            struct=data_struct(self._op) if self._has_tiling else None,
            branches=branches,
            todo=starter,
        )

    def _call(self, plan: DevicePlan | None) -> str:
        if plan is None:
            return fill(f"{INDENT}Ns{self._op.op}::Run(", [*self._all_addresses, "tilingData"], ");", 2 * len(INDENT))
        names = self._names[plan]
        types = names.arguments(lambda variable: _macro_of(self._op, variable))
        addresses = [self._addresses[each.is_output, each.port.index] for each in names.ports]
        if plan.style == "simt" and plan.fields:
            addresses.append("tiling")
        if isinstance(plan, LoopsPlan):
            addresses.append("workspace")
        opening = f"{INDENT}{support.NAMESPACE}::Ns{self._op.op}::Run{plan.style.capitalize()}{types}("
        return fill(opening, [*addresses, "tilingData"], ");", 2 * len(INDENT))

    def _header(self, archs: set[str], suffix: str, plan: DevicePlan | None, /, **values: Any) -> File:
        """A plan's kernel, or without one a starter."""
        path = _header_path(self._job, archs, suffix)
        return self._job.file(
            "kernel",
            path,
            f"kernel/{plan.style if plan else 'starter'}.h.j2",
            starter=plan is None,
            headers=[relative(kernel_support_path(self._job, header), path) for header in _support_headers(plan)],
            guard=f"{self._op.name}_{suffix}_H_".upper(),
            data_header=relative(self._job.path("tiling_data"), path),
            struct=data_struct(self._op),
            **values,
        )

    def _generated(self, plan: DevicePlan) -> File:
        names, style = self._names[plan], plan.style
        archs = {arch_of(soc.name) for soc in plan.socs}
        has_own_folder = len(archs) == 1 and self._job.layout.arch_folders
        has_namesake = sum(other.style == style for other in self._names) > 1 and not has_own_folder
        suffix = f"{style}_{min(archs)}" if has_namesake else style
        addresses = [f"GM_ADDR {each.stem}Addr" for each in names.ports]
        if isinstance(plan, SimtPlan):
            values = self._simt_values(names, plan)
        else:
            values = self._vector_values(names, plan)
            addresses += ["GM_ADDR workspace"] if isinstance(plan, LoopsPlan) else []
        return self._header(
            archs, suffix, plan, names=names, formulas=formulas(self._op), addresses=addresses, **values
        )

    def _simt_values(self, names: KernelNames, plan: SimtPlan) -> dict[str, object]:
        return {
            "body": simt_lines(plan.program, names, depth=2),
            "types": list(names.parameters.values()),
            "sizes": [f"tiling.{field}" for field in ("totalNum", plan.table_field) if field],
            "takes": any(expr.op == "guarded" for expr in plan.expressions),
            "reads_tiling": bool(plan.fields),
            "pointers": [f"__gm__ {each.type}* {each.stem}Gm" for each in names.ports],
            "casts": [
                line
                for each in names.ports
                for line in statement(
                    f"{INDENT}const auto {each.stem}Gm = ",
                    call(f"reinterpret_cast<__gm__ {each.type}*>", f"{each.stem}Addr"),
                )
            ],
            "arguments": [f"{each.stem}Gm" for each in names.ports],
        }

    def _vector_values(self, names: KernelNames, plan: DevicePlan) -> dict[str, object]:
        assert isinstance(plan, FlatPlan | LoopsPlan)
        is_complex = any(port.dtype_in(row) == "complex64" for row in plan.rows for port in plan.ports)
        lacking = [soc.name for soc in plan.socs if is_complex and not instructions_for(soc).is_regbase]
        return {
            "body": flat_lines(plan, names) if isinstance(plan, FlatPlan) else loop_lines(plan, names),
            "lacks_complex": lacking and _is_one_of(lacking),
        }

    def _starter(self, socs: list[str]) -> File:
        parameters = [f"GM_ADDR {name}" for name in self._all_addresses]
        archs = set(map(arch_of, socs))
        notes = self._starter_notes(basename(_header_path(self._job, archs, "kernel")), socs)
        return self._header(archs, "kernel", None, parameters=parameters, todo=notes)

    def _starter_notes(self, path: str, socs: list[str]) -> dict[str, object]:
        obstacles = self._kernels.obstacles
        reasons = [obstacles[soc].reason for soc in socs] if self._has_tiling else ["it writes no tiling here"]
        why = f"opgen could not write this kernel: {'; '.join(dict.fromkeys(reasons))}."
        return {
            "comment": cpp_comment_lines(why, WIDTH - 7),
            "has_tiling": self._has_tiling,
            "decided": [_entry_name(port) for port in self._op.outputs if port.depends_on_compute],
            "message": f"{self._op.op} has no kernel yet.\n",
            "where": f"Fill in {path.removeprefix(PROJECT)}.\n",
        }


def _is_one_of(socs: Iterable[str]) -> str:
    """The preprocessor's test for the NPU architectures of these SoCs."""
    npu_archs = dict.fromkeys(platform_of(soc).npu_arch for soc in socs)
    tests = " || ".join(f"__NPU_ARCH__ == {number}" for number in npu_archs)
    return f"defined(__NPU_ARCH__) && {f'({tests})' if len(npu_archs) > 1 else tests}"
