"""Turns each call of a used operator into its results, while the caller's rules are type-checked.

A result is a let, as is each let of the callee, so a result that many calls take is computed once. What a call
demands of its arguments is kept with it, and becomes checks once it is known under which conditions it is made.
"""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from opgen.cann.names import snake_case
from opgen.diagnostics import Position
from opgen.rules import build, tree
from opgen.rules.context import Context
from opgen.rules.described import Describer
from opgen.rules.fold import Lacking, fold, is_literal
from opgen.rules.substitute import free_names
from opgen.rules.syntax import RuleText
from opgen.rules.tree import Node
from opgen.rules.types import PORT, TENSORS
from opgen.spec.compose.arguments import Given, given_arguments, refuse
from opgen.spec.compose.demands import Demand, demands_of
from opgen.spec.compose.inline import Inlined
from opgen.spec.compose.operands import Binder
from opgen.spec.compose.uses import Uses
from opgen.spec.model import Operator

MAX_CALLS = 256
MAX_LETS = 1024
"""That the calls of one spec bring in, with those of composed callees."""


@dataclass
class Site:
    """One call. The same call written twice is one."""

    inlined: Inlined
    results: list[tree.Result]
    demands: list[Demand]
    span: tuple[int, int]
    position: Position | None = None
    guard: Node | None = None
    """Set once the values are read: None for a call that no output needs."""

    @property
    def arguments(self) -> list[Node]:
        return arguments_of(self.inlined.given)


class Composer:
    """`names` are the spec's own. `measure` raises RuleError for a tree that is too large or too deep."""

    def __init__(self, uses: Uses, names: Iterable[str], measure: Callable[[RuleText, Node], object]) -> None:
        self.uses = uses
        self.operators = {name: partial(self._call, uses.reached[name].op) for name in uses.entries}
        self.sites: list[Site] = []
        self.called: set[str] = set()
        self.describer = Describer(self.named)
        self._taken = set(names)
        self._measure = measure
        self._known: dict[tuple[str, Given], Site] = {}
        self._lets: dict[Node, tree.Let] = {}
        self.let_names: set[str] = set()

    def named(self, name: str, rule: Node) -> Node:
        """A let for the rule, unless it is as short as a name."""
        plain = tree.Let | tree.Data | tree.Field | tree.AttrRef | tree.IsAbsent | Lacking
        if isinstance(rule, plain) or is_literal(rule) or rule.type.innermost == PORT:
            return rule
        if rule not in self._lets:
            self._lets[rule] = tree.Let(rule.type, self._fresh(name), rule)
        return self._lets[rule]

    def _fresh(self, name: str) -> str:
        name = stem = name[-60:].lstrip("_0123456789") or "part"
        count = 1
        while name in self._taken:
            name = f"{stem}_{(count := count + 1)}"
        self._taken.add(name)
        self.let_names.add(name)
        return name

    def _call(self, op: Operator, context: Context, syntax: ast.Call) -> Node:
        self.called.add(op.op)
        given = given_arguments(context, syntax, op)
        if not op.outputs:
            raise refuse(context, syntax, f"`{op.op}` has no outputs", "a value cannot be made of it")
        read = set[str]().union(*map(free_names, arguments_of(given)))
        if looping := [name for name, _ in context.variables if name in read]:
            message = f"`{op.op}` would be called once for each `{looping[0]}`, but a graph of calls is fixed"
            raise refuse(context, syntax, message, "write each call out, or use functions in the generator")
        if (op.op, given) not in self._known:
            self._check_limits(context, syntax)
            self._known[op.op, given] = self._site(op, given, context, syntax)
            self.sites.append(self._known[op.op, given])
        results = self._known[op.op, given].results
        if not results:
            raise refuse(context, syntax, f"this call of `{op.op}` gives no tensors", "change its arguments")
        if len(op.outputs) == len(results) == 1 and (op.outputs[0].kind != "dynamic" or results[0].type == TENSORS):
            return results[0]
        tuples = (each if each.type == TENSORS else build.items_of(each) for each in results)
        return fold(build.concat(tree.TupleOf(TENSORS, ()), *tuples))

    def _check_limits(self, context: Context, syntax: ast.Call) -> None:
        for count, limit, what in ((len(self.sites), MAX_CALLS, "calls"), (len(self.let_names), MAX_LETS, "lets")):
            if count >= limit:
                message = f"with this call, the spec passes the limit of {limit:,} {what}"
                raise context.source.refuse(syntax, "limit", message, "split the operator in two")

    def _site(self, op: Operator, given: Given, context: Context, syntax: ast.Call) -> Site:
        own_name = context.naming if [port.kind == "dynamic" for port in op.outputs] == [False] else None
        number = sum(site.inlined.op is op for site in self.sites) + 1
        stem = own_name or f"{snake_case(op.op)}{number}"

        def named(name: str, rule: Node) -> Node:
            self._measure(context.source, let := self.named(f"{stem}_{name}", rule))
            return let

        optional = {name for name, kind in context.names.inputs.items() if kind == "optional"}
        inlined = Inlined(op, given, Binder(op, self.describer, named, optional).bind(given.inputs), named)
        text = context.source.text_of(syntax)
        results = []
        for port in op.outputs:
            for value, shape, dtype in inlined.results(port, text):
                name = own_name or self._fresh(stem if len(op.outputs) == 1 else f"{stem}_{port.name}")
                facts = shape, dtype, inlined.formats[port.index]
                results.append(tree.Result(value.type, name, value, len(self.sites), port.index, *facts))
                self._measure(context.source, results[-1])
        self._check_limits(context, syntax)
        return Site(inlined, results, list(demands_of(inlined)), context.source.span(syntax))


def arguments_of(given: Given) -> list[Node]:
    return [*filter(None, given.inputs), *(value for _, value in given.attrs), *filter(None, [given.output_dtypes])]
