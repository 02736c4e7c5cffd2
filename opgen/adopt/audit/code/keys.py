"""Compares the tiling keys that a kernel tests with each other, and with those that tiling sets."""

import re
from collections.abc import Iterator, Sequence

from opgen.adopt.audit.code import lints
from opgen.adopt.audit.code.entries import KernelFile
from opgen.adopt.audit.code.subject import Subject
from opgen.adopt.readers.code.file import Call, CodeFile, Span
from opgen.diagnostics import Finding, Related
from opgen.diagnostics.wording import listing

_TEST = re.compile(r"TILING_KEY_IS\s*\(")
_IF = re.compile(r"if\s*(?:constexpr\s*)?\(")
_ONLY_TESTS = re.compile(r"(?:[\s()|]|TILING_KEY_IS\s*\(\s*[\w:]+\s*\))*")
_ELSE = re.compile(r"\s*else\s+")
_SET = re.compile(r"SetTilingKey\s*\(")
_OTHER_WAYS = ("ASCENDC_TPL_", "TILING_KEY_LIST")


def check_repeated_keys(subject: Subject, kernels: Sequence[KernelFile]) -> Iterator[Finding]:
    for file in dict.fromkeys(kernel.file for kernel in kernels if kernel.file.mentions("TILING_KEY_IS")):
        tests = [test for test in file.calls(_TEST) if test.arguments]
        for chain in _chains(file):
            first: dict[int, Call] = {}
            for test in (test for condition in chain for test in tests if condition.holds(test)):
                key = subject.constants.value(test.arguments[0])
                if key is not None and first.setdefault(key, test) is not test:
                    message = f"tiling key {key} is tested twice, so the second test decides nothing"
                    hint = "write the key that was meant, or remove the test"
                    related = [Related(first[key].position, "first tested here")]
                    yield lints.REPEATED_TILING_KEY.at(test.position, message, hint, related)


def _chains(file: CodeFile) -> list[list[Call]]:
    """The conditions of each `if` and its `else if`s that only test keys. A directive between two ends the chain."""
    ends = {block.start: block.end for block in file.blocks}
    chains: list[list[Call]] = []
    continued_at: dict[int, list[Call]] = {}
    for condition in file.calls(_IF):
        if (chain := continued_at.get(condition.start)) is None:
            chains.append(chain := [])
        if _ONLY_TESTS.fullmatch(file.code, condition.match.end(), condition.end):
            chain.append(condition)
        end = ends.get(file.code.find("{", condition.end))
        if end and (link := _ELSE.match(file.code, end)) and _is_one_branch(file.code[condition.end : end]):
            continued_at[link.end()] = chain
    return chains


def _is_one_branch(body: str) -> bool:
    """Whether the braces open at once, and no `#else` in them belongs to an `#if` outside."""
    depth = 0
    for name in re.findall(r"#\s*(if|el|endif)", body):
        depth += (name == "if") - (name == "endif")
        if depth < (name == "el"):
            return False
    return depth == 0 and body.lstrip().startswith("{")


def check_set_keys(subject: Subject, kernels: Sequence[KernelFile]) -> Iterator[Finding]:
    if not subject.opdef or sum(len(kernel.socs) for kernel in kernels) < len(subject.opdef.socs):
        return
    if not any(kernel.file.mentions("TILING_KEY_IS") for kernel in kernels):
        return
    tested: dict[KernelFile, set[int] | None] = {}
    missing: dict[int, Span] = {}
    for call in subject.host_calls(_SET, "SetTilingKey"):
        keys = dict(_keys_set_by(subject, call)) if call.before.endswith(("->", ".")) else {}
        served = [kernel for kernel in kernels if keys and kernel.goes_with(call.file)]
        tested |= {kernel: _keys_tested_by(subject, kernel) for kernel in served if kernel not in tested}
        known = [tested[kernel] for kernel in served]
        for key, span in keys.items():
            if known and all(each is not None and key not in each for each in known) and subject.owns(span):
                missing.setdefault(key, span)
    kernel_keys = sorted({key for keys in tested.values() for key in keys or ()})
    entries = [Related(entry.position, "the kernel") for kernel in tested for entry in kernel.entries]
    for key, span in missing.items():
        message = f"tiling sets key {key}, which the kernel does not test"
        hint = f"add a branch with `TILING_KEY_IS({key})`, or set one of {listing(kernel_keys)}"
        finding = lints.TILING_KEY_NOT_IN_KERNEL.at(span.position, message, hint, entries[:1])
        yield finding.among("tiling sets keys that the kernel does not test:", str(key))


def _keys_set_by(subject: Subject, call: Call) -> Iterator[tuple[int, Span]]:
    """Leaves out negative keys: they stand for "not supported", and are meant to find nothing."""
    for argument in call.arguments[:1]:
        for value in [argument, *_assigned_to(argument)]:
            if (key := subject.constants.value(value)) is not None and key >= 0:
                yield key, value


def _assigned_to(variable: Span) -> list[Span]:
    """The values that are assigned to a local variable before this use. Empty if it is also used in any other way.

    Its initial value is left out, since that is often a placeholder.
    """
    function = variable.file.function_at(variable.start)
    if function is None or not variable.text.isidentifier():
        return []
    use = re.compile(rf"(?:(?P<type>\b(?!else\b)\w+)[ \t]+)?\b{variable.text}\b(?:\s*=(?!=)\s*(?=(?P<value>[^;]*)))?")
    uses = use.finditer(variable.file.code, function.start, variable.start)
    if not ((first := next(uses, None)) and first["type"]):
        return []
    values = []
    for each in uses:
        if not each["value"]:
            return []
        values.append(Span(variable.file, *each.span("value")))
    return values


def _keys_tested_by(subject: Subject, kernel: KernelFile) -> set[int] | None:
    """Gives None unless the kernel tests keys with `TILING_KEY_IS` alone, and all of them are known."""
    files = subject.folder.with_headers([kernel.file])
    if not kernel.entries or any(file.mentions(*_OTHER_WAYS) for file in files):
        return None
    tests = [test for file in files if file.mentions("TILING_KEY_IS") for test in file.calls(_TEST)]
    keys = [subject.constants.value(argument) for test in tests for argument in test.arguments]
    return {key for key in keys if key is not None} if keys and None not in keys else None
