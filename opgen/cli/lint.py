"""`opgen lint`."""

from opgen.cli.options import (
    BaselineOption,
    ConfigOption,
    Format,
    FormatOption,
    NoCacheOption,
    SpecPaths,
    StrictOption,
    TouchedOption,
    UpdateBaselineOption,
)
from opgen.cli.output import report
from opgen.diagnostics.wording import counted
from opgen.workspace.errors import BadInput


def command(
    paths: SpecPaths = None,
    output_format: FormatOption = Format.text,
    strict: StrictOption = False,
    baseline: BaselineOption = None,
    update_baseline: UpdateBaselineOption = False,
    touched: TouchedOption = False,
    config: ConfigOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Check specs.

    Every finding names a rule, which `opgen explain RULE` describes. Only errors fail the run, unless --strict.
    A baseline accepts warnings, and never an error.
    """
    from opgen.commands.baseline import BaselineChoice
    from opgen.commands.lint import lint
    from opgen.commands.touched import concerns, split_touched
    from opgen.workspace.discovery import find_projects, require_specs

    paths, files = split_touched(paths, config) if touched else (paths, None)
    try:
        projects = find_projects(paths, config, use_cache=not no_cache)
        specs = [spec for project in projects for spec in project.specs]
        accepted = BaselineChoice(baseline, update_baseline).open_for_specs("lint", specs)
    except BadInput as error:
        report(error.findings, output_format)
    count = require_specs(projects, paths)
    sifted = accepted.sift_warnings(lint(projects, use_cache=not no_cache), specs)
    findings = [finding for finding in sifted.new if concerns(finding, files)]
    summary = sifted.summary(f"Checked {counted(count, 'spec')}")
    if left_out := len(sifted.new) - len(findings):
        summary += f" ({counted(left_out, 'finding')} in untouched files)"
    report(findings, output_format, strict, summary)
