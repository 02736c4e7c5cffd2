"""`opgen lint`."""

from opgen.cli.options import ConfigOption, Format, FormatOption, NoCacheOption, SpecPaths, StrictOption
from opgen.cli.output import report
from opgen.diagnostics.wording import counted
from opgen.workspace.errors import BadInput


def command(
    paths: SpecPaths = None,
    output_format: FormatOption = Format.text,
    strict: StrictOption = False,
    config: ConfigOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Check specs.

    Every finding names a rule, which `opgen explain RULE` describes. Only errors fail the run, unless --strict.
    """
    from opgen.commands.lint import lint
    from opgen.workspace.discovery import find_projects, require_specs

    try:
        projects = find_projects(paths, config, use_cache=not no_cache)
    except BadInput as error:
        report(error.findings, output_format)
    count = require_specs(projects, paths)
    report(lint(projects, use_cache=not no_cache), output_format, strict, f"Checked {counted(count, 'spec')}")
