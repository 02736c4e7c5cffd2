"""Gives an output the rules that its spec leaves to the operators that its `value` calls."""

from dataclasses import replace

from opgen.rules import Rule, tree
from opgen.rules.fold import Lacking
from opgen.rules.tree import Node, resolved
from opgen.spec.compose import lints
from opgen.spec.compose.calls import Composer
from opgen.spec.compose.checks import fault_of
from opgen.spec.model import Port
from opgen.spec.nodes import YamlNode
from opgen.spec.report import Report


def left_to_callee(port: Port, node: YamlNode, composer: Composer, report: Report) -> Port:
    """A shape that no rule gives stays a starter, as in a spec that calls nothing."""
    if port.value is None or not composer.sites:
        return port
    value = port.value.as_written or port.value.tree
    if fault := fault_of(value):
        report.add(lints.INVALID_CALL, node["value"], fault.reason, fault.hint)
        return replace(port, value=None)
    result = tree.as_result(value)
    call = composer.sites[result.call].inlined if result else None
    theirs = call.op.outputs[result.output] if call and result else None
    # One tensor of a dynamic output does not have the bound of them all.
    is_whole = theirs is not None and (theirs.kind == "dynamic") == (port.kind == "dynamic")
    if port.shape is None and "shape" not in node and (shape := _usable(composer.describer.shape(value))):
        bound = _usable(call.rule(theirs.max_shape)) if call and theirs and theirs.max_shape and is_whole else None
        port = replace(port, shape=shape, max_shape=bound if shape.uses_unknown else None)
    if call and result and theirs and "dtype_from" not in node and call.op.dtype_rule(theirs):
        dtype = _usable(result.dtype)
        if dtype and not (dtype.output_dtypes or dtype.input_shapes) and not port.dtype.fixed:
            port = replace(port, dtype_from=dtype)
    return port


def _usable(node: Node) -> Rule | None:
    """Inference cannot read the shape of an output."""
    if any(isinstance(each, Lacking) for each in tree.walk(node)):
        return None
    rule = Rule.of(resolved(node))
    return None if rule.output_shapes else rule
