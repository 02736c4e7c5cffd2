"""Reads the names in a plugin that opgen wrote, whose support headers are beyond the evaluator.

It checks nothing. The caller generates the plugin again from these names, and compares the code.
"""

import re
from typing import NamedTuple

from opgen.adopt.readers.cpp.tokens import tokenize

_INCLUDE = re.compile(r"^[ \t]*#[ \t]*include\b.*$", re.MULTILINE)
_SUPPORT = re.compile(r'#[ \t]*include[ \t]*"[^"\n]*\bopgen_v\d+_\w+\.h"')
_FUNCTION = re.compile(r"static(?:void|Status)(\w+)\((.*?)REGISTER_CUSTOM_OP(.*?)\.ImplyType")
_SOURCE = re.compile(r'(?:\.(?:Take|Require)<[\w:<>]+>\(|Counted\(\w+,)"(\w+)","([^"]+)"')
_ORIGINS = re.compile(r'"([^"]+)"')


class Named(NamedTuple):
    origins: tuple[str, ...]
    sources: dict[str, str]


def bare_code(text: str) -> list[str]:
    """Its tokens, without comments and includes."""
    return [token for token in tokenize(_INCLUDE.sub("", text)) if not token.isspace()]


def names_in(text: str) -> list[Named]:
    """For each registration. Empty where the file includes no support header."""
    functions = _FUNCTION.findall("".join(bare_code(text))) if _SUPPORT.search(text) else []
    return [Named(tuple(_ORIGINS.findall(chain)[1:]), dict(_SOURCE.findall(body))) for _, body, chain in functions]
