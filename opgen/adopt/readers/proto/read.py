"""Walks a prototype header: its guards, includes and `REG_OP` chains. Anything else in it is noted."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from pathlib import Path

from opgen.adopt.readers import lints
from opgen.adopt.readers.cpp.tokens import split_directive
from opgen.adopt.readers.proto.clauses import END, ClauseChain
from opgen.adopt.readers.proto.prose import with_prose
from opgen.adopt.readers.proto.scan import MacroCall, Token, call_at, scan
from opgen.adopt.readers.records import Note, Proto, ProtoFile
from opgen.adopt.readers.source import Source, excerpt, open_source
from opgen.diagnostics import did_you_mean

MOST_OPERATORS = 2_000
MOST_TOKENS = 10_000
"""In one `REG_OP` chain."""

_STANDARD_INCLUDE = re.compile(r'<.*>|"(?:graph/)?(?:operator_reg|operator|types)\.h"')
_OPERATOR_GUARD = "OPS_PROTO_DEF_"
"""Starts the macros that headers share, to keep one operator from being declared twice."""
_LABELLED_ENDIF = re.compile(r"\s*#\s*endif\s*(//[^\\\n]*?|/\*[^*\n]*\*/)\s*")
_FILE_COMMENT = re.compile(r"[\\@]file\b|copyright", re.IGNORECASE)


@dataclass
class _Conditional:
    directive: Token
    guard: str | None
    """The macro of an `#ifndef` that the next line defines."""
    end: int
    label: str = ""


def read_proto(path: Path, text: str | None = None) -> ProtoFile:
    source = open_source(path, text)
    if source.text.count("REG_OP(") > MOST_OPERATORS:
        source.unread.append(Note(source.position(0), f"the file has more than {MOST_OPERATORS:,} operators"))
        return ProtoFile(**source.notes())
    return _ProtoReader(source).read()


class _ProtoReader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.tokens = scan(source.text)
        self.code = [token for token in self.tokens if token.kind not in ("comment", "directive")]
        self.macros: dict[str, list[Token]] = {}
        self.conditionals: list[_Conditional] = []

    def read(self) -> ProtoFile:
        self._read_directives()
        first = self.code[0].start if self.code else len(self.source.text)
        last = self.code[-1].start if self.code else 0
        guards = [item for item in self.conditionals if item.guard]
        around_all = (item for item in guards if item.directive.start < first and last < item.end)
        outer = next((item for item in around_all if not str(item.guard).startswith(_OPERATOR_GUARD)), None)
        guards = [item for item in guards if item is not outer]
        protos = self._read_code(guards)
        in_use = {proto.guard for proto in protos}
        for item in guards:
            if item.guard not in in_use:
                self._extra(item.directive, f"the file also has `{excerpt(item.directive.text)}`")
        if not protos and not self.source.unread:
            self.source.unread.append(Note(self.source.position(0), "the file registers no operator with `REG_OP`"))
        self.source.extras += [Note(other.position, f"the file also registers `{other.op}`") for other in protos[1:]]
        return ProtoFile(
            protos=tuple(protos),
            include_guard=outer.guard if outer else None,
            guard_label=outer.label if outer else "",
            **self.source.notes(),
        )

    def _extra(self, token: Token, message: str) -> None:
        self.source.extras.append(Note(self.source.position(token.start), message))

    def _read_directives(self) -> None:
        directives = [(token, *split_directive(token.text)) for token in self.tokens if token.kind == "directive"]
        words = {token.text for token in self.code}
        open_ones: list[_Conditional] = []
        for index, (token, name, rest) in enumerate(directives):
            macro = rest.partition(" ")[0]
            if name in ("if", "ifdef", "ifndef"):
                following = [item[1:] for item in directives[index + 1 : index + 2]]
                guards = name == "ifndef" and following == [("define", rest)]
                open_ones.append(_Conditional(token, rest if guards else None, len(self.source.text)))
                self.conditionals.append(open_ones[-1])
                if guards:
                    continue
            elif name == "endif" and open_ones:
                closed = open_ones.pop()
                closed.end = token.start
                closed.label = label[1] if (label := _LABELLED_ENDIF.fullmatch(token.text)) else ""
                continue
            elif name == "include":
                if _STANDARD_INCLUDE.fullmatch(rest):
                    continue
            elif name == "define" and macro in words and macro not in self.macros:
                body = scan(rest.removeprefix(macro))
                self.macros[macro] = [item._replace(start=token.start) for item in body]
                continue
            elif name == "define" and open_ones and open_ones[-1].guard == rest:
                continue
            if (name, rest) == ("pragma", "once") or (name == "undef" and rest in self.macros):
                continue
            self._extra(token, f"the file also has `{excerpt(token.text)}`")

    def _read_code(self, guards: list[_Conditional]) -> list[Proto]:
        protos: list[Proto] = []
        index, in_other_code = 0, False
        while index < len(self.code):
            token = self.code[index]
            texts = [item.text for item in self.code[index : index + 3]]
            call = call_at(self.code, index) if token.text == "REG_OP" else None
            if call and len(call.arguments[0]) == 1:
                proto, index = self._read_chain(call)
                guard = next((g.guard for g in reversed(guards) if g.directive.start < token.start < g.end), None)
                protos.append(with_prose(replace(proto, guard=guard), self._comment_before(token)))
                in_other_code = False
            elif texts == ["namespace", "ge", "{"]:
                index += 3
            else:
                if token.text == "REG_OP":
                    self.source.unread.append(Note(self.source.position(token.start), "this `REG_OP` is malformed"))
                elif token.text not in ("}", ";") and not in_other_code:
                    line = self.source.text[token.start : token.start + 200].partition("\n")[0]
                    self._extra(token, f"the file also has `{excerpt(line)}`")
                    in_other_code = True
                index += 1
        return protos

    def _read_chain(self, opening: MacroCall) -> tuple[Proto, int]:
        name = opening.arguments[0][0]
        chain = ClauseChain(
            self.source, self.macros, Proto(name.text, position=self.source.position(name.start, len(name.text)))
        )
        index = opening.end
        while index < len(self.code) and self.code[index].text == "." and (clause := call_at(self.code, index + 1)):
            if clause.end - opening.end > MOST_TOKENS:
                message = f"`{name.text}` is longer than {MOST_TOKENS:,} tokens"
                self.source.unread.append(Note(chain.proto.position, message))
                return chain.proto, len(self.code)
            chain.add(clause)
            index = clause.end
            if clause.name.text == END:
                self._check_symbols(chain.proto)
                return chain.proto, index
        stop = self.code[min(index, len(self.code) - 1)]
        hint = f"look for a missing dot or bracket, and end with `.{END}({name.text})`"
        chain.malformed(stop, f"the chain of `{name.text}` breaks off here", hint)
        return chain.proto, index

    def _check_symbols(self, proto: Proto) -> None:
        """GE also lets an output take its dtype from an attr, or share a symbol that only inputs declare."""
        known = {*proto.symbols, *(attr.name for attr in proto.attrs), *filter(None, (p.symbol for p in proto.inputs))}
        uses = [(port.symbol, port.position) for port in proto.outputs if port.symbol and proto.symbols]
        uses += [(name, symbol.position) for symbol in proto.symbols.values() for name in symbol.promotes]
        for name, position in uses:
            if name not in known:
                hint = did_you_mean(name, known, "add a `DATATYPE` clause for it")
                self.source.faults.append(lints.MALFORMED_CLAUSE.at(position, f"`{name}` is not declared", hint))

    def _comment_before(self, token: Token) -> str:
        """The comments between the previous code and `token`, but for those about the file."""
        index = bisect_left(self.tokens, token.start, key=lambda item: item.start)
        comments: list[str] = []
        while index > 0 and self.tokens[index - 1].kind in ("comment", "directive"):
            index -= 1
            earlier = self.tokens[index]
            line_start = self.source.text.rfind("\n", 0, earlier.start) + 1
            starts_line = not self.source.text[line_start : earlier.start].strip()
            is_prose = not _FILE_COMMENT.search(earlier.text) and "clang-format" not in earlier.text
            if earlier.kind == "comment" and starts_line and is_prose:
                comments.append(earlier.text)
        return "\n".join(reversed(comments))
