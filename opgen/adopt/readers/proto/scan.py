"""The tokens of a prototype header, with their offsets, and calls such as `INPUT(x, ...)` among them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from opgen.adopt.readers.cpp import tokens

_TOKEN = re.compile(
    rf"(?P<directive>{tokens.DIRECTIVE})|(?P<comment>{tokens.COMMENT})|(?P<string>{tokens.STRING})"
    rf"|(?P<word>{tokens.WORD})|(?P<number>{tokens.NUMBER})|(?P<mark>::|<<|>>|[^\s\\])",
    tokens.FLAGS,
)


class Token(NamedTuple):
    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class MacroCall:
    name: Token
    arguments: list[list[Token]]
    end: int
    """The index of the token after the closing bracket."""


def scan(text: str) -> list[Token]:
    return [Token(match.lastgroup or "", match[0], match.start()) for match in _TOKEN.finditer(text)]


def call_at(code: list[Token], index: int) -> MacroCall | None:
    """The call whose name is at `index`. None if there is none, or if it is not closed."""
    if index + 1 >= len(code) or code[index].kind != "word" or code[index + 1].text != "(":
        return None
    arguments: list[list[Token]] = [[]]
    brackets = braces = 0
    for position in range(index + 2, len(code)):
        token = code[position]
        if token.text == ")" and brackets == 0:
            return MacroCall(code[index], arguments, position + 1)
        if token.text == "REG_OP":
            return None
        brackets += (token.text == "(") - (token.text == ")")
        braces += (token.text == "{") - (token.text == "}")
        if token.text == "," and brackets == braces == 0:
            arguments.append([])
        else:
            arguments[-1].append(token)
    return None
