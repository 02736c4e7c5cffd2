"""The faults that do not keep a file from being adopted, since mending them changes no result. Each is announced."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from opgen.adopt.importing.proof import grepped_socs
from opgen.adopt.importing.spelling import misspelt_dtypes
from opgen.adopt.importing.table import rows_of
from opgen.adopt.readers.lints import MALFORMED_DTYPE_LIST
from opgen.adopt.readers.opdef import read_def
from opgen.adopt.readers.records import BinaryFile, BinaryTensor, DefFile, FileRecord, ProtoFile
from opgen.adopt.readers.source import open_source
from opgen.cann.dtypes import DTYPES
from opgen.diagnostics import listing
from opgen.diagnostics.wording import counted
from opgen.spec.model import Port, SocSpec


def _in_prototype(file: ProtoFile) -> Iterator[str]:
    """GE keeps a port's dtype list as text that it never parses, so a faulty one may be rewritten."""
    for name, meant in misspelt_dtypes(file.protos[0]).items():
        yield f"`{name}` will become `{DTYPES[meant].enum}`"
    for fault in file.faults:
        if fault.rule == MALFORMED_DTYPE_LIST.name:
            yield f"the malformed dtype list in line {fault.position.line} will be repaired"


def _in_def(file: DefFile, regenerated: str) -> Iterator[str]:
    if found := grepped_socs(regenerated) - grepped_socs(open_source(Path(file.path)).text):
        yield f"the build's search for `AddConfig` will find {listing(sorted(found))} too"
    tables = {soc: rows_of(entry.ports) for soc, entry in file.defs[0].socs.items()}
    has_repeats = any(len(set(rows)) < len(rows) for rows in tables.values())
    socs_by_count: dict[int, list[str]] = {}
    for soc, entry in read_def(Path(file.path), regenerated).defs[0].socs.items() if has_repeats else ():
        before, after = (len(rows) - len(set(rows)) for rows in (tables.get(soc, []), rows_of(entry.ports)))
        if (count := before - after) > 0:
            socs_by_count.setdefault(count, []).append(soc)
    for count, socs in socs_by_count.items():
        yield f"{counted(count, 'repeated row')} of {listing(socs)} will be dropped"


def corrections(record: FileRecord, regenerated: str) -> str:
    """What regenerating a def or a prototype will mend."""
    if isinstance(record, ProtoFile):
        return listing(list(_in_prototype(record)))
    return listing(list(_in_def(record, regenerated))) if isinstance(record, DefFile) else ""


def corrected_binaries(file: BinaryFile, soc: SocSpec) -> tuple[BinaryFile, str]:
    """The file with its harmless faults corrected, and the corrections in words.

    An entry that is listed twice is listed once, and a tensor gets the def's name for its position. A tensor that is
    named like another of the def's ports stays so, since the two may have been swapped.
    """
    renamed: dict[str, None] = {}

    def named(tensors: tuple[BinaryTensor | None, ...], ports: Sequence[Port]) -> tuple[BinaryTensor | None, ...]:
        names = [port.name for port in ports]
        if len(tensors) != len(ports):
            return tensors
        result = list(tensors)
        for tensor, port in zip(tensors, ports, strict=True):
            if tensor and tensor.name not in names:
                result[port.index] = replace(tensor, name=port.name)
                before = f"`{tensor.name}`" if tensor.name else port.index
                renamed[f"{port.side} {before} will be named `{port.name}`"] = None
        return tuple(result)

    entries = Counter(
        replace(entry, inputs=named(entry.inputs, soc.inputs), outputs=named(entry.outputs, soc.outputs))
        for entry in file.entries
    )
    repeats = (f"`{entry.bin_filename}` will be listed once" for entry, count in entries.items() if count > 1)
    return replace(file, entries=tuple(entries)), listing([*renamed, *repeats])
