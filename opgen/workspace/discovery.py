"""Turns a command's paths into specs, each with the settings of its project."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from opgen.codegen.kept import Kept
from opgen.codegen.layouts import LAYOUTS
from opgen.diagnostics import Position, listing
from opgen.diagnostics.walk import is_folder, is_lost_folder, walk
from opgen.diagnostics.wording import closest
from opgen.spec.model.settings import Settings
from opgen.workspace.errors import BadInput, CannotRun
from opgen.workspace.kept import kept_in
from opgen.workspace.lints import UNREADABLE_FILE
from opgen.workspace.record import RECORD_NAME, read_record
from opgen.workspace.settings import SETTINGS_NAME, layout_named, read_settings, settings_file_for, settings_files_above

if TYPE_CHECKING:
    from opgen.codegen.job import Job
    from opgen.spec.loader import Loaded
    from opgen.spec.model import Operator

SPEC_SUFFIXES = (".yaml", ".yml")
_DEFAULT_FOLDER = Settings().specs[0].name

_NO_SPECS_HINT = "a spec is a .yaml or .yml file; `opgen new MyOp` starts one"

# The loader refuses far smaller files. This only keeps a huge one out of memory.
_MOST_BYTES_READ = 64 * 2**20


@dataclass(frozen=True)
class SpecFile:
    path: Path
    """As the user spelt it."""
    settings: Settings
    anchor: Path
    """The absolute folder that `name` starts from."""
    name: str
    """How generated files name the spec. It depends only on where the spec lies."""

    def read(self) -> bytes:
        """Raises BadInput."""
        try:
            with self.path.open("rb") as file:
                return file.read(min(os.fstat(file.fileno()).st_size or _MOST_BYTES_READ, _MOST_BYTES_READ))
        except OSError as error:
            hint = "check that the file exists and that you may read it"
            finding = UNREADABLE_FILE.at(Position(str(self.path)), f"cannot read the spec: {error.strerror}", hint)
            raise BadInput([finding]) from error

    def load(self, data: bytes | None = None) -> "Loaded":
        """`data` stands in for the file's contents. Raises BadInput for a file that cannot be read."""
        from opgen.spec.loader import load_spec

        return load_spec(self.read() if data is None else data, str(self.path), self.settings.ignore)

    def job(self, op: "Operator", kept: Kept | None = None) -> "Job":
        """Without `kept`, it looks in the operator's folder."""
        from opgen.codegen.job import Job

        kept = kept or self._kept(op)
        return Job(kept.applied_to(op), LAYOUTS[self.settings.layout], self.settings, self.name, kept)

    def _kept(self, op: "Operator") -> Kept:
        folder = self.settings.out / self.folder_of(op)
        try:
            return kept_in(str(folder), read_record(folder / RECORD_NAME))
        except BadInput:
            # `generate` reports a damaged record.
            return Kept()

    def folder_of(self, op: "Operator") -> str:
        """Relative to the output folder."""
        return LAYOUTS[self.settings.layout].folder(op)


@dataclass
class Project:
    """The specs of one run that share their settings."""

    settings: Settings
    has_settings_file: bool
    specs: list[SpecFile] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    """The folders that were searched for specs. Empty where every spec was named."""

    @property
    def is_whole(self) -> bool:
        """Whether the run covers all of the project's specs."""
        searched = {folder.resolve() for folder in self.folders}
        if self.has_settings_file:
            return all(folder.resolve() in searched for folder in self.settings.specs if folder.is_dir()) and bool(
                searched
            )
        return any(folder == anchor_of(folder) / _DEFAULT_FOLDER for folder in searched)


def anchor_of(folder: Path) -> Path:
    """The folder from which generated files name the specs in `folder`.

    It is the outermost project around `folder`. Without one it is the parent of a folder named `specs`, and failing
    that `folder` itself.
    """
    if above := settings_files_above(folder):
        return above[-1].parent
    real = folder.resolve()
    return next((parent.parent for parent in (real, *real.parents) if parent.name == _DEFAULT_FOLDER), real)


def _overridden(own: Settings, overrides: dict[str, Any]) -> Settings:
    """The settings with the command line's overrides.

    If `support` is the usual folder of the project's own layout, another layout gets its own usual folder.
    """
    settings = replace(own, **overrides)
    if settings.layout == own.layout:
        return settings
    from opgen.codegen.support import usual_folder

    is_usual = own.support == usual_folder(LAYOUTS[own.layout])
    return replace(settings, support=usual_folder(LAYOUTS[settings.layout])) if is_usual else settings


class _Search:
    def __init__(self, config: Path | None, overrides: dict[str, Any], use_cache: bool) -> None:
        self.projects: dict[Path | None, Project] = {}
        self._config = config
        self._overrides = overrides
        self._use_cache = use_cache
        self._places: dict[Path, tuple[Path, str]] = {}
        self._seen: set[tuple[Path, str]] = set()

    def project(self, start: Path) -> Project:
        file = settings_file_for(start, self._config)
        if file not in self.projects:
            settings = _overridden(read_settings(file, self._use_cache), self._overrides)
            self.projects[file] = Project(settings, has_settings_file=file is not None)
        return self.projects[file]

    def add_path(self, path: Path) -> None:
        if not path.exists():
            raise CannotRun(f"{path}: no such file or folder", self._hint_for_missing(path))
        project = self.project(path)
        if path.name == SETTINGS_NAME or _holds_project(path, project.settings):
            self.add_project(project)
        elif path.is_dir():
            self._add_folder(path, project)
        else:
            self._add_file(path, project)

    def _hint_for_missing(self, path: Path) -> str:
        """People often give the op type, or the name without its folder."""
        folders = [folder for folder in self.project(Path()).settings.specs if folder.is_dir()]
        by_name = {spec.stem: spec for folder in folders for spec in specs_below(folder)}
        meant = closest(path.stem, by_name, cutoff=0.8)
        return f"did you mean `{by_name[meant]}`?" if meant else "PATH is a spec or a folder of specs"

    def add_project(self, project: Project) -> None:
        for path in project.settings.specs:
            if path.is_dir():
                self._add_folder(path, project)
            elif path.exists():
                self._add_file(path, project)
            else:
                hint = "name a spec or a folder of specs, or start a project with `opgen init`"
                raise CannotRun(f"{path}: the project's folder of specs does not exist", hint)

    def _add_folder(self, folder: Path, project: Project) -> None:
        if (folder / SETTINGS_NAME).is_file():
            project = self.project(folder)
        project.folders.append(folder)
        for path in specs_below(folder):
            if not (self._config and path.name == self._config.name and path.samefile(self._config)):
                self._add_file(path, project)

    def _add_file(self, path: Path, project: Project) -> None:
        anchor, prefix = self._place(path.parent)
        if (anchor, prefix + path.name) not in self._seen:
            self._seen.add((anchor, prefix + path.name))
            project.specs.append(SpecFile(path, project.settings, anchor, prefix + path.name))

    def _place(self, folder: Path) -> tuple[Path, str]:
        if folder not in self._places:
            anchor = anchor_of(folder)
            self._places[folder] = anchor, "".join(f"{part}/" for part in folder.resolve().relative_to(anchor).parts)
        return self._places[folder]


def _holds_project(path: Path, settings: Settings) -> bool:
    """Whether `path` is the root of a project. It then stands for the project's specs, not for all its YAML files."""
    is_root = (path / SETTINGS_NAME).is_file() and path.samefile(settings.root)
    return is_root and all(folder.exists() for folder in settings.specs)


def specs_below(folder: Path) -> list[Path]:
    """Hidden files and folders are passed over, and so is a subfolder that is a project of its own."""
    listings = walk(folder, lambda below: not (below / SETTINGS_NAME).is_file())
    return sorted(parent / entry.name for parent, entries in listings for entry in entries if _is_spec(entry))


def _is_spec(entry: os.DirEntry[str]) -> bool:
    """A broken link counts, so that every command names it as a spec that cannot be read."""
    if entry.name == SETTINGS_NAME or is_folder(entry):
        return False
    is_yaml = entry.name.lower().endswith(SPEC_SUFFIXES)
    return (is_yaml and (entry.is_symlink() or entry.is_file())) or is_lost_folder(entry)


def find_projects(
    paths: Sequence[Path] | None,
    config: Path | None = None,
    *,
    out: Path | None = None,
    layout: str | None = None,
    use_cache: bool = False,
) -> list[Project]:
    """Without paths, the project around the current folder. `out` and `layout` override every project's own."""
    overrides = {"out": out, "layout": layout and layout_named(layout)}
    search = _Search(config, {key: value for key, value in overrides.items() if value}, use_cache)
    for path in paths or ():
        search.add_path(path)
    if not paths:
        search.add_project(search.project(Path()))
    return list(search.projects.values())


def require_specs(projects: Sequence[Project], paths: Sequence[Path] | None) -> int:
    """The number of specs. A new project may have none yet, but paths that hold none are a mistake."""
    count = sum(len(project.specs) for project in projects)
    if paths and not count:
        raise CannotRun(f"no specs in {listing(paths)}", _NO_SPECS_HINT)
    return count


def find_specs(paths: Sequence[Path] | None, config: Path | None = None) -> list[SpecFile]:
    """At least one spec, each once, in the order of the paths and then by name."""
    projects = find_projects(paths, config)
    if not require_specs(projects, paths):
        raise CannotRun("the project has no specs", _NO_SPECS_HINT)
    return [spec for project in projects for spec in project.specs]
