"""`opgen audit` over many operator folders, with the project's settings and baseline."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

from opgen.adopt.audit.folder import audit_folder
from opgen.adopt.folders import OperatorFolder, find_folders
from opgen.commands.audit_baseline import Baseline, read_baseline
from opgen.diagnostics import Finding
from opgen.workspace.errors import CannotRun
from opgen.workspace.files import shown
from opgen.workspace.lints import lost_folder
from opgen.workspace.parallel import map_items
from opgen.workspace.settings import read_settings, settings_file_for, settings_files_above

BASELINE_NAME = "opgen-baseline.json"


@dataclass(frozen=True)
class AuditResult:
    folders: int
    findings: list[Finding]
    """Those that the baseline does not hold."""
    accepted: int = 0
    fixed: int = 0
    """Entries of the baseline, in the audited folders, that no longer occur."""

    def by_rule(self) -> list[tuple[str, int, int]]:
        """Each rule with its errors and warnings, the most frequent first."""
        errors = Counter(finding.rule for finding in self.findings if finding.severity == "error")
        totals = Counter(sorted(finding.rule for finding in self.findings))
        return [(rule, errors[rule], total - errors[rule]) for rule, total in totals.most_common()]


def audit(
    paths: Sequence[Path], config: Path | None = None, baseline_path: Path | None = None, update: bool = False
) -> AuditResult:
    """Raises CannotRun or BadInput. Files outside operator folders are passed over: hooks hand over such files."""
    for path in paths:
        if not path.exists():
            raise CannotRun(f"{path}: no such file or folder")
    baseline = _baseline(paths[0], baseline_path, update)
    folders: dict[Path, OperatorFolder] = {}
    found: set[Finding] = set()
    for ignored, group in _by_ignored_rules(paths, config).items():
        lost: list[Path] = []
        added = [folder for folder in find_folders(group, lost.append) if folder.path.resolve() not in folders]
        folders |= {folder.path.resolve(): folder for folder in added}
        results = chain(map(lost_folder, lost), *map_items(audit_folder, added, "Auditing"))
        found.update(finding for finding in results if finding.rule not in ignored)
    if not folders and all(path.is_dir() for path in paths):
        raise CannotRun("found no operator folder", "an operator folder holds op_host, op_graph or op_kernel_aicpu")
    findings = sorted(found)
    count = sum(len(folder.by_operator()) for folder in folders.values())
    if baseline is None:
        return AuditResult(count, findings)
    audited = [folder.path for folder in folders.values()]
    if update:
        baseline.update(findings, audited)
        return AuditResult(count, [], len(findings))
    new = baseline.new_among(findings)
    fixed = baseline.within(audited) - Counter(map(baseline.key, findings))
    return AuditResult(count, new, len(findings) - len(new), fixed.total())


def _by_ignored_rules(paths: Sequence[Path], config: Path | None) -> dict[frozenset[str], list[Path]]:
    """What one project switches off stays on for the paths of another."""
    read = cache(read_settings)
    groups: dict[frozenset[str], list[Path]] = {}
    for path in paths:
        groups.setdefault(read(settings_file_for(path, config)).ignore, []).append(path)
    return groups


def _baseline(start: Path, given: Path | None, update: bool) -> Baseline | None:
    nearest = settings_files_above(start if start.is_dir() else start.parent, BASELINE_NAME)
    path = given or Path(shown(nearest[0]) if nearest else BASELINE_NAME)
    if path.exists():
        return read_baseline(path)
    if given and not update:
        raise CannotRun(f"{path}: no such baseline", "write it with --update-baseline")
    return Baseline(path, Counter()) if update else None
