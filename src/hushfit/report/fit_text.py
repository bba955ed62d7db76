"""The sentences about a fit that its report and the terminal share."""

import math

import numpy as np

from hushfit._core.wording import listed
from hushfit.export.wording import bounds
from hushfit.fitting import FitResult
from hushfit.formula import Formula
from hushfit.model.intervals import rows_needed
from hushfit.report.table import quantity

LEVEL = 0.9
DISPLAY_DIGITS = 12
"""Enough to leave a rounded formula alone, and to hide the binary noise in its scaling."""
_MOST_NAMED = 5


def for_display(result: FitResult) -> Formula:
    """The default formula is short as it is. Others lose the digits that change nothing."""
    if result.settings.method == "formula":
        return result.formula
    tolerance = np.fmin(0.01 * result.chosen.scores.rmse, 1e-3 * result.dataset.y.std())
    return result.formula.rounded(result.dataset.X, tolerance)


def error_bound(result: FitResult) -> float:
    """What `LEVEL` of the held-out errors stay within. A row without a number is a miss."""
    errors = np.sort(np.abs(result.dataset.y - result.chosen.predicted))
    return float(errors[math.ceil(LEVEL * len(errors)) - 1])


def interval_sentence(result: FitResult) -> str:
    data, needed = result.dataset, rows_needed(LEVEL)
    if len(data.y) < needed:
        return f"A {LEVEL:.0%} interval needs at least {needed} rows, so predictions have none."
    limits = np.column_stack(
        result.model.assess(data.X[result.explanation.shapley.rows]).limits(LEVEL)
    )
    if not np.isfinite(limits).any():
        return f"Too many held-out rows got no number to back a {LEVEL:.0%} interval."
    half_width = float(np.nanmedian(np.diff(limits)) / 2)
    return (
        f"Each prediction comes with its own {LEVEL:.0%} interval: "
        f"±{quantity(half_width, data.target.unit)} at a typical measured recipe, and wider the "
        "farther a recipe is from the specimens."
    )


def grouping_sentence(result: FitResult) -> str:
    data = result.dataset
    if data.groups is None or not data.grouping:
        return ""
    return (
        f"Rows that {data.grouping} were held out together, in {len(set(data.groups)):,} groups, "
        "so the error is that of a new group."
    )


def bounds_sentence(result: FitResult) -> str:
    """Empty when the formula's value always stands."""
    if not (lines := bounds(result.model)):
        return ""
    return " ".join([*lines, "That holds in predictions, designs, exports and these scores."])


def scatter_sentence(result: FitResult) -> str:
    unit = result.dataset.target.unit
    if (readings := result.readings) and not result.scatter:
        left = readings.error_of_mean
        return (
            f"A row's readings scatter by {quantity(readings.sd, unit)} (standard deviation, "
            f"pooled over {readings.rows:,} rows)."
        ) + (f" That leaves {quantity(left, unit)} in their mean, which is fitted." if left else "")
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
        f"Replicates of one recipe scatter by {quantity(scatter.sd, unit)} "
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
