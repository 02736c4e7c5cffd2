"""A def may name a chip that is newer than opgen. Its spec then switches `unknown-soc` off where it names that SoC."""

from collections.abc import Iterator

from opgen.adopt.readers.records import Def
from opgen.cann.socs import CURRENT_SOCS, find_soc
from opgen.diagnostics import Finding, did_you_mean
from opgen.spec.edit import SpecText
from opgen.spec.lints import UNKNOWN_SOC
from opgen.spec.loader import load_spec


def unknown_socs(definition: Def) -> Iterator[Finding]:
    """A warning for each SoC of the def that opgen does not know."""
    for soc in dict.fromkeys((*definition.socs, *filter(None, definition.hccl_servers))):
        if not find_soc(soc):
            position = definition.socs[soc].position if soc in definition.socs else definition.position
            message = f"`{soc}` is not a SoC that opgen knows, and the spec has it all the same"
            hint = did_you_mean(soc, CURRENT_SOCS, "check its spelling")
            yield UNKNOWN_SOC.at(position, message, hint).error_if(False)


def allowing_unknown_socs(text: str) -> str:
    findings = load_spec(text.encode(), "").findings
    return SpecText(text.encode()).ignoring(each for each in findings if each.rule == UNKNOWN_SOC.name).decode()
