"""Compares the type that code reads an attr as with the type that CANN stores it in."""

import re
from collections.abc import Iterator

from opgen.adopt.audit.code import lints
from opgen.adopt.audit.code.reads import Read
from opgen.adopt.audit.code.subject import Subject
from opgen.adopt.readers.cmake import derives_api
from opgen.adopt.readers.code.file import Definition
from opgen.adopt.readers.records import DefAttr, ProtoAttr
from opgen.diagnostics import Finding, LintRule, Related

_WIDE = {"int64_t", "uint64_t", "size_t", "long", "longlong"}
_HALF = {"int", "int32_t", "uint32_t", "unsigned", "unsignedint", "DataType"}
_BYTE = {"bool", "char", "int8_t", "uint8_t"}

# For each type of attr, the getter that is made for it, and the other C++ types through which its value is read whole.
_STORED = {
    "int": ("Int", _WIDE),
    "dtype": ("AttrPointer<ge::DataType>", {"Int", *_WIDE, *_HALF}),
    "float": ("Float", {"float"}),
    "bool": ("Bool", _BYTE),
    "string": ("Str", {"char"}),
    "list_int": ("ListInt", {"ContinuousVector", "TypedContinuousVector<int64_t>", "TypedContinuousVector<uint64_t>"}),
    "list_float": ("ListFloat", {"ContinuousVector", "TypedContinuousVector<float>"}),
    "list_bool": ("AttrPointer<gert::ContinuousVector>", {"ContinuousVector", "TypedContinuousVector<bool>"}),
    "list_list_int": ("ListListInt", {"ContinuousVectorVector"}),
    "list_list_float": ("ListListFloat", {"ContinuousVectorVector"}),
}
_NARROW = {*_HALF, "int16_t", "uint16_t", "int8_t", "uint8_t", "bool", "Bool"}
_KNOWN = {"double", "string", "TypedContinuousVector<int32_t>", "TypedContinuousVector<int>", *_NARROW}
_KNOWN |= {name for getter, types in _STORED.values() for name in (getter, *types)}
_DECORATION = re.compile(r"\bconst\b|\w+::|\s")


def check_attr_types(subject: Subject, reads: list[Read]) -> Iterator[Finding]:
    used = (read for read in reads if read.noun == "attr" and not read.is_value_unused)
    faults = {read: _faults(subject, read) for read in used}
    # A function that also reads the attr rightly tries both ways.
    right = {_place(read) for read, rules in faults.items() if not rules}
    attrs = {index: attr for each in reversed(subject.declared) for index, attr in enumerate(each.attrs)}
    for read, rules in faults.items():
        if lints.ATTR_READ_NARROW in rules:
            # If the constant is named after another attr, `index-name` reports the real fault.
            if read.named_after(subject.declared[0]) is None and subject.runs(read.call):
                yield _narrow(read, attrs[read.index])
        elif rules and not read.is_guarded and _place(read) not in right and subject.owns(read.call):
            yield _wrong_type(subject, read, attrs[read.index])


def _narrow(read: Read, attr: DefAttr | ProtoAttr) -> Finding:
    message = f"attr `{attr.name}` is stored in 64 bits, but read in fewer"
    hint = "read with `GetInt`, and check the range before narrowing the value"
    finding = lints.ATTR_READ_NARROW.at(read.call.position, message, hint)
    return finding.among("attrs are stored in 64 bits, but read in fewer:", f"`{attr.name}`")


def _wrong_type(subject: Subject, read: Read, attr: DefAttr | ProtoAttr) -> Finding:
    summary = f"attr {read.index}, `{attr.name}`, is a{'n' * (attr.type == 'int')} {attr.type}, but is read with"
    hint = f"read it with `Get{_STORED[attr.type][0]}`, or correct the index"
    if (meant := read.named_after(subject.declared[0])) is not None:
        hint = f"correct `{read.argument.text}`: `{subject.declared[0].attrs[meant].name}` is attr {meant}"
    related = [Related(attr.position, "declared here")]
    finding = lints.ATTR_READ_TYPE.at(read.call.position, f"{summary} `{read.getter}`", hint, related)
    is_widened = attr.type == "bool" and _type_read(read) in {"Int", *_WIDE} and _is_only_launched_by_hand(subject)
    return finding.error_if(not is_widened).among(summary, f"`{read.getter}`")


def _is_only_launched_by_hand(subject: Subject) -> bool:
    """An L0 function stores a bool in 64 bits, and GE in 8. Without inference, no graph has the operator."""
    return subject.proto is None and not subject.has("InferShape") and not derives_api(subject.folder.path)


def _type_read(read: Read) -> str:
    return read.call.match["getter"] or _DECORATION.sub("", read.call.match["type"])


def _place(read: Read) -> tuple[Definition | None, int]:
    """The function that holds the read, and the attr's index."""
    return read.call.file.function_at(read.call.start), read.index


def is_mistyped(subject: Subject, read: Read) -> bool:
    return read.noun == "attr" and _faults(subject, read) == {lints.ATTR_READ_TYPE}


def _faults(subject: Subject, read: Read) -> set[LintRule | None]:
    """Empty if the read suits the def or the prototype."""
    rules = {_fault(each.attrs[read.index].type, read) for each in subject.declared if read.index < len(each.attrs)}
    return set() if None in rules else rules


def _fault(attr_type: str, read: Read) -> LintRule | None:
    used = _type_read(read)
    if attr_type not in _STORED or used not in _KNOWN:
        return None
    getter, types = _STORED[attr_type]
    if used == getter or used in types:
        return None
    # `char` is how strings are read, unless the code takes just the first.
    is_narrow = used in _NARROW or (used == "char" and re.search(r"=\s*\*", read.call.before.rpartition(";")[2]))
    return lints.ATTR_READ_NARROW if attr_type == "int" and is_narrow else lints.ATTR_READ_TYPE
