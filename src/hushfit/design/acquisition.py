"""Choosing the batch that is most worth making, among many possible truths.

A scenario is one way that all results may truly be at all recipes, given the specimens. In each,
a batch gains what its best passing recipe improves on the specimens that exist. Recipes are chosen
for the mean gain, so a batch hedges: a bold one where a safe one would gain little, and so on.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from hushfit._core.arrays import Flags, Floats
from hushfit.design.belief import Belief
from hushfit.parallel import checkpoint

SCENARIOS = 1_000
# A step forward is at least this many standard deviations of the results.
WORTHWHILE = 0.1
_MOST_RIVALS = 80
_EXCHANGES, _MOST_TO_EXCHANGE = 2, 24
# A gain in fewer scenarios than this is an accident of the draw.
_FEWEST_SCENARIOS = 4
_FAINT = 1e-4


@dataclass(frozen=True, slots=True, eq=False)
class Limit:
    belief: Belief
    least: float
    most: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Aim:
    """To meet the limits at the least cost, or with most of `sign` times the `sought` result."""

    limits: tuple[Limit, ...]
    cost: Callable[[Floats], Floats] | None = None
    dearest: float = np.inf
    """What it is taken to cost that no specimen passes."""
    sought: Belief | None = None
    sign: float = 1.0
    existing: Floats
    """The recipes of the specimens, made or awaited, that a new one must beat."""
    rng: np.random.Generator

    def log_chance(self, X: Floats) -> Floats:
        chances = (it.belief.log_chance(X, it.least, it.most) for it in self.limits)
        return sum(chances, np.zeros(len(X)))

    def promise(self, X: Floats) -> tuple[Floats, Floats]:
        """Of each recipe alone, the logarithms of its chance to pass and of what it then gains."""
        if self.cost:
            saving = (self._to_beat - self.cost(X)) / self._cost_scale
            return self.log_chance(X), np.log(saving.clip(1e-3)) + saving.clip(max=0)
        if self.sought:
            ends = (self._to_beat, np.inf) if self.sign > 0 else (-np.inf, -self._to_beat)
            # Where a step is out of the question, the likeliest is merely the least known.
            gap = (self.sign * self.sought.moments(X)[0] - self._to_beat) / (self._step or 1.0)
            nearness = np.log(_FAINT) + WORTHWHILE * gap.clip(max=0)
            return self.log_chance(X), np.logaddexp(self.sought.log_chance(X, *ends), nearness)
        return self.log_chance(X), np.zeros(len(X))

    def gains(self, X: Floats) -> tuple[Floats, Floats]:
        """Shape (scenarios, rows), and in each scenario the worth of the best existing specimen.

        A gain is a saving of cost, or else true for a step forward.
        """
        worth = self._worth(np.vstack([self._rivals, X]), SCENARIOS)
        best = worth[:, : len(self._rivals)].max(axis=1, initial=-np.inf)
        new, bar = worth[:, len(self._rivals) :], np.maximum(best, self._floor)[:, None]
        return np.maximum(new - bar, 0) if self.cost else new > bar + self._step, best

    def _worth(self, X: Floats, count: int) -> Floats:
        """Higher is better, and minus infinity does not pass."""
        beliefs = dict.fromkeys(filter(None, [self.sought, *(it.belief for it in self.limits)]))
        values = {belief: belief.scenarios(X, count, self.rng) for belief in beliefs}
        worth = np.zeros((count, len(X))) - (self.cost(X) if self.cost else 0.0)
        worth += self.sign * values[self.sought] if self.sought else 0.0
        for it in self.limits:
            worth[(values[it.belief] < it.least) | (values[it.belief] > it.most)] = -np.inf
        return worth

    @cached_property
    def _rivals(self) -> Floats:
        """The existing specimens that may be the best."""
        X = self.existing
        if len(X) <= _MOST_RIVALS:
            return X
        loss = self.cost(X) if self.cost else np.zeros(len(X))
        loss = -self.sign * self.sought.moments(X)[0] if self.sought else loss
        chance = self.log_chance(X)
        likely, possible = (np.lexsort((loss, chance < np.log(p))) for p in (0.5, 0.02))
        return X[np.union1d(likely[: _MOST_RIVALS // 2], possible[: _MOST_RIVALS // 2])]

    @property
    def _floor(self) -> float:
        """The worth of having no specimen that passes."""
        if self.sought:
            return float(np.median(self.sign * self.sought.y))
        return -self.dearest

    @property
    def _step(self) -> float:
        return WORTHWHILE * float(self.sought.y.std()) if self.sought else 0.0

    @cached_property
    def _to_beat(self) -> float:
        """A cost that the existing specimens very likely reach, or the next step in the result."""
        best = np.full(1, self._floor)
        if len(self._rivals):
            best = np.maximum(best, self._worth(self._rivals, SCENARIOS // 5).max(axis=1))
        return float(-np.quantile(best, 0.2) if self.cost else np.median(best) + self._step)

    @property
    def _cost_scale(self) -> float:
        return max(abs(self._to_beat), self.dearest - self._to_beat) or 1.0


@dataclass(frozen=True, slots=True, eq=False)
class Spacing:
    """Where the recipes on offer lie, and how far `apart` a batch should keep."""

    points: Floats
    apart: float

    def room(self, chosen: list[int]) -> Floats:
        """Each recipe's distance from the chosen ones, as far as that matters."""
        room = cdist(self.points, self.points[chosen]).min(axis=1, initial=self.apart)
        room[chosen] = -1
        return room


def best_batch(gains: Floats, promise: Floats, spacing: Spacing, count: int) -> list[int]:
    """The columns of `gains` that together gain most, the most useful first.

    Once no gain is left, the rest are those with most `promise` that lie apart.
    """
    # Savings call for near neighbours on either side of a limit. Steps forward do not.
    is_step = gains.dtype == np.bool_
    gains = gains.astype(np.float32)

    def pick(chosen: list[int], among: Flags) -> int:
        checkpoint()
        extra = np.maximum(gains - gains[:, chosen].max(axis=1, initial=0)[:, None], 0)
        merit = extra.sum(axis=0) * (np.count_nonzero(extra, axis=0) >= _FEWEST_SCENARIOS)
        room = spacing.room(chosen)
        keys = (merit, room) if is_step else (room, merit)
        return int(np.lexsort((promise, *keys, among))[-1])

    chosen: list[int] = []
    every = np.ones(len(promise), dtype=np.bool_)
    for _ in range(count):
        chosen.append(pick(chosen, every))
    if is_step or count > _MOST_TO_EXCHANGE:
        return chosen
    for _ in range(_EXCHANGES * count):
        chosen = [*chosen[1:], pick(chosen[1:], every)]
    ordered: list[int] = []
    for _ in range(count):
        ordered.append(pick(ordered, np.isin(np.arange(len(promise)), chosen)))
    return ordered


def least_known(
    beliefs: Sequence[Belief],
    X: Floats,
    awaited: Floats,
    weights: Floats,
    spacing: Spacing,
    count: int,
    rng: np.random.Generator,
) -> tuple[list[int], list[int]]:
    """The rows of `X` where the results are most in doubt, and for each the result most so.

    Supposing that a specimen has been measured makes its like less worth making.
    """
    both = np.vstack([X, awaited])
    doubts = np.array([belief.scenarios(both, SCENARIOS, rng) for belief in beliefs])
    _, variances, noises = np.stack([belief.moments(both) for belief in beliefs], axis=1)
    doubts -= doubts.mean(axis=1, keepdims=True)
    doubts *= np.sqrt(variances / (np.square(doubts).sum(axis=1) + 1e-300))[:, None]
    spreads = np.array([[belief.y.var() or 1.0] for belief in beliefs])

    def measure(row: int) -> None:
        checkpoint()
        for own, noise in zip(doubts, noises[:, row], strict=True):
            seen = own[:, row].copy()
            total = seen @ seen + noise
            own -= np.outer(seen, seen @ own / (total + np.sqrt(total * noise)))

    for row in range(len(X), len(both)):
        measure(row)
    chosen: list[int] = []
    results = []
    for _ in range(count):
        left = np.square(doubts[..., : len(X)]).sum(axis=1) / spreads
        chosen.append(int(np.lexsort((left.sum(axis=0) * weights, spacing.room(chosen)))[-1]))
        results.append(int(left[:, chosen[-1]].argmax()))
        measure(chosen[-1])
    return chosen, results
