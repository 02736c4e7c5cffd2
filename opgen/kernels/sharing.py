"""Lets a schedule's temporaries share buffers: with each other, and with outputs that are not yet written."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from opgen.cann.ascendc import WORK_BYTES
from opgen.kernels.steps import BLOCKS, Buffer, Step


def share_buffers(steps: Sequence[Step]) -> tuple[Step, ...]:
    """The steps with as few buffers as can be. A copy is dropped where its source and target become one buffer."""
    places = _Places(steps).placed()
    shared = (
        step._replace(
            result=step.result and places.get(step.result, step.result),
            operands=tuple(places.get(each, each) if isinstance(each, Buffer) else each for each in step.operands),
        )
        for step in steps
    )
    return _without_empty_branches([step for step in shared if _copied(step) != step.result or not step.result])


def _copied(step: Step) -> Buffer | None:
    return step.buffers[0] if step.call == "DataCopy" else None


def _without_empty_branches(steps: Sequence[Step]) -> tuple[Step, ...]:
    kept: list[Step] = []
    for step in steps:
        if step.call == "End" and kept[-1].call == "Else":
            kept.pop()
        if step.call == "Else" and kept[-1].call == "If":
            kept[-1] = kept[-1]._replace(call="Unless")
        elif step.call == "End" and kept[-1].call in ("If", "Unless"):
            kept.pop()
        else:
            kept.append(step)
    return tuple(kept)


def _clashes(steps: Sequence[Step]) -> Iterator[tuple[Buffer, Buffer]]:
    """Pairs of buffers that cannot be one: each result, with every buffer that may be read after it is written.

    Most calls may write over their own operand. A pass is a loop, but counts as any other block here: no tile's value
    is carried from one round of it to the next.
    """
    live: set[Buffer] = set()
    other_ways: list[set[Buffer]] = []
    for step in reversed(steps):
        if step.call == "End":
            other_ways.append(set(live))
        elif step.call == "Else":
            live, other_ways[-1] = other_ways[-1], live
        elif step.call in BLOCKS:
            live |= other_ways.pop()
        elif step.call != "Prepare":
            operands = {each for each in step.operands if isinstance(each, Buffer)}
            if step.result:
                needed = live | operands if step.call in (*WORK_BYTES, "Cast") else live
                yield from ((step.result, each) for each in needed - {step.result, _copied(step)})
                live.discard(step.result)
            live |= {each for each in operands if not each.is_work_space}


class _Places:
    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        self._clashing: defaultdict[Buffer, set[Buffer]] = defaultdict(set)
        for one, other in _clashes(steps):
            self._clashing[one].add(other)
            self._clashing[other].add(one)
        self._first: dict[Buffer, int] = {}
        for number, step in enumerate(steps):
            for buffer in step.buffers:
                self._first.setdefault(buffer, number)
        prepared = [buffer for step in steps if step.call == "Prepare" for buffer in step.buffers]
        temporaries = [buffer for buffer in self._first if buffer.role == "temporary"]
        self._groups = {buffer: [buffer] for buffer in (*prepared, *temporaries)}
        """Those that share a buffer have one list, which starts with its output if it has one."""

    def placed(self) -> dict[Buffer, Buffer]:
        for step in self._steps:
            if (source := _copied(step)) in self._groups and step.result in self._groups:
                assert source
                assert step.result
                self._join(step.result, source)
        slots = [buffer for buffer in self._groups if buffer.role == "output"]
        places = {buffer: buffer for buffer in slots}
        for buffer in list(self._groups):
            is_placed = any(buffer in self._groups[slot] for slot in slots)
            if not is_placed and not any(self._join(slot, buffer) for slot in slots):
                places[buffer] = buffer._replace(name=str(sum(slot.role == "temporary" for slot in slots)))
                slots.append(buffer)
        return {member: places[slot] for slot in slots for member in self._groups[slot]}

    def _join(self, one: Buffer, other: Buffer) -> bool:
        members = list(dict.fromkeys([*self._groups[one], *self._groups[other]]))
        members.sort(key=self._first.__getitem__)
        # An output is first named where it is prepared, and has no buffer to lend before that.
        if (one.dtype, one.level) != (other.dtype, other.level) or any(each.role == "output" for each in members[1:]):
            return False
        if not all(self._clashing[each].isdisjoint(self._groups[other]) for each in self._groups[one]):
            return False
        self._groups |= dict.fromkeys(members, members)
        return True
