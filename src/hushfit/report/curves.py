"""Figures of the result against its inputs, with the specimens on them."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hushfit._core.columns import Column
from hushfit.explain.constants import CONFIDENCE
from hushfit.explain.curves import Curve
from hushfit.explain.levels import LevelCurve
from hushfit.report.chart import Chart
from hushfit.report.effects import input_axis, input_panels
from hushfit.report.table import Table
from hushfit.report.theme import BLUE, INK, PALETTE, label, panels

_MARKERS = "os^Dv<"


def effect_chart(curves: Sequence[Curve], target: Column) -> Chart:
    rows = [
        (it.column.label, _cell(it.column, value), mean, mean - reach, mean + reach)
        for it in curves
        for value, mean, reach in zip(it.grid, it.mean, it.half_width, strict=True)
    ]
    points = (
        "Each point is a specimen's result with the effects of the other inputs taken out"
        if curves[1:]
        else "The points are the measured results"
    )
    return Chart(
        name="effect-curves",
        title="The effect of each input, with the specimens",
        caption=(
            f"The line is the formula's mean prediction, and the band its {CONFIDENCE:.0%} "
            "confidence interval: it is for the line, not for one specimen, and widens where the "
            f"refits disagree. {points}; a pattern in them is something that the formula misses."
        ),
        numbers=Table(
            title=f"Effects on {target.label}",
            headers=["Input", "Value", "Mean", "Lower", "Upper"],
            rows=rows,
        ),
        draw=partial(_draw_effects, curves, target),
    )


def level_chart(
    curves: Sequence[LevelCurve], column: Column, other: Column, target: Column
) -> Chart:
    rows = [
        (kind, _cell(other, it.level), _cell(column, value), result)
        for it in curves
        for kind, *pairs in (("Curve", it.grid, it.mean), ("Specimen", it.settings, it.adjusted))
        for value, result in zip(*pairs, strict=True)
    ]
    return Chart(
        name="against-input",
        title=f"{target.name} against {column.name}, by {other.name}",
        caption=(
            f"Each line is the formula at one level of {other.name}, averaged over any other "
            "inputs. Each specimen is drawn at the nearest level, as far from the line as its "
            "result is from the formula."
        ),
        numbers=Table(
            title=f"{target.name} against {column.name}",
            headers=["Kind", other.label, column.label, target.label],
            rows=rows,
        ),
        draw=partial(_draw_levels, curves, column, other, target),
    )


def _cell(column: Column, value: float) -> str | float:
    return column.show(value) if column.levels else float(value)


def _draw_effects(curves: Sequence[Curve], target: Column, figure: Figure) -> None:
    laid_out = input_panels(figure, [curve.column for curve in curves], target.label)
    for axes, curve in zip(laid_out, curves, strict=True):
        _draw_effect(axes, curve)


def _draw_effect(axes: Axes, curve: Curve) -> None:
    low, high = curve.mean - curve.half_width, curve.mean + curve.half_width
    if curve.column.levels:
        axes.vlines(curve.grid, low, high, color=BLUE, alpha=0.2, linewidth=14)
        axes.plot(curve.grid, curve.mean, "_", color=BLUE, markersize=14, mew=2)
    else:
        axes.fill_between(curve.grid, low, high, color=BLUE, alpha=0.2, linewidth=0)
        axes.plot(curve.grid, curve.mean, color=BLUE)
    axes.plot(curve.settings, curve.adjusted, "o", color=INK, markersize=3, mew=0, alpha=0.6)
    input_axis(axes, curve.column, curve.grid)


def _draw_levels(
    curves: Sequence[LevelCurve], column: Column, other: Column, target: Column, figure: Figure
) -> None:
    (axes,) = panels(figure, height=2.9, top=0.15, right=2.2, bottom=0.9 if column.levels else 0.55)
    handles = []
    for curve, colour, marker in zip(curves, cycle(PALETTE), cycle(_MARKERS)):
        (line,) = axes.plot(curve.grid, curve.mean, ":" if column.levels else "-", color=colour)
        (points,) = axes.plot(curve.settings, curve.adjusted, marker, color=colour, mew=0)
        handles.append((line, points))
    axes.legend(
        handles,
        [label(other.show(curve.level), 24, lines=1) for curve in curves],
        title=label(other.label, 28),
        loc="upper left",
        bbox_to_anchor=(1.02, 1),
        alignment="left",
    )
    axes.set_ylabel(label(target.label, 48))
    input_axis(axes, column, np.unique(np.concatenate([curve.grid for curve in curves])))
