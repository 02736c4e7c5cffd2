"""`opgen generate`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from opgen.cli.options import ConfigOption, LayoutOption, NoCacheOption, OutOption, SpecPaths, TouchedOption
from opgen.cli.output import note, print_findings
from opgen.diagnostics.wording import counted

if TYPE_CHECKING:
    from opgen.commands.generate import Generation
    from opgen.ownership.changes import Change

_MOST_LISTED = 60


def command(
    paths: SpecPaths = None,
    out: OutOption = None,
    layout: LayoutOption = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing, and fail if any file is stale.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Like --check, and print what would change.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite or remove files that a person edited.")] = False,
    prune: Annotated[
        bool, typer.Option("--prune", help="Remove opgen's files from folders whose spec is gone or renamed.")
    ] = False,
    fail_on_change: Annotated[
        bool, typer.Option("--fail-on-change", help="Write the files, then fail if any changed. For commit hooks.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Treat warnings as errors.")] = False,
    touched: TouchedOption = False,
    config: ConfigOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Write the files that the specs yield.

    Only files whose contents change are touched. Nothing at all is written while a spec has an error, or while a
    file that would be replaced has been edited by a person. Where a spec does not say enough for a file, opgen writes
    a starter for you to fill in. It is written once, and is then yours.
    """
    from opgen.commands.generate import Options, generate
    from opgen.commands.touched import split_touched
    from opgen.workspace.discovery import find_projects, require_specs

    paths, files = split_touched(paths, config) if touched else (paths, None)
    projects = find_projects(paths, config, out=out, layout=layout, use_cache=not no_cache)
    options = Options(
        write=not (check or diff), force=force, prune=prune, strict=strict, use_cache=not no_cache, touched=files
    )
    result = generate(projects, options)
    count = sum(len(project.specs) for project in projects)
    if not result.changes and not result.findings:
        require_specs(projects, paths)
    if diff:
        sys.stdout.writelines(line for change in result.changes for line in change.diff())
    elif not result.refused:
        _list_changes(result.changes, options.write)
        _list_kept(result.kept)
    print_findings(result.findings, err=diff)
    gap = "\n" if result.findings else ""
    note(f"{gap}{counted(count, 'spec')}: {_outcome(result, options.write)}.")
    for advice in result.advice:
        note(f"Next: {advice}.")
    if fail_on_change and options.write and result.changes and not result.failed:
        note("Next: `git add` these files, and commit again.")
    stale = bool(result.changes) or result.has_orphans
    raise typer.Exit(1 if result.failed or (stale and (fail_on_change or not options.write)) else 0)


def _list_changes(changes: list["Change"], written: bool) -> None:
    from opgen.workspace.files import shown

    verbs = ("created", "updated", "removed") if written else ("missing", "stale", "obsolete")
    # Starters wait for the user, so a list that is cut short loses them last.
    by_interest = sorted(range(len(changes)), key=lambda place: not changes[place].starter)
    for change in (changes[place] for place in sorted(by_interest[:_MOST_LISTED])):
        verb = verbs[2] if change.data is None else verbs[bool(change.found)]
        remark = "  (a starter: yours to edit)" if change.starter else ""
        print(f"{verb:<8} {shown(change.path)}{remark}")
    if len(changes) > _MOST_LISTED:
        print(f"and {len(changes) - _MOST_LISTED} more")


def _list_kept(paths: list[str]) -> None:
    from opgen.workspace.files import shown

    for path in paths[:_MOST_LISTED]:
        print(f"{'kept':<8} {shown(path)}  (you edited or ejected it: delete it to get generated code)")
    if len(paths) > _MOST_LISTED:
        print(f"and {len(paths) - _MOST_LISTED} more kept")


def _outcome(result: "Generation", written: bool) -> str:
    if result.refused:
        return "nothing was written, because of the findings above"
    if result.failed:
        return "some files were not written"
    if not result.changes:
        return "a folder has lost its spec" if result.has_orphans else "all files are up to date"
    files = counted(len(result.changes), "file")
    return f"changed {files}" if written else f"`opgen generate` would change {files}"
