"""msopgen's names for dtypes. Its groups are its own, not GE's, and a MindSpore type names a format as well."""

import re

from opgen.cann.dtypes import find_dtype
from opgen.cann.formats import find_format

_REAL = "float16 float32 double int8 int16 int32 int64 uint8 uint16 uint32 uint64"
_GROUPS = {
    "numbertype": f"{_REAL} qint8 quint8 complex32 complex64 complex128 qint32 int2",
    "realnumbertype": _REAL,
    "quantizedtype": "qint8 quint8 qint16 quint16 qint32",
    "all": "float32 double int32 uint8 int16 int8 string complex32 complex64 int64 bool qint8 quint8 qint32 bfloat16 "
    "qint16 quint16 uint16 complex128 float16 resource variant uint32 uint64 int2",
    "basictype": "float32 double int32 uint8 int16 int8 complex32 complex64 int64 qint8 quint8 qint32 qint16 quint16 "
    "uint16 complex128 float16 uint32 uint64 int2",
    "indexnumbertype": "int32 int64",
}
GROUP_NAMES = tuple(_GROUPS)

_MINDSPORE = re.compile(r"(bool|[iuf]\d+)_(\w+)")
_MINDSPORE_FAMILIES = {"i": "int", "u": "uint", "f": "float"}
_MINDSPORE_FORMATS = {
    "none": "ND",
    "default": "ND",
    "5hd": "NC1HWC0",
    "fracz": "FRACTAL_Z",
    "fracnz": "FRACTAL_NZ",
    "fracznlstm": "FRACTAL_ZN_LSTM",
}


def read_type(spelling: str) -> tuple[list[str], str | None] | None:
    """The dtypes that one entry of `type` stands for, and the format if it names one."""
    word = spelling.strip().lower()
    if word in _GROUPS:
        return _GROUPS[word].split(), None
    if dtype := find_dtype(word):
        return [dtype], None
    if match := _MINDSPORE.fullmatch(word):
        dtype = find_dtype(_MINDSPORE_FAMILIES.get(match[1][0], "b") + match[1][1:])
        tensor_format = _MINDSPORE_FORMATS.get(match[2]) or find_format(match[2])
        if dtype and tensor_format:
            return [dtype], tensor_format
    return None
