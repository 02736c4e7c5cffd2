"""`--touched`: a hook checks the whole project, and reports on the files of the commit."""

from collections.abc import Sequence
from pathlib import Path

from opgen.diagnostics import Finding
from opgen.workspace.settings import SETTINGS_NAME

Touched = frozenset[Path] | None
"""None where everything counts as touched."""


def split_touched(paths: Sequence[Path] | None, config: Path | None) -> tuple[list[Path], Touched]:
    """Splits a hook's arguments into the folders to check and the files to report on.

    If the settings are among the files, every spec counts as touched.
    """
    # A path that does not exist stays with the folders, so that it is refused.
    folders = [path for path in paths or () if not path.is_file()]
    files = frozenset(path.resolve() for path in paths or () if path.is_file())
    has_settings = any(path.name == SETTINGS_NAME for path in files) or (config and config.resolve() in files)
    return folders, None if has_settings else files


def concerns(finding: Finding, touched: Touched) -> bool:
    places = (finding.position, *(related.position for related in finding.related))
    return touched is None or any(Path(place.path).resolve() in touched for place in places)
