"""Attr types, with the name that each of CANN's files gives them."""

from typing import NamedTuple


class AttrType(NamedTuple):
    name: str
    proto: str
    """The type in `REG_OP`."""
    opdef: str | None
    """The method of `OpAttrDef`, or None where a def cannot declare the type."""
    op_info: str | None
    """The type in op-info files and binary.json."""
    element: str | None = None
    """For a list, the name of its items' type."""
    aliases: tuple[str, ...] = ()


_TABLE = (
    AttrType("int", "Int", "Int", "int", aliases=("int32", "int64", "uint32", "integer")),
    AttrType("float", "Float", "Float", "float", aliases=("float32",)),
    AttrType("bool", "Bool", "Bool", "bool", aliases=("boolean",)),
    AttrType("string", "String", "String", "string", aliases=("str", "ascendstring")),
    AttrType("dtype", "Type", "Int", "int", aliases=("datatype",)),
    AttrType("list_int", "ListInt", "ListInt", "list_int", "int", ("listint32", "listint64")),
    AttrType("list_float", "ListFloat", "ListFloat", "list_float", "float", ("listfloat32",)),
    AttrType("list_bool", "ListBool", "ListBool", "list_bool", "bool"),
    AttrType("list_list_int", "ListListInt", "ListListInt", "list_list_int", "list_int"),
    AttrType("list_dtype", "ListType", "ListInt", "list_int", "dtype"),
    AttrType("list_string", "ListString", None, None, "string", ("liststr", "listascendstring")),
    AttrType("tensor", "Tensor", None, None),
)

ATTR_TYPES = {attr_type.name: attr_type for attr_type in _TABLE}

PRIVATE_TYPES = {
    "int": "int64_t",
    "float": "float",
    "bool": "bool",
    "string": "const char*",
    "list_int": "std::vector<int64_t>",
    "list_float": "std::vector<float>",
}
"""The types that `PrivateAttr` has an overload for, with the C++ type of the default."""

_SPELLINGS = {
    spelling: attr_type.name
    for attr_type in _TABLE
    for spelling in (attr_type.name.replace("_", ""), attr_type.proto.lower(), *attr_type.aliases)
}


def find_attr_type(spelling: str) -> str | None:
    """The canonical name for a spelling such as `ListInt`, `listInt` or `str`."""
    return _SPELLINGS.get(spelling.strip().lower().replace("_", ""))
