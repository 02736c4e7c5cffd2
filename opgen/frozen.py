"""`@frozen` makes a dataclass that is never changed, and that is quick to define: a short run is mostly imports.

`dataclass(frozen=True)` compiles six methods from text for each class. Here only `__init__` is compiled, and it is mypy
that refuses an assignment to a field. So a class of the public API takes `dataclass(frozen=True)` instead.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform
else:
    # Only type checkers read it, and Python 3.10 lacks it.
    def dataclass_transform(**_):
        return lambda decorator: decorator


Class = TypeVar("Class")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[Class]) -> type[Class]:
    """Instances compare, hash and print like those of a frozen dataclass."""
    # Otherwise `dataclass` works out a signature to serve as the docstring.
    cls.__doc__ = cls.__doc__ or cls.__name__
    made: Any = dataclass(eq=False, repr=False)(cls)
    compared = attrgetter("__class__", *(each.name for each in fields(made) if each.compare))

    def equals(self: object, other: object) -> Any:
        return compared(self) == compared(other) if type(self) is type(other) else NotImplemented

    def hashed(self: object) -> int:
        return hash(compared(self))

    for name, method in (("__eq__", equals), ("__hash__", hashed), ("__repr__", _shown)):
        if name not in vars(cls):
            setattr(cls, name, method)
    return cls


def _shown(self: Any) -> str:
    values = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({values})"
