"""The chance that a new specimen, made and measured, meets its limits.

A search favours the recipes where a model errs in its favour. So two models judge each result,
the formula and a Gaussian process, and their disagreement counts as further doubt.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from hushfit._core.arrays import Flags, Floats
from hushfit.design.belief import Belief
from hushfit.design.models import View
from hushfit.design.request import Target

# Errors have heavier tails than a normal distribution's, since their size is itself a guess.
_DEGREES_OF_FREEDOM = 10
# The process understates its doubt where a search has been choosing.
_ALLOWANCE = 1.6
# Of the gap from the formula to the process: how far to go, and how much counts as doubt.
_TRUST, _DISAGREEMENT = 0.6, 0.75
# A chosen recipe misses one end of its 90% interval one time in ten, not one in twenty.
_INTERVAL, _CHANCE_AT_ITS_END = 0.9, 0.9


@dataclass(frozen=True, slots=True, eq=False)
class Forecast:
    """Student's t distributions of measurements. Arrays have shape (results, rows)."""

    centre: Floats
    scale: Floats

    def misses(self, ends: Floats) -> Floats:
        """The chance of falling below and above `ends`, (results, 2); shape (2, results, rows)."""
        margins = np.array([ends[:, :1] - self.centre, self.centre - ends[:, 1:]])
        return stdtr(_DEGREES_OF_FREEDOM, margins / self.scale)

    def chances(self, ends: Floats) -> Floats:
        """Of each result alone. Taking their errors as independent, the product is of all."""
        return (1 - self.misses(ends).sum(axis=0)).clip(0, 1)

    def sure_of(self, chance: float, *, above: bool) -> Floats:
        """The value that a measurement exceeds with this chance, or stays under."""
        reach = stdtrit(_DEGREES_OF_FREEDOM, chance) * self.scale
        return self.centre - reach if above else self.centre + reach


@dataclass(frozen=True, eq=False)
class Result:
    """One result of a specification, and what is asked of it."""

    view: View
    target: Target

    @cached_property
    def belief(self) -> Belief | None:
        if (specimens := self.view.model.specimens) is None:
            return None
        limits = [end for end in self.ends if np.isfinite(end)]
        return Belief(self.view, specimens.X, specimens.y, limits)

    @property
    def ends(self) -> tuple[float, float]:
        """Without a limit that the result cannot break."""
        bounds, (least, most) = self.view.model.bounds, self.target.ends
        return -np.inf if least <= bounds.lower else least, np.inf if most >= bounds.upper else most

    def forecast(self, X: Floats) -> tuple[Floats, Floats, Flags]:
        """The centre and the scale of a measurement, and whether the formula gives a number."""
        model, own = self.view.model, self.view.own(X)
        assessment = model.assess(own)
        centre = assessment.predicted
        half_width = model.interval.half_width(own, centre, _INTERVAL)
        scale = half_width / stdtrit(_DEGREES_OF_FREEDOM, _CHANCE_AT_ITS_END)
        if self.belief and model.specimens:
            mean, variance, noise = self.belief.moments(X)
            second = np.sqrt(_ALLOWANCE**2 * variance + noise)
            if model.specimens.groups is not None:
                # The process cannot tell a batch's scatter from an effect, as held-out groups can.
                second = np.fmax(second, half_width / ndtri((1 + _INTERVAL) / 2))
            gap = model.bounds.clip(own, mean) - centre
            centre = centre + _TRUST * gap
            scale = np.hypot(np.fmin(second, scale), _DISAGREEMENT * gap)
        return centre, np.maximum(scale, 1e-12 * abs(centre) + 1e-300), assessment.supported
