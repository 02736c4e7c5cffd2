"""Decides which kernel each SoC gets."""

from collections.abc import Sequence
from functools import cached_property

from opgen.cann.platforms import platform_of
from opgen.kernels.device import DevicePlan, FlatPlan, LoopsPlan, SimtPlan, instructions_for
from opgen.kernels.elements import attempt, value_of
from opgen.kernels.expr import Unsupported, walk
from opgen.kernels.loop_values import LoopValues
from opgen.kernels.lower import LoweredValues
from opgen.kernels.parameters import Parameters
from opgen.kernels.shapes import same
from opgen.rules import tree
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Operator, SocSpec, TilingField


class Kernels:
    """The device kernels of one operator.

    A kernel's entry can only tell NPU architectures apart, so all SoCs of one architecture get the same kernel.
    """

    def __init__(self, op: Operator) -> None:
        self.op = op
        self._parameters = Parameters(op)
        self.plans: dict[str, DevicePlan] = {}
        """By SoC, for those that get a whole kernel."""
        self.obstacles: dict[str, Unsupported] = {}
        """By SoC: why it gets a starter, or not the style that was tried first."""
        by_arch: dict[int, list[SocSpec]] = {}
        for soc in op.socs:
            by_arch.setdefault(platform_of(soc.name).npu_arch, []).append(soc)
        for socs in by_arch.values():
            try:
                plan = self._decide(tuple(socs))
            except Unsupported as error:
                self.obstacles |= {soc.name: error for soc in socs}
            else:
                merges = (earlier.merged_with(plan) for earlier in dict.fromkeys(self.plans.values()))
                shared = next(filter(None, merges), plan)
                self.plans |= {soc.name: shared for soc in shared.socs}

    @cached_property
    def by_element(self) -> LoweredValues | Unsupported:
        """The value lowered for a flat or a SIMT kernel, or why it cannot be."""
        return attempt(lambda: LoweredValues(self.op, "float32", self._parameters))

    @cached_property
    def by_loops(self) -> LoopValues | Unsupported:
        """The value lowered to loops over views, or why it cannot be."""
        # Starters may read the fields of the other lowering, so that has the first choice of names.
        if isinstance(self.by_element, Unsupported) and self.by_element.hint:
            return self.by_element
        return attempt(lambda: LoopValues(self.op, "float32", self._parameters))

    @cached_property
    def _member(self) -> str:
        return self._parameters.claim("loops")

    @property
    def simt_fields(self) -> tuple[TilingField, ...]:
        """The tiling fields that a SIMT kernel would have, on the SoCs that have SIMT but get loops.

        The struct keeps them beside a starter, since the user's code may read them.
        """
        has_loops = (plan for plan in self.plans.values() if isinstance(plan, LoopsPlan))
        socs = tuple(soc for plan in has_loops for soc in plan.socs if instructions_for(soc).has_simt)
        simt = attempt(lambda: self._simt(socs)) if socs else None
        return simt.fields if isinstance(simt, DevicePlan) else ()

    def _decide(self, socs: tuple[SocSpec, ...]) -> DevicePlan:
        if self.op.tiling.split == "custom":
            raise Unsupported("the spec asks for a custom split")
        if any(soc.kept_split for soc in socs):
            raise Unsupported("a starter of the kernel or its tiling has been edited")
        if isinstance(self.by_element, Unsupported) and isinstance(self.by_loops, Unsupported):
            raise self.by_loops
        has_simt = all([instructions_for(soc).has_simt for soc in socs])  # noqa: C419, as any of them may raise
        if not has_simt or (isinstance(self.by_element, Unsupported) and self.op.kernel != "simt"):
            return self._vector(socs)
        return self._better_style(socs)

    def _better_style(self, socs: tuple[SocSpec, ...]) -> DevicePlan:
        """Chooses between a vector and a SIMT kernel, for SoCs that can run both.

        A vector kernel that would be slow gives way to SIMT, unless the spec asks for it.
        """
        simt, prefers_simt = attempt(lambda: self._simt(socs)), self._prefers_simt()
        if prefers_simt and isinstance(simt, DevicePlan):
            return simt
        may_be_slow = isinstance(simt, Unsupported) or self.op.kernel == "vector"
        vector = attempt(lambda: self._vector(socs, may_be_slow))
        styles = [("vector", vector), ("SIMT", simt)]
        failures: list[str] = []
        for style, plan in reversed(styles) if prefers_simt else styles:
            if isinstance(plan, DevicePlan):
                self.obstacles |= {soc.name: Unsupported(failure) for soc in socs for failure in failures}
                return plan
            failures.append(f"no {style} kernel, as {plan.reason}")
        raise Unsupported("; ".join(failures))

    def _prefers_simt(self) -> bool:
        """Whether SIMT is tried first. Unless the spec's `kernel` decides, it is only for a value with a `take`.

        Even such a value is better off with loops if it computes with what it takes, and the loops need no workspace.
        """
        if self.op.kernel or not _takes(self.op):
            return self.op.kernel == "simt"
        if isinstance(self.by_loops, Unsupported) or self.by_loops.staging.temporaries:
            return True
        return all(_only_moves(value_of(port).tree) for port in self.op.outputs)

    def _is_flat(self, socs: Sequence[SocSpec]) -> bool:
        """Whether every element is computed from the same element of the inputs, with no broadcast and no branch."""
        if isinstance(program := self.by_element, Unsupported):
            return False
        try:
            exprs = walk([result for soc in socs for row in soc.rows for result in program.results(row)])
        except Unsupported:
            return False
        return not any(expr.op in ("offset", "guarded", "choice") for expr in exprs)

    def _vector(self, socs: tuple[SocSpec, ...], may_be_slow: bool = True) -> DevicePlan:
        if isinstance(self.by_element, LoweredValues) and self._is_flat(socs):
            return _checked(FlatPlan(self.by_element, socs), may_be_slow)
        if isinstance(self.by_loops, Unsupported):
            raise self.by_loops
        return _checked(LoopsPlan(self.by_loops, socs, self._member), may_be_slow)

    def _simt(self, socs: tuple[SocSpec, ...]) -> DevicePlan:
        if isinstance(self.by_element, Unsupported):
            raise self.by_element
        return _checked(SimtPlan(self.by_element, socs))


def _checked(plan: DevicePlan, may_be_slow: bool = True) -> DevicePlan:
    plan.check(may_be_slow)
    return plan


def _value_nodes(op: Operator) -> list[tree.Node]:
    return [node for port in op.outputs for node in tree.walk(value_of(port).tree)]


def _only_moves(value: tree.Node) -> bool:
    """Whether nothing is computed from what it takes."""
    value = tree.resolved(value)
    if isinstance(value, tree.If):
        return _only_moves(value.then) and _only_moves(value.otherwise)
    return not isinstance(value, tree.ValueCall) or value.function == "take"


def _takes(op: Operator) -> bool:
    return any(isinstance(node, tree.ValueCall) and node.function == "take" for node in _value_nodes(op))


@once_per_operator
def kernels_of(op: Operator) -> Kernels:
    return Kernels(op)


def device_plan(op: Operator, soc: str) -> DevicePlan | None:
    """None where the kernel is a starter."""
    return kernels_of(op).plans.get(soc)


def is_elementwise(op: Operator) -> bool:
    """Whether each output element depends only on the same element of inputs that have the outputs' one shape."""
    program = kernels_of(op).by_element
    if isinstance(program, Unsupported) or _takes(op):
        return False
    reads = (node for node in _value_nodes(op) if isinstance(node, tree.Data))
    return all(same(program.shapes.of_value(node), program.shape) for node in reads)
