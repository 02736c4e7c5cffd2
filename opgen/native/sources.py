"""The C++ of one operator, as its build would see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from opgen.codegen.job import File, Job
from opgen.codegen.layouts import PROJECT
from opgen.codegen.tiling.paths import Target
from opgen.native import stand_in
from opgen.native.toolchain import Program, reached_from

HEADER_SUFFIXES = (".h", ".hpp", ".inc")
CPP_SUFFIXES = (".cpp", ".asc", *HEADER_SUFFIXES)


@dataclass(frozen=True)
class Sources:
    files: Sequence[File]
    on_disk: Mapping[str, str] = field(default_factory=dict)
    """The files that are hand-written or edited, each with the path that messages name it by."""
    home: Path | None = None
    """The operator's folder, absolute."""
    changed: frozenset[str] = frozenset()
    """Those of `on_disk` that are not as opgen wrote them."""
    place: str = ""
    """The operator's folder within its project, where some of its files lie above that folder. Else empty."""

    def paths(self, kind: str, suffix: str) -> list[str]:
        return [file.path for file in self.files if file.kind == kind and file.path.endswith(suffix)]

    def globbed(self, kind: str, paths: Sequence[str]) -> list[str]:
        """The sources of a kind at these paths, and those beside them that the repos' builds glob as `*_<kind>*.cpp`.

        Where the user has such a file, a starter that is not on disk is left out: it has probably been renamed.
        """
        own = set(paths).intersection(self.paths(kind, ".cpp"))
        folders, pattern = [PurePosixPath(path).parent for path in paths], f"*_{kind}*.cpp"
        found = [
            file for file in self.files if file.path in own or _matches(PurePosixPath(file.path), folders, pattern)
        ]
        has_own = any(file.starter and file.path in self.on_disk for file in found)
        return [file.path for file in found if file.path in self.on_disk or not (file.starter and has_own)]

    def tiling_units(self, job: Job, target: Target) -> list[str]:
        paths = [job.path(role, arch) for role in ("tiling", "tiling_starter") for arch in (None, target.arch)]
        return self.globbed("tiling", paths)

    def reached_from(self, path: str) -> list[str]:
        return list(reached_from(path, {file.path: file.text for file in self.files}))

    def program(
        self, units: Sequence[str], included: Sequence[str], library: stand_in.Library, extra: Mapping[str, str] = {}
    ) -> Program:
        """A program that compiles `units`.

        `included` names the .cpp files that a unit includes. `extra` holds units that are not among the files.
        """
        listed = {*units, *included}
        files = {
            file.path: file.text for file in self.files if file.path in listed or file.path.endswith(HEADER_SUFFIXES)
        }
        return Program(
            {**files, **extra},
            units,
            libraries=("cann", library),
            prelude=[unit for unit in units if unit not in self.on_disk],
            place=self.place,
            home=self.home if self.on_disk.keys() & files.keys() else None,
        )

    def edited(self, program: Program) -> list[str]:
        """The files of the program that opgen owns, but that someone has changed."""
        changed = (file for file in self.files if file.path in self.on_disk and not file.starter)
        return [self.on_disk[file.path] for file in changed if file.path in program.files]


def is_of_kernel(path: str) -> bool:
    return path.removeprefix(PROJECT).startswith("op_kernel/")


def _matches(path: PurePosixPath, folders: Sequence[PurePosixPath], pattern: str) -> bool:
    return path.parent in folders and fnmatchcase(path.name, pattern)
