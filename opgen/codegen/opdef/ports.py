"""A port's chain of calls in an `OpDef`. Each dtype or format list is a column of the table of rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opgen.cann.names import pascal_case
from opgen.codegen.comments import WIDTH
from opgen.codegen.cpp import fill, float_literal, ge_dtype, ge_format, int_literal, string_literal, unique
from opgen.rules.limits import INT_MAX
from opgen.spec.model import InitValue, Operator, Port, Row, Variable

INDENT = " " * 8
_CHAIN_INDENT = " " * 12
_LONGEST_REPEATED_INLINE = 2
_PLACEHOLDERS = {"ge::DataType": "ge::DT_MAX", "ge::Format": "ge::FORMAT_END"}


class Column(NamedTuple):
    cpp_type: str
    items: tuple[str, ...]


class Setter(NamedTuple):
    method: str
    argument: str | Column = ""


class Setters(NamedTuple):
    """Everything that a def says about one port."""

    is_output: bool
    name: str
    calls: tuple[Setter, ...]

    @property
    def columns(self) -> list[Column]:
        return [call.argument for call in self.calls if isinstance(call.argument, Column)]


def _column(variable: Variable, rows: Sequence[Row]) -> Column:
    if variable.sort == "dtype":
        return Column("ge::DataType", tuple(ge_dtype(row[variable.name]) for row in rows))
    return Column("ge::Format", tuple(ge_format(row[variable.name]) for row in rows))


def _scalar_var(init: InitValue) -> str:
    # ScalarVar has a constructor for each C++ type, and the literal's type picks it.
    if isinstance(init.value, float):
        number = float_literal(init.value)
    elif init.value > INT_MAX:
        number = f"uint64_t{{{init.value}U}}"
    else:
        number = int_literal(init.value)
    return f"ScalarVar(ScalarType::{(init.dtype or 'uint64').upper()}, {number})"


def _init_value(init: InitValue | tuple[InitValue, ...]) -> str | Column:
    if isinstance(init, tuple):
        # Braces alone are ambiguous between the overloads.
        return Column("ScalarVar", tuple(map(_scalar_var, init)))
    if init.dtype is None:
        return f"{init.value}U" if init.value > INT_MAX else str(init.value)
    return _scalar_var(init)


def _column_calls(port: Port, rows: Sequence[Row]) -> Iterator[Setter]:
    variables = {
        "DataType": port.dtype,
        "DataTypeForBinQuery": port.bin_query_dtype,
        "Format": port.format,
        "FormatForBinQuery": port.bin_query_format,
        "UnknownShapeFormat": port.unknown_shape_format,
    }
    yield from (Setter(method, _column(variable, rows)) for method, variable in variables.items() if variable)
    if port.unknown_shape_list:
        yield Setter("UnknownShapeFormat", Column("ge::Format", tuple(map(ge_format, port.unknown_shape_list))))


def _setting_calls(op: Operator, port: Port) -> Iterator[Setter]:
    if port.declared_value_depend:
        scope = ", DependScope::TILING" if port.value_depend_scope == "tiling" else ""
        yield Setter("ValueDepend", port.declared_value_depend.upper() + scope)
    if port.contiguous:
        yield Setter("AutoContiguous" if port.contiguous == "auto" else "IgnoreContiguous")
    if port.scalar:
        yield Setter("Scalar" if port.scalar == "single" else "ScalarList")
    if port.scalar_to:
        is_port = any(other.name == port.scalar_to for other in op.inputs)
        yield Setter("To", string_literal(port.scalar_to) if is_port else ge_dtype(port.scalar_to))
    if port.follow:
        aspect = "" if port.follow.aspect == "all" else f", FollowType::{port.follow.aspect.upper()}"
        yield Setter("Follow", string_literal(port.follow.port) + aspect)
    if port.init_value is not None:
        yield Setter("InitValue", _init_value(port.init_value))
    if port.depends_on_compute:
        yield Setter("OutputShapeDependOnCompute")
    if port.since:
        yield Setter("Version", str(port.since))


def chain(op: Operator, port: Port, rows: Sequence[Row]) -> Setters:
    calls = (Setter("ParamType", port.kind.upper()), *_column_calls(port, rows), *_setting_calls(op, port))
    return Setters(port.is_output, port.name, calls)


def with_placeholders(own: Setters) -> Setters:
    """Each list of dtypes or formats holds only the value that ends GE's enum."""

    def emptied(call: Setter) -> Setter:
        if isinstance(call.argument, Column) and (last := _PLACEHOLDERS.get(call.argument.cpp_type)):
            return Setter(call.method, Column(call.argument.cpp_type, (last,)))
        return call

    return own._replace(calls=tuple(map(emptied, own.calls)))


def as_override(own: Setters, base: Setters) -> Setters:
    """An override resets most of what it does not state, but inherits `UnknownShapeFormat` unless that is emptied."""
    inherited = {call.method for call in base.calls} - {call.method for call in own.calls}
    if "UnknownShapeFormat" not in inherited:
        return own
    return Setters(own.is_output, own.name, (*own.calls, Setter("UnknownShapeFormat", "{}")))


class Columns:
    """Gives a name to each list that is long or repeated, and declares it before its first use."""

    def __init__(self, chains: Iterable[Setters]) -> None:
        self._uses = Counter(column for each in chains for column in each.columns)
        self._names: dict[Column, str] = {}

    def _deserves_name(self, column: Column) -> bool:
        if column.cpp_type == "ScalarVar":
            return True
        is_long = len(column.items) > _LONGEST_REPEATED_INLINE
        return is_long and (self._uses[column] > 1 or len(set(column.items)) == 1)

    def _new_name(self, column: Column, port: str, suffix: str) -> str:
        noun = {"ge::DataType": "Dtypes", "ge::Format": "Formats", "ScalarVar": "InitValues"}[column.cpp_type]
        is_uniform = len(set(column.items)) == 1 and column.cpp_type != "ScalarVar"
        words = pascal_case(column.items[0].partition("_")[2].lower() if is_uniform else port)
        stem = words[:1].lower() + words[1:] + noun + suffix
        return unique(stem if stem[0].isalpha() else f"port{stem}", set(self._names.values()))

    def declare(self, chains: Iterable[Setters], suffix: str = "") -> list[str]:
        """The declarations that these chains need and earlier ones did not."""
        declarations = []
        for each in chains:
            for column in each.columns:
                if column not in self._names and self._deserves_name(column):
                    self._names[column] = self._new_name(column, each.name, suffix)
                    declarations.append(_declaration(self._names[column], column))
        return declarations

    def statement(self, owner: str, each: Setters) -> str:
        """The chain as a statement on `owner`, which is `this->` or a config and a dot."""
        lines = [f"{INDENT}{owner}{'Output' if each.is_output else 'Input'}({string_literal(each.name)})"]
        for call in each.calls:
            opening = f"{_CHAIN_INDENT}.{call.method}("
            closing = ");" if call is each.calls[-1] else ")"
            if isinstance(call.argument, str):
                lines.append(opening + call.argument + closing)
            elif call.argument in self._names:
                lines.append(opening + self._names[call.argument] + closing)
            else:
                lines.append(fill(opening + "{", call.argument.items, "}" + closing))
        return "\n".join(lines)


def _declaration(name: str, column: Column) -> str:
    opening = f"{INDENT}const std::vector<{column.cpp_type}> {name}"
    if len(set(column.items)) == 1:
        repeated = f"{opening}({len(column.items)}, {column.items[0]});"
        if len(repeated) <= WIDTH:
            return repeated
    one_line = f"{opening} = {{{', '.join(column.items)}}};"
    if len(one_line) <= WIDTH:
        return one_line
    return f"{opening} = {{\n" + fill(_CHAIN_INDENT, column.items, "};")
