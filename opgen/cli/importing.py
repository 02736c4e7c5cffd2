"""`opgen import`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from opgen.cli.output import report
from opgen.diagnostics.wording import counted, listing
from opgen.workspace.errors import CannotRun
from opgen.workspace.files import shown

if TYPE_CHECKING:
    from opgen.commands.importing import ImportResult


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Repos, operator folders or msopgen JSON files.", show_default=False),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write the specs. Default: the project's spec folder.")
    ] = None,
    soc: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A SoC for operators from msopgen JSON. May be repeated.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace specs that exist. With --update, let the files win a conflict.")
    ] = False,
    update: Annotated[
        bool, typer.Option("--update", help="Merge what changed in the files into the specs that exist.")
    ] = False,
) -> None:
    """Turn existing operators into specs.

    Changes no file of theirs. A spec adopts a def, prototype or binary.json only if regenerating it changes nothing
    that CANN sees.
    """
    if update:
        _update(paths, out, soc or [], force)
    from opgen.adopt.importing.summary import remarks
    from opgen.commands.importing import import_operators

    result = import_operators(paths, out, soc or [], force)
    for remark in remarks(result.imported):
        print(remark)
    for folder in result.passed_over:
        print(f"{shown(folder)}: passed over: it has no AI Core def, and no prototype that a spec can hold")
    report(result.findings, summary=_summary(result))


def _update(paths: list[Path], out: Path | None, socs: list[str], force: bool) -> NoReturn:
    from opgen.commands.updating.run import update_specs

    if socs:
        raise CannotRun(
            "--soc is for msopgen JSON, which --update does not read", "an operator's SoCs come from its def"
        )
    result = update_specs(paths, out, force)
    for each in result.updates:
        print(f"{shown(each.spec)}: took {', '.join(each.changes) or 'nothing: it says what the files do'}")
        for remark in each.remarks:
            print(remark)
    lines = [f"Passed over {counted(result.without_spec, 'operator')} with no spec."] if result.without_spec else []
    lines += ["Run `opgen generate` to bring all files up to date."] if result.updates else []
    lines.append(f"Updated {counted(len(result.updates), 'spec')}, {result.unchanged} unchanged")
    report(result.findings, summary="\n".join(lines))


def _summary(result: "ImportResult") -> str:
    from opgen.adopt.importing.summary import flat_defs, tally

    lines = tally(result.imported)
    if lines and len(result.roots) == 1:
        layout = ["--layout", result.layout] if result.layout else []
        arguments = shlex.join([shown(result.out), "--out", shown(result.roots[0]), *layout])
        lines += ["", f"To regenerate the adopted files in place: opgen generate {arguments}"]
        if count := flat_defs(result.imported):
            defs = f"{counted(count, 'def')} beside other code or under another name"
            lines.append(f"To hand over {defs}: opgen adopt def {arguments}")
    elif lines and result.roots:
        roots = listing(map(shown, result.roots))
        lines += ["", f"These specs start from several folders, and `generate` takes one as `--out`: {roots}"]
    if result.passed_over:
        folders = counted(len(result.passed_over), "folder")
        lines.append(f"Passed over {folders} with no AI Core def, and no prototype that a spec can hold.")
    return "\n".join([*lines, f"Imported {counted(len(result.imported), 'operator')} into {shown(result.out)}"])
