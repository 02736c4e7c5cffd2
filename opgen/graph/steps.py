"""A model's nodes, each with what has been found out about it, and the findings that are gathered on the way."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Literal

from opgen.diagnostics import Finding, LintRule, Position, Related
from opgen.diagnostics.wording import counted
from opgen.graph.inference import Verdict
from opgen.graph.model import Model, Node
from opgen.graph.tensors import Tensor
from opgen.runtime.arrays import Array
from opgen.spec.model import Operator
from opgen.spec.model.frameworks import ONNX_DOMAIN

Place = Literal["folded", "host", "device", "unknown"]


class Answer(IntEnum):
    """A truth value that may be open. Combine answers with `min` for "and", and with `max` for "or"."""

    NO = 0
    MAYBE = 1
    """It depends on the installed toolkit."""
    YES = 2


@dataclass(eq=False)
class Step:
    """A node, with what has been inferred for it, where it runs, and the group that it is fused into."""

    node: Node
    verdict: Verdict
    place: Place | None = None
    reason: str = ""
    group: int | None = None
    apart: str = ""
    """Why it is not fused with the nodes that read its results."""

    @property
    def op(self) -> Operator | None:
        return self.verdict.match.op if self.verdict.match else None

    @property
    def op_type(self) -> str:
        """The op type by which GE would know the node. Empty for another domain's operator that has no spec."""
        return self.op.op if self.op else self.node.op if self.node.domain == ONNX_DOMAIN else ""


@dataclass(eq=False)
class Graph:
    model: Model
    soc: str | None
    inputs: dict[str, Tensor]
    """The model's inputs that are no constants."""
    tensors: dict[str, Tensor] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    constness: dict[str, Answer] = field(default_factory=dict)
    """Whether GE holds a tensor as a constant. One that it surely does not is left out."""
    computed: dict[str, Array] = field(default_factory=dict)
    """The results that are known before the model runs."""
    _findings: dict[tuple[str, str, str], Finding] = field(default_factory=dict)
    _repeats: Counter[tuple[str, str, str]] = field(default_factory=Counter)

    @cached_property
    def readers(self) -> dict[str, list[Step]]:
        """The steps that read each tensor, without folded ones. So it must not be used before folding is done."""
        readers: dict[str, list[Step]] = {name: [] for name in self.tensors}
        for step in (step for step in self.steps if step.place != "folded"):
            for name in dict.fromkeys(step.node.reads):
                readers[name].append(step)
        return readers

    @cached_property
    def outputs(self) -> frozenset[str]:
        return frozenset(self.model.outputs)

    def is_used(self, name: str) -> bool:
        return name in self.outputs or bool(self.readers[name])

    def has_data(self, name: str) -> bool:
        return name in self.computed or (name in self.model.initializers and name not in self.inputs)

    def data(self, name: str) -> Array:
        """Raises InvalidModel."""
        return self.computed[name] if name in self.computed else self.model.array(self.model.initializers[name])

    def report(self, rule: LintRule, node: Node, message: str, hint: str, spec: Position | None = None) -> None:
        """Adds a finding. Layers repeat, so the same fault in many nodes is one finding, which counts them."""
        key = (rule.name, node.op, message)
        self._repeats[key] += 1
        related: Iterable[Related] = [Related(spec, "in the spec")] if spec else ()
        self._findings.setdefault(key, rule.at(self.model.position, f"{node}: {message}", hint, related))

    @property
    def findings(self) -> list[Finding]:
        return [
            replace(finding, message=f"{finding.message}; so also for {counted(others, 'later node')}")
            if (others := self._repeats[key] - 1)
            else finding
            for key, finding in self._findings.items()
        ]
