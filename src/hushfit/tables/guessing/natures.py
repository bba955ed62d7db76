"""What the specimens show of how each input is set, and so of which recipes can be made."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats, sample_rows, significant, spans_decades
from hushfit._core.columns import Column
from hushfit.tables.guessing.ties import Tie, find_ties
from hushfit.tables.mixtures import Mixture, find_mixtures

_MOST_ROWS = 2_000
_MOST_STEPS_IN_A_RANGE = 100_000
# So many settings are not all multiples of 5 or 10 by chance, or because few levels were tried.
_TELLING_SETTINGS = 6
_FEWEST_COARSE_STEPS = 10
_PERCENT = re.compile(r"%|percent|pct", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Natures:
    steps: tuple[float, ...]
    """Each input's finest setting; 0 where the specimens do not show one."""
    logarithmic: tuple[bool, ...]
    mixtures: tuple[Mixture, ...]
    part_mixtures: tuple[Mixture, ...]
    """Shares that reach their total at most, since the table leaves out the rest."""
    ties: tuple[Tie, ...]

    def remarks(self, index: int, inputs: Sequence[Column]) -> Iterator[str]:
        """One input's nature, in words."""
        if tied := [tie.describe(inputs) for tie in self.ties if tie.index == index]:
            yield f"follows from {tied[0]}"
        elif step := self.steps[index]:
            yield "whole numbers" if step == 1 else f"in steps of {step:g}"
        if self.logarithmic[index]:
            yield "on a logarithmic scale"
        for sign, mixtures in (("=", self.mixtures), ("≤", self.part_mixtures)):
            for mixture in mixtures:
                if index in mixture.shares:
                    yield f"a share of {mixture.describe(inputs, sign)}"

    def record(self, inputs: Sequence[Column]) -> dict[str, object]:
        return {
            "steps": {c.label: step or None for c, step in zip(inputs, self.steps, strict=True)},
            "mixtures": [
                *(mixture.describe(inputs) for mixture in self.mixtures),
                *(mixture.describe(inputs, "≤") for mixture in self.part_mixtures),
            ],
            "ties": [tie.describe(inputs) for tie in self.ties],
        }


def input_natures(inputs: Sequence[Column], X: Floats) -> Natures:
    amounts = [at for at, column in enumerate(inputs) if not column.levels and np.ptp(X[:, at])]
    steps = tuple(_step(X[:, at]) if at in amounts else 0.0 for at in range(len(inputs)))
    mixtures = find_mixtures(X, inputs)
    shares = {share for mixture in mixtures for share in mixture.shares}
    ties = [tie for tie in find_ties(X, steps, amounts) if tie.index not in shares]
    loose = [at for at in amounts if at not in shares and all(at != tie.index for tie in ties)]
    return Natures(
        steps=steps,
        logarithmic=tuple(at in loose and spans_decades(X[:, at]) for at in range(len(inputs))),
        mixtures=tuple(mixtures),
        part_mixtures=tuple(_part_mixtures(inputs, X, loose)),
        ties=tuple(ties),
    )


def are_multiples(values: Floats, step: float) -> bool:
    counts = values / step
    return bool(np.all(abs(counts - np.rint(counts)) <= 1e-9 * abs(counts)))


def _step(values: Floats) -> float:
    """The last decimal place in use, or a multiple of it that many settings keep to."""
    settings = np.unique(values)
    if set(settings) in ({-1, 1}, {-1, 0, 1}):  # The coded levels of a designed experiment.
        return 0.0
    least = abs(settings[settings != 0]).min() if spans_decades(settings) else np.ptp(settings)
    places = (significant(10.0**-decimals, 1) for decimals in range(16))
    place = next((it for it in places if are_multiples(settings, it)), 0.0)
    if place * _MOST_STEPS_IN_A_RANGE < least:
        return 0.0
    coarser = (significant(place * times, 2) for times in (1000, 500, 100, 50, 25, 10, 5))
    usable = (it for it in coarser if least >= _FEWEST_COARSE_STEPS * it)
    found = (it for it in usable if are_multiples(settings, it))
    return next(found, place) if len(settings) >= _TELLING_SETTINGS else place


def _part_mixtures(inputs: Sequence[Column], X: Floats, loose: list[int]) -> Iterator[Mixture]:
    """Percentages that never add up to more than the whole, though their ranges would let them.

    Inputs with no unit may be percentages or fractions, if chance does not explain their sum.
    """
    X = X[sample_rows(len(X), _MOST_ROWS)]
    percent = [at for at in loose if _PERCENT.search(inputs[at].label)]
    bare = [at for at in loose if at not in percent and inputs[at].unit in ("", "-", "–")]
    for candidates, total in ((percent, 100.0), (bare, 1.0), (bare, 100.0)):
        shares = [at for at in candidates if X[:, at].min() >= 0 and X[:, at].max() <= total]
        while len(shares) > 1 and (sums := X[:, shares].sum(axis=1)).max() > total * 1.001:
            excesses = np.maximum(sums[:, None] - X[:, shares] - total, 0).sum(axis=0)
            shares.pop(int(excesses.argmin()))
        if len(shares) < 2 or X[:, shares].max(axis=0).sum() <= total:
            continue
        shuffled = np.random.default_rng(0).permuted(np.tile(X[:, shares], (20, 1)), axis=0)
        by_chance = np.mean(shuffled.sum(axis=1) <= total * 1.001) ** len(X)
        if candidates is percent or by_chance < 0.01:
            yield Mixture(tuple(shares), total)
