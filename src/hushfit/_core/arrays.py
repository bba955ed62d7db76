"""Names for the array types in signatures, and small helpers for columns, rows and numbers."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Flags = NDArray[np.bool_]


def deviations(columns: Floats, *, if_constant: float) -> Floats:
    """Each column's standard deviation, to divide by. `np.inf` turns a constant column to zeros."""
    # Rounding can leave a constant column a tiny deviation, but never a range.
    return np.where(np.ptp(columns, axis=0) > 0, columns.std(axis=0), if_constant)


def spans_decades(values: Floats) -> bool:
    """Whether they are spread evenly on a logarithmic scale, as 0.1, 1, 10 and 100 are."""
    levels = np.unique(values)
    if len(levels) < 3 or levels[0] <= 0 or levels[-1] < 20 * levels[0]:
        return False
    middle = np.median(levels)
    on_logarithm = np.log(middle / levels[0]) / np.log(levels[-1] / levels[0])
    return bool(abs(on_logarithm - 0.5) + 0.1 < abs((middle - levels[0]) / np.ptp(levels) - 0.5))


def sample_rows(count: int, most: int, seed: int = 0) -> Integers:
    """The positions of all `count` rows, or of `most` drawn at random, in order."""
    return np.sort(np.random.default_rng(seed).permutation(count)[:most])


def significant(value: float, digits: int) -> float:
    """Rounded to this many significant digits."""
    return float(f"{value:.{digits}g}")


def round_step(least: float) -> float:
    """The first of 1, 2, 2.5 and 5 times a power of ten that is at least this."""
    steps = np.array([1, 2, 2.5, 5, 10]) * 10 ** np.floor(np.log10(least))
    return significant(steps[np.argmax(steps >= least)], 2)
