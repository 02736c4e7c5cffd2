"""What goes wrong with a rule: problems in its text, and failures when it is evaluated."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

ProblemKind = Literal["syntax", "unknown-name", "type", "limit", "call"]


class Problem(NamedTuple):
    """A defect in the characters `start` to `end` of a rule's text."""

    kind: ProblemKind
    message: str
    hint: str
    start: int
    end: int


class RuleError(Exception):
    """A rule that does not compile. `problems` is empty where only a let that it uses is at fault."""

    def __init__(self, problems: Iterable[Problem] = ()) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "; ".join(problem.message for problem in self.problems) or "the rule uses a let that has an error"


class EvaluationError(ValueError):
    """A rule has no result for this call, nor for any concrete call that fits it. The text says why."""
