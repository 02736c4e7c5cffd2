"""`opgen adopt`."""

from typing import Annotated

import typer

from opgen.cli.options import ConfigOption, LayoutOption, OutOption, SpecPaths
from opgen.cli.output import report
from opgen.diagnostics import Finding
from opgen.diagnostics.wording import counted
from opgen.workspace.files import shown


def command(
    kind: Annotated[str, typer.Argument(metavar="KIND", help="A kind of file, such as infershape.")],
    paths: SpecPaths = None,
    out: OutOption = None,
    layout: LayoutOption = None,
    check: Annotated[bool, typer.Option("--check", help="Compare, and write nothing.")] = False,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="RULE", help="Adopt despite this difference, such as lost-check. May be repeated."),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Hand hand-written files over to opgen.

    For each spec it compares the hand-written files of one kind with the spec. If they agree and nothing would be
    lost, it adds the kind to the spec's `generate`, and generates. Otherwise it changes nothing for that operator.
    """
    from opgen.commands.adopt.handover import adopt, difference_named, kind_named
    from opgen.workspace.discovery import find_projects, require_specs

    chosen, accepted = kind_named(kind), [difference_named(name) for name in accept or ()]
    projects = find_projects(paths, config, out=out, layout=layout)
    count = require_specs(projects, paths)
    findings: list[Finding] = []
    adopted = 0
    specs = [spec for project in projects for spec in project.specs]
    for spec, (proposal, changes) in zip(specs, adopt(specs, chosen, accepted, write=not check), strict=True):
        findings += proposal.findings
        if not proposal.is_refused:
            adopted += bool(proposal.kinds)
            for remark in proposal.remarks:
                print(f"{shown(spec.path)}: {remark}")
        for change in changes:
            verb = "removed" if change.data is None else "updated" if change.found else "created"
            print(f"{verb:<8} {shown(change.path)}")
    verb = "Could adopt" if check else "Adopted"
    report(findings, summary=f"{verb} `{chosen}` for {adopted} of {counted(count, 'operator')}")
