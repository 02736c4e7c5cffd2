"""Reads one operator folder and runs every check on it. The def is the hub that the other files are compared with."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from opgen.adopt.audit import lints, socs
from opgen.adopt.audit.binaries import check_binary, check_binary_alone
from opgen.adopt.audit.building import TEMPLATES, takes_config, top_folder
from opgen.adopt.audit.code.checks import check_code
from opgen.adopt.audit.code.l0 import dtypes_launched
from opgen.adopt.audit.defs import check_def
from opgen.adopt.audit.protos import check_proto
from opgen.adopt.audit.readmes import check_readme
from opgen.adopt.audit.registers import check_registers
from opgen.adopt.conditionals import conditional_socs
from opgen.adopt.folders import OperatorFolder
from opgen.adopt.readers.binary import read_binary
from opgen.adopt.readers.cmake import derives_api, read_cmake
from opgen.adopt.readers.code.folder import CodeFolder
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
from opgen.spec.lints import UNKNOWN_SOC

Record = TypeVar("Record", bound=FileRecord)


def audit_operator(folder: OperatorFolder) -> list[Finding]:
    """`folder` holds one operator, as those of `by_operator` do. Findings with one cause are not joined yet."""
    audit = _Audit(folder)
    return sorted(set(map(audit.as_built, audit.run())))


class _Audit:
    def __init__(self, folder: OperatorFolder) -> None:
        self.folder = folder
        self.repo = repo_around(folder.path)
        self.code = CodeFolder(folder.path)
        self.found_by_readers: list[Finding] = []
        self.defs = [opdef for file in self._understood(map(read_def, folder.defs)) for opdef in file.defs]
        self.aicpu_defs = [opdef for file in self._understood(map(read_def, folder.aicpu_defs)) for opdef in file.defs]
        self.has_every_def = all(finding.rule != lints.NOT_UNDERSTOOD.name for finding in self.found_by_readers)
        self.protos = [proto for file in self._understood(map(read_proto, folder.protos)) for proto in file.protos]

    @cached_property
    def derives_api(self) -> bool:
        return derives_api(self.folder.path)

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
        built: dict[str, BinaryFile] = {}
        for soc, paths in self.folder.binaries.items():
            for binary in self._understood(map(read_binary, paths)):
                yield from check_binary_alone(binary, self.derives_api)
                yield from self._against_binary(soc, binary)
                if self.code.api and self._is_built(soc, Path(binary.path)):
                    built[soc] = binary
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
            yield from check_code(self.code, self.defs + self.aicpu_defs, self.protos, built)
        yield from self.found_by_readers

    def as_built(self, finding: Finding) -> Finding:
        """Makes a warning of an error in a file that the build does not take."""
        if finding.severity != "error":
            return finding
        if self.repo and top_folder(self.repo, self.folder.path) == TEMPLATES:
            return finding.error_if(False)
        # These say why a config is not built, which is the harm.
        if finding.rule in (lints.SOC_MISMATCH.name, UNKNOWN_SOC.name):
            return finding
        path = Path(finding.path)
        configs = (*self.folder.binaries.items(), *self.folder.inis.items())
        return finding.error_if(all(self._is_built(soc, path) for soc, paths in configs if path in paths))

    def _is_built(self, soc: str, config: Path) -> bool:
        if self.repo and not takes_config(self.repo, self.folder.path, soc, config):
            return False
        return not self.defs or not self.has_every_def or any(soc in opdef.socs for opdef in self.defs)

    def _against_proto(self, opdef: Def) -> Iterator[Finding]:
        proto: Proto | None = next((proto for proto in self.protos if proto.op == opdef.op), None)
        defined = {other.op for other in self.defs + self.aicpu_defs}
        if proto:
            yield from check_proto(opdef, proto, self.code)
        elif len(self.folder.protos) == len(self.protos) == 1 and self.has_every_def:
            other = self.protos[0]
            if other.op not in defined and not self._has_pass_between(other.op, opdef.op):
                yield _other_op("the prototype", other.op, other.position, opdef)
        elif not self.folder.protos:
            for path in self.folder.shared_protos():
                yield from _against_shared_proto(opdef, path, self.code)

    def _has_pass_between(self, one: str, other: str) -> bool:
        """A graph pass that names both op types turns one into the other, so both are meant."""
        passes = (file for file in self.code.host if file.mentions("REG_FUSION_PASS", "REG_DECOMPOSE_PASS"))
        return any(file.mentions(f'"{one}"') and file.mentions(f'"{other}"') for file in passes)

    def _against_binary(self, soc: str, binary: BinaryFile) -> Iterator[Finding]:
        opdef = next((opdef for opdef in self.defs if opdef.op == binary.op), None)
        if opdef is None and self.defs and self.has_every_def:
            yield _other_op("binary.json", binary.op, binary.locate(("op_type",)), self.defs[0])
        elif opdef and soc in opdef.socs:
            launched = dtypes_launched(self.code, opdef, soc)
            yield from check_binary(opdef, opdef.socs[soc], binary, self.derives_api, launched)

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
    """Adds the name of the port or attr to a reader's finding.

    A reader finds a wrong name while it evaluates C++, before it knows which port will get the value.
    """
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


def _against_shared_proto(opdef: Def, path: Path, code: CodeFolder) -> Iterator[Finding]:
    """The findings stand in the def, so that they belong to the operator's folder and to its part of a baseline."""
    if f"REG_OP({opdef.op})" not in open_source(path).text:
        return
    header = read_proto(path)
    protos = [proto for proto in header.protos if proto.op == opdef.op and not header.unread]
    for finding in (finding for proto in protos for finding in check_proto(opdef, proto, code)):
        prototype = Related(finding.position, "the prototype, in the repo's shared header")
        yield replace(finding, position=finding.related[0].position, related=(prototype,))


def _other_op(label: str, op: str | None, position: Position, opdef: Def) -> Finding:
    message = f"{label} is for `{op}`, but the def registers `{opdef.op}`"
    related = [Related(opdef.position, "registered here")]
    finding = lints.OP_TYPE_MISMATCH.at(position, message, "use one op type in both", related)
    return finding.among(f"the def registers `{opdef.op}`, but", f"{label} is for `{op}`")
