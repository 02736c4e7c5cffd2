"""The part of the standard library that definitions use: containers, strings, limits and a few algorithms."""

import math
import sys
from collections.abc import Callable
from typing import Any

from opgen.adopt.readers.cpp.numbers import INTEGERS, UInt64, number_as
from opgen.adopt.readers.cpp.values import Budget, CppMap, Cursor, Detached, NotUnderstood

SEQUENCES = {"vector", "initializer_list", "list", "deque", "array"}
TUPLES = {"pair", "tuple"}
MAPS = {"map", "unordered_map"}
SETS = {"set", "unordered_set"}
STRINGS = {"string", "string_view", "AscendString"}

_FLOAT_LIMITS = {
    "float": {"max": (2 - 2**-23) * 2.0**127, "min": 2.0**-126, "epsilon": 2.0**-23},
    "double": {"max": sys.float_info.max, "min": sys.float_info.min, "epsilon": sys.float_info.epsilon},
}


def numeric_limit(type_name: str, limit: str) -> int | float:
    if type_name in INTEGERS:
        return number_as(type_name, INTEGERS[type_name][{"max": -1, "min": 0, "lowest": 0}[limit]])
    limits = _FLOAT_LIMITS[type_name]
    return number_as(type_name, {**limits, "lowest": -limits["max"], "infinity": math.inf}[limit])


MACROS: dict[str, int | float] = {"INFINITY": math.inf, "FLT_EPSILON": numeric_limit("float", "epsilon")}
MACROS |= {
    f"{prefix}_{limit.upper()}": numeric_limit(type_name, limit)
    for prefix, type_name in [
        *((name.removesuffix("_t").upper(), name) for name in INTEGERS),
        ("LLONG", "int64_t"),
        ("FLT", "float"),
        ("DBL", "double"),
    ]
    for limit in ("min", "max")
}


def items_of(container: Any) -> list[Any]:
    """What a range-based `for` visits."""
    if isinstance(container, list):
        return container
    if not isinstance(container, CppMap) or not container.ordered:
        raise NotUnderstood("the order of this loop is not defined by the source")
    keys = sorted(container)
    return keys if container.item_type is None else [Detached([key, container[key]]) for key in keys]


def between(first: Cursor, last: Cursor) -> list[Any]:
    if first.holder is not last.holder or not 0 <= first.key <= last.key <= len(first.holder):
        raise NotUnderstood("the iterators do not form a range")
    return list(first.holder[first.key : last.key])


def target_of(cursor: Cursor) -> Any:
    """`*cursor`."""
    if isinstance(cursor.holder, CppMap):
        return cursor.key if cursor.holder.item_type is None else Detached([cursor.key, cursor.holder[cursor.key]])
    return cursor.holder[checked_index(cursor.holder, cursor.key)]


def checked_index(items: list[Any], index: int) -> int:
    if not 0 <= index < len(items):
        raise NotUnderstood(f"index {index} is outside a list of {len(items)}")
    return index


def call_method(target: Any, method: str, arguments: list[Any], budget: Budget) -> Any:
    """A method of a string or a container. Arguments that it stores have been copied."""
    match method, arguments:
        case "size" | "length", []:
            return UInt64(len(target.encode() if isinstance(target, str) else target))
        case "empty", []:
            return not target
        case "c_str" | "data" | "GetString", [] if isinstance(target, str):
            return target
        case "clear", []:
            return target.clear()
        case "reserve", [_]:
            return None
    if isinstance(target, CppMap):
        return _call_table(target, method, arguments)
    if isinstance(target, list):
        return _call_list(target, method, arguments, budget)
    raise NotUnderstood(f"`{method}` is not a method that opgen knows here")


def _call_table(table: CppMap, method: str, arguments: list[Any]) -> Any:
    match method, arguments:
        case "at", [key]:
            return table[key]
        case "count" | "contains", [key]:
            return UInt64(key in table)
        case "find", [key]:
            return Cursor(table, key if key in table else None)
        case "end" | "cend", []:
            return Cursor(table, None)
        case "insert" | "emplace", [key] if table.item_type is None:
            table[key] = key
        case "insert" | "emplace", [key, value] | [[key, value]]:
            table.setdefault(key, value)
        case _:
            raise NotUnderstood(f"`{method}` is not a method of maps and sets that opgen knows")
    return None


def _call_list(items: list[Any], method: str, arguments: list[Any], budget: Budget) -> Any:
    match method, arguments:
        case "begin" | "cbegin", []:
            return Cursor(items, 0)
        case "end" | "cend", []:
            return Cursor(items, len(items))
        case "at", [index]:
            return items[checked_index(items, index)]
        case "front", []:
            return items[0]
        case "back", []:
            return items[-1]
        case "push_back" | "emplace_back", [item]:
            items.append(item)
        case "pop_back", []:
            items.pop()
        case "fill", [item]:
            items[:] = _repeated(len(items), item, budget)
        case "resize", [int(count), *filler]:
            items[:] = items[:count] + _repeated(count - len(items), filler[0] if filler else 0, budget)
        case "assign", _:
            items[:] = spelled_out(arguments, budget)
        case "insert", [Cursor(key=index), *rest]:
            single = len(rest) == 1 and not isinstance(rest[0], list)
            items[index:index] = rest if single else spelled_out(rest, budget)
        case _:
            raise NotUnderstood(f"`{method}` is not a method of vectors that opgen knows")
    return None


def _repeated(count: int, item: Any, budget: Budget) -> list[Any]:
    if isinstance(item, list | CppMap):
        raise NotUnderstood("a container is filled with containers")
    budget.spend_on_items(count)
    return [item] * count


def spelled_out(arguments: list[Any], budget: Budget) -> list[Any]:
    """The items that the arguments of a vector's constructor, `assign` or `insert` stand for."""
    match arguments:
        case [Cursor() as first, Cursor() as last]:
            budget.spend_on_items(last.key - first.key)
            return between(first, last)
        case [int(count), item]:
            return _repeated(count, item, budget)
        case [list(items)]:
            return list(items)
    raise NotUnderstood("these arguments for a vector are not understood")


def call_function(name: str, arguments: list[Any], apply: Callable[[Any, Any], Any], budget: Budget) -> Any:
    """A free function. `apply` calls one of the code's own functions with one argument."""
    match name, arguments:
        case "forward", [value]:
            return value
        case "make_pair" | "make_tuple", _:
            return list(arguments)
        case "min" | "max", [_, _]:
            return min(arguments) if name == "min" else max(arguments)
        case "strcmp", [str(left), str(right)]:
            return (left > right) - (left < right)
        case "to_string", [int(number)]:
            return str(int(number))
        case "size" | "begin" | "end" | "cbegin" | "cend", [container]:
            return call_method(container, name, [], budget)
        case "back_inserter", [list(items)]:
            return Cursor(items, None)
        case "for_each", [Cursor() as first, Cursor() as last, function]:
            for item in between(first, last):
                apply(function, item)
        case "find", [Cursor() as first, Cursor() as last, value]:
            items = spelled_out([first, last], budget)
            return first + items.index(value) if value in items else last
        case "transform", [Cursor() as first, Cursor() as last, Cursor() as out, function]:
            _write(out, [apply(function, item) for item in between(first, last)])
        case "copy", [Cursor() as first, Cursor() as last, Cursor() as out]:
            _write(out, spelled_out([first, last], budget))
        case "fill", [Cursor() as first, Cursor() as last, value]:
            _write(first, _repeated(last - first, value, budget))
        case "fill_n", [Cursor() as first, int(count), value]:
            _write(first, _repeated(count, value, budget))
        case _:
            raise NotUnderstood(f"`{name}` is not a function that opgen knows, nor one of the repo's that it can find")
    return None


def _write(out: Cursor, items: list[Any]) -> None:
    if out.key is None:
        out.holder.extend(items)
    elif items:
        checked_index(out.holder, out.key + len(items) - 1)
        out.holder[out.key : out.key + len(items)] = items
