"""The recipes that can be made, as the image of a unit cube that a search can roam."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hushfit._core.arrays import Flags, Floats, Integers
from hushfit._core.columns import Column
from hushfit.design.allowed import Allowed, to_digits
from hushfit.design.constraints import Constraint
from hushfit.errors import HushfitError
from hushfit.formula import Derived
from hushfit.formula.expression import Expression, evaluate
from hushfit.tables.mixtures import Mixture

_DIGITS_OF_A_DERIVED_INPUT = 6
_MOST_ROUNDS_OF_SAMPLING = 25


@dataclass(frozen=True, kw_only=True, eq=False)
class Space:
    """Recipes, and their positions in the cube, have shape (rows, inputs).

    A recipe is built to keep the mixtures and the equations. Where the ranges prevent that, or it
    breaks another constraint, `allows` says no.
    """

    inputs: tuple[Column, ...]
    allowed: tuple[Allowed, ...]
    mixtures: tuple[Mixture, ...] = ()
    """No input is a share of two."""
    constraints: tuple[Constraint, ...] = ()
    derived: tuple[Derived, ...] = ()
    """What a typed cost or constraint can name, besides the inputs."""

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
    def solved(self) -> dict[int, tuple[Constraint, Expression]]:
        """Each input that follows from an equation, with that equation and its value."""
        solved: dict[int, tuple[Constraint, Expression]] = {}
        shares = {share for mixture in self.mixtures for share in mixture.shares}
        for equation in (it for it in self.constraints if it.is_equation):
            used = {member for earlier, _ in solved.values() for member in earlier.members}
            ranks = {
                at: (at != equation.derived, at in shares, at in used, self._coarseness(at))
                for at in equation.members
                if self.continuous[at] and at not in solved
            }
            for index in sorted(ranks, key=ranks.__getitem__):
                if value := equation.solved_for(index):
                    solved[index] = equation, value
                    break
        return solved

    @property
    def notices(self) -> tuple[str, ...]:
        mixtures = (f"the mixture {mixture.describe(self.inputs)}" for mixture in self.mixtures)
        kept = dict.fromkeys([*mixtures, *(constraint.text for constraint in self.constraints)])
        return tuple(f"Keeping {text}." for text in kept)

    def recipes(self, positions: Floats) -> Floats:
        X = self._following(self._by_input(Allowed.value, positions), rounding=False)
        for mixture, free in self._adjustable_shares:
            excess = X[:, mixture.shares].sum(axis=1, keepdims=True) - mixture.total
            room = self._room(X, free, excess)
            X[:, free] -= excess * room / np.maximum(room.sum(axis=1, keepdims=True), 1e-300)
        return self._following(np.clip(X, self.lower, self.upper), rounding=False)

    def rounded(self, X: Floats) -> Floats:
        """Recipes on the inputs' steps. One share of each mixture takes up the rounding."""
        X = self._following(self._by_input(Allowed.rounded, X), rounding=True)
        rows = np.arange(len(X))
        for mixture, free in self._adjustable_shares:
            excess = X[:, mixture.shares].sum(axis=1, keepdims=True) - mixture.total
            steps = np.array([self.allowed[share].step for share in free])
            finest = free[steps == steps.min()]
            # A share at the end of its range, such as one that is left out, should stay there.
            room = np.minimum(
                self._room(X, finest, excess), self._room(X, finest, -excess) + abs(excess)
            )
            X[rows, finest[room.argmax(axis=1)]] -= excess[:, 0]
            for share in finest:
                X[:, share] = self.allowed[share].rounded(X[:, share])
        return self._following(X, rounding=True) + 0.0  # Adding zero turns -0.0 into 0.0.

    def positions(self, X: Floats) -> Floats:
        return self._by_input(Allowed.position, X)

    def scaled(self, X: Floats) -> Floats:
        """Each input as a share of its range, on the logarithm if it spans decades."""
        return self._by_input(Allowed.scaled, X)

    def breach(self, X: Floats) -> Floats:
        """How far each recipe is from keeping every mixture and constraint; 0 if it does."""
        breach = sum((constraint.excess(X) for constraint in self.constraints), np.zeros(len(X)))
        for mixture in self.mixtures:
            excess = abs(X[:, mixture.shares].sum(axis=1) - mixture.total)
            breach += np.where(excess > 1e-8 * mixture.total, excess, 0.0)
        return breach

    def allows(self, X: Floats) -> Flags:
        return self.breach(X) == 0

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
        """Up to `count` distinct, rounded and allowed recipes from all over the space."""
        X = self.rounded(self.recipes(self.scatter(count, specimens, rng)))
        for _ in range(_MOST_ROUNDS_OF_SAMPLING):
            breach = self.breach(X)
            if (found := np.count_nonzero(breach == 0)) >= count / 4:
                break
            # Where the constraints leave little room, look around the recipes that come nearest.
            nearest = X[np.argsort(breach, kind="stable")[: max(found, count // 20)]]
            a, b, c = self.positions(nearest)[rng.integers(len(nearest), size=(3, count))]
            moved = a + rng.random((count, 1)) * (b - c) + 0.01 * rng.normal(size=a.shape)
            X = np.vstack([nearest, self.rounded(self.recipes(moved.clip(0, 1)))])[:count]
        if not (allowed := self.allows(X)).any():
            kept = " and ".join(notice[len("Keeping ") : -1] for notice in self.notices)
            raise HushfitError(
                f"No recipe keeps {kept} within the inputs' ranges, levels and steps. "
                "Widen a limit, or drop one."
            )
        return np.unique(X[allowed], axis=0)

    def _by_input(self, convert: Callable[[Allowed, Floats], Floats], X: Floats) -> Floats:
        return np.column_stack(list(map(convert, self.allowed, X.T)))

    def _coarseness(self, index: int) -> float:
        return self.allowed[index].step / (self.upper[index] - self.lower[index])

    def _following(self, X: Floats, *, rounding: bool) -> Floats:
        """The recipes with their solved inputs, which may depend on each other, filled in."""
        for index, (equation, value) in list(self.solved.items()) * len(self.solved):
            allowed = self.allowed[index]
            X[:, index] = np.nan_to_num(evaluate(value, X)).clip(allowed.lower, allowed.upper)
            if rounding and index == equation.derived:
                X[:, index] = to_digits(X[:, index], _DIGITS_OF_A_DERIVED_INPUT)
            elif rounding:
                X[:, index] = allowed.rounded(X[:, index])
        return X

    @cached_property
    def _adjustable_shares(self) -> list[tuple[Mixture, Integers]]:
        """The shares that may move to keep each sum. Those in an equation for a share may not."""
        pairs = []
        for mixture in self.mixtures:
            equations = (self.solved[share][0] for share in mixture.shares if share in self.solved)
            bound = {member for equation in equations for member in equation.members}
            if free := [at for at in mixture.shares if self.continuous[at] and at not in bound]:
                pairs.append((mixture, np.array(free)))
        return pairs

    def _room(self, X: Floats, free: Integers, excess: Floats) -> Floats:
        """How far each share can move in the direction that removes the excess."""
        return np.where(excess > 0, X[:, free] - self.lower[free], self.upper[free] - X[:, free])
