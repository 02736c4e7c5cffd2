"""Finds what the kernel build would refuse in a binary.json, and the binaries that the runtime would never pick."""

import re
from collections.abc import Iterator

from opgen.cann.build import FORMATS_WITHOUT_KEY, LONGEST_BINARY_NAME
from opgen.codegen.build import lints
from opgen.codegen.job import Job
from opgen.diagnostics import Finding, Position, Related, listing
from opgen.spec.model import BinaryPort, BinaryRow, Operator, SocSpec
from opgen.spec.model.binary import as_keyed, exact_key, lookup_key, lookup_keys, queried_key

_KERNEL_NAME = re.compile(r"[A-Za-z_]\w*")
_VARIANTS_HINT = "list the variants under `binary.variants`, which gives them to every row"


def binary_findings(job: Job) -> list[Finding]:
    found: list[Finding] = []
    for soc in (soc for soc in job.op.socs if job.wants(f"binary/{soc.name}")):
        found += _names(job.op, soc)
        found += _modes(soc, job.layout.harness)
        selectable = _selectable(soc)
        found += _duplicates(soc, selectable)
        found += _variants(soc, selectable)
        found += _queries(soc)
        found += _absences(soc)
        if not soc.binary.has_own_keys:
            found += _derived_keys(job.op, soc)
        if job.wants("kernel"):
            found += _shared(job.op, soc)
    # SoCs share a section, and the binaries of a variant share its line.
    return list({(finding.position, finding.rule, finding.hint): finding for finding in reversed(found)}.values())


def _place(soc: SocSpec, binary: BinaryRow | None = None) -> Position:
    return (binary and binary.position) or soc.binary.position or soc.position


def _absent(soc: SocSpec, binary: BinaryRow) -> list[str]:
    return [f"`{port.name}`" for port, setting in zip(soc.inputs, binary.inputs, strict=True) if setting.absent]


def _names(op: Operator, soc: SocSpec) -> Iterator[Finding]:
    for port in (port for port in soc.ports if port.name == "op_type"):
        message = "the build searches binary.json for `op_type`, and would take this port for it"
        yield lints.BUILD_REFUSES.at(port.position, message, "choose another name")
    for binary in soc.binary.rows:
        name = binary.filename
        if not _KERNEL_NAME.fullmatch(name) or len(name) > LONGEST_BINARY_NAME:
            hint = f"use up to {LONGEST_BINARY_NAME} letters, digits and `_`, starting with `{op.op}_`"
            yield lints.BUILD_REFUSES.at(_place(soc, binary), f"`{name}` cannot be the name of a kernel", hint)
        elif (read := name.partition("_")[0]) != op.op and "_" not in op.op:
            message = f"the build takes `{name}` for a binary of the op type `{read}`"
            yield lints.UNLISTED_BINARY.at(_place(soc, binary), message, f"start its name with `{op.op}_`")


def _modes(soc: SocSpec, repo: str) -> Iterator[Finding]:
    section, at = soc.binary, _place(soc)
    mode = section.simplified_key_mode
    if mode == 2:
        message = "the kernel compiler refuses `simplified_key_mode: 2`"
        yield lints.BUILD_REFUSES.at(at, message, "remove it: a `simplified_key` selects that mode by itself")
    in_effect = "gen_placeholder" if mode == 0 else "no_placeholder"
    is_other = section.optional_input_mode not in (None, in_effect)
    if is_other and repo == "ops-math" and any(port.may_be_absent for port in soc.ports):
        message = f"the build of ops-math ignores `optional_input_mode`, and key mode {mode} means `{in_effect}`"
        yield lints.BUILD_MISREADS.at(at, message, "remove it, or change `simplified_key_mode`")
    if section.optional_input_mode == "no_placeholder" and mode == 0 and repo == "ops-nn" and not section.has_own_keys:
        message = "the kernel compiler fails on `optional_input_mode: no_placeholder` in key mode 0"
        yield lints.BUILD_REFUSES.at(at, message, "remove it, or add `simplified_key_mode: 1`")
    in_effect = section.optional_input_mode or in_effect
    if section.optional_output_mode not in (None, in_effect) and any(port.may_be_absent for port in soc.outputs):
        message = f"the build ignores `optional_output_mode`, and treats outputs like inputs: `{in_effect}`"
        yield lints.BUILD_MISREADS.at(at, message, "remove `optional_output_mode`")


def _keyed(soc: SocSpec, binary: BinaryRow) -> list[BinaryPort]:
    return as_keyed(soc.ports, binary.ports, soc.binary.keys_optional_ports)


def _keys(soc: SocSpec, binary: BinaryRow) -> set[object]:
    if binary.simplified_key:
        return {binary.simplified_key}
    # Of a list, the runtime compares only the length.
    values = {name: len(value) if isinstance(value, tuple) else value for name, value in binary.attrs.items()}
    attrs = frozenset(values.items() if soc.binary.simplified_key_mode != 0 else ())
    return {(key, attrs) for key in lookup_keys(binary, soc.ports, _keyed(soc, binary))}


def _selectable(soc: SocSpec) -> list[BinaryRow]:
    """Where the key leaves optional ports out, a binary without one has a finding of its own."""
    return [binary for binary in soc.binary.rows if soc.binary.keys_optional_ports or not _absent(soc, binary)]


def _duplicates(soc: SocSpec, binaries: list[BinaryRow]) -> Iterator[Finding]:
    owners: dict[object, BinaryRow] = {}
    for binary in binaries:
        firsts = [owners.setdefault(key, binary) for key in _keys(soc, binary)]
        if first := next((each for each in firsts if each is not binary), None):
            message = f"`{binary.filename}` has the same lookup key as `{first.filename}`, so only one of them is run"
            hint = "remove one, or give each a `simplified_key` of its own"
            if soc.binary.simplified_key_mode == 0 and not binary.simplified_key:
                hint = "remove one, or put optional ports and attrs in the key with `simplified_key_mode: 1`"
            related = [Related(first.position, "the other one is here")] if first.position and binary.position else []
            yield lints.DUPLICATE_BINARY_KEY.at(
                _place(soc, binary if binary.position else first), message, hint, related
            )


def _variants(soc: SocSpec, binaries: list[BinaryRow]) -> Iterator[Finding]:
    """Listed files may differ from row to row on purpose. The binary that a row gets by default was not chosen."""
    fixed = dict.fromkeys(pair for each in binaries for pair in each.attrs.items())
    absent = dict.fromkeys(name for each in binaries for name in _absent(soc, each))
    for binary in binaries:
        lacking = []
        if binary.position is None:
            names = dict.fromkeys(name for name, value in fixed if binary.attrs.get(name) != value)
            lacking += [f"a variant for each value of `{name}`" for name in names]
            lacking += [f"a variant without {name}" for name in absent]
        if soc.binary.has_own_keys and not binary.simplified_key:
            lacking.append("a `simplified_key`")
        if lacking:
            message = f"unlike other binaries, `{binary.filename}` lacks {listing(lacking)}"
            yield lints.MISSING_BINARY_VARIANT.at(_place(soc, binary), message, _VARIANTS_HINT)
            return


def _absences(soc: SocSpec) -> Iterator[Finding]:
    """The build describes the operator's ports by a binary that has them all, and compares others with the first."""
    lacking = [binary for binary in soc.binary.rows if _absent(soc, binary)]
    if not lacking:
        return
    first = min(soc.binary.rows, key=lambda binary: f"{binary.filename}_high_performance")
    if len(lacking) == len(soc.binary.rows):
        message = "the build lists no binary of an operator unless one of them has every input"
        yield lints.UNLISTED_BINARY.at(_place(soc), message, "add a variant without `absent`")
    elif len(soc.inputs) == 1 and first not in lacking:
        message = f"the build fails on a binary without the only input, unless it sorts before `{first.filename}`"
        yield lints.BUILD_REFUSES.at(_place(soc, lacking[0]), message, "rename it")


def _queries(soc: SocSpec) -> Iterator[Finding]:
    port = next((port for port in soc.ports if port.bin_query_dtype or port.bin_query_format), None)
    if port and {queried_key(row, soc.ports) for row in soc.rows} - {exact_key(row, soc.ports) for row in soc.rows}:
        message = "`bin_query_dtype` or `bin_query_format` leads to a combination that is not a row, and is ignored"
        yield lints.BUILD_MISREADS.at(port.position, message, "name the row whose binary is to serve this one")


def _derived_keys(op: Operator, soc: SocSpec) -> Iterator[Finding]:
    section = soc.binary
    mode = section.simplified_key_mode
    types = {attr.name: attr.type for attr in op.attrs}
    for binary in section.rows:
        reasons = ["a `shape`"] if any(each.shape != BinaryPort.shape for each in binary.ports) else []
        reasons += sorted({port.format_in(binary.row) for port in soc.ports} & FORMATS_WITHOUT_KEY)
        if mode != 0:
            reasons += [
                f"a value for the {types[name]} `{name}`"
                for name in binary.attrs
                if types[name] not in ("bool", "string")
            ]
        if reasons:
            message = f"the kernel compiler derives no key for a binary with {listing(reasons)}"
            yield lints.UNLISTED_BINARY.at(_place(soc), message, "remove that, or give each a `simplified_key`")
        if (absent := _absent(soc, binary)) and not section.keys_optional_ports:
            message = f"this key mode leaves optional inputs out, so no call selects a binary without {listing(absent)}"
            hint = "remove `absent`, as a binary also serves calls without its optional inputs; or use key mode 1"
            yield lints.UNLISTED_BINARY.at(_place(soc, binary), message, hint)
    if mode == "none" and (any(port.may_be_absent for port in soc.ports) or _keyed_attrs_differ(soc)):
        message = "with optional ports or attr values, the kernel compiler may pick another key mode for each binary"
        yield lints.UNLISTED_BINARY.at(_place(soc), message, "set `simplified_key_mode` to 0 or 1")
    if mode != 0:
        yield from _calls_left_out(soc)


def _keyed_attrs_differ(soc: SocSpec) -> bool:
    return len({frozenset(binary.attrs) for binary in soc.binary.rows}) > 1


def _calls_left_out(soc: SocSpec) -> Iterator[Finding]:
    """Outside mode 0, the key holds which tensors a call has."""
    for port in soc.ports:
        if port.kind == "dynamic":
            message = f"this key mode counts the tensors of `{port.name}`, so only calls with one have a binary"
            yield lints.MISSING_BINARY_VARIANT.at(_place(soc), message, "use key mode 0")
    for port in (port for port in soc.inputs if port.kind == "optional" and soc.binary.keys_optional_ports):
        if not any(binary.inputs[port.index].absent for binary in soc.binary.rows):
            message = f"in this key mode, no binary serves the calls that leave `{port.name}` out"
            yield lints.MISSING_BINARY_VARIANT.at(_place(soc), message, "add a variant with `absent`")


def _shared(op: Operator, soc: SocSpec) -> Iterator[Finding]:
    """An optional port that is an argument of the tiling key gives the kernel its dtype that way."""
    told = [argument.port_among(op.ports) for argument in op.tiling.key if argument.type == "dtype"]
    known = {port.dtype.name for port in told if port}
    whole = [binary for binary in soc.binary.rows if not _absent(soc, binary)]
    if not whole:
        return
    settings = _keyed(soc, whole[0])
    serving = {key: binary for binary in whole for key in lookup_keys(binary, soc.ports, settings)}
    pairs = [(row, binary.row) for row in soc.rows if (binary := serving.get(lookup_key(row, soc.ports, settings)))]
    for port, setting in zip(soc.ports, settings, strict=True):
        other = next(((row, own) for row, own in pairs if port.dtype_in(row) != port.dtype_in(own)), None)
        if other and not setting.dtype_match and port.dtype.name not in known:
            known.add(port.dtype.name)
            given, built = map(port.dtype_in, other)
            message = f"a call with {given} for `{port.name}` runs the binary that is built for {built}"
            hint = f"pass the dtype of `{port.name}` in `tiling.key`, and do not use its macro in the kernel"
            yield lints.SHARED_BINARY.at(port.position, message, hint)
