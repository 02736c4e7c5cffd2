"""Times opgen's commands against their targets, then runs every bench_*.py beside this file.

A time is given in baselines. One baseline is a Python process that only imports opgen's four main libraries, and it
is timed before and after each run, so that the ratio holds on a slower or busier machine. The output is Markdown.
"""

import argparse
import compileall
import itertools
import json
import math
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import OPGEN, Measured, measure
from sample_specs import DTYPES, elementwise_spec, spec_with_rows

import opgen

HERE = Path(__file__).parent
ADD_V2 = (HERE.parent / "specs/add_v2.yaml").read_text(encoding="utf-8")
BASELINE = (sys.executable, "-c", "import yaml, jinja2, jsonschema, typer")
MANY = 1000
SCALE = 10
MOST_GROWTH = 11
BASELINES_PER_SIDE = 5
"""At least this many in all are timed before the runs of a row, and as many after."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    baselines: float
    cpu_baselines: float
    megabytes: float


def baseline_of(runs: int) -> Measured:
    results = [measure(BASELINE) for _ in range(runs)]
    seconds = statistics.median(result.seconds for result in results)
    return Measured(seconds, 0, statistics.median(result.cpu_seconds for result in results))


def median_ratio(times: Sequence[float], baselines: Sequence[float]) -> float:
    """Each time is compared with the baselines on either side of it."""
    around = map(statistics.mean, itertools.pairwise(baselines))
    return statistics.median(time / baseline for time, baseline in zip(times, around, strict=True))


def timed(command: Sequence[str | Path], cwd: Path, runs: int, prepare: Callable[[], object] = lambda: None) -> Timing:
    """The medians over `runs`."""
    between = math.ceil(BASELINES_PER_SIDE / runs)
    results, baselines = [], [baseline_of(between)]
    for _ in range(runs):
        prepare()
        results.append(measure(command, cwd))
        baselines.append(baseline_of(between))
    return Timing(
        statistics.median(result.seconds for result in results),
        median_ratio([each.seconds for each in results], [each.seconds for each in baselines]),
        median_ratio([each.cpu_seconds for each in results], [each.cpu_seconds for each in baselines]),
        max(result.megabytes for result in results),
    )


def row(work: str, timing: Timing | None, result: str, target: str = "", is_met: bool = True) -> str:
    verdict = "met" if is_met else "missed"
    times = (f"{timing.seconds:.2f}", f"{timing.cpu_baselines:.2f}") if timing else ("", "")
    cells = (work, *times, result, target, verdict if target else "")
    return f"| {' | '.join(cells)} |"


def in_baselines(work: str, timing: Timing, most: float) -> str:
    return row(work, timing, f"{timing.baselines:.2f} baselines", str(most), timing.baselines <= most)


def in_megabytes(timing: Timing, most: int) -> str:
    return row("its memory", None, f"{timing.megabytes:.0f} MB", str(most), timing.megabytes <= most)


def in_growth(work: str, small: Timing, large: Timing) -> str:
    growth = large.baselines / small.baselines
    return row(work, large, f"{growth:.1f} times the time", str(MOST_GROWTH), growth <= MOST_GROWTH)


class Project:
    def __init__(self, root: Path, specs: Sequence[str]) -> None:
        self.root = root
        (root / "specs").mkdir(parents=True)
        (root / "opgen.yaml").write_text("specs: specs\nsupport: support\n")
        for number, text in enumerate(specs):
            (root / f"specs/op_{number}.yaml").write_text(text, encoding="utf-8")

    @classmethod
    def of_size(cls, scratch: Path, count: int) -> "Project":
        return cls(scratch / f"specs-{count}", [elementwise_spec(number) for number in range(count)])

    def lint(self, runs: int) -> Timing:
        return timed([*OPGEN, "lint", "--no-cache"], self.root, runs)

    def generate(self, runs: int) -> Timing:
        def set_aside() -> None:
            # Deleting the last run's files would keep the disk busy during the next.
            if (self.root / "generated").exists():
                (self.root / "generated").rename(Path(tempfile.mkdtemp(dir=self.root), "generated"))

        return timed([*OPGEN, "generate", "--no-cache"], self.root, runs, set_aside)


def one_spec(scratch: Path, runs: int) -> Iterator[str]:
    project = Project(scratch / "add-v2", [ADD_V2])
    yield in_baselines("`lint` of one spec, no cache", project.lint(runs), 1.3)
    spec = project.root / "specs/op_0.yaml"
    one_row_less = ADD_V2.replace("- T: [bfloat16, ", "- T: [")
    assert one_row_less != ADD_V2
    versions = itertools.cycle([one_row_less, ADD_V2])
    measure([*OPGEN, "generate"], project.root)
    timing = timed([*OPGEN, "generate"], project.root, runs, lambda: spec.write_text(next(versions), encoding="utf-8"))
    yield in_baselines("`generate` of one spec after an edit", timing, 1.7)


def many_specs(scratch: Path, runs: int, quick: bool) -> Iterator[str]:
    project = Project.of_size(scratch, MANY)
    lint, generate = project.lint(runs), project.generate(runs)
    yield in_baselines(f"`lint` of {MANY:,} specs, no cache", lint, 10)
    yield in_baselines(f"`generate` of {MANY:,} specs, no cache", generate, 35)
    yield in_megabytes(generate, 300)
    check = [*OPGEN, "generate", "--check"]
    measure(check, project.root)
    yield in_baselines(f"`generate --check` of {MANY:,} unchanged specs", timed(check, project.root, runs + 2), 3)
    if not quick:
        larger = Project.of_size(scratch, SCALE * MANY)
        yield in_growth(f"`lint` of {SCALE * MANY:,} specs", lint, larger.lint(1))
        generate_more = larger.generate(1)
        yield in_growth(f"`generate` of {SCALE * MANY:,} specs", generate, generate_more)
        yield in_megabytes(generate_more, 500)


def many_rows(scratch: Path, runs: int) -> Iterator[str]:
    """From 100 rows, so that the rows and not the start-up make the difference."""
    few = Project(scratch / "few-rows", [spec_with_rows(1)]).generate(runs)
    many = Project(scratch / "many-rows", [spec_with_rows(SCALE)]).generate(runs)
    yield in_growth("`generate` of one spec, from 100 to 1,000 rows", few, many)


def msopgen(program: Path, scratch: Path, runs: int) -> Iterator[str]:
    def tensor(name: str) -> dict[str, object]:
        return {"name": name, "param_type": "required", "format": ["ND"] * 9, "type": DTYPES[:9]}

    operator = {"op": "AddV2", "input_desc": [tensor("x1"), tensor("x2")], "output_desc": [tensor("y")]}
    (scratch / "add_v2.json").write_text(json.dumps([operator]))
    # msopgen refuses input that others may write to.
    (scratch / "add_v2.json").chmod(0o600)
    command = [program, "gen", "-i", "add_v2.json", "-c", "ai_core-ascend910b", "-lan", "cpp", "-out", "msopgen"]
    timing = timed(command, scratch, runs, lambda: shutil.rmtree(scratch / "msopgen", ignore_errors=True))
    yield row("msopgen, one operator", timing, f"{timing.baselines:.2f} baselines")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--msopgen", type=Path, metavar="PATH", help="an installed msopgen program, to time it too")
    parser.add_argument("--quick", action="store_true", help="fewer runs, no 10,000 specs and no other benchmarks")
    arguments = parser.parse_args()
    short_runs, long_runs = (5, 1) if arguments.quick else (15, 3)
    # Otherwise every run might compile the package, or the baseline's libraries, again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    compileall.compile_dir(Path(opgen.__file__).parent, quiet=1)
    baseline = baseline_of(short_runs).seconds
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, one baseline = {baseline:.2f} s\n")
    print("| Work | Seconds | CPU, in baselines | Result | At most | |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["OPGEN_CACHE_DIR"] = str(scratch / "cache")
        for line in itertools.chain(
            one_spec(scratch, short_runs),
            many_specs(scratch, long_runs, arguments.quick),
            many_rows(scratch, long_runs),
            msopgen(arguments.msopgen.absolute(), scratch, short_runs) if arguments.msopgen else (),
        ):
            print(line, flush=True)
        failed = [] if arguments.quick else [path.name for path in sorted(HERE.glob("bench_*.py")) if not passes(path)]
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


def passes(benchmark: Path) -> bool:
    print(f"\n### {benchmark.name}\n", flush=True)
    return subprocess.run([sys.executable, benchmark]).returncode == 0


if __name__ == "__main__":
    main()
