"""Reads the parameter tables of a README, written in Markdown or HTML, in Chinese or English."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from opgen.adopt.readers.records import ReadmeFile, ReadmeRow, Word
from opgen.adopt.readers.source import Source, open_source

MOST_COLUMNS = 50
MOST_WORDS = 200
"""In one cell."""

_NOT_SHOWN = re.compile(r"<!--.*?(?:-->|\Z)|^[ \t]*```.*?(?:^[ \t]*```|\Z)", re.DOTALL | re.MULTILINE)
_TABLE_TAG = re.compile(r"<(/?)(table|tr|td|th)\b([^<>]*)>", re.IGNORECASE)
_SPAN = re.compile(r"(row|col)span\s*=\s*[\"']?(\d{1,3})", re.IGNORECASE)
_MARKDOWN_TABLE = re.compile(r"(?:^[ \t]*\|.*(?:\n|\Z)){2,}", re.MULTILINE)
_MARKDOWN_CELL = re.compile(r"\|((?:\\.|[^|\\])*)")
_MARKUP = re.compile(r"<sup>[^<]*</sup>|</?[A-Za-z][^<>]*>|&\w+;|[`*]")
_WORD = re.compile(r"[A-Za-z](?:\\?\w)*", re.ASCII)
_LIST = re.compile(r"[\w\\\s,，、/;；.。|-]*", re.ASCII)
_REMARK = re.compile(r"[(（][\w\s]*[)）]|[\u4e00-\u9fff]+")
_PROSE = re.compile(r"\b(?:same|as|of|like|any|all|see)\b", re.IGNORECASE)

_COLUMNS = {
    "name": re.compile(r"参数名?称?|名称|(?:parameter|argument)?(?:name)?"),
    "role": re.compile(r"输入/输出.*|类别|参数类型|input/output.*|kind|role|category|direction"),
    "doc": re.compile(r"描述|说明|含义|description"),
    "dtypes": re.compile(r"(?:支持的?)?数据类型|dtypes?|datatypes?"),
    "formats": re.compile(r"(?:数据)?格式|(?:data)?formats?"),
}


class _Cell(NamedTuple):
    start: int
    text: str
    """With markup blanked out, so that offsets hold."""


_Table = list[list[_Cell]]


def read_readme(path: Path, text: str | None = None) -> ReadmeFile:
    source = open_source(path, text)
    shown = _blanked(_NOT_SHOWN, source.text)
    tables = (tuple(_rows(source, table)) for table in (*_html_tables(shown), *_markdown_tables(shown)) if table)
    return ReadmeFile(tables=tuple(filter(None, tables)), **source.notes())


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: " " * len(match[0]), text)


def _cell(text: str, start: int, end: int) -> _Cell:
    return _Cell(start, _blanked(_MARKUP, text[start:end]))


def _markdown_tables(text: str) -> Iterator[_Table]:
    for block in _MARKDOWN_TABLE.finditer(text):
        lines = re.compile(r".+").finditer(text, *block.span())
        rows = [[_cell(text, *cell.span(1)) for cell in _MARKDOWN_CELL.finditer(text, *line.span())] for line in lines]
        yield rows[:1] + rows[2:]


def _html_tables(text: str) -> Iterator[_Table]:
    table: _Table = []
    spanning: dict[int, tuple[int, _Cell]] = {}
    tags = list(_TABLE_TAG.finditer(text))
    for tag, end in zip(tags, [*(tag.start() for tag in tags[1:]), len(text)], strict=False):
        closing, name = tag[1], tag[2].lower()
        if name == "table":
            yield table
            table, spanning = [], {}
        elif name == "tr" and not closing:
            table.append([])
            _continue_spans(table, spanning)
        elif not closing and table and len(table[-1]) < MOST_COLUMNS:
            spans = {axis.lower(): int(count) for axis, count in _SPAN.findall(tag[3])}
            cell = _cell(text, tag.end(), end)
            for _ in range(min(spans.get("col", 1), MOST_COLUMNS)):
                spanning[len(table[-1])] = (len(table) - 1 + spans.get("row", 1), cell)
                table[-1].append(cell)
            _continue_spans(table, spanning)
    yield table


def _continue_spans(table: _Table, spanning: dict[int, tuple[int, _Cell]]) -> None:
    """Repeats the cells from above that reach down to the next columns of the last row."""
    row = table[-1]
    while len(row) in spanning and spanning[len(row)][0] >= len(table):
        row.append(spanning[len(row)][1])


def _rows(source: Source, table: _Table) -> Iterator[ReadmeRow]:
    columns: dict[str, int] = {}
    for index, cell in enumerate(table[0]):
        heading = "".join(cell.text.lower().split())
        for column, pattern in _COLUMNS.items():
            if heading and pattern.fullmatch(heading):
                columns.setdefault(column, index)
    if "name" not in columns or "role" not in columns:
        return
    for row in table[1:]:
        cells = {column: row[index] if index < len(row) else _Cell(0, "") for column, index in columns.items()}
        name, dtypes = cells["name"], cells.get("dtypes", _Cell(0, ""))
        # A cell may list several ports. One that holds a formula names none.
        listed = name._replace(text=_blanked(_REMARK, name.text))
        for word in _words(source, listed) if _LIST.fullmatch(listed.text) else ():
            yield ReadmeRow(
                word,
                _role(cells["role"].text.lower()),
                " ".join(cells.get("doc", _Cell(0, "")).text.split()),
                _words(source, dtypes),
                _words(source, cells.get("formats", _Cell(0, ""))),
                dtypes_complete=bool(_LIST.fullmatch(dtypes.text)) and not _PROSE.search(dtypes.text),
            )


def _words(source: Source, cell: _Cell) -> tuple[Word, ...]:
    return tuple(
        Word(word[0].replace("\\", ""), source.position(cell.start + word.start(), len(word[0])))
        for word in islice(_WORD.finditer(cell.text), MOST_WORDS)
    )


def _role(text: str) -> Literal["input", "output", "in_place", "attr"] | None:
    if "属性" in text or "attr" in text:
        return "attr"
    is_input, is_output = "输入" in text or "input" in text, "输出" in text or "output" in text
    if is_input:
        return "in_place" if is_output else "input"
    return "output" if is_output else None
