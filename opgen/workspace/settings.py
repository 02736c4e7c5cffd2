"""Finds and loads the `opgen.yaml` that applies to a path."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from opgen.codegen.layouts import LAYOUTS
from opgen.diagnostics import Finding, did_you_mean
from opgen.spec.model.settings import Settings
from opgen.workspace.cache import Slot
from opgen.workspace.catalogue import all_lint_rules
from opgen.workspace.errors import BadInput, CannotRun
from opgen.workspace.files import shown
from opgen.workspace.lints import INVALID_IGNORE

SETTINGS_NAME = "opgen.yaml"


def settings_files_above(folder: Path, name: str = SETTINGS_NAME) -> list[Path]:
    """From the nearest to the furthest. The search ends at the top of a git checkout."""
    found = []
    start = folder.resolve()
    for parent in (start, *start.parents):
        if (parent / name).is_file():
            found.append(parent / name)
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


def read_settings(path: Path | None, use_cache: bool = False) -> Settings:
    """The defaults where there is no file. Raises BadInput."""
    if path is None:
        return Settings()
    data, name = path.read_bytes(), shown(path)
    slot = Slot("settings", str(path), (name, data), enabled=use_cache)
    settings = slot.read()
    if not isinstance(settings, Settings):
        settings = _checked(data, name)
        slot.write(settings)
    return replace(
        settings,
        specs=tuple(map(_without_dots, settings.specs)),
        out=_without_dots(settings.out),
        templates=settings.templates and settings.templates.resolve(),
    )


def _checked(data: bytes, name: str) -> Settings:
    from opgen.spec.settings import load_settings

    settings, findings = load_settings(data, Path(name), LAYOUTS)
    if settings is None or not all(map(_can_be_switched_off, settings.ignore)):
        raise BadInput([*findings, *_bad_ignores(data, name)])
    return settings


def _without_dots(path: Path) -> Path:
    return Path(os.path.normpath(path))


def _can_be_switched_off(rule: str) -> bool:
    return rule in all_lint_rules() and not all_lint_rules()[rule].fatal


def _bad_ignores(data: bytes, name: str) -> Iterator[Finding]:
    from opgen.spec.document import read_document
    from opgen.spec.schema import settings_schema

    root, _ = read_document(data, name, settings_schema(LAYOUTS), frozenset())
    for node in root["lint"]["ignore"].each():
        rule = node.text.strip().lower()
        if rule not in all_lint_rules():
            hint = did_you_mean(node.text, all_lint_rules(), "`opgen explain` lists the rules")
            yield INVALID_IGNORE.at(node.position, f"`{node.text}` is not a lint rule", hint)
        elif not _can_be_switched_off(rule):
            yield INVALID_IGNORE.at(node.position, f"`{rule}` cannot be switched off", "take it off the list")


def layout_named(spelling: str) -> str:
    name = spelling.strip().lower().replace("_", "-")
    if name not in LAYOUTS:
        raise CannotRun(f"`{spelling}` is not a layout", did_you_mean(spelling, LAYOUTS))
    return name


def settings_for(start: Path, config: Path | None = None) -> Settings:
    return read_settings(settings_file_for(start, config))
