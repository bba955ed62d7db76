"""The sentences about a fit that its report and the terminal share."""

import numpy as np

from hushfit.fitting import FitResult
from hushfit.formula import Formula
from hushfit.model.intervals import rows_needed
from hushfit.report.table import listed, quantity

LEVEL = 0.9
DISPLAY_DIGITS = 12
"""Enough to leave a rounded formula alone, and to hide the binary noise in its scaling."""
_MOST_NAMED = 5


def for_display(result: FitResult) -> Formula:
    """The default formula is short as it is. Others lose the digits that change nothing."""
    if result.settings.model == "formula":
        return result.formula
    tolerance = np.fmin(0.01 * result.chosen.scores.rmse, 1e-3 * result.dataset.y.std())
    return result.formula.rounded(result.dataset.X, tolerance)


def half_width(result: FitResult) -> float:
    """Of the interval, at a typical measured recipe. NaN if there are too few rows for one."""
    recipes = result.dataset.X[result.explanation.shapley.rows]
    return float(np.median(np.diff(result.model.predict_interval(recipes, LEVEL))) / 2)


def interval_sentence(result: FitResult) -> str:
    width, needed = half_width(result), rows_needed(LEVEL)
    if len(result.folds) < needed:
        return f"A {LEVEL:.0%} interval needs at least {needed} rows, so predictions have none."
    if not np.isfinite(width):
        return f"Too many held-out rows got no number to back a {LEVEL:.0%} interval."
    return (
        f"About {LEVEL:.0%} of new measurements should fall within "
        f"±{quantity(width, result.dataset.target.unit)} of the prediction near a measured recipe. "
        "The interval widens away from the specimens."
    )


def scatter_sentence(result: FitResult) -> str:
    if (scatter := result.scatter) is None:
        return (
            "No recipe was measured twice, so the table cannot show how much of the error is "
            "the scatter of the measurement itself."
        )
    repeats = f"{scatter.rows:,} rows of {scatter.recipes:,} recipe{'s' * (scatter.recipes > 1)}"
    if scatter.sd <= 1e-9 * result.dataset.y.std():
        return (
            f"Repeated recipes have identical results ({repeats}). Check that they are not copies."
        )
    return (
        f"Replicates of one recipe scatter by {quantity(scatter.sd, result.dataset.target.unit)} "
        f"(standard deviation, from {repeats}). No model can be expected to get below that RMSE."
    )


def outlier_sentence(result: FitResult) -> str:
    """Empty when there are none."""
    errors = np.abs(result.dataset.y - result.chosen.predicted)
    rows = sorted(np.flatnonzero(result.outliers), key=lambda row: -errors[row])
    if not rows:
        return ""
    names = [result.dataset.specimens[row] for row in rows[:_MOST_NAMED]]
    if others := len(rows) - len(names):
        names.append(f"{others:,} more")
    return (
        f"Predicted far worse than the rest: {listed(names)}. Check the records for a slip; "
        "if there is none, the formula is weak there. No row was removed for this."
    )
