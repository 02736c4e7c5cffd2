"""Resolves ports to a table of rows as CANN's library does: Follow, then a SoC's overrides, then the product."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod

from opgen.adopt.readers import lints
from opgen.adopt.readers.cpp.values import Budget, NotUnderstood
from opgen.adopt.readers.opdef.ports import Axis, PortObject, Values
from opgen.adopt.readers.records import DefPort
from opgen.diagnostics import Finding, Related

MOST_ROWS = 20_000

_AXES: tuple[Axis, ...] = ("dtype", "format")

Resolved = tuple[tuple[DefPort, ...], tuple[DefPort, ...]]


@dataclass
class Ports:
    """The ports of a def, or the overrides in a config, by name."""

    inputs: dict[str, PortObject] = field(default_factory=dict)
    outputs: dict[str, PortObject] = field(default_factory=dict)

    def all(self) -> list[PortObject]:
        return [*self.inputs.values(), *self.outputs.values()]

    def copy(self) -> "Ports":
        return Ports(*({name: port.copy() for name, port in side.items()} for side in (self.inputs, self.outputs)))


def apply_follow(ports: Ports) -> None:
    """Gives each following port its leader's lists. A chain is shortened to its end, if that has been seen."""
    leaders: dict[str, str] = {}
    for port in ports.all():
        if port.record.follow is None:
            continue
        target, what = port.record.follow
        leader = ports.inputs.get(leaders.get(target, target))
        if leader is None or leader is port:
            port.reject(port.record.position, f"it follows `{target}`, which is not another input")
            continue
        leaders[port.record.name] = leader.record.name
        port.record = replace(port.record, follow=(leader.record.name, what))
        for axis in _AXES:
            values = leader.values[axis]
            if what in ("all", axis) and values.mode:
                mode = "column" if values.mode == "column" else "follow"
                port.values[axis] = replace(values, mode=mode, for_bin=port.values[axis].for_bin)


def with_overrides(ports: Ports, overrides: Ports) -> Ports:
    merged = ports.copy()
    for side, changes in ((merged.inputs, overrides.inputs), (merged.outputs, overrides.outputs)):
        for name, override in changes.items():
            side[name] = _merge(side[name], override) if name in side else override.copy()
    return merged


def _merge(base: PortObject, override: PortObject) -> PortObject:
    """An override resets all but the lists and the value dependence that it does not state."""
    merged = override.copy()
    for axis in _AXES:
        new, old = override.values[axis], base.values[axis]
        merged.values[axis] = replace(new, items=new.items or old.items, for_bin=new.for_bin or old.for_bin)
    if base.record.value_depend and not override.record.value_depend:
        merged.record = replace(merged.record, value_depend=base.record.value_depend, depend_scope="all")
    if not override.states_unknown_shape_formats:
        merged.record = replace(
            merged.record,
            unknown_shape_formats=base.record.unknown_shape_formats,
            unknown_shape_formats_position=base.record.unknown_shape_formats_position,
        )
    return merged


def as_written(ports: Ports) -> Resolved:
    return _records(ports, {(id(port), axis): port.values[axis] for port in ports.all() for axis in _AXES})


def misalignment(ports: Ports) -> Finding | None:
    columns = _columns(ports)
    lengths = Counter(len(values.items) for _, _, values in columns)
    if len(lengths) < 2:
        return None
    usual = lengths.most_common(1)[0][0]
    port, axis, values = next(column for column in columns if len(column[2].items) != usual)
    other, other_axis, others = next(column for column in columns if len(column[2].items) == usual)
    return lints.MISALIGNED_LISTS.at(
        values.position,
        f"`{port.record.name}` lists {len(values.items)} {axis}s, where the other lists have {usual}",
        "give every `DataType` and `Format` list one entry for each row",
        [Related(others.position, f"`{other.record.name}` lists {usual} {other_axis}s")],
    )


def resolve(ports: Ports, budget: Budget) -> Resolved:
    """Each row of the columns, times every list to multiply, of which the last varies fastest."""
    if misalignment(ports):
        return _records(ports, {(id(port), axis): Values() for port in ports.all() for axis in _AXES})
    free = [(port, axis) for port in ports.all() for axis in _AXES if _fixed(port, axis) is None]
    factors = [(port, axis) for port, axis in free if port.values[axis].mode == "product"]
    sizes = [max((len(values.items) for _, _, values in _columns(ports)), default=1)]
    sizes += [len(port.values[axis].items) for port, axis in factors]
    if prod(sizes) > MOST_ROWS:
        raise NotUnderstood(f"the def has more than {MOST_ROWS:,} rows")
    budget.spend((10 + prod(sizes) // 20) * len(ports.all()))
    row_picks, *factor_picks = zip(*product(*map(range, sizes)), strict=True)
    picks = {(id(port), axis): pick for (port, axis), pick in zip(factors, factor_picks, strict=True)}

    table: dict[tuple[int, Axis], Values] = {}
    for port, axis in product(ports.all(), _AXES):
        values = port.values[axis]
        if (fixed := _fixed(port, axis)) is not None:
            table[id(port), axis] = replace(values, items=(fixed,) * len(row_picks), for_bin=())
        elif values.mode == "follow" and port.record.follow:
            leader = ports.inputs[port.record.follow[0]]
            pick = picks.get((id(leader), axis), row_picks)
            table[id(port), axis] = _picked(replace(values, items=leader.values[axis].items), pick)
        else:
            table[id(port), axis] = _picked(values, picks.get((id(port), axis), row_picks) if values.mode else ())
    for port in ports.inputs.values():
        if port.record.scalar and port.record.to_port:
            leader_port = ports.inputs.get(port.record.to_port)
            if leader_port is None or leader_port.record.to_port:
                port.reject(port.record.position, f"`To` names `{port.record.to_port}`, which is not a plain input")
            else:
                table[id(port), "dtype"] = table[id(leader_port), "dtype"]
    return _records(ports, table)


def _fixed(port: PortObject, axis: Axis) -> str | None:
    """The value that the port has in every row, whatever it lists."""
    record = port.record
    if axis == "format":
        return "ND" if record.scalar or record.value_depend or not port.values[axis].items else None
    return (record.to_dtype or "undefined") if record.scalar and (record.to_dtype or record.to_port) else None


def _columns(ports: Ports) -> list[tuple[PortObject, Axis, Values]]:
    return [
        (port, axis, values)
        for port in ports.all()
        for axis, values in port.values.items()
        if values.mode == "column" and _fixed(port, axis) is None
    ]


def _picked(values: Values, picks: tuple[int, ...]) -> Values:
    def take(items: tuple[str, ...]) -> tuple[str, ...]:
        return tuple([items[index] for index in picks if index < len(items)])

    return replace(values, items=take(values.items), for_bin=take(values.for_bin))


def _records(ports: Ports, table: dict[tuple[int, Axis], Values]) -> Resolved:
    def records(side: Iterable[PortObject]) -> Iterable[DefPort]:
        for port in side:
            dtypes, formats = table[id(port), "dtype"], table[id(port), "format"]
            yield replace(
                port.record,
                dtypes=dtypes.items,
                formats=formats.items,
                dtypes_for_bin=dtypes.for_bin,
                formats_for_bin=formats.for_bin,
                dtypes_position=dtypes.position if dtypes.position.path else port.record.position,
            )

    return tuple(records(ports.inputs.values())), tuple(records(ports.outputs.values()))
