"""Finds kernels that wait for all cores, though tiling does not ask for all of them to start together."""

import re
from collections.abc import Iterator, Sequence

from opgen.adopt.audit.code import lints
from opgen.adopt.audit.code.entries import KernelFile
from opgen.adopt.audit.code.subject import Subject
from opgen.adopt.readers.code.file import Call, CodeFile
from opgen.adopt.readers.code.folder import CodeFolder
from opgen.adopt.readers.code.reach import reached_from
from opgen.diagnostics import Finding, Related
from opgen.diagnostics.wording import listing

_SYNC = re.compile(r"SyncAll\s*(?:<[^;(){}]*>\s*)?\(")
_STATEMENT_START = re.compile(r"(?:[;{})]|\belse|\\|#.*|\bAscendC::)$")
_SET_MODE = re.compile(r"SetScheduleMode\s*\(")
_OTHERS_TILING = re.compile(r"\w/op_host/.*tiling")
_SET_BLOCKS = re.compile(r"Set(?:BlockDim|SimdNumBlocks)\s*\(")


def check_sync(subject: Subject, kernels: Sequence[KernelFile]) -> Iterator[Finding]:
    if not any(file.mentions("SyncAll") for file in subject.folder.kernel):
        return
    def_has_tiling = subject.opdef is not None and "SetTiling" in subject.opdef.callbacks
    tilings = [
        each for each in subject.registrations if each.given("Tiling") or (def_has_tiling and each.macro == "OP_ADD")
    ]
    setters = _setters(subject)
    unserved = [
        (kernel, tiling, wait)
        for kernel in kernels
        if not any(map(kernel.goes_with, setters))
        for tiling in [each for each in tilings if kernel.goes_with(each.file)][:1]
        for wait in _waits(subject, kernel)[:1]
    ]
    if unserved and not _has_one_block(subject):
        _, tiling, wait = unserved[0]
        where = f" for {listing(soc for kernel, _, _ in unserved for soc in kernel.socs)}" if setters else ""
        message = f"the kernel of `{subject.op}` calls `SyncAll`, but its tiling{where} sets no batch mode"
        hint = "call `context->SetScheduleMode(1)` in tiling, for the calls that reach `SyncAll`"
        related = [Related(wait.position, "waits for all cores")]
        finding = lints.SYNC_WITHOUT_BATCH_MODE.at(tiling.op_span.position, message, hint, related)
        yield finding.error_if(not _includes_unseen_tiling(subject))


def _includes_unseen_tiling(subject: Subject) -> bool:
    """Whether tiling includes a header of another operator's that was not found. That code may set the mode."""
    files = subject.folder.with_headers(subject.host)
    includes = ((file, name) for file in files for name in file.includes if _OTHERS_TILING.search(name))
    return any(subject.folder.header(file, name) is None for file, name in includes)


def _has_one_block(subject: Subject) -> bool:
    calls = subject.host_calls(_SET_BLOCKS, "SetBlockDim", "SetSimdNumBlocks")
    return {subject.constants.value(count) for call in calls for count in call.arguments} == {1}


def _setters(subject: Subject) -> list[CodeFile]:
    """The files that may set the mode for this operator. Tiling that includes another operator's may run all of it."""
    files = subject.folder.with_headers(subject.host)
    hosts = {folder for file in files for folder in file.path.parents if folder.name == "op_host"}
    own = {folder for file in subject.host for folder in file.path.parents}
    files += [file for host in sorted(hosts - own) for file in CodeFolder(host.parent).host]
    calls = (call for file in files if file.mentions("SetScheduleMode") for call in file.calls(_SET_MODE))
    # CANN's template for reductions sets the mode itself.
    return [file for file in subject.host if file.mentions("Tiling4ReduceOp")] + [
        call.file
        for call in calls
        if call.arguments and subject.constants.value(call.arguments[0]) != 0
        if not _is_anothers(subject, call)
    ]


def _is_anothers(subject: Subject, call: Call) -> bool:
    others = {each.op for each in subject.every_registration} - {subject.op}
    function = call.file.function_at(call.start)
    return bool(others) and not subject.runs(call) and any(function in subject.reached(op) for op in others)


def _waits(subject: Subject, kernel: KernelFile) -> list[Call]:
    """The calls of `SyncAll` that the entry leads to. None count if the kernel asks for batch mode itself."""
    files = subject.folder.with_headers([kernel.file])
    calls = [call for file in files if file.mentions("SyncAll") for call in file.calls(_SYNC)]
    calls = [call for call in calls if _STATEMENT_START.search(call.before)]
    if not calls or any(file.mentions("__schedmode__") for file in files):
        return []
    entries = [each for each in kernel.file.definitions if each.name == kernel.function]
    reached = {*entries, *reached_from(entries, files)}
    return [call for call in calls if call.file.function_at(call.start) in reached and kernel.goes_with(call.file)]
