"""Finds what a well-formed spec can still say that CANN's library would silently change, or `op_build` fail on."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPES
from opgen.diagnostics import listing
from opgen.spec import lints, rule_lints
from opgen.spec.model import Operator, Port, Row
from opgen.spec.report import Report


def _check_settings(port: Port, op: Operator, rows: Sequence[Row], report: Report) -> None:
    def conflict(message: str, hint: str) -> None:
        report.add(lints.CONFLICTING_SETTINGS, port.position, f"`{port.name}` {message}", hint)

    if port.scalar and port.value_depend:
        conflict("is both a scalar and value-dependent", "keep one of `scalar` and `value_depend`")
    if port.scalar_to and not port.scalar:
        conflict("has `scalar_to` but is not a scalar", "add `scalar: single`")
    if port.value_depend_scope != "all" and not port.value_depend:
        conflict("has `value_depend_scope` but is not value-dependent", "add `value_depend`")
    if isinstance(port.init_value, tuple) and rows and len(port.init_value) != len(rows):
        conflict(f"has {len(port.init_value)} init values for {len(rows)} rows", "give one, or one per row")
    elif isinstance(port.init_value, tuple):
        pairs = {(port.dtype_in(row), value) for row, value in zip(rows, port.init_value, strict=False)}
        if len(pairs) > len(dict(pairs)):
            conflict("has different init values in rows of one dtype", "make them equal: `op_build` keys them by dtype")
    if port.follow:
        followed = op.input(port.follow.port)
        if followed.follow or (followed.name == port.name and not port.is_output):
            conflict(f"follows `{followed.name}`, which follows a port itself", "follow the first port directly")
        twin = next((output.follow for output in op.outputs if output.name == followed.name), None)
        if twin and twin.aspect != port.follow.aspect:
            conflict(f"follows another aspect than the in-place output `{followed.name}`", "use one `aspect` for both")
        for aspect in ("dtype", "format"):
            own, other = getattr(port, aspect).name, getattr(followed, aspect).name
            if port.follow.aspect in ("all", aspect) and any(row[own] != row[other] for row in rows):
                conflict(f"follows `{followed.name}` but differs from it in {aspect}", "share one variable")


def _check_format_stays(port: Port, rows: Sequence[Row], report: Report) -> None:
    formats = sorted({port.format_in(row) for row in rows} - {"ND"})
    if formats:
        why = "is a scalar" if port.scalar else "is value-dependent"
        message = f"`{port.name}` {why}, so CANN replaces its format {listing(formats)} with ND"
        report.add(lints.FORMAT_FORCED_TO_ND, port.position, message, "remove its `format`")


def unpassable_inputs(ports: Sequence[Port], rows: Sequence[Row]) -> Iterator[tuple[Port, str, str]]:
    """The inputs that a derived aclnn API cannot pass as an array of floats, bools or int64; why; and a way out."""
    integers = []
    for port in (port for port in ports if port.declared_value_depend):
        dtypes = {port.dtype_in(row) for row in rows}
        if all(DTYPES[dtype].is_integer and (DTYPES[dtype].bits or 0) >= 8 for dtype in dtypes):
            integers.append(port)
        elif dtypes not in ({"float32"}, {"bool"}):
            yield port, f"its rows have {listing(sorted(dtypes))}", "use only float32, only bool or only integers"
    if not integers:
        return
    others = [port for port in ports if port not in integers]
    wide = (row for row in rows if all(port.dtype_in(row) == "int64" for port in integers))
    twins = {tuple(port.dtype_in(row) for port in others) for row in wide}
    lone = next((row for row in rows if tuple(port.dtype_in(row) for port in others) not in twins), None)
    if lone is not None:
        port = next(port for port in integers if port.dtype_in(lone) != "int64")
        yield (
            port,
            f"a row with {port.dtype_in(lone)} has no int64 twin",
            f"add the same row with int64 for `{port.name}`",
        )


def _check_aclnn_can_pass(ports: Sequence[Port], rows: Sequence[Row], report: Report) -> None:
    for port, reason, remedy in unpassable_inputs(ports, rows):
        message = f"`{port.name}` is value-dependent, and {reason}"
        hint = f"{remedy}; or, if the build need not derive an aclnn API, say `value_depend: undeclared`"
        report.add(lints.VALUE_DEPEND_DTYPES, port.position, message, hint)


def _check_attr_positions(op: Operator, report: Report) -> None:
    for attr, following in pairwise(op.public_attrs):
        if ATTR_TYPES[attr.type].opdef is None and ATTR_TYPES[following.type].opdef is not None:
            message = f"a def cannot declare the {attr.type} attr `{attr.name}`, so `{following.name}` would move up"
            report.add(lints.ATTR_NOT_IN_DEF, attr.position, message, "move it after the other attrs")


def _check_key_dtypes(op: Operator, report: Report) -> None:
    for argument in (argument for argument in op.tiling.key if argument.type == "dtype"):
        port = argument.port_among(op.ports)
        dtypes = argument.values or [port.dtype_in(row) for row in op.rows if port]
        if lacking := [dtype for dtype in dict.fromkeys(dtypes) if DTYPES[str(dtype)].build != "key"]:
            message = f"`{argument.name}` takes {listing(lacking)}, which the kernel compiler cannot put in a key"
            hint = "make it a `uint` with a value for each dtype, or remove it and use `DTYPE_<PORT>` in the kernel"
            report.add(lints.KEY_DTYPE, argument.position, message, hint)


def _check_bounds(op: Operator, report: Report) -> None:
    for port in op.outputs:
        if port.depends_on_compute and not port.max_shape:
            message = f"the kernel decides the shape of `{port.name}`, and GE gets no bound to allocate"
            hint = "add `max_shape`, a rule for the most that each dim can be, such as `(x.size,)`"
            report.add(rule_lints.UNBOUNDED_OUTPUT, port.position, message, hint)


def check_pitfalls(op: Operator, report: Report) -> None:
    for ports, rows in [(soc.ports, soc.rows) for soc in op.socs] or [(op.ports, op.rows)]:
        for port in ports:
            _check_settings(port, op, rows, report)
            if port.declared_value_depend or port.scalar:
                _check_format_stays(port, rows, report)
        if op.socs:
            _check_aclnn_can_pass(ports, rows, report)
    if op.generate.wants("def"):
        _check_attr_positions(op, report)
    if op.generate.wants("infershape") and not report.failed:
        _check_bounds(op, report)
    _check_key_dtypes(op, report)
