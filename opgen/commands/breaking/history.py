"""The earlier version of a project's specs, from a git ref or a folder. The work tree is not touched."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from opgen.codegen.layouts import LAYOUTS
from opgen.spec.loader import ReadUsed, read_from_disk
from opgen.spec.settings import load_settings
from opgen.workspace.discovery import SPEC_SUFFIXES, Project, find_specs
from opgen.workspace.errors import CannotRun
from opgen.workspace.settings import SETTINGS_NAME


@dataclass(frozen=True)
class Earlier:
    label: str
    """How findings name the file."""
    data: bytes
    searched: bool
    """Whether the run covers the place where it was, so that its absence now means that it was removed."""
    read: ReadUsed | None = None
    """Gives the specs that it uses as they were then. None where they lie beside it on the disk."""


def earlier_specs(project: Project, against: str, is_only_project: bool) -> list[Earlier]:
    """A name that is both a ref and a folder is the ref, as `./name` says the other."""
    if not against.strip():
        # As a folder, it would be the current one, and a CI job whose variable is unset would always pass.
        raise CannotRun("--against is empty", "give it a git ref or a folder; is a variable unset?")
    places = [*project.folders, *(spec.path.parent for spec in project.specs)]
    start = places[0] if places else project.settings.root
    tree = git(start, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{against}^{{tree}}")
    if tree:
        return list(_from_git(project, start, tree.decode().strip(), against))
    if Path(against).is_dir():
        if not is_only_project:
            raise CannotRun("a folder can be compared with only one project", "run the command once for each")
        searched = bool(project.folders)
        return [Earlier(str(old.path), old.read(), searched) for old in find_specs([Path(against)])]
    if git(start, "rev-parse", "--git-dir") is None:
        hint = "check that git is installed and can read the checkout, or compare with a folder of earlier specs"
        raise CannotRun(f"`{against}` is not a folder, and git finds no repository at {start.resolve()}", hint)
    raise CannotRun(f"`{against}` is neither a git ref nor a folder", "in a shallow clone, fetch the ref first")


def git(folder: Path, *arguments: str, feed: bytes = b"") -> bytes | None:
    """None where git fails or is missing."""
    # A commit hook inherits these, and they would make git take `folder` for the top of the checkout.
    environment = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_INDEX_FILE")}
    try:
        result = subprocess.run(["git", *arguments], cwd=folder, env=environment, input=feed, capture_output=True)
    except FileNotFoundError:
        return None
    return result.stdout if result.returncode == 0 else None


def _must_git(folder: Path, *arguments: str, feed: bytes = b"") -> bytes:
    output = git(folder, *arguments, feed=feed)
    if output is None:
        raise CannotRun(f"`git {' '.join(arguments)}` failed in {folder}")
    return output


def _from_git(project: Project, start: Path, tree: str, ref: str) -> Iterator[Earlier]:
    top = Path(os.fsdecode(_must_git(start, "rev-parse", "--show-toplevel").rstrip(b"\n"))).resolve()
    blobs = _yaml_blobs(top, tree)
    searched = {folder.resolve() for folder in project.folders}
    # Git holds the specs of a linked folder under that folder's own name.
    reached = {spec.path.parent for spec in project.specs}
    searched |= {each.resolve() for each in reached if any(map(each.is_relative_to, project.folders))}
    settings_file = project.settings.root.resolve() / SETTINGS_NAME
    if project.is_whole and settings_file in blobs:
        # The specs may have been kept in other folders then.
        settings, _ = load_settings(_contents(top, [blobs[settings_file]])[0], settings_file, LAYOUTS)
        searched |= {folder.resolve() for folder in settings.specs} if settings else set()
    named = {spec.anchor / spec.name for spec in project.specs}
    # A named spec may have had another file name, so its neighbours are candidates too.
    nearby = searched | {path.parent for path in named if path not in blobs}
    projects = {path.parent for path in blobs if path.name == SETTINGS_NAME}
    paths = [path for path in blobs if path in named or _is_spec_below(path, nearby, projects)]

    @cache
    def content(path: Path) -> bytes:
        if path in blobs:
            return _contents(top, [blobs[path]])[0]
        if path.is_relative_to(top) and not _is_in_other_checkout(path, top):
            raise FileNotFoundError(None, f"it is not in {ref}")
        # This history says nothing of a spec from elsewhere, so it counts as unchanged.
        return read_from_disk(top, path)

    def read(folder: Path, relative: Path) -> bytes:
        return content(Path(os.path.realpath(folder / relative)))

    for path, data in zip(paths, _contents(top, [blobs[path] for path in paths]), strict=True):
        label = f"{ref}:{path.relative_to(top).as_posix()}"
        yield Earlier(
            label, data, path in named or _is_spec_below(path, searched, projects), partial(read, path.parent)
        )


def _is_in_other_checkout(path: Path, top: Path) -> bool:
    """As in a submodule."""
    return any((folder / ".git").exists() for folder in path.parents if top in folder.parents)


def _is_spec_below(path: Path, folders: set[Path], projects: set[Path]) -> bool:
    """By the rules of discovery: nothing hidden, and nothing of another project."""
    if path.name == SETTINGS_NAME:
        return False
    for step in (path, *path.parents):
        if step in folders:
            return True
        if step.name.startswith(".") or step in projects:
            break
    return False


def _yaml_blobs(top: Path, tree: str) -> dict[Path, str]:
    blobs = {}
    for line in _must_git(top, "ls-tree", "-r", "-z", tree).split(b"\0"):
        header, _, name = os.fsdecode(line).partition("\t")
        if header.startswith("100") and name.lower().endswith(SPEC_SUFFIXES):
            blobs[top / name] = header.split()[2]
    return blobs


def _contents(top: Path, blobs: Sequence[str]) -> list[bytes]:
    output = _must_git(top, "cat-file", "--batch", feed="".join(f"{blob}\n" for blob in blobs).encode())
    contents, offset = [], 0
    for blob in blobs:
        start = output.index(b"\n", offset) + 1
        size = output[offset:start].split()[-1]
        if not size.isdigit():
            raise CannotRun(f"git lacks the object {blob}", "fetch the ref in full")
        contents.append(output[start : start + int(size)])
        offset = start + int(size) + 1
    return contents
