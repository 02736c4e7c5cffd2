"""The members of the plan through which a hand-written tiling function reads ports and attrs by name."""

from collections.abc import Iterable
from itertools import accumulate
from typing import Any, NamedTuple

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.names import LOWER_CASE_MACROS
from opgen.codegen.attr_values import cpp_call
from opgen.codegen.cpp import fill
from opgen.spec.model import Attr, Operator, Port

_MARGIN = " " * 8
_ITEM_TYPES = {"int": "int64_t", "float": "float", "bool": "bool", "dtype": "ge::DataType", "string": "TextView"}
_TYPE_NAMES = ("int64_t", "TextView", "ListView", "ListsView", "TensorView", "TensorsView")


class PlanViews(NamedTuple):
    defaults: list[str]
    """The arrays that the defaults of list attrs point to."""
    groups: dict[str, list[str]]
    """The declarations in `inputs`, `outputs` and `attrs`. A group without any is left out."""
    reads: list[str]


def member_name(name: str) -> str:
    """A port's or attr's own name, unless that is a macro or the type of a member."""
    return f"{name}_" if name in (*LOWER_CASE_MACROS, *_TYPE_NAMES) else name


def _port_member(port: Port) -> str:
    return f"{_MARGIN}{'TensorsView' if port.kind == 'dynamic' else 'TensorView'} {member_name(port.name)};"


def _array(item_type: str, name: str, attr_type: str, items: Iterable[Any]) -> str:
    return cpp_call(f"constexpr {item_type} {name}[] = ", attr_type, tuple(items), ";", "ge::")


def _attr_member(attr: Attr, defaults: list[str]) -> str:
    """Adds the arrays that the member needs to `defaults`."""
    name, array = member_name(attr.name), f"ATTR_{attr.index}_DEFAULT"
    default: Any = attr.when_absent
    element = ATTR_TYPES[attr.type].element
    if element is None:
        opening = f"{_MARGIN}{_ITEM_TYPES[attr.type]} {name} = "
        return opening + "{};" if default is None else cpp_call(opening, attr.type, default, ";", "ge::")
    view = f"ListView<{_ITEM_TYPES[element]}>" if element in _ITEM_TYPES else "ListsView"
    if not default:
        return f"{_MARGIN}{view} {name};"
    if element in _ITEM_TYPES:
        defaults.append(_array(_ITEM_TYPES[element], array, attr.type, default))
        return f"{_MARGIN}{view} {name} = {array};"
    # C++ has no empty arrays.
    defaults.append(_array("int64_t", array, "list_int", [item for items in default for item in items] or [0]))
    defaults.append(_array("size_t", f"{array}_STARTS", "list_int", accumulate(map(len, default), initial=0)))
    return f"{_MARGIN}{view} {name} = {{{array}, {array}_STARTS}};"


def _has_view(attr: Attr) -> bool:
    """An attr that no def can declare does not reach tiling from aclnn."""
    return ATTR_TYPES[attr.type].opdef is not None


def plan_views(op: Operator) -> PlanViews:
    defaults: list[str] = []
    groups = {
        "inputs": [*map(_port_member, op.inputs)],
        "outputs": [*map(_port_member, op.outputs)],
        "attrs": [_attr_member(attr, defaults) for attr in op.attrs if _has_view(attr)],
    }
    arguments = {
        "inputs": ["DATA_INPUTS", *(f"inputs.{member_name(port.name)}" for port in op.inputs)],
        "outputs": [f"outputs.{member_name(port.name)}" for port in op.outputs],
        "attrs": [f"attrs.{member_name(attr.name)}" if _has_view(attr) else "nullptr" for attr in op.attrs],
    }
    groups = {group: members for group, members in groups.items() if members}
    reads = [fill(f"{_MARGIN}reader.{group.title()}(", arguments[group], ");") for group in groups]
    return PlanViews(defaults, groups, reads)
