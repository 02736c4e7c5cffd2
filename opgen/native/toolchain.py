"""Builds and runs C++ programs that are given as text. Threads may share a toolchain: it runs one job per core.

Each file is compiled on its own and cached by content, so that an edit recompiles only what it can affect.
"""

import copy
import os
import re
import sys
import tempfile
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import get_args

from opgen.native import stand_in
from opgen.native.compiler import RUN_ENVIRONMENT, STANDARD, Compiler, find_compiler, sanitizer_flags
from opgen.native.processes import Finished, run_process, write_program
from opgen.native.store import Store, digest_of, key_of

RUN_SECONDS = 120
FOLDERS_ABOVE = 3
"""How many of the folders above an operator's are searched for headers."""

_COMPILE_SECONDS = 300
_MOST_JOBS = 8
# Precompiling costs about what it saves on this many files.
_WORTH_PRECOMPILING = 6
# A path as make reads it.
_DEPENDENCY = re.compile(r"(?:\\.|[^ \n\\])+")
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:["<]([^">\n]+)|\w)', re.MULTILINE)
_ESCAPE = re.compile(r"\\([ #])|\$(\$)")


class BuildError(Exception):
    """Its text is what the compiler said. `unit` is None where linking failed."""

    def __init__(self, output: str, unit: str | None) -> None:
        super().__init__(output)
        self.output = output
        self.unit = unit


@dataclass(frozen=True)
class Program:
    files: Mapping[str, str]
    """The text of each source and header, by relative path. The top of that tree is on the include path."""
    units: Sequence[str]
    """The files to compile. A unit that another file includes must not be listed."""
    flags: Sequence[str] = ()
    include: Sequence[Path] = ()
    """Absolute folders of headers, searched before the stand-in's."""
    sanitize: bool = True
    libraries: Sequence[stand_in.Library] = ("cann",)
    prelude: Sequence[str] = ()
    """The units that may start with the stand-in's precompiled headers. That is fast, but hides a missing #include."""
    place: str = ""
    """The folders to put around `files`, so that a file above the tree can include one in it by its real path."""
    home: Path | None = None
    """The absolute folder that the tree stands for, so that a relative #include can reach out of it."""
    linked: Sequence["Program"] = ()
    """Further programs, each compiled with its own flags, whose objects are linked into this one."""
    include_after: Sequence[Path] = ()
    """Absolute folders of headers, searched after the stand-in's."""


def reached_from(unit: str, files: Mapping[str, str]) -> dict[str, str]:
    """The unit and every file that it may include. Only names count, so that no include path need be known."""
    by_name = defaultdict(list)
    for path in files:
        by_name[PurePosixPath(path).name].append(path)
    reached, waiting = {}, [unit]
    while waiting:
        path = waiting.pop()
        if path not in reached:
            reached[path] = files[path]
            for name in _INCLUDE.findall(files[path]):
                # A macro may name any file.
                waiting += by_name[PurePosixPath(name).name] if name else files
    return reached


def core_count() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST_JOBS)


class Toolchain:
    def __init__(self, compiler: Compiler, store: Store, scratch: Path) -> None:
        self.compiler = compiler
        self._store = store
        self._scratch = scratch
        self._work = scratch
        self._jobs = ThreadPoolExecutor(core_count())
        self._guard = threading.Lock()
        self._library_locks = {library: threading.Lock() for library in get_args(stand_in.Library)}
        self._object_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._prelude_uses: Counter[str] = Counter()
        self._headers = self.folder()
        _write_tree(self._headers, stand_in.headers())
        self._identity = key_of(compiler.identity, stand_in.headers())

    def folder(self) -> Path:
        """A new empty folder, which goes when the toolchain is closed."""
        return Path(tempfile.mkdtemp(dir=self._work))

    @contextmanager
    def borrowed(self) -> Iterator["Toolchain"]:
        """A toolchain with the same jobs and cache, whose files go when the block ends, to spare the disk."""
        with tempfile.TemporaryDirectory(dir=self._work) as name:
            twin = copy.copy(self)
            twin._work = Path(name)
            yield twin

    def stop(self) -> None:
        """Waits for the running jobs and cancels the rest, which raises in the threads that asked for them."""
        self._jobs.shutdown(cancel_futures=True)

    def build(self, program: Program) -> Path:
        """The executable. Raises BuildError."""
        # Programs differ in their last library, so this order lets several be compiled at once.
        libraries = [self._library(library, program.sanitize) for library in reversed(program.libraries)]
        libraries += [each for linked in program.linked for each in self.compile(linked)]
        return self._jobs.submit(self._link, program, self.compile(program) + libraries).result()

    def compile(self, program: Program) -> list[Path]:
        """The object file of each unit. Raises BuildError for the first that fails."""
        jobs = [self._jobs.submit(self._object, program, unit) for unit in program.units]
        # None may outlast the folder that it works in.
        errors = [job.exception() for job in jobs]
        if error := next(filter(None, errors), None):
            raise error
        return [job.result() for job in jobs]

    def run(
        self, executable: Path, arguments: Sequence[str] = (), folder: Path | None = None, seconds: float = RUN_SECONDS
    ) -> Finished:
        command: list[str | Path] = [executable, *arguments]
        return self._jobs.submit(run_process, command, folder or executable.parent, seconds, RUN_ENVIRONMENT).result()

    def _flags(self, program: Program) -> list[str]:
        sanitizers = sanitizer_flags(self.compiler.sanitizers if program.sanitize else "")
        return [STANDARD, "-O0", "-g1", f"-D{stand_in.MACRO}", *sanitizers, *program.flags]

    def _object(self, program: Program, unit: str) -> Path:
        tree = reached_from(unit, program.files)
        folders = (program.include, program.include_after)
        settings = (self._flags(program), folders, program.place, program.home, unit in program.prelude)
        key = key_of(self._identity, settings, unit, sorted(tree.items()))
        target = self.folder() / f"{PurePosixPath(unit).name}.o"
        with self._guard:
            lock = self._object_locks[key]
        # Two programs that share a unit are often built at once.
        with lock:
            if cached := self._store.read(key):
                target.write_bytes(cached)
            else:
                outside = self._compile_unit(program, unit, tree, target)
                self._store.write(key, target.read_bytes(), outside)
        return target

    def _library(self, library: stand_in.Library, sanitize: bool) -> Path:
        """The object file of one of the stand-in's libraries. It takes no program's flags, so all can share it."""
        unit = f"standin_{library}.cpp"
        kept = self._scratch / f"{library}-{sanitize}.o"
        with self._library_locks[library]:
            if not kept.exists():
                files = {unit: stand_in.source(library)}
                self.compile(Program(files, [unit], sanitize=sanitize))[0].replace(kept)
        return kept

    def _compile_unit(self, program: Program, unit: str, tree: Mapping[str, str], target: Path) -> list[str]:
        """Compiles a unit into `target`, and returns the headers on disk that it read, for the cache to watch."""
        # Deep enough to hold the files that lie above the top of the tree.
        folder = self.folder().joinpath(*["_"] * max(path.count("../") for path in tree), program.place)
        _write_tree(folder, tree)
        flags = self._flags(program)
        arguments = [*flags, "-I.", *(f"-I{path}" for path in (*program.include, self._headers))]
        arguments += [f"-idirafter{path}" for path in program.include_after]
        if program.home:
            arguments += ["-iquote", str(program.home / PurePosixPath(unit).parent)]
            # The repos' builds also find a header by its path from the category's folder, or from the repo's.
            arguments += [f"-idirafter{above}" for above in program.home.parents[:FOLDERS_ABOVE]]
        if unit in program.prelude:
            arguments += ["-include", str(self._prelude(flags))]
        record = target.with_suffix(".d")
        arguments += ["-MMD", "-MT", "object", "-MF", str(record), "-c", unit, "-o", str(target)]
        self._must_run(arguments, folder, unit)
        read = (_ESCAPE.sub(r"\1\2", word) for word in _DEPENDENCY.findall(os.fsdecode(record.read_bytes())))
        return [path for path in read if Path(path).is_absolute() and not Path(path).is_relative_to(self._scratch)]

    def _prelude(self, flags: list[str]) -> Path:
        """The header to include first, which is precompiled once enough units have asked for it.

        The compiler uses `<header>.gch` by itself as soon as that exists. It is too large to be worth caching.
        """
        key = key_of("prelude", flags)
        header = self._scratch / f"{key}.h"
        with self._guard:
            self._prelude_uses[key] += 1
            uses = self._prelude_uses[key]
            if uses == 1:
                header.write_text(stand_in.PRELUDE)
        if uses == _WORTH_PRECOMPILING:
            arguments = [*flags, f"-I{self._headers}", "-x", "c++-header", str(header), "-o", f"{key}.part"]
            if self.compiler.run(arguments, self._scratch, _COMPILE_SECONDS).ok:
                header.with_suffix(".part").replace(header.with_suffix(".h.gch"))
        return header

    def _link(self, program: Program, objects: list[Path]) -> Path:
        flags = self._flags(program)
        key = key_of(self._identity, flags, [digest_of(path) for path in objects])
        target = self.folder() / "program"
        if cached := self._store.read(key):
            write_program(target, cached)
        else:
            self._must_run([*map(str, objects), *flags, "-o", str(target)], target.parent, None)
            self._store.write(key, target.read_bytes())
        return target

    def _must_run(self, arguments: list[str], folder: Path, unit: str | None) -> None:
        finished = self.compiler.run(arguments, folder, _COMPILE_SECONDS)
        if not finished.ok:
            said = self.without_scratch(finished.output).strip()
            raise BuildError(said if said and finished.status else f"the compiler {finished.ending}", unit)

    def without_scratch(self, text: str) -> str:
        """Names files as the program's tree does, and the stand-in's headers as `<stand-in>/...`."""
        text = text.replace(str(self._headers), "<stand-in>")
        return re.sub(rf"{re.escape(str(self._scratch.parent))}/opgen-native-\w+/(tmp\w{{8}}/)*(\./)?", "", text)


def _write_tree(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(errors="surrogateescape"))


@contextmanager
def open_toolchain(cache: Path) -> Iterator[Toolchain]:
    """Raises NoCompiler. What it builds lasts until the block ends; `cache` is a folder for it alone."""
    store = Store(cache)
    with tempfile.TemporaryDirectory(prefix="opgen-native-") as name:
        scratch = Path(name).resolve()
        compiler = find_compiler(store, scratch)
        toolchain = Toolchain(compiler, store, scratch)
        try:
            yield toolchain
        finally:
            toolchain.stop()
            store.trim()
