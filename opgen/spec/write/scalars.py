"""YAML scalars that any YAML reader takes for what they are, quoted only where they must be."""

import math
import re

from yaml.resolver import Resolver

_PLAIN_IN_BLOCK = re.compile(r"\w(?:[^:#]|:(?=\S)|(?<=\S)#)*(?<!\s)")
_FLOW_INDICATOR = re.compile(r"[,\[\]{}:?]")
_LOOKS_NUMERIC = re.compile(r"[\d_.]+(?:[eE][-+]?\d+)?")
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"}


def quoted(text: str) -> str:
    if text.isprintable() and ('"' in text or "\\" in text) and "'" not in text:
        return f"'{text}'"
    escaped = (_ESCAPES.get(char) or (char if char.isprintable() else f"\\U{ord(char):08x}") for char in text)
    return f'"{"".join(escaped)}"'


def is_plain(text: str, in_flow: bool) -> bool:
    if not text.isprintable() or not _PLAIN_IN_BLOCK.fullmatch(text) or _LOOKS_NUMERIC.fullmatch(text):
        return False
    if in_flow and _FLOW_INDICATOR.search(text):
        return False
    return not any(pattern.match(text) for _, pattern in Resolver.yaml_implicit_resolvers.get(text[0], ()))


def _float(value: float) -> str:
    if math.isnan(value):
        return ".nan"
    if math.isinf(value):
        return ".inf" if value > 0 else "-.inf"
    # YAML 1.1 reads 1e-05 as text.
    return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))


def scalar(value: object, in_flow: bool) -> str:
    if isinstance(value, str):
        return value if is_plain(value, in_flow) else quoted(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return _float(value)
    return "null" if value is None else str(value)
