"""The Python form of a Host CPU operator. It computes any `value` with NumPy, by the same source as golden.py.

GE binds inputs by position, and attrs, which must be keyword-only, by their exact names.
"""

import keyword
from collections.abc import Iterator

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import PLAIN_FORMATS
from opgen.codegen.comments import WIDTH, wrap
from opgen.codegen.cpp import fill, unique
from opgen.codegen.golden.function import attr_argument
from opgen.codegen.golden.support import support_for
from opgen.codegen.job import File, Job
from opgen.codegen.kernel_lints import KERNEL_NOT_GENERATED
from opgen.codegen.rules import shape_rule
from opgen.diagnostics import Finding
from opgen.rules.tree import Node
from opgen.runtime.values.functions import VALUES, function_source, outputs_read_soc, reads_outputs, values_of
from opgen.runtime.values.printer import Printer, literal
from opgen.spec.model import Operator

_INPUT_TYPES = {"optional": "Optional[Tensor]", "dynamic": "list[Tensor]"}
_ALWAYS_NEEDED = ("ctypes", "math", "_flat", "_stored", "_Tensor", "_numpy_dtype", "_DTYPE_NAMES", "_DTYPE_NUMBERS")
_ATTR_TYPES = {"string": "str", "dtype": "DataType", "tensor": "Tensor"}


def render_python(job: Job) -> Iterator[File | Finding]:
    op = job.op
    for attr in op.public_attrs:
        if keyword.iskeyword(attr.name):
            message = f"no Python form is written: GE passes attrs by name, and `{attr.name}` is a Python keyword"
            yield KERNEL_NOT_GENERATED.at(attr.position, message, "rename the attr, or keep to `cpp`")
            return
    taken = {*keyword.kwlist, *(attr.name for attr in op.public_attrs)}
    instance = unique("self", taken)
    inputs = {unique(port.name, taken): _INPUT_TYPES.get(port.kind, "Tensor") for port in op.inputs}
    parameters = [instance, *(f"{name}: {annotation}" for name, annotation in inputs.items())]
    if op.public_attrs:
        parameters += ["*", *(f"{attr.name}: {_annotation(attr.type)}" for attr in op.public_attrs)]
    signature = fill("    def execute(", parameters, ") -> None:", 8)
    path = job.path("host_cpu_python")
    has_optional = any(port.kind == "optional" for port in op.inputs)
    if reason := _obstacle(op):
        comment = wrap(f"opgen could not write this method: {reason}.", WIDTH - 10)
        attr_types = {ATTR_TYPES[attr.type].element or attr.type for attr in op.public_attrs}
        yield job.file(
            "host_cpu",
            path,
            "host_cpu/starter.py.j2",
            starter=True,
            signature=signature,
            comment=comment,
            where=path,
            needs_optional=has_optional,
            needs_data_type="dtype" in attr_types,
            needs_tensor=bool(inputs) or "tensor" in attr_types,
        )
        return
    needs = {*_ALWAYS_NEEDED, *(["Optional"] if has_optional else [])}
    body = _body(job, signature, list(inputs), needs)
    imports, support = support_for(needs)
    yield job.file("host_cpu", path, "host_cpu/op.py.j2", imports=imports, body=body.rstrip("\n"), support=support)


def _annotation(attr_type: str) -> str:
    element = ATTR_TYPES[attr_type].element
    return f"list[{_annotation(element)}]" if element else _ATTR_TYPES.get(attr_type, attr_type)


def _obstacle(op: Operator) -> str | None:
    if not op.has_values:
        return "not every output has a `value`"
    if op.composition.references:
        return f"`{next(iter(op.composition.references))}` has a Python reference in place of a `value`"
    if any(port.kind != "required" for port in op.outputs):
        return "Python is not told how many tensors an optional or dynamic output has"
    if reads_outputs([*values_of(op), *(check.rule.tree for check in op.checks)]):
        return "a rule reads an output"
    if outputs_read_soc(op) or any(check.rule.reads_soc for check in op.checks):
        return "a rule reads `soc`, which Python is not told"
    for row in op.rows:
        for port in op.ports:
            dtype = DTYPES[port.dtype_in(row)]
            if (dtype.bits or 0) < 8 or dtype.family in ("opaque", "quantized"):
                return f"NumPy cannot view the memory of {dtype.name}"
            if port.format_in(row) not in PLAIN_FORMATS:
                return f"`{port.name}` is stored as {port.format_in(row)}"
    return None


def _checks(op: Operator) -> Iterator[tuple[Node | str, str]]:
    for attr in op.attrs:
        if attr.choices:
            name, choices = Printer(op).name(attr.name), literal(attr.choices)
            is_list = ATTR_TYPES[attr.type].element and not isinstance(attr.choices[0], tuple)
            test = f"set(np.ravel({name}).tolist()) <= set({choices})" if is_list else f"{name} in {choices}"
            yield test, f"{attr.name} must be among: {', '.join(map(str, attr.choices))}"
    for check in op.checks:
        yield check.rule.tree, check.failure


def _body(job: Job, signature: str, inputs: list[str], needs: set[str]) -> str:
    """Adds to `needs` the support functions that it names."""
    op = job.op
    checks = list(_checks(op))
    functions: dict[str, list[Node | str]] = {
        **{f"_check_{number}": [test] for number, (test, _) in enumerate(checks, 1)},
        "_dtypes": [rule.tree if rule else "None" for rule in map(op.dtype_rule, op.outputs)],
        "_shapes": ["None" if port.depends_on_compute else shape_rule(port) or "None" for port in op.outputs],
        VALUES: values_of(op),
    }
    printed = [function_source(op, name, results, any_numpy=True) for name, results in functions.items()]
    needs.update(*(each.needs for each in printed))
    attrs = [attr_argument(attr, attr.name, needs) for attr in op.attrs]
    rows = dict.fromkeys(map(op.dtypes_in, op.rows))
    return job.text(
        "host_cpu/op_body.py.j2",
        signature=signature,
        arguments=[fill("            [", items, "],") for items in (inputs, attrs)],
        functions=[each.text for each in printed],
        messages=[literal(message) for _, message in checks],
        rows=[fill("    (", map(literal, row), ",)," if len(row) == 1 else "),") for row in rows],
        in_place=literal(tuple(op.input(port.name).index if port.in_place else None for port in op.outputs)),
    )
