"""Times `opgen audit` and `opgen import` on CANN's operator repos, and measures what the import adopts.

OPGEN_CANN_SOURCES names the folder that holds checkouts of ops-math and ops-nn. They are only read.
"""

import json
import os
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from measure import OPGEN, Measured, measure

from opgen.commands.importing import importable_folders
from opgen.spec.write import dump_spec

REPOS = ("ops-math", "ops-nn")
MOST_SECONDS = {"audit": 30, "import": 60}
MOST_MEGABYTES = {"audit": 300, "import": 500}


def _run(*arguments: str | Path) -> Measured:
    # Both commands exit 1 where they have findings.
    return measure([*OPGEN, *arguments], statuses=(0, 1))


def _lines_without_prose(spec: Path) -> int:
    document: dict[str, Any] = yaml.load(spec.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    for key in ("summary", "description"):
        document.pop(key, None)
    for section in ("inputs", "outputs", "attrs"):
        for entry in document.get(section, {}).values():
            entry.pop("doc", None)
    return dump_spec(document).count("\n")


def _adopted_kinds(specs: list[Path]) -> Iterator[str]:
    for record in filter(Path.exists, (spec.with_suffix(".adopted.json") for spec in specs)):
        files = json.loads(record.read_text(encoding="utf-8"))["files"]
        yield from (entry["kind"].partition("/")[0] for path, entry in files.items() if not path.endswith(".ini"))


def report_adoption(repos: list[Path], specs: Path) -> None:
    folders = [folder for folder in importable_folders(repos) if folder.defs]
    present = {
        "def": sum(len(folder.defs) for folder in folders),
        "proto": sum(len(folder.protos) for folder in folders),
        "binary": sum(len(paths) for folder in folders for paths in folder.binaries.values()),
    }
    every = list(specs.rglob("*.yaml"))
    wanted = {specs / folder.path.relative_to(repos[0].parent).with_suffix(".yaml") for folder in folders}
    with_def = [spec for spec in every if spec in wanted]
    adopted = Counter(_adopted_kinds(with_def))
    for kind, total in present.items():
        print(f"{kind:<7} {adopted[kind]:>5} of {total} adopted ({adopted[kind] / total:.1%})")
    lengths = [_lines_without_prose(spec) for spec in with_def]
    print(f"specs   {len(lengths):>5}, with a median of {statistics.median(lengths):g} lines without prose")
    print(f"specs   {len(every) - len(with_def):>5} more, for operators without an AI Core def")


def main() -> int:
    if "OPGEN_CANN_SOURCES" not in os.environ:
        print("Skipped: set OPGEN_CANN_SOURCES to the folder that holds ops-math and ops-nn.")
        return 0
    repos = [Path(os.environ["OPGEN_CANN_SOURCES"], name) for name in REPOS]
    with tempfile.TemporaryDirectory() as scratch:
        imports = [_run("import", repo, "--out", Path(scratch, repo.name)) for repo in repos]
        results = {
            "audit": _run("audit", *repos),
            "import": Measured(sum(each.seconds for each in imports), max(each.megabytes for each in imports)),
        }
        for name, result in results.items():
            limits = f"at most {MOST_SECONDS[name]} s and {MOST_MEGABYTES[name]} MB"
            print(f"{name:<7} {result.seconds:>5.1f} s  {result.megabytes:>4.0f} MB  ({limits})")
        report_adoption(repos, Path(scratch))
    return any(
        each.seconds > MOST_SECONDS[name] or each.megabytes > MOST_MEGABYTES[name] for name, each in results.items()
    )


if __name__ == "__main__":
    sys.exit(main())
