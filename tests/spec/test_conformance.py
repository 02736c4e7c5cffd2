import copy
import random

import pytest
import yaml
from jsonschema import Draft7Validator

from opgen.spec.conformance import surely_conforms
from opgen.spec.schema import SETTINGS_SCHEMA, SPEC_SCHEMA
from tests.support.checkout import SPECS

SETTINGS = {"specs": ["a", "b"], "layout": "ops-nn", "lint": {"ignore": ["x"]}, "generate": {"except": "ut"}}
DOCUMENTS = [
    *((yaml.safe_load(path.read_bytes()), SPEC_SCHEMA) for path in sorted(SPECS.glob("*.yaml"))),
    (SETTINGS, SETTINGS_SCHEMA),
]
STRANGERS = (None, True, False, 0, 1, -1, 2**63, 1.0, 0.5, "", "auto", "ops-nn", [], [1], [[]], ["a"], {}, {"a": 1})


def places(value):
    """Every container in the document, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def mutated(document, generator):
    document = copy.deepcopy(document)
    (container, key), (other, other_key) = generator.choices(list(places(document)), k=2)
    match generator.randrange(4):
        case 0:
            del container[key]
        case 1:
            container[key] = copy.deepcopy(other[other_key])
        case 2 if isinstance(container, dict):
            container[generator.choice(("x-mine", "version", str(other_key)))] = generator.choice(STRANGERS)
        case _:
            container[key] = generator.choice(STRANGERS)
    return document


def test_valid_documents_need_no_jsonschema():
    assert all(surely_conforms(document, schema) for document, schema in DOCUMENTS)


def test_nothing_is_accepted_that_jsonschema_refuses():
    generator = random.Random(0)
    verdicts = []
    for document, schema in DOCUMENTS * 60:
        changed = mutated(document, generator)
        verdicts.append(surely_conforms(changed, schema))
        assert not verdicts[-1] or Draft7Validator(schema).is_valid(changed), changed
    assert min(verdicts.count(True), verdicts.count(False)) > 100


@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        ({"type": "integer"}, 1, True),
        ({"type": "number"}, 1, False),
        ({"enum": [1]}, 1, True),
        ({"minimum": 0}, 0, -1),
        ({"maximum": 0}, 0, 0.5),
        ({"minItems": 1}, [0], []),
        ({"maxProperties": 1}, {"a": 0}, {"a": 0, "b": 0}),
        ({"required": ["a"]}, {"a": 0}, {"b": 0}),
        ({"propertyNames": {"enum": ["a"]}}, {"a": 0}, {"b": 0}),
        ({"patternProperties": {"^x": {"type": "string"}}}, {"a": 0}, {"x": 0}),
    ],
)
def test_each_keyword_holds_at_its_bound(schema, valid, invalid):
    assert surely_conforms(valid, schema)
    assert not surely_conforms(invalid, schema)


def test_an_unknown_keyword_is_left_to_jsonschema():
    assert not surely_conforms({"a": "text"}, {"properties": {"a": {"pattern": "^t"}}})
