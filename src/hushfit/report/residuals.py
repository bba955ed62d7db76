"""Predictions against measurements, and the section on residuals for `sections.html`."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtri

from hushfit._core.arrays import Flags, Floats, sample_rows
from hushfit._core.columns import Column
from hushfit.explain import residual_statistics
from hushfit.report.chart import Chart
from hushfit.report.table import Table, spec_near, with_unit
from hushfit.report.theme import GREY, INK, PALETTE, label, legend_above, panels

_MOST_POINTS = 1000
_MARKERS = "o^sDv"


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    """One set of rows, such as "Held out" or "Test"."""

    name: str
    measured: Floats
    predicted: Floats
    ringed: Flags | None = None
    """Rows to ring in the parity chart, such as outliers."""

    @property
    def residuals(self) -> Floats:
        return self.measured - self.predicted

    def drawable(self) -> "Series":
        """The rows that got a number, or a sample of them if they would swamp a figure."""
        known = np.flatnonzero(np.isfinite(self.predicted))
        rows = known[sample_rows(len(known), _MOST_POINTS)]
        ringed = None if self.ringed is None else self.ringed[rows]
        return Series(self.name, self.measured[rows], self.predicted[rows], ringed)


@dataclass(frozen=True, slots=True, kw_only=True)
class Residuals:
    table: Table
    chart: Chart


def residuals(sets: Sequence[Series], target: Column) -> Residuals:
    """The paper's table 13 and figure 19."""
    statistics = [residual_statistics(rows.residuals) for rows in sets]
    sizes = [with_unit(name, target.unit) for name in ("Mean", "Standard deviation", "RMSE")]
    table = Table(
        title="Residual statistics and normality",
        headers=["Rows", "Count", *sizes, "Kolmogorov–Smirnov p", "Shapiro–Wilk p"],
        rows=[(rows.name, *astuple(found)) for rows, found in zip(sets, statistics, strict=True)],
        formats={**dict.fromkeys((2, 3, 4), spec_near(statistics[0].rmse)), 5: ".3g", 6: ".3g"},
        note=(
            "A residual is measured minus predicted. A p below 0.05 suggests that the residuals "
            "are not normal. The Kolmogorov–Smirnov test is run on standardised residuals, which "
            "makes it lenient; trust Shapiro–Wilk where they disagree."
        ),
    )
    caption = (
        "A sound model leaves a level, even band on the left; a curve or a funnel means that it "
        "errs more in some places than in others. On the right, normal errors follow the line."
    )
    return Residuals(
        table=table, chart=_chart("residuals", "Residuals", caption, sets, target, _draw_residuals)
    )


def parity_chart(sets: Sequence[Series], target: Column, caption: str) -> Chart:
    """Predicted against measured, one panel for each set."""
    return _chart("parity", "Predicted against measured", caption, sets, target, _draw_parity)


def _chart(
    name: str,
    title: str,
    caption: str,
    sets: Sequence[Series],
    target: Column,
    draw: Callable[[Sequence[Series], Column, Figure], None],
) -> Chart:
    drawn = [rows.drawable() for rows in sets]
    if any(len(rows.measured) > _MOST_POINTS for rows in sets):
        caption += f" A random sample of {_MOST_POINTS} rows is drawn."
    numbers = Table(
        title=title,
        headers=[
            "Rows",
            *(with_unit(h, target.unit) for h in ("Measured", "Predicted", "Residual")),
        ],
        rows=[
            (rows.name, *values)
            for rows in drawn
            for values in np.c_[rows.measured, rows.predicted, rows.residuals].tolist()
        ],
    )
    return Chart(
        name=name, title=title, caption=caption, numbers=numbers, draw=partial(draw, drawn, target)
    )


def _draw_parity(sets: Sequence[Series], target: Column, figure: Figure) -> None:
    values = np.concatenate([np.r_[rows.measured, rows.predicted] for rows in sets])
    ends = [values.min(), values.max()]
    laid_out = panels(figure, len(sets), columns=2, height=2.6)
    for position, (axes, rows) in enumerate(zip(laid_out, sets, strict=True)):
        axes.plot(ends, ends, color=GREY, linewidth=0.8)
        _draw_points(axes, rows.measured, rows.predicted, position)
        if rows.ringed is not None:
            x, y = rows.measured[rows.ringed], rows.predicted[rows.ringed]
            axes.plot(x, y, "o", color=INK, markersize=9, fillstyle="none", mew=0.8)
        axes.set_title(label(rows.name, 44, lines=1))
        axes.set_xlabel(label(f"Measured {target.label}", 44))
        axes.set_ylabel(label(f"Predicted {target.label}", 44))


def _draw_residuals(sets: Sequence[Series], target: Column, figure: Figure) -> None:
    against_prediction, against_normal = panels(figure, 2, height=2.1)
    against_prediction.axhline(0, color=GREY, linewidth=0.8)
    for position, rows in enumerate(sets):
        _draw_points(against_prediction, rows.predicted, rows.residuals, position, rows.name)
        if (count := len(rows.measured)) > 1:
            normal = ndtri((np.arange(count) + 0.5) / count)
            line = rows.residuals.mean() + rows.residuals.std(ddof=1) * normal[[0, -1]]
            against_normal.plot(normal[[0, -1]], line, color=PALETTE[position], linewidth=0.7)
            _draw_points(against_normal, normal, np.sort(rows.residuals), position)
    against_prediction.set_xlabel(label(f"Predicted {target.label}", 44))
    against_normal.set_xlabel("Normal quantile (standard deviations)")
    for axes in (against_prediction, against_normal):
        axes.set_ylabel(label(with_unit("Residual", target.unit)))
    legend_above(against_prediction)


def _draw_points(axes: Axes, x: Floats, y: Floats, position: int, name: str = "") -> None:
    size = 4.5 if len(x) < 150 else 3
    colour = PALETTE[position]
    axes.plot(x, y, _MARKERS[position], color=colour, label=name, ms=size, mew=0, alpha=0.75)
