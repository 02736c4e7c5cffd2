"""Matches the entries of a binary.json with the rows of the def, as CANN's runtime picks a binary for a call.

A set of rows is an integer with one bit for each, so that hundreds of entries meet hundreds of rows quickly.
"""

from collections.abc import Iterator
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
    count = len(ports[0].dtypes)
    all_rows = (1 << count) - 1
    ignores_optional = binary.optional_input_mode == "gen_placeholder"

    @cache
    def rows_of(index: int, tensor: BinaryTensor | None) -> int:
        return sum(1 << row for row in range(count) if tensor is None or _serves(tensor, ports[index], row))

    served = 0
    strays: dict[str, int] = {}
    for number in numbers:
        tensors = binary.entries[number].inputs + binary.entries[number].outputs
        built_for = chosen_for = all_rows
        for index, tensor in enumerate(tensors):
            built_for &= rows_of(index, tensor)
            if not (ignores_optional and ports[index].kind == "optional"):
                chosen_for &= rows_of(index, tensor)
        served |= chosen_for
        if not built_for:
            present = [(port.name, t.dtype, t.format) for port, t in zip(ports, tensors, strict=True) if t]
            strays.setdefault(row_text(present), number)

    def_rows = [Related(ports[0].dtypes_position, "the def's rows")]
    for text, number in strays.items():
        position = binary.locate(("op_list", number, "bin_filename"))
        hint = "correct this entry, or add the row to the def"
        yield lints.BINARY_ROW_NOT_IN_DEF.at(position, f"the def has no row {text}", hint, def_rows)
    # An operator with keys of its own picks its binary in C++.
    if len(numbers) < len(binary.entries) or any(entry.simplified_key for entry in binary.entries):
        return
    for row in range(count):
        if not served >> row & 1:
            text = row_text([(port.name, port.dtypes[row], port.formats[row]) for port in ports])
            hint = "add an entry, or remove the row from the def"
            yield lints.DEF_ROW_WITHOUT_BINARY.at(
                binary.locate(("op_list",)), f"no binary serves {text}", hint, def_rows
            )


def _serves(tensor: BinaryTensor, port: DefPort, row: int) -> bool:
    dtypes = [column[row] for column in (port.dtypes, port.dtypes_for_bin) if row < len(column)]
    formats = [
        column[row] for column in (port.formats, port.unknown_shape_formats, port.formats_for_bin) if row < len(column)
    ]
    return any(_dtype_serves(tensor, dtype) for dtype in dtypes) and any(_format_serves(tensor, f) for f in formats)


def _dtype_serves(tensor: BinaryTensor, dtype: str) -> bool:
    if tensor.dtype not in DTYPES or dtype not in DTYPES:
        # A name that does not exist has its own finding.
        return True
    same_width = DTYPES[tensor.dtype].bits == DTYPES[dtype].bits
    return tensor.dtype == dtype or (tensor.dtype_match_mode == "DtypeByte" and same_width)


def _format_serves(tensor: BinaryTensor, tensor_format: str) -> bool:
    if tensor.format == tensor_format or tensor.format_match_mode == "FormatAgnostic":
        return True
    if tensor.format not in FORMATS or tensor_format not in FORMATS:
        return True
    return tensor.format_match_mode != "FormatFixed" and {tensor.format, tensor_format} <= set(PLAIN_FORMATS)
