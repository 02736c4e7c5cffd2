"""Checks the indexes by which inference and tiling take ports and attrs."""

from collections import defaultdict
from collections.abc import Iterator

from opgen.adopt.audit.code import lints
from opgen.adopt.audit.code.attrs import is_mistyped
from opgen.adopt.audit.code.reads import Read
from opgen.adopt.audit.code.subject import Declared, Noun, Subject, plain
from opgen.adopt.readers.cmake import derives_api
from opgen.adopt.readers.code.launches import count_attrs, launches_in
from opgen.diagnostics import Finding, Related
from opgen.diagnostics.wording import counted, listing


def check_indexes(subject: Subject, reads: list[Read]) -> Iterator[Finding]:
    yield from _past_last(subject, reads)
    yield from _misnamed(subject, reads)


def _past_last(subject: Subject, reads: list[Read]) -> Iterator[Finding]:
    # Private attrs follow the declared ones.
    private = sum(link.match[1] == "PrivateAttr" for each in subject.registrations for link in each.links)

    def is_past(read: Read, declared: Declared) -> bool:
        members = declared.of(read.noun)
        is_open = read.by_instance and any(port.kind == "dynamic" for port in declared.ports(read.noun))
        return read.index >= len(members) + private * (read.noun == "attr") and not is_open

    taken = {(read.call.file, read.index) for read in reads if read.noun == "input"}
    optional = [index for index, port in enumerate(subject.declared[0].inputs) if port.kind == "optional"]
    groups: dict[Noun, list[Read]] = defaultdict(list)
    for read in reads:
        if not all(is_past(read, each) for each in subject.declared) or read.is_guarded:
            continue
        # To ask for an optional input that cannot be there does harm only in place of asking for one that can.
        is_harmless = "Optional" in read.getter and all((read.call.file, index) in taken for index in optional)
        if not is_harmless and subject.owns(read.call):
            groups[read.noun].append(read)
    for group in groups.values():
        for read in group:
            yield _no_such_index(subject, read).error_if(_is_needed(read.index, group) and _is_absent(subject, read))


def _no_such_index(subject: Subject, read: Read) -> Finding:
    noun, members = read.noun, subject.declared[0].of(read.noun)
    last = f"the last is {len(members) - 1}, `{members[-1].name}`" if members else "it has none"
    message = f"`{subject.op}` has no {noun} {read.index}: {last}"
    numbered = listing(f"{index} is `{member.name}`" for index, member in enumerate(members))
    hint = f"correct the index: {numbered}" if members else f"declare the {noun}, or remove the call"
    declared = Related(members[-1].position if members else subject.position, counted(len(members), noun))
    finding = lints.INDEX_PAST_LAST.at(read.call.position, message, hint, [declared])
    return finding.among(f"`{subject.op}` has {declared.message}, but its code asks for those at", str(read.index))


def _is_needed(index: int, reads: list[Read]) -> bool:
    """Code that tests one result for null and carries on takes the port to be optional, wherever else it reads it."""
    same = [read for read in reads if read.index == index]
    return any(read.is_refused_if_null for read in same) or not any(read.allows_null for read in same)


def _is_absent(subject: Subject, read: Read) -> bool:
    """Whether a call is known to lack what is read. An L0 function may pass attrs that the def does not declare."""
    if read.noun != "attr" or subject.proto:
        return True
    launches = (launch for file in subject.folder.api for launch in launches_in(file))
    counts = [count_attrs(launch) for launch in launches if launch.arguments[0].text == subject.op]
    return min(counts) <= read.index if counts else derives_api(subject.folder.path)


def _has_own_constant(read: Read, index: int | None, reads: list[Read]) -> bool:
    """Whether the port or attr at `index` is read through a constant with a longer name.

    Where `PADDING_MODE_POS` reads the attr `padding`, `PADDING_POS` is not meant for it.
    """
    others = (each for each in reads if (each.call.file, each.noun, each.index) == (read.call.file, read.noun, index))
    return any(name in longer for each in others for longer in each.names for name in read.names if name != longer)


def _misnamed(subject: Subject, reads: list[Read]) -> Iterator[Finding]:
    used_rightly = {
        (read.call.file, read.argument.text)
        for read in reads
        for members in (declared.of(read.noun) for declared in subject.declared)
        if read.index < len(members) and plain(members[read.index].name) in read.names
    }
    first_uses: dict[tuple[str, Noun, str], Read] = {}
    for read in reads:
        # The index of input `x` is often used for the output of the same position too.
        if (read.call.file, read.argument.text) in used_rightly or is_mistyped(subject, read):
            continue
        meant = [read.named_after(each) for each in subject.declared]
        if None not in meant and not _has_own_constant(read, meant[0], reads) and subject.owns(read.call):
            constant = subject.constants.declaration(read.argument) or read.argument
            first_uses.setdefault((constant.file.source.path, read.noun, read.argument.text), read)
    yield from (_misnamed_constant(subject, read) for read in first_uses.values())


def _misnamed_constant(subject: Subject, read: Read) -> Finding:
    noun, name, members = read.noun, read.argument.text, subject.declared[0].of(read.noun)
    meant, found = read.named_after(subject.declared[0]) or 0, members[read.index].name
    message = f"`{name}` is {read.index}, which is {noun} `{found}`, but `{members[meant].name}` is {noun} {meant}"
    constant = subject.constants.declaration(read.argument) or read.argument
    related = [Related(read.call.position, "used here")]
    finding = lints.INDEX_NAME.at(constant.position, message, "correct the value, or the name", related)
    # A port that is added or moved puts several constants wrong at once.
    return finding.among(f"constants select another {noun} than they name:", f"`{name}` selects `{found}`")
