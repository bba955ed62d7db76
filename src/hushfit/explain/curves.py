"""Each input's effect on a formula, with a confidence band and its direction in the refits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hushfit._core.arrays import Floats, sample_rows
from hushfit._core.columns import Column
from hushfit.explain.constants import Constants
from hushfit.formula import Formula
from hushfit.formula.expression import Expression, Input, Leaf, columns_in, substitute
from hushfit.formula.formula import with_derived

MOST_ROWS_AVERAGED = 100
MOST_POINTS = 400
_MOST_SLOPES_AVERAGED = 10_000
# A curve that goes back by less than this share of its height still just rises, or just falls.
_LEAST_TURN = 0.1


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Curve:
    """The mean prediction over the rows, as one column moves along `grid`."""

    column: Column
    grid: Floats
    mean: Floats
    half_width: Floats
    """Of the confidence band."""
    settings: Floats
    """The specimens' values of the column."""
    adjusted: Floats
    """Their results with the other columns' effects taken out: the curve plus the residual."""
    direction: str
    agreeing: int
    """How many refits have that direction."""


def effect_curves(
    formula: Formula, refits: Sequence[Formula], constants: Constants, X: Floats, y: Floats
) -> tuple[Curve, ...]:
    """For each column that the formula names, with the others as they are in each row.

    The band is the wider of two: that from the constants' covariance, and the jackknife over
    the refits, which also feels the choice of terms.
    """
    law, values = constants.law.solved(), with_derived(X, formula.derived)
    if _share_a_source(formula, refits):
        meanings: dict[Leaf, Expression] = {
            Input(index): it.expression for index, it in enumerate(formula.derived, X.shape[1])
        }
        law = replace(law, expression=substitute(law.expression, lambda it: meanings.get(it, it)))
        refits = [replace(refit, terms=refit.unscaled().terms) for refit in refits]
    affordable = _MOST_SLOPES_AVERAGED // (len(law.names) or 1) + 1
    averaged = values[sample_rows(len(y), min(affordable, MOST_ROWS_AVERAGED))]
    shown = sample_rows(len(y), MOST_POINTS)
    residuals = (y - law.evaluate(values))[shown]
    rivals = [refit.over_columns() for refit in refits]

    def curve(index: int, column: Column) -> Curve:
        grid, settings = grid_over(values[:, index], column), values[shown, index]
        mean = average(law.evaluate, averaged, index, grid)
        slopes = average(law.jacobian, averaged, index, grid)
        others = np.array([average(rival.evaluate, averaged, index, grid) for rival in rivals])
        jackknife = np.sqrt(len(others) - 1) * others.std(axis=0)
        error = np.fmax(np.linalg.norm(slopes @ constants.root, axis=1), jackknife)
        direction = _direction(mean, grid, column)
        return Curve(
            column=column,
            grid=grid,
            mean=mean,
            half_width=constants.coverage_factor * error,
            settings=settings,
            adjusted=np.interp(settings, grid, mean) + residuals,
            direction=direction,
            agreeing=sum(_direction(other, grid, column) == direction for other in others),
        )

    used = columns_in(law.expression)
    return tuple(curve(k, column) for k, column in enumerate(formula.columns) if k in used)


def _share_a_source(formula: Formula, refits: Sequence[Formula]) -> bool:
    """If so, no recipe moves a derived input alone, and the curves must be those of its sources."""
    sources = [[index] for index in range(len(formula.inputs))]
    sources += [columns_in(it.expression) for it in formula.derived]
    used = {k for it in (formula, *refits) for term in it.terms for k in columns_in(term.gene)}
    every = [source for index in used for source in sources[index]]
    return len(set(every)) < len(every)


def grid_over(values: Floats, column: Column) -> Floats:
    """A category's levels; or even steps, and more where the specimens crowd."""
    if column.levels:
        return np.unique(values)
    crowded = np.quantile(values, np.linspace(0, 1, 21))
    return np.union1d(np.linspace(values.min(), values.max(), 41), crowded)


def average(predict: Callable[[Floats], Floats], rows: Floats, index: int, grid: Floats) -> Floats:
    """The mean over `rows` at each value of one column; NaN where some row has no number."""
    moved = np.tile(rows, (len(grid), 1))
    moved[:, index] = grid.repeat(len(rows))
    values = predict(moved)
    values = np.where(np.isfinite(values), values, np.nan)
    return values.reshape(len(grid), len(rows), *values.shape[1:]).mean(axis=1)


def _direction(curve: Floats, grid: Floats, column: Column) -> str:
    grid, curve = grid[np.isfinite(curve)], curve[np.isfinite(curve)]
    if not curve.size or np.ptp(curve) <= 1e-12 * abs(curve).max():
        return "does not change"
    if column.levels:
        return f"is highest for {column.show(grid[curve.argmax()])}"
    least = _LEAST_TURN * np.ptp(curve)
    peaks = curve.max() - max(curve[0], curve[-1]) > least
    dips = min(curve[0], curve[-1]) - curve.min() > least
    if peaks or dips:
        return "turns twice" if peaks and dips else "has a peak" if peaks else "has a dip"
    return "rises" if curve[-1] > curve[0] else "falls"
