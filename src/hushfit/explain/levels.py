"""The result against one input, with a curve for each level of another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats, sample_rows
from hushfit._core.columns import Column
from hushfit.explain.curves import MOST_POINTS, MOST_ROWS_AVERAGED, average, grid_over

_MOST_LEVELS = 6


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class LevelCurve:
    level: float
    grid: Floats
    """Over the values that the specimens nearest to this level have."""
    mean: Floats
    settings: Floats
    adjusted: Floats
    """Those specimens' results, as the curve plus their residuals."""


def level_curves(
    predict: Callable[[Floats], Floats],
    X: Floats,
    y: Floats,
    inputs: Sequence[Column],
    index: int,
    others: Sequence[int],
) -> tuple[int, list[LevelCurve]]:
    """Which of `others` most changes the effect of `index`, and a curve for each of its levels.

    Where none changes it, that is the first.
    """
    rows, shown = X[sample_rows(len(y), MOST_ROWS_AVERAGED)], sample_rows(len(y), MOST_POINTS)
    grid = grid_over(X[:, index], inputs[index])

    def curve_at(other: int, level: float, grid: Floats) -> Floats:
        held = rows.copy()
        held[:, other] = level
        return average(predict, held, index, grid)

    def interaction(other: int) -> float:
        curves = np.array([curve_at(other, at, grid) for at in _levels(X[:, other], inputs[other])])
        spread = np.nan_to_num((curves - curves[0]).std(axis=1)).max()
        return round(float(spread / y.std()), 6)

    other = max(others, key=interaction)
    levels, X, residuals = _levels(X[:, other], inputs[other]), X[shown], (y - predict(X))[shown]
    distances = abs(X[:, other, None] - levels)
    is_nearest = distances == (0 if inputs[other].levels else distances.min(axis=1, keepdims=True))
    curves = []
    for level, members in zip(levels.tolist(), is_nearest.T, strict=True):
        if members.any():
            settings = X[members, index]
            own = grid_over(settings, inputs[index])
            mean = curve_at(other, level, own)
            adjusted = np.interp(settings, own, mean) + residuals[members]
            curves.append(
                LevelCurve(level=level, grid=own, mean=mean, settings=settings, adjusted=adjusted)
            )
    return other, curves


def _levels(values: Floats, column: Column) -> Floats:
    """All of a few values, the commonest of many levels, or a low, a middle and a high value."""
    distinct, counts = np.unique(values, return_counts=True)
    if column.levels or len(distinct) <= _MOST_LEVELS:
        return np.sort(distinct[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]])
    return np.quantile(distinct, (1 / 6, 1 / 2, 5 / 6), method="nearest")
