"""Spec to files to spec: every file is adopted, and the second spec says what the first did."""

import json
import random
import re

import pytest

from opgen.adopt.importing.result import Fate
from tests.support.rare_spec import RARE_SPEC

DTYPES = ["float16", "bfloat16", "float32", "int8", "int32", "int64"]
FORMATS = ["ND", "NCHW", "FRACTAL_NZ"]
SOCS = ["ascend910b", "ascend910_93", "ascend950", "kirinx90"]
NAMES = ["x", "from", "max", "y", "no", "T", "half", "nd", "weight_scale", "b1"]
DEFAULTS = {
    "int": [0, -3, 2**63 - 1],
    "float": [0.0, 1e-5, -0.1, 3.0],
    "bool": [True, False],
    "string": ["", "no", 'a "b", */ \\ 中\n'],
    "dtype": ["float32", "int8"],
    "list_int": [[], [1, -1]],
    "list_float": [[0.25]],
    "list_list_int": [[[1], [2, 3]]],
}


class RandomSpec:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variables = {}

    def some(self, values, least=1):
        return self.random.sample(values, self.random.randint(least, len(values)))

    def maybe(self, **choices):
        return {key: self.random.choice(values) for key, values in choices.items() if self.random.random() < 0.3}

    def port(self, kinds):
        dtype = self.random.choice(["A", "A", "B", "C", "int64"])
        port = {"dtype": dtype} | self.maybe(format=["L", "NCHW"], kind=kinds, contiguous=["auto", "ignore"])
        port |= self.maybe(unknown_shape_format=["unset", "ND", "U"])
        for name in port.values():
            if name in ("A", "B", "C", "L", "U"):
                self.variables.setdefault(name, self.some(FORMATS if name in "LU" else DTYPES))
        return port

    def attr(self):
        attr_type = self.random.choice(list(DEFAULTS))
        return {"type": attr_type} | self.maybe(default=DEFAULTS[attr_type], required=[False])

    def rows(self):
        rows = ({name: self.random.choice(values) for name, values in self.variables.items()} for _ in range(6))
        return list({str(row): row for row in rows}.values())

    def settings(self):
        config = self.maybe(dynamic_format=[False, "unset"], extend=[{"opFile.value": "apt"}])
        binary = self.maybe(format_match=["agnostic"], dtype_match=["bytes"], simplified_key_mode=[1, "none"])
        return self.maybe(rows=[self.rows()], config=[config], binary=[binary])

    def text(self):
        names = self.some(NAMES, least=3)[:5]
        inputs = {name: self.port(["optional", "dynamic"]) for name in names[1:]}
        outputs = {names[0]: self.port(["optional", "dynamic"])} | (
            {names[1]: {}} if self.random.random() < 0.3 else {}
        )
        socs = {
            soc: self.settings() | self.maybe(inputs=[{names[1]: {"contiguous": "unset"}}]) for soc in self.some(SOCS)
        }
        spec = {
            "op": "Scale",
            "types": {name: values for name, values in self.variables.items() if name in "ABC"},
            "formats": {name: values for name, values in self.variables.items() if name in "LU"},
            "inputs": inputs,
            "outputs": outputs,
            "attrs": {f"attr{index}": self.attr() for index in range(self.random.randrange(4))},
            "socs": socs,
            **(self.settings() | {"rows": self.rows()}),
            "proto": self.maybe(symbols=[True], guard=[True]),
            "generate": {"only": ["proto", "def", "binary"]},
        }
        return json.dumps(spec)


def meaning(op):
    """What the spec says, free of the names of its variables."""

    def columns(port, rows):
        variables = (port.dtype, port.format, port.unknown_shape_format, port.bin_query_dtype, port.bin_query_format)
        return [variable and [row[variable.name] for row in rows] for variable in variables]

    def settings(port):
        aclnn = (port.value_depend, port.value_depend_scope, port.scalar, port.scalar_to, port.since, port.follow)
        return (port.name, port.kind, port.contiguous, port.init_value, port.depends_on_compute, aclnn)

    def binaries(soc):
        return {
            each.filename: ([columns(port, [each.row])[:2] for port in op.ports], each.inputs, each.outputs, each.attrs)
            for each in soc.binary.rows
        }

    return {
        "prototype": [set(port.dtype.values) for port in op.ports if port.dtype.name not in op.proto.promote],
        "symbols": (set(op.proto.symbols), op.proto.promote, op.proto.guard),
        "attrs": [(attr.name, attr.type, attr.required, attr.when_absent, attr.since) for attr in op.attrs],
        "ports": {
            soc.name: [(settings(port), columns(port, soc.rows)) for port in soc.inputs + soc.outputs]
            for soc in op.socs
        },
        "config": {soc.name: soc.config for soc in op.socs},
        "binary": {soc.name: (binaries(soc), soc.binary.simplified_key_mode) for soc in op.socs},
    }


@pytest.mark.parametrize("seed", range(60))
def test_random_specs(imported, load, render, seed):
    text = RandomSpec(seed).text()
    result = imported(render(text))
    assert [verdict for verdict in result.verdicts if verdict.fate is not Fate.ADOPTED] == []
    assert meaning(load(result.text)) == meaning(load(text))


def test_the_rare_keys(imported, load, render):
    # A def has no place for these two attrs, and a file with callbacks is never adopted.
    text = re.sub(r"(?m)^  (names|table|callbacks): .*\n", "", RARE_SPEC)
    result = imported(render(text), "rare")
    assert [verdict for verdict in result.verdicts if verdict.fate is not Fate.ADOPTED] == []
    assert meaning(load(result.text)) == meaning(load(text))
