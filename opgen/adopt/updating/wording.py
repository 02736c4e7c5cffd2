"""How messages name a fact and its values, and where a spec states it."""

from collections.abc import Mapping

from opgen.adopt.updating.facts import FIRST_SOC, Key
from opgen.diagnostics import Position, listing
from opgen.spec.document import read_document
from opgen.spec.model import Operator
from opgen.spec.nodes import YamlNode
from opgen.spec.schema import SPEC_SCHEMA

_LONGEST_VALUE = 60
_ASPECTS = {"dtype": "the dtypes that the prototype accepts", "symbol": "the prototype's symbol"}


def subject(key: Key) -> str:
    """Names the fact for a message, as in "the rows of ascend950"."""
    match key:
        case ("socs", soc):
            return f"the SoC {soc}"
        case ("socs", soc, "rows"):
            return f"the rows of {soc}"
        case ("socs", soc, "repeats"):
            return f"the repeated rows of {soc}"
        case ("socs", soc, "binary", *rest) if len(rest) != 1:
            return f"the binaries of {soc}"
        case ("socs", soc, *rest):
            return f"{subject(tuple(rest))} on {soc}"
        case ("inputs" | "outputs" | "attrs" | "rows" as section,):
            return f"the {section}"
        case ("inputs" | "outputs" | "attrs" as section, name, setting):
            aspect = f"{_ASPECTS[setting]} for" if setting in _ASPECTS else f"`{setting}` of"
            return f"{aspect} the {section[:-1]} `{name}`"
    return "the first SoC" if key == FIRST_SOC else f"`{'.'.join(key)}`"


def _shown(value: object) -> str:
    if isinstance(value, tuple | list):
        return f"[{listing(map(str, value), most=12)}]"
    text = " ".join(str(value).split())
    text = text.lower() if isinstance(value, bool) else text
    return "nothing" if value is None else f"`{text[:_LONGEST_VALUE]}{'...' if text[_LONGEST_VALUE:] else ''}`"


def _rows(table: Mapping[object, tuple[str, ...]]) -> str:
    dtypes = (column for slot, column in table.items() if getattr(slot, "key", "") == "dtype")
    return f"{len(next(iter(table.values()), ()))}, of {_shown(list(dict.fromkeys(sum(dtypes, ()))))}"


def contrast(key: Key, ours: object, theirs: object) -> str:
    """What each side has, where that can be said in a few words."""
    if key[0] == "frameworks" or key[2:4] == ("binary", "files") or (key[0] == "socs" and len(key) == 2):
        return ""
    one, other = (
        _rows(each) if key[-1] == "rows" and isinstance(each, dict) else _shown(each) for each in (ours, theirs)
    )
    return "" if one == other else f": the spec has {one}, and the file {other}"


class SpecPlaces:
    def __init__(self, data: bytes, op: Operator) -> None:
        self._op = op
        self._root, _ = read_document(data, op.position.path, SPEC_SCHEMA, frozenset())

    def position(self, key: Key) -> Position:
        """Where the spec states the fact. For one that it leaves implicit, the nearest thing that it does state."""
        root = self._root
        if key[0] == "socs" and len(key) > 1:
            socs = [node for _, node in root["socs"].items()] or root["socs"].each()
            own = next((node for node in socs if node.label.text.strip().lower() == key[1]), root["socs"])
            holders = [each for each in (own, root) if key[2:] and each[key[2]]]
            if holders:
                return _nearest(holders[0], key[2:])
            if key[2:] != ("rows",):
                return (own or root["op"]).label.position
        if key[-1] == "rows" and not root["rows"]:
            return next((each for each in self._op.variables if not each.fixed), self._op).position
        return _nearest(root, key) if root[key[0]] else self._op.position


def _nearest(node: YamlNode, key: Key) -> Position:
    return _nearest(node[key[0]], key[1:]) if key and node[key[0]] else node.label.position
