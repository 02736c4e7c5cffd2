"""The schema of `opgen.yaml`."""

from collections.abc import Iterable

from opgen.spec.schema.parts import SELECTION, Schema, document, list_of, one_or_more, record, text, word


def settings_schema(layouts: Iterable[str]) -> Schema:
    settings = record(
        "A project's settings. Paths are relative to this file.",
        {
            "specs": one_or_more("The folders that hold specs. Default: `specs`.", text("A folder.")),
            "out": text("The folder that operator folders are written into. Default: `generated`."),
            "support": text(
                "A folder inside `out` for one shared copy of the C++ headers that generated files include. Without "
                "it, each operator's folder has its own copy."
            ),
            "layout": word(
                "How the files are laid out: `msopgen` for a project of its own, or else as in the repo of that name. "
                "Default: ops-math.",
                *layouts,
            ),
            "license_header": text("Text that opens each generated file, without comment marks."),
            "templates": text("A folder of templates that replace the built-in ones of the same name."),
            "lint": record(
                "Lint settings.",
                {"ignore": list_of("The lint rules that are switched off.", text("A lint rule."), may_be_empty=True)},
            ),
            "generate": SELECTION,
            "readme_language": word("The language of operators' READMEs. Default: en.", "en", "zh"),
            "torch_namespace": text(
                "The namespace of the PyTorch operators, and the name of their Python package. Default: `opgen_ops`."
            ),
        },
    )
    return document("opgen settings", settings)
