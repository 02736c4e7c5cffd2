"""Searches for a call that the rules accept, one choice at a time.

Where no option for a choice meets the conditions, the search finds out which earlier choices are to blame: those
without which a condition no longer fails. It returns at once to the last of them. A search that has gone astray seldom
recovers, so after some dead ends it starts anew, with another first guess and with the hardest choices first.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, get_args

from opgen.cases.candidates import Candidates, Guess, constant_inputs
from opgen.cases.choices import Draft, DraftEvaluator, Path, Slot, choices_of, choices_of_attrs
from opgen.cases.conditions import Condition, conditions_of
from opgen.infer.calls import Call
from opgen.rules.evaluate import UNKNOWN_RANK, TensorInfo
from opgen.rules.intervals import between
from opgen.spec.model import Operator, Port, Row

_MOST_HALVINGS = 200
_MOST_SOLUTIONS = 6
_MOST_EXPLAINED = 4
_FIRST_PATIENCE = 8
_STEPS_PER_LOOK = 50


@dataclass
class _Level:
    """A choice, and what became of the options that were tried for it."""

    slot: Slot
    options: Iterator[Any]
    tried: set[Any] = field(default_factory=set)
    refused: dict[Condition, list[Any]] = field(default_factory=dict)
    """The options that each condition refused."""
    blamed: set[Path] = field(default_factory=set)
    """The choices to blame for the options that led to a dead end further on."""


class Search:
    """Searches for a call with the dtypes and formats of one row.

    `steps` is its budget, and counts down with the work of evaluating rules.
    """

    def __init__(self, op: Operator, row: Row, soc: str | None, candidates: Candidates, steps: int) -> None:
        self.steps = steps
        self.dead_ends: Counter[Condition] = Counter()
        """How often each condition helped to refuse all the options of a choice."""
        self._draft = Draft(op, row, constant_inputs(op), soc)
        self._candidates = candidates
        self._conditions = list(conditions_of(op, row))
        self._guess: Guess = "twos"
        self._stuck: Counter[Path] = Counter()
        self._outputs = {
            port.name: TensorInfo(UNKNOWN_RANK, port.dtype_in(row), port.format_in(row))
            for port in op.outputs
            if port.kind != "dynamic"
        }

    def find(self) -> Call | None:
        """A call that meets the conditions, or None if the budget runs out first.

        Most operators accept the first option of every choice, so that is tried before any search. Conditions that are
        only wishes are dropped once three quarters of the budget are spent.
        """
        draft = self._draft
        draft.chosen = {}
        for slot in draft.slots(self._stuck):
            draft.chosen[slot.path] = next(self._options(slot))
        if self._objection(self._conditions) is None:
            return draft.call()
        if not self._restarting(last_step=self.steps // 4):
            self._conditions = [each for each in self._conditions if not each.is_wish]
            if not self._restarting(last_step=0):
                return None
        for port in draft.op.inputs:
            self._squeeze(port)
        return draft.call()

    def _restarting(self, last_step: int) -> bool:
        """Searches with each guess in turn, and with ever more patience, until only `last_step` steps are left."""
        self._draft.chosen = {}
        # What the row's dtypes and formats alone fail, no choice will mend.
        if objection := self._objection(self._conditions):
            self.dead_ends[objection] += 1
            return False
        patience = _FIRST_PATIENCE
        while self.steps > last_step:
            all_tried = True
            for self._guess in get_args(Guess):
                self._draft.chosen = {}
                outcome = self._complete(patience, last_step)
                if outcome == "found":
                    return True
                all_tried &= outcome == "all tried"
            if all_tried:
                break
            patience *= 2
        return False

    def repair(self, call: Call) -> Call | None:
        """Keeps the inputs of a call, and chooses anew only the attrs that its failing conditions read."""
        draft, op = self._draft, self._draft.op
        attrs = {attr.name: call.attrs.get(attr.name, attr.when_absent) for attr in op.attrs}
        draft.chosen = {(port.name,): 0 for port in op.inputs} | choices_of(Call(call.inputs)) | choices_of_attrs(attrs)
        scope = DraftEvaluator(draft, self._outputs)
        blamed = {name for each in self._conditions if not each.holds(scope) for name in each.reads if name in attrs}
        draft.chosen = {path: choice for path, choice in draft.chosen.items() if path[0] not in blamed}
        return draft.call() if blamed and self._complete(_FIRST_PATIENCE, 0) == "found" else None

    def _squeeze(self, port: Port) -> None:
        """Drops made-up dims of 1 where the conditions allow: a bias with 6 elements is meant as [6], not [6, 1]."""
        draft, whole = self._draft, self._draft.chosen
        tensors = draft.tensors(port) or []
        if len(tensors) != 1 or 1 not in tensors[0].shape or self._candidates.has_example(port):
            return
        dims = [dim for dim in tensors[0].shape if dim != 1] or [1]
        draft.chosen = whole | {(port.name, 0): len(dims)} | {(port.name, 0, i): dim for i, dim in enumerate(dims)}
        if self._objection(self._conditions):
            draft.chosen = whole

    def _reading(self, slot: Slot) -> list[Condition]:
        return [each for each in self._conditions if slot.path[0] in each.reads]

    def _objection(self, conditions: list[Condition]) -> Condition | None:
        """The first of the conditions that the draft already fails."""
        scope = DraftEvaluator(self._draft, self._outputs)
        objection = next((condition for condition in conditions if not condition.holds(scope)), None)
        self.steps -= scope.steps + _STEPS_PER_LOOK
        return objection

    def _solutions(self, slot: Slot, first: int, last: int) -> Iterator[int]:
        """A few values from `first` towards `last` to which no condition objects.

        It finds them by halving the range, and dropping each part in which a condition fails throughout.
        """
        chosen, conditions = self._draft.chosen, self._reading(slot)
        parts, found = [(first, last)], 0
        for _ in range(_MOST_HALVINGS):
            if not parts or found == _MOST_SOLUTIONS:
                return
            near, far = parts.pop()
            chosen[slot.path] = between(min(near, far), max(near, far))
            objection = self._objection(conditions)
            del chosen[slot.path]
            if objection is None and near == far:
                found += 1
                yield near
            elif objection is None:
                # Small numbers are wanted, so a wide range is cut near its small end.
                step = 1 if far > near else -1
                middle = near + step * min(abs(far - near) // 2, 3 * abs(near))
                parts += [(middle + step, far), (near, middle)]

    def _options(self, slot: Slot) -> Iterator[Any]:
        return self._candidates.for_slot(slot, self._draft, self._guess, partial(self._solutions, slot))

    def _advance(self, level: _Level) -> bool:
        """Takes the next option to which no condition objects."""
        chosen, path = self._draft.chosen, level.slot.path
        conditions = self._reading(level.slot)
        chosen.pop(path, None)
        for option in level.options:
            if option not in level.tried:
                level.tried.add(option)
                chosen[path] = option
                objection = self._objection(list(dict.fromkeys([*level.refused, *conditions])))
                if objection is None:
                    return True
                level.refused.setdefault(objection, []).append(option)
                del chosen[path]
        return False

    def _blame(self, level: _Level, condition: Condition, option: Any, late_first: bool) -> None:
        """Finds the earlier choices that make the condition refuse the option, and adds them to `level.blamed`.

        Each choice is undone in turn. If the condition still fails, that choice is not to blame, and stays undone.
        """
        draft, whole = self._draft, self._draft.chosen
        draft.chosen = {path: choice for path, choice in whole.items() if path[0] in condition.reads}
        suspects = [path for path in draft.chosen if path not in level.blamed]
        draft.chosen[level.slot.path] = option
        for path in reversed(suspects) if late_first else suspects:
            choice = draft.chosen.pop(path)
            if self._objection([condition]) is None:
                draft.chosen[path] = choice
                level.blamed.add(path)
        draft.chosen = whole

    def _complete(self, patience: int, last_step: int) -> Literal["found", "all tried", "given up"]:
        """Makes the choices that are still open. `patience` is the number of dead ends that it may meet."""
        draft, order = self._draft, self._stuck.copy()
        levels: list[_Level] = []
        while slot := next((slot for slot in draft.slots(order) if slot.path not in draft.chosen), None):
            levels.append(_Level(slot, self._options(slot)))
            while not self._advance(levels[-1]):
                level = levels.pop()
                self._stuck[level.slot.path] += 1
                self.dead_ends.update(level.refused.keys())
                patience -= 1
                if patience < 0 or self.steps < last_step:
                    return "given up"
                for condition, options in level.refused.items():
                    # A refusal may have two separate causes, and the order of letting off decides which one shows.
                    for number, option in enumerate(options[:_MOST_EXPLAINED]):
                        self._blame(level, condition, option, late_first=number % 2 == 0)
                while levels and levels[-1].slot.path not in level.blamed:
                    del draft.chosen[levels.pop().slot.path]
                if not levels:
                    return "all tried"
                levels[-1].blamed |= level.blamed
        return "found"
