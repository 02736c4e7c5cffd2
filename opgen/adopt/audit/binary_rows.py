"""Matches the entries of a binary.json with the rows of the def, as CANN's runtime picks a binary for a call.

A set of rows is an integer with one bit for each, so that hundreds of entries meet hundreds of rows quickly.
"""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from typing import Any

from opgen.adopt.audit import lints
from opgen.adopt.audit.common import row_text
from opgen.adopt.readers.records import BinaryFile, BinaryTensor, DefPort, DefSoc
from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS, PLAIN_FORMATS
from opgen.diagnostics import Finding, Related


def check_rows(
    soc: DefSoc, binary: BinaryFile, numbers: list[int], derives_api: bool, launched: Collection[str]
) -> Iterator[Finding]:
    """`numbers` are the entries that have the def's ports. Missing rows are reported only if all entries do."""
    ports = soc.ports
    if not ports or not all(port.dtypes and port.formats for port in ports):
        return
    count = min(len(column) for port in ports for column in (port.dtypes, port.formats))
    all_rows = (1 << count) - 1

    @cache
    def rows_of(index: int, tensor: BinaryTensor | None) -> int:
        return _rows_served(tensor, ports[index]) if tensor else all_rows

    served = 0
    strays: dict[str, Finding] = {}
    for number in numbers:
        tensors = binary.entries[number].inputs + binary.entries[number].outputs
        built_for = chosen_for = all_rows
        for index, tensor in enumerate(tensors):
            built_for &= rows_of(index, tensor)
            if ports[index].kind != "optional":
                chosen_for &= rows_of(index, tensor)
        served |= chosen_for
        if not built_for:
            finding = _stray(ports, binary, number)
            strays.setdefault(finding.message, finding)
    yield from strays.values()
    # An operator with keys of its own picks its binary in C++.
    if len(numbers) == len(binary.entries) and not any(entry.simplified_key for entry in binary.entries):
        failing = {dtype for dtype in launched if not has_binary_for(binary, dtype)}
        for row in (row for row in range(count) if not served >> row & 1):
            is_called = derives_api or any(port.dtypes[row] in failing for port in ports)
            yield _unserved(ports, binary, row).error_if(is_called)


def has_binary_for(binary: BinaryFile, dtype: str) -> bool:
    """Whether any entry serves the dtype, at any port."""
    tensors = {tensor for entry in binary.entries for tensor in entry.inputs + entry.outputs if tensor}
    return any(_serves_dtype(tensor, dtype) for tensor in tensors)


def _stray(ports: tuple[DefPort, ...], binary: BinaryFile, number: int) -> Finding:
    tensors = zip(ports, binary.entries[number].inputs + binary.entries[number].outputs, strict=True)
    text = row_text([(port.name, tensor.dtype, tensor.format) for port, tensor in tensors if tensor])
    return lints.BINARY_ROW_NOT_IN_DEF.at(
        binary.locate(("op_list", number, "bin_filename")),
        f"the def has no row {text}",
        "correct this entry, or add the row to the def",
        [Related(ports[0].dtypes_position, "the def's rows")],
    ).among("the def lacks the rows", f"({text})")


def _unserved(ports: tuple[DefPort, ...], binary: BinaryFile, row: int) -> Finding:
    text = row_text([(port.name, port.dtypes[row], port.formats[row]) for port in ports if port.kind != "optional"])
    return lints.DEF_ROW_WITHOUT_BINARY.at(
        binary.locate(("op_list",)),
        f"no binary serves {text}",
        "add an entry, or remove the row from the def",
        [Related(ports[0].dtypes_position, "the def's rows")],
    ).among("no binary serves the rows", f"({text})")


def _rows_served(tensor: BinaryTensor, port: DefPort) -> int:
    by_dtype = _rows_where((port.dtypes, port.dtypes_for_bin), partial(_serves_dtype, tensor))
    formats = (port.formats, port.unknown_shape_formats, port.formats_for_bin)
    return by_dtype & _rows_where(formats, partial(_serves_format, tensor))


def _rows_where(columns: tuple[tuple[str, ...], ...], holds: Callable[[str], bool]) -> int:
    rows = 0
    for column in columns:
        bits = {value: "1" if holds(value) else "0" for value in set(column)}
        rows |= int("0" + "".join(bits[value] for value in reversed(column)), 2)
    return rows


def _serves_dtype(tensor: BinaryTensor, wanted: str) -> bool:
    given = (tensor.dtype or "", *_listed(tensor, "dtypeForBinQuery"))
    if any(dtype not in DTYPES for dtype in (wanted, *given)):
        # A name that does not exist has its own finding.
        return True
    by_size = tensor.dtype_match_mode == "DtypeByte"
    return wanted in given or (by_size and any(DTYPES[dtype].bits == DTYPES[wanted].bits for dtype in given))


def _serves_format(tensor: BinaryTensor, wanted: str) -> bool:
    given, mode = (tensor.format, *_listed(tensor, "formatForBinQuery")), tensor.format_match_mode
    if wanted in given or mode == "FormatAgnostic" or any(each not in FORMATS for each in (wanted, *given)):
        return True
    return mode != "FormatFixed" and wanted in PLAIN_FORMATS and any(each in PLAIN_FORMATS for each in given)


def _listed(tensor: BinaryTensor, key: str) -> tuple[Any, ...]:
    """The further values that lead to the same binary."""
    values = dict(tensor.other).get(key)
    return values if isinstance(values, tuple) else ()
