"""Finds a home for every comment of an adopted file, since regenerating the file would lose it.

What opens the file stays in it: the licence, notices and the `\\file` block. Every other comment moves into the spec,
above the port, attr or setting that it stood beside.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from opgen.adopt.readers.comments import Comment, Commented
from opgen.adopt.readers.proto.scan import Token
from opgen.adopt.readers.records import FileRecord, Proto, ProtoFile
from opgen.adopt.readers.source import open_source
from opgen.codegen.comments import LICENCE_WORDS, NOTE, ROWS_COMMENT
from opgen.spec.write import Document, KeyPath

_WORD = re.compile(r"\w+")
_DOXYGEN_MARK = re.compile(r"[@\\](?:brief|par|li|n|attention)\b")
_NOTICE = re.compile(r"[\\@]file\b|copyright\s*(?:\(c\)|©|\d)|版权所有", re.IGNORECASE)
_PROVENANCE = re.compile(r"generated|\bnotice\b|^\W*note\b|[\\@]author\b", re.IGNORECASE)
_INI_COMMENT = re.compile(r"[;#].*")
_SECTIONS = {"input": "inputs", "output": "outputs", "attr": "attrs"}
_DECLARING = frozenset({"Input", "Output", "Attr", "AICore", "AddConfig"})
_OTHER_SETTINGS = frozenset({"MC2", "AICPU", "FormatMatchMode", "EnableFallBack", "LaunchWithZeroEleOutputTensors"})


class Words(NamedTuple):
    opening: str = ""
    """The comments that stay at the top of the file, as written."""
    moved: tuple[Comment, ...] = ()
    statements: Sequence[Sequence[Token]] = ()
    """All of the file's, to see what uses a variable that has a comment."""


def _words(text: str) -> list[str]:
    return _WORD.findall(_DOXYGEN_MARK.sub(" ", text))


def _stays(comment: Comment, file: Commented) -> bool:
    if comment.start < file.head_end or _NOTICE.search(comment.text):
        return True
    is_notice = LICENCE_WORDS.search(comment.text) or _PROVENANCE.search(comment.text)
    return bool(is_notice) and comment.start < file.code_start and "@brief" not in comment.text


def _prose(proto: Proto) -> str:
    docs = [*(port.doc for port in proto.inputs + proto.outputs), *(attr.doc for attr in proto.attrs)]
    return " ".join([proto.summary, proto.description, *docs])


def _is_part_of(comment: Comment, proto: Proto) -> bool:
    """Whether it is, or is part of, the doc comment."""
    is_above = bool(comment.statement) and comment.start < comment.statement[0].start
    return is_above and all(line.strip() in proto.comment for line in comment.text.split("\n"))


def words_of(record: FileRecord, regenerated: str) -> Words:
    """Sorts the file's comments into those that stay at its top and those that move into the spec.

    It leaves out what the `regenerated` text says too, and what the spec has as a prototype's prose.
    """
    path = Path(record.path)
    text = NOTE.sub("", open_source(path).text)
    if path.suffix == ".ini":
        return Words("\n".join(line.rstrip() for line in _INI_COMMENT.findall(text)))
    file = Commented(text)
    proto, label = (record.protos[0], record.guard_label) if isinstance(record, ProtoFile) else (None, "")
    own = {ROWS_COMMENT, *(" ".join(each.lines) for each in Commented(regenerated).comments)}
    held = set(_words(f"{regenerated} {label} {_prose(proto) if proto else ''}"))
    opening, moved = [], []
    for comment in file.comments:
        is_prose = proto is not None and _is_part_of(comment, proto)
        if not is_prose and _stays(comment, file):
            opening.append(comment.text)
        elif is_prose or comment.closes:
            lost = [line.removesuffix("\\n").rstrip() for line in comment.lines if not held.issuperset(_words(line))]
            moved += [Comment("\n".join(lost), comment.start, closes=comment.closes)] if lost else []
        elif " ".join(comment.lines) not in own:
            moved.append(comment)
    return Words("\n\n".join(dict.fromkeys(opening)), tuple(moved), file.statements)


def _strings(code: Sequence[Token]) -> Iterator[tuple[str, str]]:
    """Each string literal's text, after the name of the last function that is called before it."""
    called = ""
    for token, following in pairwise(code):
        if token.kind == "word" and following.text == "(":
            called = token.text
        elif token.kind == "string":
            yield called, token.text.strip('"')


def _variable(code: Sequence[Token]) -> str:
    """The variable that a statement declares or starts with, if any."""
    for before, token in pairwise(code):
        if token.text in ("=", ";", "{", "(", ".", "[", "->"):
            return before.text if before.kind == "word" else ""
    return ""


class _Places:
    """Where in a spec the statements of one file went."""

    def __init__(self, document: Document, statements: Sequence[Sequence[Token]]) -> None:
        self._document = document
        self._known: dict[int, tuple[KeyPath, str, bool]] = {}
        self._uses: dict[str, set[KeyPath]] = {}
        for code in statements:
            if place := self._declared(code):
                for token in code:
                    self._uses.setdefault(token.text, set()).add(place)

    def _named(self, called: str, name: str) -> KeyPath:
        """The port, attr or SoC that a call names. A helper such as `AddInput("x")` tells the section too."""
        hinted = [section for word, section in _SECTIONS.items() if word in called.lower()]
        sections = [] if called == "ExtendCfgInfo" else hinted or [*_SECTIONS.values(), "socs"]
        return next(((section, name) for section in sections if name in self._document.get(section, ())), ())

    def _declared(self, code: Sequence[Token]) -> KeyPath:
        return next(filter(None, (self._named(*each) for each in _strings(code))), ())

    def _first_of(self, *keys: str) -> KeyPath:
        return next(((key,) for key in keys if key in self._document), ())

    def _of_statement(self, code: Sequence[Token]) -> tuple[KeyPath, str, bool]:
        """Where in the spec a comment on this statement belongs, and how to label it there.

        Returns the path; a label, such as a variable's name, where the path alone would not say what the comment spoke
        of; and whether the label should also name the call that the comment stood beside.
        """
        variable = _variable(code)
        users = sorted(self._uses.get(variable, ())) if variable != "this" and code[-1].text == ";" else []
        socs = [name for section, name in users if section == "socs"]
        if place := self._declared(code):
            is_override = place[0] != "socs" and variable not in _DECLARING
            return place, ", ".join(socs) if is_override else "", True
        if _OTHER_SETTINGS.intersection(token.text for token in code):
            return self._first_of("opdef"), "", True
        if socs:
            settings = self._document["socs"]
            is_shared = not (isinstance(settings, Mapping) and "config" in settings[socs[0]])
            return (is_shared and self._first_of("config")) or ("socs", socs[0]), "", True
        if len(users) == 1:
            return users[0], variable, False
        if users and all(section != "attrs" for section, _ in users):
            return self._first_of("rows", "types", "inputs"), variable, False
        return (), variable if users else "", False

    def of(self, comment: Comment) -> tuple[KeyPath, str]:
        """The path in the spec above which the comment goes, and a label if the path does not say what it spoke of."""
        call = [token.text for token in comment.call]
        called = call[0] if call else ""
        if called.isupper() and len(call) > 2 and (place := self._named(called, call[2])):
            return place, ""
        start = comment.statement[0].start
        if start not in self._known:
            self._known[start] = self._of_statement(comment.statement)
        place, subject, names_call = self._known[start]
        return place, f"{subject} {called if names_call and called not in _DECLARING else ''}".strip()


def _labelled(comment: Comment, subject: str) -> list[str]:
    lines = comment.lines
    if not subject or not lines:
        return lines
    label = subject if comment.item is None else f"{subject}[{comment.item}]"
    return [f"{label}: {lines[0]}", *lines[1:]]


def spec_comments(files: Iterable[tuple[str, Words]], document: Document) -> dict[KeyPath, list[str]]:
    """The lines of comment above each key of the spec, from the adopted `files` with their kinds."""
    comments: dict[KeyPath, dict[tuple[str, ...], None]] = {}
    for kind, words in files:
        places = _Places(document, words.statements if words.moved else ())
        for comment in words.moved:
            place, subject = places.of(comment) if comment.statement else ((), "")
            if kind.endswith("_plugin"):
                place, subject = ("frameworks",), ""
            elif not comment.statement and not comment.closes:
                named = (section for word, section in _SECTIONS.items() if word in comment.text.lower())
                place = (next(named, ""),) if kind == "proto" else ()
            comments.setdefault(place, {})[tuple(_labelled(comment, subject))] = None
    return {place: [line for lines in each for line in lines] for place, each in comments.items()}
