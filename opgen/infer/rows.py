"""Finds rows by their dtypes through an index. Every row has a case, so a scan for each would take quadratic time."""

from collections.abc import Iterable, Sequence

from opgen.spec.derived import once_per_operator
from opgen.spec.model import Operator, SocSpec

_Index = dict[tuple[str, ...], list[int]]


@once_per_operator
def _indexes(op: Operator) -> dict[tuple[str, ...], _Index]:
    """One index for each SoC and set of variables that calls ask by. `rows_with` fills them in as needed."""
    return {}


def rows_with(op: Operator, soc: SocSpec | None, dtypes: Iterable[tuple[str, str]]) -> Sequence[int]:
    """The places of the SoC's rows, or else the operator's, in which each of those variables has that dtype."""
    pairs = sorted(set(dtypes))
    names = [name for name, _ in pairs]
    index = _indexes(op).setdefault((soc.name if soc else "", *names), {})
    if not index:
        for place, row in enumerate((soc or op).rows):
            index.setdefault(tuple(row[name] for name in names), []).append(place)
    return index.get(tuple(dtype for _, dtype in pairs), ())
