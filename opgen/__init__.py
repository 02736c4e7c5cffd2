"""One YAML spec as the source of every file of a CANN operator.

op = opgen.load("specs/add_v2.yaml")
op.infer({"x1": opgen.TensorDesc((3, -1), "float16"), "x2": opgen.TensorDesc((1, 4), "float16")})
op.run({"x1": a, "x2": b})
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opgen.infer.calls import CallError, TensorDesc
    from opgen.runtime.api import Op, SpecError, load

__version__ = "0.2.0"
__all__ = ["CallError", "Op", "SpecError", "TensorDesc", "load"]

if not TYPE_CHECKING:
    # Every command imports this package, and most need none of these.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'opgen' has no attribute {name!r}")
        return getattr(import_module("opgen.runtime.api"), name)

    def __dir__():
        return [*__all__, "__version__"]
