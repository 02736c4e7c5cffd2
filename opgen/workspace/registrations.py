"""Finds what C++ sources register with CANN, so that `generate` never adds a second registration."""

import re
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from opgen.codegen.layouts import PROJECT
from opgen.diagnostics import Position
from opgen.diagnostics.walk import walk
from opgen.workspace.cpp_text import blanked, position_in, strings_in
from opgen.workspace.files import joined, read_file

SOURCE_SUFFIXES = (".h", ".hpp", ".cpp", ".cc")
HOST_PARTS = ("op_host", "op_graph")
"""Inference is registered from either of these. An AI CPU def, elsewhere, goes into another library."""

_MACRO_STEMS = ("REG_OP", "OP_ADD", "IMPL_OP", "REGISTER_CUSTOM_OP")
_MACRO = re.compile(r"\b(REG_OP|OP_ADD|IMPL_OP(?:_INFERSHAPE|_OPTILING)?)\s*\(\s*(\w+)")
_SETTER = re.compile(r"\.\s*(InferShape|InferDataType|Tiling)\s*\(")
_DEF_SETTER = re.compile(r"\bSet(InferShape|InferDataType|Tiling)\s*\(")
_PLUGIN = re.compile(r"\bREGISTER_CUSTOM_OP\b[^;]*")
_FRAMEWORK = re.compile(r"\.\s*FrameworkType\s*\([\w\s:]*?(\w+)\s*\)")
_ORIGINS = re.compile(r"\.\s*OriginOpType\s*\([^.]*")
_ARCH = re.compile(r"(?:^|/)(arch\d+)/")

_WHAT = {
    "REG_OP": "prototype",
    "OP_ADD": "def",
    "InferShape": "shape inference",
    "InferDataType": "dtype inference",
    "Tiling": "tiling function",
    "TENSORFLOW": "TensorFlow plugin",
    "ONNX": "ONNX plugin",
}


class Registration(NamedTuple):
    what: str
    op: str
    position: Position
    """Its path is relative to the operator's folder."""
    origins: frozenset[str] = frozenset()
    """Of a plugin: the framework's operators. GE keeps one plugin for each, whatever it turns them into."""

    def clashes_with(self, other: "Registration") -> bool:
        if self.origins or other.origins:
            return self.what == other.what and not self.origins.isdisjoint(other.origins)
        if (self.what, self.op) != (other.what, other.op):
            return False
        # The build takes only the arch folder of the SoC that it is for.
        archs = {match[1] for side in (self, other) if (match := _ARCH.search(side.position.path))}
        return len(archs) < 2


def registrations_in(path: str, text: str) -> Iterator[Registration]:
    starts = [text.find(stem) for stem in _MACRO_STEMS if stem in text] if path.endswith(SOURCE_SUFFIXES) else []
    if not starts:
        return
    code = blanked(text)
    # A registration mostly ends its file.
    for macro in _MACRO.finditer(code, min(starts)):
        position = position_in(path, code, macro.start(), macro[1])
        chain = code[macro.end() :].partition(";")[0]
        for name in [macro[1]] if macro[1] in _WHAT else _SETTER.findall(chain):
            yield Registration(_WHAT[name], macro[2], position)
        # A def that msopgen wrote names these functions itself.
        for setter in _DEF_SETTER.finditer(code) if macro[1] == "OP_ADD" and path.startswith(PROJECT) else ():
            yield Registration(_WHAT[setter[1]], macro[2], position_in(path, code, setter.start(), f"Set{setter[1]}"))
    if "REGISTER_CUSTOM_OP" in code:
        yield from _plugins_in(path, text, code)


def _plugins_in(path: str, text: str, code: str) -> Iterator[Registration]:
    """`code` is the text with its comments and strings blanked."""
    for chain in _PLUGIN.finditer(code):
        framework = _FRAMEWORK.search(chain[0])
        calls = _ORIGINS.finditer(code, *chain.span())
        origins = frozenset(name for call in calls for name in strings_in(text[call.start() : call.end()]))
        if framework and framework[1] in _WHAT and origins:
            position = position_in(path, code, chain.start(), "REGISTER_CUSTOM_OP")
            op = strings_in(text[chain.start() : chain.end()])[0]
            yield Registration(_WHAT[framework[1]], op, position, origins)


def scanned_parts(paths: Iterable[str]) -> tuple[str, ...]:
    """The folders whose sources go into the same libraries as the files at these paths."""
    parts = {match[0] for path in paths if (match := re.match(r"(?:\.\./)*[^/]+", path))}
    return tuple(sorted(parts.union(HOST_PARTS))) if parts else ()


class ScannedSources(NamedTuple):
    """The C++ files below some parts of an operator's folder."""

    folder: str
    parts: tuple[str, ...] = ()
    passed_over: frozenset[str] = frozenset()

    def registrations(self) -> list[Registration]:
        """The macros are ASCII, so a source in any 8-bit encoding can be searched."""
        sources = ((path, read_file(joined(self.folder, path)) or b"") for path in self.paths())
        return [each for path, data in sources for each in _registrations_of(path, data)]

    def paths(self) -> list[str]:
        return [path for part in self.parts for path in _sources_below(self.folder, part, self.passed_over)]


def _sources_below(folder: str, part: str, passed_over: Container[str]) -> Iterator[str]:
    top = Path(joined(folder, part))
    for parent, entries in walk(top, lambda below: below.name not in ("config", "tests")) if top.is_dir() else ():
        relative = "/".join((part, *parent.parts[len(top.parts) :]))
        for entry in entries:
            path = f"{relative}/{entry.name}"
            if path not in passed_over and path.endswith(SOURCE_SUFFIXES):
                yield path


@lru_cache(maxsize=4096)
def _registrations_of(path: str, data: bytes) -> tuple[Registration, ...]:
    """Where operators share a folder, each of them searches it."""
    return tuple(registrations_in(path, data.decode("utf-8-sig", "replace")))
