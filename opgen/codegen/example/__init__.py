"""The `example` kind: one program that launches the generated kernel with `<<<>>>`, and checks its results.

The program runs the operator's own tiling for the chip that it finds. It draws its inputs, and computes what to expect
with the Host CPU form of the value. So it holds no data, and writing it takes no NumPy.
"""

from collections.abc import Iterator
from posixpath import basename, splitext

from opgen.cann.dtypes import DTYPES
from opgen.cann.platforms import platform_of
from opgen.cases.samples import inference_reads_soc
from opgen.codegen.cpp import fill
from opgen.codegen.example.calls import Choice, attr_type_beyond, attr_values, call_entries, chosen_call
from opgen.codegen.example.lints import EXAMPLE_NOT_GENERATED
from opgen.codegen.host_cpu.computations import HOST_TYPES, Computation, computation_of
from opgen.codegen.host_cpu.cpp import computation_values, compute_arguments
from opgen.codegen.job import File, Job
from opgen.codegen.kernel import direct_entry, dtype_macro, entries
from opgen.codegen.layouts import relative
from opgen.codegen.rules import ContextReader, RuleBody
from opgen.codegen.tiling.paths import data_struct, targets
from opgen.diagnostics import Finding, listing
from opgen.kernels.expr import Unsupported
from opgen.kernels.plan import kernels_of
from opgen.spec.model import Operator, SocSpec

_HINT = "leave `example` out of `generate`"


def render(job: Job) -> Iterator[File | Finding]:
    op = job.op
    try:
        choice = launched_call(job)
        computation = _computation(op)
    except Unsupported as error:
        yield EXAMPLE_NOT_GENERATED.at(op.position, f"no example is written: {error.reason}", error.hint or _HINT)
        return
    for soc in (soc for soc in op.socs if soc not in choice.socs):
        why = "it lacks the row that is launched" if soc in _with_kernels(job) else "its kernel is a starter"
        hint = f"add `# opgen: ignore[{EXAMPLE_NOT_GENERATED.name}]`"
        yield EXAMPLE_NOT_GENERATED.at(soc.position, f"the example leaves out {soc.name}: {why}", hint)
    yield _program(job, choice, computation)


def launched_call(job: Job) -> Choice:
    """Raises Unsupported."""
    op, socs = job.op, _with_kernels(job)
    if not op.socs:
        raise Unsupported("the spec has no `socs`")
    if not (job.wants("kernel") and job.wants("tiling")):
        raise Unsupported("it needs the kinds `kernel` and `tiling`")
    if not socs:
        obstacle = kernels_of(op).obstacles.get(op.socs[0].name)
        raise Unsupported(f"the kernel is a starter ({obstacle.reason})" if obstacle else "no kernel is written")
    if port := next((port for port in op.ports if port.kind in ("dynamic", "virtual")), None):
        raise Unsupported(f"`{port.name}` is {port.kind}")
    if attr_type := attr_type_beyond(op):
        raise Unsupported(f"it cannot pass an attr of the type {attr_type}")
    if inference_reads_soc(op):
        raise Unsupported("a rule reads `soc`, so no one call suits every chip")
    if choice := chosen_call(op, socs):
        return choice
    reason = "no valid call was found on real numbers, integers or bools"
    raise Unsupported(reason, hint=f"add a small valid case, or {_HINT}")


def _with_kernels(job: Job) -> list[SocSpec]:
    written = (soc for entry in entries(job) if entry.is_valid for soc in entry.socs)
    return [soc for soc in written if soc.name in kernels_of(job.op).plans]


def _computation(op: Operator) -> Computation:
    try:
        return computation_of(op)
    except Unsupported as error:
        raise Unsupported(f"the host cannot compute what to expect ({error.reason})") from None


def _builds(job: Job, socs: list[SocSpec]) -> Iterator[dict[str, object]]:
    """What differs between the NPU architectures, each of which has a build of its own."""
    path, by_arch = job.path("example"), dict[int, list[SocSpec]]()
    for soc in socs:
        by_arch.setdefault(platform_of(soc.name).npu_arch, []).append(soc)
    for npu_arch, own in by_arch.items():
        entry = direct_entry(job, kernels_of(job.op).plans[own[0].name])
        checks = next(target.checks_header for target in targets(job) if own[0] in target.socs)
        # SyncAll works only in a kernel of a mixed type, whose blocks start together.
        qualifiers = "__schedmode__(1) __global__ __mix__(0, 1)" if entry.cores_meet else "__global__ __vector__"
        parameters = [f"GM_ADDR {name}" for name in entry.addresses]
        yield {
            "npu_arch": npu_arch,
            "socs": listing(soc.name for soc in own),
            "kernel_header": relative(entry.header, path),
            "checks_header": relative(checks, path),
            "signature": fill(f"{qualifiers} void {job.op.name}_kernel(", parameters, ")"),
            "call": entry.call,
        }


def _program(job: Job, choice: Choice, computation: Computation) -> File:
    op, path, row = job.op, job.path("example"), choice.row
    expect = RuleBody(op, ContextReader(op), reserved=["parameters"])
    expect.add("Parameters parameters;")
    computation.fill_in(expect)
    addresses = [f"launch.addresses[{index}]" for index in range(len(op.ports) + 2)]
    return job.file(
        "example",
        path,
        "example/example.asc.j2",
        uses=["example_kernel", computation.header, "example"],
        source=basename(path),
        program=splitext(basename(path))[0],
        builds=list(_builds(job, choice.socs)),
        dtypes={dtype_macro(port): DTYPES[port.dtype_in(row)].device for port in op.ports},
        data_header=relative(job.path("tiling_data"), path),
        struct=data_struct(op),
        launch=fill(f"    {op.name}_kernel<<<launch.blocks, launch.ubBytes, launch.stream>>>(", addresses, ");", 8),
        expect=expect,
        compute=fill("    return !call.Refused() && Compute(", compute_arguments(computation), ");", 8),
        types=computation.names.arguments(lambda variable: HOST_TYPES[row[variable.name]]),
        attrs=list(attr_values(op, choice.call)),
        calls=list(call_entries(op, choice)),
        **computation_values(op, computation),
    )
