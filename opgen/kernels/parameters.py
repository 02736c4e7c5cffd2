"""What the host computes once for each call, and hands to a kernel by name."""

from collections.abc import Iterator
from typing import NamedTuple

from opgen.cann.names import CPP_KEYWORDS, MACROS
from opgen.rules import Rule
from opgen.rules.tree import Node
from opgen.rules.types import INTS
from opgen.spec.model import Operator
from opgen.spec.model.tiling import SPLIT_FIELDS


class KernelParameter(NamedTuple):
    name: str
    rule: Rule
    """Gives an int, a float or a shape."""

    @property
    def is_shape(self) -> bool:
        return self.rule.type == INTS


class Parameters:
    """The parameters of an operator, and the names that are taken in its tiling struct.

    The kernels of all SoCs share one struct, and so one of these.
    """

    def __init__(self, op: Operator) -> None:
        self._by_rule: dict[str, KernelParameter] = {}
        # The attr `default_` would otherwise be the field `default`.
        self._taken = {*SPLIT_FIELDS, *(field.name for field in op.tiling.data), *CPP_KEYWORDS, *MACROS}

    def __iter__(self) -> Iterator[KernelParameter]:
        return iter(self._by_rule.values())

    def named(self, name: object) -> KernelParameter:
        return next(each for each in self if each.name == name)

    def add(self, name: str, rule: Node) -> str:
        """The name of the parameter for that rule. If the rule has none yet, it gets one that starts with `name`."""
        # As trees, 0.0 would equal -0.0.
        key = repr(rule)
        if key not in self._by_rule:
            self._by_rule[key] = KernelParameter(self.claim(name, rule.type == INTS), Rule.of(rule))
        return self._by_rule[key].name

    def claim(self, name: str, is_shape: bool = False) -> str:
        """Takes a field's name that is still free: `name`, or that with a number after it.

        A shape needs two fields, so for one it takes `<name>Dims` and `<name>Size`.
        """
        suffixes = ("Dims", "Size") if is_shape else ("",)
        candidates = (f"{name}{number if number > 1 else ''}" for number in range(1, len(self._taken) + 2))
        free = next(each for each in candidates if self._taken.isdisjoint(each + suffix for suffix in suffixes))
        self._taken.update(free + suffix for suffix in suffixes)
        return free
