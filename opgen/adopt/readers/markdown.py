"""The tables of a Markdown file, written with pipes or in HTML, with the place of each cell."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html.parser import HTMLParser
from itertools import accumulate
from typing import NamedTuple

from markdown_it import MarkdownIt

MOST_COLUMNS = 50
MOST_CHARACTERS = 5_000
"""That are read of one cell."""

# HTML tables are often indented and broken by blank lines, which would turn their later rows into code.
_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["code", "inline", "text_join"])
_INLINE = MarkdownIt("commonmark")


class Cell(NamedTuple):
    start: int
    """Its offset in the file."""
    written: str

    @property
    def shown(self) -> str:
        """The text that a reader sees, without superscripts, which are marks of footnotes."""
        return _shown(self.written[:MOST_CHARACTERS])


@lru_cache(maxsize=2048)
def _shown(written: str) -> str:
    """Most cells of a repo's tables repeat a few texts."""
    pieces, is_mark = [], False
    for token in _INLINE.parseInline(written)[0].children or ():
        if token.type == "html_inline":
            is_mark = token.content.lower().startswith("<sup") or (is_mark and "sup" not in token.content.lower())
        pieces.append(token.content if token.type in ("text", "code_inline") and not is_mark else " ")
    return "".join(pieces)


Table = list[list[Cell]]
"""Rows, the heading first. A cell that spans rows or columns stands in each of them."""

EMPTY = Cell(0, "")


def tables_in(text: str) -> Iterator[Table]:
    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    html = _HtmlTables(text, starts)
    table: Table = []
    offset = 0
    for token in _BLOCKS.parse(text):
        if token.type == "tr_open" and token.map:
            table.append([])
            offset = starts[token.map[0]]
        elif token.type == "inline" and table:
            # The parser tells the line of a cell, but not its column.
            written = token.content.replace("|", "\\|")
            offset = max(text.find(written, offset), offset)
            table[-1].append(Cell(offset, written))
            offset += len(written)
        elif token.type == "table_close":
            yield [row[:MOST_COLUMNS] for row in table]
            table = []
        elif token.map and (token.type == "html_block" or (token.type == "inline" and html.is_open)):
            html.read_lines(*token.map)
    yield from filter(None, html.tables)


class _HtmlTables(HTMLParser):
    def __init__(self, text: str, line_starts: list[int]) -> None:
        super().__init__()
        self.tables: list[Table] = []
        self.is_open = False
        self._text = text
        self._line_starts = line_starts
        self._lines_read = 0
        self._cell: tuple[int, int, int] | None = None
        """Where the open cell starts, and how many rows and columns it spans."""
        self._spanning: dict[int, tuple[int, Cell]] = {}
        """By column: the last row that a cell reaches down to."""

    def read_lines(self, first: int, end: int) -> None:
        """The lines in between are fed as empty ones, so that positions stay those of the file."""
        self.feed("\n" * (first - self._lines_read) + self._text[self._line_starts[first] : self._line_starts[end]])
        self._lines_read = end

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """Browsers take `<![` for a comment, where older Pythons raise AssertionError."""
        return self.parse_bogus_comment(i)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_endtag(tag)
        if tag == "table":
            self.tables.append([])
            self.is_open, self._spanning = True, {}
        elif tag == "tr" and self.is_open:
            self.tables[-1].append([])
            self._continue_spans()
        elif tag in ("td", "th") and self.is_open and self.tables[-1]:
            spans = {name: int(value) for name, value in attrs if value and re.fullmatch("[0-9]{1,3}", value)}
            start = self._offset() + len(self.get_starttag_text() or "")
            self._cell = start, spans.get("rowspan", 1), spans.get("colspan", 1)

    def handle_endtag(self, tag: str) -> None:
        if self._cell and tag in ("table", "tr", "td", "th"):
            (start, rows, columns), self._cell = self._cell, None
            table, cell = self.tables[-1], Cell(start, self._text[start : self._offset()])
            for _ in range(min(columns, MOST_COLUMNS - len(table[-1]))):
                self._spanning[len(table[-1])] = (len(table) - 1 + rows, cell)
                table[-1].append(cell)
            self._continue_spans()
        if tag == "table":
            self.is_open = False

    def _continue_spans(self) -> None:
        """Repeats the cells from above that reach down to the next columns of the last row."""
        table = self.tables[-1]
        row = table[-1]
        while len(row) in self._spanning and self._spanning[len(row)][0] >= len(table):
            row.append(self._spanning[len(row)][1])
