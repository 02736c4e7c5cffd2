"""Compares the SoCs of the def, the config folders and CMakeLists.txt, and the section of a simplified_key.ini."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from opgen.adopt.audit import lints
from opgen.adopt.audit.common import error_if
from opgen.adopt.readers.records import Def, IniFile
from opgen.cann.socs import RENAMED, SOCS, arch_of
from opgen.diagnostics import Finding, Position, Related, did_you_mean, listing
from opgen.spec.lints import RENAMED_SOC, UNKNOWN_SOC

Named = Mapping[str, Position]
"""SoCs, with where a file names each."""


def check_soc_names(named: Named) -> Iterator[Finding]:
    for soc, position in named.items():
        if soc not in SOCS:
            yield UNKNOWN_SOC.at(position, f"`{soc}` is not a SoC", did_you_mean(soc, SOCS))
        elif renamed := RENAMED.get(soc):
            yield RENAMED_SOC.at(position, f"`{soc}` is now called `{renamed}`", f"write `{renamed}`")


def _the_def_has(added: Named) -> list[Related]:
    return [Related(next(iter(added.values())), f"the def adds {listing(added)}")]


def check_config_folders(added: Named, folders: Named) -> Iterator[Finding]:
    for soc, position in folders.items():
        if soc not in added:
            message = f"`config/{soc}` is never built: the def adds only {listing(sorted(added))}"
            hint = f'add `AddConfig("{soc}")` to the def, or rename or remove the folder'
            yield lints.SOC_MISMATCH.at(position, message, hint, _the_def_has(added))


def check_cmake(added: Named, listed: Named, host: Path) -> Iterator[Finding]:
    if surplus := [soc for soc in listed if soc not in added]:
        message = f"CMakeLists.txt lists {listing(surplus)}, which the def does not add"
        finding = lints.SOC_MISMATCH.at(listed[surplus[0]], message, "list the same SoCs in both", _the_def_has(added))
        yield error_if(False, finding)
    for soc, position in added.items():
        if soc not in listed:
            finding = lints.SOC_MISMATCH.at(
                next(iter(listed.values())),
                f"CMakeLists.txt does not list {soc}, which the def adds",
                f"add it, with `{arch_of(soc)}` as its tiling folder",
                [Related(position, "added here")],
            )
            has_own_tiling = soc in SOCS and any((host / arch_of(soc)).glob("*_tiling*.cpp"))
            yield error_if(has_own_tiling, finding)


def check_ini(defs: list[Def], ini: IniFile) -> Iterator[Finding]:
    if any(section.name == opdef.op for section in ini.sections for opdef in defs):
        return
    for section in ini.sections:
        finding = lints.INI_SECTION_MISMATCH.at(
            section.position,
            f"the section is for `{section.name}`, but the operator is `{defs[0].op}`",
            f"write `[{defs[0].op}]`",
            [Related(defs[0].position, "registered here")],
        )
        yield error_if(any(mode != "0" for mode in section.values.values()), finding)
