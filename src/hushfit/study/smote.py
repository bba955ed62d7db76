"""Regression SMOTE: synthetic rows on the lines between training rows and their neighbours."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from hushfit._core.arrays import Floats, Integers, deviations
from hushfit.study.settings import PAPER, SmoteSettings
from hushfit.tables import Dataset


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Synthetic:
    """The new rows, and what had to give way to make them."""

    X: Floats
    y: Floats
    notes: tuple[str, ...] = ()

    def added_to(self, training: Dataset) -> Dataset:
        names = tuple(f"synthetic {number + 1}" for number in range(len(self.y)))
        return replace(
            training,
            X=np.vstack([training.X, self.X]),
            y=np.concatenate([training.y, self.y]),
            specimens=training.specimens + names,
            rows=None,
            groups=None,
        )


def smote(
    training: Dataset,
    clusters: int = 2,
    neighbours: int = 3,
    settings: SmoteSettings = PAPER.smote,
    *,
    seed: int = 0,
) -> Synthetic:
    """The rows that bring `training` up to min(`max_rows`, `growth` × its rows)."""
    return Clustering(training, clusters, seed).interpolate(neighbours, settings)


def synthetic_count(rows: int, settings: SmoteSettings) -> int:
    return max(min(settings.max_rows, settings.growth * rows) - rows, 0)


class Clustering:
    """Training rows in k-means clusters of their z-scores, ready for any neighbour count.

    Categories divide the clusters further, so that no synthetic row lies between two levels.
    """

    def __init__(self, training: Dataset, clusters: int, seed: int) -> None:
        self._training, self._seed, self._clusters_asked = training, seed, clusters
        categories = list(training.categories)
        scores = _z_scores(training.X)
        scores[:, categories] = 0
        self._clusters = min(clusters, len(np.unique(scores.round(6), axis=0)))
        cells = np.column_stack([_k_means(scores, self._clusters, seed), training.X[:, categories]])
        apart = cdist(cells, cells) > 0
        distances = np.where(apart, np.inf, cdist(scores, scores))
        # A row comes after its own companions, so that only a lone row is paired with itself.
        np.fill_diagonal(distances, np.finfo(float).max)
        self._nearest = np.argsort(distances, axis=1, kind="stable")
        self._companions = (~apart).sum(axis=1) - 1

    def interpolate(self, neighbours: int, settings: SmoteSettings) -> Synthetic:
        X, y = self._training.X, self._training.y
        count = synthetic_count(len(y), settings)
        rng = np.random.default_rng([self._seed, self._clusters_asked, neighbours])
        starts = rng.integers(len(y), size=count)
        ends = self._nearest[starts, rng.integers(self._companions[starts].clip(1, neighbours))]
        steps = rng.uniform(0, settings.reach, size=count)
        margin = settings.target_margin * np.ptp(y)
        targets = y[starts] + steps * (y[ends] - y[starts])
        return Synthetic(
            X=X[starts] + steps[:, None] * (X[ends] - X[starts]),
            y=targets.clip(y.min() - margin, y.max() + margin),
            notes=self._notes(neighbours),
        )

    def _notes(self, neighbours: int) -> tuple[str, ...]:
        notes = []
        if self._clusters < self._clusters_asked:
            notes.append(
                f"SMOTE used {self._clusters} of {self._clusters_asked} clusters, since the "
                "training rows hold no more distinct points."
            )
        if short := np.count_nonzero((self._companions > 0) & (self._companions < neighbours)):
            notes.append(
                f"{short} training rows have fewer than {neighbours} neighbours in their cluster, "
                "so SMOTE drew from those that they have."
            )
        if alone := np.count_nonzero(self._companions == 0):
            notes.append(f"SMOTE repeats a row that is alone in its cluster ({alone} here).")
        return tuple(notes)


def _z_scores(X: Floats) -> Floats:
    spread = deviations(X, if_constant=np.inf)
    return (X - X.mean(axis=0)) / spread


def _k_means(points: Floats, clusters: int, seed: int) -> Integers:
    if clusters == 1:
        return np.zeros(len(points), dtype=np.intp)
    return KMeans(clusters, n_init=1, max_iter=100, tol=0, random_state=seed).fit_predict(points)
