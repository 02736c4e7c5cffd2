"""The Python form of the passes, for `ge.passes`. It needs no NumPy."""

from collections.abc import Iterable

from opgen.cann.formats import PLAIN_FORMATS
from opgen.cann.socs import CURRENT_SOCS, RENAMED
from opgen.codegen.cpp import fill
from opgen.codegen.golden.support import support_for
from opgen.codegen.job import File, Job
from opgen.codegen.passes.tables import Constant, Edge, PassRow, Step, StepAttr, Tables, usual_value
from opgen.codegen.rules.readers import rule_type
from opgen.rules import build, tree
from opgen.rules.fold import TRUE
from opgen.rules.limits import MAX_LENGTH
from opgen.runtime.values.functions import function_source
from opgen.runtime.values.printer import literal
from opgen.spec.model import Attr

_ALWAYS_NEEDED = ("collections", "keyword", "math", "struct", "types", "_DTYPE_NAMES", "_DTYPE_NUMBERS", "to_float32")


def python_file(job: Job, tables: Tables) -> File:
    op = job.op
    chosen = (attr for attr in op.attrs if attr.choices)
    checks = [build.within_choices(tree.AttrRef(rule_type(attr), attr.name), attr.choices) for attr in chosen]
    holds = build.conjunction([*checks, *(check.rule.tree for check in tables.checks)] or [TRUE])
    function = function_source(op, "_checks", [holds], with_call=True)
    imports, support = support_for({*_ALWAYS_NEEDED, *function.needs})
    entries = {
        "_ATTRS": [f"    {_declared(attr)}," for attr in op.attrs],
        "_CONSTANTS": [_constant(each) for each in tables.constants],
        "_STEPS": [_step(each) for each in tables.steps],
        "_ROWS": [_row(each) for each in tables.rows],
    }
    return job.file(
        "passes",
        job.path("passes_python"),
        "passes/pass.py.j2",
        passes=op.composition.passes,
        imports=imports,
        support=support,
        checks=function.text,
        optional=literal(tuple(port.may_be_absent for port in op.inputs)),
        outputs=_listed(
            "_OUTPUTS = ", (f"({literal(port.name)}, {_edge(tables.outputs[port.index])})" for port in op.outputs), ""
        ),
        tables=entries,
        socs=_listed(
            "_SOCS = ", map(literal, sorted({*CURRENT_SOCS, *RENAMED}, key=lambda name: (-len(name), name))), ""
        ),
        plain_formats=literal(tuple(sorted(PLAIN_FORMATS))),
        most_numbers=MAX_LENGTH,
        renamed=repr(RENAMED).replace("'", '"'),
    )


def _listed(opening: str, items: Iterable[str], closing: str = ",") -> str:
    return fill(f"{opening}[", items, f"]{closing}")


def _declared(attr: Attr) -> str:
    flags = ", required=True" * attr.required + ", private=True" * attr.private
    return f"_Attr({literal(attr.name)}, {literal(attr.type)}, {literal(usual_value(attr))}{flags})"


def _edge(edge: Edge | None) -> str:
    return literal(edge and tuple(edge))


def _step_attr(given: StepAttr) -> str:
    return f"({_declared(given.attr)}, {literal(given.value)}, {given.passed})"


def _step(step: Step) -> str:
    margin = " " * 8
    names = (port.name for port in step.callee.outputs)
    parts = map(_edge, step.inputs), map(literal, zip(names, step.formats, strict=True)), map(_step_attr, step.attrs)
    return "\n".join([f"    _Step({literal(step.callee.op)},", *(_listed(margin, part) for part in parts)])[:-1] + "),"


def _constant(constant: Constant) -> str:
    opening = f"    _Constant({literal(constant.format)}, {constant.passed}, {list(constant.shape)}, "
    return fill(f"{opening}[", map(literal, constant.numbers), "]),", indent=8)


def _row(row: PassRow) -> str:
    parts = (_listed(" " * 8, map(literal, part)) for part in (row.dtypes, row.formats, row.constants, row.results))
    return "\n".join([f"    _Row({literal(row.soc)},", *parts])[:-1] + "),"
