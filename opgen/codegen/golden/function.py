"""golden.py, in both of TTK's conventions. It needs NumPy, and ml_dtypes or en-dtypes only for their dtypes.

TTK passes the inputs in the def's order, then the attrs by name, then facts about the call as keywords.
"""

import keyword
import re
from collections.abc import Iterator, Sequence

from opgen.cann.attrs import ATTR_TYPES
from opgen.codegen.comments import WIDTH, wrap
from opgen.codegen.cpp import fill
from opgen.codegen.golden.support import support_for
from opgen.codegen.job import File, Job
from opgen.codegen.layouts import relative
from opgen.diagnostics import Finding
from opgen.rules import tree
from opgen.runtime.values.functions import (
    VALUES,
    dynamic_indices,
    first_soc,
    function_source,
    outputs_read_soc,
    reads_outputs,
    values_of,
)
from opgen.runtime.values.printer import Printer, literal, modules_of
from opgen.spec.model import Attr, Operator, Port
from opgen.spec.reference import reference_source, with_references


def _parameter(op: Operator, name: str) -> str:
    """TTK passes attrs by their own names, so only a name that cannot be a parameter is changed."""
    usable = name.isidentifier() and not keyword.iskeyword(name) and not name.startswith("_")
    if usable and name != "kwargs":
        return name
    return Printer(op).name(name if name != "kwargs" else "_kwargs")


def _parameters(op: Operator) -> list[str]:
    last_required = max((port.index for port in op.inputs if not port.may_be_absent), default=-1)
    inputs = [_parameter(op, port.name) + ("=None" if port.index > last_required else "") for port in op.inputs]
    attrs = []
    for attr in op.public_attrs:
        name = _parameter(op, attr.name)
        attrs.append(name if attr.required and name == attr.name else f"{name}={literal(attr.when_absent)}")
    has_default = ["=" in parameter for parameter in (*inputs, *attrs)]
    return [*inputs, *(["*"] if has_default != sorted(has_default) else []), *attrs, "**kwargs"]


def attr_argument(attr: Attr, given: str, needs: set[str]) -> str:
    """The attr as `op.run` sees it: what is `given`, or a private one's default. Adds to `needs` what that takes."""
    element = ATTR_TYPES[attr.type].element
    if attr.private:
        given = literal(attr.default)
        needs |= modules_of(attr.default)
    if "dtype" in (attr.type, element):
        needs |= {"_dtype_attr", "_DTYPE_NAMES"}
        return f"_dtype_attr({given}, _DTYPE_NAMES)"
    function = "_float32" if "float" in (attr.type, element) else "_tuples" if element else None
    needs |= {function} if function else set()
    return f"{function}({given})" if function else given


def _given(op: Operator, attr: Attr) -> str:
    name = _parameter(op, attr.name)
    return name if name == attr.name else f"kwargs.get({literal(attr.name)}, {name})"


def _dtype_without_rows(op: Operator, port: Port) -> tree.Node | str | None:
    """An output's dtype where TTK gives none. None where it takes a row to say."""
    if port.dtype.fixed:
        return literal(port.dtype.fixed)
    binders = [each for each in op.binders(port.dtype) if not each.may_be_absent]
    if binders:
        return Printer(op).name(binders[0].name) + ("[0]" if binders[0].kind == "dynamic" else "") + ".dtype"
    sharers = (each.dtype_from for each in op.outputs if each.dtype == port.dtype and each.dtype_from)
    rule = port.dtype_from if port.kind == "dynamic" else next(sharers, None)
    return rule.tree if rule and not any(op.binders(port.dtype)) else None


def _filled_tuple(opening: str, items: tuple[str, ...], closing: str) -> str:
    return fill(opening, map(literal, items), f",{closing}" if len(items) == 1 else closing)


def _rows(op: Operator) -> list[str]:
    """The first row for each combination of the inputs' dtypes."""
    rows: dict[tuple[str, ...], str] = {}
    for row in op.rows:
        dtypes = tuple(port.dtype_in(row) for port in op.inputs)
        if dtypes not in rows:
            formats = tuple(port.format_in(row) for port in op.inputs)
            output_dtypes = tuple(port.dtype_in(row) for port in op.outputs)
            lines = (
                _filled_tuple("    ((", dtypes, "),"),
                _filled_tuple("     (", formats, "),"),
                _filled_tuple("     (", output_dtypes, ")),"),
            )
            rows[dtypes] = "\n".join(lines)
    return list(rows.values())


def _ports(op: Operator) -> list[str]:
    """What `_check_dtypes` takes. The tensors of a dynamic output with a `dtype_from` may each have their own dtype."""
    lines = []
    for port in op.ports:
        is_free = port.kind == "dynamic" and port.dtype_from and not any(op.binders(port.dtype))
        opening = f"    ({literal(port.name)}, {literal(None if is_free else port.dtype.name)}, ["
        lines.append(fill(opening, map(literal, port.dtype.values), "]),", indent=8))
    return lines


def _dynamic_argument(ports: Sequence[Port]) -> str:
    indices = dynamic_indices(ports)
    return f", dynamic={literal(indices)}" if indices else ""


def _rule_functions(op: Operator) -> dict[str, list[tree.Node | str]]:
    """The results of each function that is printed from rules."""
    dtypes = [_dtype_without_rows(op, port) for port in op.outputs]
    functions: dict[str, list[tree.Node | str]] = {"_dtypes": [dtype or "None" for dtype in dtypes]}
    if not op.reference:
        functions[VALUES] = values_of(op)
        read = frozenset[str]().union(*(port.value.output_shapes for port in op.outputs if port.value))
        if reads_outputs(functions[VALUES]):
            functions["_shapes"] = [
                port.shape.tree
                if port.shape and not port.depends_on_compute and (port.name in read or port.kind == "dynamic")
                else "None"
                for port in op.outputs
            ]
    return functions


def _docstring(op: Operator) -> str:
    text = "\n    ".join(wrap(op.summary or f"The golden of {op.op}.", WIDTH - 16))
    return text.replace("\\", "\\\\").replace('"', '\\"')


def _reference_file(job: Job, op: Operator) -> str:
    """Where the copy of the operator's own reference lies, or that of one that it uses."""
    return job.path("reference") if op is job.op else job.path("used_reference", used=op.op)


def _used_reference(job: Job, op: Operator) -> str:
    assert op.reference is not None
    file = relative(_reference_file(job, op), job.path("golden"))
    facts = (file, op.reference[1], tuple(port.name for port in op.outputs), dynamic_indices(op.outputs))
    return fill(f"    {literal(op.op)}: (", map(literal, facts), "),", indent=8)


def _body(job: Job, needs: set[str]) -> str:
    """Adds to `needs` the support functions and modules that it names."""
    op = job.op
    stem = re.sub(r"\W|^(?=\d)", "_", op.name)
    functions = _rule_functions(op)
    fixed_formats = [port.format.fixed for port in op.inputs]
    needs_rows = bool(op.rows) and (not all(fixed_formats) or "None" in functions["_dtypes"])
    printed = [function_source(op, name, results, any_numpy=True) for name, results in functions.items()]
    needs.update(
        ("_flat", "_tensors", "_check_dtypes"), ["_soc_named"] * outputs_read_soc(op), *(each.needs for each in printed)
    )
    needs.update(("runpy", "pathlib", "_call_reference", "_by_output") if op.reference else ("_stored",))
    needs.update(
        ("_first_row", "_or_from_row") if needs_rows else (), ("_placeholders",) if "_shapes" in functions else ()
    )
    used = [each for each in with_references(op) if each is not op]
    needs.update(("runpy", "pathlib", "_call_reference", "_by_output") if used else ())
    needs.update(*(modules_of(attr.when_absent) for attr in op.attrs))
    return job.text(
        "golden/body.py.j2",
        name=literal(op.name),
        function=f"{stem}_golden",
        signature=fill(f"def {stem}_golden(", _parameters(op), "):", indent=8),
        docstring=_docstring(op),
        arrays=fill("        [", (_parameter(op, port.name) for port in op.inputs), "],"),
        attrs=fill("        [", (attr_argument(attr, _given(op, attr), needs) for attr in op.attrs), "],"),
        ports=_ports(op),
        soc=f'kwargs.get("short_soc_version") or {literal(first_soc(op))}',
        reads_soc=outputs_read_soc(op),
        is_single=len(op.outputs) == 1 and op.outputs[0].kind != "dynamic",
        rows=_rows(op) if needs_rows else [],
        input_formats=literal(tuple(port.format.values[0] for port in op.inputs)),
        output_formats=literal(tuple(port.format.values[0] for port in op.outputs)),
        dynamic_inputs=_dynamic_argument(op.inputs),
        dynamic_outputs=_dynamic_argument(op.outputs),
        functions=[each.text for each in printed],
        reads_outputs="_shapes" in functions,
        shapes_read_outputs=reads_outputs(functions.get("_shapes", [])),
        reference=op.reference
        and (literal(relative(job.path("reference"), job.path("golden"))), literal(op.reference[1])),
        used_references=[_used_reference(job, each) for each in used],
        input_names=fill("_INPUTS = [", (literal(port.name) for port in op.inputs), "]"),
        attr_names=fill("_ATTRS = [", (literal(attr.name) for attr in op.attrs), "]"),
        output_names=fill("_OUTPUTS = [", (literal(port.name) for port in op.outputs), "]"),
    )


def _reference_copy(job: Job, op: Operator) -> File | Finding:
    text = reference_source(op)
    if isinstance(text, Finding):
        return text
    return job.file("golden", _reference_file(job, op), "golden/reference.py.j2", source=text.rstrip("\n"))


def golden_files(job: Job) -> Iterator[File | Finding]:
    path = job.path("golden")
    yield from (_reference_copy(job, each) for each in with_references(job.op))
    needs: set[str] = set()
    body = _body(job, needs).rstrip("\n")
    imports, support = support_for(needs)
    yield job.file("golden", path, "golden/golden.py.j2", imports=imports, body=body, support=support)
