"""A sum of terms may give the target itself, its logarithm or its reciprocal."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._search.stepwise import Fit, Objective


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    power: int
    """The inverse's slope is the target to this power."""
    cost: float
    """In fitted constants."""

    def linearised(self, objective: Objective, around: Floats) -> Objective:
        """The objective for the sum, which is exact where the formula's values are `around`."""
        if not self.power:
            return objective
        slope = around**self.power
        weights = objective.weights * slope**2
        return replace(
            objective,
            y=self.forward(around) + (objective.y - around) / slope,
            weights=weights,
            floor=objective.floor * objective.weights.sum() / weights.sum(),
        )


IDENTITY = Link(np.positive, np.positive, power=0, cost=0.0)
LOGARITHM = Link(np.log, np.exp, power=1, cost=0.8)
# The sign makes it rise with the target, and so keep the directions asked for.
RECIPROCAL = Link(lambda y: -1 / y, lambda total: -1 / total, power=2, cost=2.5)


@dataclass(frozen=True, eq=False)
class Candidate:
    """A fit behind its link, judged by an objective on the target's own scale."""

    objective: Objective
    link: Link
    fit: Fit

    @cached_property
    def values(self) -> Floats:
        with np.errstate(all="ignore"):
            return self.link.inverse(self.fit.values)

    @cached_property
    def error(self) -> float:
        with np.errstate(all="ignore"):
            misses = (self.values - self.objective.y) * self.objective.roots
            return float(np.nan_to_num(misses @ misses, nan=np.inf))

    def is_fitted_to(self, measured: Floats) -> bool:
        """Whether it was fitted to these rows themselves, and not to a teacher's labels."""
        return self.objective.y is measured

    def mean_square(self, measured: Floats) -> float:
        """Of its errors on the measured rows, with which every objective begins."""
        return float(np.mean((self.values[: len(measured)] - measured) ** 2))

    @property
    def complexity(self) -> float:
        return self.fit.complexity + self.link.cost * bool(self.fit.form)

    @property
    def loss(self) -> float:
        """The logarithm of the mean squared error to expect on new specimens."""
        return float(np.log(self.error + self.objective.floor))

    @cached_property
    def cost(self) -> float:
        return self.objective.cost(self.error, self.complexity)

    @np.errstate(all="ignore")
    def refined(self, steps: int, least_gain: float) -> "Candidate":
        """After some rounds of iteratively reweighted least squares."""
        if not steps or not (self.link.power or self.fit.tunable):
            return self
        if self.link.power and not (self.error < np.inf and self.values.min() > 0):
            return self
        objective = self.link.linearised(self.objective, self.values)
        better = replace(self, fit=Fit(objective, self.fit.form).tuned(steps, least_gain))
        if not better.cost < self.cost:
            return self
        return better.refined((steps - 1) * (better.cost < self.cost - least_gain), least_gain)
