"""Finds the functions that an operator registers for inference, and parses their files with the repo's headers."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tree_sitter import Node

from opgen.adopt.folders import OperatorFolder, is_repo
from opgen.adopt.readers.code.file import open_code
from opgen.adopt.readers.code.registrations import INFERENCE_MACROS, registrations_in
from opgen.adopt.readers.cpp.evaluator import evaluate_constant
from opgen.adopt.readers.cpp.objects import Frame, Library
from opgen.adopt.readers.cpp.preprocess import Preprocessor
from opgen.adopt.readers.cpp.program import CppProgram, Function, Namespace
from opgen.adopt.readers.cpp.syntax import Unit, children, part, text_of
from opgen.adopt.readers.cpp.values import Budget, NotUnderstood
from opgen.adopt.readers.inference.library import MACROS
from opgen.adopt.readers.source import Source, open_source
from opgen.diagnostics import Position

_MAY_REGISTER = re.compile(r"(\.\s*|Set)Infer(Shape|DataType)\s*\(")
_PARTS = ("op_host", "op_graph")
_INCLUDED_FROM = ("common/inc", "common/include", "common/inc/op_host", "")


@dataclass(frozen=True)
class Registration:
    program: CppProgram
    frame: Frame
    function: Node
    """As the registration writes it."""
    doubt: NotUnderstood | None
    """Why the file may not be what the compiler sees."""

    @property
    def position(self) -> Position:
        return self.frame.unit.position(self.function)


@dataclass
class _RepoPreprocessor(Preprocessor):
    folders: Sequence[Path] = ()
    """Where the build looks for a header that is not beside the file."""

    def _include(self, path: Path, position: Position) -> None:
        beside = Path(position.path).parent
        elsewhere = [folder / path.relative_to(beside) for folder in self.folders if path.is_relative_to(beside)]
        super()._include(next(filter(os.path.isfile, (path, *elsewhere)), path), position)


def inference_files_below(category: Path) -> list[Path]:
    """The sources of a category's operators that are named for inference."""
    return sorted(path for name in _PARTS for path in category.glob(f"*/{name}/*infer*.cpp"))


@lru_cache(maxsize=64)
def _registered_below(category: Path) -> dict[str, list[Path]]:
    """The files that register each op type. Operators of one family often share a file in a folder of its own."""
    found: dict[str, list[Path]] = {}
    for path in inference_files_below(category):
        for op in dict.fromkeys(each.op for each in registrations_in(open_code(path))):
            found.setdefault(op, []).append(path)
    return found


def _method_calls(node: Node) -> Iterator[tuple[Node, str, Node]]:
    """Each `owner.Method(argument)` in a chain of calls: what the chain starts with, the method and the argument."""
    links = []
    while node.type == "call_expression" and (callee := part(node, "function")).type == "field_expression":
        links += [(text_of(part(callee, "field")), each) for each in children(part(node, "arguments"))[:1]]
        node = part(callee, "argument")
    return ((node, method, argument) for method, argument in links)


class Sources:
    """One operator's files."""

    def __init__(self, folder: OperatorFolder, op: str) -> None:
        self._folder, self._defs, self._op = folder.path, folder.defs, op
        self._repo = next(filter(is_repo, folder.path.absolute().parents), None)
        self._parsed: dict[Path, tuple[CppProgram, NotUnderstood | None]] = {}
        self._headers: dict[CppProgram, list[Path]] = {}

    def _parse(self, path: Path) -> tuple[CppProgram, NotUnderstood | None]:
        if path not in self._parsed:
            source, program = open_source(path), CppProgram()
            folders = [self._repo / each for each in _INCLUDED_FROM] if self._repo else []
            # Other projects include from a folder of their build, or from its `include`.
            above = (each for each in path.absolute().parents if (each / "CMakeLists.txt").is_file())
            folders += (each / name for each in above for name in ("", "include"))
            folders += [path.parent.parent, path.parent.parent.parent]
            reader = _RepoPreprocessor(
                source, Budget(), lambda text: evaluate_constant(text, Library({})), folders=folders
            )
            reader.run(Source(source.path, MACROS))
            reader.run(source)
            for name, text in reader.units:
                program.add_unit(Unit(name, text))
            notes = [*source.unread, *(note for note in source.extras if "__cplusplus" not in note.message)]
            self._parsed[path] = program, NotUnderstood(notes[0].message, notes[0].position) if notes else None
            self._headers[program] = sorted(reader.seen)
        return self._parsed[path]

    def defined_elsewhere(
        self, program: CppProgram, names: tuple[str, ...], inside: Namespace
    ) -> tuple[CppProgram, tuple[Function, ...]] | None:
        """A function that an included header declares, from the source file that is named like the header."""
        for header in self._headers[program]:
            for path in (header.with_suffix(".cpp"), header.with_suffix(".cc")):
                if path.is_file() and names[-1] in open_source(header).text:
                    other, doubt = self._parse(path)
                    if other is not program and (functions := other.find(Function, names, inside)):
                        if doubt:
                            raise doubt
                        return other, tuple(functions)
        return None

    def registrations(self) -> dict[str, list[Registration]]:
        """By `InferShape` and `InferDataType`. The rest of the category is searched for what the folder lacks."""
        found: dict[str, list[Registration]] = {"InferShape": [], "InferDataType": []}
        # A folder for one arch may register a function of its own.
        patterns = (f"{name}/{files}" for name in _PARTS for files in ("*.cpp", "arch*/*infer*.cpp"))
        beside = (path for pattern in patterns for path in self._folder.glob(pattern))
        for path in sorted({*self._defs, *beside}):
            text = open_source(path).text
            # Another file with a def is another operator's, or this one's for another SoC.
            if self._op in text and _MAY_REGISTER.search(text) and (path in self._defs or "OP_ADD(" not in text):
                self._add(path, found)
        if self._repo and not found["InferShape"]:
            category = self._folder.absolute().parent
            for path in _registered_below(category).get(self._op, ()):
                if path.parent.parent.name != self._folder.absolute().name:
                    self._add(path, found)
        return found

    def _add(self, path: Path, found: dict[str, list[Registration]]) -> None:
        program, doubt = self._parse(path)
        heads = [f"{macro}({self._op})" for macro in INFERENCE_MACROS]
        for unit, namespace, statement in program.statements:
            for start, method, function in (call for each in children(statement) for call in _method_calls(each)):
                if method in found and "".join(text_of(start).split()) in heads:
                    found[method].append(Registration(program, Frame(unit, namespace), function, doubt))
        for constructor in program.find(Function, (self._op, self._op), ()):
            frame = Frame(constructor.unit, constructor.namespace)
            for statement in children(part(constructor.node, "body")):
                for _, method, function in (call for each in children(statement) for call in _method_calls(each)):
                    if method.startswith("Set") and method[3:] in found:
                        found[method[3:]].append(Registration(program, frame, function, doubt))
