"""What tiling must do for an operator: the fields it fills, the calls it refuses, and each SoC's split."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from opgen.cann.dtypes import DTYPES
from opgen.kernels.device import DevicePlan, LoopsPlan
from opgen.kernels.plan import device_plan, is_elementwise, kernels_of
from opgen.rules import Rule
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Check, Operator, Port, Row, SocSpec, TilingField
from opgen.tiling.key import is_left_to_starter, key_arguments

_DOUBLE_BUFFER = 2
_WIDEST_BITS = 64


class SocPlan(NamedTuple):
    soc: SocSpec
    style: Literal["elementwise", "simt", "loops", "plain"]
    """How the work is shared among cores.

    `elementwise` gives each core a run of elements, cut into tiles. `simt` has such runs without tiles. So has `plain`,
    which is only a beginning for the user's own split. With `loops`, each loop is planned by itself.
    """
    ub_bytes: tuple[int, ...]
    """For each row, the UB that one element of a tile takes in all its buffers; 0 without tiles."""
    ub_reserved: int = 0
    loops: LoopsPlan | None = None

    @property
    def has_threads(self) -> bool:
        return self.style == "simt" or bool(self.loops and self.loops.gathers_by_threads)


@dataclass(frozen=True)
class TilingPlan:
    op: Operator
    socs: dict[str, SocPlan]
    fields: tuple[TilingField, ...]
    """The generated kernel's, then the spec's. They follow the split's own in the struct."""
    kernel_checks: tuple[Check, ...]

    @property
    def has_tiles(self) -> bool:
        return any(soc.style == "elementwise" for soc in self.socs.values())

    @property
    def loops(self) -> LoopsPlan | None:
        """The plan of the first SoC that has loops. All such SoCs have the same loops, at different costs."""
        return next((soc.loops for soc in self.socs.values() if soc.loops), None)

    @cached_property
    def loop_rules(self) -> tuple[Rule, ...]:
        """The rules for the shapes and axes of the loops' views."""
        rules = (rule for loop in self.loops.program.loops for rule in loop.rules) if self.loops else ()
        return tuple(map(Rule.of, dict.fromkeys(rules)))

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """All that tiling evaluates."""
        op = self.op
        rules = (
            *(check.rule for check in (*op.checks, *self.kernel_checks)),
            *(port.shape for port in op.outputs if has_fixed_shape(port)),
            *map(op.dtype_rule, op.outputs),
            *(argument.value for argument in op.tiling.key),
            *(field.value for field in self.fields),
            op.tiling.workspace,
            *self.loop_rules,
        )
        return tuple(filter(None, rules))

    @cached_property
    def read_inputs(self) -> frozenset[str]:
        """The inputs whose data must be given: tiling is the last chance to decide the checks that read it."""
        return frozenset(name for rule in self.rules for name in rule.input_values)

    @property
    def reads_soc(self) -> bool:
        return any(rule.reads_soc for rule in self.rules)

    @cached_property
    def ignores_dtypes(self) -> bool:
        """Whether no rule reads or gives a dtype or a format."""
        gives_dtype = any(map(self.op.dtype_rule, self.op.outputs))
        return not (gives_dtype or any(rule.reads_dtype_or_format for rule in self.rules))

    @property
    def gives_key(self) -> bool:
        return not any(map(is_left_to_starter, key_arguments(self.op)))

    def is_complete(self, soc: str) -> bool:
        """Whether nothing is left for a starter to decide."""
        return self.socs[soc].style != "plain" and self.gives_key and all(field.value for field in self.fields)


def has_fixed_shape(port: Port) -> bool:
    """Whether tiling sees the port's real shape. For a shape that the kernel decides, it sees at best a bound."""
    return not port.depends_on_compute


def is_measured(op: Operator, port: Port) -> bool:
    """Whether the port counts when tiling looks for the largest tensor, whose elements the cores share.

    The outputs do. Where there are none, or the kernel decides the shape of one, the inputs count as well.
    """
    if port.is_output:
        return has_fixed_shape(port)
    return not (op.outputs and all(map(has_fixed_shape, op.outputs)))


def _usual_ub_bytes(op: Operator, row: Row) -> int:
    """Two buffers for each port, and a float32 copy of each narrower float."""
    total = 0
    for port in op.ports:
        dtype = DTYPES[port.dtype_in(row)]
        bits = dtype.bits or _WIDEST_BITS
        total += _DOUBLE_BUFFER * -(-bits // 8)
        if dtype.family == "float" and bits < 32:
            total += 4
    return total


def _soc_plan(op: Operator, soc: SocSpec, kernel: DevicePlan | None) -> SocPlan:
    no_tiles = (0,) * len(soc.rows)
    scratch = op.tiling.ub_scratch
    if isinstance(kernel, LoopsPlan):
        return SocPlan(soc, "loops", no_tiles, kernel.ub_reserved(soc), kernel)
    if kernel and kernel.style == "simt":
        return SocPlan(soc, "simt", no_tiles, kernel.ub_reserved(soc))
    if kernel:
        ub_bytes = tuple(kernel.ub_bytes(row) + scratch for row in soc.rows)
        return SocPlan(soc, "elementwise", ub_bytes, kernel.ub_reserved(soc))
    split = op.tiling.split or soc.kept_split
    if split == "elementwise" or (split is None and is_elementwise(op)):
        return SocPlan(soc, "elementwise", tuple(_usual_ub_bytes(op, row) + scratch for row in soc.rows))
    return SocPlan(soc, "plain", no_tiles)


@once_per_operator
def plan_tiling(op: Operator) -> TilingPlan:
    kernels = {soc.name: device_plan(op, soc.name) for soc in op.socs}
    # All SoCs share one struct, and so what the generated kernels ask of it.
    generated = sorted(filter(None, kernels.values()), key=lambda kernel: isinstance(kernel, LoopsPlan))
    is_open = any(map(is_left_to_starter, key_arguments(op))) or not all(field.value for field in op.tiling.data)
    kept = kernels_of(op).simt_fields if is_open or None in kernels.values() else ()
    fields = {field.name: field for field in (*kept, *(field for kernel in generated for field in kernel.fields))}
    checks = {check.rule.text: check for kernel in generated for check in kernel.checks}
    socs = {soc.name: _soc_plan(op, soc, kernels[soc.name]) for soc in op.socs}
    return TilingPlan(op, socs, (*fields.values(), *op.tiling.data), tuple(checks.values()))
