"""The structs through which Ascend C's high-level calls get their tiling, and which tiling data can hold as fields.

Host and kernel take them from one header. A function of CANN's tiling library fills each in.
"""

from typing import NamedTuple

HEADER = "kernel_tiling/kernel_tiling.h"


class TilingStruct(NamedTuple):
    word: str
    """The dtype of its widest members, which gives its alignment."""
    length: int
    """Its size, in such words."""
    members: tuple[str, ...] = ()
    """The names of its members, each of one word. They are listed only where authors read or set them."""


def _of_members(word: str, names: str) -> TilingStruct:
    return TilingStruct(word, len(names.split()), tuple(names.split()))


_CUBE = """
    usedCoreNum M N Ka Kb singleCoreM singleCoreN singleCoreK baseM baseN baseK depthA1 depthB1 stepM stepN isBias
    transLength iterateOrder shareMode shareL1Size shareL0CSize shareUbSize batchM batchN singleBatchM singleBatchN
    stepKa stepKb depthAL1CacheUB depthBL1CacheUB dbL0A dbL0B dbL0C ALayoutInfoB ALayoutInfoS ALayoutInfoN ALayoutInfoG
    ALayoutInfoD BLayoutInfoB BLayoutInfoS BLayoutInfoN BLayoutInfoG BLayoutInfoD CLayoutInfoB CLayoutInfoS1
    CLayoutInfoN CLayoutInfoG CLayoutInfoS2 BatchNum mxTypePara
"""
_SOFTMAX = """
    srcM srcK srcSize outMaxM outMaxK outMaxSize splitM splitK splitSize reduceM reduceK reduceSize rangeM tailM
    tailSplitSize tailReduceSize
"""

TILING_STRUCTS = {
    "TCubeTiling": _of_members("int32", _CUBE),
    "SoftMaxTiling": _of_members("uint32", _SOFTMAX),
    "LogSoftMaxTiling": _of_members("uint32", _SOFTMAX),
    "BatchNormTiling": TilingStruct("uint32", 20),
    "DeepNormTiling": TilingStruct("uint32", 26),
    "GroupNormTiling": TilingStruct("uint32", 30),
    "LayerNormTiling": TilingStruct("uint32", 26),
    "LayerNormSeparateTiling": TilingStruct("uint32", 26),
    "LayerNormGradTiling": TilingStruct("uint32", 30),
    "LayerNormGradBetaTiling": TilingStruct("uint32", 20),
    "RmsNormTiling": TilingStruct("uint32", 12),
    "PadTiling": TilingStruct("uint32", 26),
    "UnPadTiling": TilingStruct("uint32", 8),
    "TopkTiling": TilingStruct("uint32", 28),
    "ConfusionTransposeTiling": TilingStruct("uint32", 18),
    "TConv3DApiTiling": TilingStruct("uint64", 39),
    "Conv3DBackpropFilterTilingData": TilingStruct("uint64", 30),
    "Conv3DBackpropInputTilingData": TilingStruct("uint64", 35),
}

LEADING_STRUCTS = ("Mc2InitTiling", "Mc2CcTiling")
"""The structs of HCCL, CANN's library for communication between chips.

They must come first in the tiling data, but that is where opgen puts the fields of its split.
"""


def find_tiling_struct(spelling: str) -> str | None:
    """The name of one of the above, for a spelling in any letter case and with any namespace."""
    name = spelling.rpartition("::")[2].strip().lower()
    return next((each for each in (*TILING_STRUCTS, *LEADING_STRUCTS) if each.lower() == name), None)
