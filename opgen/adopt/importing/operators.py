"""Divides a folder among the operators that its files register, and names each so that its files go back there.

An operator has a folder to itself where the folder can be its `name`. Any other gets the folder as its `category`,
and a `host_folder`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from opgen.adopt.def_files import written_op_types
from opgen.adopt.folders import OperatorFolder, is_named_for, name_of
from opgen.adopt.readers.opdef import read_def
from opgen.adopt.readers.source import open_source
from opgen.cann.names import CPP_KEYWORDS, MACROS, snake_case

_NAME = re.compile(r"[A-Za-z_]\w{0,99}", re.ASCII)
_HOST_FOLDER = re.compile(r"op_host(/\w[\w.-]*)*")


def _is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and text not in CPP_KEYWORDS and text not in MACROS


def _op_types(path: Path) -> list[str]:
    return written_op_types(path) or [each.op for each in read_def(path).defs]


def _by_def(folder: OperatorFolder) -> Iterator[OperatorFolder]:
    """The folder once for each op type and directory of defs, with just the def files that register it there.

    A file in which no operator can be read goes with the first, whose import then reports it.
    """
    groups: dict[tuple[Path, str], list[Path]] = {}
    for path in folder.defs:
        for op in _op_types(path):
            groups.setdefault((path.parent, op), []).append(path)
    unread = [path for path in folder.defs if not any(path in paths for paths in groups.values())]
    for (_, op), paths in groups.items():
        yield replace(folder, defs=(*paths, *unread), op=op)
        unread = []
    yield from (replace(folder, defs=(path,)) for path in unread)


def _place(part: OperatorFolder) -> str:
    return part.defs[0].parent.relative_to(part.path).as_posix()


def _owner(parts: list[OperatorFolder], folder_name: str) -> OperatorFolder | None:
    """The operator whose own folder this is."""
    if parts[0].is_project or not _is_name(folder_name):
        return None
    direct = [part for part in parts if _place(part) == "op_host"]
    named = [part for part in direct if is_named_for(Path(folder_name), part.op)]
    named += [part for part in direct if part.defs[0].name == f"{folder_name}_def.cpp"]
    return next(iter(named or (direct if len(direct) == 1 else ())), None)


def _name(part: OperatorFolder, parts: list[OperatorFolder]) -> str:
    """The `name` of an operator that has no folder to itself.

    It is that of its def's file where the operator's other files are likely named after that, and else its op type's.
    """
    path, stem = part.defs[0], name_of(part.defs[0])
    is_alone = sum(path in other.defs for other in parts) == 1
    is_telling = part.is_project or path.stem != stem or not part.op
    return stem if is_alone and is_telling and _is_name(stem) else snake_case(part.op or stem)


def files_beside_def(folder: OperatorFolder) -> list[Path]:
    """The folder's other files that `import` may adopt: prototypes, plugins, and each SoC's binary.json and ini."""
    configs = (path for by_soc in (folder.binaries, folder.inis) for paths in by_soc.values() for path in paths)
    return [*folder.protos, *folder.plugins, *configs]


def _declarations(part: OperatorFolder) -> set[Path]:
    """The folder's prototypes, configs and plugins that name the operator."""
    mention = re.compile(rf'REG_OP\s*\(\s*{part.op}\s*\)|"{part.op}"|\[{part.op}\]')
    return {path for path in files_beside_def(part) if mention.search(open_source(path).text)}


def _without(part: OperatorFolder, others: set[Path]) -> OperatorFolder:
    def kept(paths: tuple[Path, ...]) -> tuple[Path, ...]:
        return tuple(path for path in paths if path not in others)

    binaries, inis = (
        {soc: kept(paths) for soc, paths in by_soc.items() if kept(paths)} for by_soc in (part.binaries, part.inis)
    )
    return replace(part, protos=kept(part.protos), plugins=kept(part.plugins), binaries=binaries, inis=inis)


def operators_in(folder: OperatorFolder, folder_name: str) -> list[OperatorFolder]:
    """One for each def, with its own share of the other files. An op type may have a def in several directories."""
    parts = list(_by_def(folder))
    if not parts:
        return [folder]
    owner = _owner(parts, folder_name)
    if owner and len(parts) == 1:
        return parts
    parts.sort(key=lambda part: part is not owner)
    shares: dict[str, set[Path]] = {}
    for part in parts:
        shares.setdefault(part.op, _declarations(part))
    claimed = set().union(*shares.values())
    found = []
    for part in parts:
        # What names none of the operators goes to the first, whose import says why it is not adopted.
        others = claimed if part is parts[0] else set(files_beside_def(folder))
        own = _without(part, others - shares.pop(part.op, set()))
        host = _place(part) if _HOST_FOLDER.fullmatch(_place(part)) else "op_host"
        found.append(own if part is owner else replace(own, name=_name(part, parts), host_folder=host))
    return found
