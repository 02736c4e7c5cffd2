"""Finds inputs that are read by their position among a call's tensors, though an optional input comes before them."""

from collections.abc import Iterator

from opgen.adopt.audit.code import lints
from opgen.adopt.audit.code.reads import Read
from opgen.adopt.audit.code.subject import Declared, Subject, plain
from opgen.diagnostics import Finding, Related


def check_optionals(subject: Subject, reads: list[Read]) -> Iterator[Finding]:
    inputs = [read for read in reads if read.noun == "input"]
    shifted = [
        read
        for read in inputs
        if read.by_instance and all(_may_shift(read, declared) for declared in subject.declared)
        if not read.is_guarded and subject.owns(read.call)
    ]
    if not shifted:
        return
    ports = subject.declared[0].inputs
    refusals = [read for read in inputs if read.is_refused_if_null]
    # A check by position passes when a later tensor has moved up, so it only shows that the author expects the input.
    needed = {read.index for read in refusals if not read.by_instance}
    expected = {read.index for read in refusals}
    last = max(read.index for read in shifted)
    optional = [index for index in range(last) if ports[index].kind == "optional" and index not in needed]
    if not optional:
        return
    absent = min(optional, key=lambda index: index in expected)
    how = f"read by position among a call's tensors, which shifts when the optional `{ports[absent].name}` is absent"
    related = [Related(ports[absent].position, "optional")]
    for read in (read for read in shifted if read.index > absent):
        port = ports[read.index]
        right = read.getter.replace("Get", "GetOptional" if port.kind == "optional" else "GetRequired")
        hint = f"use `{right}` and its like, which take the index in the def"
        finding = lints.INPUT_AFTER_OPTIONAL.at(read.call.position, f"`{port.name}` is {how}", hint, related)
        yield finding.error_if(absent not in expected).among(f"inputs are {how}:", f"`{port.name}`")


def _may_shift(read: Read, declared: Declared) -> bool:
    """Whether an absent optional input would make the read take another tensor than was meant.

    Not if its constant is named after a later input, as the author has then allowed for the shift. After a dynamic
    input, the audit cannot tell.
    """
    before = {port.kind for port in declared.inputs[: read.index]}
    is_allowed_for = any(plain(port.name) in read.names for port in declared.inputs[read.index + 1 :])
    return read.index < len(declared.inputs) and "optional" in before and "dynamic" not in before and not is_allowed_for
