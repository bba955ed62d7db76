"""Shapley values against a baseline at the mean of every input."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from hushfit._core.arrays import Flags, Floats, Integers
from hushfit.explain.sampling import rows_to_explain
from hushfit.validation import Predictor

_PREDICTIONS_PER_ROW = 2048
_PREDICTIONS_AT_ONCE = 16384


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Shapley:
    """Each row of `values` sums to that row's prediction less `baseline`."""

    rows: Integers
    """The rows explained: all of them, or a sample of a large table."""
    values: Floats
    """Shape (rows, inputs), in the target's unit. NaN where the predictor gave no number."""
    baseline: float
    exact: bool

    @property
    def importance(self) -> Floats:
        """Each input's mean absolute value, over the rows that have values."""
        known = self.values[np.isfinite(self.values).all(axis=1)]
        return np.abs(known).sum(axis=0) / max(len(known), 1)

    @property
    def shares(self) -> Floats:
        """`importance` as fractions of its sum; all zero for a constant predictor."""
        return self.importance / (self.importance.sum() or 1.0)


def shapley_values(
    predict: Predictor, X: Floats, categories: Sequence[int] = (), *, seed: int = 0
) -> Shapley:
    """Exact for up to 11 numeric inputs; beyond that, from random orders of the inputs.

    An absent number stands at its mean. A category has no mean, so for an absent one the
    prediction is averaged over the levels, as often as they occur in `X`.
    """
    rows = rows_to_explain(X, seed)
    is_category = np.isin(np.arange(X.shape[1]), categories)
    combinations, counts = np.unique(np.where(is_category, X, 0.0), axis=0, return_counts=True)
    baselines = np.where(is_category, combinations, X.mean(axis=0))
    exact = 2 ** X.shape[1] * len(baselines) <= _PREDICTIONS_PER_ROW
    with np.errstate(all="ignore"):
        if exact:
            values, baseline = _over_all_coalitions(predict, X[rows], baselines, counts / len(X))
        else:
            values, baseline = _over_random_orders(
                predict, X[rows], baselines, counts / len(X), seed
            )
    values[~np.isfinite(values).all(axis=1)] = np.nan
    return Shapley(rows=rows, values=values, baseline=baseline, exact=exact)


def _over_all_coalitions(
    predict: Predictor, X: Floats, baselines: Floats, weights: Floats
) -> tuple[Floats, float]:
    inputs = X.shape[1]
    # Coalition number k holds input i if bit i of k is set.
    present = (np.arange(2**inputs)[:, None] >> np.arange(inputs)) & 1 == 1
    worths = np.array([_worth(predict, X, baseline, present) for baseline in baselines])
    worth = np.tensordot(weights, worths, axes=1)
    chance_of_size = np.array([1 / (inputs * comb(inputs - 1, size)) for size in range(inputs)])
    values = np.empty_like(X, dtype=np.float64)
    for index in range(inputs):
        without = np.flatnonzero(~present[:, index])
        gains = worth[without + 2**index] - worth[without]
        values[:, index] = chance_of_size[present[without].sum(axis=1)] @ gains
    return values, float(worth[0, 0])


def _over_random_orders(
    predict: Predictor, X: Floats, baselines: Floats, weights: Floats, seed: int
) -> tuple[Floats, float]:
    """Each order is also walked backwards, which makes interactions of two inputs exact."""
    inputs = X.shape[1]
    pairs = max(_PREDICTIONS_PER_ROW // (2 * inputs), 1)
    drawn = baselines[np.searchsorted(weights.cumsum(), (np.arange(pairs) + 0.5) / pairs)]
    rng = np.random.default_rng(seed)
    values = np.zeros(X.shape)
    for baseline in drawn:
        forwards = rng.permutation(inputs)
        for arrival in (forwards, inputs - 1 - forwards):
            worth = _worth(predict, X, baseline, arrival < np.arange(inputs + 1)[:, None])
            values += np.diff(worth, axis=0)[arrival].T
    return values / (2 * pairs), float(predict(drawn).mean())


def _worth(predict: Predictor, X: Floats, baseline: Floats, present: Flags) -> Floats:
    """Shape (coalitions, rows): predictions with the absent inputs at the baseline."""
    batches = np.array_split(present, -(-len(present) * len(X) // _PREDICTIONS_AT_ONCE))
    blends = (np.where(batch[:, None], X, baseline).reshape(-1, X.shape[1]) for batch in batches)
    return np.concatenate([predict(blend) for blend in blends]).reshape(len(present), len(X))
