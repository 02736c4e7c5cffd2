"""Finds and loads the `opgen.yaml` that applies to a path."""

from pathlib import Path

from opgen.project.errors import BadInput, CannotRun
from opgen.project.files import shown
from opgen.spec.model.settings import Settings

SETTINGS_NAME = "opgen.yaml"


def settings_files_above(folder: Path) -> list[Path]:
    """From the nearest to the furthest. The search ends at the top of a git checkout."""
    found = []
    start = folder.resolve()
    for parent in (start, *start.parents):
        if (parent / SETTINGS_NAME).is_file():
            found.append(parent / SETTINGS_NAME)
        if (parent / ".git").exists():
            break
    return found


def settings_file_for(start: Path, config: Path | None = None) -> Path | None:
    """`config`, or else the nearest file above `start`, or else the nearest above the current folder."""
    if config:
        if not config.is_file():
            raise CannotRun(f"{config}: no such settings file")
        return config.resolve()
    found = settings_files_above(start if start.is_dir() else start.parent) or settings_files_above(Path())
    return found[0] if found else None


def read_settings(path: Path | None) -> Settings:
    """The defaults where there is no file. Raises BadInput."""
    if path is None:
        return Settings()
    from opgen.spec.settings import load_settings

    settings, findings = load_settings(path.read_bytes(), Path(shown(path)))
    if settings is None:
        raise BadInput(findings)
    return settings


def settings_for(start: Path, config: Path | None = None) -> Settings:
    return read_settings(settings_file_for(start, config))
