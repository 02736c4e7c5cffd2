"""Turns the clauses of one `REG_OP` chain into a Proto."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from opgen.adopt.readers import lints, names
from opgen.adopt.readers.cpp.evaluator import evaluate_constant
from opgen.adopt.readers.cpp.objects import Library
from opgen.adopt.readers.cpp.values import NotUnderstood, UnknownEnumerator
from opgen.adopt.readers.proto.scan import MacroCall, Token
from opgen.adopt.readers.records import Note, PortKind, Proto, ProtoAttr, ProtoPort, ProtoSymbol, Value
from opgen.adopt.readers.source import Source
from opgen.adopt.readers.values import attr_value
from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPE_BY_ENUM, GROUPS, expand_groups
from opgen.diagnostics import Position, Related, did_you_mean

END = "OP_END_FACTORY_REG"

_PORTS: dict[str, tuple[str, PortKind]] = {
    "INPUT": ("input", "required"),
    "OPTIONAL_INPUT": ("input", "optional"),
    "DYNAMIC_INPUT": ("input", "dynamic"),
    "OUTPUT": ("output", "required"),
    "DYNAMIC_OUTPUT": ("output", "dynamic"),
}
_GRAPHS: dict[str, PortKind] = {"GRAPH": "required", "DYNAMIC_GRAPH": "dynamic"}
_ARGUMENT_COUNTS = dict.fromkeys([*_PORTS, "REQUIRED_ATTR", "DATATYPE"], 2) | dict.fromkeys([*_GRAPHS, END], 1)
_ARGUMENT_COUNTS["ATTR"] = 3
_ATTR_TYPES = {attr_type.proto: attr_type.name for attr_type in ATTR_TYPES.values()}
_ATTR_TYPES |= {"AscendString": "string", "ListAscendString": "list_string"}
_ATTR_TYPES_WITHOUT_SPEC = ("Bytes", "NamedAttrs", "ListNamedAttrs", "ListTensor")

# A dtype list with T for `TensorType`, d for a dtype and g for a group.
_ITEM = r"(?:d|(?:T::)?g(?:\(\))?)"
_ITEMS = rf"{_ITEM}(?:,{_ITEM})*,?"
_WELL_FORMED = re.compile(rf"T::g\(\)|T\(\{{{_ITEMS}\}}\)|T\{{{_ITEMS}\}}|T\({_ITEMS}\)")


def _owner(keyword: str, first_argument: list[Token]) -> str:
    """What a clause declares, as far as a malformed one shows it."""
    name = next((token.text.strip('"') for token in first_argument if token.kind in ("word", "string")), "")
    role = _PORTS[keyword][0] if keyword in _PORTS else "attr" if keyword.endswith("ATTR") else "the clause for"
    return f"{role} `{name}`" if name and keyword != END else ""


@dataclass
class ClauseChain:
    source: Source
    macros: dict[str, list[Token]]
    proto: Proto
    declared: dict[tuple[str, str], Position] = field(default_factory=dict)

    def add(self, clause: MacroCall) -> None:
        keyword, (first, *rest) = clause.name.text, clause.arguments
        count = _ARGUMENT_COUNTS.get(keyword)
        owner = _owner(keyword, first)
        if count is None:
            self.malformed(clause.name, f"`{keyword}` is not a clause", did_you_mean(keyword, _ARGUMENT_COUNTS), owner)
        elif len(clause.arguments) != count or not all(rest) or len(first) != 1 or first[0].kind != "word":
            hint = f"it takes {count}, a name first"
            self.malformed(clause.name, f"the arguments of `{keyword}` are malformed", hint, owner)
        elif keyword in _PORTS:
            self._add_port(*_PORTS[keyword], first[0], rest[0])
        elif keyword in _GRAPHS:
            self.proto = replace(self.proto, graphs=(*self.proto.graphs, (first[0].text, _GRAPHS[keyword])))
            self.source.extras.append(Note(self._at(clause.name), f"`{first[0].text}` is a subgraph"))
        elif keyword == "DATATYPE":
            self._add_symbol(first[0], rest[0])
        elif keyword != END:
            self._add_attr(first[0], rest[0], rest[1] if keyword == "ATTR" else None)
        elif first[0].text != self.proto.op:
            self.malformed(first[0], f"`{self.proto.op}` ends as `{first[0].text}`", f"write `{END}({self.proto.op})`")

    def _at(self, token: Token) -> Position:
        return self.source.position(token.start, len(token.text))

    def malformed(self, token: Token, message: str, hint: str, owner: str = "") -> None:
        fault = lints.MALFORMED_CLAUSE.at(self._at(token), message, hint).within(owner)
        self.source.faults.append(fault)
        self.source.unread.append(Note(fault.position, fault.message))

    def _declare(self, role: str, name: Token) -> Position:
        position = self._at(name)
        first = self.declared.setdefault((role, name.text), position)
        if first != position:
            message, related = f"{role} `{name.text}` is declared twice", [Related(first, "first here")]
            self.source.faults.append(lints.MALFORMED_CLAUSE.at(position, message, "rename or remove one", related))
        return position

    def _add_port(self, role: str, kind: PortKind, name: Token, dtypes: list[Token]) -> None:
        port = ProtoPort(name.text, kind, position=self._declare(role, name))
        if len(dtypes) == 1 and dtypes[0].kind == "string":
            port = replace(port, symbol=dtypes[0].text.strip('"'))
        else:
            written = self._dtype_list(role, name, dtypes)
            port = replace(port, accepts=frozenset(expand_groups(written)), written=written)
        if role == "input":
            self.proto = replace(self.proto, inputs=(*self.proto.inputs, port))
        else:
            self.proto = replace(self.proto, outputs=(*self.proto.outputs, port))

    def _add_symbol(self, name: Token, value: list[Token]) -> None:
        symbol = ProtoSymbol(name.text, position=self._declare("symbol", name))
        texts = [token.text for token in value]
        if "Promote" in texts:
            promoted = tuple(token.text.strip('"') for token in value if token.kind == "string")
            symbol = replace(symbol, form="Promote", promotes=promoted)
        else:
            form: Literal["TensorType", "ListTensorType"] = "TensorType"
            if "ListTensorType" in texts:
                form, value = "ListTensorType", value[texts.index("ListTensorType") + 2 : -1]
            written = self._dtype_list("symbol", name, value)
            symbol = replace(symbol, form=form, accepts=frozenset(expand_groups(written)), written=written)
        self.proto = replace(self.proto, symbols={**self.proto.symbols, name.text: symbol})

    def _expanded(self, written: list[Token]) -> list[Token]:
        return [item for token in written for item in self.macros.get(token.text, [token])]

    def _dtype_list(self, role: str, owner: Token, value: list[Token]) -> tuple[str, ...]:
        written: list[str] = []
        outline = ""
        for token in self._expanded(value):
            if token.kind != "word" or token.text == "ge":
                outline += token.text
            elif token.text == "TensorType":
                outline += "T"
            elif token.text in GROUPS or token.text in DTYPE_BY_ENUM:
                outline += "g" if token.text in GROUPS else "d"
                written.append(token.text if token.text in GROUPS else DTYPE_BY_ENUM[token.text].name)
            else:
                outline += "d"
                written.append(token.text)
                fault = names.no_such_dtype(token.text, self._at(token), in_cpp=True).within(f"{role} `{owner.text}`")
                # `DATATYPE` compiles its list, where a port's stays text.
                self.source.faults.append(fault.error_if(role == "symbol"))
        if not _WELL_FORMED.fullmatch(outline.replace("ge::", "")):
            message, hint = f"the dtype list of `{owner.text}` is malformed", "write `TensorType({DT_A, DT_B})`"
            fault = lints.MALFORMED_DTYPE_LIST.at(self._at(owner), message, hint)
            self.source.faults.append(fault.among("the dtype lists of these are malformed:", f"`{owner.text}`"))
        return tuple(dict.fromkeys(written))

    def _add_attr(self, name: Token, type_tokens: list[Token], default: list[Token] | None) -> None:
        spelling = "".join(token.text for token in type_tokens)
        attr = ProtoAttr(name.text, _ATTR_TYPES.get(spelling, spelling), default is None)
        if spelling in _ATTR_TYPES_WITHOUT_SPEC:
            self.source.extras.append(Note(self._at(name), f"`{name.text}` has the type `{spelling}`"))
        elif spelling not in _ATTR_TYPES:
            hint = did_you_mean(spelling, _ATTR_TYPES)
            self.malformed(type_tokens[0], f"`{spelling}` is not an attr type", hint, f"attr `{name.text}`")
        elif default:
            attr = replace(attr, default=self._default(attr.type, default))
        attr = replace(attr, position=self._declare("attr", name))
        self.proto = replace(self.proto, attrs=(*self.proto.attrs, attr))

    def _default(self, attr_type: str, written: list[Token]) -> "Value | None":
        position = self._at(written[0])

        def unknown_name(name: str, _: Position) -> UnknownEnumerator | None:
            if not name.startswith("DT_"):
                return None
            self.source.faults.append(names.no_such_dtype(name, position, in_cpp=True))
            return UnknownEnumerator(name)

        text = " ".join(token.text for token in self._expanded(written))
        if attr_type == "tensor" and text.removeprefix("ge :: ") == "Tensor ( )":
            return None
        try:
            library = Library(names.DTYPE_ENUMERATORS | names.FORMAT_ENUMERATORS, unknown_name=unknown_name)
            return attr_value(attr_type, evaluate_constant(text.replace(" :: ", "::"), library))
        except NotUnderstood as error:
            self.source.unread.append(Note(position, str(error)))
            return None
