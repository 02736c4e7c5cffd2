"""The C++ names of a kernel's ports and types, and the branches that tell its rows apart."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from opgen.cann.floats import shortest_float32, to_float32
from opgen.cann.names import camel_case, pascal_case
from opgen.codegen.comments import WIDTH, cpp_comment_lines
from opgen.codegen.cpp import float_literal, int_literal, unique
from opgen.codegen.rules.layout import Brackets, Chain, Code, statement
from opgen.kernels.promotion import NARROW_FLOATS
from opgen.rules.limits import INT_MAX
from opgen.spec.model import Operator, Port, Row, Variable

INDENT = " " * 4


def formulas(op: Operator) -> list[str]:
    """Comment lines that say what each output holds, and the lets on the way."""
    values = {port.name: port.value for port in op.outputs if port.value}
    lets = [(name, rule) for name, rule in op.lets.items() if any(name in value.lets for value in values.values())]
    lets = [(name, rule) for name, rule in lets if name not in op.composition.lets]
    texts = [f"{name} = {rule.one_line}" for name, rule in (*lets, *values.items())]
    return cpp_comment_lines("\n".join(texts), WIDTH - 3)


def float32_literal(value: float) -> str:
    """With the fewest digits that give the same float. Kernels have no <cmath>, and so no INFINITY."""
    value = to_float32(value)
    if math.isnan(value):
        return '__builtin_nanf("")'
    if math.isinf(value):
        return "__builtin_inff()" if value > 0 else "-__builtin_inff()"
    return float_literal(shortest_float32(value))


def integer_literal(value: int, cpp_type: str) -> str:
    digits = f"{value}ULL" if value > INT_MAX else int_literal(value)
    return f"static_cast<{cpp_type}>({digits})"


class KernelPort(NamedTuple):
    port: Port
    stem: str
    """The start of its names in C++. Each of those adds a suffix, so that none can clash with a keyword."""
    type: str
    """The C++ type of an element in memory."""

    @property
    def is_output(self) -> bool:
        return self.port.is_output


class KernelNames:
    """The C++ names for one kernel. Each dtype variable with several values in its rows is a template parameter.

    `spellings` gives each dtype's C++ type. `stand_ins` gives the type that holds it in memory, where that differs.
    """

    def __init__(
        self,
        op: Operator,
        ports: Sequence[Port],
        rows: Sequence[Row],
        spellings: Mapping[str, str],
        stand_ins: Mapping[str, str],
    ) -> None:
        self.rows = rows
        self._spellings, self._all_stand_ins = spellings, stand_ins
        self._dtypes = {port.dtype: list(dict.fromkeys(port.dtype_in(row) for row in rows)) for port in ports}
        taken: set[str] = set()
        self.parameters: dict[Variable, str] = {
            variable: unique(_type_name(variable.name), taken)
            for variable, dtypes in self._dtypes.items()
            if len(dtypes) > 1
        }
        self._stored = {variable: self._type_in_memory(variable) for variable in self._dtypes}
        self._narrow = {
            self._stored[variable] for variable in self.parameters if set(NARROW_FLOATS) & set(self._dtypes[variable])
        }
        stems = {(port.is_output, port.index): unique(_stem(port), taken) for port in op.ports}
        self.ports = [KernelPort(port, stems[port.is_output, port.index], self._stored[port.dtype]) for port in ports]
        self.inputs = [each for each in self.ports if not each.is_output]
        self.outputs = [each for each in self.ports if each.is_output]

    @property
    def template(self) -> str:
        """The line that opens a template, or nothing."""
        declared = ", ".join(f"typename {name}" for name in self.parameters.values())
        return f"template <{declared}>" if declared else ""

    @property
    def stand_ins(self) -> dict[str, str]:
        """The specialisations of `Stored` that the template parameters need."""
        dtypes = (dtype for variable in self.parameters for dtype in self._dtypes[variable])
        return {self._spellings[dtype]: self._all_stand_ins[dtype] for dtype in dtypes if dtype in self._all_stand_ins}

    def arguments(self, spell: Callable[[Variable], str] | None = None) -> str:
        """`<T, U>` or nothing. With `spell`, its text for each variable instead of the parameter's name."""
        items = [spell(variable) if spell else name for variable, name in self.parameters.items()]
        return f"<{', '.join(items)}>" if items else ""

    def input(self, name: object) -> KernelPort:
        return next(each for each in self.inputs if each.port.name == name)

    def of(self, port: Port) -> KernelPort:
        return next(each for each in self.ports if (each.is_output, each.port.index) == (port.is_output, port.index))

    def may_be_narrow(self, cpp_type: str) -> bool:
        """Whether this names a template parameter that is float16 or bfloat16 in some row."""
        return cpp_type in self._narrow

    def computed(self, dtype: str, row: Row) -> str:
        """The type of a computed value. It names a parameter where it can, so that more rows share their code."""
        if dtype not in ("bool", "float32", *NARROW_FLOATS):
            for variable in self.parameters:
                if row[variable.name] == dtype:
                    return self._stored[variable]
        return self._plain(dtype)

    def branches(self, print_row: Callable[[Row, int], list[str]], depth: int) -> list[str]:
        """The lines of all rows, in `if constexpr` branches where they differ.

        `print_row` gives the lines of one row, indented to the depth that it is given.
        """
        by_types = {tuple(row[variable.name] for variable in self.parameters): row for row in self.rows}
        groups: dict[tuple[str, ...], list[Row]] = {}
        for row in by_types.values():
            groups.setdefault(tuple(print_row(row, depth + 1)), []).append(row)
        if len(groups) == 1:
            return print_row(self.rows[0], depth)
        telling = self._telling_variables(list(groups.values()))
        margin = INDENT * depth
        lines: list[str] = []
        # The group that does nothing, or else the largest, needs no condition.
        *tested, (last, _) = sorted(groups.items(), key=lambda group: (not group[0], len(group[1])))
        for body, rows in tested:
            opening = margin + ("} else if constexpr (" if lines else "if constexpr (")
            lines += [*statement(opening, self._condition(rows, telling), ") {"), *body]
        if last:
            lines += [margin + "} else {", *last]
        return [*lines, margin + "}"]

    def _telling_variables(self, groups: Sequence[Sequence[Row]]) -> list[Variable]:
        """The variables that the branches must test: a single one if that tells the groups apart, or else all."""
        for variable in self.parameters:
            dtypes = [dtype for rows in groups for dtype in {row[variable.name] for row in rows}]
            if len(dtypes) == len(set(dtypes)):
                return [variable]
        return list(self.parameters)

    def _condition(self, rows: Sequence[Row], variables: Sequence[Variable]) -> Code:
        cases = dict.fromkeys(
            tuple(f"std::is_same_v<{self.parameters[each]}, {self._spellings[row[each.name]]}>" for each in variables)
            for row in rows
        )
        tests: list[Code] = [Chain("&&", case) for case in cases]
        if len(tests) > 1 and len(variables) > 1:
            tests = [Brackets("(", (test,), ")") for test in tests]
        return Chain("||", tuple(tests))

    def _plain(self, dtype: str) -> str:
        return self._all_stand_ins.get(dtype) or self._spellings[dtype]

    def _type_in_memory(self, variable: Variable) -> str:
        if variable not in self.parameters:
            return self._plain(self._dtypes[variable][0])
        has_stand_in = any(dtype in self._all_stand_ins for dtype in self._dtypes[variable])
        return f"Stored<{self.parameters[variable]}>" if has_stand_in else self.parameters[variable]


def _stem(port: Port) -> str:
    return camel_case(port.name) + ("Out" if port.in_place else "")


def _type_name(variable: str) -> str:
    name = pascal_case("".join(char if char.isascii() and char.isalnum() else "_" for char in variable))
    return name if name.rstrip("0123456789") == "T" else f"{name}Type" if name[:1].isalpha() else f"Type{name}"
