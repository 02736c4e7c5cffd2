"""Finds the entry of `frameworks` that a hand-written parse function may stand for, and tries it against that.

The trials are nodes with each choice of attrs. Some hold numbers, which show a conversion. Others hold opaque values,
so a function that decides anything by a value is refused. A bool has only two values, and both are tried.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

from opgen.adopt.readers.cpp.numbers import Int64, Single
from opgen.adopt.readers.cpp.values import CppType, Enumerator
from opgen.adopt.readers.generated_plugins import Mapped
from opgen.adopt.readers.plugins import ONNX_FIELDS, AnyName, Effect, NodeAttr, OnnxNode, Opaque, Parser, TfNode
from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPES
from opgen.diagnostics import listing
from opgen.spec.model import Attr, Operator
from opgen.spec.model.frameworks import Taken
from opgen.spec.onnx.mapping import Conversion, as_stored, converted

_MOST_ATTRS = 8
_LENGTHS = (2, 1, 0, 3, 4, 5, 6, 8)
_TF_TYPES = {"float": "float", "bool": "bool", "string": "string", "AscendString": "string", "DataType": "dtype"}

Types = Mapping[str, str]
"""The attrs of a node that a function reads, with their types: as ONNX names them, and `bool` and `dtype`."""

_Values = Mapping[str, Any]


class Differs(Exception):
    """Why a generated plugin would not do what the hand-written one does."""


def _sample(attr_type: str, seed: int, length: int = 2, opaque: bool = False) -> Any:
    if attr_type.endswith("s"):
        return [_sample(attr_type[:-1], seed + 20 * index, opaque=opaque) for index in range(length)]
    if attr_type == "bool":
        return seed % 2 == 1
    if opaque:
        return Opaque()
    if attr_type == "dtype":
        dtype = DTYPES["int16" if seed % 2 else "uint16"]
        return Enumerator(dtype.value, dtype.enum)
    number = (seed + 2) * (-1) ** seed
    return {"int": Int64(number), "float": Single(number + 0.25)}.get(attr_type, f"text {seed}")


def _plain(value: Any) -> object:
    """A form of the value that is equal only for the same type and value. An opaque value equals only itself."""
    if isinstance(value, list | tuple):
        return tuple(map(_plain, value))
    if isinstance(value, Opaque):
        return "opaque", id(value)
    if isinstance(value, Enumerator):
        return "dtype", int(value)
    for kind in (bool, int, float, str):
        if isinstance(value, kind):
            return kind.__name__, as_stored(value)
    raise Differs("it sets an attr to a value that is not understood")


def _as_set(attr: Attr, value: Any) -> Any:
    """A spec's value, as C++ would set it."""
    if isinstance(value, list | tuple):
        return [_as_set(attr, item) for item in value]
    item_type = ATTR_TYPES[attr.type].element or attr.type
    if item_type == "dtype" and isinstance(value, str):
        return Enumerator(DTYPES[value].value, "")
    return float(value) if item_type == "float" and isinstance(value, int) else value


def _onnx_node(types: Types, values: _Values, *more: NodeAttr) -> OnnxNode:
    held = {name: Int64(value) if isinstance(value, bool) else value for name, value in values.items()}
    attrs = [NodeAttr(name, types[name].replace("bool", "int"), value) for name, value in held.items()]
    return OnnxNode([*more, *attrs])


def _run(parser: Parser, types: Types, values: _Values) -> Effect:
    """Runs the parse function on a node with those values. Raises Differs if it asks for an attr not in `types`."""
    spy, node = AnyName(), TfNode(values)
    is_onnx = parser.framework == "ONNX"
    effect = parser.run(_onnx_node(types, values, NodeAttr(spy, "", None)) if is_onnx else node)
    if unforeseen := [name for name in (*spy.asked, *node.asked) if name not in types]:
        raise Differs(f"it looks for `{unforeseen[0]}` only on some nodes")
    return effect


def _onnx_type(parser: Parser, name: str) -> str:
    """The type whose value the function reads. It reads none of an attr that it ignores."""
    for attr_type in ONNX_FIELDS:
        node = _onnx_node({name: attr_type}, {name: _sample(attr_type, 1)})
        parser.run(node)
        if node.attrs[0].was_read:
            return attr_type
    return "int"


def _tf_type(written: CppType) -> str:
    if written.name == "vector":
        return f"{_tf_type(written.argument(0))}s"
    return _TF_TYPES.get(written.name, "int")


def types_read(parser: Parser) -> dict[str, str]:
    if parser.framework == "ONNX":
        spy = AnyName()
        parser.run(OnnxNode([NodeAttr(spy, "", None)]))
        types = {name: _onnx_type(parser, name) for name in spy.asked}
    else:
        types = {}
        # A function stops at the first attr that it needs and misses.
        for _ in range(_MOST_ATTRS + 1):
            node = TfNode({name: _sample(attr_type, 1) for name, attr_type in types.items()})
            parser.run(node)
            types |= {name: _tf_type(written) for name, written in node.asked.items()}
    if len(types) > _MOST_ATTRS:
        raise Differs(f"it reads more than {_MOST_ATTRS} attrs, which are too many to try in all combinations")
    return types


def is_same(attr: Attr, value: Any, of_spec: Any) -> bool:
    """Whether a function's value is the spec's. None is the same as nothing else."""
    if value is None or of_spec is None:
        return value is of_spec
    return _plain(value) == _plain(_as_set(attr, of_spec))


def _formats(effect: Effect) -> dict[tuple[str, str], str]:
    if any(tensor.format != tensor.origin_format for tensor in effect.tensors.values()):
        raise Differs("it gives a tensor a format that is not its origin format")
    return {port: tensor.format for port, tensor in effect.tensors.items() if tensor.format}


def guess_mapping(parser: Parser, types: Types) -> Mapped:
    """Finds out which attr of the node each attr of the operator comes from, by changing one at a time.

    An attr that no change affects is taken for a constant.
    """
    ones = {name: Int64(1) if kind == "int" else _sample(kind, 1) for name, kind in types.items()}
    usual = _run(parser, types, ones)
    found = {}
    for name, kind in types.items():
        effect = _run(parser, types, ones | {name: Int64(0) if kind == "int" else _sample(kind, 2)})
        for ours, value in usual.attrs.items():
            if not effect.is_refused and _plain(value) != _plain(effect.attrs.get(ours, value)):
                found[ours] = name
    absent = {ours: value for ours, value in usual.attrs.items() if ours not in found}
    for ours, name in found.items():
        effect = _run(parser, types, {other: value for other, value in ones.items() if other != name})
        if effect.is_refused or ours in effect.attrs:
            absent[ours] = None if effect.is_refused else effect.attrs[ours]
    counts = {port: attr for (_, port), attr in usual.counts.items()}
    return Mapped(found | counts, absent, {port: name for (_, port), name in _formats(usual).items()})


def _nodes(types: Types) -> Iterator[_Values]:
    has_lists = any(kind.endswith("s") for kind in types.values())
    for count in range(len(types) + 1):
        for names in combinations(types, count):
            for shift in (0, 1):
                ordered = names[::-1] if shift else names
                yield {name: _sample(types[name], seed + shift) for seed, name in enumerate(ordered)}
            for seed, length in enumerate(_LENGTHS if has_lists else _LENGTHS[:2]):
                yield {name: _sample(types[name], seed, length, opaque=True) for name in names}


def _compare(op: Operator, defaults: _Values, values: _Values, old: Effect, new: _Values | None) -> None:
    """`new` is what the generated plugin sets, or None where it refuses the node."""
    node = f"a node with {listing(f'`{name}`' for name in values) or 'no attrs'}"
    if old.is_refused != (new is None):
        raise Differs(f"it {'refuses' if old.is_refused else 'takes'} {node}, and a generated one would not")
    attrs = {attr.name: attr for attr in op.public_attrs}
    for name in () if new is None else (*old.attrs, *new):
        if name not in attrs:
            raise Differs(f"it sets `{name}`, which is not an attr of the def")
        usual = _as_set(attrs[name], defaults[name]) if name in defaults else Opaque()
        if _plain(old.attrs.get(name, usual)) != _plain((new or {}).get(name, usual)):
            raise Differs(f"for {node}, a generated one would give `{name}` another value or type")


def _from_onnx(how: Conversion, values: _Values) -> _Values | None:
    for name in values.keys() & how.fixed.keys():
        if how.fixed[name] is None or _plain(values[name]) != _plain(how.fixed[name]):
            return None
    attrs = {}
    for attr, source, required, default in how.taken:
        value = values.get(source, default)
        if value is None and required:
            return None
        if source in values and attr.type == "dtype":
            value = converted("dtype", value) if isinstance(value, int) else None
            if value is None:
                return None
        if value is not None:
            is_lone = ATTR_TYPES[attr.type].element and not isinstance(value, list | tuple)
            attrs[attr.name] = _as_set(attr, [value] if is_lone else value)
    return attrs


def _others(kind: str, default: Any) -> list[Any]:
    """Values to try for an attr that the generated plugin takes only at its default."""
    near = [Int64(default + step) for step in (-1, 1, 2)] if isinstance(default, int) else []
    usual = [] if default is None else [list(default) if isinstance(default, tuple) else default]
    return [*usual, *near, _sample(kind, 1), _sample(kind, 2)]


def try_onnx(
    parser: Parser, op: Operator, how: Conversion, types: Types, required: set[str], defaults: _Values
) -> None:
    """`types` has ONNX's own attrs too. A node without all the `required` is invalid. Raises as `try_tensorflow`."""
    bools = {taken.source for taken in how.taken if taken.source and taken.attr.type == "bool"}
    kinds = {name: "bool" if name in bools else kind for name, kind in types.items()}
    free = {name: kind for name, kind in kinds.items() if name not in how.fixed}
    full = {name: _sample(kind, 1) for name, kind in free.items()}
    fixed = (full | {name: value} for name in how.fixed for value in _others(kinds[name], how.fixed[name]))
    for values in (*_nodes(free), *fixed):
        if required <= values.keys():
            _compare(op, defaults, values, _run(parser, kinds, values), _from_onnx(how, values))


def _from_tensorflow(taken: list[Taken], values: _Values) -> dict[str, Any] | None:
    attrs = {}
    for attr, source, required, default in taken:
        if source in values:
            value = values[source]
            attrs[attr.name] = int(value) if attr.type == "int" and isinstance(value, Enumerator) else value
        elif required:
            return None
        elif default is not None:
            attrs[attr.name] = _as_set(attr, default)
    return attrs


def try_tensorflow(parser: Parser, op: Operator, types: Types, defaults: _Values) -> None:
    """Raises Differs, or NotUnderstood."""
    origins = op.frameworks.tensorflow
    assert origins is not None
    counts = {(port.side, port.name): origins.count_of(port) for port in op.ports if port.kind == "dynamic"}
    formats = {(port.side, port.name): origins.formats[port.name] for port in op.ports if port.name in origins.formats}
    taken = list(origins.taken(op.public_attrs))
    for values in _nodes(types):
        old = _run(parser, types, values)
        if not old.is_refused and (old.mapped is None or old.counts != counts):
            raise Differs("it does not map the node's attrs and dynamic ports automatically")
        if not old.is_refused and _formats(old) != formats:
            raise Differs("a generated one would set the formats of other tensors")
        copied = {attr.name: values[attr.name] for attr in op.public_attrs if attr.name in values}
        new = _from_tensorflow(taken, values)
        _compare(op, defaults, values, replace(old, attrs=copied | old.attrs), None if new is None else copied | new)
