"""The half-normal plot of the effects, and the plots that check a regression's assumptions."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtri

from hushfit._core.arrays import Floats, sample_rows
from hushfit._core.columns import Column
from hushfit.explain.regression import Analysis, BoxCox, Effects
from hushfit.explain.regression.box_cox import POWERS
from hushfit.report.chart import Chart
from hushfit.report.table import Table, with_unit
from hushfit.report.theme import BLUE, GREY, VERMILION, label, panels

_MOST_POINTS = 1000
_MOST_NAMED = 10
_GUIDE: dict[str, Any] = {"color": GREY, "linewidth": 0.8}
_LIMIT: dict[str, Any] = {"color": VERMILION, "linewidth": 0.8, "linestyle": "--"}


def half_normal_chart(effects: Effects, result: Column) -> Chart:
    return Chart(
        name="half-normal",
        title="Half-normal plot of the effects",
        caption=(
            "Without replicates, the many small effects show the noise: they follow the line. "
            "Those beyond the dashed margin of error (Lenth's, at 95%) are probably real."
        ),
        numbers=Table(
            title="Effects",
            headers=["Term", with_unit("Effect", result.unit), "Half-normal quantile"],
            rows=list(zip(effects.names, effects.values, effects.quantiles, strict=True)),
        ),
        draw=partial(_draw_half_normal, effects, result),
    )


def diagnostics_chart(analysis: Analysis, result: Column) -> Chart:
    full = analysis.full
    rows = sample_rows(len(full.y), _MOST_POINTS)
    points = np.c_[rows + 1, np.c_[full.y - full.residuals, full.studentised, full.leverage][rows]]
    caption = (
        "Studentised residuals should form a level band against the fitted value and the order of "
        "the rows, and follow the line of a normal distribution. One beyond the dashed limits is "
        "an outlier, and it sways the fit if its leverage is high too."
    )
    if analysis.box_cox:
        caption += (
            " Powers of the result whose likelihood is above the dashed line fit about equally."
        )
    return Chart(
        name="diagnostics",
        title="Checks of the regression",
        caption=caption,
        numbers=Table(
            title="Checks of the regression",
            headers=["Row", "Fitted", "Studentised residual", "Leverage"],
            rows=points.tolist(),
        ),
        draw=partial(_draw_diagnostics, analysis, points[np.isfinite(points[:, 2])], result),
    )


def _draw_half_normal(effects: Effects, result: Column, figure: Figure) -> None:
    (axes,) = panels(figure, height=2.6, top=0.15)
    sizes, quantiles, active = abs(effects.values), effects.quantiles, effects.active
    top = 1.08 * quantiles.max()
    axes.plot([0, top * effects.pseudo_standard_error], [0, top], **_GUIDE)
    axes.axvline(effects.margin_of_error, **_LIMIT)
    axes.plot(sizes[~active], quantiles[~active], "o", color=BLUE, mew=0)
    axes.plot(sizes[active], quantiles[active], "s", color=VERMILION, mew=0)
    for k in np.argsort(-sizes)[: min(active.sum(), _MOST_NAMED)]:
        side = -1 if sizes[k] > 0.6 * sizes.max() else 1
        axes.annotate(
            f"{label(effects.names[k], 48, lines=1)} ({'+' if effects.values[k] > 0 else '−'})",
            (sizes[k], quantiles[k]),
            (6 * side, 0),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
            va="center",
        )
    axes.set_xlabel(label(with_unit("Size of the effect", result.unit)))
    axes.set_ylabel("Half-normal quantile")


def _draw_diagnostics(analysis: Analysis, points: Floats, result: Column, figure: Figure) -> None:
    laid_out = panels(figure, 4 + bool(analysis.box_cox), height=1.6, top=0.15, left=0.6)
    order, fitted, residuals, leverage = points.T
    normal = ndtri((residuals.argsort().argsort() + 0.5) / max(len(residuals), 1))
    against = {
        label(f"Fitted {result.label}", 30): fitted,
        "Normal quantile": normal,
        "Row of the table": order,
        "Leverage": leverage,
    }
    limit = analysis.full.outlier_limit
    for axes, (name, values) in zip(laid_out, against.items(), strict=False):
        if values is normal:
            axes.axline((0, 0), slope=1, **_GUIDE)
        else:
            axes.axhline(0, **_GUIDE)
            # With few degrees of freedom the limits are so wide that they would flatten the plot.
            for end in (-limit, limit) if limit < 3 * abs(residuals).max(initial=0) else ():
                axes.axhline(end, **_LIMIT)
        axes.plot(values, residuals, "o", color=BLUE, mew=0, ms=3.5, alpha=0.8)
        axes.set(xlabel=name, ylabel="Studentised residual")
    laid_out[3].set_xlim(0, min(1.15 * leverage.max(initial=0.01), 1.03))
    if analysis.box_cox:
        _draw_box_cox(laid_out[4], analysis.box_cox)


def _draw_box_cox(axes: Axes, found: BoxCox) -> None:
    axes.plot(POWERS[::4], found.log_likelihood[::4], color=BLUE)
    axes.axhline(found.cutoff, **_LIMIT)
    axes.axvline(1, **_GUIDE)
    axes.set_ylim(max(min(found.log_likelihood.min(), 1.5 * found.cutoff), -30), 1)
    axes.set(xlabel="Box-Cox power (0 is the logarithm)", ylabel="Log likelihood")
