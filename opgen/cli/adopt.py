"""`opgen adopt`."""

from typing import Annotated

import typer

from opgen.cli.options import ConfigOption, LayoutOption, OutOption, SpecPaths
from opgen.cli.output import note, print_findings
from opgen.diagnostics.wording import counted
from opgen.workspace.files import shown


def command(
    kind: Annotated[str, typer.Argument(metavar="KIND", help="A kind of file: def, infershape or graph_infer.")],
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
    from opgen.commands.adopt.handover import carry_out, difference_named, kind_named, proposals
    from opgen.workspace.discovery import find_projects, require_specs

    chosen, accepted = kind_named(kind), [difference_named(name) for name in accept or ()]
    projects = find_projects(paths, config, out=out, layout=layout)
    count = require_specs(projects, paths)
    specs = [spec for project in projects for spec in project.specs]
    adopted = refused = 0
    for spec, proposal in zip(specs, proposals(specs, chosen, accepted), strict=True):
        # Findings quote the files, so they come before those change.
        print_findings(proposal.findings)
        is_refused = proposal.is_refused
        for remark in () if is_refused else proposal.remarks:
            print(f"{shown(spec.path)}: {remark}")
        if proposal.kinds and not (is_refused or check):
            findings, changes = carry_out(spec, proposal)
            print_findings(findings)
            is_refused = any(finding.severity == "error" for finding in findings)
            for change in changes:
                verb = "removed" if change.data is None else "updated" if change.found else "created"
                print(f"{verb:<8} {shown(change.path)}")
        refused += is_refused
        adopted += bool(proposal.kinds) and not is_refused
    summary = f"{'Could adopt' if check else 'Adopted'} `{chosen}` for {adopted} of {counted(count, 'operator')}"
    note(f"{summary}, and refused {refused}." if refused else f"{summary}.")
    raise typer.Exit(1 if refused else 0)
