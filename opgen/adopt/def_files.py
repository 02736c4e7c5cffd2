"""Finds the C++ sources that register a def, whatever they are called. It searches their text, and parses nothing."""

import re
from collections.abc import Iterator
from pathlib import Path

from opgen.adopt.readers.code.file import CodeFile
from opgen.adopt.readers.source import Source
from opgen.diagnostics.walk import walk

SOURCES = (".cpp", ".cc", ".cxx")
USUAL_DEF = r".*_def(_.*)?\.cpp"
_HEADERS = (".h", ".hpp")
_OP_ADD = re.compile(r"\bOP_ADD\s*\(\s*(\w+)")
_OWN_NAME = re.compile(r'\bOpDef\s*[({]\s*"')
_WITHOUT_DEFS = ("config", "tests", "op_api")


def _ascii_of(path: Path) -> bytes:
    """Enough to search for a macro in a file of any encoding, which the reader may then refuse by name."""
    return path.read_bytes().replace(b"\0", b"").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _code_with_op_add(path: Path) -> CodeFile | None:
    data = _ascii_of(path)
    file = CodeFile(Source(str(path), data.decode(errors="replace"))) if b"OP_ADD" in data else None
    return file if file and _OP_ADD.search(file.code) else None


def written_op_types(path: Path) -> list[str]:
    """The op types that the file hands to `OP_ADD`, whatever `#if` is around them.

    Empty where a search cannot tell: the call is in a macro, or the class gives `OpDef` a name of its own.
    """
    file = _code_with_op_add(path)
    if file is None or _OWN_NAME.search(file.code) or any(_OP_ADD.search(line[2]) for line in file.directives):
        return []
    return list(dict.fromkeys(_OP_ADD.findall(file.code)))


def registering(files: list[Path]) -> list[Path]:
    """The sources among the files that call `OP_ADD`, or that leave it to a header among them."""
    headers = list(filter(None, (_code_with_op_add(path) for path in files if path.suffix in _HEADERS)))
    words = [word for header in headers for word in _words_that_register(header)]

    def registers(path: Path) -> bool:
        return bool(_code_with_op_add(path)) or any(word.encode() in _ascii_of(path) for word in words)

    return [path for path in files if path.suffix.lower() in SOURCES and registers(path)]


def _words_that_register(header: CodeFile) -> Iterator[str]:
    """What shows that a source uses the header's `OP_ADD`: the macros that call it, or else the header's name."""
    macros = [line[2] for line in header.directives if line[1] == "define" and _OP_ADD.search(line[2])]
    yield from (re.split(r"\W", macro)[0] for macro in macros) if macros else [header.path.name]


def defs_in(host: Path, by_name: bool) -> tuple[Path, ...]:
    """The defs in an `op_host` folder, and then those in its subfolders.

    With `by_name`, a file with the usual name counts even if it shows no `OP_ADD`: a macro of the repo's may call it.
    """
    listings = walk(host, lambda below: below.name not in _WITHOUT_DEFS) if host.is_dir() else ()
    files = [parent / entry.name for parent, entries in listings for entry in entries if entry.is_file()]
    usual = {path for path in files if by_name and path.parent == host and re.fullmatch(USUAL_DEF, path.name)}
    return (*sorted(usual), *registering([path for path in files if path not in usual]))
