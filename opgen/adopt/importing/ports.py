"""The `inputs` and `outputs` of a spec, and the settings of theirs that differ on a SoC."""

from opgen.adopt.importing.table import Table
from opgen.adopt.importing.variables import ImportedVariables, twin_in
from opgen.adopt.readers.records import DefPort, Proto
from opgen.spec.write import Document

_DEFAULTS = {"kind": "required", "value_depend_scope": "all"}


def _init_value(port: DefPort) -> object:
    typed = [{"dtype": dtype, "value": value} for dtype, value in port.init_values]
    if len(typed) > 1:
        return typed
    return typed[0] if typed else port.init_value


def _follow(port: DefPort) -> object:
    if port.follow is None:
        return None
    name, aspect = port.follow
    return name if aspect == "all" else {"port": name, "aspect": aspect}


class ImportedPorts:
    def __init__(self, table: Table, variables: ImportedVariables, proto: Proto | None) -> None:
        self._table = table
        self._variables = variables
        self._proto = proto
        unset = sum(not (port.unknown_shape_formats or port.unknown_shape_list) for port in table.ports)
        self.unknown_shape_format = "unset" if 2 * unset > len(table.ports) else "same"
        """What most ports say, which the spec then says once."""

    def _settings(self, place: int, port: DefPort) -> Document:
        """The port's settings that a SoC can override. None is left out, so that two sets can be compared."""
        if port.unknown_shape_list:
            unknown_shape_format: object = list(port.unknown_shape_list)
        elif port.unknown_shape_formats in ((), port.formats):
            unknown_shape_format = "same" if port.unknown_shape_formats else "unset"
        else:
            unknown_shape_format = self._variables.reference(place, "unknown_shape_format")
        settings: Document = {"kind": "optional" if port.kind == "ignore" else port.kind}
        settings |= {"unknown_shape_format": unknown_shape_format, "contiguous": port.contiguous}
        if self._table.is_output(place):
            settings["init_value"] = _init_value(port)
        else:
            settings["value_depend"] = port.value_depend
            settings["value_depend_scope"] = port.depend_scope or "all"
            settings["scalar"] = {"scalar": "single", "scalar_list": "list"}.get(port.scalar or "")
            settings["scalar_to"] = port.to_port or port.to_dtype
        return {key: "unset" if value is None else value for key, value in settings.items()}

    def _entry(self, place: int) -> Document:
        port = self._table.ports[place]
        defaults = _DEFAULTS | {"unknown_shape_format": self.unknown_shape_format}
        twin_input = self._table.input_place(port.name) if self._table.is_output(place) else None
        if twin_input is not None and self._table.ports[twin_input].kind == "dynamic":
            defaults["kind"] = "dynamic"
        twin = twin_in(self._proto, self._table, place)
        port_format = self._variables.reference(place, "format")
        entry = {
            "dtype": self._variables.reference(place, "dtype"),
            "format": None if port_format == "ND" else port_format,
            **{key: value for key, value in self._settings(place, port).items() if value != defaults.get(key, "unset")},
            "bin_query_dtype": self._variables.reference(place, "bin_query_dtype"),
            "bin_query_format": self._variables.reference(place, "bin_query_format"),
            "follow": _follow(port),
            "since": port.version or None,
            "shape": "unknown" if port.shape_depends_on_compute and self._table.is_output(place) else None,
            "doc": (twin.doc if twin else "") or port.comment or None,
        }
        return {key: value for key, value in entry.items() if value is not None}

    def sections(self) -> Document:
        """`inputs` and `outputs`."""
        sections: Document = {"inputs": {}, "outputs": {}}
        for place, port in enumerate(self._table.ports):
            sections[self._side(place)][port.name] = self._entry(place)
        return sections

    def overrides(self, soc: str) -> Document:
        """The SoC's own `inputs` and `outputs`."""
        sections: Document = {}
        for place, (base, port) in enumerate(zip(self._table.ports, self._table.socs[soc], strict=True)):
            inherited = self._settings(place, base)
            changed = {key: value for key, value in self._settings(place, port).items() if value != inherited[key]}
            if changed.get("scalar_to") == "unset":
                del changed["scalar_to"]
            if changed:
                sections.setdefault(self._side(place), {})[port.name] = changed
        return sections

    def _side(self, place: int) -> str:
        return "outputs" if self._table.is_output(place) else "inputs"
