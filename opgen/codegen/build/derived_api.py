"""Why the build cannot derive an operator's aclnn API from its def: `op_build` would fail, or its C++ would."""

import re
from collections import Counter
from collections.abc import Iterator
from posixpath import basename

from opgen.cann.names import CPP_KEYWORDS, GENERATED_PARAMETERS, MACROS, op_build_name
from opgen.codegen.job import Job
from opgen.spec.model import Operator
from opgen.spec.pitfalls import unpassable_inputs

_OWN_NAMES = re.compile(
    r"aclInExecutor|(attr|input|output)Desc|dfxId|executorSpace|in(ContWorkspaceSize|UnContTensors|Workspace)"
    r"|nnopExecutor|opType|ret|soc(Name|Support)List(Len)?|supportList|tilingId|timeStamp|tmp\d+"
)
"""The variables that the derived function uses beside its parameters."""


def def_stem(job: Job) -> str:
    """By this a repo's build knows the operator's def, and the files that it expects of `op_build`."""
    return basename(job.path("def")).removesuffix("_def.cpp")


def api_obstacles(job: Job) -> Iterator[str]:
    op = job.op
    derived = op_build_name(op.op)
    # ops-nn and msopgen's project take whatever files `op_build` wrote.
    if job.layout.name not in ("ops-nn", "msopgen") and derived != def_stem(job):
        yield f"it expects aclnn_{op.name}.cpp, and `op_build` writes aclnn_{derived}.cpp"
    for attr in op.public_attrs:
        if attr.type == "list_list_int":
            yield f"`{attr.name}` is a nested list"
        if attr.type == "string" and not attr.required and re.search(r'["\\]', str(attr.default or "")):
            yield f"`op_build` would paste the default of `{attr.name}` into C++ unescaped"
        if attr.since and attr.required:
            yield f"`{attr.name}` has `since` but is required"
    for port in op.ports:
        if port.since and (port.is_output or port.kind != "optional"):
            yield f"`{port.name}` has `since` but is not an optional input"
        if port.in_place and "optional" in (port.kind, op.input(port.name).kind):
            yield f"the in-place `{port.name}` is optional"
    for soc in op.socs:
        yield from (
            f"`{port.name}` is value-dependent, and {why}" for port, why, _ in unpassable_inputs(soc.ports, soc.rows)
        )
        for port in soc.inputs:
            if port.value_depend == "undeclared":
                yield f"the def does not say that the host reads `{port.name}`"
    for name, count in Counter(_parameters(op)).items():
        is_taken = name in (*CPP_KEYWORDS, *MACROS, *GENERATED_PARAMETERS) or _OWN_NAMES.fullmatch(name)
        if count > 1 or is_taken or not name.isidentifier():
            yield f"a parameter would be named `{name}`"


def why_own_api(job: Job) -> str:
    """Empty where a derived API would do, for the PyTorch plugin too."""
    scalars = [port.name for soc in job.op.socs for port in soc.inputs if port.scalar and job.wants("op_plugin")]
    return next(api_obstacles(job), f"the plugin passes `{scalars[0]}` as a tensor" if scalars else "")


def _spelt(name: str) -> str:
    """An underscore at the end becomes a NUL character."""
    return name[0].lower() + re.sub(r"_(.?)", lambda match: match[1].upper() or "\\0", name[1:])


def _parameters(op: Operator) -> Iterator[str]:
    in_place = {port.name for port in op.outputs if port.in_place}
    for port in op.ports:
        if port.in_place or port.kind == "virtual":
            continue
        if port.is_output:
            name = "out" if len(op.outputs) == 1 else f"{_spelt(port.name)}Out"
        else:
            name = _spelt(port.name) + ("Ref" if port.name in in_place else "")
        yield name + ("Optional" if port.kind == "optional" else "")
    for attr in op.public_attrs:
        is_pointer = attr.type == "string" or attr.type.startswith("list")
        yield _spelt(attr.name) + ("Optional" if is_pointer and not attr.required else "")
