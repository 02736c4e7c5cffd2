"""What no device kernel can serve, whatever its style, and what SIMT cannot."""

from collections.abc import Callable, Iterable, Sequence

from opgen.cann.ascendc import DEVICE_TYPES
from opgen.kernels.expr import Expr, Unsupported, walk
from opgen.kernels.promotion import bits
from opgen.spec.model import Operator, Port, Row, SocSpec
from opgen.spec.model.binary import lookup_key, lookup_keys


def check_ports(op: Operator, soc: SocSpec, inputs_read: Iterable[Port]) -> None:
    read = {port.name for port in inputs_read}
    always_given = {port.dtype for port in op.ports if port.kind == "required"}
    for port in (*(port for port in soc.inputs if port.name in read), *soc.outputs):
        if port.contiguous == "ignore" or port.scalar or port.kind == "virtual":
            raise Unsupported(f"`{port.name}` does not reach the kernel as a contiguous tensor")
        variable = (op.outputs if port.is_output else op.inputs)[port.index].dtype
        if port.dtype != variable:
            raise Unsupported(f"`{port.name}` has a dtype of its own on {soc.name}")
        if len({port.dtype_in(row) for row in op.rows}) > 1 and variable not in always_given:
            raise Unsupported(f"the build gives no dtype for `{port.name}` in a binary that leaves it out")
        for row in soc.rows:
            if port.dtype_in(row) not in DEVICE_TYPES:
                raise Unsupported(f"a kernel cannot address single elements of {port.dtype_in(row)}")


def check_binaries(soc: SocSpec, results: Callable[[Row], Sequence[Expr]]) -> None:
    """With `dtype_match: bytes` or `bin_query_dtype`, a binary built for one row's dtypes also runs for others."""
    for binary in soc.binary.rows:
        by_size = any(setting.dtype_match for setting in binary.ports)
        if not by_size and not binary.also_serves:
            continue
        keys = lookup_keys(binary, soc.ports, binary.ports)
        served = [row for row in soc.rows if lookup_key(row, soc.ports, binary.ports) in keys]
        if len({_on_bytes(results(row)) for row in served}) > 1:
            cause = "dtype_match: bytes" if by_size else "bin_query_dtype"
            raise Unsupported(f"`{cause}` gives one binary to dtypes that the value computes differently")


def _on_bytes(results: Sequence[Expr]) -> tuple[object, ...]:
    """Is equal for rows whose kernels do the same to the same bytes."""
    return tuple(
        (expr.op, repr(expr.value), bits(expr.dtype))
        if expr.op in ("load", "guarded", "choice")
        else (expr.op, repr(expr.value), expr.dtype, *(arg.dtype for arg in expr.args))
        for expr in walk(results)
    )


def check_simt(expr: Expr) -> None:
    """SIMT has neither double nor complex numbers. They are moved as integers, and complex64 is a float2."""
    is_moved = expr.op in ("load", "guarded", "where", "choice")
    for dtype in {expr.dtype, *(arg.dtype for arg in expr.args)}:
        if dtype == "complex128" or (dtype in ("double", "complex32") and not is_moved):
            raise Unsupported(f"SIMT cannot compute in {dtype}")
        if dtype == "complex64" and not (is_moved or expr.op == "cast" or expr.element.float2):
            raise Unsupported(f"`{expr.op}` is not compiled for complex64")
