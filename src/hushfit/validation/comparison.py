"""Whether one model's held-out error is really smaller than another's."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, stdtrit

from hushfit._core.arrays import Floats, Integers

_RESAMPLES = 4000
_MOST_BLOCKS = 500


@dataclass(frozen=True, slots=True, kw_only=True)
class Difference:
    """The first model's RMSE minus the second's: below zero, the first is the better."""

    value: float
    lower: float
    upper: float
    level: float


def rmse_difference(
    measured: Floats,
    first: Floats,
    second: Floats,
    groups: Integers,
    *,
    level: float = 0.95,
    seed: int = 0,
) -> Difference:
    """A paired bootstrap that resamples whole `groups`, as from `replicate_groups`.

    It reflects which specimens happened to be tested, not how much a refit would vary.
    Everything is NaN if either model left a row without a number.
    """
    rng = np.random.default_rng(seed)
    names, group = np.unique(groups, return_inverse=True)
    # Groups pooled at random are still independent, and bound the cost on a large table.
    block = (rng.permutation(len(names)) % _MOST_BLOCKS)[group]
    sizes = np.bincount(block)
    count = len(sizes)
    draws = np.vstack([np.arange(count), rng.integers(count, size=(_RESAMPLES, count))])

    def rmse(predicted: Floats) -> Floats:
        squares = np.bincount(block, (measured - predicted) ** 2)
        return np.sqrt(squares[draws].sum(axis=1) / sizes[draws].sum(axis=1))

    # Plain percentiles are too narrow on few groups; these are widened as Student's t is.
    tail = ndtr(np.sqrt(count / (count - 1)) * stdtrit(count - 1, (1 - level) / 2))
    with np.errstate(over="ignore", invalid="ignore"):
        differences = rmse(first) - rmse(second)
        lower, upper = np.quantile(differences[1:], (tail, 1 - tail)).tolist()
    return Difference(value=float(differences[0]), lower=lower, upper=upper, level=level)
