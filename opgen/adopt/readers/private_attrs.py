"""Reads the `PrivateAttr` calls in the registrations that an operator's folder holds."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from opgen.adopt.readers.cpp.evaluator import evaluate_constant
from opgen.adopt.readers.cpp.objects import Library
from opgen.adopt.readers.cpp.values import NotUnderstood
from opgen.adopt.readers.proto.scan import MacroCall, Token, call_at, scan
from opgen.adopt.readers.records import Value
from opgen.adopt.readers.source import open_source
from opgen.adopt.readers.values import attr_value

_REGISTRATIONS = ("IMPL_OP", "IMPL_OP_INFERSHAPE")
_SCALAR_TYPES = {"bool": bool, "int": int, "float": float, "string": str}


class PrivateAttr(NamedTuple):
    name: str
    type: str = ""
    default: Value = 0
    problem: str = ""
    """Why the type and the default are not known."""


def _declaration(code: list[Token], name: str) -> tuple[list[Token], list[Token]] | None:
    """What stands before the name and what gives its value, for a variable that is given one exactly once."""
    places = [at for at, token in enumerate(code[:-1]) if token.text == name and code[at + 1].text in ("=", "{")]
    if len(places) != 1:
        return None
    [at] = places
    start = next((place + 1 for place in reversed(range(at)) if code[place].text in (";", "{", "}")), 0)
    end = next((place for place in range(at, len(code)) if code[place].text == ";"), at)
    return code[start:at], code[at + 1 + (code[at + 1].text == "=") : end]


def _constant(code: list[Token], written: list[Token]) -> tuple[str, Value]:
    """An argument's attr type and value. It may be the name of a variable of the same file."""
    declared, written = (len(written) == 1 and _declaration(code, written[0].text)) or ([], written)
    words = {token.text for token in (*declared, *written) if token.kind == "word"}
    value = evaluate_constant(" ".join(token.text for token in written).replace(" :: ", "::"), Library({}))
    item = "float" if words & {"float", "float32_t"} else "int"
    if "vector" in words:
        attr_type = f"list_{item}"
    elif words & {"float", "float32_t", "int64_t"}:
        attr_type = item
    elif not (attr_type := next((name for name, kind in _SCALAR_TYPES.items() if isinstance(value, kind)), "")):
        raise NotUnderstood("its type is not understood")
    return attr_type, attr_value(attr_type, value)


def _private_attr(code: list[Token], call: MacroCall) -> PrivateAttr:
    name = "".join(token.text for token in call.arguments[0])
    try:
        name = str(_constant(code, call.arguments[0])[1])
        if len(call.arguments) != 2:
            return PrivateAttr(name, problem="it has no default")
        return PrivateAttr(name, *_constant(code, call.arguments[1]))
    except NotUnderstood as error:
        return PrivateAttr(name, problem=str(error))


def _in_file(text: str, op_type: str) -> Iterator[PrivateAttr]:
    code = [token for token in scan(text) if token.kind not in ("comment", "directive")]
    for at, token in enumerate(code):
        call = call_at(code, at) if token.text in _REGISTRATIONS else None
        if call is None or [each.text for each in call.arguments[0]] != [op_type]:
            continue
        for place in range(call.end, len(code)):
            if code[place].text == ";":
                break
            if code[place].text == "PrivateAttr" and (clause := call_at(code, place)):
                yield _private_attr(code, clause)


def read_private_attrs(folder: Path, op_type: str) -> list[PrivateAttr]:
    """In the order of registration, which is their order in a node's attrs."""
    paths = sorted(path for part in ("op_host", "op_graph") for path in folder.glob(f"{part}/*infer*.cpp"))
    texts = (open_source(path).text for path in paths if path.is_file())
    found = (attr for text in texts if "PrivateAttr" in text for attr in _in_file(text, op_type))
    return list({attr.name: attr for attr in found}.values())
