"""The space of recipes as a plan sees it: coded settings, its centre, and an even sample of it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice, product

import numpy as np

from hushfit._core.arrays import Floats, spans_decades
from hushfit.design.space import Space
from hushfit.limits import MAX_BATCH
from hushfit.tables.designs import Coding, Polynomial

_SAMPLE = 8_000
_MOST_DRAWS = 12


@dataclass(frozen=True, eq=False)
class Region:
    space: Space

    @cached_property
    def varied(self) -> list[int]:
        return np.flatnonzero(self.space.upper > self.space.lower).tolist()

    @cached_property
    def ranges(self) -> list[int]:
        return [k for k in self.varied if not self.space.allowed[k].levels]

    @property
    def is_cut(self) -> bool:
        """Whether it is less than the whole box of the ranges."""
        return bool(self.space.mixtures or self.space.constraints)

    @cached_property
    def coding(self) -> Coding:
        space = self.space
        logarithms = {k: 0.0 for k in self.ranges if space.allowed[k].logarithmic}
        logarithms |= {
            k: 0.0 for k, it in enumerate(space.allowed) if spans_decades(np.array(it.levels))
        }
        mixture = max(space.mixtures, key=lambda it: len(it.shares), default=None)
        for share in mixture.shares if mixture else ():
            logarithms.pop(share, None)
        ends = np.array([space.lower, space.upper])
        return Coding.spanning(ends, space.inputs, logarithms, mixture)

    @cached_property
    def sample(self) -> Floats:
        """Recipes spread evenly over all that is allowed, to average over."""
        rng, found = np.random.default_rng(0), np.empty((0, len(self.space.inputs)))
        for _ in range(_MOST_DRAWS):
            if len(found := np.r_[found, self._draw(rng)]) >= _SAMPLE:
                return found
        # A region too thin to hit by chance is still within the space's own reach.
        return found if len(found) > 500 else self.space.weighable(_SAMPLE, found[:0], rng)

    @cached_property
    def corners(self) -> Floats:
        """Some of those that are allowed, where a model is least sure."""
        signs = np.random.default_rng(0).choice((-1.0, 1.0), (1024, len(self.varied)))
        return self.feasible(self.settings(signs, self.varied))

    def model(self, order: str, X: Floats | None = None) -> Polynomial:
        """The terms of this order that the region tells apart, and the levels in `X` call for."""
        levels = np.array(self.sample if X is None else X)
        levels[:, list(self.space.solved)] = 0  # An input that follows from others gets no term.
        model = Polynomial.of_order(order, self.coding, levels)
        is_checked = self.is_cut and len(model) <= 2 * MAX_BATCH
        return model.estimable(self.sample[:2000]) if is_checked else model

    def settings(self, coded: Floats, positions: list[int]) -> Floats:
        """Recipes with these inputs from -1 to 1 across their ranges, and others at their first."""
        space = self.space
        X = np.tile(space.lower, (len(coded), 1))
        for k, values in zip(positions, coded.T, strict=True):
            low, high, share = space.lower[k], space.upper[k], (values + 1) / 2
            if levels := space.allowed[k].levels:
                X[:, k] = np.take(levels, np.rint(share * (len(levels) - 1)).astype(np.intp))
            elif k in self.coding.logarithms:
                X[:, k] = low * (high / low) ** share
            else:
                X[:, k] = low + share * (high - low)
        return X

    def centres(self, count: int, graded: list[int]) -> Floats:
        """The `graded` inputs at their middle, and the others at each of their levels in turn."""
        others = [k for k in self.varied if k not in graded]
        turns = cycle(product(*(self.space.allowed[k].levels for k in others)))
        X = self.settings(np.zeros((count, len(graded))), graded)
        X[:, others] = np.reshape(list(islice(turns, count)), (count, len(others)))
        if not self.space.allows(X).all():
            ranges = [k for k in graded if k in self.ranges]
            X[:, ranges] = self.sample[:, ranges].mean(axis=0)
        return self.space.rounded(X)

    def feasible(self, X: Floats) -> Floats:
        """Those of the recipes that are allowed, rounded to what can be made."""
        margin = 1e-9 * (self.space.upper - self.space.lower)
        inside = ((self.space.lower - margin <= X) & (self.space.upper + margin >= X)).all(axis=1)
        X = self.space.rounded(X[inside])
        return X[self.space.allows(X)]

    def _draw(self, rng: np.random.Generator) -> Floats:
        space, half = self.space, rng.random((_SAMPLE // 2, len(self.varied)))
        shares = np.r_[half, 1 - half]
        X = self.settings(2 * shares - 1, self.varied)
        for k, values in zip(self.varied, shares.T, strict=True):
            if space.allowed[k].levels:
                X[:, k] = space.allowed[k].value(values)
        for mixture in space.mixtures:
            if not (free := [k for k in mixture.shares if k in self.ranges]):
                continue
            # The blends lie in a simplex on their lower limits and in one on their upper limits.
            others = X[:, [k for k in mixture.shares if k not in free]].sum(axis=1, keepdims=True)
            ends = (space.lower[free], space.upper[free])
            base = min(ends, key=lambda end: abs(mixture.total - others.mean() - end.sum()))
            rest = mixture.total - others - base.sum()
            X[:, free] = base + rest * rng.dirichlet(np.ones(len(free)), len(X))
        return self.feasible(X)
