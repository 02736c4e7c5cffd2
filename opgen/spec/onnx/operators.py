"""ONNX's own operators and dtypes.

The operators come from a table that `scripts/onnx_table.py` prints, so that findings and generated files are the same
whichever `onnx` is installed, or none.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from opgen.spec.model import AttrValue
from opgen.spec.model.frameworks import ONNX_DOMAIN, OnnxOrigin

DTYPE_BY_NUMBER = {
    1: "float32",
    2: "uint8",
    3: "int8",
    4: "uint16",
    5: "int16",
    6: "int32",
    7: "int64",
    8: "string",
    9: "bool",
    10: "float16",
    11: "double",
    12: "uint32",
    13: "uint64",
    14: "complex64",
    15: "complex128",
    16: "bfloat16",
    17: "float8_e4m3fn",
    19: "float8_e5m2",
    22: "int4",
    23: "float4_e2m1",
    24: "float8_e8m0",
    25: "uint2",
    26: "int2",
    27: "float6_e2m3",
    28: "float6_e3m2",
}
"""The values of `TensorProto.DataType` that CANN has a dtype for."""


class OnnxAttr(NamedTuple):
    type: str
    """The name in `AttributeProto`, in lower case: `int`, `floats`, `graph`."""
    required: bool = False
    default: "AttrValue | None" = None


class Signature(NamedTuple):
    """An operator in the opsets from `since` until its attrs or the number of its inputs next change."""

    since: int
    least_inputs: int
    most_inputs: int
    attrs: Mapping[str, OnnxAttr]


@cache
def _table() -> Any:
    return json.loads(Path(__file__).with_name("operators.json").read_bytes())


def operator_names() -> list[str]:
    return list(_table()["operators"])


def _attr(record: dict[str, Any]) -> OnnxAttr:
    default = record.get("default")
    return OnnxAttr(record["type"], "required" in record, tuple(default) if isinstance(default, list) else default)


@cache
def _history(op: str) -> tuple[Signature, ...]:
    return tuple(
        Signature(
            int(since),
            record["inputs"][0],
            record["inputs"][1],
            {name: _attr(attr) for name, attr in record["attrs"].items()},
        )
        for since, record in _table()["operators"].get(op, {}).items()
    )


def signature(origin: OnnxOrigin, opset: int) -> Signature | None:
    """None for an operator that is not ONNX's own. Before its first opset, it is taken to be as it was in that."""
    history = _history(origin.op) if origin.domain == ONNX_DOMAIN else ()
    return next((each for each in reversed(history) if each.since <= opset), next(iter(history), None))


def signatures(origin: OnnxOrigin) -> list[Signature]:
    """Those of the origin's span, in order."""
    found = (signature(origin, opset) for opset in origin.opsets)
    return list({each.since: each for each in found if each}.values())
