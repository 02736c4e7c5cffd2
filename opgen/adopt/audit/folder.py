"""Reads one operator folder and runs every check on it. The def is the hub that the other files are compared with."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from opgen.adopt.audit import lints, socs
from opgen.adopt.audit.binaries import check_binary, check_binary_alone
from opgen.adopt.audit.code.checks import check_code
from opgen.adopt.audit.defs import check_def
from opgen.adopt.audit.protos import check_proto
from opgen.adopt.audit.readmes import check_readme
from opgen.adopt.audit.registers import check_registers
from opgen.adopt.conditionals import conditional_socs
from opgen.adopt.folders import OperatorFolder
from opgen.adopt.readers.binary import read_binary
from opgen.adopt.readers.cmake import read_cmake
from opgen.adopt.readers.ini import read_ini
from opgen.adopt.readers.lints import NO_SUCH_DTYPE, NO_SUCH_FORMAT
from opgen.adopt.readers.opdef import read_def
from opgen.adopt.readers.proto import read_proto
from opgen.adopt.readers.readme import read_readme
from opgen.adopt.readers.records import BinaryFile, Def, DefFile, FileRecord, Proto, ProtoFile
from opgen.adopt.readers.repo import repo_around
from opgen.adopt.readers.source import open_source
from opgen.cann.socs import RENAMED
from opgen.diagnostics import Finding, Position, Related, listing

Record = TypeVar("Record", bound=FileRecord)


def audit_folder(folder: OperatorFolder) -> list[Finding]:
    return sorted({finding for each in folder.by_operator() for finding in audit_operator(each)})


def audit_operator(folder: OperatorFolder) -> list[Finding]:
    """`folder` is one of `by_operator`. Findings with one cause are not joined yet."""
    return sorted(set(_Audit(folder).run()))


class _Audit:
    def __init__(self, folder: OperatorFolder) -> None:
        self.folder = folder
        self.repo = repo_around(folder.path)
        self.found_by_readers: list[Finding] = []
        self.defs = [opdef for file in self._understood(map(read_def, folder.defs)) for opdef in file.defs]
        self.aicpu_defs = [opdef for file in self._understood(map(read_def, folder.aicpu_defs)) for opdef in file.defs]
        self.has_every_def = all(finding.rule != lints.NOT_UNDERSTOOD.name for finding in self.found_by_readers)
        self.protos = [proto for file in self._understood(map(read_proto, folder.protos)) for proto in file.protos]

    def _understood(self, files: Iterable[Record]) -> Iterator[Record]:
        """Keeps the findings of each file, and yields the files that were read whole."""
        for file in files:
            self.found_by_readers += (_with_owner(fault, file) for fault in file.faults)
            explained = {fault.position for fault in file.faults}
            hint = "this file is not compared with the others"
            notes = [note for note in file.unread if note.position not in explained]
            for note in notes:
                self.found_by_readers.append(
                    _with_owner(lints.NOT_UNDERSTOOD.at(note.position, note.message, hint), file)
                )
            if not file.unread:
                yield file

    def run(self) -> Iterator[Finding]:
        for opdef in self.defs:
            yield from check_def(opdef)
            yield from conditional_socs(opdef)
        for opdef in self.defs + self.aicpu_defs:
            yield from self._against_proto(opdef)
        for soc, paths in self.folder.binaries.items():
            for binary in self._understood(map(read_binary, paths)):
                findings = (*check_binary_alone(binary), *self._against_binary(soc, binary))
                is_built = self._is_built(soc, Path(binary.path))
                yield from (finding if is_built else finding.error_if(False) for finding in findings)
        for ini in self._understood(read_ini(path) for paths in self.folder.inis.values() for path in paths):
            yield from socs.check_ini(self.defs, ini) if self.defs and self.has_every_def else ()
        yield from self._socs()
        for opdef in self.defs:
            if self.repo and opdef.socs:
                yield from check_registers(self.repo, self.folder.path, opdef.op, opdef.socs, opdef.position)
        for readme in self._understood(map(read_readme, filter(None, [self.folder.readme]))):
            if self.has_every_def:
                yield from check_readme(readme, self.defs + self.aicpu_defs, self.protos)
        if self.has_every_def:
            yield from check_code(self.folder.path, self.defs + self.aicpu_defs, self.protos)
        yield from self.found_by_readers

    def _is_built(self, soc: str, binary: Path) -> bool:
        """A repo's build takes the binary.json that is named for the folder, and otherwise derives one from the def."""
        if self.repo and (self.repo.lacks(soc) or binary.name != f"{self.folder.path.resolve().name}_binary.json"):
            return False
        return not self.defs or not self.has_every_def or any(soc in opdef.socs for opdef in self.defs)

    def _against_proto(self, opdef: Def) -> Iterator[Finding]:
        proto: Proto | None = next((proto for proto in self.protos if proto.op == opdef.op), None)
        defined = {other.op for other in self.defs + self.aicpu_defs}
        if proto:
            yield from check_proto(opdef, proto, self.folder.path)
        elif (
            len(self.folder.protos) == len(self.protos) == 1 and self.has_every_def and self.protos[0].op not in defined
        ):
            yield _other_op("the prototype", self.protos[0].op, self.protos[0].position, opdef)
        elif not self.folder.protos:
            for path in self.folder.shared_protos():
                yield from _against_shared_proto(opdef, path, self.folder.path)

    def _against_binary(self, soc: str, binary: BinaryFile) -> Iterator[Finding]:
        opdef = next((opdef for opdef in self.defs if opdef.op == binary.op), None)
        if opdef is None and self.defs and self.has_every_def:
            yield _other_op("binary.json", binary.op, binary.locate(("op_type",)), self.defs[0])
        elif opdef and soc in opdef.socs:
            yield from check_binary(opdef, opdef.socs[soc], binary, self.folder.path)

    def _socs(self) -> Iterator[Finding]:
        added = {name: soc.position for opdef in self.defs for name, soc in opdef.socs.items()}
        configs = {**self.folder.inis, **self.folder.binaries}
        folders = {soc: Position(str(paths[0])) for soc, paths in configs.items()}
        cmakes = self._understood(map(read_cmake, self.folder.cmakes))
        listed = {word.text: word.position for cmake in cmakes for word in cmake.socs or ()}
        # A folder with an old name for one of the def's SoCs is reported as never built.
        others = {soc: position for soc, position in folders.items() if soc in added or RENAMED.get(soc) not in added}
        for named in (added, others if self.has_every_def else folders, listed):
            yield from socs.check_soc_names(named, self.repo)
        if added and self.has_every_def:
            yield from socs.check_config_folders(added, folders)
            yield from socs.check_cmake(added, listed, self.folder.path / "op_host", self.repo) if listed else ()


def _with_owner(finding: Finding, file: FileRecord) -> Finding:
    """Names the port or attr for what is found while C++ is evaluated, when it is not known yet whose value that is."""
    if finding.cause or finding.rule not in (NO_SUCH_DTYPE.name, NO_SUCH_FORMAT.name, lints.NOT_UNDERSTOOD.name):
        return finding
    defs = file.defs if isinstance(file, DefFile) else ()
    operators: list[Def | Proto] = [*defs, *(file.protos if isinstance(file, ProtoFile) else ())]
    place = finding.path, finding.line
    items = [item for op in operators for items in (op.inputs, op.outputs, op.attrs) for item in items]
    names = [item.name for item in items if (item.position.path, item.position.line) == place]
    ports = [port for op in defs for port in op.inputs + op.outputs]
    ports += [port for op in defs for soc in op.socs.values() for port in soc.ports]
    holders = [
        port.name for port in ports if any(f"`{value}`" in finding.message for value in port.dtypes + port.formats)
    ]
    return finding.within(listing(f"`{name}`" for name in dict.fromkeys(holders or names)))


def _against_shared_proto(opdef: Def, path: Path, folder: Path) -> Iterator[Finding]:
    """The findings stand in the def, so that they belong to the operator's folder and to its part of a baseline."""
    if f"REG_OP({opdef.op})" not in open_source(path).text:
        return
    header = read_proto(path)
    protos = [proto for proto in header.protos if proto.op == opdef.op and not header.unread]
    for finding in (finding for proto in protos for finding in check_proto(opdef, proto, folder)):
        prototype = Related(finding.position, "the prototype, in the repo's shared header")
        yield replace(finding, position=finding.related[0].position, related=(prototype,))


def _other_op(label: str, op: str | None, position: Position, opdef: Def) -> Finding:
    message = f"{label} is for `{op}`, but the def registers `{opdef.op}`"
    related = [Related(opdef.position, "registered here")]
    finding = lints.OP_TYPE_MISMATCH.at(position, message, "use one op type in both", related)
    return finding.among(f"the def registers `{opdef.op}`, but", f"{label} is for `{op}`")
