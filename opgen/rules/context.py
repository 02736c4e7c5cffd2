"""What the parts of the type checker share while they work on one rule."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar

from opgen.rules.convert import convert
from opgen.rules.errors import RuleError
from opgen.rules.limits import MAX_DEPTH, MAX_GENERATOR_DEPTH
from opgen.rules.rule import Rule
from opgen.rules.syntax import RuleText
from opgen.rules.tree import Node
from opgen.rules.types import BOOL, FLOAT, INT, INTS, PORT, TENSOR, Type

T = TypeVar("T")


@dataclass(frozen=True)
class Names:
    """The spec's names. A let that did not compile is None."""

    inputs: Mapping[str, str]
    outputs: Mapping[str, str]
    attrs: Mapping[str, str]
    input_dtypes: Mapping[str, tuple[str, ...]]
    lets: dict[str, Rule | None] = field(default_factory=dict)
    operators: Mapping[str, Callable[["Context", ast.Call], Node]] = field(default_factory=dict)
    """For each op type that a rule may call, what checks such a call and gives its results."""
    results: dict[str, Node] = field(default_factory=dict)
    """The lets that gave their name to the result of a call."""
    mentioned: set[str] = field(default_factory=set)
    """The lets that some rule names."""

    def all(self) -> list[str]:
        return [*self.inputs, *self.outputs, *self.attrs, *self.lets]


def gather(*steps: Callable[[], T]) -> list[T]:
    """The results of all the steps. Each one runs, so that the error holds the problems of all that fail."""
    results = []
    errors = []
    for step in steps:
        try:
            results.append(step())
        except RuleError as error:
            errors.append(error)
    if errors:
        raise RuleError(dict.fromkeys(problem for error in errors for problem in error.problems))
    return results


class Context:
    def __init__(
        self, source: RuleText, names: Names, check: Callable[["Context", ast.expr], Node], let: str | None = None
    ) -> None:
        self._let = let
        self.source = source
        self.names = names
        self.variables: list[tuple[str, Type | None]] = []
        """The variables of the enclosing generators, innermost last. The type is None where the source has an error."""
        self._check = check
        self._depth = 0

    @property
    def naming(self) -> str | None:
        """The name of the let that is being defined, while its outermost expression is checked. Else None."""
        return self._let if self._depth == 1 else None

    def check(self, syntax: ast.expr) -> Node:
        if self._depth >= MAX_DEPTH:
            raise self.source.too_deep()
        self._depth += 1
        try:
            return replace(self._check(self, syntax), text=self.source.text_of(syntax))
        finally:
            self._depth -= 1

    def check_all(self, parts: Sequence[ast.expr], wanted: Type | None = None) -> list[Node]:
        return gather(*(self.later(part, wanted) for part in parts))

    def later(self, syntax: ast.expr, wanted: Type | None = None) -> Callable[[], Node]:
        """Puts off the check of an expression, as a step for `gather`."""
        if wanted is None:
            return lambda: self.check(syntax)
        return lambda: self.expect(syntax, self.check(syntax), wanted)

    def expect(self, syntax: ast.expr, node: Node, wanted: Type) -> Node:
        converted = convert(node, wanted)
        if converted is None:
            raise self.mismatch(syntax, node.type, wanted)
        return converted

    def mismatch(self, syntax: ast.expr, found: Type, wanted: Type) -> RuleError:
        if found == PORT and wanted == TENSOR:
            message = f"{self.source.quote(syntax)} is an output, whose data cannot be read"
            return self.ill_typed(syntax, message, "name the shared part under `let`")
        message = f"{self.source.quote(syntax)} is {found}, but {wanted} is needed"
        return self.ill_typed(syntax, message, conversion_hint(found, wanted))

    def ill_typed(self, syntax: ast.expr, message: str, hint: str) -> RuleError:
        return self.source.refuse(syntax, "type", message, hint)

    def unsupported(self, syntax: ast.expr, message: str, hint: str) -> RuleError:
        return self.source.refuse(syntax, "syntax", message, hint)

    @contextmanager
    def bind(self, target: ast.Name, item: Type | None) -> Iterator[None]:
        if len(self.variables) >= MAX_GENERATOR_DEPTH:
            message = f"generators nest deeper than the limit of {MAX_GENERATOR_DEPTH}"
            raise self.source.refuse(target, "limit", message, "move an inner one into a `let`")
        self.variables.append((target.id, item))
        try:
            yield
        finally:
            self.variables.pop()


def conversion_hint(found: Type, wanted: Type) -> str:
    if found == TENSOR and wanted == BOOL:
        return "for tensors write `where(condition, a, b)`, with `&`, `|` and `~`; only `value` may do so"
    if found.holds_tensor and not wanted.holds_tensor:
        return "only `value` computes with tensors; read `.shape`, `.rank`, `.size` or `.value` of an input"
    if found == PORT and wanted == BOOL:
        return "test an optional input with `is None` or `is not None`"
    if found == PORT and not wanted.holds_tensor:
        return "read its `.shape`, `.rank`, `.size`, `.dtype`, `.format` or `.value`"
    if found.innermost == FLOAT and wanted.innermost == INT:
        return "dims are integers: divide with `//` or `ceil_div`"
    if wanted == BOOL:
        return "compare it with something, as in `n != 0` or `len(axes) > 0`"
    if wanted.element == found:
        return "a tuple of one item is written `(item,)`"
    if found.element == wanted:
        return "pick one item, as in `[0]`"
    if wanted == INTS:
        return "a shape is a tuple of ints, such as `x.shape` or `(n, 1)`"
    return f"write {wanted} here"
