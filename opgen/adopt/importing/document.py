"""A def, with its prototype if it has one, as the document of a spec. What is the default is left out."""

from collections.abc import Mapping
from typing import Any

from opgen.adopt.importing.attrs import attrs_section
from opgen.adopt.importing.entries import filled
from opgen.adopt.importing.ports import ImportedPorts
from opgen.adopt.importing.table import NO_SOC, OWN_ROWS, Table
from opgen.adopt.importing.variables import ImportedVariables
from opgen.adopt.readers.records import Def, Proto
from opgen.cann.flags import FLAGS
from opgen.cann.names import snake_case
from opgen.spec.write import Document
from opgen.spec.write.rows import compress_rows

_SHARED_KEYS = ("rows", "config", "binary")
_FLAG_VALUES = {"true": True, "false": False}


def _config(entries: Mapping[str, str]) -> Document:
    extend = dict(entries)
    config: Document = {}
    for name, flag in FLAGS.items():
        value = _FLAG_VALUES.get(extend.pop(flag.op_info, ""), "unset")
        if value != flag.default:
            config[name] = value
    return config | filled(extend=extend)


def _proto_section(proto: Proto | None, variables: ImportedVariables) -> Document:
    if proto is None:
        return {}
    symbols = [draft.name for draft in variables.drafts if draft.symbol]
    promote = {name: list(proto.symbols[name].promotes) for name in symbols if proto.symbols[name].promotes}
    is_every_type = symbols and symbols == list(variables.section(is_dtype=True))
    return filled(symbols=True if is_every_type else symbols, promote=promote, guard=bool(proto.guard))


def _opdef_section(definition: Def, own_ports: object) -> Document:
    return filled(
        strict_formats=definition.format_match_mode == "strict",
        fallback=definition.fallback,
        launch_when_empty=definition.launch_with_empty_outputs,
        own_ports=own_ports,
        hccl_groups=list(definition.hccl_groups),
        hccl_servers={soc or "default": server for soc, server in definition.hccl_servers.items()},
        aicpu=dict(definition.aicpu or {}),
    )


def _commonest(values: list[Any]) -> Any:
    """The value that most SoCs share. None if it is not worth saying at the top level."""
    # Rows of the same entries with keys in another order are in another order.
    texts = [repr(value) for value in values]
    best = max(texts, key=texts.count)
    return values[texts.index(best)] if texts.count(best) > 1 or len(values) == 1 else None


class SpecDraft:
    """The parts of a spec. The caller fills `socs[soc]["binary"]` and `generate` before it takes the document."""

    def __init__(self, definition: Def, table: Table, proto: Proto | None, folder: str, host_folder: str = "") -> None:
        variables = ImportedVariables(table, proto)
        ports = ImportedPorts(table, variables, proto)
        sections = ports.sections()
        category, _, name = folder.rpartition("/")
        self._attrs = attrs_section(definition.attrs, proto)
        self._head = {
            "op": definition.op,
            "name": name if name != snake_case(definition.op) else None,
            "category": category,
            "host_folder": host_folder,
            "summary": proto and proto.summary,
            "description": proto and proto.description,
            "types": variables.section(is_dtype=True),
            "formats": variables.section(is_dtype=False),
            "inputs": sections["inputs"],
            "attrs": self._attrs,
            "outputs": sections["outputs"],
            "unknown_shape_format": "unset" if ports.unknown_shape_format == "unset" else None,
        }
        declared = {draft.name: draft.values for draft in variables.drafts}
        # An entry that binds nothing stands for the whole product.
        rows = {soc: compress_rows(each, declared) or [{}] for soc, each in variables.rows().items()}
        own_ports = rows.pop(OWN_ROWS, table.own_ports)
        self._tail = {"proto": _proto_section(proto, variables), "opdef": _opdef_section(definition, own_ports)}
        self.socs: dict[str, Document] = {
            soc: {
                **ports.overrides(soc),
                "rows": rows[soc],
                "config": _config(definition.socs[soc].config) if soc != NO_SOC else {},
            }
            for soc in rows
        }
        self.generate: list[str] | None = None
        self.private_attrs: Document = {}
        self.frameworks: Document = {}

    def _soc_sections(self) -> Document:
        """`socs`, with the `rows`, `config` and `binary` that most SoCs share moved to the top level.

        A SoC whose binary.json was not adopted has no `binary`, and does not count in choosing that.
        """
        own = {soc: dict(settings) for soc, settings in self.socs.items()}
        shared: Document = {}
        for key in _SHARED_KEYS:
            default: object = [{}] if key == "rows" else {}
            values = [settings[key] for settings in own.values() if key in settings]
            common = _commonest(values) if values else None
            if key == "binary" and common and "files" in common and not self._all_have_the_rows_of(common):
                common = None
            if common is not None and common != default:
                shared[key] = common
            for settings in own.values():
                if repr(settings.get(key)) == repr(shared.get(key, default)):
                    del settings[key]
        own.pop(NO_SOC, None)
        return {"socs": own if any(own.values()) else list(own), **shared}

    def _all_have_the_rows_of(self, binary: Document) -> bool:
        """Whether the SoCs that would inherit `binary` without having chosen it have rows for its files."""
        rows = [repr(settings["rows"]) for settings in self.socs.values() if settings.get("binary") == binary]
        return all("binary" in settings or repr(settings["rows"]) in rows for settings in self.socs.values())

    def document(self) -> Document:
        generate = None if self.generate is None else {"only": self.generate}
        head = {**self._head, "attrs": self._attrs | self.private_attrs}
        return filled(**head, **self._soc_sections(), **self._tail, frameworks=self.frameworks, generate=generate)
