"""`opgen adopt def`: takes an operator's def out of a hand-written file, whose other code stays the user's."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from opgen.adopt.def_files import defs_in, written_op_types
from opgen.adopt.folders import is_repo
from opgen.adopt.importing.proof import def_difference, grep_difference
from opgen.adopt.importing.roots import absolute
from opgen.adopt.importing.words import words_of
from opgen.adopt.readers.code.file import CodeFile, open_code
from opgen.adopt.readers.code.registrations import registrations_in
from opgen.adopt.readers.comments import Comment, Commented
from opgen.adopt.readers.opdef import read_def
from opgen.adopt.readers.records import Def, DefFile
from opgen.adopt.readers.source import Source
from opgen.adopt.splitting import CannotSplit
from opgen.adopt.splitting.build_files import BuildFiles
from opgen.adopt.splitting.cutting import Cut, cut
from opgen.adopt.splitting.variants import check_same_in_every_build
from opgen.codegen.comments import LICENCE_WORDS
from opgen.codegen.job import File
from opgen.codegen.layouts import PROJECT
from opgen.codegen.render import render_own
from opgen.commands.adopt.handover import edited_spec
from opgen.commands.adopt.proposal import Proposal, Request
from opgen.diagnostics.source import decode
from opgen.workspace.files import joined, shown
from opgen.workspace.lints import CANNOT_ADOPT
from opgen.workspace.record import RECORD_NAME, adopted_entry, digest_on_disk, read_record

_KIND = "def"


def propose(request: Request) -> Proposal:
    path = request.spec.job(request.op).path(_KIND)
    entry = read_record(request.folder / RECORD_NAME).files.get(path)
    if request.spec.job(request.op).wants(_KIND) and entry and not entry.yours:
        return Proposal(remarks=["the def is opgen's already"])
    try:
        is_left_over = bool(
            entry and not entry.ejected and digest_on_disk(joined(request.folder, path)) == entry.sha256
        )
        return _Handover(request, path, is_left_over).proposal()
    except CannotSplit as refusal:
        position = replace(refusal.position, path=shown(refusal.position.path))
        return Proposal([CANNOT_ADOPT.at(position, refusal.message, refusal.hint)])


class _Handover:
    """Its methods raise CannotSplit."""

    def __init__(self, request: Request, path: str, is_left_over: bool) -> None:
        """`is_left_over` says that the def's place holds what opgen generated before the def was given back."""
        self._request, self._is_left_over = request, is_left_over
        self._new = absolute(joined(request.folder, path))
        self._file, self._definition = self._hand_written()
        self._old = Path(self._file.path)
        self._generated = self._render(path)

    def _hand_written(self) -> tuple[DefFile, Def]:
        op, host = self._request.op, self._new.parent
        beside = (path for path in defs_in(host, by_name=True) if path.parent == host)
        files = [read_def(path) for path in beside if op.op in (written_op_types(path) or [op.op])]
        if self._is_left_over:
            files = [file for file in files if Path(file.path) != self._new] or files
        found = [(file, each) for file in files for each in file.defs if each.op == op.op]
        if len(found) > 1:
            raise CannotSplit(found[1][1].position, f"`{op.op}` has a second def in this folder", "remove one of them")
        for file in [file for file, _ in found] or [file for file in files if written_op_types(Path(file.path))]:
            if file.unread:
                raise CannotSplit(file.unread[0].position, file.unread[0].message, "opgen must be able to read the def")
        if not found:
            hint = "check `--out` and `--layout`; the def must lie in the folder where opgen would write it"
            raise CannotSplit(op.position, f"no source in {shown(host)} has a def of `{op.op}`", hint)
        return found[0]

    def _render(self, path: str) -> File:
        spec = self._request.spec
        op = spec.load(edited_spec(spec, Proposal(kinds=[_KIND]))).op
        assert op
        return next(file for file in render_own(spec.job(op)).files if file.path == path)

    def _check_agrees(self, old_text: str) -> None:
        old, new = self._definition, read_def(self._new, self._generated.text)
        if new.unread:
            raise CannotSplit(old.position, "opgen cannot read back what it would write", "leave the def hand-written")
        change = def_difference(replace(old, callbacks=()), new.defs[0])
        # Only the builds of CANN's own repos search a def's text.
        if not change and any(map(is_repo, self._new.parents)):
            change = grep_difference(old_text, self._generated.text)
        if change:
            hint = "make the spec and the def agree: `opgen import --update` brings a def's changes into its spec"
            raise CannotSplit(old.position, f"the spec's def is not this one: {change}", hint)
        follows = (port.follow for port in self._request.op.outputs if port.follow)
        if "SetInferShape" in old.callbacks and any(follow.aspect in ("all", "shape") for follow in follows):
            message = "without `SetInferShape` in the def, `op_build` would add its own inference from `Follow`"
            raise CannotSplit(old.position, message, "take one of the two out of the def, and import it again")

    def _check_rest(self, code: CodeFile, piece: Cut) -> None:
        """What the file's other code needs to go on as it did."""
        op = self._definition.op
        lines = [(span.position.line, span.position.line + span.written.count("\n")) for span in piece.taken]
        for note in self._file.extras:
            is_taken = note.position.path == self._file.path and any(a <= note.position.line <= b for a, b in lines)
            if is_taken and not any(word in note.message for word in (*self._definition.callbacks, f"`{op}`")):
                raise CannotSplit(note.position, note.message, "move that out of the def's class")
        if self._old == self._new:
            message = f"the file's other code cannot stay in {self._new.name}, which the generated def takes"
            raise CannotSplit(self._definition.position, message, "give the file another name, in the build too")
        for path in sorted(self._old.parent.glob("*.c*")):
            for each in registrations_in(code if path == self._old else open_code(path)):
                if each.op == op and each.macro in piece.macros:
                    message = f"`{op}` is registered with `{each.macro}` here, and with a setter in its def"
                    raise CannotSplit(each.position, message, "register its functions in one of the two places")

    def _moved(self, comments: list[Comment]) -> Iterator[str]:
        """The lines of those that the spec does not hold yet, each with the port or attr that it stood beside."""
        held = " ".join(re.findall(r"\w+", " ".join(re.findall("#.*", decode(self._request.spec.read())))))
        for comment in comments:
            if words := " ".join(re.findall(r"\w+", comment.text)):
                subject = next((token.text.strip('"') for token in comment.statement if token.kind == "string"), "")
                first, *others = comment.lines
                yield from () if f" {words} " in f" {held} " else [f"{subject}: {first}" if subject else first, *others]

    def _relative(self, path: Path) -> str:
        return Path(os.path.relpath(path, absolute(self._request.folder))).as_posix()

    def _with_build(self, rest: bytes | None) -> dict[Path, bytes | None]:
        """What is left of the old file, and the build files that must name the new one."""
        if os.path.lexists(self._new) and not self._is_left_over:
            message = f"the generated def would replace {shown(self._new)}"
            raise CannotSplit(self._definition.position, message, "rename that file")
        out = absolute(self._request.spec.settings.out)
        top = next((above for above in (out, *out.parents) if (above / ".git").exists()), out)
        build = BuildFiles(top, self._old, self._new)
        edits = build.edits(keeps_old=rest is not None)
        if rest is None and build.still_needs_old:
            rest = f"// The def is now in {self._new.name}. Delete this file once no build names it.\n".encode()
        written = {self._old: rest, **edits} | ({self._new: None} if self._is_left_over else {})
        if link := next(filter(Path.is_symlink, written), None):
            message = f"{shown(link)} would have to change, but it is a link to a file that others may share"
            raise CannotSplit(self._definition.position, message, "put a copy in the link's place")
        return written

    def proposal(self) -> Proposal:
        data, op = self._old.read_bytes(), self._definition.op
        encoding = json.detect_encoding(data)
        code = CodeFile(Source(str(self._old), data.decode(encoding)))
        words = words_of(self._file, self._generated.text)
        rest: bytes | None = None
        if self._file.extras:
            piece = cut(code, self._definition)
            check_same_in_every_build(code, op, piece.code)
            self._check_rest(code, piece)
            taken = "\n".join(span.written for span in sorted(piece.taken, key=lambda span: span.start))
            taken = decode(taken.encode())
            notices = Commented(words.opening).comments
            licence = "\n\n".join(each.text for each in notices if LICENCE_WORDS.search(each.text))
            comments = Commented(taken).comments
            rest = piece.rest.encode(encoding)
            remark = f"the def of `{op}` leaves {shown(self._old)}, whose other code stays yours"
        else:
            taken = decode(data)
            licence, comments = words.opening, list(words.moved)
            remark = f"{shown(self._old)} holds nothing but the def of `{op}`"
        self._check_agrees(taken)
        written = self._with_build(rest) if self._old != self._new else {}
        moved = list(self._moved(comments))
        return Proposal(
            kinds=[_KIND],
            replaced={self._generated.path: adopted_entry(_KIND, data, licence)},
            written={self._relative(path): contents for path, contents in written.items()},
            spec_comments={("generate",): [f"From the def in {self._old.name}:", *moved]} if moved else {},
            remarks=[remark],
            outdated_comments=[f"Not adopted: {self._relative(self._old).removeprefix(PROJECT)}:"],
        )
