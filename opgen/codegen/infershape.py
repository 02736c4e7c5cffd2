"""The kind `infershape`: the spec's checks and shape rules as GE's InferShape function.

While an output has no rule, that file is a starter, and what the spec does say goes into a header that opgen owns.
"""

from collections.abc import Iterator
from functools import partial
from posixpath import basename

from opgen.cann.names import snake_case
from opgen.codegen.attr_values import private_attr_lines
from opgen.codegen.job import File, Job
from opgen.codegen.layouts import relative
from opgen.codegen.rules import ContextReader, RuleBody, shape_rule
from opgen.codegen.rules.layout import Brackets, statement, text_literal
from opgen.rules import build, tree
from opgen.rules.types import BOOL
from opgen.spec.model import Operator, Port


def render(job: Job) -> Iterator[File]:
    op = job.op
    path, starter_path = job.path("infershape"), job.path("infershape_starter")
    file = partial(job.file, "infershape", function=f"InferShape4{op.op}", namespace=f"{op.op}ShapeRules")
    is_kept = starter_path in job.kept.edited
    if job.layout.has_opbase and not is_kept and (helper := _cann_helper(op)):
        header, function_call = helper
        yield file(path, "infershape/plain.cpp.j2", header=header, call=function_call, declared=_declared(op, []))
        return
    body = shape_body(op)
    uses = ["infershape", *body.headers]
    rules_file = partial(file, uses=uses, body=body, declared=_declared(op, body.read_values))
    unruled = [port for port in op.outputs if shape_rule(port) is None]
    if not unruled and not is_kept:
        yield rules_file(path, "infershape/rules.cpp.j2")
        return
    header, prefix = job.path("shape_rules"), snake_case(op.op).upper()
    yield rules_file(header, "infershape/rules.h.j2", prefix=prefix)
    starter = partial(file, starter_path, "infershape/starter.cpp.j2", starter=True, own_name=basename(starter_path))
    yield starter(unruled=unruled, header=relative(header, starter_path), prefix=prefix)


def _cann_helper(op: Operator) -> tuple[str, str] | None:
    """The header and the call, where one of opbase's functions says all that the spec does."""
    says_more = op.checks or any(attr.choices or attr.private for attr in op.attrs)
    if len(op.outputs) != 1 or op.outputs[0].kind != "required" or says_more:
        return None
    shape = shape_rule(op.outputs[0])
    if shape is None:
        return None
    shape = tree.resolved(shape)
    operands: tuple[tree.Node, ...] = (shape,)
    if isinstance(shape, tree.Operation) and shape.function == "broadcast" and isinstance(shape.args[0], tree.TupleOf):
        operands = shape.args[0].items
    # Those functions read the first inputs by position, which only required ones are sure to keep.
    leading = [port.name for port in op.inputs[: len(operands)] if port.kind == "required"]
    wanted = [build.shape_of(build.port("input", name)) for name in leading]
    if not leading or list(map(tree.resolved, operands)) != wanted:
        return None
    if len(leading) == 1:
        return "infershape_elewise_util.h", "InferShape4Elewise(context)"
    count = "" if len(leading) == 2 else f", {len(leading)}"
    return "infershape_broadcast_util.h", f"InferShape4Broadcast(context{count})"


def shape_body(op: Operator) -> RuleBody:
    """Runs the checks on a `ShapeCall`, and sets each output that has a `shape_rule`."""
    reader = ContextReader(op)
    body = RuleBody(op, reader)
    body.spec_checks()
    for port in op.outputs:
        rule = shape_rule(port)
        if rule is None:
            continue
        if port.shape is None and op.input(port.name).kind == "optional":
            rule = build.conditional(tree.IsAbsent(BOOL, port.name), tree.Unknown(rule.type), rule)
        setter = {"required": "SetShape", "dynamic": "SetShapes"}.get(port.kind, "SetOptionalShape")
        body.call(f"call.{setter}", reader.slots(port), text_literal(port.name), body.expression(rule))
    return body


def _declared(op: Operator, read: list[Port]) -> list[str]:
    """The lines that the registration must add. Without them, GE hands over no input's data and no private attr."""
    indices = {
        "InputsDataDependency": [
            port.index for port in op.inputs if port in read or (port.value_depend and port.value_depend_scope == "all")
        ],
        "OutputShapeDependOnCompute": [port.index for port in op.outputs if port.depends_on_compute],
    }
    calls = [Brackets(f".{method}({{", tuple(map(str, ports)), "})") for method, ports in indices.items() if ports]
    lines = [line for declaration in calls for line in statement("    ", declaration, end="")]
    return lines + private_attr_lines(op)
