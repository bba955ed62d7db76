"""How far from a prediction a new measurement may fall."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from statistics import NormalDist
from typing import Protocol

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.errors import HushfitError
from hushfit.model.specimens import Neighbourhood

# The error grows by a factor of √2 at this many usual gaps from the nearest specimen.
_GAPS_TO_WIDEN = 2.5


class Interval(Protocol):
    def half_width(self, X: Floats, predicted: Floats, level: float) -> Floats:
        """NaN where the evidence is too little for this level."""


@dataclass(frozen=True, slots=True)
class NormalInterval:
    """Errors of one known standard deviation."""

    deviation: float

    def half_width(self, X: Floats, predicted: Floats, level: float) -> Floats:
        tail = float((1 - exact_level(level)) / 2)
        return np.full(len(X), -NormalDist().inv_cdf(tail) * self.deviation)


@dataclass(frozen=True, slots=True)
class Widening:
    """How the error grows away from the specimens: by a factor of √2 at the distance `length`."""

    neighbourhood: Neighbourhood
    length: float

    @classmethod
    def of(cls, neighbourhood: Neighbourhood, groups: Integers | None) -> "Widening":
        usual_gap = float(np.median(neighbourhood.gaps(groups))) or 1.0
        return cls(neighbourhood, _GAPS_TO_WIDEN * usual_gap)

    def __call__(self, X: Floats) -> Floats:
        return np.hypot(1.0, self.neighbourhood.distance(X) / self.length)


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


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ConformalInterval:
    """A quantile of the held-out errors, each taken relative to the error expected of it."""

    residuals: Floats
    """Measured minus predicted, while each row was held out. NaN where it got no number."""
    spreads: Floats
    """The widening that each row had then."""
    measured: Floats
    widening: Widening
    growth: ErrorGrowth

    def spread(self, X: Floats, predicted: Floats) -> Floats:
        """The relative error to expect of each recipe."""
        return self.widening(X) * self.growth(predicted)

    @property
    def scores(self) -> Floats:
        """Each held-out residual over its `spread`."""
        return self.residuals / (self.spreads * self.growth(self.measured - self.residuals))

    def half_width(self, X: Floats, predicted: Floats, level: float) -> Floats:
        return conformal_quantile(self.scores, level) * self.spread(X, predicted)


def conformal_quantile(scores: Floats, level: float) -> float:
    """The size that `level` of new scores stay within; NaN when there are too few to tell."""
    rank = ceil((len(scores) + 1) * exact_level(level))
    # A row that got no number sorts last, so it counts as a miss.
    return float(np.sort(np.abs(scores))[rank - 1]) if rank <= len(scores) else np.nan


def rows_needed(level: float) -> int:
    """The fewest residuals that can back an interval at this level."""
    return ceil(exact_level(level) / (1 - exact_level(level)))


def exact_level(level: float) -> Fraction:
    # In binary floats, 20 * 0.95 and its kin can land just above a whole rank.
    if not 0 < level < 1:
        raise HushfitError(f"The level must lie between 0 and 1, such as 0.9, not {level}.")
    return Fraction(str(float(level)))
