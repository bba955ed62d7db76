"""Conformal intervals from held-out residuals, widening away from the specimens."""

from dataclasses import dataclass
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
        rank = ceil((len(errors) + 1) * _exactly(level))
        # A row that got no number sorts last, so it counts as a miss.
        return float(np.sort(errors)[rank - 1]) if rank <= len(errors) else np.nan


def rows_needed(level: float) -> int:
    """The fewest residuals that can back an interval at this level."""
    return ceil(_exactly(level) / (1 - _exactly(level)))


def _exactly(level: float) -> Fraction:
    # In binary floats, 20 * 0.95 and its kin can land just above a whole rank.
    if not 0 < level < 1:
        raise HushfitError(f"The level must lie between 0 and 1, such as 0.9, not {level}.")
    return Fraction(str(float(level)))
