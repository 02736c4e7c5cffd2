"""The names that inference takes from CANN's headers: constants, macros, and the helpers of opbase."""

import re
from collections.abc import Callable
from typing import Any

from opgen.adopt.readers.cpp.numbers import Int64, UInt32, UInt64
from opgen.adopt.readers.cpp.objects import Library
from opgen.adopt.readers.cpp.values import Enumerator, NotUnderstood
from opgen.adopt.readers.inference import terms
from opgen.adopt.readers.inference.context import FAILED, SUCCESS, Context
from opgen.adopt.readers.inference.scalars import Pointer, Term, Text, node_of, operate, value_of
from opgen.adopt.readers.inference.shapes import UNKNOWN_RANK, Shape, State
from opgen.adopt.readers.records import NOWHERE
from opgen.cann.dtypes import DTYPE_BY_ENUM
from opgen.cann.formats import FORMATS, format_enum
from opgen.rules import build, tree
from opgen.rules.limits import MAX_RANK
from opgen.rules.tree import Node

MACROS = """
#define OP_CHECK_IF(condition, log, then) { if (condition) { log; then; } }
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) { if ((pointer) == nullptr) { return GRAPH_FAILED; } }
#define unlikely(condition) (condition)
#define likely(condition) (condition)
#define __builtin_expect(condition, expected) (condition)
#define static_assert(...)
#define PRId64 "ld"
#define PRIu64 "lu"
"""
LOGGING = re.compile(r"(D_)?OP_LOG[DIWE](_WITH\w+|_FOR_\w+)?|REPORT_INNER_ERR_MSG|printf")
TO_TEXT = {"ToString", "to_string", "Shape2String", "ConcatString", "DataTypeToSerialString", "FormatToSerialString"}
TO_TEXT |= {"DataTypeToAscendString", "FormatToAscendString"}

_CONSTANTS: dict[str, Any] = {
    **{name: Enumerator(dtype.value, name) for name, dtype in DTYPE_BY_ENUM.items()},
    **{format_enum(name): Enumerator(value, format_enum(name)) for name, value in FORMATS.items()},
    **dict.fromkeys(("GRAPH_SUCCESS", "SUCCESS"), SUCCESS),
    **dict.fromkeys(("GRAPH_FAILED", "FAILED"), FAILED),
    "GRAPH_PARAM_INVALID": UInt32(50331649),
    "UNKNOWN_DIM": Int64(-1),
    "UNKNOWN_DIM_NUM": Int64(-2),
    "Shape::kMaxDimNum": UInt64(MAX_RANK),
    "endl": "\n",
}


def _shape(value: Any) -> Shape:
    shape = value.target.get() if isinstance(value, Pointer) else value
    if not isinstance(shape, Shape):
        raise NotUnderstood("a shape is expected here")
    return shape


class Helpers:
    """Each method is a function of opbase or of the standard library, as far as its arguments depend on the call."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.functions: dict[str, Callable[..., Any]] = {
            "InferShape4Elewise": lambda context: self._infer_broadcast(context, 1),
            "InferShape4Broadcast": self._infer_broadcast,
            "BroadcastShape": self._broadcast_shape,
            "IsUnknownRank": self._is_unknown_rank,
            "IsUnknownShape": self._is_unknown_shape,
            "SetUnknownRank": lambda shape: _shape(shape).assign(Shape(state, UNKNOWN_RANK)),
            "SetUnknownShape": self._set_unknown_shape,
            "CeilDiv": lambda left, right: self._ceil_div(left, right),
            "CeilAlign": lambda left, right: operate("*", self._ceil_div(left, right), right, state),
            "strcmp": self._differ,
            "max": lambda *pair: (
                max(pair) if _are_plain(pair) else self._like(pair, build.extreme("max", *map(node_of, pair)))
            ),
            "min": lambda *pair: (
                min(pair) if _are_plain(pair) else self._like(pair, build.extreme("min", *map(node_of, pair)))
            ),
        }
        classes: dict[str, Callable[[list[Any]], Any]] = {"Shape": self._new_shape}
        classes |= dict.fromkeys(("ostringstream", "stringstream"), lambda _: Text())
        self.library = Library(_CONSTANTS, classes, lambda name, _: self.functions.get(name))

    def _new_shape(self, arguments: list[Any]) -> Shape:
        dims = arguments[0] if len(arguments) == 1 and isinstance(arguments[0], list) else arguments
        return Shape(self._state, terms.tuple_node([node_of(dim) for dim in dims]))

    def _like(self, pair: tuple[Any, ...], node: Node) -> Any:
        model = next(each for each in pair if isinstance(each, Term))
        if model.cpp_type.startswith("u") and any(isinstance(each, Term) and each.may_be_negative() for each in pair):
            raise NotUnderstood("an unsigned number may have wrapped around")
        return value_of(node, self._state, model.cpp_type)

    def _ceil_div(self, left: Any, right: Any) -> Any:
        state, pair = self._state, (node_of(left), node_of(right))
        if state.facts.bounds(pair[0])[0] < 0 or state.facts.bounds(pair[1])[0] < 1:
            raise NotUnderstood("an operand of `CeilDiv` may be negative, or the divisor zero")
        if _are_plain((left, right)):
            return Int64(-(-left // right))
        return self._like((left, right), tree.Operation(terms.ONE.type, "ceil_div", pair))

    def _differ(self, left: Any, right: Any) -> Any:
        if isinstance(left, str) and isinstance(right, str):
            return (left > right) - (left < right)
        return operate("!=", left, right, self._state)

    def _is_unknown_rank(self, value: Any) -> bool:
        shape = _shape(value)
        if terms.number(shape.rank()) is not None:
            return shape.rule() == UNKNOWN_RANK
        return self._state.is_unknown(shape.rank())

    def _is_unknown_shape(self, value: Any) -> bool:
        return self._state.is_unknown(_shape(value).rule())

    def _set_unknown_shape(self, rank: Any, shape: Any) -> None:
        dims = terms.span(build.constant(-1), terms.ZERO, node_of(rank))
        _shape(shape).assign(Shape(self._state, dims))

    def _broadcast(self, shapes: list[Any]) -> Shape:
        rules = [_shape(each).rule() for each in shapes]
        # Broadcasting is associative, so a chain of calls is one call.
        nested = (terms.operands(rule, "broadcast") for rule in rules)
        flat = [
            each
            for rule, inner in zip(rules, nested, strict=True)
            for each in (inner[0].children() if inner else [rule])
        ]
        return Shape(self._state, build.broadcast(*flat) if flat[1:] else flat[0])

    def _broadcast_shape(self, *arguments: Any) -> Any:
        """Gives whether the shapes fit."""
        *shapes, result = arguments
        if len(shapes) == 2 and _shape(shapes[1]) is _shape(result):
            raise NotUnderstood("`BroadcastShape` overwrites its second shape before it reads it")
        whole = self._broadcast(shapes[0] if len(shapes) == 1 else shapes)
        _shape(result).assign(whole)
        return value_of(terms.fits(whole.rule()), self._state)

    def _infer_broadcast(self, pointer: Pointer, count: int = 2) -> int:
        context = pointer.target.get()
        if not isinstance(context, Context) or not isinstance(count, int):
            raise NotUnderstood("these arguments are not understood")
        shapes = [context.call("GetInputShape", [index], NOWHERE) for index in range(min(count, 1000))]
        output = context.output_shape(0)
        if not (shapes and all(shapes) and output):
            return FAILED
        return SUCCESS if self._broadcast_shape(shapes, output) else FAILED


def _are_plain(values: tuple[Any, ...]) -> bool:
    return all(isinstance(each, int | float) for each in values)
