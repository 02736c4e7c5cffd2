"""Reads what one of CANN's repos says of all its operators: its SoCs, `ascendc_config.json` and the operator list."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from opgen.adopt.readers.source import Source, open_source
from opgen.diagnostics import Position

_BUILD_FILES = ("build.sh", "CMakeLists.txt")
_CONFIG = "scripts/kernel/binary_config/ascendc_config.json"
_LISTS = ("docs/zh/op_list.md", "docs/op_list.md")
_DEEPEST_OPERATOR = 4

_SOC_LIST = re.compile(
    r'^\s*(?:set\s*\(\s*ASCEND_ALL_COMPUTE_UNIT\s+"([\w;]+)"|SUPPORT_COMPUTE_UNIT_SHORT=\(([\w\s"]+)\))', re.MULTILINE
)
_NAME = re.compile(r'"name"\s*:\s*"(\w+)"')
_ENGINE = re.compile(r"AI\s*(Core|CPU)", re.IGNORECASE)
_FOLDER_COLUMN = re.compile(r"算子目录|(?:operator)?(?:directory|folder)", re.IGNORECASE)
_ENGINE_COLUMN = re.compile(r"算子执行.*|.*(?:hardware|execution).*", re.IGNORECASE)


class KernelOptions(NamedTuple):
    """An entry of `ascendc_config.json`."""

    position: Position
    fields: Mapping[str, Any] | None
    """None where the entry is not one line of JSON. The build finds it with grep, and so sees only that line."""

    @property
    def socs(self) -> list[str]:
        units = (self.fields or {}).get("compute_units")
        return list(map(str, units)) if isinstance(units, list) else []


class ListedOperator(NamedTuple):
    """A row of the operator list."""

    position: Position
    engines: frozenset[str]
    """`core` and `cpu`, as far as the row names them."""


@dataclass(frozen=True)
class Repo:
    """Each file is read when it is first needed."""

    top: Path

    @cached_property
    def socs(self) -> frozenset[str]:
        """Those that its build can be asked for. Empty where it does not list them."""
        lists = (found for name in _BUILD_FILES for found in _SOC_LIST.findall(open_source(self.top / name).text))
        return frozenset(soc for found in lists for soc in re.findall(r"\w+", " ".join(found)))

    def lacks(self, soc: str) -> bool:
        return bool(self.socs) and soc not in self.socs

    @cached_property
    def kernel_options(self) -> dict[str, list[KernelOptions]]:
        """By op type."""
        source = open_source(self.top / _CONFIG)
        entries: dict[str, list[KernelOptions]] = {}
        for number, line in enumerate(source.text.split("\n"), 1):
            for name in _NAME.finditer(line):
                position = Position(source.path, number, name.start(1) + 1, len(name[1]))
                entries.setdefault(name[1], []).append(KernelOptions(position, _object_in(line)))
        return entries

    @cached_property
    def list_path(self) -> Path | None:
        return next((self.top / name for name in _LISTS if (self.top / name).is_file()), None)

    @cached_property
    def listed(self) -> dict[str, ListedOperator]:
        """By the name of the operator's folder."""
        return dict(_listed_in(open_source(self.list_path))) if self.list_path else {}


def _object_in(line: str) -> Mapping[str, Any] | None:
    try:
        fields: dict[str, Any] = json.loads(line[line.index("{") : line.rindex("}") + 1])
    except (ValueError, RecursionError):
        return None
    return fields


def _listed_in(source: Source) -> Iterator[tuple[str, ListedOperator]]:
    from opgen.adopt.readers.markdown import tables_in

    for heading, *rows in tables_in(source.text):
        titles = ["".join(cell.shown.split()) for cell in heading]
        folder, engine = (
            next((index for index, title in enumerate(titles) if column.fullmatch(title)), None)
            for column in (_FOLDER_COLUMN, _ENGINE_COLUMN)
        )
        for row in rows:
            if folder is not None and folder < len(row):
                cell = row[engine] if engine is not None and engine < len(row) else row[folder]
                engines = frozenset(name.lower() for name in _ENGINE.findall(cell.written))
                position = source.position(cell.start, len(cell.written.partition("\n")[0]))
                yield row[folder].shown.strip(), ListedOperator(position, engines)


def repo_around(folder: Path) -> Repo | None:
    """Its `top` is spelt as `folder` is. The folder need not exist."""
    for depth in range(_DEEPEST_OPERATOR + 1):
        top = Path(os.path.normpath(folder.joinpath(*[os.pardir] * depth)))
        if (top / "build.sh").is_file() and (top / "cmake").is_dir():
            files = (top.resolve() / name for name in (*_BUILD_FILES, _CONFIG, *_LISTS))
            return _repo(top, tuple((path, path.stat().st_mtime_ns) for path in files if path.is_file()))
    return None


@lru_cache(maxsize=8)
def _repo(top: Path, _version: object) -> Repo:
    return Repo(top)
