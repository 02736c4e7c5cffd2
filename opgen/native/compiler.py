"""Finds a C++17 compiler that works, and learns which sanitizers it has."""

import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from opgen.native.processes import Finished, run_process
from opgen.native.store import Store, key_of

_CANDIDATES = ("c++", "g++", "clang++")
STANDARD = "-std=c++17"

RUN_ENVIRONMENT = {
    # The leak checker needs ptrace, which containers often forbid. The limit stops a loop that allocates.
    "ASAN_OPTIONS": "detect_leaks=0:hard_rss_limit_mb=4096:color=never",
    "UBSAN_OPTIONS": "print_stacktrace=1:color=never",
}

_SANITIZER_CHOICES = ("address,undefined", "address", "undefined")
_PROBE_SECONDS = 120
_PROBE = "#include <optional>\nint main() { return std::optional<int>(0).value(); }\n"
# The compiler also takes orders from these.
_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "SDKROOT")
_INSTALL_HINT = "install g++ or clang++ (on Debian and Ubuntu: `apt install g++`), or name a compiler in CXX"


class NoCompiler(Exception):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.hint = hint


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]
    identity: str
    """A hash of the command, its version and its environment, for the keys of cached results."""
    sanitizers: str
    """As `-fsanitize=` takes them; empty where none works."""

    def run(self, arguments: list[str], folder: Path, seconds: float) -> Finished:
        # Messages are searched for their cause, so they must be in English.
        return run_process([*self.command, *arguments], folder, seconds, {"LC_ALL": "C"})


def sanitizer_flags(sanitizers: str) -> list[str]:
    if not sanitizers:
        return []
    # These checks on every pointer add half to the compile time, and a bad pointer is AddressSanitizer's to find.
    return [
        f"-fsanitize={sanitizers}",
        "-fno-sanitize=null,alignment,pointer-overflow,vptr",
        "-fno-sanitize-recover=all",
    ]


def find_compiler(store: Store, scratch: Path) -> Compiler:
    """The compiler that CXX names, or else the first usual one that works. Raises NoCompiler."""
    failures = []
    for command in _commands():
        try:
            return _examined(command, store, scratch)
        except NoCompiler as failure:
            failures.append(failure)
        except OSError as error:
            failures.append(NoCompiler(f"`{command[0]}` cannot be started: {error.strerror}", _INSTALL_HINT))
    if failures:
        raise failures[0]
    raise NoCompiler(f"none of {', '.join(_CANDIDATES)} is on PATH", _INSTALL_HINT)


def _commands() -> list[tuple[str, ...]]:
    chosen = os.environ.get("CXX", "").strip()
    if not chosen:
        return [(str(Path(path).absolute()),) for name in _CANDIDATES if (path := shutil.which(name))]
    hint = "set CXX to a C++17 compiler, such as g++ or clang++, or unset it"
    try:
        program, *arguments = [chosen] if shutil.which(chosen) else shlex.split(chosen)
    except ValueError as error:
        raise NoCompiler(f"CXX is `{chosen}`, which has an unclosed quote", hint) from error
    if not (path := shutil.which(program)):
        raise NoCompiler(f"CXX names `{program}`, and there is no such program", hint)
    return [(str(Path(path).absolute()), *arguments)]


def _examined(command: tuple[str, ...], store: Store, scratch: Path) -> Compiler:
    """Tries the compiler out, to learn its sanitizers. Raises NoCompiler where it cannot build a program."""
    version = run_process([*command, "--version"], scratch, _PROBE_SECONDS, {}).output
    identity = key_of(command, version, [os.environ.get(name) for name in _VARIABLES])
    key = key_of("sanitizers", identity)
    if known := store.read(key):
        return Compiler(command, identity, known.decode())
    bare = Compiler(command, identity, "")
    if _probe(bare, _SANITIZER_CHOICES[0], scratch).ok:
        # A lesser result is not kept, as the user may install the missing library next.
        store.write(key, _SANITIZER_CHOICES[0].encode())
        return Compiler(command, identity, _SANITIZER_CHOICES[0])
    plain = _probe(bare, "", scratch)
    if not plain.ok:
        said = plain.output.strip().partition("\n")[0] or f"it {plain.ending}"
        raise NoCompiler(f"`{shlex.join(command)}` cannot build a C++17 program: {said}", _INSTALL_HINT)
    working = (choice for choice in _SANITIZER_CHOICES[1:] if _probe(bare, choice, scratch).ok)
    return Compiler(command, identity, next(working, ""))


def _probe(compiler: Compiler, sanitizers: str, scratch: Path) -> Finished:
    """Builds a tiny program and runs it, as a sanitizer can link and still fail to start."""
    (scratch / "probe.cpp").write_text(_PROBE)
    built = compiler.run([STANDARD, *sanitizer_flags(sanitizers), "probe.cpp", "-o", "probe"], scratch, _PROBE_SECONDS)
    return run_process([scratch / "probe"], scratch, _PROBE_SECONDS, RUN_ENVIRONMENT) if built.ok else built
