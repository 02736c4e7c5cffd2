"""Compares the parameter tables of a README with the operator."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from opgen.adopt.audit import lints
from opgen.adopt.audit.common import SIDES, variants_of
from opgen.adopt.readers.records import Def, Proto, ReadmeFile, ReadmeRow
from opgen.adopt.readers.source import open_source
from opgen.cann.dtypes import DTYPES, GROUPS, find_dtype, find_group
from opgen.cann.formats import FORMATS, find_format
from opgen.diagnostics import Finding, Related, did_you_mean, listing
from opgen.diagnostics.wording import closest

_API_FILES = ("op_api/aclnn*.h", "op_host/op_api/aclnn*.h", "docs/aclnn*.md")
_API_SIGNATURE = re.compile(r"GetWorkspaceSize\s*\(([^()]*)\)")
_API_STYLE = re.compile(r"self.*|.*_optional|[a-z][a-z0-9]*(?:[A-Z][a-z0-9]+)+")
_LOOKS_LIKE_A_DTYPE = re.compile(r"(?:DT_)?[A-Z]+\d+\w*", re.IGNORECASE)


def check_readme(readme: ReadmeFile, defs: Sequence[Def], protos: Sequence[Proto]) -> Iterator[Finding]:
    operators: list[Def | Proto] = [*defs, *protos]
    names = [item.name for op in operators for items in (op.inputs, op.outputs, op.attrs) for item in items]
    names += [port.name for opdef in defs for soc in opdef.socs.values() for port in soc.ports]
    tables = _about_the_operator(readme.tables, set(names))
    for table in tables:
        for row in table:
            yield from _unknown_words(row)
        strangers = [row.name for row in table if row.role and row.name.text not in names]
        if any(_API_STYLE.fullmatch(word.text) for word in strangers) or not operators:
            continue
        in_api = _api_names(Path(readme.path).parent) if strangers else set()
        for word in strangers:
            if word.text not in in_api:
                related = [Related(operators[0].position, f"the operator has {listing(dict.fromkeys(names))}")]
                message = f"`{word.text}` is not a port or attr of `{operators[0].op}`"
                hint = did_you_mean(word.text, dict.fromkeys(names))
                finding = lints.README_NAME.at(word.position, message, hint, related)
                yield finding.among(f"these are not ports or attrs of `{operators[0].op}`:", f"`{word.text}`")
        # Several tables split the dtypes among products or APIs.
        if defs and len(tables) == 1 and in_api.isdisjoint(word.text for word in strangers):
            yield from _missing_dtypes(table, defs[0])


def _about_the_operator(tables: Sequence[Sequence[ReadmeRow]], names: set[str]) -> list[Sequence[ReadmeRow]]:
    """The table with most of the operator's names, and any other that is mostly made of them or describes its API.

    A table that has none of them counts only if it gives dtypes: others with such headings list settings or files.
    """

    def known(table: Sequence[ReadmeRow]) -> int:
        return sum(row.name.text in names for row in table)

    candidates = [table for table in tables if known(table) or any(row.dtypes for row in table)]
    best = max(candidates, key=known, default=None)
    return [
        table
        for table in candidates
        if table is best or 2 * known(table) >= len(table) or any(_API_STYLE.fullmatch(row.name.text) for row in table)
    ]


def _api_names(folder: Path) -> set[str]:
    texts = (open_source(path).text for pattern in _API_FILES for path in folder.glob(pattern) if path.is_file())
    return {"out"} | {
        word for text in texts for found in _API_SIGNATURE.findall(text) for word in re.findall(r"\w+", found)
    }


def _unknown_words(row: ReadmeRow) -> Iterator[Finding]:
    if row.role in ("attr", None):
        return
    owner = f"the row of `{row.name.text}`"
    for word in row.dtypes:
        is_known = find_dtype(word.text) or find_group(word.text)
        is_meant_as_dtype = _LOOKS_LIKE_A_DTYPE.fullmatch(word.text) or word.text.isupper()
        if row.dtypes_complete and is_meant_as_dtype and not is_known:
            hint = did_you_mean(word.text, map(str.upper, DTYPES))
            yield lints.README_DTYPE.at(word.position, f"`{word.text}` is not a dtype", hint).within(owner)
    for word in row.formats:
        meant = word.text.isupper() and not find_format(word.text) and closest(word.text, FORMATS, cutoff=0.75)
        if meant:
            finding = lints.README_DTYPE.at(word.position, f"`{word.text}` is not a format", f"did you mean `{meant}`?")
            yield finding.within(owner)


def _missing_dtypes(table: Sequence[ReadmeRow], opdef: Def) -> Iterator[Finding]:
    for name in dict.fromkeys(row.name.text for row in table if row.role != "attr"):
        rows = [row for row in table if row.name.text == name]
        words = [word for row in rows for word in row.dtypes]
        listed = {find_dtype(word.text) for word in words}
        listed.update(dtype for word in words for dtype in GROUPS.get(find_group(word.text) or "", ()))
        if not listed - {None} or not all(row.dtypes_complete for row in rows):
            continue
        ports = [port for side in SIDES for port in variants_of(opdef, side, name)]
        missing = {dtype: port for port in ports for dtype in port.dtypes if dtype not in listed and dtype in DTYPES}
        if missing:
            yield lints.README_DTYPE.at(
                words[0].position,
                f"the README leaves out {listing(sorted(missing))} for `{name}`, which the def has",
                f"add {listing(dtype.upper() for dtype in sorted(missing))}",
                [Related(missing[min(missing)].dtypes_position, f"the def has {min(missing)}")],
            ).among(f"the README leaves out {listing(sorted(missing))}, which the def has, for", f"`{name}`")
