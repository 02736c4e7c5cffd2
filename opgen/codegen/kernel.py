"""The device kernel: its entry function, and a vector kernel, a SIMT kernel or a starter for each arch.

The build compiles `op_kernel/<opFile.value>.cpp` once per row, with `DTYPE_<PORT>` defined, and calls the function
`opInterface.value`. An entry that reaches any generated kernel is opgen's; one that reaches none is itself the starter.
"""

import re
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname
from typing import Any, NamedTuple

from opgen.cann.ascendc import BYTE_FLOATS, DEVICE_TYPES
from opgen.cann.dtypes import DTYPES
from opgen.cann.names import CPP_KEYWORDS, snake_case
from opgen.cann.platforms import platform_of
from opgen.cann.socs import INSTRUCTIONS, arch_of
from opgen.codegen import support
from opgen.codegen.build.entry import FILE, FUNCTION, kernel_file
from opgen.codegen.comments import WIDTH, cpp_comment_lines, support_banner
from opgen.codegen.cpp import fill, unique
from opgen.codegen.job import File, Job
from opgen.codegen.kernel_lints import KERNEL_NOT_GENERATED, STARTER_HINT
from opgen.codegen.layouts import relative
from opgen.codegen.tiling.key import template_parameters
from opgen.codegen.tiling.paths import data_struct
from opgen.codegen.values.element import SIMT, element_lines, needs_arithmetic
from opgen.codegen.values.names import INDENT, KernelNames, formulas
from opgen.codegen.values.tile import loop_lines
from opgen.diagnostics import Finding, listing
from opgen.kernels.plan import DevicePlan, Kernels, kernels_of
from opgen.spec.model import Operator, Port, SocSpec, Variable

_STAND_INS = {
    "vector": dict.fromkeys((*BYTE_FLOATS, "bool"), "uint8_t"),
    "simt": {name: dtype.simt for name, dtype in DTYPES.items() if dtype.simt and dtype.simt != dtype.device},
}
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class Entry(NamedTuple):
    file: str
    """Relative to the operator's folder."""
    stem: str
    """The file as the def names it."""
    function: str
    socs: tuple[SocSpec, ...]

    @property
    def is_valid(self) -> bool:
        """The spec gives both names as free text, and by default an op type such as Xor gives a keyword."""
        is_name = _IDENTIFIER.fullmatch(self.function) and self.function not in CPP_KEYWORDS
        return bool(is_name and re.fullmatch(r"(/\w[\w-]*)+", f"/{self.stem}"))


class _Branch(NamedTuple):
    """What an entry does on one NPU architecture."""

    directive: str
    header: str
    call: str
    is_generated: bool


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
    """The build defines no macro for an absent input."""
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
        yield from _warnings(kernels_of(job.op))


def unwritten_socs(job: Job) -> list[str]:
    """Those whose kernel is an untouched starter. Where the kind is left out, the kernels are the user's affair."""
    if not job.wants("kernel"):
        return []
    starters = {soc: path for entry in entries(job) for soc, path in _KernelWriter(job).starters(entry).items()}
    return [soc for soc, path in starters.items() if path not in job.kept.written_kernels]


def _entry_problem(entry: Entry, written: dict[str, File]) -> str | None:
    if not entry.is_valid:
        return f"`{entry.function}` in `{entry.file}` cannot be its entry"
    return f"another SoC has a different entry function in `{entry.file}`" if entry.file in written else None


def _warnings(kernels: Kernels) -> Iterator[Finding]:
    op = kernels.op
    if (
        op.kernel == "simt"
        and op.socs
        and not kernels.reasons
        and all(p.style != "simt" for p in kernels.plans.values())
    ):
        message = "`kernel: simt` has no effect: none of the operator's SoCs has SIMT"
        with_simt = " or ".join(soc for soc, instructions in INSTRUCTIONS.items() if instructions.has_simt)
        yield KERNEL_NOT_GENERATED.at(op.socs[0].position, message, f"remove `kernel`, or add {with_simt}")
    if kernels.obstacle and kernels.obstacle.hint and op.socs:
        message = f"the kernel is a starter: {kernels.obstacle.reason}"
        yield KERNEL_NOT_GENERATED.at(op.socs[0].position, message, kernels.obstacle.hint)
        return
    for arch, reason in kernels.reasons.items():
        socs = [soc for soc in op.socs if arch_of(soc.name) == arch]
        names = listing(soc.name for soc in socs)
        if arch in kernels.plans and op.kernel:
            message = f"{names} gets a {kernels.plans[arch].style} kernel: {reason}"
            yield KERNEL_NOT_GENERATED.at(socs[0].position, message, "remove `kernel`, or change the value")
        elif arch not in kernels.plans and (op.kernel or not kernels.obstacle):
            message = f"the kernel for {names} is a starter: {reason}"
            yield KERNEL_NOT_GENERATED.at(socs[0].position, message, STARTER_HINT)


def _support_headers(plan: DevicePlan | None) -> list[str]:
    """Those that its kernel includes. Each operator carries its own copies, so it gets no more than it needs."""
    if plan is None:
        return []
    if plan.style == "simt":
        return ["simt_arithmetic" if any(map(needs_arithmetic, plan.expressions)) else "simt"]
    return ["subnormals", "vector"] if plan.flushing else ["vector"]


class _KernelWriter:
    def __init__(self, job: Job) -> None:
        self._job, self._op = job, job.op
        self._kernels = kernels_of(job.op)
        self._has_tiling = job.wants("tiling")
        self._names = {
            plan: KernelNames(job.op, plan.ports, plan.rows, DEVICE_TYPES, _STAND_INS[plan.style])
            for plan in self._kernels.plans.values()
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

    def _plans(self, entry: Entry) -> dict[str, DevicePlan | None]:
        archs = (arch_of(soc.name) for soc in entry.socs)
        return {arch: self._kernels.plans.get(arch) if self._has_tiling else None for arch in archs}

    def starters(self, entry: Entry) -> dict[str, str]:
        """For each SoC without a generated kernel, the file that its author must fill in."""
        plans = self._plans(entry)
        lacking = {arch for arch, plan in plans.items() if plan is None}
        path = self._path(lacking, "kernel") if any(plans.values()) else entry.file
        return {soc.name: path for soc in entry.socs if arch_of(soc.name) in lacking}

    def files(self, entry: Entry) -> Iterator[File]:
        plans = self._plans(entry)
        if not any(plans.values()):
            yield self._entry(entry, [], starter=self._starter_notes(entry.file, list(plans)))
            return
        # Generated kernels come first, so that a starter, whose architecture may be unknown, is the `#else`.
        in_order = sorted(dict.fromkeys(plans.values()), key=lambda plan: plan is None)
        branches = []
        for number, plan in enumerate(in_order):
            own = [arch for arch in plans if plans[arch] is plan]
            header = self._generated(plan) if plan else self._starter(own)
            yield header
            yield from map(self._support_file, support.with_includes(_support_headers(plan)))
            if number == len(in_order) - 1:
                directive = "#else" if number else ""
            else:
                test = _is_one_of(soc for soc in entry.socs if arch_of(soc.name) in own)
                directive = f"#{'elif' if number else 'if'} {test}"
            branches.append(_Branch(directive, relative(header.path, entry.file), self._call(plan), bool(plan)))
        yield self._entry(entry, branches, starter=None)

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
        opening = f"{INDENT}{support.NAMESPACE}::Ns{self._op.op}::Run{plan.style.capitalize()}{types}("
        return fill(opening, [*addresses, "tilingData"], ");", 2 * len(INDENT))

    def _path(self, archs: set[str], suffix: str) -> str:
        return self._job.path("kernel", min(archs) if len(archs) == 1 else None, style=suffix)

    def _support_path(self, header: str) -> str:
        """The build copies the kernels' folder elsewhere, so all that they include is inside it."""
        return f"{dirname(self._path(set(), header))}/{support.file_name(header)}"

    def _support_file(self, header: str) -> File:
        text = support_banner(self._job.settings.license_header) + support.header_text(header)
        return File("kernel", self._support_path(header), text)

    def _header(self, archs: set[str], suffix: str, plan: DevicePlan | None, /, **values: Any) -> File:
        """A plan's kernel, or without one a starter."""
        path = self._path(archs, suffix)
        return self._job.file(
            "kernel",
            path,
            f"kernel/{plan.style if plan else 'starter'}.h.j2",
            starter=plan is None,
            headers=[relative(self._support_path(header), path) for header in _support_headers(plan)],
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
        values = self._simt_values(names, plan) if style == "simt" else self._vector_values(names, plan)
        addresses = [f"GM_ADDR {each.stem}Addr" for each in names.ports]
        return self._header(
            archs, suffix, plan, names=names, formulas=formulas(self._op), addresses=addresses, **values
        )

    def _simt_values(self, names: KernelNames, plan: DevicePlan) -> dict[str, object]:
        return {
            "body": element_lines(self._kernels.program, names, SIMT, depth=2),
            "takes": any(expr.op == "guarded" for expr in plan.expressions),
            "reads_tiling": bool(self._kernels.fields),
            "pointers": [f"__gm__ {each.type}* {each.stem}Gm" for each in names.ports],
            "arguments": [f"reinterpret_cast<__gm__ {each.type}*>({each.stem}Addr)" for each in names.ports],
        }

    def _vector_values(self, names: KernelNames, plan: DevicePlan) -> dict[str, object]:
        return {"body": loop_lines(plan, names), "flushing": plan.flushing and _is_one_of(plan.flushing)}

    def _starter(self, archs: list[str]) -> File:
        parameters = [f"GM_ADDR {name}" for name in self._all_addresses]
        notes = self._starter_notes(basename(self._path(set(archs), "kernel")), archs)
        return self._header(set(archs), "kernel", None, parameters=parameters, todo=notes)

    def _starter_notes(self, path: str, archs: list[str]) -> dict[str, object]:
        reasons = [self._kernels.reasons[arch] for arch in archs] if self._has_tiling else ["it writes no tiling here"]
        why = f"opgen could not write this kernel: {'; '.join(dict.fromkeys(reasons))}."
        return {
            "comment": cpp_comment_lines(why, WIDTH - 7),
            "decided": [_entry_name(port) for port in self._op.outputs if port.depends_on_compute],
            "message": f"{self._op.op} has no kernel yet.\n",
            "where": f"Fill in {path}.\n",
        }


def _is_one_of(socs: Iterable[SocSpec]) -> str:
    """The preprocessor's test for the NPU architectures of these SoCs."""
    npu_archs = dict.fromkeys(platform_of(soc.name).npu_arch for soc in socs)
    tests = " || ".join(f"__NPU_ARCH__ == {number}" for number in npu_archs)
    return f"defined(__NPU_ARCH__) && {f'({tests})' if len(npu_archs) > 1 else tests}"
