"""Compiles a spec's rules, and turns their problems into findings at the right column."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from opgen.cann.dtypes import DTYPES
from opgen.rules import Rule, RuleError, Scope, Want, build, tree
from opgen.spec import lints
from opgen.spec.compose.lints import INVALID_CALL
from opgen.spec.compose.uses import Uses
from opgen.spec.model import Attr, Check, Port
from opgen.spec.nodes import YamlNode
from opgen.spec.report import Report
from opgen.spec.rule_pitfalls import (
    Pitfall,
    ambiguous_extremes,
    bits_of_floats,
    dead_comparisons,
    dead_dtype_rule,
    dtype_list_choices,
    dtype_list_reads,
    negative_dims,
    unfit_bound,
    unguarded_reads,
)

if TYPE_CHECKING:
    from opgen.spec.compose.calls import Composer

_LINT_RULES = {
    "syntax": lints.RULE_SYNTAX,
    "unknown-name": lints.UNKNOWN_NAME,
    "type": lints.RULE_TYPE,
    "limit": lints.LIMIT_EXCEEDED,
    "call": INVALID_CALL,
}


def _doubtful_names(root: YamlNode, attrs: Sequence[Attr]) -> set[str]:
    """Names whose declaration has a finding already. A rule that uses one would only repeat it."""
    ports = [*root["inputs"].items(), *root["outputs"].items()]
    return (
        {name for name, node in ports if not node or ("kind" in node and not node["kind"])}
        | ({name for name, _ in root["attrs"].items()} - {attr.name for attr in attrs})
        | {name for name, node in root["let"].items() if not node}
    )


class RuleReader:
    def __init__(
        self,
        root: YamlNode,
        ports: Sequence[Port],
        attrs: Sequence[Attr],
        socs: Sequence[str],
        uses: Uses,
        report: Report,
    ) -> None:
        def kinds(is_output: bool) -> dict[str, str]:
            chosen = [port for port in ports if port.is_output == is_output]
            return {port.name: "optional" if port.kind == "virtual" else port.kind for port in chosen}

        dtypes = {port.name: port.dtype.values or tuple(DTYPES) for port in ports if not port.is_output}
        self.composer = self._composer_for(root, uses) if uses.entries else None
        """None for a spec that uses no other, which then does without the modules that compose."""
        operators = self.composer.operators if self.composer else {}
        attr_types = {attr.name: attr.type for attr in attrs}
        self._scope: Scope = Scope(kinds(False), kinds(True), attr_types, dtypes, operators)
        self._attrs, self._dtypes, self._socs = attrs, dtypes, socs
        # An input leaves this set once a check demands it.
        self._maybe_absent = {name for name, kind in kinds(False).items() if kind == "optional"}
        self._root = root
        self._report = report
        self._doubtful = _doubtful_names(root, attrs)
        self._lacks_section = any(key in root and not root[key] for key in ("inputs", "outputs", "attrs", "let"))
        self._lacks_section |= not uses.is_whole
        self._with_dtype_rule: list[Port] = []
        self.compiled: list[Rule] = []
        self.lets: dict[str, Rule] = {}
        declared = {port.name for port in ports} | {attr.name for attr in attrs}
        for name, node in root["let"].items():
            if node and name not in declared and (rule := self._attempt(node, self._scope.define, name, node.text)):
                self.lets[name] = rule
                if not self._scope.is_result(name):
                    self._check_written(node, rule.tree)
        for attr, message, hint in dtype_list_choices(attrs):
            report.add(lints.UNREADABLE_ATTR, attr.position, message, hint)

    def _composer_for(self, root: YamlNode, uses: Uses) -> "Composer":
        from opgen.spec.compose.calls import Composer

        names = [name for key in ("inputs", "outputs", "attrs", "let") for name, _ in root[key].items()]
        return Composer(uses, names, lambda source, node: self._scope.depth_within_limits(source, node))

    def compile(self, node: YamlNode, want: Want) -> Rule | None:
        """None where the key is absent or the rule has a finding."""
        rule = self._attempt(node, self._scope.compile, node.text, want) if node else None
        if rule is not None:
            self.compiled.append(rule)
            self._check_written(node, rule.tree)
            self._report_pitfalls(node, unguarded_reads(rule.tree, self._maybe_absent))
            if want in (Want.SHAPE, Want.SHAPES):
                self._report_pitfalls(node, negative_dims(rule.tree))
            if want not in (Want.DTYPE, Want.DTYPES):
                self._report_pitfalls(node, dtype_list_reads(rule.tree, self._attrs))
        return rule

    def checks(self) -> tuple[Check, ...]:
        checks = []
        for item in self._root["checks"].each():
            node = item["rule"] if item.is_map else item
            if rule := self.compile(node, Want.CHECK):
                checks.append(Check(rule, item["message"].text.strip() or None, node.position))
                self._maybe_absent -= _demanded_inputs(rule.tree)
        return tuple(checks)

    def with_rules(self, port: Port, inputs: Sequence[Port]) -> Port:
        """The output with its rules."""
        node, many = self._root["outputs"][port.name], port.kind == "dynamic"
        if port.name in self._doubtful:
            return port
        same_kind = any(other.name == port.name and other.kind == port.kind for other in inputs)
        own_shape = None
        if "shape" not in node and same_kind and not port.may_be_absent:
            # An in-place output has its input's shape unless the spec says otherwise.
            own_shape = Rule.of(build.shape_of(build.port("input", port.name, many)))
        if node["dtype_from"]:
            self._report_pitfalls(node["dtype_from"], dead_dtype_rule(port, inputs, self._with_dtype_rule))
            self._with_dtype_rule.append(port)
        shape = own_shape or self.compile(node["shape"], Want.SHAPES if many else Want.SHAPE)
        max_shape = self.compile(node["max_shape"], Want.SHAPES if many else Want.SHAPE)
        if max_shape and "shape" not in node and not shape:
            # A bound alone says that the kernel decides the shape.
            shape = Rule.of(tree.Unknown(max_shape.type))
        if shape and max_shape:
            self._report_pitfalls(node["max_shape"], unfit_bound(replace(port, shape=shape, max_shape=max_shape)))
        port = replace(
            port,
            shape=shape,
            max_shape=max_shape if shape and shape.uses_unknown else None,
            dtype_from=self.compile(node["dtype_from"], Want.DTYPES if many else Want.DTYPE),
            value=self.compile(node["value"], Want.VALUES if many else Want.VALUE),
        )
        if self.composer:
            from opgen.spec.compose.outputs import left_to_callee

            port = left_to_callee(port, node, self.composer, self._report)
        self.compiled += filter(None, (port.shape, port.max_shape))
        return port

    def checks_of_calls(self, outputs: Sequence[Port]) -> tuple[Check, ...]:
        """What the operators that the values call demand. The spec's own checks come before these."""
        if not self.composer:
            return ()
        from opgen.spec.compose.checks import checks_of_calls

        checks = checks_of_calls(self.composer, outputs, self._report)
        self.compiled += (check.rule for check in checks)
        return checks

    def report_unused_lets(self) -> None:
        used = {name for rule in self.compiled for name in rule.lets}
        used |= self._scope.mentioned if self.composer and self.composer.sites else set()
        for name in self.lets:
            if name not in used and not self._report.failed:
                label = self._root["let"][name].label
                self._report.add(lints.UNUSED_NAME, label, f"no rule uses `{name}`", "use it or remove it")

    def _check_written(self, node: YamlNode, written: tree.Node) -> None:
        """Reports the pitfalls that count only in what the spec's author wrote, and not in the inlined rules of a
        callee.
        """
        self._report_pitfalls(node, dead_comparisons(written, self._attrs, self._dtypes, self._socs))
        self._report_pitfalls(node, ambiguous_extremes(written))
        self._report_pitfalls(node, bits_of_floats(written, self._dtypes))

    def _report_pitfalls(self, node: YamlNode, pitfalls: Iterable[Pitfall]) -> None:
        for pitfall in pitfalls:
            # A part that is written twice, or in a let, has no one place in this rule.
            start = node.text.find(pitfall.text)
            is_placed = node.text.count(pitfall.text) == 1
            where = self._report.within(node, start, start + len(pitfall.text)) if is_placed else node
            self._report.add(pitfall.rule, where, pitfall.message, pitfall.hint)

    def _attempt(self, node: YamlNode, compile_rule: Callable[..., Rule], *arguments: object) -> Rule | None:
        try:
            return compile_rule(*arguments)
        except RuleError as error:
            is_doubtful = self._lacks_section or not self._doubtful.isdisjoint(re.findall(r"\w+", node.text))
            for problem in error.problems:
                if problem.kind == "syntax" and node.in_flow and not node.style and _is_unbalanced(node.text):
                    hint = "quote it: inside `[...]` or `{...}` a comma ends the value"
                    self._report.add(lints.UNQUOTED_COMMA, node, "the rule is cut at a comma", hint)
                elif problem.kind in ("syntax", "limit", "call") or not is_doubtful:
                    position = self._report.within(node, problem.start, problem.end)
                    self._report.add(_LINT_RULES[problem.kind], position, problem.message, problem.hint)
            return None
        finally:
            for site in self.composer.sites if self.composer else ():
                if site.position is None:
                    site.position = self._report.within(node, *site.span)
                    for argument in site.arguments:
                        self._check_written(node, argument)


def _demanded_inputs(check: tree.Node) -> set[str]:
    """The inputs that a check demands to be present, as in `a is not None and b is not None`."""
    if isinstance(check, tree.Let):
        return _demanded_inputs(check.tree)
    if isinstance(check, tree.Logic) and check.operator == "and":
        return {name for operand in check.operands for name in _demanded_inputs(operand)}
    if isinstance(check, tree.Operation) and check.function == "not" and isinstance(check.args[0], tree.IsAbsent):
        return {check.args[0].name}
    return set()


def _is_unbalanced(text: str) -> bool:
    return text.count("(") != text.count(")")
