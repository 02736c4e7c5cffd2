"""The `frameworks` of a spec, from the hand-written plugins that a generated one would replace without a change."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from opgen.adopt.folders import OperatorFolder
from opgen.adopt.importing.adoption import files_of, obstacle
from opgen.adopt.importing.attrs import as_dtypes, shortest
from opgen.adopt.importing.entries import filled
from opgen.adopt.importing.lints import CannotImport
from opgen.adopt.importing.plugin_trials import Differs, guess_mapping, is_same, try_onnx, try_tensorflow, types_read
from opgen.adopt.importing.result import PLUGINS, Fate, Verdict
from opgen.adopt.importing.words import words_of
from opgen.adopt.readers.cpp.values import NotUnderstood
from opgen.adopt.readers.generated_plugins import Mapped, bare_code, is_generated, names_in
from opgen.adopt.readers.plugins import Parser, PluginFile, Ports, read_plugin
from opgen.adopt.readers.records import Note, Proto
from opgen.adopt.readers.source import open_source
from opgen.codegen.layouts import USUAL_PATHS
from opgen.spec.model import Attr, Operator, Selection
from opgen.spec.model.frameworks import ONNX_DOMAIN, OnnxOrigin, Taken, TensorFlowOrigins
from opgen.spec.onnx.mapping import conversions, sources
from opgen.spec.onnx.operators import signatures
from opgen.spec.write import Document

_ONNX_TYPE = re.compile(r"([^:]+)::([1-9]\d{0,3})::([^:]+)")

Load = Callable[[Document], Operator]
"""The spec with that `frameworks`. Raises CannotImport."""


class _Read(NamedTuple):
    verdict: Verdict
    entries: tuple[Document, ...] = ()


def _spans(origins: Iterable[str]) -> Iterator[tuple[str, str, range]]:
    opsets: dict[tuple[str, str], set[int]] = {}
    for origin in origins:
        match = _ONNX_TYPE.fullmatch(origin)
        if match is None:
            raise Differs(f"`{origin}` is not of the form `domain::opset::Type`")
        opsets.setdefault((match[1], match[3]), set()).add(int(match[2]))
    for (domain, op), numbers in opsets.items():
        for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
            span = [number for _, number in run]
            yield domain, op, range(span[0], span[-1] + 1)


def _one_or_more(items: list[Any]) -> Any:
    return items[0] if len(items) == 1 else items


def _section(kind: str, entries: list[Document]) -> Document:
    if kind == "onnx_plugin":
        return {"onnx": _one_or_more(entries)}
    settings, *others = ({key: value for key, value in entry.items() if key != "op"} for entry in entries)
    if any(other != settings for other in others):
        raise Differs("its TensorFlow operators are not all parsed alike")
    ops = _one_or_more(list(dict.fromkeys(op for entry in entries for op in entry["op"])))
    return {"tensorflow": {"op": ops, **settings} if settings else ops}


def _written(attr: Attr, value: Any) -> Any:
    """The evaluator's value, as a spec has it. The trials notice one of another type."""
    if isinstance(value, list):
        return [_written(attr, item) for item in value]
    if attr.type.endswith("dtype") and isinstance(value, int):
        return as_dtypes(int(value)) or int(value)
    for kind in (bool, int, float, str):
        if isinstance(value, kind):
            return shortest(kind(value))
    if value is not None:
        raise Differs("it sets an attr to a value that is not understood")
    return None


def _ports_of(proto: Proto | None) -> Ports:
    if proto is None or any(port.kind == "dynamic" for port in proto.inputs + proto.outputs):
        return {}
    return {"input": [port.name for port in proto.inputs], "output": [port.name for port in proto.outputs]}


class _Plugins:
    def __init__(self, folder: OperatorFolder, op: Operator, proto: Proto | None, load: Load) -> None:
        self._folder = folder
        self._op = op
        self._load = load
        self._ports = _ports_of(proto)
        self._defaults: dict[str, Any] = {a.name: a.when_absent for a in op.attrs if a.when_absent is not None}
        # It is the prototype that fills in what a plugin leaves out.
        for attr in proto.attrs if proto else ():
            if attr.default is None:
                self._defaults.pop(attr.name, None)
            else:
                self._defaults[attr.name] = attr.default

    def _mapped(self, parser: Parser, types: Mapping[str, str]) -> Mapped:
        mapped = guess_mapping(parser, types)
        known = [
            *(attr.name for attr in self._op.public_attrs),
            *(p.name for p in self._op.ports if p.kind == "dynamic"),
        ]
        if foreign := [name for name in mapped.sources | mapped.absent if name not in known]:
            raise Differs(f"it sets `{foreign[0]}`, which is not an attr of the def")
        return mapped

    def _own_defaults(self, absent: Mapping[str, Any], usual: Iterable[Iterable[Taken]]) -> Document:
        """The `defaults` of an entry.

        `absent` is what the hand-written plugin sets where a node lacks an attr. Only the values that a generated
        plugin would not give anyway, in one of its `usual` conversions, are kept.
        """
        own = {}
        for conversion in usual:
            given = {each.attr.name: each.default for each in conversion if each.required or each.default is not None}
            for attr in (attr for attr in self._op.public_attrs if attr.name in absent):
                is_known = attr.name in given or attr.name in self._defaults
                if not (is_known and is_same(attr, absent[attr.name], (self._defaults | given)[attr.name])):
                    own[attr.name] = _written(attr, absent[attr.name])
        return own

    def _tf_entry(self, origins: Iterable[str], mapped: Mapped) -> Document:
        usual = TensorFlowOrigins((), {}, self._op.position).sources(self._op.public_attrs, self._op.ports)
        found = dict.fromkeys(mapped.absent) | mapped.sources
        attrs = {ours: found[ours] for ours in mapped.sources | found if usual.get(ours) != found[ours]}
        taken = list(TensorFlowOrigins((), attrs, self._op.position).taken(self._op.public_attrs))
        defaults = self._own_defaults(mapped.absent, [taken])
        return {"op": list(origins)} | filled(attrs=attrs, defaults=defaults, formats=mapped.formats)

    def _onnx_entries(self, origins: Iterable[str], mapped: Mapped) -> Iterator[Document]:
        found = mapped.sources
        for domain, name, opsets in _spans(origins):
            plain = OnnxOrigin(name, domain, opsets, {}, self._op.position)
            usual = {attr.name: source for attr, source in sources(self._op, plain)}
            attrs = {ours: found.get(ours) for ours in usual | found if usual.get(ours) != found.get(ours)}
            # What a function does with a node that ONNX forbids does not count.
            needed = {theirs for known in signatures(plain) for theirs, attr in known.attrs.items() if attr.required}
            absent = {ours: value for ours, value in mapped.absent.items() if found.get(ours) not in needed}
            taken = [how.taken for _, how in conversions(self._op, replace(plain, attrs=attrs))]
            entry: Document = {"op": name, "opsets": [opsets[0], opsets[-1]]}
            yield entry | filled(
                domain=domain != ONNX_DOMAIN and domain, attrs=attrs, defaults=self._own_defaults(absent, taken)
            )

    def _tensorflow(self, parser: Parser) -> Iterator[Document]:
        types = types_read(parser)
        entry = self._tf_entry(parser.origins, self._mapped(parser, types))
        try_tensorflow(parser, self._load(_section("tf_plugin", [entry])), types, self._defaults)
        yield entry

    def _onnx(self, parser: Parser) -> Iterator[Document]:
        if any(port.kind == "dynamic" for port in self._op.ports):
            raise Differs("how it counts the tensors of a dynamic port is not understood")
        types = types_read(parser)
        for entry in self._onnx_entries(parser.origins, self._mapped(parser, types)):
            op = self._load({"onnx": entry})
            [origin] = op.frameworks.onnx
            theirs = {name: attr for known in signatures(origin) for name, attr in known.attrs.items()}
            all_types = types | {name: attr.type for name, attr in theirs.items()}
            required = {name for name, attr in theirs.items() if attr.required}
            for _, how in conversions(op, origin):
                try_onnx(parser, op, how, all_types, required, self._defaults)
            yield entry

    def _entries(self, kind: str, file: PluginFile) -> list[Document]:
        entries: list[Document] = []
        for parser in file.parsers:
            if parser.op != self._op.op:
                raise Differs(f"it also registers `{parser.op}`")
            if parser.framework != PLUGINS[kind].upper():
                raise Differs(f"it registers for another framework than {PLUGINS[kind]}")
            entries += self._onnx(parser) if kind == "onnx_plugin" else self._tensorflow(parser)
        if unused := file.unused_code():
            raise Differs(str(unused[0]))
        if not entries:
            raise Differs("it names no operator of the framework")
        self._load(_section(kind, entries))
        return entries

    def _regenerated(self, kind: str, text: str) -> list[Document]:
        registrations = names_in(text)
        if kind == "tf_plugin":
            entries = [self._tf_entry(*named) for named in registrations]
        else:
            entries = [entry for named in registrations for entry in self._onnx_entries(*named)]
        op = replace(self._load(_section(kind, entries)), generate=Selection(only=(kind,))) if entries else None
        if op is None or bare_code(files_of(op, "spec")[0].text) != bare_code(text):
            raise Differs("it uses opgen's support headers, but is not what a spec gives")
        return entries

    def _read(self, kind: str, path: Path) -> _Read:
        source, shown = open_source(path), Path(os.path.relpath(path, self._folder.path)).as_posix()
        generated = is_generated(source.text)
        file = PluginFile(**source.notes()) if generated else read_plugin(path, self._ports)
        if verdict := obstacle(kind, shown, file):
            return _Read(verdict)
        if not generated and all(parser.op != self._op.op for parser in file.parsers):
            return _Read(Verdict(kind, Fate.FOREIGN, shown, "it does not register this operator"))
        try:
            entries = tuple(self._regenerated(kind, source.text) if generated else self._entries(kind, file))
        except NotUnderstood as error:
            reason = str(Note(error.position, str(error)) if error.position else error)
            return _Read(Verdict(kind, Fate.SAYS_MORE, shown, reason))
        except Differs as difference:
            return _Read(Verdict(kind, Fate.SAYS_MORE, shown, str(difference)))
        except CannotImport as refusal:
            return _Read(Verdict(kind, Fate.SAYS_MORE, shown, refusal.findings[0].message))
        usual = USUAL_PATHS[kind].format(name=self._op.name)
        if shown != usual:
            return _Read(Verdict(kind, Fate.MISNAMED, shown, f"opgen would write {usual}"), entries)
        other = next((parser.imply_type for parser in file.parsers if parser.imply_type != "TVM"), None)
        change = f"its `ImplyType` {other} will become TVM, which GE's parser only logs" if other else ""
        op = replace(self._load(_section(kind, list(entries))), generate=Selection(only=(kind,)))
        words = words_of(file, files_of(op, "spec")[0].text)
        return _Read(Verdict(kind, Fate.ADOPTED, shown, change, words), entries)

    def of_kind(self, kind: str) -> tuple[Document, list[Verdict]]:
        """The part of `frameworks` for one kind of plugin, and a verdict on each file.

        If a file is adopted, only it gives entries. Those of another file would be registered twice: there, and in the
        generated plugin.
        """
        paths = (*self._folder.plugins, *self._folder.shared_plugins(self._op.op))
        files = [self._read(kind, path) for path in paths if path.name.endswith(f"_{kind}.cpp")]
        adopted = [file for file in files if file.verdict.fate is Fate.ADOPTED]
        entries: list[Document] = []
        for file in (file for file in adopted or files if file.entries):
            try:
                if entries:
                    self._load(_section(kind, [*entries, *file.entries]))
                entries += file.entries
            except (CannotImport, Differs):
                continue
        return _section(kind, entries) if entries else {}, [file.verdict for file in files]


def import_plugins(
    folder: OperatorFolder, op: Operator, proto: Proto | None, load: Load
) -> tuple[Document, list[Verdict]]:
    plugins = _Plugins(folder, op, proto, load)
    (tensorflow, tf_verdicts), (onnx, onnx_verdicts) = map(plugins.of_kind, PLUGINS)
    return tensorflow | onnx, tf_verdicts + onnx_verdicts
