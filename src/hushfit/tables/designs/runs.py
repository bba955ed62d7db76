"""A table's rows, seen as the settings of an experiment."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hushfit._core.arrays import Floats, Integers, spans_decades
from hushfit._core.columns import Column
from hushfit.tables.designs.polynomial import Coding, Polynomial
from hushfit.tables.mixtures import Mixture, largest_mixture

# Recorded settings within this share of an input's range are one level.
_SAME_LEVEL = 0.03
_MOST_LOOSE_LEVELS = 5


@dataclass(frozen=True, eq=False)
class Runs:
    X: Floats
    inputs: Sequence[Column]

    def __len__(self) -> int:
        return len(self.X)

    @cached_property
    def mixture(self) -> Mixture | None:
        return largest_mixture(self.X, self.inputs)

    @cached_property
    def coding(self) -> Coding:
        shares = self.mixture.shares if self.mixture else ()
        logarithms = {
            k: 0.0 for k, values in enumerate(self.X.T) if k not in shares and spans_decades(values)
        }
        return Coding.spanning(self.X, self.inputs, logarithms, self.mixture)

    @cached_property
    def coded(self) -> Floats:
        return self.coding.code(self.X)

    @cached_property
    def levels(self) -> Integers:
        """Each setting's rank among its input's levels, from 0."""
        return np.column_stack([_ranks(values) for values in self.coded.T])

    @cached_property
    def counts(self) -> Integers:
        """Of each input's levels."""
        return self.levels.max(axis=0) + 1

    @cached_property
    def varied(self) -> list[int]:
        return [k for k, count in enumerate(self.counts) if count > 1]

    @cached_property
    def graded(self) -> list[int]:
        """The numeric inputs with more than two levels."""
        return [k for k in self.varied if self.counts[k] > 2 and not self.inputs[k].levels]

    @cached_property
    def sides(self) -> Integers:
        """For the `graded` inputs: -1 below the middle level, 0 at it, and 1 above."""
        levels = self.levels[:, self.graded]
        return np.sign(levels - np.median(levels, axis=0).round()).astype(np.intp)

    @cached_property
    def recipes(self) -> int:
        return distinct(self.levels)

    def model(self, order: str, coding: Coding | None = None) -> Polynomial:
        return Polynomial.of_order(order, coding or self.coding, self.levels.astype(np.float64))

    def supports(self, order: str, spare: int = 0) -> bool:
        return self.model(order).is_estimable(self.X, spare)


def distinct(rows: np.ndarray) -> int:
    return len(np.unique(rows, axis=0))


def _ranks(values: Floats) -> Integers:
    exact, ranks = np.unique(values, return_inverse=True)
    tolerance = _SAME_LEVEL * np.ptp(exact)
    merged = np.r_[0, np.cumsum(np.diff(exact) > tolerance)]
    if merged[-1] >= _MOST_LOOSE_LEVELS or np.bincount(ranks).min() > 1:
        return ranks
    widest = max(np.ptp(exact[merged == level]) for level in range(merged[-1] + 1))
    return merged[ranks] if widest <= tolerance else ranks
