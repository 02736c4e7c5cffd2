"""Matches the entries of a binary.json with the rows of the def, as CANN's runtime picks a binary for a call.

A set of rows is an integer with one bit for each, so that hundreds of entries meet hundreds of rows quickly.
"""

from collections.abc import Callable, Iterator
from functools import cache

from opgen.adopt.audit import lints
from opgen.adopt.audit.common import row_text
from opgen.adopt.readers.records import BinaryFile, BinaryTensor, DefPort, DefSoc
from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS, PLAIN_FORMATS
from opgen.diagnostics import Finding, Related


def check_rows(soc: DefSoc, binary: BinaryFile, numbers: list[int]) -> Iterator[Finding]:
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
        yield from (_unserved(ports, binary, row) for row in range(count) if not served >> row & 1)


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
    """`dtypeForBinQuery` and `formatForBinQuery` name further values that lead to the same binary."""
    other = {key: value for key, value in tensor.other if isinstance(value, tuple)}
    dtypes = (tensor.dtype, *other.get("dtypeForBinQuery", ()))
    formats = (tensor.format, *other.get("formatForBinQuery", ()))
    by_dtype = _rows_where(
        (port.dtypes, port.dtypes_for_bin),
        lambda wanted: any(_dtype_serves(dtype, tensor.dtype_match_mode, wanted) for dtype in dtypes),
    )
    return by_dtype & _rows_where(
        (port.formats, port.unknown_shape_formats, port.formats_for_bin),
        lambda wanted: any(_format_serves(given, tensor.format_match_mode, wanted) for given in formats),
    )


def _rows_where(columns: tuple[tuple[str, ...], ...], holds: Callable[[str], bool]) -> int:
    rows = 0
    for column in columns:
        bits = {value: "1" if holds(value) else "0" for value in set(column)}
        rows |= int("0" + "".join(bits[value] for value in reversed(column)), 2)
    return rows


def _dtype_serves(given: str | None, mode: str | None, wanted: str) -> bool:
    if given not in DTYPES or wanted not in DTYPES:
        # A name that does not exist has its own finding.
        return True
    return given == wanted or (mode == "DtypeByte" and DTYPES[given].bits == DTYPES[wanted].bits)


def _format_serves(given: str | None, mode: str | None, wanted: str) -> bool:
    if given == wanted or mode == "FormatAgnostic" or given not in FORMATS or wanted not in FORMATS:
        return True
    return mode != "FormatFixed" and given in PLAIN_FORMATS and wanted in PLAIN_FORMATS
