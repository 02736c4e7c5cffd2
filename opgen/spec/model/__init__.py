"""The frozen, checked description of an operator. It describes the operator, not its C++.

Dtypes, formats, SoCs and attr types are canonical names from `opgen.cann`. Positions take no part in equality.
"""

from opgen.spec.model.attrs import Attr, AttrValue
from opgen.spec.model.binary import Binary, BinaryPort, BinaryRow
from opgen.spec.model.cases import Case, CaseTensor, Number
from opgen.spec.model.kinds import KINDS, Selection
from opgen.spec.model.operator import Check, Config, HostCpu, OpDefExtras, Operator, ProtoExtras, SocSpec
from opgen.spec.model.ports import Follow, InitValue, Port, PortKind, Row, Variable
from opgen.spec.model.testing import OutputTolerance, Sample
from opgen.spec.model.tiling import KeyArgument, Tiling, TilingField

__all__ = [
    "KINDS",
    "Attr",
    "AttrValue",
    "Binary",
    "BinaryPort",
    "BinaryRow",
    "Case",
    "CaseTensor",
    "Check",
    "Config",
    "Follow",
    "HostCpu",
    "InitValue",
    "KeyArgument",
    "Number",
    "OpDefExtras",
    "Operator",
    "OutputTolerance",
    "Port",
    "PortKind",
    "ProtoExtras",
    "Row",
    "Sample",
    "Selection",
    "SocSpec",
    "Tiling",
    "TilingField",
    "Variable",
]
