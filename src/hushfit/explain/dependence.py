"""Partial dependence (PDP) and individual conditional expectation (ICE)."""

from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.explain.sampling import rows_to_explain
from hushfit.validation import Predictor


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Dependence:
    """The prediction as one input moves along `grid` while each row keeps its other inputs."""

    grid: Floats
    curves: Floats
    """The ICE curves, shape (rows, points). NaN where the predictor gave no number."""

    @property
    def mean(self) -> Floats:
        """The partial dependence. It has a gap wherever a curve has one."""
        return self.curves.mean(axis=0)

    @property
    def is_flat(self) -> bool:
        """Whether the input changes no row's prediction."""
        return bool(np.all(self.curves == self.curves[:, :1]))

    @property
    def is_through_interactions(self) -> bool:
        """Whether the rows' own curves mostly cancel in their mean."""
        return bool(np.ptp(self.mean) < 0.5 * np.ptp(self.curves, axis=1).mean())

    @property
    def band(self) -> Floats:
        """Shape (2, points): the 10th and 90th percentiles of the curves."""
        return np.percentile(self.curves, (10, 90), axis=0)


def partial_dependence(
    predict: Predictor,
    X: Floats,
    index: int,
    *,
    is_category: bool = False,
    points: int = 41,
    seed: int = 0,
) -> Dependence:
    """Over evenly spaced values in the input's observed range, or over a category's levels."""
    observed = X[:, index]
    grid = np.unique(
        observed if is_category else np.linspace(observed.min(), observed.max(), points)
    )
    rows = X[rows_to_explain(X, seed)]
    moved = np.repeat(rows, len(grid), axis=0).astype(np.float64)
    moved[:, index] = np.tile(grid, len(rows))
    curves = predict(moved).reshape(len(rows), len(grid))
    return Dependence(grid=grid, curves=np.where(np.isfinite(curves), curves, np.nan))
