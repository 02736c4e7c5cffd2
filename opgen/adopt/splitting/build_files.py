"""Makes a hand-written build compile a new source wherever it compiles the old one beside it.

A build that takes all sources of the folder needs nothing. Where CMake names the old source, the new one is added.
Where opgen cannot tell what a name means, it refuses, until that file has the new source's name in it too.
"""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from opgen.adopt.readers.cmake import commands_of
from opgen.adopt.readers.records import Word
from opgen.adopt.readers.source import Source
from opgen.adopt.splitting import CannotSplit
from opgen.diagnostics.walk import walk

_CMAKE = re.compile(r"CMakeLists\.txt|.*\.cmake")
_OTHER_BUILD = re.compile(r"(?:GNU)?[Mm]akefile|BUILD(?:\.\w+)?|meson\.build|setup\.py|.*\.(?:sh|mk|bzl)")
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_TAKE_ONE_FILE = ("if", "elseif", "configure_file", "get_filename_component", "string", "cmake_path", "file")


def _text_of(path: Path) -> str:
    """Any bytes survive the way back."""
    return path.read_bytes().decode(errors="surrogateescape")


def _files_below(top: Path) -> Iterator[Path]:
    """CMake's own output, in `CMakeFiles`, names every source."""

    def enters(folder: Path) -> bool:
        return folder.name not in ("CMakeFiles", "node_modules") and os.access(folder, os.R_OK | os.X_OK)

    return (parent / entry.name for parent, entries in walk(top, enters) for entry in entries if entry.is_file())


class BuildFiles:
    """Those below `top`, for the sources `old` and `new`. All three paths are absolute."""

    def __init__(self, top: Path, old: Path, new: Path) -> None:
        self._old, self._new = old, new
        files = list(_files_below(top))
        self._namesakes = [path for path in files if path.name == old.name]
        self._cmakes = [path for path in files if _CMAKE.fullmatch(path.name)]
        self._others = [path for path in files if _OTHER_BUILD.fullmatch(path.name)]
        self.still_needs_old = False
        """After `edits`: whether a name that may mean the old source is left as it is."""

    def edits(self, keeps_old: bool) -> dict[Path, bytes]:
        """The new contents of the files that must change. Raises CannotSplit."""
        edits = {}
        for source in self._naming_old(self._cmakes):
            text = source.text
            for word in reversed(list(self._mentions(source))):
                text = self._with_new(text, word, keeps_old)
            if text != source.text:
                edits[Path(source.path)] = text.encode(errors="surrogateescape")
        for source in self._naming_old(self._others):
            if name := re.search(rf"(?<![\w.-])(?<!op_kernel/){re.escape(self._old.name)}\b", source.text):
                self._leave(source, Word(name[0], source.position(name.start(), len(name[0]))))
        if not edits:
            self._check_patterns()
        return edits

    def _naming_old(self, paths: list[Path]) -> Iterator[Source]:
        return (Source(str(path), text) for path in paths if self._old.name in (text := _text_of(path)))

    def _leave(self, source: Source, word: Word) -> None:
        """For a name that opgen cannot edit. Raises CannotSplit unless the user has seen to the new source there."""
        if self._new.name not in source.text:
            hint = f"add {self._new.name} beside it; if it is another file, mention {self._new.name} in a comment here"
            raise CannotSplit(word.position, f"the build may take the def's file by the name `{word.text}`", hint)
        self.still_needs_old = True

    def _mentions(self, source: Source) -> Iterator[Word]:
        """The words that mean the old source, in the commands that lack the new one."""
        folder = Path(source.path).parent
        variables = {"CMAKE_CURRENT_LIST_DIR": folder.as_posix()}
        if is_list := Path(source.path).name == "CMakeLists.txt":
            variables["CMAKE_CURRENT_SOURCE_DIR"] = folder.as_posix()
        for command, words in commands_of(source):
            values = [_VARIABLE.sub(lambda name: variables.get(name[1], name[0]), word.text) for word in words]
            if command == "set" and len(values) == 2:
                # A second value may be another branch's.
                variables[values[0]] = "${?}" if values[0] in variables else values[1]
            for word, value in zip(words, values, strict=True):
                if Path(value).name != self._old.name:
                    continue
                meant = self._meant(value, folder if is_list else None)
                is_simple = command not in _TAKE_ONE_FILE or values[0].startswith("GLOB")
                # A longer word is a quoted list.
                is_simple = is_simple and word.position.length - len(word.text) in (0, 2)
                if meant == self._old and is_simple and value.replace(self._old.name, self._new.name) not in values:
                    yield word
                elif meant in (None, self._old):
                    self._leave(source, word)

    def _meant(self, value: str, folder: Path | None) -> Path | None:
        """None where it cannot be told. A file that is not there may be a copy that the build makes."""
        if "$" not in value and (folder or Path(value).is_absolute()):
            path = Path(os.path.normpath((folder or Path()) / value))
            return path if path.is_file() else None
        ending = "/" + value.rpartition("}")[2].lstrip("/")
        fitting = [path for path in self._namesakes if path.as_posix().endswith(ending)]
        return fitting[0] if fitting and (len(fitting) == 1 or self._old not in fitting) else None

    def _with_new(self, text: str, word: Word, keeps_old: bool) -> str:
        lines = text.split("\n")
        line, start = lines[word.position.line - 1], word.position.column - 1
        before, written = line[:start], line[start : start + word.position.length]
        new = self._new.name.join(written.rsplit(self._old.name, 1))
        separator = " " if before.strip() else ("\r\n" if "\r\n" in text else "\n") + before
        after = separator + line[start:] if keeps_old else line[start + len(written) :]
        lines[word.position.line - 1] = before + new + after
        return "\n".join(lines)

    def _check_patterns(self) -> None:
        """Raises CannotSplit if the folders above take the old source by patterns that all miss the new one."""
        sources = (Source(str(path), _text_of(path)) for path in self._cmakes if path.parent in self._old.parents)
        commands = [each for source in sources for each in commands_of(source)]
        words = [word for command, words in commands if command == "file" for word in words if "*" in word.text]
        taking_old, taking_new = (
            [word for word in words if fnmatchcase(path.name, Path(word.text).name)] for path in (self._old, self._new)
        )
        if taking_old and not taking_new and all(command != "aux_source_directory" for command, _ in commands):
            message = f"the pattern `{taking_old[0].text}` takes {self._old.name}, but would not take {self._new.name}"
            raise CannotSplit(taking_old[0].position, message, "widen the pattern")
