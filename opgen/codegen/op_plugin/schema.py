"""The operator's PyTorch schema: inputs, then attrs. It returns the outputs that are not in place."""

import keyword
import math
import re
from collections.abc import Container

from opgen.codegen.api.signature import ApiParameter, Signature
from opgen.codegen.attr_values import plain_value
from opgen.codegen.op_plugin.types import FORMS
from opgen.codegen.rules.body import unique_name
from opgen.rules.limits import INT_MIN
from opgen.spec.model import Attr, AttrValue, Operator, Port

# Beside Python's own keywords, the schema's lexer reserves these.
_RESERVED = ("NoneType", "Ellipsis")
_SMALLEST_NORMAL_DOUBLE = 2.3e-308


def torch_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) or name in _RESERVED else name


def _spelling(value: AttrValue) -> str | None:
    """None for what the schema's parser cannot read."""
    if isinstance(value, tuple):
        items = [_spelling(item) for item in value]
        return None if None in items else f"[{', '.join(map(str, items))}]"
    if isinstance(value, str):
        return f"'{value}'" if re.fullmatch(r"[\w .+-]*", value, re.ASCII) else None
    is_readable = math.isfinite(value) and value != INT_MIN and not 0 < abs(value) < _SMALLEST_NORMAL_DOUBLE
    return repr(value) if is_readable else None


def schema_default(attr: Attr) -> str | None:
    """`None` also stands for a default that a schema cannot spell: the C++ then applies it."""
    if attr.when_absent is None:
        return None
    return "None" if attr.type == "dtype" else _spelling(plain_value(attr.type, attr.when_absent)) or "None"


def is_nullable(subject: Port | Attr) -> bool:
    return subject.kind == "optional" if isinstance(subject, Port) else schema_default(subject) == "None"


def _argument(subject: Port | Attr, parameter: ApiParameter, default: str | None, is_written: bool = False) -> str:
    kind = FORMS[parameter.form].schema + ("?" if is_nullable(subject) else "")
    if is_written:
        kind = kind.replace("Tensor", f"Tensor(a{subject.index}!)")
    return f"{kind} {torch_name(subject.name)}" + (f"={default}" if default else "")


def has_keyword_attrs(signature: Signature) -> bool:
    """Only keyword arguments may be required after one that has a default."""
    has_default = [signature.op.inputs[-1].kind == "optional", *(bool(schema_default(a)) for a in signature.attrs)]
    return has_default != sorted(has_default)


def _arguments(signature: Signature, written: Container[str]) -> list[str]:
    last_needed = max(port.index for port in signature.op.inputs if port.kind != "optional")
    inputs = [
        _argument(port, parameter, "None" if port.index > last_needed else None, port.name in written)
        for port, parameter in signature.inputs.items()
    ]
    attrs = [_argument(attr, parameter, schema_default(attr)) for attr, parameter in signature.attrs.items()]
    return [*inputs, *["*"] * has_keyword_attrs(signature), *attrs]


def _schema(signature: Signature, name: str, arguments: list[str]) -> str:
    results = [FORMS[each.form].schema for each in signature.outputs.values()]
    returned = results[0] if len(results) == 1 else f"({', '.join(results)})"
    return f"{name}({', '.join(arguments)}) -> {returned}"


def schema(signature: Signature) -> str:
    op = signature.op
    written = {port.name for port in op.outputs if port.in_place}
    return _schema(signature, torch_name(op.name), _arguments(signature, written))


def bounds_name(op: Operator) -> str:
    """Of the private operator that gives the outputs at their least or at their largest, for the fake function."""
    return f"_{op.name}_bounds"


def bounds_schema(signature: Signature) -> str:
    taken = {port.name for port in signature.inputs} | {attr.name for attr in signature.attrs}
    first = f"bool {unique_name('least', taken)}"
    return _schema(signature, bounds_name(signature.op), [first, *_arguments(signature, ())])
