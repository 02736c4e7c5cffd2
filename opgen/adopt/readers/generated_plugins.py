"""Reads the names and values in a plugin that opgen wrote, whose support headers are beyond the evaluator.

It checks nothing. The caller generates the plugin again from these, and compares the code.
"""

import re
from typing import Any, NamedTuple

from opgen.adopt.readers.cpp.evaluator import evaluate_constant
from opgen.adopt.readers.cpp.objects import Library
from opgen.adopt.readers.cpp.tokens import tokenize
from opgen.adopt.readers.plugins import CONSTANTS

_INCLUDE = re.compile(r"^[ \t]*#[ \t]*include\b.*$", re.MULTILINE)
_SUPPORT = re.compile(r'#[ \t]*include[ \t]*"[^"\n]*\bopgen_v\d+_\w+\.h"')
_FUNCTION = re.compile(r"static(?:void|Status)(\w+)\((.*?)REGISTER_CUSTOM_OP(.*?)\.ImplyType")
_SOURCE = re.compile(r'(?:\.(?:Take|Require)<[\w:<>]+>\(|Counted\(\w+,)"(\w+)","([^"]+)"')
_REQUIRED = re.compile(r'\.Require<[\w:<>]+>\("(\w+)"')
_VALUE = re.compile(r'\.(?:Give|(Take))<[\w:<>]+>\("(\w+)",(?(1)"[^"]+",)((?:"(?:\\.|[^"\\])*"|[^";])+)\);')
_FORMAT = re.compile(r'putFormat\("(\w+)",ge::FORMAT_(\w+)\)')
_ORIGINS = re.compile(r'"([^"]+)"')


class Mapped(NamedTuple):
    """What a parse function seems to do, in the terms of `frameworks`."""

    sources: dict[str, str]
    """The node's attr that gives each of ours, or that counts a dynamic port."""
    absent: dict[str, Any]
    """The evaluator's value of each attr that it sets although the node does not give it. None refuses that node."""
    formats: dict[str, str]


class Named(NamedTuple):
    origins: tuple[str, ...]
    mapped: Mapped


def bare_code(text: str) -> list[str]:
    """Its tokens, without comments and includes."""
    return [token for token in tokenize(_INCLUDE.sub("", text)) if not token.isspace()]


def _mapped(body: str) -> Mapped:
    values = {ours: evaluate_constant(value, Library(CONSTANTS)) for _, ours, value in _VALUE.findall(body)}
    absent = dict.fromkeys(_REQUIRED.findall(body)) | values
    return Mapped(dict(_SOURCE.findall(body)), absent, dict(_FORMAT.findall(body)))


def is_generated(text: str) -> bool:
    return bool(_SUPPORT.search(text))


def names_in(text: str) -> list[Named]:
    """For each registration. Raises NotUnderstood."""
    functions = _FUNCTION.findall("".join(bare_code(text)))
    return [Named(tuple(_ORIGINS.findall(chain)[1:]), _mapped(body)) for _, body, chain in functions]
