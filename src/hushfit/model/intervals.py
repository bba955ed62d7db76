"""Conformal intervals from held-out residuals, widening away from the specimens."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil

import numpy as np

from hushfit.arrays import Floats
from hushfit.errors import HushfitError


@dataclass(frozen=True, slots=True, eq=False)
class Calibration:
    """Each row's residual when it was held out, and the relative error expected of it then."""

    residuals: Floats
    spreads: Floats

    def multiplier(self, level: float) -> float:
        """What turns a spread into a half-width; NaN when there are too few rows for `level`."""
        errors = np.abs(self.residuals) / self.spreads
        rank = ceil((len(errors) + 1) * exact_level(level))
        # A row that got no number sorts last, so it counts as a miss.
        return float(np.sort(errors)[rank - 1]) if rank <= len(errors) else np.nan


@dataclass(frozen=True, slots=True)
class ErrorGrowth:
    """How the error of a positive target grows with the prediction.

    `power` is 0 for errors of one size everywhere, and 1 for errors in proportion.
    """

    power: float
    least: float = 1.0
    mean: float = 1.0

    @classmethod
    def of(cls, measured: Floats, residuals: Floats) -> "ErrorGrowth":
        known = np.isfinite(residuals)
        errors = np.abs(residuals[known])
        if measured.min() <= 0 or not errors.any():
            return cls(0.0)
        proportional = cls(1.0, float(measured.min()), float(measured.mean()))
        sizes = np.log(proportional((measured - residuals)[known]))
        sizes -= sizes.mean()
        # The slope of log error on log size, drawn toward a half where the rows say little.
        # The offset tames errors near zero, and the factor makes up for how it flattens the slope.
        slope = (sizes @ np.log(errors + 0.3 * errors.mean()) + 1) / (sizes @ sizes + 2)
        return replace(proportional, power=float(np.clip(1.3 * slope, 0, 1)))

    def __call__(self, predicted: Floats) -> Floats:
        return (np.maximum(predicted, self.least) / self.mean + 0.1) ** self.power


def rows_needed(level: float) -> int:
    """The fewest residuals that can back an interval at this level."""
    return ceil(exact_level(level) / (1 - exact_level(level)))


def exact_level(level: float) -> Fraction:
    # In binary floats, 20 * 0.95 and its kin can land just above a whole rank.
    if not 0 < level < 1:
        raise HushfitError(f"The level must lie between 0 and 1, such as 0.9, not {level}.")
    return Fraction(str(float(level)))
