"""What a file registers for an op type: a def, inference, tiling, or a class that tiling may choose."""

import re
from dataclasses import dataclass
from functools import lru_cache

from opgen.adopt.readers.code.file import Call, CodeFile, Span

INFERENCE_MACROS = ("IMPL_OP", "IMPL_OP_INFERSHAPE")

_MACRO = re.compile(r"(IMPL_OP(?:_INFERSHAPE|_OPTILING\w*|_CT)?|OP_ADD|REGISTER_\w*TILING_TEMPLATE\w*)\s*\(")
_LINK = re.compile(r"\s*\.\s*(\w+)\s*(?:<[^;()]*>\s*)?\(")


@dataclass(frozen=True, eq=False)
class Registration(Span):
    """The whole statement, such as `IMPL_OP_INFERSHAPE(Add).InferShape(f)`."""

    macro: str
    op: str
    op_span: Span
    links: tuple[Call, ...]
    """The calls chained to the macro. `match[1]` is the method's name."""

    def given(self, method: str) -> Span | None:
        """The first argument of that call in the chain."""
        return next((link.arguments[0] for link in self.links if link.match[1] == method and link.arguments), None)


@lru_cache(maxsize=256)
def registrations_in(file: CodeFile) -> list[Registration]:
    found = []
    for call in file.calls(_MACRO) if file.mentions("IMPL_OP", "OP_ADD", "TILING_TEMPLATE") else ():
        links, end = [], call.end
        while (link := _LINK.match(file.code, end)) and (listed := file.listed(link.end())):
            arguments, end = listed
            links.append(Call(file, link.start(1), end, link, arguments))
        if call.arguments:
            op = call.arguments[0]
            found.append(Registration(file, call.start, end, call.match[1], op.written.strip('"'), op, tuple(links)))
    return found
