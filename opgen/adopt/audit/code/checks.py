"""Runs every check of an operator's code."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from opgen.adopt.audit.code.attrs import check_attr_types
from opgen.adopt.audit.code.entries import check_entries, kernel_files
from opgen.adopt.audit.code.indexes import check_indexes
from opgen.adopt.audit.code.inference import check_broadcast, check_op_types
from opgen.adopt.audit.code.keys import check_repeated_keys, check_set_keys
from opgen.adopt.audit.code.l0 import check_l0
from opgen.adopt.audit.code.optionals import check_optionals
from opgen.adopt.audit.code.reads import reads_of
from opgen.adopt.audit.code.subject import Subject
from opgen.adopt.audit.code.sync import check_sync
from opgen.adopt.readers.code.folder import CodeFolder
from opgen.adopt.readers.records import Def, Proto
from opgen.diagnostics import Finding


def check_code(folder: Path, defs: Sequence[Def], protos: Sequence[Proto]) -> Iterator[Finding]:
    """A def for the AI CPU only makes its op type known: such defs often leave out ports and attrs."""
    code = CodeFolder(folder)
    def_of = {opdef.op: opdef for opdef in defs if opdef.socs or opdef.aicpu is None}
    proto_of = {proto.op: proto for proto in protos}
    declared = {*proto_of, *(opdef.op for opdef in defs)}
    for op in def_of | proto_of:
        subject = Subject(code, op, def_of.get(op), proto_of.get(op))
        reads = reads_of(subject)
        yield from check_attr_types(subject, reads)
        yield from check_indexes(subject, reads)
        yield from check_optionals(subject, reads)
        yield from check_op_types(subject, declared)
        yield from check_broadcast(subject)
        if opdef := subject.opdef:
            kernels = kernel_files(subject, opdef)
            yield from check_entries(subject, opdef, kernels)
            yield from check_repeated_keys(subject, kernels)
            yield from check_set_keys(subject, kernels)
            yield from check_sync(subject, kernels)
            yield from check_l0(subject, opdef)
