"""`opgen test --native`: compiles and runs the C++ of many specs. It writes only to the cache."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait
from contextlib import contextmanager
from pathlib import Path

from opgen.commands.native_sources import sources_of
from opgen.diagnostics import Finding
from opgen.native.checks import Check, checks_of
from opgen.native.compiler import NoCompiler
from opgen.native.toolchain import Toolchain, core_count, open_toolchain
from opgen.runtime.outcomes import Outcome
from opgen.spec.model import Operator
from opgen.workspace.cache import cache_folder
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput, CannotRun
from opgen.workspace.files import shown
from opgen.workspace.progress import track

_FIRST_STEP_SECONDS = 0.5


def native_outcomes(specs: Sequence[tuple[SpecFile, Operator]], config: Path | None = None) -> list[list[Outcome]]:
    """One list for each spec. Raises CannotRun where there is no compiler."""
    with native_toolchain() as toolchain:
        return _run(specs, config, toolchain)


@contextmanager
def native_toolchain(needed_by: str = "--native") -> Iterator[Toolchain]:
    try:
        with open_toolchain(cache_folder() / "native") as toolchain:
            yield toolchain
    except NoCompiler as error:
        raise CannotRun(f"{needed_by} needs a C++17 compiler, but {error}", error.hint) from error


def _run(specs: Sequence[tuple[SpecFile, Operator]], config: Path | None, toolchain: Toolchain) -> list[list[Outcome]]:
    outcomes: list[list[Outcome]] = [[] for _ in specs]
    # These threads mostly wait for the toolchain, which keeps to one job for each core.
    threads = ThreadPoolExecutor(2 * core_count())
    try:
        running = []
        for index, (spec, op) in enumerate(specs):
            try:
                running += [(index, threads.submit(check, toolchain)) for check in _checks(spec, op, config)]
            except BadInput as error:
                outcomes[index] += map(_failure, error.findings)
        list(track(_steps([future for _, future in running]), len(running) + 1, "Compiling"))
        for index, future in running:
            outcomes[index] += future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        toolchain.stop()
        threads.shutdown()
    return [found or [Outcome("native", "skipped", "the spec yields no C++")] for found in outcomes]


def _steps(futures: list[Future[list[Outcome]]]) -> Iterator[object]:
    """The progress bar's steps: a short wait, so that it shows before a long build ends, and then each check."""
    yield wait(futures, _FIRST_STEP_SECONDS)
    yield from (future.result() for future in as_completed(futures))


def _failure(finding: Finding) -> Outcome:
    return Outcome("native/generate", "failed", f"{finding.message}\nhint: {finding.hint}", position=finding.position)


def _checks(spec: SpecFile, op: Operator, config: Path | None) -> list[Check]:
    command = ["opgen", "run", shown(spec.path), *(["--config", str(config)] if config else [])]
    return checks_of(*sources_of(spec, op), command)
