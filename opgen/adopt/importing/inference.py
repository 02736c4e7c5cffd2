"""Writes into an imported spec the rules and checks that the operator's hand-written inference amounts to.

A function that is not understood as a whole gives nothing, and a remark says where the reading stopped.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from opgen.adopt.folders import OperatorFolder
from opgen.adopt.importing.recovered_dtypes import kept_dtypes
from opgen.adopt.importing.result import loaded
from opgen.adopt.readers.cpp.values import NotUnderstood
from opgen.adopt.readers.inference import terms
from opgen.adopt.readers.inference.read import Check, Inference, read_inference
from opgen.adopt.readers.inference.sources import Registration, Sources
from opgen.adopt.readers.proto import read_proto
from opgen.adopt.readers.records import Def
from opgen.diagnostics import Position
from opgen.rules import build, tree
from opgen.rules.printer import rule_text
from opgen.rules.tree import Node
from opgen.spec.model import Operator
from opgen.spec.write import Document

LONGEST_RULE = 400
"""In characters. A longer one is better written by hand, with `let`."""


@dataclass
class _Recovered:
    rules: Mapping[str, Node]
    checks: list[Check]
    remarks: list[str] = field(default_factory=list)


def _text(rule: Node, document: Document) -> str:
    own = {name for section in ("inputs", "outputs", "attrs") for name in document.get(section, ())}
    for node in tree.walk(rule):
        if isinstance(node, tree.ItemRef | tree.Const) and (name := rule_text(node)) in own:
            raise NotUnderstood(f"in a rule, `{name}` would mean the port or attr of that name")
    if len(text := rule_text(rule)) > LONGEST_RULE:
        raise NotUnderstood(f"a rule would have more than {LONGEST_RULE} characters")
    return text


def _with(document: Document, key: str, recovered: _Recovered) -> Document:
    outputs = dict(document.get("outputs", {}))
    for name, rule in recovered.rules.items():
        entry = dict(outputs[name])
        doc = {"doc": entry.pop("doc")} if "doc" in entry else {}
        outputs[name] = entry | {key: _text(rule, document)} | doc
    checks = list(document.get("checks", ()))
    for rule, message in recovered.checks:
        written = _text(rule, document)
        if all(written != (each["rule"] if isinstance(each, dict) else each) for each in checks):
            checks.append({"rule": written, "message": message} if message else written)
    ruled: Document = {}
    for section, value in document.items():
        if section == "outputs":
            ruled |= ({"checks": checks} if checks else {}) | {section: outputs}
        elif section != "checks":
            ruled[section] = value
    return ruled


def _negative_dims(shape: Node) -> Iterable[Node]:
    match shape:
        case tree.TupleOf() | tree.Operation(function="concat" | "broadcast"):
            return [dim for each in shape.children() for dim in _negative_dims(each)]
        case tree.If():
            return [*_negative_dims(shape.then), *_negative_dims(shape.otherwise)]
        case tree.Generator():
            return _negative_dims(shape.element)
    return [shape] if (terms.number(shape) or 0) < 0 else []


def _shapes(op: Operator, inference: Inference) -> _Recovered:
    rules, remarks = {}, []
    for port in op.outputs:
        rule = inference.rules.get(port.name)
        if port.depends_on_compute or (port.shape and rule is None):
            continue
        if rule is None:
            remarks.append(f"it gives `{port.name}` no shape")
        elif _negative_dims(rule):
            remarks.append(f"it leaves a dim of `{port.name}` unknown")
        elif not port.shape or rule != build.shape_of(build.port("input", port.name, port.kind == "dynamic")):
            rules[port.name] = rule
    return _Recovered(rules, inference.checks, remarks)


def _dtypes(op: Operator, inference: Inference) -> _Recovered:
    return _Recovered(*kept_dtypes(op, inference))


def _require_one_order(folder: OperatorFolder, definition: Def) -> None:
    """Inference counts ports and attrs as the prototype does, and the spec has them in the def's order."""
    protos = (proto for path in folder.protos for proto in read_proto(path).protos if proto.op == definition.op)
    for proto in protos:
        for side in ("inputs", "outputs", "attrs"):
            places = {each.name: at for at, each in enumerate(getattr(definition, side))}
            if any(places.get(each.name, at) != at for at, each in enumerate(getattr(proto, side))):
                raise NotUnderstood(f"the def and the prototype have their {side} in different orders")


def _read(registrations: list[Registration], sources: Sources, op: Operator, infers_shapes: bool) -> Inference:
    first = read_inference(registrations[0], sources, op, infers_shapes)
    for other in registrations[1:]:
        if read_inference(other, sources, op, infers_shapes) != first:
            raise NotUnderstood("a second function is registered, which infers otherwise", other.position)
    return first


_STEPS: dict[str, tuple[str, str, Callable[[Operator, Inference], _Recovered]]] = {
    "InferShape": ("shape", "shape", _shapes),
    "InferDataType": ("dtype", "dtype_from", _dtypes),
}


def with_recovered_rules(document: Document, folder: OperatorFolder, definition: Def) -> tuple[Document, list[str]]:
    """The spec with the rules that the folder's inference amounts to, and remarks for its closing comments."""
    sources = Sources(folder, definition.op)
    registered = {method: found for method, found in sources.registrations().items() if found}
    if not registered or not definition.outputs or (op := (plain := loaded(document)).op) is None:
        return document, []
    usual = {(finding.rule, finding.message) for finding in plain.findings}

    def place(position: Position) -> str:
        return f"{os.path.relpath(position.path, folder.path).replace(os.sep, '/')}:{position.line}"

    remarks = []
    for method, found in registered.items():
        (noun, key, choose), where = _STEPS[method], place(found[0].position)
        try:
            _require_one_order(folder, definition)
            inference = _read(found, sources, op, infers_shapes=key == "shape")
            recovered = choose(op, inference)
            ruled = _with(document, key, recovered)
            for finding in loaded(ruled).findings if ruled != document else ():
                if (finding.rule, finding.message) not in usual:
                    raise NotUnderstood(f"in a spec, {finding.message}")
        except NotUnderstood as error:
            remarks.append(f"No {noun} rule: {place(error.position) if error.position else where}: {error}")
            continue
        document = ruled
        remarks += (f"No {noun} rule: {where}: {remark}" for remark in recovered.remarks)
        if inference.treats_unknowns_otherwise:
            remarks.append(f"Compare: {where}: it treats unknown dims or ranks in a way of its own, which no rule says")
    return document, remarks
