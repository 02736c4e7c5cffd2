"""Warnings about where an operator goes. They depend on what the output folder is part of, so they are not cached."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from opgen.cann.builtins import builtin_apis, builtin_op_types
from opgen.cann.socs import RENAMED
from opgen.diagnostics import Finding, listing
from opgen.spec.lints import RENAMED_SOC
from opgen.workspace.analysis import Claim
from opgen.workspace.discovery import SpecFile
from opgen.workspace.files import read_text, shown
from opgen.workspace.lints import BUILTIN_NAME, STALE_CMAKE_API, STALE_CMAKE_SOCS, UNBUILT_CATEGORY

if TYPE_CHECKING:
    from opgen.adopt.readers.repo import Repo

_CANN_PACKAGE = re.compile(r"^\s*set\s*\(\s*PKG_NAME\s+(?:math|nn|cv|transformer)\s*\)", re.MULTILINE)
_GLOBBED_CATEGORY = re.compile(r"SOURCE_DIR}/(\w+)/\*\*/op_host/CMakeLists")
_PRESET_SOCS = re.compile(r'"ASCEND_COMPUTE_UNIT"\s*:\s*(?:\{[^{}]*?"value"\s*:\s*)?"([^"]*)"')
_CATEGORY_LIST = re.compile(r"\bset\s*\(\s*OPS?_CATEGORY_LIST\s([^)]*)\)")


class _Project(NamedTuple):
    """The CMake project that builds an output folder."""

    is_canns: bool
    categories: tuple[str, ...]
    """Those that its build lists. Empty where it has no such list."""
    prefix: tuple[str, ...]
    """The folders from its top down to the output folder."""

    def builds(self, folder: str) -> bool:
        category = "/".join((*self.prefix, *folder.split("/")[:-1]))
        return (
            not self.categories or category == "examples" or category.removeprefix("experimental/") in self.categories
        )


def _cmake(path: Path) -> str:
    """The text without its comments. Empty if the file is missing."""
    return re.sub("#.*", "", read_text(path))


def _project_around(out: Path) -> _Project | None:
    """Gives None if no build takes the output folder where it is. Its files are then meant to be copied elsewhere."""
    real = out.resolve()
    for top in (real, *real.parents[:2]):
        listed = _CATEGORY_LIST.search(_cmake(top / "cmake/variables.cmake"))
        categories, prefix = tuple(re.findall(r"[\w-]+", listed[1]) if listed else ()), real.relative_to(top).parts
        # ops-transformer and vllm-ascend add `attention` by itself, and pay no heed to the list.
        if globbed := _GLOBBED_CATEGORY.findall(_cmake(top / "cmake/func.cmake")):
            categories = tuple(dict.fromkeys(("attention", *globbed)))
        is_canns = bool(_CANN_PACKAGE.search(_cmake(top / "CMakeLists.txt")))
        if is_canns or categories:
            is_built = not prefix or prefix[0] in (*categories, "experimental", "examples")
            return _Project(is_canns, categories if is_built else (), prefix)
    return _Project(False, (), ()) if (real / "CMakeLists.txt").is_file() else None


def surroundings(claims: Iterable[tuple[SpecFile, Claim | None]]) -> Iterator[Finding]:
    """The warnings for each spec whose operator the project around its output folder would not build as meant."""
    project_of, repo_of = cache(_project_around), cache(_repo_around)
    for spec, claim in claims:
        if claim:
            project = project_of(spec.settings.out)
            findings = [*_unbuilt_category(claim, project, spec.settings.out), *_builtin_name(claim, project)]
            findings += _in_project(claim, spec.settings.out) if claim.socs else ()
            is_in_place = project and (project.categories or not project.prefix)
            if claim.built_for and is_in_place and (repo := repo_of(spec.settings.out)):
                findings += _in_registers(claim, repo, spec.settings.out)
            yield from (finding for finding in findings if finding.rule not in claim.ignored)


def _repo_around(out: Path) -> "Repo | None":
    """Imports the reader late, since most runs need none and it slows the start."""
    from opgen.adopt.readers.repo import repo_around

    return repo_around(out)


def _in_registers(claim: Claim, repo: "Repo", out: Path) -> Iterator[Finding]:
    """Compares with the repo's `ascendc_config.json` and operator list. opgen writes neither, so it only warns."""
    from opgen.adopt.audit.registers import check_registers

    findings = check_registers(repo, out / claim.folder, claim.op, claim.built_for, claim.position)
    return (finding.error_if(False) for finding in findings)


def without_unfit_advice(findings: Iterable[Finding], specs: Iterable[SpecFile]) -> list[Finding]:
    """Drops `renamed-soc` where the repo's build does not know the new name yet."""
    outs, repo_of = {str(spec.path): spec.settings.out for spec in specs}, cache(_repo_around)

    def is_unfit(finding: Finding) -> bool:
        repo = repo_of(outs[finding.path]) if finding.path in outs else None
        return bool(repo and any(repo.lacks(new) for new in RENAMED.values() if f"`{new}`" in finding.hint))

    return [finding for finding in findings if finding.rule != RENAMED_SOC.name or not is_unfit(finding)]


def _unbuilt_category(claim: Claim, project: _Project | None, out: Path) -> Iterator[Finding]:
    # A group of operators inside a category may add them itself.
    group = claim.folder.rpartition("/")[0]
    if group.endswith("/ops") and (out / group).with_name("op_host").is_dir():
        # The build knows the folder that the operator shares.
        return
    is_grouped = "/" in group and (out / group / "CMakeLists.txt").is_file()
    if project and not project.builds(claim.folder) and not (is_grouped and project.builds(group)):
        message = f"the repo's build does not look in the folder `{claim.folder}`, so the operator is never built"
        listed = listing(project.categories, len(project.categories))
        hint = f"set `category` to one that the repo's CMake files list: {listed}"
        yield UNBUILT_CATEGORY.at(claim.position, message, hint)


def _in_project(claim: Claim, top: Path) -> Iterator[Finding]:
    """The build files that msopgen writes name their SoCs, and compile no `op_api`."""
    presets = top / "CMakePresets.json"
    named = {soc for value in _PRESET_SOCS.findall(_cmake(presets)) for soc in value.split(";") if soc}
    if named and (missing := [soc for soc in claim.socs if soc not in named]):
        message = f"the project is not built for {listing(missing)}"
        yield STALE_CMAKE_SOCS.at(claim.position, message, f"add to `ASCEND_COMPUTE_UNIT` in {shown(presets)}")
    if claim.needs_own_api and (host := _cmake(top / "op_host/CMakeLists.txt")):
        steps = [] if claim.has_api else ["let opgen write `op_api`"]
        steps += [] if "op_api" in host else ["replace op_host/CMakeLists.txt with the one that `opgen init` writes"]
        if steps:
            message = f"the build derives the aclnn API from the def, but {claim.needs_own_api}"
            yield STALE_CMAKE_API.at(claim.position, message, ", and ".join(steps))


def _builtin_name(claim: Claim, project: _Project | None) -> Iterator[Finding]:
    """Without an API or a build of its own around it, an operator folder is taken to be meant for CANN's repos."""
    if project.is_canns if project else not claim.has_api:
        return
    hint = (
        f"choose another `op`, such as {claim.op}Custom; to replace CANN's, add `# opgen: ignore[{BUILTIN_NAME.name}]`"
    )
    if claim.has_api and f"aclnn{claim.op}" in builtin_apis():
        message = f"CANN has its own aclnn{claim.op}, whose callers may reach this one with other parameters"
        yield BUILTIN_NAME.at(claim.position, message, hint)
    elif claim.registers and claim.op in builtin_op_types():
        message = f"CANN has its own operator `{claim.op}`, which this one would replace in every graph"
        yield BUILTIN_NAME.at(claim.position, message, hint)
