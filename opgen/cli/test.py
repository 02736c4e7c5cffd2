"""`opgen test`."""

import textwrap
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from opgen.cli.options import BaselineOption, ConfigOption, SpecPaths, UpdateBaselineOption
from opgen.cli.output import note, print_findings
from opgen.diagnostics.wording import counted, listing
from opgen.workspace.errors import CannotRun

if TYPE_CHECKING:
    from opgen.runtime.outcomes import Outcome, Suite


def _tally(outcomes: "Iterable[Outcome]") -> str:
    counts = Counter[str](outcome.status for outcome in outcomes)
    statuses = ("failed", "passed", "skipped")
    return ", ".join(f"{counts[status]} {status}" for status in statuses if counts[status]) or "nothing to test"


def _print_suite(suite: "Suite", verbose: bool) -> None:
    print(f"{suite.spec}: {_tally(suite.outcomes)}")
    skipped: dict[str, list[str]] = {}
    warned: dict[str, list[str]] = {}
    for outcome in suite.outcomes:
        for warning in outcome.warnings:
            warned.setdefault(warning, []).append(outcome.name)
        if outcome.status == "failed":
            place = f" ({outcome.position.path}:{outcome.position.line})" if outcome.position else ""
            print(f"  FAILED {outcome.name}{place}\n{textwrap.indent(outcome.message, '    ')}")
        elif outcome.status == "skipped":
            skipped.setdefault(outcome.message, []).append(outcome.name)
        elif verbose:
            print(f"  passed {outcome.name}")
    for title, groups in (("skipped", skipped), ("warning for", warned)):
        for message, names in groups.items():
            print(f"  {title} {listing(names, len(names) if verbose else 3)}\n{textwrap.indent(message, '    ')}")


def command(
    paths: SpecPaths = None,
    native: Annotated[
        bool,
        typer.Option(
            "--native",
            help="Also compile the C++, kernels included, and run it on the CPU. Needs a C++17 compiler, but no CANN.",
        ),
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="With --native, also fail on untouched starters and on untested code.")
    ] = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the outcomes as JUnit XML.")] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="List the cases that pass too.")] = False,
    baseline: BaselineOption = None,
    update_baseline: UpdateBaselineOption = False,
    config: ConfigOption = None,
) -> None:
    """Run the cases of specs, and cases derived from them.

    The derived cases cover every row (a combination of dtypes and formats) of every SoC, a combination outside the
    rows, absent optional inputs, and scalar, empty, unknown and overflowing shapes. Only your own `cases` can show
    that a `value` is the formula that you meant. A spec's `reference` is executed.
    """
    from opgen.commands.baseline import BaselineChoice
    from opgen.commands.testing import run_tests, with_baseline, write_junit
    from opgen.workspace.discovery import find_specs

    if strict and not native:
        raise CannotRun("--strict judges what --native leaves untested", "add --native")
    if junit and junit.resolve().is_file() and junit.resolve().read_bytes()[:1] not in (b"", b"<"):
        raise CannotRun(f"--junit would overwrite {junit}", "give it the report's own name, as in --junit report.xml")
    specs = find_specs(paths, config)
    # A run without --native must not take the native failures for fixed.
    accepted = BaselineChoice(baseline, update_baseline).open_for_specs("test --native" if native else "test", specs)
    results, sifted = with_baseline(run_tests(specs, native, strict, config), accepted)
    for result in results:
        if result.errors:
            print_findings(result.errors)
        else:
            _print_suite(result.suite, verbose)
    outcomes = [outcome for result in results for outcome in result.suite.outcomes]
    done = sifted.summary(f"Tested {counted(len(results), 'spec')}")
    note(f"{done}: {_tally(outcomes)}.")
    if junit:
        write_junit(junit, results)
    raise typer.Exit(1 if any(outcome.status == "failed" for outcome in outcomes) else 0)
