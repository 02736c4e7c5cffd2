"""Compares a def with its prototype."""

import json
from collections.abc import Iterator

from opgen.adopt.audit import lints
from opgen.adopt.audit.common import SIDES, Side, error_if, listing_of, variants_of
from opgen.adopt.audit.pairing import Pairing, pair_up
from opgen.adopt.readers.records import Def, DefAttr, DefPort, Proto, ProtoAttr, ProtoPort, Value
from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPES, find_dtype
from opgen.diagnostics import Finding, Related, listing


def check_proto(opdef: Def, proto: Proto) -> Iterator[Finding]:
    label = "the def" if opdef.socs or not opdef.aicpu else "the AI CPU def"

    def paired(role: str) -> Pairing:
        ours = listing_of(label, getattr(opdef, f"{role}s"), opdef.position)
        return pair_up(role, ours, listing_of("the prototype", getattr(proto, f"{role}s"), proto.position))

    for side in SIDES:
        pairing = paired(side[:-1])
        ports, declared = getattr(opdef, side), getattr(proto, side)
        by_name = any(port.kind == "dynamic" for port in declared)
        yield from pairing.mismatches
        yield from (error_if(by_name, finding) for finding in pairing.renames)
        for mine, other in pairing.pairs:
            variants = variants_of(opdef, side, ports[mine].name)
            yield from _kinds(label, side, variants, declared[other])
            yield from _dtypes(label, variants, declared[other], proto)
    # AI CPU kernels read attrs from the node, so their defs need not declare any.
    if opdef.socs or opdef.attrs:
        pairing = paired("attr")
        yield from (*pairing.mismatches, *pairing.renames)
        for mine, other in pairing.pairs:
            yield from _attr(label, opdef.attrs[mine], proto.attrs[other])


def _kinds(label: str, side: Side, variants: list[DefPort], declared: ProtoPort) -> Iterator[Finding]:
    for kind, port in {port.kind: port for port in reversed(variants)}.items():
        has_no_clause = kind in ("virtual", "ignore") or (side == "outputs" and kind == "optional")
        if kind != declared.kind and not (has_no_clause and declared.kind != "dynamic"):
            yield lints.PORT_KIND_MISMATCH.at(
                declared.position,
                f"{side[:-1]} `{declared.name}` is {declared.kind} in the prototype and {kind} in {label}",
                "use one kind in both; a SoC's override is required unless it restates `ParamType`",
                [Related(port.position, f"{kind} here")],
            )


def _dtypes(label: str, variants: list[DefPort], declared: ProtoPort, proto: Proto) -> Iterator[Finding]:
    symbol = proto.symbols.get(declared.symbol or "")
    written = symbol.accepts if symbol else declared.accepts
    # A name that does not exist has its own finding. Here it counts as the dtype that it stands for, if that is plain.
    accepted = {find_dtype(name) or name for name in written}
    excluded = {dtype: port for port in variants for dtype in port.dtypes if dtype not in accepted and dtype in DTYPES}
    if accepted and excluded:
        yield lints.DTYPE_NOT_IN_PROTOTYPE.at(
            declared.position,
            f"the prototype excludes {listing(sorted(excluded))} for `{declared.name}`, which {label} has",
            f"add {listing(DTYPES[dtype].enum for dtype in sorted(excluded))} here, or remove the rows",
            [Related(excluded[min(excluded)].dtypes_position, f"{label} has {min(excluded)}")],
        )


def _attr(label: str, attr: DefAttr, declared: ProtoAttr) -> Iterator[Finding]:
    def differs(theirs: str, ours: str) -> str:
        return f"attr `{declared.name}` {theirs} in the prototype and {ours} in {label}"

    def here(what: str) -> list[Related]:
        return [Related(attr.position, f"{what} here")]

    known = ATTR_TYPES.get(declared.type)
    if known and known.opdef != ATTR_TYPES[attr.type].opdef:
        message = differs(f"is {declared.type}", attr.type)
        yield lints.ATTR_TYPE_MISMATCH.at(declared.position, message, "use one type in both", here(attr.type))
    elif attr.required != declared.required:
        theirs, ours = ("optional", "required") if attr.required else ("required", "optional")
        hint = "add `AttrType(OPTIONAL)` to the def" if attr.required else "use `ATTR` here, or require it in the def"
        finding = lints.ATTR_KIND_MISMATCH.at(declared.position, differs(f"is {theirs}", ours), hint, here(ours))
        yield error_if(attr.required, finding)
    elif declared.default is not None and _as_in_def(declared.type, declared.default) != attr.default:
        ours = _shown(attr.default)
        message = differs(f"defaults to {_shown(declared.default)}", f"to {ours}")
        finding = lints.ATTR_DEFAULT_MISMATCH.at(declared.position, message, "use one default in both", here(ours))
        yield error_if(attr.default_written, finding)


def _as_in_def(attr_type: str, value: Value) -> Value:
    if isinstance(value, tuple) and attr_type == "list_dtype":
        return tuple(_as_in_def("dtype", item) for item in value)
    return DTYPES[value].value if attr_type == "dtype" and isinstance(value, str) and value in DTYPES else value


def _shown(value: "Value | None") -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return f"{value:.7g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
