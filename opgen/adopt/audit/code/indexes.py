"""Checks the indexes by which inference and tiling take ports and attrs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from opgen.adopt.audit.code import lints
from opgen.adopt.audit.code.reads import WORDS_FOR, Read
from opgen.adopt.audit.code.subject import Declared, Member, Noun, Subject, also, plain
from opgen.adopt.audit.common import error_if
from opgen.diagnostics import Finding, Related
from opgen.diagnostics.wording import counted, listing


def check_indexes(subject: Subject, reads: list[Read]) -> Iterator[Finding]:
    yield from _past_last(subject, reads)
    yield from _misnamed(subject, reads)


def _kinds(members: Sequence[Member]) -> list[str]:
    return [getattr(member, "kind", "required") for member in members]


def _past_last(subject: Subject, reads: list[Read]) -> Iterator[Finding]:
    # Private attrs follow the declared ones.
    private = sum(link.match[1] == "PrivateAttr" for each in subject.registrations for link in each.links)

    def is_past(read: Read, declared: Declared) -> bool:
        members = declared.of(read.noun)
        is_open = read.by_instance and "dynamic" in _kinds(members)
        return read.index >= len(members) + private * (read.noun == "attr") and not is_open

    groups: dict[Noun, list[Read]] = defaultdict(list)
    for read in reads:
        if all(is_past(read, each) for each in subject.declared) and not read.is_guarded and subject.owns(read.call):
            # To ask for an optional input that cannot be there does harm only in place of asking for one that can.
            taken = {each.index for each in reads if each.noun == "input" and each.call.file is read.call.file}
            optional = {index for index, port in enumerate(subject.declared[0].inputs) if port.kind == "optional"}
            if "Optional" not in read.getter or optional - taken:
                groups[read.noun].append(read)
    for noun, group in groups.items():
        members = subject.declared[0].of(noun)
        indexes = listing(sorted({read.index for read in group}))
        last = f"the last is {len(members) - 1}, `{members[-1].name}`" if members else "it has none"
        message = f"`{subject.op}` has no {noun} {indexes}: {last}"
        numbered = listing(f"{index} is `{member.name}`" for index, member in enumerate(members))
        hint = f"correct the index: {numbered}" if members else f"declare the {noun}, or remove the call"
        calls = [read.call for read in sorted(group, key=lambda read: "Optional" in read.getter)]
        declared = Related(members[-1].position if members else subject.position, counted(len(members), noun))
        finding = lints.INDEX_PAST_LAST.at(calls[0].position, message, hint, [declared, *also(calls)])
        yield error_if(any("Optional" not in read.getter for read in group), finding)


def _named_after(read: Read, declared: Declared) -> int | None:
    """The index of the member that the constant is named after, if that is not the one that it selects."""
    members, names = declared.of(read.noun), read.names
    matches = [index for index, member in enumerate(members) if plain(member.name) in names]
    if not matches or read.index in matches or read.index >= len(members):
        return None
    if read.by_instance and set(_kinds(members[: max(matches[0], read.index)])) - {"required"}:
        return None
    # `X_INDEX` serves well enough for `x_scale`, and `INPUT_INDEX` for any first input.
    selected = plain(members[read.index].name)
    is_loose = any(len(name) > 2 and name in selected for name in names) or names <= WORDS_FOR[read.noun]
    return None if is_loose else matches[0]


def _has_own_constant(read: Read, index: int | None, reads: list[Read]) -> bool:
    """Beside `PADDING_MODE_POS` for the attr `padding`, `PADDING_POS` is a word for another one."""
    others = (each for each in reads if (each.call.file, each.noun, each.index) == (read.call.file, read.noun, index))
    return any(name in longer for each in others for longer in each.names for name in read.names if name != longer)


def _misnamed(subject: Subject, reads: list[Read]) -> Iterator[Finding]:
    """One finding for the constants of a file, since a port that is added or moved puts several wrong at once."""
    used_rightly = {
        (read.call.file, read.argument.text)
        for read in reads
        for members in (declared.of(read.noun) for declared in subject.declared)
        if read.index < len(members) and plain(members[read.index].name) in read.names
    }
    groups: dict[tuple[str, Noun], dict[str, Read]] = defaultdict(dict)
    for read in reads:
        # The index of input `x` is often used for the output of the same position too.
        if (read.call.file, read.argument.text) in used_rightly:
            continue
        meant = [_named_after(read, each) for each in subject.declared]
        if None not in meant and not _has_own_constant(read, meant[0], reads) and subject.owns(read.call):
            constant = subject.constants.declaration(read.argument) or read.argument
            groups[constant.file.source.path, read.noun].setdefault(read.argument.text, read)
    for (_, noun), by_name in groups.items():
        members = subject.declared[0].of(noun)
        faults, cures = [], []
        for name, read in by_name.items():
            index = _named_after(read, subject.declared[0]) or 0
            faults.append(f"`{name}` is {read.index}, which is {noun} `{members[read.index].name}`")
            cures.append(f"`{members[index].name}` is {noun} {index}")
        first = next(iter(by_name.values()))
        constant = subject.constants.declaration(first.argument) or first.argument
        message = f"{'; '.join(faults)}, but {listing(cures)}"
        related = [Related(first.call.position, "used here")]
        yield lints.INDEX_NAME.at(constant.position, message, "correct the value, or the name", related)
