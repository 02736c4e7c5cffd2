"""Runs every check of an operator's code."""

from collections.abc import Iterator, Mapping, Sequence

from opgen.adopt.audit.code.attrs import check_attr_types
from opgen.adopt.audit.code.entries import check_entry_names, check_parameters, kernel_files
from opgen.adopt.audit.code.indexes import check_indexes
from opgen.adopt.audit.code.inference import check_broadcast, check_op_types
from opgen.adopt.audit.code.keys import check_repeated_keys, check_set_keys
from opgen.adopt.audit.code.l0 import check_l0
from opgen.adopt.audit.code.optionals import check_optionals
from opgen.adopt.audit.code.reads import reads_of
from opgen.adopt.audit.code.subject import Subject
from opgen.adopt.audit.code.sync import check_sync
from opgen.adopt.audit.lints import NOT_UNDERSTOOD
from opgen.adopt.readers.code.folder import CodeFolder
from opgen.adopt.readers.records import BinaryFile, Def, Proto
from opgen.diagnostics import Finding


def check_code(
    code: CodeFolder, defs: Sequence[Def], protos: Sequence[Proto], binaries: Mapping[str, BinaryFile]
) -> Iterator[Finding]:
    """`binaries` has the binary.json that the build takes for each SoC.

    Code is not compared with a def for the AI CPU, since those often leave out ports and attrs.
    """
    for_ai_core = [opdef for opdef in defs if opdef.socs or opdef.aicpu is None]
    proto_of = {proto.op: proto for proto in protos}
    subjects = [Subject(code, opdef.op, opdef, proto_of.get(opdef.op)) for opdef in for_ai_core]
    defined = {opdef.op for opdef in for_ai_core}
    subjects += [Subject(code, op, None, proto) for op, proto in proto_of.items() if op not in defined]
    # Prototypes have their own reader, which says so too.
    unread = [note for file in code.files if "_proto" not in file.path.name for note in file.source.unread]
    yield from (NOT_UNDERSTOOD.at(note.position, note.message, "this code is not checked") for note in unread)
    declared = {*proto_of, *(opdef.op for opdef in defs)}
    for subject in subjects:
        reads = reads_of(subject)
        yield from check_attr_types(subject, reads)
        yield from check_indexes(subject, reads)
        yield from check_optionals(subject, reads)
        yield from check_broadcast(subject)
        kernels = kernel_files(subject)
        yield from check_parameters(kernels)
        yield from check_repeated_keys(subject, kernels)
        yield from check_l0(subject, binaries)
        # These report that something is missing, which may stand in a file that could not be read.
        if not unread:
            yield from check_op_types(subject, declared)
            yield from check_entry_names(subject, kernels)
            yield from check_set_keys(subject, kernels)
            yield from check_sync(subject, kernels)
