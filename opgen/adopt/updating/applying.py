"""Makes a spec's data say the facts that a merge took from the files, and changes nothing else."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy

from opgen.adopt.readers.records import BinaryFile
from opgen.adopt.updating.binaries import BinaryPair, write_binaries
from opgen.adopt.updating.documents import as_list, got, put, rearrange, rewrite_per_soc
from opgen.adopt.updating.echo import Echo
from opgen.adopt.updating.facts import (
    FIRST_SOC,
    NAMED,
    OWN_PORTS,
    REPEATS,
    SIDES,
    Columns,
    Key,
    all_facts_of,
    facts_of,
    is_same,
    socs_in,
)
from opgen.adopt.updating.merging import Merge
from opgen.adopt.updating.reading import Reading
from opgen.adopt.updating.renames import Rename, under_new_names
from opgen.adopt.updating.rows import OWN_TABLE, outline, write_rows
from opgen.adopt.updating.variables import Variables, variables_by_slot
from opgen.spec.edit.renaming import renamed_by_side
from opgen.spec.model import Operator
from opgen.spec.scalars import to_bool
from opgen.spec.write import Document

_ONLY_IN_SPECS = ("shape", "max_shape", "dtype_from", "value", "sample", "tolerance", "choices")
"""The keys of a port or an attr that no file states."""


def with_renamed_ports(document: Document, renames: Sequence[Rename]) -> Document:
    """Renames ports in the rules and cases, where a plain replacement of the name would be ambiguous.

    An output that takes an input's name is such a port. The merge has treated it as one port that went and one that
    came, and so supplies all that the def says of it. Here it keeps only its `doc` and the keys that no file states.
    """
    inputs, outputs = ({each.old: each.new for each in renames if each.section == side} for side in SIDES)
    document = renamed_by_side(document, inputs, outputs)
    for side, _, name in renames:
        entry = document[side][name] or {}
        document[side][name] = {key: value for key, value in entry.items() if key in (*_ONLY_IN_SPECS, "doc")}
    return document


def lost_rules(document: Document, merge: Merge) -> Iterator[Key]:
    """The keys that no file states, such as a `shape`, on the ports and attrs that the files have removed."""
    for section in (each for each in NAMED if (each,) in merge.taken):
        for name, entry in (document.get(section) or {}).items():
            if name not in merge.facts[section,] and not got(entry, ("private",)):
                keys = (key for key in _ONLY_IN_SPECS if got(entry, (key,)) not in (None, "unknown"))
                yield from ((section, name, key) for key in keys)


def _is_about_variables(key: Key) -> bool:
    return len(key) == 3 and key[0] in SIDES and key[2] in ("dtype", "symbol")


def unmet(merge: Merge, merged: Operator) -> Iterator[Key]:
    """The facts that the merge has settled, and that the updated spec does not have.

    A port's dtypes, the binaries and the repeats follow from the rows, and so may differ from both sides'.
    """
    found = all_facts_of(merged)
    for key in {**merge.taken, **facts_of(merged)["def"]}:
        wanted, actual = merge.facts.get(key), found.get(key)
        if _is_about_variables(key) or key[2:4] == ("binary", "files") or key[2:] == (REPEATS,):
            continue
        if (key[-1] == "rows" or key == OWN_PORTS) and isinstance(wanted, dict) and isinstance(actual, dict):
            # The rows may be those of a side that has other ports.
            is_met = all(wanted[slot] == actual[slot] for slot in wanted.keys() & actual.keys())
            is_met |= not merged.socs and key not in merge.taken
        else:
            is_met = is_same(wanted, actual)
        if not is_met:
            yield key


class Applier:
    """Writes the facts that a merge took from the files into the document of a spec."""

    def __init__(
        self, document: Document, merge: Merge, spec: Operator, files: Reading, ports: Sequence[Rename]
    ) -> None:
        """`document` is changed in place. `spec` is the operator before the merge and before `ports` were renamed."""
        self._document = document
        self._merge = merge
        self._facts = merge.facts
        self._spec, self._files = spec, files
        self._socs = socs_in(merge.facts)
        self._old_variables = under_new_names(variables_by_slot(spec), ports)

    def apply(self, echo: Echo) -> None:
        """Raises Unsayable or CannotImport."""
        document, taken = self._document, self._merge.taken
        spellings, was_list = self._open_socs()
        for section in NAMED:
            if (section,) in taken:
                self._arrange(section)
        for key in taken:
            self._put(key)
        if any(key[2:3] == ("config",) and key[0] == "socs" for key in taken) or self._has_new_soc():
            rewrite_per_soc(document, "config", {}, self._config)
        if any(map(self._reshapes, taken)):
            self._write_rows_and_binaries(echo)
        self._close_socs(spellings, was_list)

    def _write_rows_and_binaries(self, echo: Echo) -> None:
        document, files = self._document, self._files
        variables = Variables(document, self._facts, self._old_variables, files.op)
        follows_rows = not files.paths("proto") and self._accepts_only_its_rows()
        if tables := variables.fit(self._tables(), follows_rows):
            op = outline(document, tables, self._spec.position)
            write_rows(document, op, {soc: self._facts.get(("socs", soc, REPEATS)) for soc in self._socs})
            changed = (soc for soc in self._socs if f"binary/{soc}" in self._merge.taken.values())
            pairs = {soc: BinaryPair(echo.binaries.get(soc, BinaryFile()), files.binary(soc)) for soc in changed}
            write_binaries(document, self._spec, self._old_variables, op, self._merge, pairs)

    def _reshapes(self, key: Key) -> bool:
        """Whether taking this fact may change the variables, the rows or the binaries."""
        is_about_rows = key[-1] in ("rows", REPEATS) or key == OWN_PORTS or _is_about_variables(key)
        return is_about_rows or key[-1] in NAMED or self._merge.taken[key].startswith("binary/")

    def _tables(self) -> dict[str, Columns]:
        """The merged rows, by SoC. A spec without SoCs has one table, or none if it was made from a prototype alone."""
        if not self._socs:
            return {"": self._facts[("rows",)]} if self._files.paths("def") or "rows" in self._document else {}
        tables = {soc: self._facts["socs", soc, "rows"] for soc in self._socs}
        return tables | ({OWN_TABLE: own} if isinstance(own := self._facts.get(OWN_PORTS), dict) else {})

    def _has_new_soc(self) -> bool:
        return not {soc.name for soc in self._spec.socs}.issuperset(self._socs)

    def _accepts_only_its_rows(self) -> bool:
        """Whether every value of every variable occurs in a row, so that no port is wider than its rows."""
        spec = self._spec
        return all({row[each.name] for row in spec.rows} == set(each.values) for each in spec.variables)

    def _open_socs(self) -> tuple[dict[str, str], bool]:
        """Makes `socs` a map with the merged SoCs under their lower-case names, which is how facts address them.

        Returns how the user had spelt each name and whether `socs` was a list, for `_close_socs` to restore.
        """
        present = self._document.get("socs")
        entries = present if isinstance(present, dict) else {word: {} for word in as_list(present)}
        spellings = {str(word).strip().lower(): word for word in entries}
        names = [name for name in dict.fromkeys((*spellings, *self._socs)) if name in self._socs]
        if FIRST_SOC in self._merge.taken:
            names.sort(key=lambda name: name != self._facts.get(FIRST_SOC))
        if names or entries:
            put(self._document, ("socs",), {name: entries.get(spellings.get(name), {}) for name in names} or None)
        return spellings, not isinstance(present, dict)

    def _close_socs(self, spellings: Mapping[str, str], was_list: bool) -> None:
        if socs := {spellings.get(name, name): own for name, own in (self._document.get("socs") or {}).items()}:
            self._document["socs"] = list(socs) if was_list and not any(socs.values()) else socs

    def _arrange(self, section: str) -> None:
        """Gives the section the merged ports or attrs, in their order. Attrs that no def declares stay last."""
        before, names = facts_of(self._spec)["def"][section,], self._facts[section,]
        entries = self._document.get(section) or {}
        rearrange(entries, [*names, *(name for name in entries if name not in before and name not in names)])
        put(self._document, (section,), entries or None)
        for name in set(before).difference(names):
            for settings in filter(None, (self._document.get("socs") or {}).values()):
                put(settings, (section, name), None)
        for name in (name for name in names if name not in before):
            entries[name] = entries[name] or {}
            if section in SIDES:
                self._put((section, name, "unknown_shape_format"))

    def _put(self, key: Key) -> None:
        """Writes a fact that has one place in a spec. Variables, rows, configs and binaries are written as wholes."""
        value, document = deepcopy(self._facts.get(key)), self._document
        if key[0] in NAMED:
            if len(key) == 1 or key[1] not in self._facts[key[:1]] or _is_about_variables(key):
                return
            if key[2] == "unknown_shape_format":
                value = value or "same"
                value = None if value == str(document.get(key[2], "same")).lower() else value
            # A rule is never overwritten. The check of the result reports one that is at odds with the def.
            if key[2] != "shape" or got(document, key) in (None, "unknown"):
                put(document, key, value, kept=2)
        elif key[0] == "socs":
            if len(key) > 3 and key[2] in SIDES and key[1] in self._socs:
                put(document, key, value, kept=2)
        elif key[0] == "frameworks":
            put(document, key, got(self._files.text.document(), key))
        elif key[0] != "rows" and not (key == OWN_PORTS and isinstance(value, dict)):
            put(document, key, value)

    def _config(self, soc: str, present: Document) -> Document:
        """The SoC's `config` with the files' changes. A new SoC drops inherited entries that its def lacks."""
        config, prefix = deepcopy(present), ("socs", soc, "config")
        keys = [key[3:] for key in self._merge.taken if key[:3] == prefix]
        if all(soc != each.name for each in self._spec.socs):
            keys += [(key,) for key in config if key != "extend"]
            keys += [("extend", key) for key in config.get("extend") or ()]
        for key in keys:
            value = self._facts.get((*prefix, *key))
            # `off` and `false` are one value.
            if not (isinstance(value, bool) and to_bool(str(got(config, key))) is value):
                put(config, key, value)
        return config
