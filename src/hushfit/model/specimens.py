"""The measurements that a model stands on, and how far a recipe is from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hushfit.arrays import Floats, Integers, deviations
from hushfit.columns import Column
from hushfit.formula.features import feature_matrix, features_of

_MOST_LANDMARKS = 400
_PAIRS_AT_ONCE = 60_000  # Their distances stay in the processor's cache.
# Variance granted to a direction in which the specimens never vary, such as a mixture's sum.
_LEAST_VARIANCE = 0.01


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Specimens:
    """The training rows: `X` has shape (rows, inputs)."""

    X: Floats
    y: Floats
    names: tuple[str, ...]
    groups: Integers | None = None


class Neighbourhood:
    """Distance to the nearest specimen, in standard deviations of the specimens' own cloud.

    Measuring in the cloud's shape (Mahalanobis) makes a recipe distant when it breaks a tie
    between inputs, even though each input alone is within its range.
    """

    def __init__(self, X: Floats, inputs: Sequence[Column]) -> None:
        self._features = features_of(inputs)
        distinct = feature_matrix(self._features, np.unique(X, axis=0))
        self._centre = distinct.mean(axis=0)
        spread = deviations(distinct, if_constant=1.0)
        standard = (distinct - self._centre) / spread
        variances, axes = np.linalg.eigh(standard.T @ standard / len(standard))
        self._whitening = axes / np.sqrt(variances + _LEAST_VARIANCE) / spread[:, None]
        self._landmarks = _spread_out((distinct - self._centre) @ self._whitening)
        between = squared_distances(self._landmarks, self._landmarks)
        np.fill_diagonal(between, np.inf)
        gaps = np.sqrt(between.min(axis=1)) if len(between) > 1 else np.ones(1)
        self.usual_gap = float(np.median(gaps)) or 1.0
        # No specimen is farther from a landmark than landmarks are from each other.
        self.widest_gap = float(gaps.max())

    def distance(self, X: Floats) -> Floats:
        points = (feature_matrix(self._features, X) - self._centre) @ self._whitening
        chunks = np.array_split(points, 1 + len(points) * len(self._landmarks) // _PAIRS_AT_ONCE)
        nearest = [squared_distances(chunk, self._landmarks).min(axis=1) for chunk in chunks]
        return np.sqrt(np.concatenate(nearest))


def _spread_out(points: Floats) -> Floats:
    """At most `_MOST_LANDMARKS` of the points, each the farthest from those before it."""
    if len(points) <= _MOST_LANDMARKS:
        return points
    chosen = [0]
    nearest = np.full(len(points), np.inf)
    lengths = np.einsum("ij,ij->i", points, points)
    while len(chosen) < _MOST_LANDMARKS:
        last = chosen[-1]
        nearest = np.minimum(nearest, lengths - points @ (2 * points[last]) + lengths[last])
        chosen.append(int(nearest.argmax()))
    return points[chosen]


def squared_distances(a: Floats, b: Floats) -> Floats:
    squared = -2 * a @ b.T
    squared += (a * a).sum(axis=1)[:, None]
    squared += (b * b).sum(axis=1)
    return np.maximum(squared, 0.0, out=squared)
