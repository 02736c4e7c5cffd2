"""The kind `readme`: an operator's README, in the sections and tables that CANN's repos use."""

import json
from collections.abc import Iterator

from opgen.cann.socs import CURRENT_SOCS, current_name
from opgen.codegen import markdown
from opgen.codegen.job import File, Job
from opgen.codegen.kernel import unwritten_socs
from opgen.codegen.readme import constraints
from opgen.codegen.words import Words
from opgen.spec.model import Attr, AttrValue, Operator, Port


def _products(op: Operator, unwritten: list[str], words: Words) -> list[tuple[str, bool]]:
    declared = [current_name(soc.name) for soc in op.socs]
    supported = [current_name(soc.name) for soc in op.socs if soc.name not in unwritten]
    always = (soc.name for soc in CURRENT_SOCS.values() if soc.product and soc.product.always_listed)
    listed = dict.fromkeys((*always, *declared)) if declared else {}
    return [(markdown.inline(words.product(soc)), soc in supported) for soc in listed]


def _description(doc: str, remarks: list[str], words: Words) -> str:
    """A doc that is no whole sentence gets a full stop, so that it does not run into the remarks."""
    text = markdown.inline(doc)
    if text and remarks and text[-1] not in ".!?;。！？；":
        text += words["stop"]
    return words["space"].join(filter(None, (text, *remarks))) or "-"


def _port_line(op: Operator, port: Port, words: Words) -> list[str]:
    """A SoC may give a port other variables, so each SoC's own port is read."""
    variants = [(soc.own(port), soc.rows) for soc in op.socs]
    variants = variants or [(port, op.rows)]
    dtypes = dict.fromkeys(each.dtype_in(row) for each, rows in variants for row in rows) or port.dtype.values
    formats = dict.fromkeys(each.format_in(row) for each, rows in variants for row in rows) or port.format.values
    return [
        markdown.inline(port.name),
        words[f"{port.kind} {port.side}"],
        _description(port.doc, [words["in place"]] if port.in_place else [], words),
        constraints.spelt(port.dtype, list(dtypes), words),
        constraints.spelt(port.format, list(formats), words),
    ]


def _attr_value(value: AttrValue) -> str:
    return markdown.inline(json.dumps(value, ensure_ascii=False))


def _attr_line(attr: Attr, words: Words) -> list[str]:
    remarks = []
    if attr.choices:
        remarks.append(words["choices"].format(words["comma"].join(map(_attr_value, attr.choices))))
    if attr.when_absent is not None:
        remarks.append(words["default"].format(_attr_value(attr.when_absent)))
    role = words["required attr" if attr.required else "optional attr"]
    return [markdown.inline(attr.name), role, _description(attr.doc, remarks, words), attr.type.upper(), "-"]


def render(job: Job) -> Iterator[File]:
    op, words = job.op, Words(job.settings.readme_language)
    values = {port.name: port.value for port in op.outputs if port.value}
    unwritten = unwritten_socs(job)
    yield job.file(
        "readme",
        job.path("readme"),
        "readme/README.md.j2",
        words=words,
        title=markdown.inline(op.op),
        products=_products(op, unwritten, words),
        unwritten=constraints.products(unwritten, words),
        prose=[*markdown.paragraphs(op.summary), *markdown.paragraphs(op.description)],
        formulas=[markdown.code(f"{name} = {rule.one_line}") for name, rule in values.items()],
        formula_names=constraints.definitions(op, list(values.values()), words),
        parameters=[
            *(_port_line(op, port, words) for port in op.inputs),
            *(_attr_line(attr, words) for attr in op.public_attrs),
            *(_port_line(op, port, words) for port in op.outputs),
        ],
        constraints=[*constraints.statements(op, words), *constraints.on_empty_tensors(job, words)],
        constraint_names=constraints.definitions(op, constraints.constraining_rules(op), words),
        combinations=list(constraints.combinations(op, unwritten, words)),
    )
