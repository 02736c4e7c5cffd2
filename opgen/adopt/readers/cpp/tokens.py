"""C++ tokens, for what a parser cannot read: macros before expansion, and `REG_OP` chains."""

import re

# An unclosed comment or string still matches, so that scanning stays linear on broken files.
COMMENT = r"//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)"
STRING = r"""\bR"(?P<delimiter>\w{0,16})\(.*?(?:\)(?P=delimiter)"|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,4}'"""
DIRECTIVE = r"^[ \t]*\#(?:\\\n|/\*.*?(?:\*/|\Z)|[^\n])*"
WORD = r"[A-Za-z_]\w*"
NUMBER = r"\.?\d(?:[eEpP][+-]|[\w.'])*"

FLAGS = re.DOTALL | re.MULTILINE
_TOKEN = re.compile(rf"{COMMENT}|{STRING}|{WORD}|{NUMBER}|\s+|\#\#|\.\.\.|.", FLAGS)
_DIRECTIVE_PARTS = re.compile(r"\s*#\s*(\w*)\s*(.*)", re.DOTALL)


def is_comment(token: str) -> bool:
    return token.startswith(("//", "/*"))


def tokenize(text: str) -> list[str]:
    """Tokens, white space among them. A comment becomes a space and its line breaks."""
    tokens = (match[0] for match in _TOKEN.finditer(text))
    return [" " + "\n" * token.count("\n") if is_comment(token) else token for token in tokens]


def split_directive(directive: str) -> tuple[str, str]:
    """The name of a preprocessor line, and the rest of it without comments."""
    parts = _DIRECTIVE_PARTS.fullmatch("".join(tokenize(directive.replace("\\\n", " "))))
    return (parts[1], parts[2].strip()) if parts else ("", "")
