"""Compares the dtypes for which an L0 function launches the AI Core with the rows of the def.

The function chooses among lists of dtypes by SoC, and the lists are named after their SoCs. This goes by those names.
"""

import re
from collections.abc import Iterator, Mapping

from opgen.adopt.audit.binary_rows import has_binary_for
from opgen.adopt.audit.code import lints
from opgen.adopt.audit.code.subject import Subject
from opgen.adopt.readers.code.file import Call
from opgen.adopt.readers.code.folder import CodeFolder
from opgen.adopt.readers.code.launches import launches_in
from opgen.adopt.readers.records import BinaryFile, Def
from opgen.cann.dtypes import DTYPE_BY_ENUM
from opgen.cann.socs import current_name
from opgen.diagnostics import Finding, Related
from opgen.diagnostics.wording import listing

_LIST = re.compile(r"(?:initializer_list|vector)\s*<\s*(?:\w+::)?DataType\s*>\s*(\w+)\s*=?\s*\{")
_ASKS_FOR_SOC = ("IsRegBase", "GetSocVersion", "GetCurNpuArch")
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


def check_l0(subject: Subject, binaries: Mapping[str, BinaryFile]) -> Iterator[Finding]:
    if (opdef := subject.opdef) is None:
        return
    for listed, socs in _lists(subject.folder, opdef):
        served = {dtype for soc in socs for port in opdef.socs[soc].ports for dtype in port.dtypes}
        for dtype in (dtype for dtype in _dtypes_in(listed) if served and dtype not in served):
            sends, where = f"`{listed.match[1]}` sends", listing(socs)
            message = f"{sends} {dtype} to the AI Core, but no port of `{opdef.op}` has a row for that on {where}"
            summary = f"{sends} dtypes to the AI Core for which `{opdef.op}` has no row on {where}:"
            hint = "add the rows to the def, or take the dtype out of the list"
            related = [Related(opdef.socs[socs[0]].position, "the def")]
            # The launch looks among the binaries, which a binary.json may build beyond the def's rows.
            is_built = all(soc in binaries and has_binary_for(binaries[soc], dtype) for soc in socs)
            finding = lints.L0_DTYPE_WITHOUT_ROW.at(listed.position, message, hint, related)
            is_refused = "ascend950" not in map(current_name, socs) and _api_keeps_for_950(subject.folder, dtype)
            yield finding.error_if(not is_built and not is_refused).among(summary, dtype)


def _api_keeps_for_950(folder: CodeFolder, dtype: str) -> bool:
    """Whether the aclnn API has the dtype only in lists for ascend950. A list for an older SoC may serve others too."""
    lists = (each for file in folder.api if not any(launches_in(file)) for each in file.calls(_LIST))
    names = [each.match[1].upper().replace("_", "") for each in lists if dtype in _dtypes_in(each)]
    socs = [{soc for word, soc in _SOC_OF_WORD.items() if word in name} for name in names]
    return bool(socs) and all(each == {"ascend950"} for each in socs)


def dtypes_launched(folder: CodeFolder, opdef: Def, soc: str) -> set[str]:
    """The dtypes that the L0 function is known to send to the AI Core on that SoC."""
    return {dtype for listed, socs in _lists(folder, opdef) if soc in socs for dtype in _dtypes_in(listed)}


def _lists(folder: CodeFolder, opdef: Def) -> Iterator[tuple[Call, list[str]]]:
    """Each list that is in use, with the def's SoCs that it is for, in the files that launch only this operator."""
    for file in folder.api:
        if {launch.arguments[0].text for launch in launches_in(file)} != {opdef.op}:
            continue
        lists = [each for each in file.calls(_LIST) if "CPU" not in each.match[1].upper()]
        is_for_all = len(lists) == 1 and not file.mentions(*_ASKS_FOR_SOC)
        for listed in (each for each in lists if len(re.findall(rf"\b{each.match[1]}\b", file.code)) > 1):
            if word := _PLAIN_WORDS.sub("", listed.match[1].upper()):
                yield listed, [soc for soc in opdef.socs if current_name(soc) == _SOC_OF_WORD.get(word)]
            elif is_for_all:
                yield listed, list(opdef.socs)


def _dtypes_in(listed: Call) -> list[str]:
    enums = (item.text.rpartition(":")[2] for item in listed.arguments)
    return list(dict.fromkeys(DTYPE_BY_ENUM[enum].name for enum in enums if enum in DTYPE_BY_ENUM))
