"""Reads the `PrivateAttr` calls in the registrations that an operator's folder holds."""

from pathlib import Path
from typing import NamedTuple

from opgen.adopt.readers.code.file import Call, CodeFile, open_code
from opgen.adopt.readers.code.registrations import INFERENCE_MACROS, registrations_in
from opgen.adopt.readers.cpp.evaluator import evaluate_constant
from opgen.adopt.readers.cpp.objects import Library
from opgen.adopt.readers.cpp.values import NotUnderstood
from opgen.adopt.readers.proto.scan import Token, scan
from opgen.adopt.readers.records import Value
from opgen.adopt.readers.values import attr_value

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


def _private_attr(code: list[Token], call: Call) -> PrivateAttr:
    first, *others = [_tokens(argument.written) for argument in call.arguments] or [[]]
    name = "".join(token.text for token in first)
    try:
        name = str(_constant(code, first)[1])
        if len(others) != 1:
            return PrivateAttr(name, problem="it has no default")
        return PrivateAttr(name, *_constant(code, others[0]))
    except NotUnderstood as error:
        return PrivateAttr(name, problem=str(error))


def _tokens(text: str) -> list[Token]:
    return [token for token in scan(text) if token.kind not in ("comment", "directive")]


def _in_file(file: CodeFile, op_type: str) -> list[PrivateAttr]:
    own = (each for each in registrations_in(file) if each.macro in INFERENCE_MACROS and each.op == op_type)
    calls = [link for each in own for link in each.links if link.match[1] == "PrivateAttr"]
    code = _tokens(file.source.text) if calls else []
    return [_private_attr(code, call) for call in calls]


def read_private_attrs(folder: Path, op_type: str) -> list[PrivateAttr]:
    """In the order of registration, which is their order in a node's attrs."""
    paths = sorted(path for part in ("op_host", "op_graph") for path in folder.glob(f"{part}/*.cpp"))
    files = (open_code(path) for path in paths if path.is_file())
    found = (attr for file in files if file.mentions("PrivateAttr") for attr in _in_file(file, op_type))
    return list({attr.name: attr for attr in found}.values())
