"""Judges a result against the reference, element by element."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from opgen.cann.dtypes import DTYPES
from opgen.diagnostics.wording import counted
from opgen.infer.calls import labelled
from opgen.runtime.arrays import Array, Arrays, dtype_of, widened
from opgen.spec.model import Operator, Port

_WORST_SHOWN = 5
_FEW = 0.01
_NEAR = 8


@dataclass(frozen=True)
class Tolerance:
    """An element passes where |actual - expected| <= absolute + relative * |expected|."""

    relative: float = 0.0
    absolute: float = 0.0

    def __str__(self) -> str:
        return f"rtol {self.relative:g}, atol {self.absolute:g}" if self.relative or self.absolute else "exact"


def tolerance_for(
    dtype: str, output: Port | None = None, rtol: float | None = None, atol: float | None = None
) -> Tolerance:
    """Each figure is the one that is given here, or else the output's own `tolerance`, or else the dtype's."""
    figures = DTYPES[dtype].tolerance if dtype in DTYPES else (0.0, 0.0)
    relative, absolute = output.tolerance.over(*figures) if output and output.tolerance else figures
    return Tolerance(relative if rtol is None else rtol, absolute if atol is None else atol)


@dataclass(frozen=True)
class Difference:
    index: tuple[int, ...]
    actual: complex
    expected: complex

    def __str__(self) -> str:
        error = abs(self.actual - self.expected)
        return (
            f"at {list(self.index)}: got {_number(self.actual)}, expected {_number(self.expected)}, off by {error:.3g}"
        )


def _number(number: complex) -> str:
    return str(number) if isinstance(number, int) else f"{number:.9g}"


@dataclass(frozen=True)
class Comparison:
    tolerance: Tolerance
    size: int = 0
    wrong: int = 0
    largest_error: float = 0.0
    worst: tuple[Difference, ...] = ()
    mismatch: str = ""
    """Says how shapes or dtypes differ, where no element could be compared."""
    is_lax: bool = False
    """Whether zero would pass for most of the elements that are not zero, as in a long softmax."""

    @property
    def passed(self) -> bool:
        return not self.wrong and not self.mismatch

    @property
    def may_be_rounding(self) -> bool:
        """Whether it failed in only a few elements, and in those by a few times the tolerance."""
        relative, absolute = self.tolerance.relative, self.tolerance.absolute
        # Where terms cancel, a small result keeps the error of the larger terms.
        return 0 < self.wrong <= _FEW * self.size and all(
            abs(each.actual - each.expected) <= _NEAR * (absolute + relative * max(abs(each.expected), 1))
            for each in self.worst
        )

    def describe(self) -> str:
        if self.mismatch:
            return self.mismatch
        elements = counted(self.size, "element")
        if self.passed:
            caution = "\n  but most expected elements are within atol of zero, so lower it" if self.is_lax else ""
            return f"matches in {elements} ({self.tolerance}; the largest error is {self.largest_error:.3g}){caution}"
        worst = [f"  {difference}" for difference in self.worst]
        return "\n".join([f"differs in {self.wrong} of {elements} ({self.tolerance}); the worst:", *worst])


def _errors(actual: Array, expected: Array) -> Array:
    """The absolute error of each element: 0 where both are NaN or the same infinity, infinite where only one is."""
    if actual.dtype.kind in "iub":
        # Unsigned arithmetic is exact over the whole range of int64, which floats are not.
        larger, smaller = np.maximum(actual, expected).astype(np.uint64), np.minimum(actual, expected).astype(np.uint64)
        return (larger - smaller).astype(np.float64)
    errors: Array = np.abs(actual - expected)
    errors[np.isnan(errors)] = np.inf
    errors[(actual == expected) | (np.isnan(actual) & np.isnan(expected))] = 0
    return errors


def compare(actual: Array, expected: Array, tolerance: Tolerance | None = None) -> Comparison:
    dtype = str(dtype_of(expected))
    tolerance = tolerance or tolerance_for(dtype)
    if actual.shape != expected.shape or dtype_of(actual) != dtype:
        found = f"{dtype_of(actual) or actual.dtype}{list(actual.shape)}"
        return Comparison(tolerance, mismatch=f"is {found}, but {dtype}{list(expected.shape)} is expected")
    got, wanted = widened(actual).ravel(), widened(expected).ravel()
    with np.errstate(all="ignore"):
        errors = _errors(got, wanted)
        magnitudes = np.abs(wanted if DTYPES[dtype].family in ("float", "complex") else wanted.astype(np.float64))
        allowed = tolerance.absolute + tolerance.relative * np.nan_to_num(magnitudes, nan=0.0, posinf=0.0)
        wrong = np.flatnonzero(errors > allowed)
        excess = errors[wrong] / np.where(allowed[wrong] > 0, allowed[wrong], 1)
    worst = tuple(
        Difference(tuple(map(int, np.unravel_index(flat, expected.shape))), got[flat].item(), wanted[flat].item())
        for flat in wrong[np.argsort(-excess, kind="stable")[:_WORST_SHOWN]]
    )
    nonzero = magnitudes[magnitudes > 0]
    is_lax = 2 * np.count_nonzero(nonzero <= tolerance.absolute) > nonzero.size
    return Comparison(tolerance, expected.size, wrong.size, float(errors.max(initial=0)), worst, is_lax=bool(is_lax))


def compare_outputs(
    op: Operator, actual: Arrays, expected: Arrays, rtol: float | None = None, atol: float | None = None
) -> Iterator[tuple[str, Comparison]]:
    """Each expected tensor's label and comparison. `rtol` and `atol` replace the outputs' own tolerances."""
    for port in (port for port in op.outputs if port.name in expected):
        pairs = zip(labelled({port.name: actual[port.name]}), labelled({port.name: expected[port.name]}), strict=True)
        for (label, got), (_, wanted) in pairs:
            yield label, compare(got, wanted, tolerance_for(str(dtype_of(wanted)), port, rtol, atol))
