"""The kind `infershape`: the spec's checks and shape rules as GE's InferShape and InferShapeRange functions.

While an output has no rule, that file is a starter, and what the spec does say goes into a header that opgen owns.
"""

from collections.abc import Callable, Iterator
from functools import partial
from posixpath import basename

from opgen.cann.names import snake_case
from opgen.codegen.attr_values import private_attr_lines
from opgen.codegen.job import File, Job
from opgen.codegen.layouts import relative
from opgen.codegen.range_inference import needs_range_function
from opgen.codegen.rules import ContextReader, RuleBody
from opgen.codegen.rules.layout import Brackets, statement, text_literal
from opgen.infer.shapes import shape_rules
from opgen.rules import build, tree
from opgen.spec.model import Operator, Port


def render(job: Job) -> Iterator[File]:
    op = job.op
    path, starter_path = job.path("infershape"), job.path("infershape_starter")
    file = partial(job.file, "infershape", function=f"InferShape4{op.op}", namespace=f"{op.op}ShapeRules")
    is_kept = starter_path in job.kept.edited
    if job.layout.has_opbase and job.layout.links_opbase and not is_kept and (count := _broadcast_inputs(op)):
        yield _by_cann_helper(partial(file, path), op, count)
        return
    unruled = [port for port in op.outputs if port.name not in shape_rules(op)]
    is_whole = not unruled and not is_kept
    body = shape_body(op)
    refines = any(check.rule.input_shapes for check in op.checks)
    has_ranges = is_whole and needs_range_function(op)
    uses = ["infer_ranges" if refines or has_ranges else "infershape", *body.headers]
    rules_file = partial(file, uses=uses, body=body, declared=_declared(op, body.read_values), refines=refines)
    if is_whole:
        yield rules_file(path, "infershape/rules.cpp.j2", range_rules=f"InferShape4{op.op}" if has_ranges else "")
        return
    header, prefix = job.path("shape_rules"), snake_case(op.op).upper()
    yield rules_file(header, "infershape/rules.h.j2", prefix=prefix)
    starter = partial(file, starter_path, "infershape/starter.cpp.j2", starter=True, own_name=basename(starter_path))
    yield starter(unruled=unruled, header=relative(header, starter_path), prefix=prefix)


def _by_cann_helper(file: Callable[..., File], op: Operator, count: int) -> File:
    plain = partial(file, "infershape/plain.cpp.j2", declared=_declared(op, []))
    if count == 1:
        return plain(header="infershape_elewise_util.h", call="InferShape4Elewise(context)", range_rules="")
    call = "InferShape4Broadcast(context)" if count == 2 else f"InferShape4Broadcast(context, {count})"
    return plain(
        header="infershape_broadcast_util.h", call=call, range_rules=f"BroadcastInputs<{count}>", uses=["infer_ranges"]
    )


def _broadcast_inputs(op: Operator) -> int | None:
    """How many inputs the output broadcasts, where one of opbase's functions says all that the spec does."""
    says_more = op.checks or any(attr.choices or attr.private for attr in op.attrs)
    if len(op.outputs) != 1 or op.outputs[0].kind != "required" or says_more:
        return None
    rule = shape_rules(op).get(op.outputs[0].name)
    if rule is None:
        return None
    shape = tree.resolved(rule.tree)
    operands: tuple[tree.Node, ...] = (shape,)
    if isinstance(shape, tree.Operation) and shape.function == "broadcast" and isinstance(shape.args[0], tree.TupleOf):
        operands = shape.args[0].items
    # Those functions read the first inputs by position, which only required ones are sure to keep.
    leading = [port.name for port in op.inputs[: len(operands)] if port.kind == "required"]
    wanted = [build.shape_of(build.port("input", name)) for name in leading]
    return len(leading) if list(map(tree.resolved, operands)) == wanted else None


def shape_body(op: Operator) -> RuleBody:
    """Runs the checks on a `ShapeCall`, and sets each output that has a shape rule."""
    reader = ContextReader(op)
    body = RuleBody(op, reader)
    body.spec_checks()
    for port in op.outputs:
        rule = shape_rules(op).get(port.name)
        if rule is None:
            continue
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
