"""The measurements that a model stands on, and how far a recipe is from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hushfit._core.arrays import Floats, Integers, deviations, spans_decades
from hushfit._core.columns import Column
from hushfit.formula import Expression, Input, Operator
from hushfit.formula.features import feature_matrix, features_of
from hushfit.tables import Dataset

MOST_LANDMARKS = 400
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

    @classmethod
    def of(cls, dataset: Dataset) -> "Specimens":
        return cls(X=dataset.X, y=dataset.y, names=dataset.specimens, groups=dataset.groups)


@dataclass(frozen=True, kw_only=True, eq=False)
class Neighbourhood:
    """Distance to the nearest specimen, in standard deviations of the specimens' own cloud.

    Measuring in the cloud's shape (Mahalanobis) makes a recipe distant when it breaks a tie
    between inputs, even though each input alone is within its range.
    """

    inputs: tuple[Column, ...]
    X: Floats
    landmarks: Integers
    """The rows of `X` that distances are measured to."""
    logarithmic: tuple[int, ...]
    """The inputs that are seen on their logarithm."""
    centre: Floats
    whitening: Floats
    """Shape (features, axes): the cloud's principal axes, the thinnest first."""

    @classmethod
    def of(cls, X: Floats, inputs: Sequence[Column]) -> "Neighbourhood":
        logarithmic = tuple(at for at, values in enumerate(X.T) if spans_decades(values))
        rows = np.unique(X, axis=0, return_index=True)[1]
        distinct = feature_matrix(_features(inputs, logarithmic), X[rows])
        centre, spread = distinct.mean(axis=0), deviations(distinct, if_constant=1.0)
        standard = (distinct - centre) / spread
        variances, axes = np.linalg.eigh(standard.T @ standard / len(standard))
        every = cls(
            inputs=tuple(inputs),
            X=X,
            landmarks=rows,
            logarithmic=logarithmic,
            centre=centre,
            whitening=axes / np.sqrt(variances + _LEAST_VARIANCE) / spread[:, None],
        )
        return replace(every, landmarks=rows[_spread_out(every._landmark_points)])

    @property
    def features(self) -> list[Expression]:
        return _features(self.inputs, self.logarithmic)

    def points(self, X: Floats) -> Floats:
        """Shape (rows, axes)."""
        X, least = X.copy(), self.X[:, self.logarithmic].min(axis=0)
        # Zero has no logarithm, and counts as three decades below the least specimen.
        X[:, self.logarithmic] = np.maximum(X[:, self.logarithmic], 1e-3 * least)
        return (feature_matrix(self.features, X) - self.centre) @ self.whitening

    def distance(self, X: Floats) -> Floats:
        points, landmarks = self.points(X), self._landmark_points
        chunks = np.array_split(points, 1 + len(points) * len(landmarks) // _PAIRS_AT_ONCE)
        nearest = [squared_distances(chunk, landmarks).min(axis=1) for chunk in chunks]
        return np.sqrt(np.concatenate(nearest))

    def gaps(self, groups: Integers | None) -> Floats:
        """From each landmark to the nearest of another group, as a new batch would be."""
        own = self.landmarks if groups is None else groups[self.landmarks]
        between = squared_distances(self._landmark_points, self._landmark_points)
        gaps = np.sqrt(np.where(own[:, None] == own, np.inf, between).min(axis=1))
        return gaps if np.isfinite(gaps).all() else np.ones(1)

    @cached_property
    def _landmark_points(self) -> Floats:
        return self.points(self.X[self.landmarks])


def _features(inputs: Sequence[Column], logarithmic: Sequence[int]) -> list[Expression]:
    return [
        Operator.LOG(it) if isinstance(it, Input) and it.index in logarithmic else it
        for it in features_of(inputs)
    ]


def _spread_out(points: Floats) -> list[int]:
    """At most `MOST_LANDMARKS` of the points, each the farthest from those before it."""
    if len(points) <= MOST_LANDMARKS:
        return list(range(len(points)))
    chosen = [0]
    nearest = np.full(len(points), np.inf)
    lengths = np.einsum("ij,ij->i", points, points)
    while len(chosen) < MOST_LANDMARKS:
        last = chosen[-1]
        nearest = np.minimum(nearest, lengths - points @ (2 * points[last]) + lengths[last])
        chosen.append(int(nearest.argmax()))
    return chosen


def squared_distances(a: Floats, b: Floats) -> Floats:
    squared = -2 * a @ b.T
    squared += (a * a).sum(axis=1)[:, None]
    squared += (b * b).sum(axis=1)
    return np.maximum(squared, 0.0, out=squared)
