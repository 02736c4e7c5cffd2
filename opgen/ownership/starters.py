"""Warns where a starter, which opgen never rewrites, has fallen behind its spec."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from opgen.codegen.support import is_header
from opgen.diagnostics import Finding, Position, Related, listing
from opgen.ownership.changes import ChangePlan
from opgen.ownership.outputs import Output, Outputs
from opgen.workspace.cmake_starters import started_for
from opgen.workspace.cpp_text import position_in
from opgen.workspace.files import read_text, shown
from opgen.workspace.kernel_entries import KernelEntry, kernel_entries_in
from opgen.workspace.lints import (
    KERNEL_OF_OTHER_TILING,
    STALE_CMAKE_API,
    STALE_CMAKE_LAYOUT,
    STALE_CMAKE_SOCS,
    STALE_KERNEL_ENTRY,
    STALE_OP_TYPE,
)
from opgen.workspace.record import Record
from opgen.workspace.registrations import registrations_in

if TYPE_CHECKING:
    from opgen.adopt.readers.records import Word

# The one template parameter of a kernel whose spec has no key.
_PLACEHOLDER = "schMode"
_DERIVES_API = re.compile(r'^[^#\n]*\b(ACLNNTYPE)\s+"?aclnn\b', re.MULTILINE)


def stale_starter(plan: ChangePlan, file: Output, outputs: Outputs, origin: Position) -> Iterator[Finding]:
    """Checks the facts of the spec that a starter cannot take from a header."""
    path = plan.path_of(file.path)
    if file.kind == "cmake":
        yield from _stale_layout(path, file.layout)
        yield from _stale_socs(Path(path), outputs, origin)
        yield from _stale_api(path, outputs.api_obstacle, origin)
    elif (file.entry or file.registers) and not any(change.path == path for change in plan.changes):
        text = read_text(path)
        if file.entry:
            yield from _stale_entry(shown(path), text, file.entry, "def" in outputs.wanted, origin)
        if file.registers:
            yield from _stale_op_type(shown(path), text, file.registers[0].op, origin)


def kernel_of_other_tiling(plan: ChangePlan, record: Record, outputs: Outputs, origin: Position) -> Iterator[Finding]:
    """A generated kernel and its tiling are made for each other. This warns where only one of them follows the spec."""

    def on_disk(kind: str, ejected: bool) -> list[str]:
        entries = ((path, entry) for path, entry in record.files.items() if entry.kind == kind)
        paths = (path for path, entry in entries if (entry.ejected if ejected else not entry.is_starter))
        return [path for path in paths if Path(plan.path_of(path)).exists()]

    def is_replaced(kind: str) -> bool:
        paths = {plan.path_of(file.path) for file in outputs.files if file.kind == kind and not is_header(file.path)}
        return any(change.found and change.path in paths for change in plan.changes)

    if outputs.holds_tiling and not on_disk("tiling", ejected=True):
        paths = on_disk("kernel", ejected=True)
        message = "the spec now gives a kernel with other fields or tiles, so tiling stays as it is for this one"
        hint = (
            "make the kernel fit the spec and run `opgen eject kernel` again, and tiling follows the spec once more; "
            "or take the tiling over with `opgen eject tiling`"
        )
    elif "kernel" not in outputs.wanted and is_replaced("tiling"):
        paths = on_disk("kernel", ejected=False)
        message = "this kernel was generated together with the tiling that this run replaces"
        hint = "see with --diff whether its fields and its UB still fit, or leave `tiling` out too"
    elif is_replaced("kernel"):
        paths = on_disk("tiling", ejected=True)
        message = "this tiling was generated together with the kernel that this run replaces"
        hint = "run `opgen test --native` to see whether its fields and its tiles still fit, or eject `kernel` too"
    else:
        return
    for path in paths[:1]:
        yield KERNEL_OF_OTHER_TILING.at(plan.position_of(path), message, hint, [Related(origin, "the spec")])


def _stale_op_type(path: str, text: str, op_type: str, origin: Position) -> Iterator[Finding]:
    """The file may register other operators too, as long as this one is among them."""
    found = list(registrations_in(path, text))
    if found and all(registration.op != op_type for registration in found):
        message = f"this registers `{found[0].op}`, but the op type is `{op_type}`"
        hint = "change the op type here, or delete the file to get a fresh starter"
        yield STALE_OP_TYPE.at(found[0].position, message, hint, [Related(origin, "the spec")])


def _stale_entry(path: str, text: str, wanted: KernelEntry, owns_def: bool, origin: Position) -> Iterator[Finding]:
    entries = list(kernel_entries_in(path, text))
    problems = []
    if owns_def and all(entry.name != wanted.name for entry in entries):
        problems.append(f"name is not the one that the build calls, `{wanted.name}`")
    if not any(_fits(entry.parameters, wanted.parameters) for entry in entries):
        problems.append(f"parameters no longer match the ports: CANN passes {', '.join(wanted.parameters)}")
    # Where opgen writes no tiling, the key is the user's too, and a fresh entry has none.
    if wanted.key and not any(_fits_key(entry.key, wanted.key) for entry in entries):
        problems.append(f"template parameters no longer match `tiling.key`: CANN passes <{', '.join(wanted.key)}>")
    hint = "change the entry, or delete the file to get a fresh starter"
    for problem in problems if entries else ():
        yield STALE_KERNEL_ENTRY.at(entries[0].position, f"the kernel's {problem}", hint, [Related(origin, "the spec")])


def _fits(names: Sequence[str], wanted: Sequence[str]) -> bool:
    """Whether an entry's parameters are those that are wanted.

    The user may rename them, so only their number counts, unless they are the spec's own names in another order.
    """
    return len(names) == len(wanted) and (names == wanted or set(names) != set(wanted))


def _fits_key(key: Sequence[str], wanted: Sequence[str]) -> bool:
    """A dtype is passed as a type, and every other argument as a number of whatever type the user likes."""
    names, wanted_names = ([each.split()[-1] for each in side] for side in (key, wanted))
    types, wanted_types = ([each.split()[0] in ("typename", "class") for each in side] for side in (key, wanted))
    has_placeholder = _PLACEHOLDER in names and _PLACEHOLDER not in wanted_names
    return _fits(names, wanted_names) and types == wanted_types and not has_placeholder


def _stale_layout(path: str, wanted: str) -> Iterator[Finding]:
    found = started_for(read_text(path))
    if found and wanted and found != wanted:
        message = f"this file was started for the layout {found}, not for {wanted}"
        hint = "delete the operator's CMake files to get fresh starters, and bring your own lines over"
        yield STALE_CMAKE_LAYOUT.at(Position(shown(path)), message, hint)


def _stale_api(path: str, obstacle: str, origin: Position) -> Iterator[Finding]:
    if obstacle and (found := _DERIVES_API.search(text := read_text(path))):
        message = f"the build cannot derive the aclnn API: {obstacle}"
        hint = "say `ACLNNTYPE aclnn_exclude`; `generate: {also: [op_api]}` writes an API"
        position = position_in(shown(path), text, found.start(1), found[1])
        yield STALE_CMAKE_API.at(position, message, hint, [Related(origin, "the spec")])


def _listed_socs(path: Path) -> Sequence["Word"]:
    from opgen.adopt.readers.cmake import read_cmake

    return read_cmake(Path(shown(path))).socs or ()


def unlisted_socs(path: Path, outputs: Outputs) -> Iterator[Finding]:
    """A CMake file without a list of SoCs takes them from the def."""
    words = _listed_socs(path)
    listed = {word.text.lower() for word in words}
    if words and (missing := [soc for soc in outputs.socs if soc not in listed]):
        related = [Related(outputs.socs[missing[0]], "the spec has it")]
        hint = "add it to the list" + (
            ", or delete the file to get a fresh starter" if "cmake" in outputs.wanted else ""
        )
        yield STALE_CMAKE_SOCS.at(words[0].position, f"the SoC list lacks {listing(missing)}", hint, related)


def _stale_socs(path: Path, outputs: Outputs, origin: Position) -> Iterator[Finding]:
    yield from unlisted_socs(path, outputs)
    for word in _listed_socs(path):
        if word.text.lower() not in outputs.socs:
            message = f"the SoC list has {word.text}, which the spec lacks"
            hint = "take it off the list, or add it to the spec's `socs`"
            yield STALE_CMAKE_SOCS.at(word.position, message, hint, [Related(origin, "the spec")])
