"""An operator's files as one side of a merge: the spec that `import` makes of them, and where they state each fact."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from opgen.adopt.importing.attrs import as_dtypes
from opgen.adopt.importing.result import PLUGINS, Fate, Imported
from opgen.adopt.importing.table import rows_of
from opgen.adopt.readers.binary import read_binary
from opgen.adopt.readers.opdef import read_def
from opgen.adopt.readers.proto import read_proto
from opgen.adopt.readers.records import BinaryFile
from opgen.adopt.updating.comments import comment_key
from opgen.adopt.updating.facts import NAMED, REPEATS, Base, Facts, Key, facts_of, fingerprint, repeats_in
from opgen.adopt.updating.recovered import rules_in
from opgen.cann.attrs import ATTR_TYPES
from opgen.diagnostics import Position
from opgen.spec.edit import SpecText
from opgen.spec.loader import load_spec
from opgen.spec.model import Operator

_ADDED_BY_OPGEN = re.compile(
    r'(?:^|\s)(?:Must be (?:of type|one of the following types:)\s[\w,\s]+|Has the same type as "\w+"|Required'
    r"|(?:One of|Defaults to)\s(?:[^.]|\.\S)+)\.$|^(?:A tensor|An optional tensor|A list of tensors)\.$"
)
"""A sentence that a generated prototype adds at the end of a `doc`."""


def _bare(doc: str) -> str:
    while found := _ADDED_BY_OPGEN.search(doc):
        doc = doc[: found.start()].rstrip()
    return doc


def without_added_prose(facts: Facts, echo: Facts) -> Facts:
    """The facts of a generated prototype, without the sentences that opgen added to each `doc`.

    A `doc` that equals the echo's keeps them, so that the merge sees that it has not changed.
    """
    docs = {key: doc for key, doc in facts.items() if key[-1] == "doc" and len(key) == 3 and doc != echo.get(key)}
    bare = facts | {key: _bare(doc) for key, doc in docs.items()}
    return {key: value for key, value in bare.items() if value != ""}


class Reading:
    def __init__(self, imported: Imported, with_repeats: bool = True) -> None:
        """`import` drops a repeated row. An update, `with_repeats`, keeps it, so that the def resolves as before."""
        self.imported = imported
        op = load_spec(imported.text.encode(), imported.origin.path).op
        assert op and imported.source_folder
        self.op: Operator = op
        self.folder = imported.source_folder
        every = facts_of(op)
        self.facts = {kind: every[kind] for kind in self._kinds(every)}
        """By kind, for the kinds of file that the import could read."""
        self.facts["def"].update(self._repeats() if with_repeats else ())

    def _repeats(self) -> Iterator[tuple[Key, object]]:
        defs = (each for path in self.paths("def")[:1] for each in read_def(path).defs if each.op == self.op.op)
        for soc, entry in (pair for each in defs for pair in each.socs.items()):
            if ("socs", soc) in self.facts["def"] and (order := repeats_in(rows_of(entry.ports))):
                yield ("socs", soc, REPEATS), order

    def _kinds(self, every: dict[str, Facts]) -> Iterator[str]:
        """The kinds whose facts the files state. `def` is always one, as a prototype can stand in for it."""
        yield "def"
        if self.paths("proto"):
            yield "proto"
        for verdict in self.imported.verdicts:
            if verdict.kind.startswith("binary/") and verdict.fate is Fate.ADOPTED:
                yield verdict.kind
        yield from (kind for kind in PLUGINS if every[kind])

    def keep_dtype_attrs(self, ours: Facts, bases: Sequence[Base]) -> None:
        """Reads an integer attr as a dtype if it was one, in the spec and the bases, and the prototype is gone.

        A def declares both as `Int`, so only a prototype tells them apart.
        """
        if any(proto.op == self.op.op for path in self.paths("proto") for proto in read_proto(path).protos):
            return
        facts = self.facts["def"]
        for name in facts["attrs",]:
            key, default = ("attrs", name, "type"), ("attrs", name, "default")
            was = ours.get(key) or facts[key]
            if was != facts[key] == ATTR_TYPES[was].op_info and all(base.has(key, was) for base in bases):
                if default not in facts:
                    facts[key] = was
                elif (named := as_dtypes(facts[default])) is not None:
                    facts |= {key: was, default: named}

    @cached_property
    def text(self) -> SpecText:
        return SpecText(self.imported.text.encode())

    def paths(self, kind: str) -> list[Path]:
        """The files of a kind that are the operator's, the adopted ones first."""
        own = (each for each in self.imported.verdicts if each.kind == kind and each.path)
        ordered = sorted(own, key=lambda each: each.is_refusal)
        return [self.folder / each.path for each in ordered if each.fate is not Fate.FOREIGN]

    def source_of(self, kind: str) -> str:
        """The kind of file that states those facts. Without a def, the prototype states the ports and attrs."""
        return "proto" if kind == "def" and not self.paths(kind) else kind

    def binary(self, soc: str) -> BinaryFile:
        path = next((path for path in self.paths(f"binary/{soc}") if path.suffix == ".json"), None)
        return read_binary(path) if path else BinaryFile()

    def base(self) -> dict[str, str]:
        """The fingerprints for a record, by kind.

        The def's also covers the comments and the recovered rules, so that an update can tell them from the user's.
        """
        comments = dict.fromkeys(map(comment_key, self.text.comments()), True)
        facts = self.facts | {"def": self.facts["def"] | comments | rules_in(self.text.document())}
        return {kind: fingerprint(each) for kind, each in facts.items()}

    def position(self, kind: str, key: Key) -> Position:
        """Where the file of that kind states the fact, or else the nearest place: its port, its SoC or the operator."""
        kind = self.source_of(kind)
        path = next(iter(self.paths(kind)), None)
        if path is None or kind in PLUGINS:
            return Position(str(path)) if path else self.imported.origin
        if kind.startswith("binary/"):
            file = self.binary(key[1])
            names = [entry.bin_filename for entry in file.entries]
            return file.locate(("op_list", names.index(key[-1]), "bin_filename") if key[-1] in names else ("op_list",))
        declared = read_def(path).defs if kind == "def" else read_proto(path).protos
        holder: Any = next((each for each in declared if each.op == self.op.op), None)
        if holder is None:
            return Position(str(path))
        if kind == "def" and key[0] == "socs" and len(key) > 1 and key[1] in holder.socs:
            holder, key = holder.socs[key[1]], key[2:]
        if key == ("rows",) and kind == "def" and (ports := holder.inputs + holder.outputs):
            first: Position = ports[0].dtypes_position
            return first if first.path else self.imported.origin
        named = getattr(holder, key[0]) if key[:1] and key[0] in NAMED else ()
        found: Position = next((each for each in named if key[1:2] in ((each.name,), ())), holder).position
        return found
