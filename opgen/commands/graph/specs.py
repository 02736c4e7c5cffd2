"""The project's specs that a model may need, and those that `--fuse` adds."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from opgen.cann.names import snake_case
from opgen.diagnostics import Finding, Position
from opgen.graph.composing import composed_spec
from opgen.graph.lints import GROUP_NOT_WRITTEN
from opgen.graph.model import Model
from opgen.graph.patterns import Pattern
from opgen.graph.steps import Graph
from opgen.kernels.plan import kernels_of
from opgen.spec.loader import load_spec
from opgen.spec.model import Operator
from opgen.spec.write import dump_spec
from opgen.workspace.discovery import SpecFile, find_projects
from opgen.workspace.files import read_file, write_atomically
from opgen.workspace.record import digest
from opgen.workspace.settings import read_settings, settings_file_for

_OP_TYPE = re.compile(r"^op: *['\"]?(\w+)", re.MULTILINE)


class ProjectSpecs:
    """Loads the specs whose text names one of the model's operators.

    They come from the project around the model, or else from the one around the current folder.
    """

    def __init__(self, model: Model, config: Path | None) -> None:
        """Raises BadInput and CannotRun."""
        file = settings_file_for(model.path, config)
        self.settings = read_settings(file)
        has_specs = file is not None or self.settings.specs[0].is_dir()
        files = [spec for project in find_projects(None, file) for spec in project.specs] if has_specs else []
        self._op_types: dict[Path, list[str]] = {}
        self.loaded: list[tuple[SpecFile, Operator]] = []
        self.errors: list[Finding] = []
        """Those of the specs that name one of the model's operators, but cannot be read."""
        wanted = {node.op for node in model.nodes}
        for spec in files:
            data = spec.read()
            # In any encoding that a spec may have, an op type is its ASCII letters, perhaps with zeros between them.
            text = data.decode("ascii", "ignore").replace("\0", "")
            self._op_types[spec.path.resolve()] = _OP_TYPE.findall(text)
            if not wanted.isdisjoint(re.findall(r"\w+", text)):
                loaded = spec.load(data)
                self.loaded += [(spec, loaded.op)] if loaded.op else []
                self.errors += () if loaded.op else (each for each in loaded.findings if each.severity == "error")

    def op_types(self, but_for: Path | None) -> set[str]:
        """The op types of the project's specs, except in a folder that an earlier `--fuse` may have filled."""
        folder = but_for and but_for.resolve()
        return {op for path, ops in self._op_types.items() for op in ops if path.parent != folder}


def _starter_clause(op: Operator) -> str:
    kernels = kernels_of(op)
    reasons = (error.reason for soc, error in kernels.obstacles.items() if soc not in kernels.plans)
    return next((f", whose kernel is a starter: {reason}" for reason in reasons), "")


def write_fused(graph: Graph, patterns: Sequence[Pattern], folder: Path) -> Iterator[str | Finding]:
    """A note for each spec, or why it was not written. A file that is there already is never replaced."""
    for pattern in patterns:
        # The paths under `uses` lead through it.
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{snake_case(pattern.op)}.yaml"
        data = dump_spec(composed_spec(graph, pattern, folder)).encode()
        existing, loaded = read_file(path), load_spec(data, str(path))
        subject = f"group {pattern.groups[0].number}"
        if existing is not None and digest(existing) != digest(data):
            hint = "remove it to have it written again, or choose another folder"
            yield GROUP_NOT_WRITTEN.at(Position(str(path)), f"this file differs from the spec for {subject}", hint)
        elif loaded.op is None:
            reason = next(each.message for each in loaded.findings if each.severity == "error")
            message = f"the spec for {subject} would have an error: {reason}"
            yield GROUP_NOT_WRITTEN.at(graph.model.position, message, "compose those operators by hand, with `uses`")
        else:
            if existing is None:
                write_atomically(path, data)
            yield f"{'Wrote' if existing is None else 'Kept'} {path}{_starter_clause(loaded.op)}."
