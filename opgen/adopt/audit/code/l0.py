"""Compares the dtypes for which an L0 function launches the AI Core with the rows of the def.

The function chooses among lists of dtypes by SoC, and the lists are named after their SoCs. This goes by those names.
"""

import re
from collections.abc import Iterator

from opgen.adopt.audit.code import lints
from opgen.adopt.audit.code.subject import Subject
from opgen.adopt.readers.code.file import Call, CodeFile
from opgen.adopt.readers.records import Def
from opgen.cann.dtypes import DTYPE_BY_ENUM
from opgen.cann.socs import current_name
from opgen.diagnostics import Finding, Related
from opgen.diagnostics.wording import listing

_LAUNCH = re.compile(r"ADD_TO_LAUNCHER_LIST_AICORE\s*\(")
_LIST = re.compile(r"(?:initializer_list|vector)\s*<\s*(?:\w+::)?DataType\s*>\s*(\w+)\s*=?\s*\{")
_PLAIN_WORDS = re.compile(r"AI_?CORE|ASCEND|D?TYPES?|SUPPORT(?:ED)?|LIST|_")
_SOC_OF_WORD = {
    "950": "ascend950",
    "REGBASE": "ascend950",
    "ARCH3510": "ascend950",
    "91095": "ascend950",
    "910B": "ascend910b",
    "91093": "ascend910_93",
    "310P": "ascend310p",
    "310B": "ascend310b",
}


def check_l0(subject: Subject) -> Iterator[Finding]:
    if (opdef := subject.opdef) is None:
        return
    for file in (file for file in subject.folder.api if file.mentions("ADD_TO_LAUNCHER_LIST_AICORE")):
        if {call.arguments[0].text for call in file.calls(_LAUNCH) if call.arguments} == {opdef.op}:
            yield from _check_lists(file, opdef)


def _check_lists(file: CodeFile, opdef: Def) -> Iterator[Finding]:
    lists = [each for each in file.calls(_LIST) if "CPU" not in each.match[1].upper()]
    for listed in (each for each in lists if len(re.findall(rf"\b{each.match[1]}\b", file.code)) > 1):
        socs = _socs_of(listed, opdef, is_only=len(lists) == 1)
        served = {dtype for soc in socs for port in opdef.socs[soc].ports for dtype in port.dtypes}
        enums = (item.text.rpartition(":")[2] for item in listed.arguments)
        dtypes = dict.fromkeys(DTYPE_BY_ENUM[enum].name for enum in enums if enum in DTYPE_BY_ENUM)
        if served and (lacking := [dtype for dtype in dtypes if dtype not in served]):
            message = f"`{listed.match[1]}` sends {listing(lacking)} to the AI Core, "
            message += f"but no port of `{opdef.op}` has a row for that on {listing(socs)}"
            hint = "add the rows to the def, or take the dtype out of the list"
            related = [Related(opdef.socs[socs[0]].position, "the def")]
            yield lints.L0_DTYPE_WITHOUT_ROW.at(listed.position, message, hint, related)


def _socs_of(listed: Call, opdef: Def, is_only: bool) -> list[str]:
    """A list that names no SoC is for all if it is the only one. One that names anything else is left alone."""
    word = _PLAIN_WORDS.sub("", listed.match[1].upper())
    if not word and is_only:
        return list(opdef.socs)
    return [soc for soc in opdef.socs if current_name(soc) == _SOC_OF_WORD.get(word)]
