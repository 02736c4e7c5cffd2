"""Times opgen's commands against their targets, then runs every bench_*.py beside this file.

A time is given in baselines. One baseline is a Python process that only imports opgen's four main libraries, and it
is timed before and after each run, so that the ratio holds on a slower or busier machine.
"""

import argparse
import compileall
import itertools
import json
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

from measure import OPGEN, measure

import opgen

HERE = Path(__file__).parent
ADD_V2 = (HERE.parent / "specs/add_v2.yaml").read_text(encoding="utf-8")
BASELINE = (sys.executable, "-c", "import yaml, jinja2, jsonschema, typer")
MANY = 1000
SCALE = 10
MOST_GROWTH = 11
MOST_MEGABYTES = 300
DTYPES = ["float16", "float32", "bfloat16", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32"]


@dataclass(frozen=True)
class Timing:
    seconds: float
    baselines: float
    megabytes: float


def timed(command: Sequence[str | Path], cwd: Path, runs: int, prepare: Callable[[], object] = lambda: None) -> Timing:
    """The medians over `runs`."""
    results, baselines = [], [measure(BASELINE).seconds]
    for _ in range(runs):
        prepare()
        results.append(measure(command, cwd))
        baselines.append(measure(BASELINE).seconds)
    around = map(statistics.mean, itertools.pairwise(baselines))
    return Timing(
        statistics.median(result.seconds for result in results),
        statistics.median(result.seconds / baseline for result, baseline in zip(results, around, strict=True)),
        max(result.megabytes for result in results),
    )


def row(work: str, timing: Timing, result: str, target: str = "", is_met: bool = True) -> str:
    return f"| {work} | {timing.seconds:.2f} | {result} | {target} | {'' if is_met else 'missed'} |"


def in_baselines(work: str, timing: Timing, most: float) -> str:
    return row(work, timing, f"{timing.baselines:.2f} baselines", str(most), timing.baselines <= most)


def in_growth(work: str, small: Timing, large: Timing) -> str:
    growth = large.baselines / small.baselines
    return row(work, large, f"{growth:.1f} times the time", str(MOST_GROWTH), growth <= MOST_GROWTH)


class Project:
    def __init__(self, root: Path, specs: Sequence[str]) -> None:
        self.root = root
        (root / "specs").mkdir(parents=True)
        (root / "opgen.yaml").write_text("specs: specs\n")
        for number, text in enumerate(specs):
            (root / f"specs/op_{number}.yaml").write_text(text, encoding="utf-8")

    @classmethod
    def of_copies(cls, scratch: Path, count: int) -> "Project":
        copies = [ADD_V2.replace("AddV2", f"Add{n}").replace("add_v2", f"add{n}") for n in range(count)]
        return cls(scratch / f"copies-{count}", copies)

    def lint(self, runs: int) -> Timing:
        return timed([*OPGEN, "lint", "--no-cache"], self.root, runs)

    def generate(self, runs: int) -> Timing:
        def clear() -> None:
            shutil.rmtree(self.root / "generated", ignore_errors=True)

        return timed([*OPGEN, "generate", "--no-cache"], self.root, runs, clear)


def one_spec(scratch: Path, runs: int) -> Iterator[str]:
    project = Project.of_copies(scratch, 1)
    yield in_baselines("`lint` of one spec, no cache", project.lint(runs), 1.0)
    spec = project.root / "specs/op_0.yaml"
    text = spec.read_text(encoding="utf-8")
    versions = itertools.cycle([text.replace("- T: [bfloat16, ", "- T: ["), text])
    assert "- T: [bfloat16, " in text
    measure([*OPGEN, "generate"], project.root)
    timing = timed([*OPGEN, "generate"], project.root, runs, lambda: spec.write_text(next(versions), encoding="utf-8"))
    yield in_baselines("`generate` of one spec after an edit", timing, 1.3)


def many_specs(scratch: Path, runs: int, quick: bool) -> Iterator[str]:
    project = Project.of_copies(scratch, MANY)
    lint, generate = project.lint(runs), project.generate(runs)
    yield in_baselines(f"`lint` of {MANY:,} specs, no cache", lint, 10)
    yield in_baselines(f"`generate` of {MANY:,} specs, no cache", generate, 25)
    memory = f"{generate.megabytes:.0f} MB"
    yield row("its memory", generate, memory, str(MOST_MEGABYTES), generate.megabytes <= MOST_MEGABYTES)
    check = [*OPGEN, "generate", "--check"]
    measure(check, project.root)
    yield in_baselines(f"`generate --check` of {MANY:,} unchanged specs", timed(check, project.root, runs + 2), 3)
    if not quick:
        larger = Project.of_copies(scratch, SCALE * MANY)
        yield in_growth(f"`lint` of {SCALE * MANY:,} specs", lint, larger.lint(1))
        yield in_growth(f"`generate` of {SCALE * MANY:,} specs", generate, larger.generate(1))


def many_rows(scratch: Path, runs: int) -> Iterator[str]:
    """From 100 rows, so that the rows and not the start-up make the difference."""

    def spec(third: Sequence[str]) -> str:
        ports = {"a": DTYPES, "b": DTYPES, "c": third}
        inputs = "".join(f"  {name}: {{dtype: [{', '.join(dtypes)}]}}\n" for name, dtypes in ports.items())
        return f"op: Rows\ninputs:\n{inputs}outputs:\n  y: {{dtype: float32, shape: a.shape}}\nsocs: [ascend950]\n"

    few = Project(scratch / "few-rows", [spec(DTYPES[:1])]).generate(runs)
    many = Project(scratch / "many-rows", [spec(DTYPES)]).generate(runs)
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
    short_runs, long_runs = (3, 1) if arguments.quick else (11, 3)
    # As an install does. Otherwise every run might compile the package again.
    compileall.compile_dir(Path(opgen.__file__).parent, quiet=1)
    baseline = statistics.median(measure(BASELINE).seconds for _ in range(short_runs))
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, one baseline = {baseline:.2f} s\n")
    print("| Work | Seconds | Result | At most | |\n|---|---|---|---|---|")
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
    print(f"\n{benchmark.name}\n", flush=True)
    return subprocess.run([sys.executable, benchmark]).returncode == 0


if __name__ == "__main__":
    main()
