"""One operator as the checks of its code see it: what is declared of it, and which code is its alone."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

from opgen.adopt.readers.code.constants import Constants
from opgen.adopt.readers.code.file import Call, CodeFile, Definition, Span
from opgen.adopt.readers.code.folder import CodeFolder
from opgen.adopt.readers.code.reach import reached_from
from opgen.adopt.readers.code.registrations import Registration, registrations_in
from opgen.adopt.readers.records import Def, DefAttr, DefPort, Proto, ProtoAttr, ProtoPort
from opgen.diagnostics import Position

Noun = Literal["input", "output", "attr"]
Member = DefPort | ProtoPort | DefAttr | ProtoAttr

# Code that compares op types serves operators of other folders too.
_OP_TYPE = r"(?:GetNodeType\s*\(\)|(?i:(?:op|node)_?type_?)\b)"
_SERVES_OTHERS = re.compile(rf"{_OP_TYPE}[\s)]*[=!]=(?!\s*nullptr)|strn?cmp\s*\([^;]{{0,100}}?{_OP_TYPE}")


@dataclass(frozen=True)
class Declared:
    """Ports and attrs as the def has them on some SoC, or as the prototype does."""

    inputs: Sequence[DefPort | ProtoPort]
    outputs: Sequence[DefPort | ProtoPort]
    attrs: Sequence[DefAttr | ProtoAttr]

    def of(self, noun: Noun) -> Sequence[Member]:
        return self.attrs if noun == "attr" else self.ports(noun)

    def ports(self, noun: Noun) -> Sequence[DefPort | ProtoPort]:
        return {"input": self.inputs, "output": self.outputs}.get(noun, ())


class Subject:
    def __init__(self, folder: CodeFolder, op: str, opdef: Def | None, proto: Proto | None) -> None:
        self.folder = folder
        self.constants = Constants(folder)
        self.op = op
        self.opdef = opdef
        """The def for the AI Core."""
        self.proto = proto
        owners = (opdef.socs.values() or [opdef]) if opdef else []
        self.declared = [Declared(owner.inputs, owner.outputs, opdef.attrs) for owner in owners if opdef]
        """Code is at fault only if it fits none of these. Where they differ, other rules say so."""
        self.declared += [Declared(proto.inputs, proto.outputs, proto.attrs)] if proto else []
        self.position: Position = next(each.position for each in (opdef, proto) if each)
        self._reached: dict[str, set[Definition]] = {}

    @cached_property
    def _files(self) -> list[CodeFile]:
        """The host's files, without those that hold another def of this operator.

        Some projects define an operator twice, each time with its own tiling, and build one or the other.
        """
        own = Path(os.path.normpath(self.position.path))
        defining = [
            file
            for file in self.folder.host
            if any((each.macro, each.op) == ("OP_ADD", self.op) for each in registrations_in(file))
        ]
        twins = [file for file in defining if file.path != own and len(defining) > 1]
        return [file for file in self.folder.host if file not in twins]

    @cached_property
    def every_registration(self) -> list[Registration]:
        return [registration for file in self._files for registration in registrations_in(file)]

    @cached_property
    def registrations(self) -> list[Registration]:
        return [registration for registration in self.every_registration if registration.op == self.op]

    @cached_property
    def host(self) -> list[CodeFile]:
        return self._files_of(self.op)

    def _files_of(self, op: str) -> list[CodeFile]:
        """The host's files, without those that register only other operators."""
        return [file for file in self._files if op in (_ops_in(file) or {op})]

    def has(self, step: str) -> bool:
        """Whether a step such as `InferShape` is registered for the operator, or set in its def."""
        is_in_def = self.opdef is not None and f"Set{step}" in self.opdef.callbacks
        return is_in_def or any(each.given(step) for each in self.registrations)

    def host_calls(self, pattern: re.Pattern[str], *words: str) -> Iterator[Call]:
        """Only files that have one of the words are searched."""
        return (call for file in self.host if file.mentions(*words) for call in file.calls(pattern))

    def reached(self, op: str) -> set[Definition]:
        """The functions that the registrations for that op type lead to."""
        if op not in self._reached:
            starts = [registration for registration in self.every_registration if registration.op == op]
            self._reached[op] = reached_from(starts, self._files_of(op))
        return self._reached[op]

    @cached_property
    def _builds_contexts(self) -> bool:
        """Code that makes a context for another operator's tiling also reads that operator's ports."""
        return any(file.mentions("TilingContextBuilder") for file in self.host)

    def runs(self, span: Span) -> bool:
        """Whether the code may run for this operator."""
        return span.file.function_at(span.start) in self.reached(self.op)

    def owns(self, span: Span) -> bool:
        """Whether the code runs for this operator and no other. It is slow, so ask only of code that is at fault."""
        if _serves_others(span.file) or self._builds_contexts:
            return False
        function = span.file.function_at(span.start)
        others = (_ops_in(span.file) or {each.op for each in self.every_registration}) - {self.op}
        return self.runs(span) and not any(function in self.reached(op) for op in others)


@lru_cache(maxsize=16)
def _serves_others(file: CodeFile) -> bool:
    return _SERVES_OTHERS.search(file.code) is not None


def _ops_in(file: CodeFile) -> set[str]:
    return {registration.op for registration in registrations_in(file)}


def plain(name: str) -> str:
    """What `smooth_scales`, `smoothScales` and `SMOOTH_SCALES` have in common."""
    return name.replace("_", "").lower()
