"""The schema of what a spec says about the data of its tests."""

from opgen.spec.schema.parts import Schema, any_text, flag, list_of, record

SAMPLE = record(
    "How test data is drawn for this input.",
    {
        "range": list_of("The lowest and the highest element, as two rules.", any_text("A rule."))
        | {"minItems": 2, "maxItems": 2},
        "distinct": flag("Whether no two elements are equal."),
    },
)


def _figure(description: str) -> Schema:
    return {"description": description, "type": "number", "minimum": 0}


TOLERANCE = record(
    "How far an element may be from the reference, in place of the dtype's tolerance.",
    {
        "rtol": _figure("The error allowed, as a share of the expected element."),
        "atol": _figure("The absolute error allowed, on top of that."),
    },
)
