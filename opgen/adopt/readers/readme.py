"""Reads the parameter tables of a README, in Chinese or English."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

from opgen.adopt.readers.markdown import EMPTY, Cell, Table, tables_in
from opgen.adopt.readers.records import ReadmeFile, ReadmeRow, Word
from opgen.adopt.readers.source import Source, open_source

MOST_WORDS = 200
"""In one cell."""

_WORD = re.compile(r"[A-Za-z](?:\\?\w)*", re.ASCII)
_LIST = re.compile(r"[\w\\\s\xa0,，、/;；.。|*`-]*", re.ASCII)
_REMARK = re.compile(r"[(（][\w\s]*[)）]|[\u4e00-\u9fff]+")
_FORMULA = re.compile(r"[A-Za-z]\(\w,")
_PROSE = re.compile(r"\b(?:same|as|of|like|any|all|see)\b", re.IGNORECASE)
_AFTER_ROLE = re.compile(r"[(（,，].*", re.DOTALL)
_LONGEST_ROLE = 30
"""In bytes, so that it allows three English words or ten Chinese characters."""

_COLUMNS = {
    "name": re.compile(r"参数名?称?|名称|(?:parameter|argument)?(?:name)?"),
    "role": re.compile(r"输入/输出.*|类别|参数类型|input/output.*|kind|role|category|direction"),
    "dtypes": re.compile(r"(?:支持的?)?数据类型|dtypes?|datatypes?"),
    "formats": re.compile(r"(?:数据)?格式|(?:data)?formats?"),
}


def read_readme(path: Path, text: str | None = None) -> ReadmeFile:
    source = open_source(path, text)
    tables = (tuple(_rows(source, table)) for table in tables_in(source.text))
    return ReadmeFile(tables=tuple(filter(None, tables)), **source.notes())


def _rows(source: Source, table: Table) -> Iterator[ReadmeRow]:
    columns: dict[str, int] = {}
    for index, cell in enumerate(table[0]):
        heading = "".join(cell.shown.lower().split())
        for column, pattern in _COLUMNS.items():
            if heading and pattern.fullmatch(heading):
                columns.setdefault(column, index)
    if "name" not in columns or "role" not in columns:
        return
    rows = [{column: row[index] for column, index in columns.items() if index < len(row)} for row in table[1:]]
    # Tables that explain the symbols of a formula have these headings too.
    if sum(bool(_FORMULA.search(cells.get("name", EMPTY).written)) for cells in rows) > 1:
        return
    for cells in rows:
        name, dtypes, formats = (cells.get(column, EMPTY) for column in ("name", "dtypes", "formats"))
        # A cell may list several ports. One that holds a formula names none.
        listed, dtypes_text = _REMARK.sub(" ", name.shown), dtypes.shown
        for word in _words(source, name, listed) if _LIST.fullmatch(listed) else ():
            yield ReadmeRow(
                word,
                _role(cells.get("role", EMPTY).shown),
                dtypes=tuple(_words(source, dtypes, dtypes_text)),
                formats=tuple(_words(source, formats, formats.shown)),
                dtypes_complete=bool(_LIST.fullmatch(dtypes_text)) and not _PROSE.search(dtypes_text),
            )


def _words(source: Source, cell: Cell, shown: str) -> Iterator[Word]:
    """A word that is written with an escape gets the place of the word before it, or of the cell."""
    offset = 0
    for word in islice(_WORD.findall(shown), MOST_WORDS):
        found = cell.written.find(word, offset)
        yield Word(word.replace("\\", ""), source.position(cell.start + max(found, offset), len(word)))
        offset = found + len(word) if found >= 0 else offset


def _role(shown: str) -> Literal["input", "output", "in_place", "attr"] | None:
    text = _AFTER_ROLE.sub("", shown.strip().lower().lstrip("(（"))
    if len("".join(text.split()).encode()) > _LONGEST_ROLE:
        return None
    if "属性" in text or "attr" in text:
        return "attr"
    is_input, is_output = "输入" in text or "input" in text, "输出" in text or "output" in text
    if is_input:
        return "in_place" if is_output else "input"
    return "output" if is_output else None
