"""The `binary` sections of a merged spec: made anew where binary.json changed, and otherwise fitted to the rows."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from opgen.adopt.importing.binary import Disagreement, binary_section
from opgen.adopt.readers.records import BinaryFile
from opgen.adopt.updating.documents import Unsayable, as_list, got, in_order_of, put, rewrite_per_soc
from opgen.adopt.updating.facts import BINARY_MODES, Slot, slots_of
from opgen.adopt.updating.merging import Merge
from opgen.spec.model import Operator, Row, SocSpec, Variable
from opgen.spec.write import Document


class BinaryPair(NamedTuple):
    """One SoC's binary.json, as the spec would generate it and as it is on disk."""

    from_spec: BinaryFile
    on_disk: BinaryFile


def _merged(op: Operator, soc: SocSpec, merge: Merge, pair: BinaryPair) -> Document:
    """The SoC's `binary` section, where its binary.json has changed.

    Each entry is taken from the side that won it in the merge, and the resulting file is imported as a whole.
    """
    section = ("socs", soc.name, "binary")
    ours, theirs = ({entry.bin_filename or "": entry for entry in file.entries} for file in pair)
    entries = tuple(
        theirs.get(name, ours.get(name)) if (*section, "files", name) in merge.taken or name not in ours else ours[name]
        for name in {**theirs, **ours}
        if (*section, "files", name) in merge.facts
    )
    input_mode, output_mode, key_mode = (merge.facts.get((*section, mode)) for mode in BINARY_MODES)
    file = replace(
        pair.on_disk,
        entries=tuple(filter(None, entries)),
        optional_input_mode=input_mode,
        optional_output_mode=output_mode,
    )
    try:
        return binary_section(file, op, soc, key_mode or 0)
    except Disagreement as disagreement:
        raise Unsayable(section, str(disagreement)) from None


def _drop_names(holder: Any, op: Operator) -> None:
    """Removes from a `binary` section, a variant or a `with` what it says of ports and attrs that are gone."""
    known = {"ports": [port.name for port in op.ports], "attrs": [attr.name for attr in op.attrs]}
    for key, names in known.items():
        for name in set(got(holder, (key,)) or ()).difference(names):
            put(holder, (key, name), None)
    absent = as_list(got(holder, ("absent",)))
    optional = [port.name for port in op.inputs if port.kind == "optional"]
    if not set(absent) <= set(optional):
        put(holder, ("absent",), [name for name in absent if name in optional] or None)


def _selection(entry: Document, row: Row, old_row: Row, soc: SocSpec) -> Document:
    """Rewrites an entry of `files` that selected `old_row`, naming enough variables to select `row` alone."""
    selection = {name: word for name, word in entry.items() if name in row and row[name] == old_row.get(name)}
    absent = as_list(got(entry, ("with", "absent")))
    present = slots_of([port for port in soc.ports if port.is_output or port.name not in absent])
    for name in dict.fromkeys(variable.name for variable in present.values()):
        if any(other[name] != row[name] and all(other[each] == row[each] for each in selection) for other in soc.rows):
            selection[name] = row[name]
    return selection | ({"with": entry["with"]} if entry.get("with") else {})


def _fitted(old: Operator, before: Mapping[Slot, Variable], op: Operator, soc: SocSpec, present: Document) -> Document:
    """The `present` section, fitted to the new rows.

    A listed binary stays with its row, and is dropped if that is gone. A new row gets its binary by default.
    """
    section = deepcopy(present)
    files = section.get("files") or {}
    for holder in (
        section,
        *(section.get("variants") or {}).values(),
        *(got(each, ("with",)) for each in files.values()),
    ):
        _drop_names(holder, op)
    nearest_last = sorted(old.socs, key=lambda each: each.name == soc.name)
    old_rows = {binary.filename: binary.row for each in nearest_last for binary in each.binary.rows}
    common = [(before[slot].name, variable.name) for slot, variable in slots_of(op.ports).items() if slot in before]
    for name, entry in list(files.items()):
        was = old_rows.get(name)
        rows = (row for row in soc.rows if was and common and all(was[then] == row[now] for then, now in common))
        if was and (row := next(rows, None)):
            if (selection := _selection(entry or {}, row, was, soc)) != (entry or {}):
                files[name] = selection
        else:
            put(section, ("files", name), None)
    if "files" not in section:
        section.pop("only_listed", None)
    return section


def write_binaries(
    document: Document,
    old: Operator,
    before: Mapping[Slot, Variable],
    op: Operator,
    merge: Merge,
    pairs: Mapping[str, BinaryPair],
) -> None:
    """Brings every SoC's `binary` section into line with the merge. Raises Unsayable.

    `old` is the spec before the merge, and `before` has its variables by the ports' new names. `op` has the merged
    ports and rows, as `rows.outline` gives them. `pairs` has the SoCs from whose binary.json the merge took something.
    """

    def rewritten(soc: str, present: Document) -> Document:
        if soc in pairs:
            fresh: Document = in_order_of(present, _merged(op, op.soc(soc), merge, pairs[soc]))
            return fresh
        return _fitted(old, before, op, op.soc(soc), present)

    if op.socs:
        rewrite_per_soc(document, "binary", {}, rewritten)
