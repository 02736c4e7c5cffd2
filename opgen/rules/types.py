"""The types of rule expressions."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["int", "float", "bool", "string", "dtype", "format", "port", "tensor", "tuple"]


@dataclass(frozen=True, slots=True)
class Type:
    """A `port` describes an input or output (`x` in `x.shape`). A `tensor` is data, which only `value` may use."""

    kind: Kind
    element: "Type | None" = None
    ports: frozenset[tuple[str, str]] = field(default=frozenset(), compare=False, repr=False)
    """For a port, what it may stand for: pairs of "input" or "output" and a name."""

    @property
    def item(self) -> "Type":
        """The type of a tuple's items."""
        assert self.element is not None
        return self.element

    @property
    def innermost(self) -> "Type":
        return self if self.element is None else self.element.innermost

    @property
    def nesting(self) -> int:
        return 0 if self.element is None else self.element.nesting + 1

    @property
    def holds_tensor(self) -> bool:
        """Whether this is data. No expression of another type has data anywhere inside it."""
        return self.innermost.kind == "tensor"

    def __str__(self) -> str:
        if self.element is not None:
            return f"a tuple of {self.element._plural()}"
        return "an int" if self.kind == "int" else f"a {self._noun()}"

    def _noun(self) -> str:
        return "tensor" if self.kind == "port" else self.kind

    def _plural(self) -> str:
        return f"{self._noun()}s" if self.element is None else f"tuples of {self.element._plural()}"


def tuple_of(element: Type) -> Type:
    return Type("tuple", element)


INT = Type("int")
FLOAT = Type("float")
BOOL = Type("bool")
STRING = Type("string")
DTYPE = Type("dtype")
FORMAT = Type("format")
PORT = Type("port")
TENSOR = Type("tensor")
INTS = tuple_of(INT)
SHAPES = tuple_of(INTS)
TENSORS = tuple_of(TENSOR)

NUMBERS = (BOOL, INT, FLOAT)
"""From narrowest to widest."""

_SCALAR_ATTRS = {"int": INT, "float": FLOAT, "bool": BOOL, "string": STRING, "dtype": DTYPE}


def type_of_attr(attr_type: str) -> Type | None:
    """The type that rules see for an attr type such as `list_int`, or None if they cannot read it."""
    if attr_type.startswith("list_"):
        element = type_of_attr(attr_type.removeprefix("list_"))
        return element and tuple_of(element)
    return _SCALAR_ATTRS.get(attr_type)
