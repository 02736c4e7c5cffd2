"""Imports one operator folder. The def is the source of the spec; the other files add to it where they agree.

Without an AI Core def, the prototype takes its place.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from opgen.adopt.conditionals import conditional_socs, notes_on_absent_def
from opgen.adopt.folders import OperatorFolder
from opgen.adopt.importing.adoption import Judge, obstacle, path_in
from opgen.adopt.importing.attrs import private_attr_entry
from opgen.adopt.importing.binary import Disagreement, binary_section
from opgen.adopt.importing.corrections import corrected_binaries
from opgen.adopt.importing.document import SpecDraft
from opgen.adopt.importing.inference import with_recovered_rules
from opgen.adopt.importing.lints import CANNOT_IMPORT, CannotImport
from opgen.adopt.importing.plugins import import_plugins
from opgen.adopt.importing.prototypes import SHARED_DTYPES, as_def, own_prototype
from opgen.adopt.importing.result import Fate, Imported, Verdict, checked
from opgen.adopt.importing.spelling import respelt
from opgen.adopt.importing.table import NO_SOC, tabulate
from opgen.adopt.importing.unknown_socs import allowing_unknown_socs, unknown_socs
from opgen.adopt.importing.words import Words, spec_comments
from opgen.adopt.readers.binary import read_binary
from opgen.adopt.readers.ini import read_ini
from opgen.adopt.readers.opdef import read_def
from opgen.adopt.readers.private_attrs import read_private_attrs
from opgen.adopt.readers.proto import read_proto
from opgen.adopt.readers.records import BinaryFile, Def, DefFile, FileRecord, IniFile, Note, Proto
from opgen.spec.model import Operator, SocSpec
from opgen.spec.write import Document, dump_spec

_DECLARATIONS = ["proto", "def", "binary"]
_KEY_MODES: dict[str, int | Literal["none"]] = {"1": 1, "2": 2, "None": "none"}


def _unreadable(notes: Sequence[Note]) -> CannotImport:
    hint = "correct the def, or write this spec by hand"
    return CannotImport(*(CANNOT_IMPORT.at(note.position, note.message, hint) for note in notes))


def _own_defs(file: DefFile, folder: OperatorFolder) -> DefFile:
    """The file with the folder's operator as its first def, where it registers several."""
    return replace(file, defs=tuple(sorted(file.defs, key=lambda each: each.op != folder.op))) if folder.op else file


def _main_def(folder: OperatorFolder) -> tuple[DefFile, list[DefFile]]:
    """The def file to import, and all def files. It is `<folder>_def.cpp`, or else the first with an operator."""
    files = [_own_defs(read_def(path), folder) for path in folder.defs]
    usable = [file for file in files if file.defs and folder.op in ("", file.defs[0].op)]
    if not usable:
        raise _unreadable(notes_on_absent_def(folder.op, files))
    usual_name = f"{folder.path.resolve().name}_def.cpp"
    return next((file for file in usable if Path(file.path).name == usual_name), usable[0]), files


@dataclass(frozen=True)
class _Binaries:
    """One SoC's files, from which the spec has taken a `binary` section."""

    soc: str
    json: BinaryFile
    ini: IniFile | None
    corrections: str


def _telling_ini(folder: OperatorFolder, op: Operator, soc: str) -> IniFile | None:
    """The SoC's ini, if it picks another mode than the build's own and says nothing else. Any other stays as it is."""
    path = folder.path / "op_host" / "config" / soc / f"{op.name}_simplified_key.ini"
    if path not in folder.inis.get(soc, ()):
        return None
    ini = read_ini(path)
    sections = [(section.name, dict(section.values)) for section in ini.sections]
    return ini if not ini.unread and any(sections == [(op.op, {"default": mode})] for mode in _KEY_MODES) else None


class _Import:
    def __init__(self, folder: OperatorFolder, name: str, source: DefFile | Proto, def_files: list[DefFile]) -> None:
        self._folder = folder
        self._def_files = def_files
        self._def_file = source if isinstance(source, DefFile) else None
        definition = source.defs[0] if isinstance(source, DefFile) else as_def(source)
        self._definition = definition
        self._origin, self._op_type = definition.position, definition.op
        self._proto_files = [read_proto(path) for path in folder.protos]
        declared = ((file, proto) for file in self._proto_files for proto in file.protos if proto.op == definition.op)
        found = next(declared, None)
        self._proto_file = found[0] if found else None
        proto = respelt(found[1]) if found else source if isinstance(source, Proto) else None
        self._proto = proto
        self._draft = SpecDraft(definition, tabulate(definition), proto, name, folder.host_folder)
        self._draft.generate = _DECLARATIONS
        self._refusals: list[Verdict] = []
        self._remarks: list[str] = []
        if self._def_file is None:
            self._draft.socs[NO_SOC]["rows"] = [{}]
            self._remarks.append(SHARED_DTYPES)
        self._warnings = tuple(conditional_socs(definition)) if isinstance(source, DefFile) else ()
        self._remarks += [f"{warning.message}." for warning in self._warnings]
        self._remarks += self._take_private_attrs(definition, proto)

    def _take_private_attrs(self, definition: Def, proto: Proto | None) -> list[str]:
        """Adds the private attrs to the draft, and returns a remark if one cannot be added.

        They are read by position, so the first that a spec cannot hold ends them.
        """
        declared = {attr.name for attr in definition.attrs}
        lacking = [attr.name for attr in proto.attrs if attr.name not in declared] if proto else []
        taken = self._draft.private_attrs
        for attr in read_private_attrs(self._folder.path, definition.op):
            if attr.name in declared:
                continue
            problem = attr.problem or (lacking and f"it follows `{lacking[0]}`, which the def lacks")
            if not problem:
                taken[attr.name] = private_attr_entry(attr)
                try:
                    self._load()
                except CannotImport as refusal:
                    del taken[attr.name]
                    problem = refusal.findings[0].message
            if problem:
                return [f"Not imported: the private attr `{attr.name}`, and any after it: {problem}"]
        return []

    def _load(self) -> Operator:
        return checked(self._draft.document(), self._origin)

    def _refuse(self, soc: str, record: FileRecord, fate: Fate, reason: str) -> None:
        self._refusals.append(Verdict(f"binary/{soc}", fate, path_in(self._folder.path, record), reason))

    def _take_binaries(self, op: Operator, soc: SocSpec, file: BinaryFile) -> _Binaries | None:
        if refusal := obstacle(f"binary/{soc.name}", path_in(self._folder.path, file), file):
            self._refusals.append(refusal)
            return None
        file, corrections = corrected_binaries(file, soc)
        ini = _telling_ini(self._folder, op, soc.name)
        try:
            section = binary_section(file, op, soc, _KEY_MODES[ini.sections[0].values["default"]] if ini else 0)
        except Disagreement as disagreement:
            self._refuse(soc.name, file, Fate.DISAGREES, str(disagreement))
            return None
        self._draft.socs[soc.name]["binary"] = section
        return _Binaries(soc.name, file, ini, corrections)

    def _read_binaries(self, op: Operator) -> list[_Binaries]:
        taken = []
        for soc, paths in self._folder.binaries.items():
            for file in map(read_binary, paths):
                if soc not in self._draft.socs:
                    self._refuse(soc, file, Fate.DISAGREES, f"the def has no config for {soc}")
                elif Path(file.path).name != f"{op.name}_binary.json":
                    self._refuse(soc, file, Fate.MISNAMED, f"opgen would write {op.name}_binary.json")
                elif binaries := self._take_binaries(op, op.soc(soc), file):
                    taken.append(binaries)
        return taken

    def _without_unsayable(self, candidates: list[_Binaries]) -> list[_Binaries]:
        """Tries each SoC's section alone, and drops those that a spec refuses."""
        sections = {each.soc: self._draft.socs[each.soc].pop("binary") for each in candidates}
        kept = []
        for each in candidates:
            self._draft.socs[each.soc]["binary"] = sections[each.soc]
            try:
                self._load()
                kept.append(each)
            except CannotImport as refusal:
                del self._draft.socs[each.soc]["binary"]
                self._refuse(each.soc, each.json, Fate.SAYS_MORE, refusal.findings[0].message)
        return kept

    def _verdicts(self) -> list[Verdict]:
        op = self._load()
        candidates = self._read_binaries(op)
        try:
            op = self._load() if candidates else op
        except CannotImport:
            candidates = self._without_unsayable(candidates)
            op = self._load()
        judge = Judge(op, self._folder.path)
        verdicts = [
            *judge.verdicts("proto", self._proto_file, self._proto_files),
            *judge.verdicts("def", self._def_file, self._def_files),
        ]
        for each in candidates:
            verdict = judge.verdict(f"binary/{each.soc}", each.json)
            verdicts.append(verdict if verdict.is_refusal else replace(verdict, reason=each.corrections))
            if verdict.is_refusal:
                del self._draft.socs[each.soc]["binary"]
            elif each.ini:
                verdicts.append(judge.verdict(f"binary/{each.soc}", each.ini))
        absent = [
            Verdict(f"binary/{soc.name}", Fate.ABSENT) for soc in op.socs if soc.name not in self._folder.binaries
        ]
        self._draft.frameworks, plugins = import_plugins(self._folder, op, self._proto, self._with_frameworks)
        return [*verdicts, *self._refusals, *absent, *plugins]

    def _with_frameworks(self, section: Document) -> Operator:
        return checked(self._draft.document() | {"frameworks": section}, self._origin)

    def run(self, name: str) -> Imported:
        verdicts = self._verdicts()
        adopted = list(dict.fromkeys(verdict.kind for verdict in verdicts if verdict.fate is Fate.ADOPTED))
        if all(f"binary/{soc}" in adopted for soc in self._draft.socs):
            adopted = [*(kind for kind in adopted if "/" not in kind), "binary"]
        self._draft.generate = adopted
        remarks = [f"Not adopted: {verdict.path}: {verdict.reason}" for verdict in verdicts if verdict.is_refusal]
        document, on_rules = with_recovered_rules(self._draft.document(), self._folder, self._definition)
        comments = spec_comments(((verdict.kind, verdict.words) for verdict in verdicts), document)
        text = dump_spec(document, remarks + self._remarks + on_rules, comments)
        if unknown := tuple(unknown_socs(self._definition)):
            text = allowing_unknown_socs(text)
        # The spec has the moved comments now, and the result may travel between processes.
        verdicts = [replace(verdict, words=Words(verdict.words.opening)) for verdict in verdicts]
        is_shared = self._folder.is_project or bool(self._folder.host_folder)
        imported = Imported(self._origin, name, text, tuple(verdicts), self._folder.path, is_shared)
        warnings = (*self._warnings, *unknown)
        return replace(imported, op=self._op_type, has_frameworks=bool(self._draft.frameworks), warnings=warnings)


def import_without_def(folder: OperatorFolder, name: str) -> Imported | None:
    """None where the folder has no prototype of which a spec can be made.

    An operator without a folder gets a spec only for the sake of its plugins.
    """
    proto = own_prototype(folder)
    try:
        imported = _Import(folder, name, proto, []).run(name) if proto else None
    except CannotImport:
        return None
    return imported if imported and (imported.has_frameworks or not folder.folderless_op) else None


def import_folder(folder: OperatorFolder, name: str) -> Imported:
    """`name` is the folder's `<category>/<name>`, and the folder has a def. Raises CannotImport."""
    def_file, def_files = _main_def(folder)
    try:
        return _Import(folder, name, def_file, def_files).run(name)
    except CannotImport:
        # What is left of a def that was not read whole has faults that its author never made.
        if def_file.unread:
            raise _unreadable(def_file.unread) from None
        raise
