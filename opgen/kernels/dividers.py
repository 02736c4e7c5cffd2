"""Division by a number that tiling knows, as a multiplication and a shift. SIMT threads have no fast division.

The method is Granlund and Montgomery's. `opgen_v1_dividers.h` has the same arithmetic in C++, and `Quotient` in
`opgen_v1_simt.h` uses the result.
"""

from dataclasses import dataclass

from opgen.spec.model import TilingField


@dataclass(frozen=True)
class DividerField(TilingField):
    """A tiling field with a multiplier and a shift for each number in the earlier field named `divisors`.

    Its `value` is that field's rule, so it gives the divisors and not the dividers.
    """

    divisors: str


def divider(divisor: int) -> tuple[int, int]:
    """A fraction in units of 2^-63 and a shift, where 1 / divisor is (1 + fraction) / 2^shift. Zeros for 0."""
    if divisor < 1:
        return 0, 0
    shift = (divisor - 1).bit_length()
    return (((1 << shift) - divisor) << 63) // divisor, shift
