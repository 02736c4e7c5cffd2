"""`opgen schema`."""

import json
from typing import Annotated

import typer


def command(
    settings: Annotated[bool, typer.Option("--settings", help="Print the schema of opgen.yaml instead.")] = False,
) -> None:
    """Print the JSON Schema of specs, for editors.

    \b
    opgen schema > opgen.schema.json
    Then make this the first line of each spec:
    # yaml-language-server: $schema=../opgen.schema.json
    """
    from opgen.codegen.layouts import LAYOUTS
    from opgen.spec.schema import SPEC_SCHEMA, settings_schema
    from opgen.spec.schema.editors import for_editors

    print(json.dumps(for_editors(settings_schema(LAYOUTS) if settings else SPEC_SCHEMA), indent=2))
