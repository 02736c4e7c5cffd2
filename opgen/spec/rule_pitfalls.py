"""Finds what a well-typed rule can say that never means what its author thinks."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from opgen.cann.dtypes import DTYPES
from opgen.cann.socs import CURRENT_SOCS, current_name, find_soc
from opgen.diagnostics import LintRule, did_you_mean, listing
from opgen.diagnostics.wording import counted
from opgen.rules import tree
from opgen.rules.value_functions import VALUE_FUNCTIONS
from opgen.spec import lints, rule_lints
from opgen.spec.model import Attr, Port

_EITHER_WIDTH = "has 32-bit items in a graph and 64-bit ones from aclnn"
_USE_INTS = "give it `type: list_int`; rules can compare its items with dtypes"
_BIT_HINTS = {
    "bitwise_xor": "write a power with `**`",
    **dict.fromkeys(("bitwise_and", "bitwise_or", "invert"), "compare first, in brackets: `(x > 0) & (x < 1)`"),
    **dict.fromkeys(("left_shift", "right_shift"), "multiply or divide by a power of 2"),
}
_KEEP_FLOATS = ("sum", "prod", "mean", "var", "std", "max", "min", "matmul", "softmax", "log_softmax")


class Pitfall(NamedTuple):
    rule: LintRule
    text: str
    """The part of the rule to point at."""
    message: str
    hint: str


def _literals(node: tree.Node) -> Iterator[tree.Const]:
    """The node itself, or the items of a tuple."""
    items = node.items if isinstance(node, tree.TupleOf) else (node,)
    return (item for item in items if isinstance(item, tree.Const))


def _is_negative(literal: tree.Const) -> bool:
    return isinstance(literal.value, int) and literal.value < 0


def _reads_shape(node: tree.Node) -> bool:
    """Whether it is a port's shape, a part of one, its rank or its size."""
    if isinstance(node, tree.Operation) and node.function in ("index", "slice"):
        return _reads_shape(tree.resolved(node.args[0]))
    return isinstance(node, tree.Field) and node.name in ("shape", "rank", "size")


def _never_the_soc(name: str, socs: Collection[str]) -> tuple[str, str] | None:
    possible = [*map(current_name, socs)] or sorted(CURRENT_SOCS)
    if name in possible:
        return None
    soc = find_soc(name)
    if soc is None:
        return f"`{name}` is not a SoC", did_you_mean(name.lower(), possible)
    if current_name(soc) in possible:
        return f"`soc` is never `{name}`, but a SoC's present name in lower case", f"write `{current_name(soc)}`"
    return f"`{name}` is none of the operator's SoCs", f"add it to `socs`, or compare with {listing(possible)}"


def _never_equal(
    subject: tree.Node,
    literal: tree.Const,
    attrs: Sequence[Attr],
    dtypes: Mapping[str, Sequence[str]],
    socs: Collection[str],
) -> tuple[str, str] | None:
    """The message and the hint, where no call can make the two equal."""
    if isinstance(subject, tree.Soc):
        return _never_the_soc(str(literal.value), socs)
    if _reads_shape(subject) and _is_negative(literal):
        hint = "remove the test: unknown dims and ranks spread through a rule by themselves"
        return f"in a rule, a dim, rank or size is never {literal.value}", hint
    if isinstance(subject, tree.AttrRef) and isinstance(literal.value, str):
        choices = next(attr.choices for attr in attrs if attr.name == subject.name)
        if choices and literal.value not in choices:
            message = f"`{literal.value}` is not among the choices of `{subject.name}`"
            return message, did_you_mean(literal.value, map(str, choices))
    if isinstance(subject, tree.Field) and subject.name == "dtype" and isinstance(subject.port, tree.PortRef):
        accepted = dtypes.get(subject.port.name)
        if accepted and literal.value not in accepted:
            return f"`{subject.port.name}` is never {literal.value}", "add the dtype to the port, or remove the test"
    return None


def dead_comparisons(
    rule: tree.Node, attrs: Sequence[Attr], dtypes: Mapping[str, Sequence[str]], socs: Collection[str]
) -> Iterator[Pitfall]:
    """`dtypes` are those that each input accepts, and `socs` the operator's."""
    for node in tree.own_nodes(rule):
        if isinstance(node, tree.Operation) and node.function in ("equal", "not_equal", "in"):
            for subject, other in (node.args, node.args[::-1]):
                for literal in _literals(tree.resolved(other)):
                    if words := _never_equal(tree.resolved(subject), literal, attrs, dtypes, socs):
                        yield Pitfall(lints.DEAD_COMPARISON, literal.text, *words)


def ambiguous_extremes(rule: tree.Node) -> Iterator[Pitfall]:
    for node in tree.own_nodes(rule):
        if isinstance(node, tree.ValueCall) and node.looks_built_in:
            name = node.function
            message = f"the second argument of `{name}` is an axis to reduce along, not a number to compare with"
            hint = f"write `{name}imum(...)` to compare each element, or name the argument: `axis=`"
            yield Pitfall(rule_lints.AMBIGUOUS_EXTREME, node.text, message, hint)


def _float_inputs(operands: Sequence[tree.Node], dtypes: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """The inputs that only hold floats, and reach one of the operands through steps that keep them floats."""
    waiting, seen = list(operands), set()
    while waiting:
        node = tree.resolved(waiting.pop())
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, tree.Data):
            names = (name for _, name in node.port.type.ports)
            yield from (name for name in names if all(DTYPES[dtype].family == "float" for dtype in dtypes[name]))
        elif isinstance(node, tree.Subscript):
            waiting.append(node.tensor)
        elif isinstance(node, tree.ValueCall) and node.function not in _BIT_HINTS:
            function = VALUE_FUNCTIONS[node.function]
            if function.element and not function.element.is_structural and not function.gives_bools:
                waiting += node.args
            elif node.function in _KEEP_FLOATS:
                waiting.append(node.args[0])


def bits_of_floats(rule: tree.Node, dtypes: Mapping[str, Sequence[str]]) -> Iterator[Pitfall]:
    """`dtypes` are those that each input accepts."""
    for node in tree.own_nodes(rule):
        if not (isinstance(node, tree.ValueCall) and node.function in _BIT_HINTS):
            continue
        if name := min(_float_inputs(node.args, dtypes), default=""):
            message = f"`{name}` holds floats, and this works on the bits of integers"
            yield Pitfall(rule_lints.BITS_OF_FLOAT, node.text, message, _BIT_HINTS[node.function])


def dead_dtype_rule(output: Port, inputs: Sequence[Port], ruled: Sequence[Port]) -> Iterator[Pitfall]:
    """For an output with a `dtype_from`. `ruled` are the earlier outputs that have one too."""
    deciding = [port for port in inputs if port.kind == "required"] + [port for port in ruled if port.kind != "dynamic"]
    sources = (f"that of `{port.name}`" for port in deciding if port.dtype == output.dtype)
    if dtype := output.dtype.fixed or next(sources, None):
        message = f"`dtype_from` is never used, as the dtype of `{output.name}` is always {dtype}"
        hint = "give the output a list of dtypes of its own for the rule to choose from, or remove the rule"
        yield Pitfall(rule_lints.DEAD_RULE, "", message, hint)


def unfit_bound(output: Port) -> Iterator[Pitfall]:
    """For an output with a `max_shape`."""
    assert output.shape and output.max_shape
    shape, bound = tree.resolved(output.shape.tree), tree.resolved(output.max_shape.tree)
    if not output.depends_on_compute:
        message = f"`max_shape` is never used, as the kernel decides nothing about the shape of `{output.name}`"
        yield Pitfall(
            rule_lints.DEAD_RULE, "", message, "write `unknown` in `shape` for what it decides, or remove this"
        )
    elif output.max_shape.uses_unknown:
        hint = "write the most that each dim can be, such as `x.size`"
        yield Pitfall(rule_lints.UNBOUNDED_OUTPUT, "unknown", "`unknown` bounds nothing", hint)
    elif isinstance(shape, tree.TupleOf) and isinstance(bound, tree.TupleOf) and len(shape.items) != len(bound.items):
        message = f"`max_shape` has {counted(len(bound.items), 'item')}, but `shape` has {len(shape.items)}"
        yield Pitfall(
            lints.RULE_TYPE, "", message, "give a bound for each, also for those that the kernel does not decide"
        )


def _result_parts(node: tree.Node) -> Sequence[tree.Node]:
    """The operands that end up in the node's value as they are."""
    if isinstance(node, tree.Let):
        return (node.tree,)
    if isinstance(node, tree.If):
        return node.then, node.otherwise
    if isinstance(node, tree.Generator):
        return (node.element,)
    if isinstance(node, tree.Operation):
        return {"concat": node.args, "repeat": node.args[:1]}.get(node.function, ())
    return node.items if isinstance(node, tree.TupleOf) else ()


def negative_dims(shape: tree.Node) -> Iterator[Pitfall]:
    waiting, seen = [shape], set()
    while waiting:
        node = waiting.pop()
        if isinstance(node, tree.Const) and _is_negative(node):
            hint = "write `unknown` for what the kernel decides; dims that are unknown in an input spread by themselves"
            yield Pitfall(lints.NEGATIVE_DIM, node.text, f"a shape that holds {node.value} refuses the call", hint)
        if id(node) not in seen:
            seen.add(id(node))
            waiting += _result_parts(node)


def unguarded_reads(rule: tree.Node, optional: Collection[str]) -> Iterator[Pitfall]:
    waiting, seen, unreported = [rule], set(), set(optional)
    while waiting and unreported:
        node = waiting.pop()
        if isinstance(node, tree.PortRef) and node.side == "input" and node.name in unreported:
            unreported.remove(node.name)
            message = f"`{node.name}` is optional, but this rule refuses every call without it"
            hint = f"test `{node.text} is None` first, with `or` or with `a if {node.text} is None else b`"
            yield Pitfall(lints.UNGUARDED_OPTIONAL, node.text, message, hint)
        if id(node) not in seen:
            seen.add(id(node))
            waiting += tree.sure_operands(node)


def dtype_list_reads(rule: tree.Node, attrs: Sequence[Attr]) -> Iterator[Pitfall]:
    """Finds reads of a `list_dtype` attr's items in a rule of shape inference or tiling.

    Neither is told whether a graph or aclnn stored the attr, and the two give its items different widths.
    """
    names = {attr.name for attr in attrs if attr.type == "list_dtype"}
    nodes = list(tree.walk(rule))
    counted = {id(node.args[0]) for node in nodes if isinstance(node, tree.Operation) and node.function == "len"}
    for node in nodes:
        if isinstance(node, tree.AttrRef) and node.name in names and id(node) not in counted:
            message = f"`{node.name}` {_EITHER_WIDTH}, so only `dtype_from` can read them"
            yield Pitfall(lints.UNREADABLE_ATTR, node.name, message, _USE_INTS)


def dtype_list_choices(attrs: Sequence[Attr]) -> Iterator[tuple[Attr, str, str]]:
    """Each attr whose `choices` shape inference and tiling cannot check, with the message and the hint."""
    for attr in attrs:
        if attr.type == "list_dtype" and attr.choices:
            yield attr, f"`{attr.name}` {_EITHER_WIDTH}, so its `choices` cannot be checked", _USE_INTS
