"""Guards: the conditions on named dims under which a call takes one of some paths through a rule."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opgen.rules.symbols.facts import Relation


class AnyOf(NamedTuple):
    """Each choice is a list of guards that must all hold."""

    choices: tuple[tuple["Guard", ...], ...]

    def __str__(self) -> str:
        def all_of(guards: tuple[Guard, ...]) -> str:
            text = " and ".join(f"({each})" if isinstance(each, AnyOf) else str(each) for each in guards)
            return f"({text})" if len(guards) > 1 else text

        return " or ".join(map(all_of, self.choices))


Guard = Relation | AnyOf


def relations_in(guard: Guard) -> Iterator[Relation]:
    if isinstance(guard, Relation):
        yield guard
    else:
        yield from (each for choice in guard.choices for part in choice for each in relations_in(part))


def _any_of(*choices: tuple[Guard, ...]) -> AnyOf:
    nested = (each[0].choices if len(each) == 1 and isinstance(each[0], AnyOf) else (each,) for each in choices)
    return AnyOf(tuple(choice for group in nested for choice in group))


def guards_for(paths: Sequence[Sequence[Relation]]) -> tuple[Guard, ...]:
    """The guards that hold exactly where a call takes one of these paths.

    They are paths through one rule, so any two make the same assumptions until one relation that they decide in
    opposite ways.
    """
    if len(paths) == 1:
        return tuple(paths[0])
    fork = next(step for step, first in enumerate(paths[0]) if any(path[step] != first for path in paths))
    relation = paths[0][fork]
    where_so, where_not = (
        guards_for([path[fork + 1 :] for path in paths if path[fork] == side]) for side in (relation, relation.opposite)
    )
    in_both = tuple(guard for guard in where_so if guard in where_not)
    so, otherwise = (tuple(guard for guard in side if guard not in in_both) for side in (where_so, where_not))
    if so and otherwise:
        choices = [_any_of((relation, *so), (relation.opposite, *otherwise))]
    elif so or otherwise:
        choices = [_any_of((relation.opposite if so else relation,), so or otherwise)]
    else:
        choices = []
    return (*paths[0][:fork], *choices, *in_both)
