"""What the specimens leave open about a result. A formula cannot say where it is unsure."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr

from hushfit._core.arrays import Floats, spans_decades
from hushfit._search.gaussian_process import GaussianProcess
from hushfit.design.models import View
from hushfit.formula.features import feature_matrix, features_of
from hushfit.parallel import checkpoint

# Evidence overstates its case on few rows, so it is divided by this before it becomes a weight.
_TEMPER = 2.5
_LEAST_WEIGHT = 0.03
# A Gaussian process costs the cube of its rows.
_MOST_ROWS = 250


@dataclass(frozen=True, slots=True, eq=False)
class _Member:
    process: GaussianProcess
    logarithmic: bool

    def restored(self, values: Floats) -> Floats:
        return np.exp(values.clip(max=300)) if self.logarithmic else values


class Belief:
    """Gaussian processes of a result and of its logarithm, weighted by their evidence."""

    def __init__(self, view: View, X: Floats, y: Floats, wanted: Sequence[float] = ()) -> None:
        """`X` has the inputs of the view's own model, and every other method takes whole recipes.

        Of a large table, half the rows used are those nearest to the `wanted` results.
        """
        self._view, self.y = view, y
        inputs = view.model.inputs
        self._least = {
            at: X[:, at].min()
            for at, column in enumerate(inputs)
            if not column.levels and spans_decades(X[:, at])
        }
        if len(y) > _MOST_ROWS:
            rows = _telling_rows(y, wanted)
            X, y = X[rows], y[rows]
        members, evidence = [], []
        for logarithmic in (False, True) if y.min() > 0 else (False,):
            for smooth in (False, True):
                checkpoint()
                scaled = np.log(y) if logarithmic else y
                process = GaussianProcess(smooth=smooth).fit(self._features(X), scaled)
                members.append(_Member(process, logarithmic))
                evidence.append(process.log_evidence_ - logarithmic * scaled.sum())
        weights = np.exp((np.array(evidence) - max(evidence)) / _TEMPER)
        kept = weights >= _LEAST_WEIGHT * weights.sum()
        self._members = [member for member, keep in zip(members, kept, strict=True) if keep]
        self._weights = weights[kept] / weights[kept].sum()

    def moments(self, X: Floats) -> tuple[Floats, Floats, Floats]:
        """The true value's mean and variance, and the variance of a measurement about it."""
        features, own = self._features(self._view.own(X)), []
        for member in self._members:
            mean, deviation = member.process.posterior(features)
            centre = member.restored(mean)
            slope = centre if member.logarithmic else np.ones(len(X))
            own.append([centre, (slope * deviation) ** 2, (slope * member.process.noise) ** 2])
        mean, variance, noise = np.tensordot(self._weights, own, 1)
        return mean, variance + self._weights @ (np.array(own)[:, 0] - mean) ** 2, noise

    def log_chance(self, X: Floats, least: float, most: float) -> Floats:
        """That the true value lies between the two. It stays finite however far off they are."""
        mean, variance, noise = self.moments(X)
        margins = np.array([mean - least, most - mean]) / np.sqrt(variance + 1e-6 * noise)
        nearer = log_ndtr(margins.min(axis=0).clip(-1e4))
        farther = log_ndtr(-margins.max(axis=0).clip(-1e4))
        return nearer + np.log(1e-12 - np.expm1(farther - nearer))

    def scenarios(self, X: Floats, count: int, rng: np.random.Generator) -> Floats:
        """Shape (count, rows): each row is one way that the true values may jointly be."""
        features, drawn = self._features(self._view.own(X)), []
        counts = np.diff(np.rint(count * np.cumsum([0, *self._weights]))).astype(int)
        for member, own in zip(self._members, counts, strict=True):
            checkpoint()
            mean, covariance = member.process.joint_posterior(features)
            half = rng.standard_normal(((own + 1) // 2, len(X))) @ _root(covariance).T
            drawn.append(member.restored(mean + np.vstack([half, -half])[:own]))
        return rng.permutation(np.vstack(drawn))

    def _features(self, X: Floats) -> Floats:
        X = X.copy()
        for at, least in self._least.items():
            X[:, at] = np.log(np.maximum(X[:, at] / least, 1e-3))
        inputs = self._view.model.inputs
        # With three or more levels, none may stand between the others.
        has_many = any(len(column.levels) > 2 for column in inputs)
        return feature_matrix(features_of(inputs, first_level=has_many), X)


def _telling_rows(y: Floats, wanted: Sequence[float]) -> list[int]:
    ends = np.clip(wanted, y.min(), y.max())[:, None]
    misses = abs(y - ends).min(axis=0) if len(wanted) else np.empty(0)
    nearest = np.argsort(misses, kind="stable")[: _MOST_ROWS // 2]
    anywhere = np.random.default_rng(0).permutation(len(y))
    return list(dict.fromkeys([*nearest, *anywhere]))[:_MOST_ROWS]


def _root(covariance: Floats) -> Floats:
    """A Cholesky factor, despite the rounding that spoils a matrix of near neighbours."""
    jitter = 1e-6 * abs(covariance.diagonal()).mean() + 1e-300
    while True:
        try:
            return np.linalg.cholesky(covariance + jitter * np.eye(len(covariance)))
        except np.linalg.LinAlgError:
            jitter *= 100
