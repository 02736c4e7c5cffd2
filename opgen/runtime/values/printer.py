"""Prints rule trees as Python expressions on concrete arrays. Needs no NumPy itself.

Data is widened where arithmetic reads it, not where it enters, so a value that only moves elements keeps their bits.
Arithmetic is printed with operators, for which NumPy reuses its temporaries. Source that leaves opgen may meet
NumPy 1.26, where operators pick other dtypes, so there it is printed with the functions of `any_numpy`.
"""

import builtins
import keyword
import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from opgen.kernels.promotion import COMPUTED
from opgen.rules import tree
from opgen.rules.formulas import Formula, as_tree
from opgen.rules.limits import INT_MAX
from opgen.rules.operations import OPERATIONS
from opgen.rules.tree import Node
from opgen.rules.types import FLOAT, TENSOR
from opgen.rules.value_functions import VALUE_FUNCTIONS
from opgen.spec.model import Operator

OUTPUTS = "_outputs"
"""The parameter through which a printed function sees the outputs."""

SOC = "_soc"

INVOKE = "_invoke"
"""The parameter through which a printed function calls the Python reference of a used operator."""


class _Binds(IntEnum):
    """Python's precedence."""

    IF = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARE = 4
    BIT_OR = 5
    BIT_XOR = 6
    BIT_AND = 7
    SHIFT = 8
    SUM = 9
    PRODUCT = 10
    UNARY = 11
    ATOM = 12


class _Code(NamedTuple):
    text: str
    binds: int = _Binds.ATOM

    def at(self, binds: int) -> str:
        return self.text if self.binds >= binds else f"({self.text})"


@dataclass(frozen=True)
class _Operand(Node):
    """Stands in a formula's tree for its operand, once that is computed and widened."""


_BINDING = {
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">=", "in"), _Binds.COMPARE),
    **{"|": _Binds.BIT_OR, "^": _Binds.BIT_XOR, "&": _Binds.BIT_AND, "<<": _Binds.SHIFT, ">>": _Binds.SHIFT},
    **dict.fromkeys(("+", "-"), _Binds.SUM),
    **dict.fromkeys(("*", "/", "//", "%"), _Binds.PRODUCT),
}
_WORKING_DTYPES = frozenset(COMPUTED)
_RESERVED = frozenset((*dir(builtins), *keyword.kwlist, "np", "math", "functools"))


def literal(value: object) -> str:
    """A number, string or nested tuple as Python source, which needs `math` for infinity and NaN."""
    if isinstance(value, tuple):
        return tuple_text(map(literal, value))
    if isinstance(value, float) and not math.isfinite(value):
        return "math.nan" if math.isnan(value) else "math.inf" if value > 0 else "-math.inf"
    text = repr(value)
    return f'"{text[1:-1]}"' if isinstance(value, str) and '"' not in value else text


def modules_of(value: object) -> set[str]:
    """The modules that the value's literal needs."""
    if isinstance(value, tuple):
        return set().union(*map(modules_of, value))
    return {"math"} if isinstance(value, float) and not math.isfinite(value) else set()


def tuple_text(items: Iterable[str]) -> str:
    texts = list(items)
    return f"({texts[0]},)" if len(texts) == 1 else f"({', '.join(texts)})"


class Printer:
    """Prints one operator's trees. The lets in `lazy` become functions, because some calls must not compute them."""

    def __init__(self, op: Operator, lazy: Collection[str] = (), any_numpy: bool = False) -> None:
        self._any_numpy = any_numpy
        self._op = op
        self._lazy = lazy
        self._spec_names = {*(each.name for each in op.inputs), *(each.name for each in op.attrs), *op.lets}
        self._numbers: dict[str, bool] = {}
        self.needs: set[str] = set()
        """The support functions and standard modules that the printed text names."""

    def call(self, function: str, *args: str) -> _Code:
        if function.startswith("_"):
            self.needs.add(function)
        return _Code(f"{function}({', '.join(args)})")

    def literal(self, value: object) -> str:
        self.needs |= modules_of(value)
        return literal(value)

    def name(self, name: str) -> str:
        """The Python name for a name of the spec. A clash adds an underscore, which no support function ends in."""
        local = name if name.isidentifier() else "".join(char if char.isalnum() else "_" for char in f"_{name}")
        if local != name or name in _RESERVED or name.startswith("_"):
            local += "_"
            while local in self._spec_names:
                local += "_"
        return local

    def text(self, node: Node) -> str:
        return self._code(node).text

    def data(self, node: Node) -> str:
        """As `text`, but for a `value`, where a tuple of numbers is one tensor."""
        return self._array(node).text

    def _code(self, node: Node) -> _Code:
        match node:
            case tree.Const():
                text = self.literal(node.value)
                return _Code(text, _Binds.UNARY if text.startswith("-") else _Binds.ATOM)
            case tree.PortRef():
                return _Code(self._port(node))
            case tree.Soc():
                return _Code(SOC)
            case tree.AttrRef() | tree.ItemRef():
                return _Code(self.name(node.name))
            case tree.Let():
                return _Code(self.name(node.name) + ("()" if node.name in self._lazy else ""))
            case tree.IsAbsent():
                return _Code(f"{self.name(node.name)} is None", _Binds.COMPARE)
            case tree.Field(name="size"):
                return self.call("_prod", f"{self._atom(node.port)}.shape")
            case tree.Field(name="value"):
                return self.call("_integers_of", f"{self._atom(node.port)}.data.flat")
            case tree.Field():
                return _Code(f"{self._atom(node.port)}.{node.name}")
            case tree.Data():
                return _Code(f"{self._atom(node.port)}.data")
            case tree.TupleOf():
                return _Code(tuple_text(map(self.text, node.items)))
            case tree.Operation():
                return self._operation(node)
            case tree.Logic():
                binds = _Binds.AND if node.operator == "and" else _Binds.OR
                return _Code(f" {node.operator} ".join(self._code(each).at(binds) for each in node.operands), binds)
            case tree.If():
                then, condition = (self._code(each).at(_Binds.OR) for each in (node.then, node.condition))
                return _Code(f"{then} if {condition} else {self.text(node.otherwise)}", _Binds.IF)
            case tree.Generator():
                condition = f" if {self._code(node.condition).at(_Binds.OR)}" if node.condition else ""
                return _Code(f"tuple({self.text(node.element)} {self._loop(node)}{condition})")
            case tree.Quantifier():
                return _Code(f"{'all' if node.operator == 'and' else 'any'}({self.text(node.test)} {self._loop(node)})")
            case tree.ValueCall():
                return self._value_call(node)
            case tree.Subscript():
                return self._subscript(node)
            case tree.Invocation():
                return self._invocation(node)
            case _Operand():
                return _Code("_a")
        raise TypeError(f"a concrete call has no value for {node!r}")

    def _invocation(self, node: tree.Invocation) -> _Code:
        """A call of a used operator's reference. Whoever runs the source supplies the function that makes it."""

        def given(absent: Node, data: Node | None) -> str:
            if data is None or isinstance(absent, tree.Const):
                return self.data(data) if data else "None"
            return f"None if {self.text(absent)} else {self.data(data)}"

        inputs = ", ".join(f"{literal(name)}: {given(absent, data)}" for name, absent, data in node.inputs)
        attrs = ", ".join(f"{literal(name)}: {self.text(value)}" for name, value in node.attrs)
        facts = ", ".join(tuple_text(map(self.text, each)) for each in (node.formats, node.dtypes))
        return _Code(f"{INVOKE}({literal(node.op)}, {{{inputs}}}, {{{attrs}}}, {facts})")

    def _atom(self, node: Node) -> str:
        return self._code(node).at(_Binds.ATOM)

    def _port(self, node: tree.PortRef) -> str:
        if node.side == "output":
            return f"{OUTPUTS}[{next(port.index for port in self._op.outputs if port.name == node.name)}]"
        if self._op.input(node.name).may_be_absent:
            return f"({self.name(node.name)} or {self.call('_Absent', literal(node.name)).text})"
        return self.name(node.name)

    def _loop(self, node: tree.Generator | tree.Quantifier) -> str:
        return f"for {self.name(node.variable)} in {self._code(node.source).at(_Binds.OR)}"

    def _subscript(self, node: tree.Subscript) -> _Code:
        tensor, indices = self._array(node.tensor), ", ".join(map(self._index, node.indices))
        if any(isinstance(index, Node) and index.type == TENSOR for index in node.indices):
            return self.call("_indexed", tensor.text, f"np.s_[{indices}]")
        return _Code(f"{tensor.at(_Binds.ATOM)}[{indices or '()'}]")

    def _index(self, index: Node | tree.Span | str | None) -> str:
        if isinstance(index, tuple):
            return ":".join(self._code(bound).at(_Binds.OR) if bound else "" for bound in index).removesuffix(":")
        return self.data(index) if isinstance(index, Node) else str(index)

    def _slice(self, items: Node, start: Node, stop: Node, step: Node) -> _Code:
        """Prints a slice, without the default bounds that the tree has in place of absent ones."""
        if not (isinstance(step, tree.Const) and step.value == 1):
            return _Code(f"{self._atom(items)}[{self._index((start, stop, step))}]")
        from_start = isinstance(start, tree.Const) and start.value == 0
        to_end = isinstance(stop, tree.Const) and stop.value == INT_MAX
        bounds = self._index((None if from_start else start, None if to_end else stop, None))
        return _Code(f"{self._atom(items)}[{bounds}]")

    def _operation(self, node: tree.Operation) -> _Code:
        function = OPERATIONS[node.function]
        if function.python == "[:]":
            return self._slice(*node.args)
        args = [self._code(arg) for arg in node.args]
        if function.python in _BINDING:
            if node.args[0].type.innermost == FLOAT:
                args = [self.call("_as_stored", arg.text) for arg in args]
            return _infix(function.python, *args)
        if function.python == "not":
            return _Code(f"not {args[0].at(_Binds.NOT)}", _Binds.NOT)
        if function.python == "[]":
            return _Code(f"{args[0].at(_Binds.ATOM)}[{args[1].text}]")
        texts, evaluate = [arg.text for arg in args], function.evaluate
        if isinstance(evaluate, partial) and not function.python:
            return self.call(evaluate.func.__name__, *map(literal, evaluate.args), *texts)
        return self.call(function.python or evaluate.__name__, *texts)

    def _is_number(self, node: Node) -> bool:
        """Whether a tensor is computed from numbers alone. It stays a Python number, which never widens an array."""
        if isinstance(node, tree.Let) and node.type == TENSOR:
            if node.name not in self._numbers:
                self._numbers[node.name] = self._is_number(node.tree)
            return self._numbers[node.name]
        if isinstance(node, tree.ValueCall):
            return not VALUE_FUNCTIONS[node.function].makes_array and all(map(self._is_number, node.args))
        return node.type.kind in ("bool", "int", "float")

    def _is_wide(self, node: Node) -> bool:
        """Whether a tensor surely has a dtype that arithmetic is done in, so that it needs no `_wide`."""
        match node:
            case tree.Let():
                return self._is_wide(node.tree)
            case tree.Data():
                ports = (self._op.input(name) for _, name in node.port.type.ports)
                return all(_WORKING_DTYPES.issuperset(port.dtype.values) for port in ports)
            case tree.ValueCall():
                return not VALUE_FUNCTIONS[node.function].moves
        return isinstance(node, _Operand) or not node.type.holds_tensor

    def _array(self, node: Node) -> _Code:
        """Prints a tensor. A tuple of numbers may stand for one, also as a branch of a conditional."""
        is_tuple = node.type.element is not None and not node.type.holds_tensor
        branches = (node.then, node.otherwise) if isinstance(node, tree.If) and node.type == TENSOR else ()
        has_tuple = any(branch.type.element for branch in branches)
        return _Code(f"np.asarray({self.text(node)})") if is_tuple or has_tuple else self._code(node)

    def _operand(self, node: Node, as_floats: bool) -> _Code:
        is_floats = self._is_number(node) or (isinstance(node, tree.ValueCall) and _gives_floats(node))
        if as_floats and not is_floats:
            return self.call("_floats", self._array(node).text)
        return self._array(node) if self._is_wide(node) else self.call("_wide", self._array(node).text)

    def _value_call(self, node: tree.ValueCall) -> _Code:
        function, is_number = VALUE_FUNCTIONS[node.function], self._is_number(node)
        args = [self._code(arg) if function.moves else self._operand(arg, _gives_floats(node)) for arg in node.args]
        call = function.any_numpy if self._any_numpy else None
        if function.operator and not call and not is_number:
            if len(args) == 2 and function.operator != "**":
                return _infix(function.operator, *args)
            operands = [arg.at(_Binds.ATOM) for arg in args]
            return _Code(" ** ".join(operands) if operands[1:] else f"-{operands[0]}", _Binds.UNARY)
        texts = [arg.text for arg in args] + [f"{word}={self.text(value)}" for word, value in node.keywords]
        if function.parameters[0].kind == "tensors":
            texts[0] = self.call("_alike", texts[0]).text
        if is_number and function.name == "power":
            call = "_number_power({})"
        if call := call or function.python:
            self.needs |= {call.partition("(")[0]} if call.startswith("_") else set()
            text = call.format(", ".join(texts))
        else:
            assert function.formula
            text = self._by_formula(function.formula, node, args[0])
        return _Code(f"np.asarray({text}).item()" if is_number else text)

    def _by_formula(self, formula: Formula, node: tree.ValueCall, operand: _Code) -> str:
        """Prints a formula as a lambda, so that its operand is computed once however often it is read."""
        body = self.text(as_tree(formula, replace(node, args=(_Operand(TENSOR),))))
        if not VALUE_FUNCTIONS[node.function].elementwise:
            # A reduction in it may have no result for an empty axis.
            body += " if np.size(_a) else _a"
        return f"(lambda _a: {body})({operand.text})"


def _gives_floats(node: tree.ValueCall) -> bool:
    element = VALUE_FUNCTIONS[node.function].element
    return element is not None and element.promotion == "float"


def _infix(symbol: str, left: _Code, right: _Code) -> _Code:
    binds = _BINDING[symbol]
    # Comparisons would chain.
    left_binds = binds + 1 if binds == _Binds.COMPARE else binds
    return _Code(f"{left.at(left_binds)} {symbol} {right.at(binds + 1)}", binds)
