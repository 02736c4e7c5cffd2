"""Dtype names in a prototype that GE does not have, but that can mean only one thing, such as `DT_FLOAT32`.

`REG_OP` turns a port's dtype list into a string that GE keeps as a label and never parses, so correcting it changes no
behaviour. The list of a `DATATYPE` clause is compiled and enforced, and is never corrected.
"""

from dataclasses import replace

from opgen.adopt.readers.records import Proto, ProtoPort
from opgen.cann.dtypes import DTYPES, find_dtype


def misspelt_dtypes(proto: Proto) -> dict[str, str]:
    """The dtype that each such name means."""
    unknown = sorted({name for port in proto.inputs + proto.outputs for name in port.accepts} - set(DTYPES))
    return {
        name: meant for name in unknown if name.startswith("DT_") and (meant := find_dtype(name.removeprefix("DT_")))
    }


def respelt(proto: Proto) -> Proto:
    meanings = misspelt_dtypes(proto)

    def corrected(port: ProtoPort) -> ProtoPort:
        accepts = frozenset(meanings.get(name, name) for name in port.accepts)
        return replace(port, accepts=accepts, written=tuple(meanings.get(name, name) for name in port.written))

    return replace(proto, inputs=tuple(map(corrected, proto.inputs)), outputs=tuple(map(corrected, proto.outputs)))
