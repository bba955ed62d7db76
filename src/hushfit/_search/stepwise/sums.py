"""A sum of products fitted by weighted least squares, and the tuning of its constants."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from math import prod

import numpy as np
from scipy.linalg.lapack import dposv

from hushfit._search.stepwise.factors import Factor
from hushfit._search.stepwise.ways import AGAINST, POSITIVE, WITH, times
from hushfit.arrays import Flags, Floats, Integers
from hushfit.formula import Expression, Term
from hushfit.formula.tidying import multiply_out

# Variation below this share of a product's mean is rounding error, which must not be fitted.
_ROUNDING = 1e-5
# Tuning stops when a step promises less than this share of the error.
_WORTH_A_STEP = 0.02
# A step that fails is tried again, with more damping and a shorter stride.
_ATTEMPTS = ((1e-4, 1.0), (1e-2, 0.3))


@dataclass(frozen=True, kw_only=True, eq=False)
class Goal:
    y: Floats
    weights: Floats
    """A sum's error is the mean of its squared misses, weighted by these."""
    floor: float
    """Errors far below this gain nothing."""
    ridge: float
    """Adds this times the squared standardised weights to the error, against terms that cancel."""
    widest_swing: float
    """Over the working range, a term may pass its mean by this many standard deviations."""
    size_cost: Callable[[Integers | int], Floats]
    """What a number of nodes and terms costs, beside the logarithm of the error."""

    @cached_property
    def roots(self) -> Floats:
        """Columns are kept multiplied by these, so that plain dot products weigh the rows."""
        return np.sqrt(self.weights / self.weights.sum())

    @cached_property
    def target(self) -> Floats:
        return self.centred(self.y * self.roots)

    def centred(self, column: Floats) -> Floats:
        return column - self.roots * (self.roots @ column)

    def cost(self, error: Floats, size: Integers | int, strictness: float = 1.0) -> Floats:
        return np.log(error + self.floor) + strictness * self.size_cost(size)

    def admits(
        self, mean: Floats | float, deviation: Floats | float, peak: Floats | float
    ) -> Flags:
        """Whether a product varies on the rows, and does not run away beyond them."""
        level = np.abs(mean)
        return (deviation > _ROUNDING * level) & (peak < level + self.widest_swing * deviation)


class Product:
    """Some factors multiplied together, on a goal's rows."""

    def __init__(self, goal: Goal, factors: tuple[Factor, ...]) -> None:
        self.goal, self.factors = goal, factors
        self.values = reduce(np.multiply, (factor.values for factor in factors), goal.roots)
        self.peak = prod(factor.peak for factor in factors)
        ways = [factor.ways for factor in factors]
        self.ways = reduce(times, ways, POSITIVE) if all(ways) else 0
        self.only_divides = all(factor.power < 0 for factor in factors)
        self.factor_size = sum(factor.nodes + 1 for factor in factors)
        self.size = self.factor_size + 2 * self.only_divides
        """Its nodes, and one for its weight."""
        self.mean = float(goal.roots @ self.values)
        centred = self.values - self.mean * goal.roots
        self.deviation = float(np.sqrt(centred @ centred))
        self.is_admitted = bool(goal.admits(self.mean, self.deviation, self.peak))
        self.column = centred / (self.deviation or 1.0)

    @cached_property
    def slopes(self) -> list[tuple[Floats, float]]:
        """For each constant, the direction in which it moves the column, and how fast."""
        slopes = []
        for place, factor in enumerate(self.factors):
            others = [f.values for k, f in enumerate(self.factors) if k != place]
            for slope in factor.slopes:
                moved = self.goal.centred(reduce(np.multiply, others, slope * self.goal.roots))
                speed = float(np.sqrt(moved @ moved)) or np.inf
                slopes.append((moved / speed, speed / self.deviation))
        return slopes

    def moved(self, changes: Iterator[float]) -> "Product":
        factors = tuple(f.moved(changes) for f in self.factors)
        return self if factors == self.factors else Product(self.goal, factors)

    def gene(self) -> Expression:
        powers: dict[Expression, float] = {}
        for factor in self.factors:
            powers[factor.base] = powers.get(factor.base, 0.0) + factor.power
        return multiply_out(powers)


class Sum:
    """The best weights for these products. Those that break a rule are left out."""

    def __init__(self, goal: Goal, products: Sequence[Product]) -> None:
        self.goal = goal
        kept = [product for product in products if product.is_admitted]
        while True:
            self.products = kept
            columns = np.reshape([product.column for product in kept], (len(kept), len(goal.y)))
            self.weights = _solve(columns, goal.ridge, columns @ goal.target)
            kept = [
                product
                for product, weight in zip(kept, self.weights, strict=True)
                if not product.ways & (AGAINST if weight > 0 else WITH)
            ]
            if len(kept) == len(self.products):
                break
        self.residuals = goal.target - self.weights @ columns
        self.error = self.residuals @ self.residuals + goal.ridge * self.weights @ self.weights
        self.size = sum(product.size for product in kept)

    def cost(self, strictness: float = 1.0) -> float:
        return float(self.goal.cost(self.error, self.size, strictness))

    @cached_property
    def tangent(self) -> tuple[Floats, Integers]:
        """Every way in which a weight or a constant can move the sum, and the product it is of."""
        rows = [(product.column, place) for place, product in enumerate(self.products)]
        rows += [(s, place) for place, p in enumerate(self.products) for s, _ in p.slopes]
        directions = np.reshape([row for row, _ in rows], (len(rows), len(self.goal.y)))
        return directions, np.array([place for _, place in rows])

    def brakes(self, damping: float) -> Floats:
        """What is added to the diagonal of the tangent's correlations."""
        is_weight = np.arange(len(self.tangent[1])) < len(self.products)
        return np.where(is_weight, self.goal.ridge, damping)

    def tuned(self, steps: int) -> "Sum":
        """With its constants moved by some Levenberg-Marquardt steps."""
        for damping, stride in _ATTEMPTS if steps else ():
            trial = self._stepped(damping, stride)
            if trial is None:
                break
            if trial.error < self.error:
                return trial.tuned(steps - 1)
        return self

    def _stepped(self, damping: float, stride: float) -> "Sum | None":
        (directions, owners), count = self.tangent, len(self.products)
        pull = directions @ self.residuals
        pull[:count] -= self.goal.ridge * self.weights
        step = _solve(directions, self.brakes(damping), pull)
        if not step @ pull > _WORTH_A_STEP * (self.error + self.goal.floor):
            return None
        speeds = [speed for product in self.products for _, speed in product.slopes]
        changes = iter((stride * step[count:] / (speeds * self.weights[owners[count:]])).tolist())
        return Sum(self.goal, [product.moved(changes) for product in self.products])

    def terms(self) -> tuple[float, list[Term]]:
        """The intercept and the terms."""
        weights = self.weights / [product.deviation for product in self.products]
        mean = np.average(self.goal.y, weights=self.goal.weights)
        intercept = float(mean - weights @ [product.mean for product in self.products])
        return intercept, list(map(Term, weights.tolist(), map(Product.gene, self.products)))


def _solve(rows: Floats, brakes: Floats | float, pull: Floats) -> Floats:
    if not len(rows):
        return pull
    correlations = rows @ rows.T
    correlations.flat[:: len(rows) + 1] += brakes
    return dposv(correlations, pull)[1]
