"""Recovers a shape rule where the hand-written inference does nothing but call one of CANN's two helpers."""

import re
from pathlib import Path

from opgen.adopt.folders import OperatorFolder
from opgen.adopt.readers.cpp.tokens import tokenize
from opgen.adopt.readers.records import Def
from opgen.adopt.readers.source import open_source
from opgen.rules.syntax import spelt_in_rules
from opgen.spec.write import Document

_ANY_HELPER = re.compile(r"InferShape4(?P<helper>Elewise|Broadcast)")
_HELPER = rf"(?:Ops::)?(?:Base::)?{_ANY_HELPER.pattern}"
_CONTEXT = r"\((?:gert::)?InferShapeContext\*(?P<context>\w+)\)"
_LOG = r'OP_LOG[DI]\((?:"(?:\\.|[^"\\])*"|[^";])*\);'


def _squeezed(text: str) -> str:
    """The code without comments, and with a space only between two words."""
    code = "".join(tokenize(text))
    return re.sub(r" ?([^\w ]) ?", r"\1", " ".join(code.split()))


def _constant(code: str, name: str) -> int | None:
    match = re.search(rf"\bconst(?:expr)? [\w: ]+ {name}=(\d{{1,3}})[uUlL]*;", code)
    return int(name) if re.fullmatch(r"\d{1,3}", name) else int(match[1]) if match else None


def _inputs_read(code: str, op_type: str) -> int | None:
    """How many of the first inputs are broadcast to give the first output's shape."""
    registered = re.search(rf"\bIMPL_OP(?:_INFERSHAPE)?\({op_type}\)[^;]*?\.InferShape\(([\w:]+)\)", code)
    if registered is None:
        return None
    function = registered[1]
    if re.search(rf"\b{function}{_CONTEXT}\{{", code):
        body = rf"\{{(?:{_LOG})*return {_HELPER}\((?P=context)(?:,(?P<count>\w+))?\);\}}"
        call = re.search(rf"\b{function}{_CONTEXT}{body}", code)
    else:
        call = re.fullmatch(_HELPER, function)
    if call is None:
        return None
    if count := call.groupdict().get("count"):
        return _constant(code, count)
    return 1 if call["helper"] == "Elewise" else 2


def _recover_shape(folder: Path, definition: Def) -> str | None:
    """The rule for the first output, which is the only one that the helpers set."""
    texts = (open_source(path).text for path in sorted(folder.glob("op_host/*_infershape*.cpp")))
    counts = (_inputs_read(_squeezed(text), re.escape(definition.op)) for text in texts if _ANY_HELPER.search(text))
    count = next(filter(None, counts), 0)
    inputs = definition.inputs[:count]
    ports = (*inputs, *definition.outputs[:1])
    if not count or len(ports) != count + 1 or any(port.kind != "required" for port in ports):
        return None
    shapes = [f"{spelt_in_rules(port.name)}.shape" for port in inputs]
    return shapes[0] if count == 1 else f"broadcast({', '.join(shapes)})"


def with_recovered_rules(document: Document, folder: OperatorFolder, definition: Def) -> tuple[Document, list[str]]:
    """The spec with the rules that the folder's inference amounts to, and remarks for its closing comments."""
    shape = _recover_shape(folder.path, definition)
    if shape is None:
        return document, []
    name, entry = next(iter(document["outputs"].items()))
    doc = {"doc": entry["doc"]} if "doc" in entry else {}
    ruled = {key: value for key, value in entry.items() if key != "doc"} | {"shape": entry.get("shape", shape)} | doc
    return document | {"outputs": document["outputs"] | {name: ruled}}, []
