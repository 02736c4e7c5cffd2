"""`opgen audit` over many operator folders, with the project's settings and baseline."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from opgen.adopt.audit.folder import audit_operator
from opgen.adopt.folders import OperatorFolder, find_folders
from opgen.commands.baseline import BaselineChoice, Sifted
from opgen.diagnostics import Finding
from opgen.diagnostics.grouping import grouped
from opgen.workspace.errors import CannotRun
from opgen.workspace.lints import lost_folder
from opgen.workspace.parallel import map_items
from opgen.workspace.settings import read_settings, settings_file_for


@dataclass(frozen=True)
class AuditResult:
    operators: int
    findings: list[Finding]
    """Those that the baseline does not hold, one for each cause."""
    sifted: Sifted

    def by_rule(self) -> list[tuple[str, int, int]]:
        """Each rule with its errors and warnings, the most frequent first."""
        errors = Counter(finding.rule for finding in self.findings if finding.severity == "error")
        totals = Counter(sorted(finding.rule for finding in self.findings))
        return [(rule, errors[rule], total - errors[rule]) for rule, total in totals.most_common()]


def audit(paths: Sequence[Path], config: Path | None, choice: BaselineChoice) -> AuditResult:
    """Raises CannotRun or BadInput. Files outside operator folders are passed over: hooks hand over such files."""
    for path in paths:
        if not path.exists():
            raise CannotRun(f"{path}: no such file or folder")
    baseline = choice.open("audit", paths[0])
    folders: dict[Path, OperatorFolder] = {}
    count = 0
    # Operators that share a file find its faults each, and the first of them keeps these.
    operator_of: dict[Finding, int] = {}
    for ignored, group in _by_ignored_rules(paths, config).items():
        lost: list[Path] = []
        added = [folder for folder in find_folders(group, lost.append) if folder.path.resolve() not in folders]
        folders |= {folder.path.resolve(): folder for folder in added}
        operators = [each for folder in added for each in folder.by_operator()]
        results = [list(map(lost_folder, lost)), *map_items(audit_operator, operators, "Auditing")]
        for number, findings in enumerate(results, count):
            for finding in findings:
                if finding.rule not in ignored:
                    operator_of.setdefault(finding, number)
        count += len(operators)
    if not folders and all(path.is_dir() for path in paths):
        raise CannotRun("found no operator folder", "an operator folder holds op_host, op_graph or op_kernel_aicpu")
    sifted = baseline.sift(sorted(operator_of), (folder.path for folder in folders.values()))
    by_operator: dict[int, list[Finding]] = {}
    for finding in sifted.new:
        by_operator.setdefault(operator_of[finding], []).append(finding)
    defined = sum(folder.count_operators() for folder in folders.values())
    return AuditResult(defined, [finding for each in by_operator.values() for finding in grouped(each)], sifted)


def _by_ignored_rules(paths: Sequence[Path], config: Path | None) -> dict[frozenset[str], list[Path]]:
    """What one project switches off stays on for the paths of another."""
    read = cache(read_settings)
    groups: dict[frozenset[str], list[Path]] = {}
    for path in paths:
        groups.setdefault(read(settings_file_for(path, config)).ignore, []).append(path)
    return groups
