"""Compares a def with its prototype."""

import json
import math
import re
from collections.abc import Iterator

from opgen.adopt.audit import lints
from opgen.adopt.audit.code.reads import reads_of
from opgen.adopt.audit.code.subject import Subject
from opgen.adopt.audit.common import SIDES, Side, listing_of, variants_of
from opgen.adopt.audit.pairing import pair_up
from opgen.adopt.readers.cmake import derives_api
from opgen.adopt.readers.code.folder import CodeFolder
from opgen.adopt.readers.names import dtype_meant
from opgen.adopt.readers.records import Def, DefAttr, DefPort, Proto, ProtoAttr, ProtoPort, Value
from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPE_BY_VALUE, DTYPES
from opgen.cann.floats import to_float32
from opgen.diagnostics import Finding, Related, listing

_STATED_DEFAULT = re.compile(r"default\w*(?:\s+(?:value|to|is))*[\s:=\"']*(-?\w+(?:\.\d+)?(?:e?-\d+)?)", re.IGNORECASE)


def check_proto(opdef: Def, proto: Proto, code: CodeFolder) -> Iterator[Finding]:
    is_aicpu = bool(opdef.aicpu and not opdef.socs)
    label = "the AI CPU def" if is_aicpu else "the def"
    findings = [finding for side in SIDES for finding in _ports(label, side, opdef, proto)]
    # AI CPU kernels read ports and attrs from the node, so their defs need not declare all, and only dtypes count.
    findings += _attrs(label, opdef, proto, code) if opdef.attrs or not is_aicpu else ()
    for finding in findings:
        yield finding.error_if(False) if is_aicpu and finding.rule != lints.DTYPE_NOT_IN_PROTOTYPE.name else finding


def _ports(label: str, side: Side, opdef: Def, proto: Proto) -> Iterator[Finding]:
    # Some defs declare their ports only in their configs.
    owner = opdef if opdef.inputs or opdef.outputs else next(iter(opdef.socs.values()), opdef)
    ports, declared = getattr(owner, side), getattr(proto, side)
    pairing = pair_up(
        side[:-1], listing_of(label, ports, opdef.position), listing_of("the prototype", declared, proto.position)
    )
    yield from pairing.mismatches
    yield from (finding.error_if(any(port.kind == "dynamic" for port in declared)) for finding in pairing.renames)
    for mine, other in pairing.pairs:
        variants = variants_of(opdef, side, ports[mine].name)
        yield from _kinds(label, side, variants, declared[other])
        yield from _dtypes(label, variants, declared[other], proto)


def _attrs(label: str, opdef: Def, proto: Proto, code: CodeFolder) -> Iterator[Finding]:
    pairing = pair_up(
        "attr", listing_of(label, opdef.attrs, opdef.position), listing_of("the prototype", proto.attrs, proto.position)
    )
    count = min(len(opdef.attrs), len(proto.attrs))
    keeps_positions = pairing.pairs == [(index, index) for index in range(count)]
    last: list[DefAttr | ProtoAttr] = [*opdef.attrs[count:], *proto.attrs[count:]]
    for finding in pairing.mismatches:
        is_harmless = keeps_positions and not any(attr.required for attr in last)
        if is_harmless and len(opdef.attrs) > count:
            is_harmless = not _needs_attr_from(count, Subject(code, opdef.op, opdef, proto))
        yield finding.error_if(not is_harmless)
    yield from pairing.renames
    for mine, other in pairing.pairs:
        yield from _attr(label, opdef.attrs[mine], proto.attrs[other], code)


def _needs_attr_from(first: int, subject: Subject) -> bool:
    """Whether the code is known to read an attr at that index or later, and cannot do without it."""
    return any(read.noun == "attr" and read.index >= first and not read.allows_null for read in reads_of(subject))


def _kinds(label: str, side: Side, variants: list[DefPort], declared: ProtoPort) -> Iterator[Finding]:
    # A prototype has one kind for all SoCs, so it cannot follow one that says on purpose that it differs.
    if {port.kind for port in variants} == {"required", "optional"} and declared.kind != "dynamic":
        variants = [port for port in variants if not port.kind_written]
    for kind, port in {port.kind: port for port in reversed(variants)}.items():
        has_no_clause = kind in ("virtual", "ignore") or (side == "outputs" and kind == "optional")
        if kind != declared.kind and not (has_no_clause and declared.kind != "dynamic"):
            finding = lints.PORT_KIND_MISMATCH.at(
                declared.position,
                f"{side[:-1]} `{declared.name}` is {declared.kind} in the prototype and {kind} in {label}",
                "use one kind in both; a SoC's override is required unless it restates `ParamType`",
                [Related(port.position, f"{kind} in {label}")],
            )
            yield finding.error_if((declared.kind, kind) != ("required", "optional")).among(
                f"ports are {declared.kind} in the prototype and {kind} in {label}:", f"`{declared.name}`"
            )


def _dtypes(label: str, variants: list[DefPort], declared: ProtoPort, proto: Proto) -> Iterator[Finding]:
    symbol = proto.symbols.get(declared.symbol or "")
    written = symbol.accepts if symbol else declared.accepts
    # A name that does not exist has its own finding. Here it counts as the dtype that was probably meant.
    accepted = {name if name in DTYPES else dtype_meant(name) for name in written}
    excluded = {dtype: port for port in variants for dtype in port.dtypes if dtype not in accepted and dtype in DTYPES}
    if accepted and excluded:
        finding = lints.DTYPE_NOT_IN_PROTOTYPE.at(
            declared.position,
            f"the prototype excludes {listing(sorted(excluded))} for `{declared.name}`, which {label} has",
            f"add {listing(DTYPES[dtype].enum for dtype in sorted(excluded))} here, or remove the rows",
            [Related(excluded[min(excluded)].dtypes_position, f"{label} has {min(excluded)}")],
        )
        summary = f"the prototype excludes {listing(sorted(excluded))}, which {label} has, for"
        yield finding.error_if(symbol is not None).among(summary, f"`{declared.name}`")


def _attr(label: str, attr: DefAttr, declared: ProtoAttr, code: CodeFolder) -> Iterator[Finding]:
    def differs(theirs: str, ours: str) -> str:
        return f"attr `{declared.name}` {theirs} in the prototype and {ours} in {label}"

    def in_def(what: str) -> list[Related]:
        return [Related(attr.position, f"{what} in {label}")]

    known = ATTR_TYPES.get(declared.type)
    if known and known.opdef != ATTR_TYPES[attr.type].opdef:
        message = differs(f"is {declared.type}", attr.type)
        yield lints.ATTR_TYPE_MISMATCH.at(declared.position, message, "use one type in both", in_def(attr.type))
    elif attr.required != declared.required:
        theirs, ours = ("optional", "required") if attr.required else ("required", "optional")
        hint = "add `AttrType(OPTIONAL)` to the def" if attr.required else "use `ATTR` here, or require it in the def"
        finding = lints.ATTR_KIND_MISMATCH.at(declared.position, differs(f"is {theirs}", ours), hint, in_def(ours))
        yield finding.among(f"attrs are {theirs} in the prototype and {ours} in {label}:", f"`{declared.name}`")
    elif declared.default is not None and _as_in_def(declared.type, declared.default) != attr.default:
        as_dtype = declared.type == "dtype" and isinstance(attr.default, int) and DTYPE_BY_VALUE.get(attr.default)
        ours = _shown(as_dtype.name if as_dtype else attr.default)
        message = differs(f"defaults to {_shown(declared.default)}", f"to {ours}")
        finding = lints.ATTR_DEFAULT_MISMATCH.at(declared.position, message, "use one default in both", in_def(ours))
        # A derived aclnn API takes a number from every caller, and the def's default only for a null string or list.
        reaches_calls = isinstance(attr.default, str | tuple) and derives_api(code.path)
        is_alike = not attr.default_written or _is_rounding(declared.default, attr.default)
        yield finding.error_if((reaches_calls or _comment_promises(declared, attr.default)) and not is_alike).among(
            f"attrs have another default in the prototype than in {label}:",
            f"`{declared.name}` ({_shown(declared.default)} and {ours})",
        )


def _comment_promises(attr: ProtoAttr, default: "Value | None") -> bool:
    """Whether the prototype's comment tells those who build graphs that the attr has this default."""
    if not (stated := _STATED_DEFAULT.search(attr.doc)):
        return False
    word = stated[1].lower()
    if isinstance(default, bool | str):
        return word == str(default).lower()
    try:
        return isinstance(default, int | float) and _is_rounding(float(word), float(default))
    except ValueError:
        return False


def _is_rounding(one: object, other: object) -> bool:
    return isinstance(one, float) and isinstance(other, float) and math.isclose(one, other, rel_tol=1e-6)


def _as_in_def(attr_type: str, value: Value) -> Value:
    if isinstance(value, tuple) and attr_type == "list_dtype":
        return tuple(_as_in_def("dtype", item) for item in value)
    return DTYPES[value].value if attr_type == "dtype" and isinstance(value, str) and value in DTYPES else value


def _shown(value: "Value | None") -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_shown, value))}]"
    if isinstance(value, float):
        short = f"{value:.6g}"
        return short if to_float32(float(short)) == value else f"{value:.9g}"
    return json.dumps(value, ensure_ascii=False)
