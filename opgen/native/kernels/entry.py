"""What CANN's kernel build puts around an entry function: a row's macros, the tiling key, and the tiling struct.

Like that build, it learns the key's arguments from the preprocessor. With `STANDIN_READ_DECLARATIONS` defined, the
stand-in's macros expand to notes of the form `@standin_what value, value...@`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from opgen.cann.ascendc import DEVICE_TYPES
from opgen.cann.dtypes import DTYPE_BY_VALUE, DTYPES
from opgen.cann.formats import FORMATS
from opgen.codegen.kernel import Entry, dtype_macro
from opgen.native.kernels.errors import KernelFailure
from opgen.native.kernels.tiling import Tiling
from opgen.spec.model import Operator, Row, SocSpec

_READING = "STANDIN_READ_DECLARATIONS"

Macros = tuple[tuple[str, str], ...]

_NOTE = re.compile(r"@standin_(\w+)([^@]*)@")
_LIST = 1
"""The value of `ASCENDC_TPL_UI_LIST`."""
_TYPES = {**DEVICE_TYPES, "int4": "int4b_t"}
"""The C++ type of each dtype. int4 is added for hand-written kernels, as generated ones never take it."""
_NAMED_NUMBERS = {
    "false": 0,
    "true": 1,
    **{prefix + dtype.enum: dtype.value for dtype in DTYPES.values() for prefix in ("", "C_")},
    **{f"{prefix}FORMAT_{name}": value for name, value in FORMATS.items() for prefix in ("", "C_")},
}


class Variant(NamedTuple):
    """What CANN's build would make one kernel binary of: the entry function for one row and one tiling key."""

    macros: Macros
    template_arguments: str
    structs: str


class _KeyArgument(NamedTuple):
    kind: str
    name: str
    bits: int
    values: Sequence[int]


@dataclass
class _Selection:
    values: dict[str, Sequence[int]] = field(default_factory=dict)
    struct: str = ""


def row_macros(soc: SocSpec, row: Row) -> Macros:
    """The macros through which a kernel learns the dtype and format of each port."""
    macros = {}
    for port in soc.ports:
        name, dtype = dtype_macro(port).removeprefix("DTYPE_"), port.dtype_in(row)
        macros[f"DTYPE_{name}"] = _TYPES.get(dtype, "unknown")
        macros[f"ORIG_DTYPE_{name}"] = DTYPES[dtype].enum
        macros[f"FORMAT_{name}"] = str(FORMATS[port.format_in(row)])
    return tuple(macros.items())


def used_macros(macros: Macros, code: str) -> Macros:
    """The macros that the code names, so that rows which differ only in the others can share a program.

    All are kept where the code pastes such names together, or includes headers that `code` does not hold.
    """
    if re.search(r'(?:DTYPE|FORMAT)_\s*##|#\s*include\s*"\.\./\.\./', code):
        return macros
    return tuple(macro for macro in macros if macro[0] in code)


def _number(text: str) -> int:
    word = text.strip("() ")
    if word in _NAMED_NUMBERS:
        return _NAMED_NUMBERS[word]
    try:
        return int(word.rstrip("uUlL"), 0)
    except ValueError:
        raise KernelFailure(f"the tiling key has the value `{text}`, but the kernel build reads only numbers") from None


def _values(kind: str, words: Sequence[str]) -> list[int]:
    """The values that an argument of the tiling key is declared or selected with.

    For a uint, the first word says how they are written: as a list, or as the number of ranges, the two ends of each
    range, and then any single values.
    """
    numbers = list(map(_number, words))
    if kind != "uint" or not numbers:
        return numbers
    if numbers[0] == _LIST:
        return numbers[1:]
    end = 2 + 2 * sum(numbers[1:2])
    ranges = zip(numbers[2:end:2], numbers[3:end:2], strict=False)
    return [*(value for first, last in ranges for value in range(first, last + 1)), *numbers[end:]]


class Declarations:
    """What an entry and its headers say of the tiling key and the tiling data."""

    def __init__(self, op: Operator, preprocessed: str) -> None:
        self._op = op
        self._arguments: list[_KeyArgument] = []
        self._selections: list[_Selection] = []
        self._default_struct = ""
        self._structs_by_test: list[tuple[str, str]] = []
        for what, text in _NOTE.findall(preprocessed):
            self._read(what, [word for word in map(str.strip, text.split(",")) if word])

    def _read(self, what: str, words: list[str]) -> None:
        if what == "argument":
            kind, name, bits, *values = words
            # A header of the key that has no guard may be included twice.
            if all(argument.name != name for argument in self._arguments):
                self._arguments.append(_KeyArgument(kind, name, _number(bits), _values(kind, values)))
        elif what == "selection":
            self._selections.append(_Selection())
        elif what == "selected":
            self._selections[-1].values[words[1]] = _values(words[0], words[2:])
        elif what == "selected_struct":
            self._selections[-1].struct = ", ".join(words)
        elif what == "default_struct":
            self._default_struct = ", ".join(words)
        elif what == "struct_if":
            self._structs_by_test.append((words[0].strip('"'), ", ".join(words[1:])))

    def variant(self, macros: Macros, tiling: Tiling) -> Variant:
        """The variant that serves a row's macros and a tiling. Raises KernelFailure if no kernel has its key."""
        values = self._decoded(tiling.key)
        spelt = ", ".join(_spelt(argument, values[argument.name]) for argument in self._arguments)
        macros += (("TILING_KEY_VAR", f"{tiling.key}ULL"), ("STANDIN_TILING_STRUCT", self._struct(values, tiling)))
        return Variant(macros, f"<{spelt}>" if spelt else "", tiling.structs)

    def _decoded(self, key: int) -> dict[str, int]:
        """The value of each argument in a tiling key. A uint's bits hold the place of its value in its list."""
        values, rest = {}, key
        for argument in self._arguments:
            rest, code = divmod(rest, 1 << argument.bits)
            by_code = dict(enumerate(argument.values)) if argument.kind == "uint" else {v: v for v in argument.values}
            if code not in by_code:
                raise KernelFailure(f"no kernel has the tiling key {key}: it gives {argument.name} no declared value")
            values[argument.name] = by_code[code]
        if rest and self._arguments:
            raise KernelFailure(f"no kernel has the tiling key {key}: it has more bits than the declared arguments")
        return values

    def _struct(self, values: Mapping[str, int], tiling: Tiling) -> str:
        """The type that `GET_TILING_DATA` reads."""
        for selection in self._selections:
            if selection.struct and all(values.get(name) in each for name, each in selection.values.items()):
                return selection.struct
        registered = tiling.classes.get(f"{self._op.op}_{tiling.key}") or tiling.classes.get(self._op.op)
        struct = self._default_struct or registered or "NoTilingStructIsRegistered"
        for test, other in reversed(self._structs_by_test):
            struct = f"std::conditional_t<({test}), {other}, {struct}>"
        return struct


def _spelt(argument: _KeyArgument, value: int) -> str:
    if argument.kind == "datatype" and value in DTYPE_BY_VALUE:
        return _TYPES.get(DTYPE_BY_VALUE[value].name, "void")
    return str(value)


def _defined(macros: Macros) -> Iterator[str]:
    return (f"#define {name} {text}" for name, text in macros)


def reading_unit(entry: Entry, macros: Macros) -> str:
    """A source whose preprocessed text `Declarations` reads."""
    return "\n".join([f"#define {_READING}", *_defined(macros), f'#include "{entry.file}"', ""])


def main_unit(entry: Entry, variants: Sequence[Variant], parameters: int) -> str:
    """The source of a program that can launch each of the variants, by its number.

    The entry's file is included once for each variant, but its headers only once. So with several variants, the headers
    must not use the row's macros.
    """
    lines = ['#include "kernel_operator.h"', '#include "standin/device_main.h"', variants[0].structs]
    include = f'#include "{entry.file}"'
    arguments = ", ".join(f"arguments[{index}]" for index in range(parameters))
    for number, variant in enumerate(variants):
        # The build renames the function too, so an `extern "C"` one may be called `sqrt`.
        renamed = () if variant.template_arguments else ((entry.function, f"{entry.function}_entry"),)
        lines += _defined(variant.macros + renamed)
        # The first copy brings in the entry's headers, which must stay outside the namespaces.
        lines += [f"namespace standin{number} {{", include] if number else [include, "namespace standin0 {"]
        function = f"{f'standin{number}' if number else ''}::{entry.function}{variant.template_arguments}"
        lines += [f"void Enter(uint8_t** arguments) {{ {function}({arguments}); }}", "}"]
        lines += [f"#undef {name}" for name, _ in variant.macros + renamed]
    enters = ", ".join(f"standin{number}::Enter" for number in range(len(variants)))
    lines.append(f"const ::standin::Entry STANDIN_ENTRIES[] = {{{enters}}};")
    return "\n".join(
        [*lines, "int main(int argc, char** argv) { return standin::Main(argc, argv, STANDIN_ENTRIES); }\n"]
    )
