"""How CANN's repos spell names, and the names that its tools accept but that break the C++ they or opgen generate."""

import re

CPP_KEYWORDS = frozenset(
    """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class compl
    concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype default delete
    do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable
    namespace new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
    requires return short signed sizeof static static_assert static_cast struct switch template this thread_local throw
    true try typedef typeid typename union unsigned using virtual void volatile wchar_t while xor xor_eq
    """.split()  # noqa: SIM905
)

MACROS = frozenset(("NULL", "EOF", "NAN", "INFINITY", "errno", "assert", "linux", "unix", "GM_ADDR"))

LOWER_CASE_MACROS = ("errno", "linux", "unix", "i386", "stdin", "stdout", "stderr")
"""The macros of the compiler and of libc that a local in lower camel case could clash with."""

GENERATED_PARAMETERS = {
    "workspace": "the kernel's entry",
    "tiling": "the kernel's entry",
    "workspaceSize": "the aclnn API",
    "workspace_size": "the aclnn API",
    "executor": "the aclnn API",
}
"""Parameters that stand beside the ports, with the function that has them."""

TAKEN_OP_TYPES = frozenset(("N", "OpDef", "OpReg", "Operator", "OpAICoreConfig", "TensorType", "TensorDesc", "Graph"))
"""An op type becomes a class, and these would hide a name that `REG_OP` or the def needs."""

_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z]|V\d)")
_OP_BUILD_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def snake_case(op_type: str) -> str:
    """The folder that CANN's repos give an op type: `AddV2` is `add_v2`, and `Conv2DV2` is `conv2d_v2`."""
    return _WORD_START.sub("_", op_type).lower()


def op_build_name(op_type: str) -> str:
    """What `op_build` calls an op type's files and kernel function. To it, `Conv2DV2` is `conv2_dv2`."""
    return _OP_BUILD_WORD_START.sub("_", op_type).lower()


def pascal_case(name: str) -> str:
    return "".join(part[:1].upper() + part[1:] for part in name.split("_"))


def camel_case(name: str) -> str:
    """`keep_dims` as `keepDims`. A name that would not start with a letter becomes `value`."""
    first, _, rest = name.strip("_").partition("_")
    return first + pascal_case(rest) if first[:1].isalpha() else "value"
