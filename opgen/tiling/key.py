"""Tiling keys, packed as CANN's `GET_TPL_TILING_KEY` packs them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from opgen.spec.derived import once_per_operator
from opgen.spec.model import KeyArgument, Operator
from opgen.spec.model.tiling import KeyChoice, KeyValue


def _with_values(op: Operator, argument: KeyArgument) -> KeyArgument:
    port = argument.port_among(op.ports)
    if argument.values or port is None:
        return argument
    return replace(argument, values=tuple(dict.fromkeys(port.dtype_in(row) for row in op.rows)))


@once_per_operator
def key_arguments(op: Operator) -> tuple[KeyArgument, ...]:
    """The spec's arguments, each with its values. A kernel is a template in any case, so there is at least one."""
    arguments = tuple(_with_values(op, argument) for argument in op.tiling.key)
    return arguments or (KeyArgument("schMode", "uint", 1, (0,), None, "", op.position),)


def is_left_to_starter(argument: KeyArgument) -> bool:
    return argument.value is None and len(argument.values) > 1


@once_per_operator
def key_choices(op: Operator) -> list[KeyChoice]:
    """The keys that a kernel is compiled for. Each choice names every argument. The list is shared."""
    every = {argument.name: argument.values for argument in key_arguments(op)}
    choices = [
        {name: tuple(value for value in values if value in choice.get(name, values)) for name, values in every.items()}
        for choice in op.tiling.select
    ]
    return [choice for choice in choices if all(choice.values())] or [every]


def has_kernel(op: Operator, values: Mapping[str, KeyValue]) -> bool:
    """Whether some key with a kernel has these values for these arguments."""
    return any(all(value in choice[name] for name, value in values.items()) for choice in key_choices(op))


def key_code(argument: KeyArgument, value: KeyValue) -> int:
    """What the argument's bits hold. For a uint, that is its place among the argument's values."""
    return argument.values.index(value) if argument.type == "uint" else argument.number(value)


def encode_key(arguments: Sequence[KeyArgument], values: Sequence[KeyValue]) -> int:
    """The first argument takes the lowest bits."""
    key = shift = 0
    for argument, value in zip(arguments, values, strict=True):
        key |= key_code(argument, value) << shift
        shift += argument.bits
    return key
