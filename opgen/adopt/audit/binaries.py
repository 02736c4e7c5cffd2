"""Checks a binary.json by itself, and its ports and attrs against the def.

Three things look for a call's binary, and they differ in what they forgive:

- An aclnn API that the build derives from the def goes by the def's ports, and by the index of all operators' binaries,
  `binary_info_config.json`. It accepts every row of the def, and fails if it finds no binary.
- A hand-written API reads the operator's own list of binaries, and takes the ports' kinds from there. Its code decides
  which calls get that far.
- GE compiles the kernel from source if it finds no binary.

So most faults are sure to do harm only where the API is derived.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from opgen.adopt.audit import lints
from opgen.adopt.audit.binary_rows import check_rows
from opgen.adopt.audit.common import SIDES, Side, listing_of
from opgen.adopt.audit.pairing import Listing, pair_up
from opgen.adopt.readers.records import BinaryEntry, BinaryFile, BinaryTensor, Def, DefPort, DefSoc, JsonPath
from opgen.cann.attrs import ATTR_TYPES
from opgen.diagnostics import Finding, Related

_LABEL = "binary.json"


def check_binary_alone(binary: BinaryFile, derives_api: bool) -> Iterator[Finding]:
    first_with_name: dict[str | None, int] = {}
    first_with_row: dict[BinaryEntry, int] = {}
    for number, entry in enumerate(binary.entries):
        first = first_with_name.setdefault(entry.bin_filename, number)
        twin = first_with_row.setdefault(replace(entry, bin_filename=None), number)
        if first != number and entry.bin_filename:
            position, earlier = (binary.locate(("op_list", n, "bin_filename")) for n in (number, first))
            message = f"`{entry.bin_filename}` names two binaries"
            finding = lints.REPEATED_BIN_FILENAME.at(position, message, "rename one", [Related(earlier, "first here")])
            yield finding.among("each of these names two binaries:", f"`{entry.bin_filename}`")
        elif twin != number:
            position, earlier = (binary.locate(("op_list", n, "bin_filename")) for n in (number, twin))
            message = f"`{entry.bin_filename}` repeats `{binary.entries[twin].bin_filename}` in all but its name"
            finding = lints.REPEATED_ROW.at(
                position, message, "remove or correct one", [Related(earlier, "first here")]
            )
            yield finding.among("these entries repeat earlier ones in all but their names:", f"`{entry.bin_filename}`")
    yield from _wrong_indices(binary, derives_api)


def _wrong_indices(binary: BinaryFile, derives_api: bool) -> Iterator[Finding]:
    findings: dict[str, Finding] = {}
    for number, entry in enumerate(binary.entries):
        for side in SIDES:
            for index, tensor in enumerate(getattr(entry, side)):
                if tensor and tensor.index not in (None, index):
                    message = f"`{tensor.name}` is {side[:-1]} {index}, but has index {tensor.index}"
                    if message not in findings:
                        position = binary.locate(_path(number, side, index, tensor, "index"))
                        finding = lints.WRONG_INDEX.at(position, message, "number ports from 0, in every entry")
                        finding = finding.error_if(derives_api and _entries_differ(binary, side, index, "index"))
                        findings[message] = finding.among("`index` is not the position of", f"`{tensor.name}`")
    yield from findings.values()


def _entries_differ(binary: BinaryFile, side: Side, index: int, field: str) -> bool:
    """`gen_binary_info_config.py` leaves an operator out of the index of binaries if its entries differ in a port."""
    lists = [getattr(entry, side) for entry in binary.entries]
    # It compares nothing once an entry has an absent port.
    if any(None in entry.inputs + entry.outputs for entry in binary.entries):
        return False
    return len({getattr(tensors[index], field) for tensors in lists if index < len(tensors)}) > 1


def _path(number: int, side: Side, index: int, tensor: BinaryTensor | None, key: str) -> JsonPath:
    return ("op_list", number, side, index, *([0] if tensor and tensor.nested else []), key)


def check_binary(
    opdef: Def, soc: DefSoc, binary: BinaryFile, derives_api: bool, launched: Collection[str]
) -> Iterator[Finding]:
    """`launched` are the dtypes that the L0 function is known to send to the AI Core.

    Entries are written by copying, so each disagreement is reported at the first entry that has it.
    """
    findings: dict[str, Finding] = {}
    fits: dict[object, bool] = {}
    aligned = []
    for number, entry in enumerate(binary.entries):
        tensors = [(tensor.name, tensor.kind) if tensor else None for tensor in entry.inputs + entry.outputs]
        signature = (len(entry.inputs), *tensors, *((attr.name, attr.type) for attr in entry.attrs))
        if signature not in fits:
            ports = [finding for side in SIDES for finding in _ports(opdef, soc, binary, number, side, derives_api)]
            fits[signature] = all(finding.rule != lints.PORT_MISMATCH.name for finding in ports)
            for finding in (*ports, *_attrs(opdef, binary, number)):
                findings.setdefault(finding.message, finding)
        if fits[signature]:
            aligned.append(number)
    yield from findings.values()
    # With this callback the kernel's rows are decided by C++, and the def's lists are only a first choice.
    if "SetOpSelectFormat" not in opdef.callbacks:
        yield from check_rows(soc, binary, aligned, derives_api, launched)


def _ports(
    opdef: Def, soc: DefSoc, binary: BinaryFile, number: int, side: Side, derives_api: bool
) -> Iterator[Finding]:
    ports: Sequence[DefPort] = getattr(soc, side)
    tensors: Sequence[BinaryTensor | None] = getattr(binary.entries[number], side)
    names = [
        (tensor and tensor.name) or (ports[index].name if index < len(ports) else "null")
        for index, tensor in enumerate(tensors)
    ]
    theirs = Listing(
        _LABEL,
        names,
        lambda index: binary.locate(_path(number, side, index, tensors[index], "name")),
        lambda: binary.locate(("op_list", number, side)),
    )
    pairing = pair_up(side[:-1], listing_of("the def", ports, opdef.position), theirs)
    yield from pairing.mismatches
    for finding, (_, other) in zip(pairing.renames, pairing.renamed, strict=True):
        yield finding.error_if(derives_api and _entries_differ(binary, side, other, "name"))
    for mine, other in pairing.pairs:
        port, tensor = ports[mine], tensors[other]
        kind = tensor.kind if tensor else "absent"
        if kind not in (None, port.kind) and (kind, port.kind) != ("absent", "optional") and port.kind != "virtual":
            finding = lints.PORT_KIND_MISMATCH.at(
                binary.locate(_path(number, side, other, tensor, "paramType")),
                f"{side[:-1]} `{names[other]}` is {kind} in {_LABEL} and {port.kind} in the def",
                "use one kind in both",
                [Related(port.position, f"{port.kind} in the def")],
            )
            # The compiler tells a dynamic port by its list, and reads `paramType` only to leave optional ports out.
            is_list_wrong = bool(tensor and tensor.nested) != (port.kind == "dynamic")
            is_key_wrong = (kind in ("optional", "absent")) != (port.kind == "optional")
            has_own_key = bool(binary.entries[number].simplified_key)
            yield finding.error_if(is_list_wrong or (is_key_wrong and derives_api and not has_own_key)).among(
                f"ports are {kind} in {_LABEL} and {port.kind} in the def:", f"`{names[other]}`"
            )


def _attrs(opdef: Def, binary: BinaryFile, number: int) -> Iterator[Finding]:
    attrs, at = binary.entries[number].attrs, ("op_list", number, "attrs")
    theirs = Listing(
        _LABEL,
        [attr.name or "" for attr in attrs],
        lambda index: binary.locate((*at, index, "name")),
        lambda: binary.locate(at),
    )
    pairing = pair_up("attr", listing_of("the def", opdef.attrs, opdef.position), theirs)
    paired = {mine for mine, _ in pairing.pairs}
    lacks_required = any(attr.required for index, attr in enumerate(opdef.attrs) if index not in paired)
    yield from (finding.error_if(lacks_required or len(attrs) > len(opdef.attrs)) for finding in pairing.mismatches)
    yield from (finding.error_if(False) for finding in pairing.renames)
    for mine, other in pairing.pairs:
        ours, attr = opdef.attrs[mine], attrs[other]
        known = ATTR_TYPES.get(attr.type or "")
        if known is None or known.opdef != ATTR_TYPES[ours.type].opdef:
            finding = lints.ATTR_TYPE_MISMATCH.at(
                binary.locate((*at, other, "dtype")),
                f"attr `{attr.name}` is {attr.spelling} in {_LABEL} and {ours.type} in the def",
                "use one type in both",
                [Related(ours.position, f"{ours.type} in the def")],
            )
            yield finding.error_if(False).among(
                f"attrs have another type in {_LABEL} than in the def:", f"`{attr.name}`"
            )
