"""A model of `OpParamDef`: what each call stores, and which calls CANN's library refuses."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from opgen.adopt.readers import lints
from opgen.adopt.readers.cpp.values import Braced, Enumerator, Native, NotUnderstood, UnknownEnumerator
from opgen.adopt.readers.records import NOWHERE, DefPort
from opgen.cann.dtypes import DTYPES
from opgen.cann.floats import to_float32
from opgen.cann.formats import FORMATS
from opgen.diagnostics import Finding, Position

Axis = Literal["dtype", "format"]

_NAMES: dict[Axis, dict[int, str]] = {
    "dtype": {dtype.value: dtype.name for dtype in DTYPES.values()},
    "format": {value: name for name, value in FORMATS.items()},
}
_LIST_METHODS: dict[str, tuple[Axis, str]] = {
    "DataType": ("dtype", "column"),
    "DataTypeList": ("dtype", "product"),
    "DataTypeForBinQuery": ("dtype", "bin"),
    "Format": ("format", "column"),
    "FormatList": ("format", "product"),
    "FormatForBinQuery": ("format", "bin"),
}
_SWITCHES: dict[str, dict[str, Any]] = {
    "AutoContiguous": {"auto_contiguous": True},
    "IgnoreContiguous": {"ignore_contiguous": True},
    "Scalar": {"scalar": "scalar"},
    "ScalarList": {"scalar": "scalar_list"},
    "OutputShapeDependOnCompute": {"shape_depends_on_compute": True},
}


@dataclass(frozen=True)
class Values:
    """A port's dtypes or its formats: a column of the table, or a list that multiplies it."""

    mode: str | None = None
    """`column` or `product`. An override that states no list leaves None, with the base's items."""
    items: tuple[str, ...] = ()
    for_bin: tuple[str, ...] = ()
    position: Position = NOWHERE


def names_of(axis: Axis, value: Any) -> tuple[str, ...]:
    """The canonical names in a vector of dtypes or formats."""
    if isinstance(value, Braced) and len(value) == 1 and isinstance(value[0], list):
        value = value[0]
    if not isinstance(value, list):
        raise NotUnderstood(f"this is not a list of {axis}s")
    names = _NAMES[axis]
    return tuple([str(item) if isinstance(item, UnknownEnumerator) else names[item] for item in value])


@dataclass
class PortObject(Native):
    """`record` holds all but the dtypes and formats, which depend on the other ports."""

    record: DefPort
    faults: list[Finding]
    values: dict[Axis, Values] = field(default_factory=lambda: {"dtype": Values(), "format": Values()})
    states_unknown_shape_formats: bool = False

    def copy(self) -> "PortObject":
        return replace(self, values=copy(self.values))

    def call(self, method: str, arguments: list[Any], position: Position) -> "PortObject":
        match method, arguments:
            case _, [items] if method in _LIST_METHODS:
                self._set_list(method, items, position)
            case _, [] if method in _SWITCHES:
                self._set(**_SWITCHES[method])
            case "ParamType", [Enumerator(name=kind)]:
                self._set(kind=kind, kind_written=True)
            case "UnknownShapeFormat", [items]:
                self._set(unknown_shape_formats=names_of("format", items), unknown_shape_formats_position=position)
                self.states_unknown_shape_formats = True
            case "ValueDepend", [Enumerator(name="optional" | "required" as how), *scope]:
                self._set(value_depend=how, depend_scope=scope[0].name if scope else "all")
            case "ValueDepend", [Enumerator(), *_]:
                self._set(value_depend=None, depend_scope=None)
                self.reject(position, "`ValueDepend` takes OPTIONAL or REQUIRED")
            case "To", [target]:
                self._set_to(target, position)
            case "Follow", [str(target), *what]:
                if self.record.to_dtype or self.record.to_port:
                    self.reject(position, "`Follow` cannot be combined with `To`")
                else:
                    self._set(follow=(target, what[0].name if what else "all"))
            case "Version", [int(version)]:
                self._set(version=int(version))
            case "InitValue", [int(value)] | [Braced([int(value)])]:
                self._set(init_value=value % 2**64)
            case "InitValue", [list(values)]:
                pairs = values if all(isinstance(item, list) for item in values) else [values]
                self._set(init_values=tuple(_scalar(*pair) for pair in pairs))
            case "Comment", [str(comment)]:
                self._set(comment=comment or self.record.comment)
            case _:
                super().call(method, arguments, position)
        return self

    def _set(self, **changes: Any) -> None:
        self.record = replace(self.record, **changes)

    def reject(self, position: Position, reason: str) -> None:
        message = f"CANN ignores this call on `{self.record.name}`: {reason}"
        self.faults.append(lints.REJECTED_CALL.at(position, message, "correct the call, or remove it"))

    def _set_list(self, method: str, written: Any, position: Position) -> None:
        axis, mode = _LIST_METHODS[method]
        items, current = names_of(axis, written), self.values[axis]
        counterpart = current.items if mode == "bin" else current.for_bin
        if not items:
            self.reject(position, f"the list of `{method}` is empty")
        elif mode != "bin" and current.mode not in (None, mode):
            self.reject(position, f"its {axis}s are given both as a column and as a list to multiply")
        elif mode == "product" and len(set(items)) < len(items):
            self.reject(position, f"`{method}` repeats a {axis}")
        elif counterpart and len(counterpart) != len(items):
            self.reject(position, f"its {axis}s and those for the binary query differ in number")
        elif mode == "bin":
            self.values[axis] = replace(current, for_bin=items)
        else:
            self.values[axis] = Values(mode, items, current.for_bin, position)

    def _set_to(self, target: Any, position: Position) -> None:
        if self.record.scalar is None:
            self.reject(position, "`To` needs `Scalar` or `ScalarList` before it")
        elif self.record.follow:
            self.reject(position, "`To` cannot be combined with `Follow`")
        elif type(target) is str:
            self._set(to_port=target)
        else:
            self._set(to_dtype=names_of("dtype", [target])[0])


def _scalar(scalar_type: Enumerator, number: int | float) -> tuple[str, int | float]:
    return scalar_type.name, to_float32(number) if scalar_type.name.startswith("float") else int(number)
