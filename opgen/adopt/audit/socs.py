"""Compares the SoCs of the def, the config folders and CMakeLists.txt, and the section of a simplified_key.ini."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from opgen.adopt.audit import lints
from opgen.adopt.readers.records import Def, IniFile
from opgen.adopt.readers.repo import Repo
from opgen.cann.socs import CURRENT_SOCS, RENAMED, SOCS, arch_of
from opgen.diagnostics import Finding, Position, Related, did_you_mean, listing
from opgen.spec.lints import RENAMED_SOC, UNKNOWN_SOC

Named = Mapping[str, Position]
"""SoCs, with where a file names each."""


def check_soc_names(named: Named, repo: Repo | None) -> Iterator[Finding]:
    """A name that the repo's build knows is accepted, and a new name is advised only if the build knows that."""
    for soc, position in named.items():
        renamed = RENAMED.get(soc)
        if soc not in SOCS and not (repo and soc in repo.socs):
            message = f"`{soc}` is not a SoC"
            yield UNKNOWN_SOC.at(position, message, did_you_mean(soc, (repo and repo.socs) or SOCS)).among(message, "")
        elif renamed and not (repo and repo.lacks(renamed)):
            message = f"`{soc}` is now called `{renamed}`"
            yield RENAMED_SOC.at(position, message, f"write `{renamed}`").among(message, "")


def _the_def_has(added: Named) -> list[Related]:
    return [Related(next(iter(added.values())), f"the def adds {listing(added)}")]


def check_config_folders(added: Named, folders: Named) -> Iterator[Finding]:
    unconfigured = [soc for soc in added if soc not in folders]
    for soc, position in folders.items():
        if soc not in added:
            message = f"`config/{soc}` is never built: the def adds only {listing(sorted(added))}"
            hint = f'add `AddConfig("{soc}")` to the def, or rename or remove the folder'
            # Where the folder's name is the wrong one, the build derives a binary for every row of the def.
            is_def_wrong = soc in CURRENT_SOCS and (
                len(unconfigured) == len(added) or any(other not in CURRENT_SOCS for other in unconfigured)
            )
            finding = lints.SOC_MISMATCH.at(position, message, hint, _the_def_has(added))
            yield finding.error_if(is_def_wrong).among(
                f"the def adds only {listing(sorted(added))}, so these are never built:", f"`config/{soc}`"
            )


def check_cmake(added: Named, listed: Named, host: Path, repo: Repo | None) -> Iterator[Finding]:
    if surplus := [soc for soc in listed if soc not in added]:
        message = f"CMakeLists.txt lists {listing(surplus)}, which the def does not add"
        finding = lints.SOC_MISMATCH.at(listed[surplus[0]], message, "list the same SoCs in both", _the_def_has(added))
        yield finding.error_if(False)
    for soc, position in added.items():
        if soc not in listed:
            finding = lints.SOC_MISMATCH.at(
                next(iter(listed.values())),
                f"CMakeLists.txt does not list {soc}, which the def adds",
                f"add {soc}, with `{arch_of(soc)}` as its tiling folder",
                [Related(position, "added here")],
            )
            is_built = soc in SOCS and not (repo and repo.lacks(soc))
            has_own_tiling = is_built and any((host / arch_of(soc)).glob("*_tiling*.cpp"))
            yield finding.error_if(has_own_tiling).among("CMakeLists.txt does not list SoCs that the def adds:", soc)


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
        yield finding.error_if(any(mode != "0" for mode in section.values.values()))
