"""A form fitted by weighted least squares, and the tuning of the constants inside its factors."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, reduce
from math import prod, sqrt
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy.linalg.lapack import dposv, dpotrf, dtrtri

from hushfit._core.arrays import Floats
from hushfit._search.stepwise import forms, signs
from hushfit._search.stepwise.factors import Factor
from hushfit._search.stepwise.forms import Form, Product

Numbers = TypeVar("Numbers", float, Floats)

# Variation below this share of a product's mean is rounding error, which must not be fitted.
_ROUNDING = 1e-6
# Added to correlations of 1, so that terms which repeat each other can still be factorised.
JITTER = 1e-12
# A step that fails is tried again with a shorter stride.
_STRIDES = (1.0, 0.4, 0.1)
_CACHED_NUMBERS = 2_000_000


class Column(NamedTuple):
    """A product on the rows. `direction` is it less its mean, weighted, and of length 1."""

    direction: Floats
    mean: float
    deviation: float
    is_admitted: bool
    signs: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Objective:
    """The logarithm of the weighted mean squared error, plus a price for complexity."""

    y: Floats
    weights: Floats
    floor: float
    """Errors far below this gain nothing."""
    price: Callable[[Any], Any]
    most_constants: int
    widest_swing: float
    """Over the working range, a term may pass its mean by this many standard deviations."""
    has_intercept: bool = True
    _columns: dict[Product, Column] = field(default_factory=dict, init=False)

    @cached_property
    def roots(self) -> Floats:
        """Columns are kept multiplied by these, so that plain dot products weigh the rows."""
        return np.sqrt(self.weights / self.weights.sum())

    @cached_property
    def centring(self) -> Floats:
        """Its dot product with a column is the mean, or 0 where no intercept takes that up."""
        return self.roots * self.has_intercept

    @cached_property
    def target(self) -> Floats:
        return self.centred(self.y * self.roots)

    def centred(self, columns: Floats) -> Floats:
        return columns - (columns @ self.centring)[..., None] * self.roots

    def cost(self, error: Numbers, complexity: Numbers, strictness: float = 1.0) -> Numbers:
        return np.log(error + self.floor) + strictness * self.price(complexity)

    def admits(self, mean: Numbers, deviation: Numbers, peak: Numbers) -> np.ndarray | bool:
        """Whether a product varies on the rows, and does not run away beyond them."""
        level = abs(mean)
        return (deviation > _ROUNDING * level) & (peak < level + self.widest_swing * deviation)

    def weighted(self, product: Product) -> Floats:
        return reduce(np.multiply, [factor.values for factor in product], self.roots)

    def column(self, product: Product) -> Column:
        if product not in self._columns:
            if len(self._columns) * len(self.y) > _CACHED_NUMBERS:
                self._columns.clear()
            values = self.weighted(product)
            mean = float(values @ self.centring)
            values -= mean * self.roots
            deviation = sqrt(values @ values)
            self._columns[product] = Column(
                values / (deviation or 1.0),
                mean,
                deviation,
                bool(self.admits(mean, deviation, prod(factor.peak for factor in product))),
                reduce(signs.times, [factor.signs for factor in product]),
            )
        return self._columns[product]


class Fit:
    """The best weights for a form. One that breaks a rule has infinite complexity."""

    def __init__(self, objective: Objective, form: Form) -> None:
        self.objective, self.form = objective, form
        self.columns = [objective.column(product) for product in form]
        self.directions = np.array([column.direction for column in self.columns])
        self.directions.shape = len(form), len(objective.y)
        self.correlations = correlations_of(self.directions)
        self.weights = _solve(self.correlations, self.directions @ objective.target)
        self.residuals = objective.target - self.weights @ self.directions
        self.error = float(self.residuals @ self.residuals)
        self._costs: dict[float, float] = {}

    @property
    def values(self) -> Floats:
        return self.objective.y - self.residuals / self.objective.roots

    @cached_property
    def constants(self) -> int:
        return forms.constants(self.form) + self.objective.has_intercept

    @cached_property
    def faults(self) -> list[Product]:
        """The products that run away, or that could move against a direction."""
        weights = self.weights.tolist()
        return [
            product
            for product, column, weight in zip(self.form, self.columns, weights, strict=True)
            if not column.is_admitted
            or column.signs & (signs.AGAINST if weight > 0 else signs.WITH)
        ]

    @cached_property
    def complexity(self) -> float:
        if self.faults or self.constants > self.objective.most_constants:
            return np.inf
        return forms.complexity(self.form, self.objective.has_intercept)

    def cost(self, strictness: float = 1.0) -> float:
        if strictness not in self._costs:
            self._costs[strictness] = self.objective.cost(self.error, self.complexity, strictness)
        return self._costs[strictness]

    @cached_property
    def tunable(self) -> list[Factor]:
        return [factor for factor in forms.factors_of(self.form) if factor.constants]

    @cached_property
    def tangent(self) -> tuple[Floats, Floats]:
        """The directions in which each weight and then each constant moves the fit; and how fast
        the constants do."""
        if not self.tunable:
            return self.directions, np.empty(0)
        weights = self.weights / [column.deviation for column in self.columns]
        moved = []
        for factor in self.tunable:
            rest = sum(
                weight * self.objective.weighted(tuple(f for f in product if f is not factor))
                for product, weight in zip(self.form, weights, strict=True)
                if factor in product
            )
            moved += [slope * rest for slope in factor.slopes]
        slopes = self.objective.centred(np.array(moved))
        speeds = np.sqrt(np.einsum("ij,ij->i", slopes, slopes)) + 1e-300
        return np.concatenate([self.directions, slopes / speeds[:, None]]), speeds

    def tuned(self, steps: int, least_gain: float = 0.01) -> "Fit":
        """After Gauss-Newton steps, until one promises less than this share of the error."""
        if not steps or not self.tunable:
            return self
        directions, speeds = self.tangent
        pull = directions @ self.residuals
        step = _solve(correlations_of(directions), pull)
        if not step @ pull > least_gain * (self.error + self.objective.floor):
            return self
        for stride in _STRIDES:
            changes = iter((stride * step[len(self.form) :] / speeds).tolist())
            moved = {
                f: Factor(f.variable, f.shape, tuple(c + next(changes) for c in f.constants))
                for f in self.tunable
            }
            usable = {old: new for old, new in moved.items() if new.is_usable}
            if usable:
                trial = Fit(self.objective, forms.replaced(self.form, usable))
                if trial.error < self.error and len(trial.faults) <= len(self.faults):
                    return trial.tuned(steps - 1, least_gain)
        return self


def correlations_of(directions: Floats) -> Floats:
    correlations = directions @ directions.T
    correlations.flat[:: len(directions) + 1] += JITTER
    return correlations


def unmixing(correlations: Floats) -> Floats:
    """The matrix that makes directions with these correlations orthonormal."""
    if not len(correlations):
        return correlations
    return dtrtri(dpotrf(correlations, lower=True)[0], lower=True)[0]


def _solve(correlations: Floats, pull: Floats) -> Floats:
    return dposv(correlations, pull)[1] if len(pull) else pull
