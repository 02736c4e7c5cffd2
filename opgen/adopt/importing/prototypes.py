"""The prototype of an operator that has no AI Core def, and a stand-in for that def."""

from functools import lru_cache
from pathlib import Path

from opgen.adopt.folders import OperatorFolder, is_named_for
from opgen.adopt.importing.spelling import respelt
from opgen.adopt.readers.proto import read_proto
from opgen.adopt.readers.records import Def, DefAttr, DefPort, Proto, ProtoFile, ProtoPort
from opgen.cann.dtypes import DTYPES

SHARED_DTYPES = (
    "Made from the prototype, which does not say which dtypes go together. Ports with the same list share a variable "
    "here: check that before you generate more kinds."
)


def _declared_in(file: ProtoFile) -> tuple[Proto, ...]:
    return () if file.unread else file.protos


@lru_cache(maxsize=16)
def _shared_header(path: Path, _version: int) -> ProtoFile:
    return read_proto(path)


def own_prototype(folder: OperatorFolder) -> Proto | None:
    """The prototype to make the spec from: the one that is named like the folder, or else the folder's only one.

    An operator that has plugins and no prototype of its own may have it in the repo's shared headers.
    """
    own = [proto for path in folder.protos for proto in _declared_in(read_proto(path))]
    headers = folder.shared_protos() if (folder.plugins or folder.folderless_op) and not folder.protos else ()
    shared = [proto for path in headers for proto in _declared_in(_shared_header(path, path.stat().st_mtime_ns))]
    found = [proto for proto in own or shared if is_named_for(folder.path.resolve(), proto.op)] or own
    return respelt(found[0]) if len(found) == 1 else None


def as_def(proto: Proto) -> Def:
    """A def with the prototype's ports and attrs, so that the rest of the import can treat it as one.

    Its single row is there only so that ports with the same dtypes get one variable. No spec keeps it.
    """

    def port_of(port: ProtoPort) -> DefPort:
        dtypes = sorted(proto.symbols.get(port.symbol or "", port).accepts & DTYPES.keys())
        return DefPort(port.name, port.kind, tuple(dtypes[:1]), ("ND",), ("ND",))

    attrs = tuple(
        DefAttr(attr.name, attr.type, attr.required, attr.default, default_written=True) for attr in proto.attrs
    )
    inputs, outputs = (tuple(map(port_of, ports)) for ports in (proto.inputs, proto.outputs))
    return Def(proto.op, inputs, outputs, attrs, position=proto.position)
