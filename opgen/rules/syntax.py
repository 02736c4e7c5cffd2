"""Parses a rule's text with Python's own parser, and maps its positions back to characters of that text."""

import ast
import keyword
import re
import warnings
from collections.abc import Collection
from itertools import accumulate

from opgen.rules.errors import Problem, ProblemKind, RuleError
from opgen.rules.limits import MAX_DEPTH, MAX_TEXT

_SPLIT_HINT = "name its parts under `let`"
_HABITS = (
    (r"&&|\|\||!(?!=)", "write `and`, `or` and `not`"),
    (r"\?", "write `a if condition else b`"),
    (r"::\w", "write dtypes and formats as bare names, such as `float16` or `NCHW`"),
    (r"[，（）【】：“”‘’]", "use ASCII punctuation"),
    (r"^\s*\w+\s*=(?!=)", "write only the right side; or, to compare, write `==`"),
    (r"^[^(]*[^=!<>]=(?!=)", "compare with `==`"),
)


class RuleText:
    def __init__(self, text: str) -> None:
        self.text = text
        # Brackets let a rule span lines and start with blanks. A lone "\r" would count as a line end of its own.
        self._inner = text.replace("\r", " ") + "\n"
        self._lines = f"({self._inner})".split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def parse(self, names: Collection[str]) -> ast.expr:
        """The expression. `names` are the spec's, for the hint about keywords."""
        if len(self.text) > MAX_TEXT:
            message = f"the rule has {len(self.text)} characters, and the limit is {MAX_TEXT}"
            raise self.refuse_whole("limit", message, _SPLIT_HINT)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                body = ast.parse(f"({self._inner})", mode="eval").body
                # Text such as `a) + (b` parses inside round brackets, but not inside square ones.
                if self.text.find(")") < self.text.rfind("("):
                    ast.parse(f"[{self._inner}]", mode="eval")
        except SyntaxError as error:
            if "too many nested" in error.msg:
                raise self.too_deep() from None
            raise RuleError([self._syntax_problem(error, names)]) from None
        except (RecursionError, MemoryError):
            raise self.too_deep() from None
        except ValueError:
            raise self.refuse_whole("syntax", "the rule holds a character that is not text", "remove it") from None
        if isinstance(body, ast.Tuple) and not body.elts and "(" not in self.text.partition("#")[0]:
            raise self.refuse_whole("syntax", "the rule is empty", "write an expression; a scalar's shape is `()`")
        return body

    def _syntax_problem(self, error: SyntaxError, names: Collection[str]) -> Problem:
        line = min(max(error.lineno or 1, 1), len(self._lines))
        last = max(len(self.text.rstrip()) - 1, 0)
        start = min(self._offset(line, max((error.offset or 1) - 1, 0)), last)
        reason = re.sub(r" on line \d+| \(detected at line \d+\)|\. (Perhaps|Maybe) .*", "", error.msg)
        if re.search("never closed|does not match|unmatched", reason):
            reason = "its brackets do not match"
        return Problem("syntax", f"cannot read the rule: {reason}", self._syntax_hint(names), start, start + 1)

    def _syntax_hint(self, names: Collection[str]) -> str:
        for word in re.findall(r"\w+", self.text):
            if word in names and keyword.iskeyword(word):
                return f"`{word}` is a Python keyword: write `{word}_`"
        if self.text.count("(") != self.text.count(")") or self.text.count("[") != self.text.count("]"):
            return "close each bracket; inside `{...}` or `[...]`, quote a rule that has commas"
        for pattern, hint in _HABITS:
            if re.search(pattern, self.text):
                return hint
        return "a rule is one Python expression, such as `x.shape[:-1] + (1,)`"

    def _offset(self, line: int, column: int) -> int:
        return min(max(self._line_starts[line - 1] + column - 1, 0), len(self.text))

    def _offset_of_byte(self, line: int, byte: int) -> int:
        return self._offset(line, len(self._lines[line - 1].encode()[:byte].decode()))

    def span(self, node: ast.expr) -> tuple[int, int]:
        start = self._offset_of_byte(node.lineno, node.col_offset)
        return start, self._offset_of_byte(node.end_lineno or node.lineno, node.end_col_offset or 0)

    def refuse(self, node: ast.expr, kind: ProblemKind, message: str, hint: str) -> RuleError:
        return RuleError([Problem(kind, message, hint, *self.span(node))])

    def refuse_whole(self, kind: ProblemKind, message: str, hint: str) -> RuleError:
        end = len(self.text.rstrip())
        return RuleError([Problem(kind, message, hint, end - len(self.text.strip()), end)])

    def too_deep(self) -> RuleError:
        message = f"the rule, with the lets that it uses, nests deeper than the limit of {MAX_DEPTH} levels"
        return self.refuse_whole("limit", message, "simplify it")

    def text_of(self, node: ast.expr) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def quote(self, node: ast.expr) -> str:
        """The text of a node for a message, on one line and cut short."""
        text = " ".join(self.text_of(node).split())
        return f"`{text}`" if len(text) <= 60 else f"`{text[:57]}...`"


def spelt_in_rules(name: str) -> str:
    """How a rule, or a Python function, writes a name of the spec: `from` is `from_`."""
    return f"{name}_" if keyword.iskeyword(name) else name
