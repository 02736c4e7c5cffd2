"""A tensor's data in a line or two, for people."""

import textwrap

import numpy as np

from opgen.runtime.arrays import Array, widened

_SHOWN_WHOLE = 32
_LEADING = 6


def _text(array: Array) -> str:
    return np.array2string(array, precision=5, separator=", ", max_line_width=100, suppress_small=False)


def _statistics(flat: Array) -> str:
    if flat.dtype.kind == "b":
        return f"{np.count_nonzero(flat):,} of {flat.size:,} true"
    prefix, numbers = ("magnitude: ", np.abs(flat)) if flat.dtype.kind == "c" else ("", flat)
    finite = numbers[np.isfinite(numbers)]
    facts = []
    if finite.size:
        facts = [f"min {finite.min():.6g}", f"max {finite.max():.6g}", f"mean {finite.mean(dtype=float):.6g}"]
    nans = np.count_nonzero(np.isnan(numbers))
    facts += [
        f"{count:,} {what}" for count, what in ((nans, "NaN"), (flat.size - finite.size - nans, "infinite")) if count
    ]
    return prefix + ", ".join(facts)


def summary(array: Array) -> str:
    """Indented lines: a small tensor whole, a larger one by its first elements and its range."""
    wide = widened(array)
    if wide.size == 0:
        text = "(empty)"
    elif wide.size <= _SHOWN_WHOLE:
        text = _text(wide)
    else:
        flat = wide.ravel()
        with np.errstate(all="ignore"):
            text = f"{_text(flat[:_LEADING])[:-1]}, ...]\n{_statistics(flat)}"
    return textwrap.indent(text, "    ")
