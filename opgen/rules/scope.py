"""Compiles the rules of one operator: text in, a checked `Rule` or every problem out."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import replace

from opgen.rules import tree
from opgen.rules.check_calls import check_call
from opgen.rules.check_names import check_field, check_literal, check_name
from opgen.rules.check_operators import check_binary, check_comparison, check_conditional, check_logic, check_unary
from opgen.rules.check_tuples import check_generator, check_items, check_subscript
from opgen.rules.context import Context, Names, conversion_hint
from opgen.rules.convert import convert
from opgen.rules.limits import MAX_DEPTH, MAX_NODES
from opgen.rules.rule import Rule, Want
from opgen.rules.scalars import with_scalars
from opgen.rules.syntax import RuleText
from opgen.rules.tree import Node
from opgen.rules.types import BOOL, DTYPE, FLOAT, INT, INTS, PORT, SHAPES, TENSOR, TENSORS, tuple_of

_WANTED = {
    Want.SHAPE: INTS,
    Want.SHAPES: SHAPES,
    Want.DTYPE: DTYPE,
    Want.DTYPES: tuple_of(DTYPE),
    Want.CHECK: BOOL,
    Want.INT: INT,
    Want.FLOAT: FLOAT,
    Want.INTS: INTS,
    Want.VALUE: TENSOR,
    Want.VALUES: TENSORS,
}
_SHAPE_WANTS = (Want.SHAPE, Want.SHAPES)
_DTYPE_WANTS = (Want.DTYPE, Want.DTYPES)


class Scope:
    """The names that rules may use. Ports map to their kind, and attrs to the name of their type."""

    def __init__(
        self,
        inputs: Mapping[str, str],
        outputs: Mapping[str, str],
        attrs: Mapping[str, str],
        input_dtypes: Mapping[str, tuple[str, ...]],
        operators: Mapping[str, Callable[[Context, ast.Call], Node]] | None = None,
    ) -> None:
        self._names = Names(inputs, outputs, attrs, input_dtypes, operators=operators or {})
        self._let_depths: dict[str, int] = {}

    @property
    def mentioned(self) -> set[str]:
        """The lets that some rule names, even if a call of an operator then had no use for them."""
        return self._names.mentioned

    def is_result(self, let: str) -> bool:
        """Whether the let is a call of an operator, so that its tree is the callee's."""
        return let in self._names.results

    def define(self, name: str, text: str) -> Rule:
        """Adds a let. If it raises RuleError the name stays defined, and its users report nothing more about it."""
        rule = None
        try:
            source = RuleText(text)
            root = self._check(source, name)
            if isinstance(root, tree.Result) and root.name == name:
                self._names.results[name], root = root, root.tree
            self._let_depths[name] = self.depth_within_limits(source, root)
            rule = Rule.of(root, text)
            return rule
        finally:
            self._names.lets[name] = rule

    def compile(self, text: str, want: Want) -> Rule:
        """Raises RuleError, with all the problems of the rule."""
        source = RuleText(text)
        written = _as_wanted(source, self._check(source), want)
        root = with_scalars(written)
        self.depth_within_limits(source, root)
        rule = Rule.of(root, text)
        if root != written:
            rule = replace(rule, as_written=written)
        _check_stage(source, rule, want)
        return rule

    def _check(self, source: RuleText, let: str | None = None) -> Node:
        return Context(source, self._names, _check_expression, let).check(source.parse(self._names.all()))

    def depth_within_limits(self, source: RuleText, root: Node) -> int:
        deepest = 0
        pending = [(root, 1)]
        for count, (node, depth) in enumerate(pending):
            if count > MAX_NODES:
                message = f"the rule has more operations than the limit of {MAX_NODES}"
                raise source.refuse_whole("limit", message, "name its parts under `let`")
            pending.extend((child, depth + 1) for child in node.children())
            if isinstance(node, tree.Let) and node.name not in self._let_depths:
                self._let_depths[node.name] = self.depth_within_limits(source, node.tree)
            deepest = max(deepest, depth + (self._let_depths[node.name] if isinstance(node, tree.Let) else 0))
        if deepest > MAX_DEPTH:
            raise source.too_deep()
        return deepest


def _check_expression(context: Context, syntax: ast.expr) -> Node:
    match syntax:
        case ast.Constant():
            return check_literal(context, syntax, syntax.value)
        case ast.Name():
            return check_name(context, syntax)
        case ast.Attribute():
            return check_field(context, syntax)
        case ast.UnaryOp():
            return check_unary(context, syntax)
        case ast.BinOp():
            return check_binary(context, syntax)
        case ast.BoolOp():
            return check_logic(context, syntax)
        case ast.Compare():
            return check_comparison(context, syntax)
        case ast.IfExp():
            return check_conditional(context, syntax)
        case ast.Tuple() | ast.List():
            return check_items(context, syntax, syntax.elts)
        case ast.GeneratorExp() | ast.ListComp():
            return check_generator(context, syntax)
        case ast.Subscript():
            return check_subscript(context, syntax)
        case ast.Call():
            return check_call(context, syntax)
    message = f"{context.source.quote(syntax)} is not part of the rule language"
    raise context.unsupported(syntax, message, "use names, operators, tuples, generators and calls")


def _as_wanted(source: RuleText, node: Node, want: Want) -> Node:
    wanted = _WANTED[want]
    converted = convert(node, wanted, enums=want in (*_DTYPE_WANTS, Want.INT, Want.INTS))
    if converted is not None and not (want in _SHAPE_WANTS and node.type.innermost == BOOL):
        return converted
    if node.type.innermost == PORT and wanted.holds_tensor and node.type.nesting == wanted.nesting:
        raise source.refuse_whole("type", "the data of an output cannot be read", "name the shared part under `let`")
    hint = conversion_hint(node.type, wanted)
    if node.type.holds_tensor and not wanted.holds_tensor and not _reads_data(node):
        hint = "`**`, bit operators and NumPy's functions give tensors, which only `value` may use"
    elif node.type == FLOAT and want is Want.INT:
        hint = "divide with `//` or `ceil_div`, or write a field of tiling data as `{type: float32, value: ...}`"
    raise source.refuse_whole("type", f"the rule gives {node.type}, but {want.value} is needed", hint)


def _reads_data(root: Node) -> bool:
    return any(isinstance(node, tree.Data) for node in tree.walk(root))


def _check_stage(source: RuleText, rule: Rule, want: Want) -> None:
    """Refuses what CANN does not know yet when it needs the rule: it infers dtypes, then shapes, and then tiles."""
    if rule.uses_unknown and want not in _SHAPE_WANTS:
        raise source.refuse_whole("type", "`unknown` belongs only in an output's shape", "remove it from this rule")
    if want in _DTYPE_WANTS and rule.input_shapes:
        message = f"a dtype cannot depend on the shape or value of `{min(rule.input_shapes)}`"
        raise source.refuse_whole("type", message, "GE infers dtypes before shapes: use input dtypes and attrs")
    if want in _DTYPE_WANTS and (outputs := rule.output_dtypes | rule.output_shapes):
        message = f"a dtype cannot depend on the output `{min(outputs)}`"
        raise source.refuse_whole("type", message, "use input dtypes and attrs, or share a variable with that output")
    if want in (*_SHAPE_WANTS, Want.CHECK) and rule.output_shapes:
        message = f"only the dtype of the output `{min(rule.output_shapes)}` can be read here"
        raise source.refuse_whole("type", message, "name its shape under `let`, and use that in both rules")
