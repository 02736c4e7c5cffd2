"""Finds operator folders and the hand-written files in them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path

from opgen.adopt.def_files import SOURCES, USUAL_DEF, defs_in, registering, written_op_types
from opgen.adopt.readers.source import open_source
from opgen.cann.names import snake_case
from opgen.diagnostics.walk import entries_of, is_folder, is_lost_folder, walk

_PARTS = {"op_host", "op_graph", "op_kernel_aicpu"}
# Build output and test fixtures hold copies of operators. They are searched only when they are named.
_SKIPPED = {"build", "build_out", "third_party", "tests", "node_modules", "__pycache__"}
_NOT_SEARCHED = {*_PARTS, "op_kernel", "op_api"}
"""No operator's folder lies in these. `op_host` is searched for defs as a whole."""
_PROTO = r".*_proto.*\.h"
_SHARED_PROTOS = ("common/inc/op_graph", "common/include/op_graph")
_PLUGIN = r".*_(tf|onnx)_plugin\.cpp"
_SHARED_PLUGINS = "common/src/framework"
_SHARED_FOLDERS = [place.rpartition("/")[0] for place in (*_SHARED_PROTOS, _SHARED_PLUGINS)]
_BINARY = r".*_binary\.json"
_DECLARATION = re.compile(
    f"op_(host|kernel_aicpu)/{USUAL_DEF}|op_(graph|host)/{_PROTO}|op_host/config/{_BINARY}|framework/{_PLUGIN}"
)
_CMAKE = r"CMakeLists\.txt"


@dataclass(frozen=True)
class OperatorFolder:
    path: Path
    defs: tuple[Path, ...] = ()
    aicpu_defs: tuple[Path, ...] = ()
    protos: tuple[Path, ...] = ()
    binaries: Mapping[str, tuple[Path, ...]] = field(default_factory=dict)
    """By the name of the folder under `config`, which should be a SoC."""
    inis: Mapping[str, tuple[Path, ...]] = field(default_factory=dict)
    readme: Path | None = None
    cmakes: tuple[Path, ...] = ()
    plugins: tuple[Path, ...] = ()
    """For TensorFlow and ONNX."""
    plugins_beside: tuple[Path, ...] = ()
    """Those of the other operators in its category, where `find_folders` was asked for plugins."""
    folderless_op: str = ""
    """The op type of an operator that has only files in the repo's common folders. Its `path` does not exist."""
    op: str = ""
    """The op type, where the folder stands for one of several operators that its files register."""
    name: str = ""
    host_folder: str = ""
    """With `name`, what the spec says of an operator that shares the folder or cannot be named after it."""
    is_project: bool = False
    """Whether it is the top of a project like msopgen's, whose `op_host` all its operators share."""

    def by_operator(self) -> list["OperatorFolder"]:
        """A project as a folder for each def, with that operator's README."""
        if not self.is_project:
            return [self]
        readmes = (_files(self.path / "ops" / name_of(path), r"README\.md") for path in self.defs)
        return [
            replace(self, defs=(path,), readme=next(iter(readme), None))
            for path, readme in zip(self.defs, readmes, strict=True)
        ]

    def count_operators(self) -> int:
        return len({op for path in self.defs for op in written_op_types(path) or [""]}) or 1

    def shared_protos(self) -> tuple[Path, ...]:
        """The repo's headers that declare the operators which have no prototype in their own folder."""
        headers = (_files(above / place, _PROTO) for above in _above(self.path) for place in _SHARED_PROTOS)
        return next(filter(None, headers), ())

    def shared_plugins(self, op: str) -> list[Path]:
        """Those that register the operator from the repo's common folder, or from a folder beside its own."""
        files = next(filter(None, (_files(above / _SHARED_PLUGINS, _PLUGIN) for above in _above(self.path))), ())
        # A folder that is named for the operator has a spec of its own, which takes its plugins.
        beside = (path for path in self.plugins_beside if not is_named_for(path.parent.parent, op))
        return [path for path in (*files, *beside) if op in _registered_in(path, path.stat().st_mtime_ns)]


@lru_cache(maxsize=1024)
def _registered_in(plugin: Path, _version: int) -> list[str]:
    return re.findall(r'REGISTER_CUSTOM_OP\s*\(\s*"(\w+)"', open_source(plugin).text)


def folderless_operators(repo: Path) -> list[OperatorFolder]:
    """A stand-in, `common/<name>`, for each operator that a plugin in the repo's common folder registers."""
    plugins = _files(repo / _SHARED_PLUGINS, _PLUGIN)
    ops = sorted({op for path in plugins for op in _registered_in(path, path.stat().st_mtime_ns)})
    return [OperatorFolder(repo / "common" / snake_case(op), folderless_op=op) for op in ops]


def is_declaration(inside: Path, content: Callable[[], bytes | None]) -> bool:
    """Whether a path in an operator's folder is that of a def, a prototype, a binary.json or a plugin.

    The file need not exist. `content` gives its bytes, which are asked for only where the name does not tell.
    """
    may_be_def = inside.suffix in SOURCES and inside.parent.parts[:1] in ((), ("op_host",))
    return bool(_DECLARATION.fullmatch(inside.as_posix())) or (may_be_def and b"OP_ADD" in (content() or b""))


def is_named_for(folder: Path, op: str) -> bool:
    return folder.name.replace("_", "").lower() == op.replace("_", "").lower()


def is_repo(folder: Path) -> bool:
    return (folder / "build.sh").is_file() and (folder / "cmake").is_dir()


def name_of(definition: Path) -> str:
    return definition.stem.removesuffix("_def")


def find_folders(
    paths: Iterable[Path], on_lost: Callable[[Path], object] = lambda _: None, with_plugins: bool = False
) -> list[OperatorFolder]:
    """The operator folders under the paths or around them, sorted, but for those with nothing to read.

    `on_lost` is told of each broken link that may have led to more. With `with_plugins`, a plugin is something to read.
    Raises OSError for a folder that cannot be read.
    """
    parts = _PARTS | {"framework"} if with_plugins else _PARTS
    found: dict[Path, Path] = {}
    for path in paths:
        for folder in list(_below(path, parts, on_lost)) or _around(path):
            found.setdefault(folder.resolve(), folder)
    folders = [
        folder
        for folder in map(_describe, sorted(found.values()))
        if folder.defs or folder.aicpu_defs or folder.protos or folder.binaries or (with_plugins and folder.plugins)
    ]
    return list(_with_plugins_beside(folders)) if with_plugins else folders


def _with_plugins_beside(folders: Iterable[OperatorFolder]) -> Iterator[OperatorFolder]:
    """Only in a repo: elsewhere the folders beside an operator's need have nothing to do with it."""

    @cache
    def plugins_in(category: Path) -> dict[str, tuple[Path, ...]]:
        entries = entries_of(category) if any(map(is_repo, _above(category))) else ()
        found = {
            entry.name: _files(category / entry.name / "framework", _PLUGIN) for entry in filter(is_folder, entries)
        }
        return {name: paths for name, paths in found.items() if paths}

    for folder in folders:
        own = os.path.basename(os.path.abspath(folder.path))  # noqa: PTH100, PTH119
        beside = plugins_in(next(_above(folder.path), folder.path))
        yield replace(folder, plugins_beside=tuple(path for name in beside if name != own for path in beside[name]))


def _below(path: Path, parts: set[str], on_lost: Callable[[Path], object]) -> Iterator[Path]:
    def enters(folder: Path) -> bool:
        return folder.name not in _SKIPPED and folder.name not in _NOT_SEARCHED

    for parent, entries in walk(path, enters) if path.is_dir() else ():
        is_shared = "framework" in parts and any(map(parent.match, _SHARED_FOLDERS))
        has_parts = not is_shared and any(entry.name in parts and is_folder(entry) for entry in entries)
        if has_parts or _loose_defs(parent, entries):
            yield parent
        for entry in filter(is_lost_folder, entries):
            if entry.name not in _SKIPPED:
                on_lost(parent / entry.name)


def _is_in_a_part(path: Path) -> bool:
    return not _PARTS.isdisjoint(Path(os.path.abspath(path)).parts)  # noqa: PTH100


def _loose_defs(folder: Path, entries: Iterable[os.DirEntry[str]]) -> list[Path]:
    """Those that lie in no `op_host`."""
    sources = [folder / entry.name for entry in entries if entry.name.endswith(SOURCES) and entry.is_file()]
    return registering(sources) if sources and not _is_in_a_part(folder) else []


def _above(path: Path) -> Iterator[Path]:
    """The folders above, nearest first, spelt as `path` is."""
    for depth in range(1, len(path.absolute().parts)):
        yield Path(os.path.normpath(path.joinpath(*[os.pardir] * depth)))


def _around(path: Path) -> list[Path]:
    """The nearest operator folder above. The path need not exist: it may have been deleted."""
    if path.is_file() and not _is_in_a_part(path) and registering([path]):
        return [path.parent]
    return next(([folder] for folder in _above(path) if any((folder / part).is_dir() for part in _PARTS)), [])


def _files(folder: Path, pattern: str) -> tuple[Path, ...]:
    """Matches with a regular expression, which over a whole repo is several times faster than globbing."""
    matches = (folder / entry.name for entry in entries_of(folder) if re.fullmatch(pattern, entry.name))
    return tuple(path for path in matches if path.is_file())


def _by_soc(config: Path, pattern: str) -> dict[str, tuple[Path, ...]]:
    return {soc.name: files for soc in entries_of(config) if (files := _files(config / soc.name, pattern))}


def _describe(path: Path) -> OperatorFolder:
    host = path / "op_host"
    config = host / "config"
    loose = _loose_defs(path, entries_of(path))
    has_build = (path / "CMakePresets.json").is_file() and (path / "build.sh").is_file()
    if has_build and not (config.exists() or (path / "op_graph").exists()):
        return OperatorFolder(path, (*defs_in(host, by_name=False), *loose), is_project=True)
    return OperatorFolder(
        path,
        defs=(*defs_in(host, by_name=True), *loose),
        aicpu_defs=_files(path / "op_kernel_aicpu", USUAL_DEF),
        protos=_files(path / "op_graph", _PROTO) + _files(host, r".*_proto\.h"),
        binaries=_by_soc(config, _BINARY),
        inis=_by_soc(config, r".*_simplified_key\.ini"),
        readme=next(iter(_files(path, r"README\.md")), None),
        cmakes=_files(path, _CMAKE) + _files(host, _CMAKE),
        plugins=_files(path / "framework", _PLUGIN),
    )
