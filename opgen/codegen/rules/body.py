"""The statements of one C++ function that evaluates rules.

The function has a `call`, of a class that derives from the support library's `Call`. That keeps the first reason to
refuse, and the function's caller reports it. `Int` names the domain of dims.
"""

import re
from collections.abc import Iterable

from opgen.cann.names import CPP_KEYWORDS, LOWER_CASE_MACROS, pascal_case
from opgen.codegen.rules.expressions import ExpressionPrinter, Variables
from opgen.codegen.rules.layout import INDENT, Code, call, statement, text_literal
from opgen.codegen.rules.readers import Reader, rule_type
from opgen.rules import Rule, build, tree
from opgen.rules.types import DTYPE
from opgen.spec.model import Check, Operator, Port

_MARGIN = " " * INDENT
_RESERVED = ("call", *LOWER_CASE_MACROS)


def _tree(rule: Rule | tree.Node) -> tree.Node:
    return rule.tree if isinstance(rule, Rule) else rule


def shape_rule(port: Port) -> tree.Node | None:
    """An output's shape: its rule or, if it is in place, its input's shape."""
    if port.shape is not None:
        return port.shape.tree
    return build.shape_of(build.port("input", port.name, port.kind == "dynamic")) if port.in_place else None


class RuleBody:
    """`reserved` are the function's other C++ names."""

    def __init__(self, op: Operator, reader: Reader, reserved: Iterable[str] = ()) -> None:
        self._op = op
        self._reader = reader
        self._printer = ExpressionPrinter(self)
        self._taken = {*_RESERVED, *reserved}
        self._parameters: set[str] = set()
        self._locals: dict[tuple[str, str], str] = {}
        self._results: dict[tree.Node, str] = {}
        self._ports: dict[str, Port] = {}
        self._read_values: set[str] = set()
        self._attr_lines: list[str] = []
        self._lines: list[str] = []
        self.headers: tuple[str, ...] = ()
        """The support headers that the statements need beyond their call's own."""

    @property
    def is_empty(self) -> bool:
        return not self._lines

    @property
    def read_values(self) -> list[Port]:
        """The inputs whose data the statements read."""
        return [port for port in self._op.inputs if port.name in self._read_values]

    def text(self) -> str:
        lines = []
        for name, port in sorted(self._ports.items(), key=lambda item: (item[1].is_output, item[1].index)):
            read = self._reader.port(port, not port.is_output and port.name in self._read_values)
            lines += statement(f"{_MARGIN}const auto {name} = ", read)
        lines += self._attr_lines
        return "\n".join([*lines, *([""] if len(lines) > 1 and self._lines else []), *self._lines])

    def add(self, *lines: str) -> None:
        self._lines += [f"{_MARGIN}{line}".rstrip() for line in lines]

    def call(self, function: str, *args: Code) -> None:
        self._lines += statement(_MARGIN, call(function, *args))

    def expression(self, rule: Rule | tree.Node) -> Code:
        """Declares what the rule needs, and gives its C++."""
        root = _tree(rule)
        for node in tree.walk(root):
            if isinstance(node, tree.Field) and node.name == "value":
                self._read_values.update(name for _, name in node.port.type.ports)
        return self._printer.typed(root, {})

    def named_result(self, rule: Rule | tree.Node, name: str) -> Code:
        """Like `expression`, but a result that takes work gets a local, which later rules then use."""
        root, code = _tree(rule), self.expression(rule)
        if not isinstance(root, tree.Operation) or root in self._results:
            return code
        self._results[root] = self.declare("const auto", name, code)
        return self._results[root]

    def holding(self, node: tree.Operation) -> str | None:
        return self._results.get(node) if node.type.element else None

    def check(self, rule: Rule | tree.Node, message: str) -> None:
        holds, (aspect, subjects) = self.expression(rule), _blamed(_tree(rule))
        names = text_literal(", ".join(subject.name for subject in subjects))
        self.call(f"call.Check{aspect}", holds, text_literal(message), names, *map(self.named, subjects))

    def spec_checks(self, checks: Iterable[Check] | None = None) -> None:
        """What every call must meet: the choices of attrs, then the spec's checks or the given ones of them."""
        for attr in self._op.attrs:
            if attr.choices:
                choices = ", ".join(map(str, attr.choices))
                self.check(
                    build.within_choices(tree.AttrRef(rule_type(attr), attr.name), attr.choices),
                    f"{attr.name} must be among: {choices}",
                )
        for check in self._op.checks if checks is None else checks:
            self.check(check.rule, check.failure)

    def declare(self, cpp_type: str, name: str, code: Code) -> str:
        """Adds a local, and gives the name that it got."""
        local = self._claim(name)
        self._lines += statement(f"{_MARGIN}{cpp_type} {local} = ", code)
        return local

    def port(self, port: Port) -> str:
        return self.named(build.port(port.side, port.name, port.kind == "dynamic"))

    def named(self, node: tree.PortRef | tree.AttrRef | tree.Let) -> str:
        key = (node.side if isinstance(node, tree.PortRef) else "", node.name)
        if key not in self._locals:
            self._locals[key] = self._define(node)
        return self._locals[key]

    def _define(self, node: tree.PortRef | tree.AttrRef | tree.Let) -> str:
        if isinstance(node, tree.Let):
            return self.declare("const auto", node.name, self._printer.typed(node.tree, {}))
        local = self._claim(node.name)
        if isinstance(node, tree.Soc):
            code, self.headers = self._reader.soc()
            self._attr_lines += statement(f"{_MARGIN}const auto {local} = ", code)
        elif isinstance(node, tree.AttrRef):
            attr = next(attr for attr in self._op.attrs if attr.name == node.name)
            self._attr_lines += statement(f"{_MARGIN}const auto {local} = ", self._reader.attr(attr))
        else:
            ports = self._op.inputs if node.side == "input" else self._op.outputs
            self._ports[local] = next(port for port in ports if port.name == node.name)
        return local

    def variable(self, name: str, enclosing: Variables) -> str:
        # Ports, attrs and lets may be declared later, and keep their own names.
        op = self._op
        spec_names = (*(each.name for each in op.ports), *(attr.name for attr in op.attrs), *op.lets)
        local = unique_name(name, {*self._taken, *enclosing.values(), *map(_camel_case, spec_names)})
        self._parameters.add(local)
        return local

    def _claim(self, name: str) -> str:
        local = unique_name(name, self._taken | self._parameters)
        self._taken.add(local)
        return local


def _blamed(check: tree.Node) -> tuple[str, list[tree.PortRef | tree.AttrRef]]:
    """What a refusal finds fault with, as CANN's error codes sort it, and the ports and attrs that it shows."""
    nodes = [build.port("input", each.name) if isinstance(each, tree.IsAbsent) else each for each in tree.walk(check)]
    ports = list(dict.fromkeys(node for node in nodes if isinstance(node, tree.PortRef)))
    attrs = list(dict.fromkeys(node for node in nodes if isinstance(node, tree.AttrRef)))
    dtype_attrs = [attr for attr in attrs if attr.type.innermost == DTYPE]
    other_attrs = [attr for attr in attrs if attr not in dtype_attrs]
    fields = {node.name for node in nodes if isinstance(node, tree.Field)}
    if fields - {"dtype", "format"}:
        return "Shapes", [*ports, *other_attrs]
    if "dtype" in fields or dtype_attrs:
        return "Dtypes", [*ports, *dtype_attrs]
    return ("Formats", [*ports]) if fields else ("Values", [*ports, *other_attrs])


def _camel_case(name: str) -> str:
    name = pascal_case("_".join(part.lower() if part.isupper() else part for part in name.split("_")))
    return name[0].lower() + name[1:] if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", name) else "item"


def unique_name(name: str, taken: set[str]) -> str:
    local = _camel_case(name)
    while local in taken or local in CPP_KEYWORDS:
        local += "_" if not local.endswith("_") else "1"
    return local
