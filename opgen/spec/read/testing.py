"""Reads an input's `sample` and an output's `tolerance`."""

from dataclasses import replace

from opgen.rules import Want
from opgen.spec.model import OutputTolerance, Port, Sample
from opgen.spec.nodes import YamlNode
from opgen.spec.read.rules import RuleReader


def with_sample(port: Port, node: YamlNode, rules: RuleReader) -> Port:
    if not node:
        return port
    bounds = [rule for item in node["range"].each() if (rule := rules.compile(item, Want.FLOAT))]
    limits = (bounds[0], bounds[1]) if len(bounds) == 2 else None
    return replace(port, sample=Sample(limits, node.get("distinct", False)))


def with_tolerance(port: Port, node: YamlNode) -> Port:
    return replace(port, tolerance=OutputTolerance(node.get("rtol"), node.get("atol"))) if node else port
