"""The recipes that are allowed, as the image of a unit cube that a search can roam."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hushfit.arrays import Flags, Floats, Integers
from hushfit.columns import Column
from hushfit.design.mixtures import Mixture
from hushfit.errors import HushfitError

# This much of the cube, on each side, maps to the very end of a range, where optima often lie.
_RIM = 0.08
_STEPS_IN_A_RANGE = 100


@dataclass(frozen=True, slots=True)
class Allowed:
    """One input's values: anything from `lower` to `upper`, or only `levels` if there are any."""

    lower: float
    upper: float
    levels: tuple[float, ...] = ()

    @classmethod
    def only(cls, levels: Iterable[float]) -> "Allowed":
        ordered = tuple(sorted(set(map(float, levels))))
        return cls(ordered[0], ordered[-1], ordered)

    @classmethod
    def between(cls, lower: float, upper: float) -> "Allowed":
        return cls.only([lower]) if lower == upper else cls(float(lower), float(upper))

    def value(self, position: Floats) -> Floats:
        if count := len(self.levels):
            return np.take(self.levels, (position * count).astype(np.intp), mode="clip")
        return np.interp(position, (_RIM, 1 - _RIM), (self.lower, self.upper))

    def position(self, value: Floats) -> Floats:
        if count := len(self.levels):
            return np.interp(value, self.levels, (np.arange(count) + 0.5) / count)
        return np.interp(value, (self.lower, self.upper), (_RIM, 1 - _RIM))

    def holds(self, value: Floats) -> Flags:
        if self.levels:
            return np.isin(value, self.levels)
        return (value >= self.lower) & (value <= self.upper)


@dataclass(frozen=True, kw_only=True, eq=False)
class Space:
    """Recipes, and their positions in the cube, have shape (rows, inputs)."""

    inputs: tuple[Column, ...]
    allowed: tuple[Allowed, ...]
    mixtures: tuple[Mixture, ...] = ()

    @cached_property
    def lower(self) -> Floats:
        return np.array([allowed.lower for allowed in self.allowed])

    @cached_property
    def upper(self) -> Floats:
        return np.array([allowed.upper for allowed in self.allowed])

    @cached_property
    def continuous(self) -> Flags:
        return np.array([not allowed.levels for allowed in self.allowed])

    @cached_property
    def decimals(self) -> Integers:
        """For each input, the decimals that cut its range into 100 to 1000 steps."""
        spans = np.where(self.continuous, self.upper - self.lower, 1.0)
        return np.ceil(np.log10(_STEPS_IN_A_RANGE / spans) - 1e-9).astype(np.intp)

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(f"Keeping the mixture {m.describe(self.inputs)}." for m in self.mixtures)

    def recipes(self, positions: Floats) -> Floats:
        X = np.column_stack(list(map(Allowed.value, self.allowed, positions.T)))
        for mixture, free in self._adjustable_shares:
            excess = X[:, mixture.shares].sum(axis=1, keepdims=True) - mixture.total
            room = self._room(X, free, excess)
            X[:, free] -= excess * room / np.maximum(room.sum(axis=1, keepdims=True), 1e-300)
        return np.clip(X, self.lower, self.upper)

    def positions(self, X: Floats) -> Floats:
        return np.column_stack(list(map(Allowed.position, self.allowed, X.T)))

    def scaled(self, X: Floats) -> Floats:
        """Each input as a share of its range."""
        return (X - self.lower) / np.where(self.upper > self.lower, self.upper - self.lower, 1.0)

    def scatter(self, count: int, specimens: Floats, rng: np.random.Generator) -> Floats:
        """Positions all over the cube, and as many on and between the specimens.

        With many or tied inputs, nearly all of the cube is far from every specimen.
        A specimen has NaN for an input that it does not record.
        """
        anywhere = rng.random((count, len(self.inputs)))
        if not len(specimens):
            return anywhere
        first, second = (self.positions(rng.choice(specimens, count // 2)) for _ in range(2))
        blend, jitter = rng.random((2, count // 2, 1)) ** 3
        near = first + blend * (second - first) + 0.2 * jitter * rng.normal(size=first.shape)
        np.copyto(anywhere[: len(near)], near.clip(0, 1), where=~np.isnan(near))
        return anywhere

    def weighable(self, count: int, specimens: Floats, rng: np.random.Generator) -> Floats:
        """Up to `count` distinct, rounded recipes from all over the space."""
        X = self.rounded(self.recipes(self.scatter(count, specimens, rng)))
        return np.unique(self.keeping_sums(X), axis=0)

    def rounded(self, X: Floats, extra_decimals: Integers | int = 0) -> Floats:
        """Recipes that can be weighed out. One share of each mixture takes up the rounding."""
        decimals = self.decimals + extra_decimals
        inward = (
            _to_decimals(self.lower, decimals, 0.499),
            _to_decimals(self.upper, decimals, -0.499),
        )
        X = np.where(self.continuous, np.clip(_to_decimals(X, decimals), *inward), X)
        rows = np.arange(len(X))
        for mixture, free in self._adjustable_shares:
            excess = X[:, mixture.shares].sum(axis=1, keepdims=True) - mixture.total
            # A share at the end of its range, such as one that is left out, should stay there.
            room = np.minimum(
                self._room(X, free, excess), self._room(X, free, -excess) + abs(excess)
            )
            taker = free[room.argmax(axis=1)]
            X[rows, taker] = _to_decimals(X[rows, taker] - excess[:, 0], self.decimals[taker] + 8)
        return np.clip(X, self.lower, self.upper) + 0.0  # Adding zero turns -0.0 into 0.0.

    def keeps_sums(self, X: Floats) -> Flags:
        """False where the levels and ranges of a mixture's shares could not make its total."""
        kept = np.ones(len(X), dtype=np.bool_)
        for mixture in self.mixtures:
            kept &= abs(X[:, mixture.shares].sum(axis=1) - mixture.total) <= 1e-8 * mixture.total
        return kept

    def keeping_sums(self, X: Floats) -> Floats:
        if not (kept := self.keeps_sums(X)).any():
            raise HushfitError("No choice of these levels keeps the mixture's sum. Allow more.")
        return X[kept]

    @cached_property
    def _adjustable_shares(self) -> list[tuple[Mixture, Integers]]:
        continuous = np.flatnonzero(self.continuous)
        pairs = [(mixture, np.intersect1d(mixture.shares, continuous)) for mixture in self.mixtures]
        return [(mixture, free) for mixture, free in pairs if free.size]

    def _room(self, X: Floats, free: Integers, excess: Floats) -> Floats:
        """How far each share can move in the direction that removes the excess."""
        return np.where(excess > 0, X[:, free] - self.lower[free], self.upper[free] - X[:, free])


def _to_decimals(values: Floats, decimals: Integers, bias: float = 0.0) -> Floats:
    # Only whole powers of ten are exact, and so give the float that the printed digits read as.
    up, down = 10.0 ** np.maximum(decimals, 0), 10.0 ** np.maximum(-decimals, 0)
    return np.rint(values * up / down + bias) * down / up
