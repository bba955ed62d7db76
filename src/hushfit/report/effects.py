"""The section on what drives a prediction, for `sections.html`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from hushfit._core.arrays import Floats, sample_rows
from hushfit._core.columns import Column
from hushfit._core.wording import listed
from hushfit.explain import Dependence, Explanation
from hushfit.report.chart import Chart
from hushfit.report.table import Table, quantity, with_unit
from hushfit.report.theme import BLUE, GREEN, GREY, INK, VERMILION, label, legend_above, panels

_MOST_INPUTS_DRAWN = 12
_MOST_CURVES_DRAWN = 50
_MOST_MARKS = 60
_MOST_LEVELS_NAMED = 12
_KINDS_OF_VALUE = {"Low value": BLUE, "Middle": GREY, "High value": VERMILION, "Category": GREEN}


@dataclass(frozen=True, slots=True, kw_only=True)
class Effects:
    summary: str
    """Names the inputs that matter most, and those that do not matter at all."""
    cautions: list[str]
    importance: Table
    shapley: Chart
    dependence: Chart


def effects(explanation: Explanation, target: Column) -> Effects:
    ranked = np.argsort(-explanation.shapley.importance, kind="stable").tolist()
    used = [index for index in ranked if not explanation.dependences[index].is_flat]
    drawn = used[:_MOST_INPUTS_DRAWN] or ranked[:1]
    cut = f" The {len(drawn)} most important inputs are drawn." if used[len(drawn) :] else ""
    unused = [explanation.inputs[index].name for index in ranked if index not in used]
    ignored = f" The model does not use {listed(unused)}." if used and unused else ""
    return Effects(
        summary=_summary(explanation, ranked) + _interactions(explanation, used) + ignored,
        cautions=tie_cautions(explanation),
        importance=_importance_table(explanation, target, ranked),
        shapley=_shapley_chart(explanation, target, drawn, cut),
        dependence=_dependence_chart(explanation, target, sorted(drawn), cut),
    )


def tie_cautions(explanation: Explanation) -> list[str]:
    """A warning for each set of inputs that move together."""
    return [
        f"{listed([explanation.inputs[index].name for index in tie])} move together in this "
        "table, so their effects cannot be told apart: the model may credit one with the work of "
        "another. Its predictions hold only for recipes that follow the same pattern."
        for tie in explanation.ties
    ]


def _summary(explanation: Explanation, ranked: list[int]) -> str:
    shares = explanation.shapley.shares
    if np.isnan(explanation.shapley.values).all():
        return "The model has no value near the average recipe, so its inputs cannot be ranked."
    named = [
        f"{explanation.inputs[k].name} ({shares[k]:.0%})" for k in ranked if shares[k] >= 0.005
    ]
    if not named:
        return "No input changes the prediction."
    if not named[1:]:
        return f"The prediction rests on {explanation.inputs[ranked[0]].name}."
    return f"By share of the total effect, {named[0]} matters most, then {listed(named[1:3])}."


def _interactions(explanation: Explanation, used: list[int]) -> str:
    dependences, inputs = explanation.dependences, explanation.inputs
    names = [inputs[k].name for k in used if dependences[k].is_through_interactions]
    if not names:
        return ""
    verb, whose = ("act", "their") if names[1:] else ("acts", "its")
    return (
        f" {listed(names)} {verb} mostly through interactions: {whose} effect changes direction "
        "with the other inputs."
    )


def _importance_table(explanation: Explanation, target: Column, ranked: list[int]) -> Table:
    importance, shares = explanation.shapley.importance, explanation.shapley.shares
    return Table(
        title="Importance of each input",
        headers=["Input", with_unit("Mean absolute Shapley value", target.unit), "Share (%)"],
        rows=[(explanation.inputs[k].label, importance[k], 100 * shares[k]) for k in ranked],
        formats={2: ".1f"},
    )


def _shapley_chart(explanation: Explanation, target: Column, drawn: list[int], cut: str) -> Chart:
    shapley = explanation.shapley
    caption = (
        "Each dot is one row: how far the input moves its prediction from "
        f"{quantity(shapley.baseline, target.unit)}, the prediction at the mean of "
        "the inputs. The bars give the average size of those moves."
    )
    if any(column.levels for column in explanation.inputs):
        caption += " A category has no mean, so its levels are averaged as often as they occur."
    if not shapley.exact:
        caption += " The values are estimated from random orders of the inputs."
    if len(shapley.rows) < len(explanation.X):
        caption += f" A random sample of {len(shapley.rows)} rows is explained."
    if missing := np.isnan(shapley.values).any(axis=1).sum():
        caption += f" {missing} rows are left out: the model has no value near them."
    return Chart(
        name="shapley",
        title="Shapley values",
        caption=caption + cut,
        numbers=Table(
            title=with_unit("Shapley values", target.unit),
            headers=["Row", *(column.label for column in explanation.inputs)],
            rows=list(zip((shapley.rows + 1).tolist(), *shapley.values.T.tolist(), strict=True)),
        ),
        draw=partial(_draw_shapley, explanation, target, drawn),
    )


def _draw_shapley(
    explanation: Explanation, target: Column, drawn: list[int], figure: Figure
) -> None:
    shapley, places = explanation.shapley, np.arange(len(drawn))
    bars, dots = panels(figure, 2, height=0.36 * len(drawn) + 0.25, left=1.7, gap=0.3, bottom=0.5)
    handles = bars.barh(places, shapley.importance[drawn], height=0.55, color=BLUE)
    bars.bar_label(handles, [f"{share:.0%}" for share in shapley.shares[drawn]], padding=3)
    bars.set_yticks(places, [label(explanation.inputs[k].label, 24) for k in drawn])
    bars.set_xlim(0, 1.2 * shapley.importance.max() or 1)
    bars.set_xlabel(label(with_unit("Mean absolute Shapley value", target.unit), 44))

    values = explanation.X[shapley.rows][:, drawn]
    kinds = np.minimum(3 * (values - values.min(axis=0)) // (np.ptp(values, axis=0) + 1e-300), 2)
    kinds[:, [bool(explanation.inputs[k].levels) for k in drawn]] = 3
    heights = places + np.random.default_rng(0).uniform(-0.25, 0.25, values.shape)
    dots.axvline(0, color=GREY, linewidth=0.8)
    for kind, (name, colour) in enumerate(_KINDS_OF_VALUE.items()):
        if (chosen := kinds == kind).any():
            x, y = shapley.values[:, drawn][chosen], heights[chosen]
            dots.plot(x, y, "o", color=colour, label=name, markersize=3.5, mew=0, alpha=0.8)
    dots.set_yticks([])
    dots.set_xlabel(label(with_unit("Shapley value", target.unit), 44))
    legend_above(dots, loc="lower right")
    for axes in (bars, dots):
        axes.set_ylim(len(drawn) - 0.5, -0.5)
        axes.yaxis.grid(False)


def _dependence_chart(
    explanation: Explanation, target: Column, drawn: list[int], cut: str
) -> Chart:
    rows = [
        (column.label, column.show(value) if column.levels else value, *summary)
        for column, curve in zip(explanation.inputs, explanation.dependences, strict=True)
        for value, *summary in np.vstack([curve.grid, curve.mean, curve.band]).T.tolist()
    ]
    return Chart(
        name="dependence",
        title="The effect of each input (PDP and ICE)",
        caption=(
            "Each thin line follows one row as that input alone changes (ICE). The bold line is "
            "their mean (the partial dependence), and the band spans their 10th to 90th "
            "percentiles. Lines that are not parallel show an interaction. Marks on the axis are "
            f"measured values; the lines also pass through recipes that nobody made.{cut}"
        ),
        numbers=Table(
            title=f"Partial dependence of {target.label}",
            headers=["Input", "Value", "Mean", "10th percentile", "90th percentile"],
            rows=rows,
        ),
        draw=partial(_draw_dependences, explanation, target, drawn),
    )


def input_panels(figure: Figure, inputs: Sequence[Column], y_label: str) -> list[Axes]:
    """A panel for each input, all on one vertical scale."""
    columns = 2 if len(inputs) == 4 else 3
    laid_out = panels(
        figure,
        len(inputs),
        columns=columns,
        height=1.7,
        top=0.1,
        bottom=0.9 if any(column.levels for column in inputs) else 0.6,
        gap=0.3,
        right=2.6 if len(inputs) == 1 else 0.15,
    )
    for position, axes in enumerate(laid_out):
        if position:
            axes.sharey(laid_out[0])
        if position % columns:
            axes.tick_params(labelleft=False)
        else:
            axes.set_ylabel(label(y_label, 28))
    return laid_out


def input_axis(axes: Axes, column: Column, grid: Floats) -> None:
    """Label the horizontal axis, and name a category's levels on it."""
    axes.set_xlabel(label(column.label, 32))
    if not column.levels:
        axes.locator_params("x", nbins=4)
        return
    named = grid[:: 1 + (len(grid) - 1) // _MOST_LEVELS_NAMED]
    names = [label(column.show(level), 15, lines=1) for level in named]
    slant: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(named, names, **(slant if len(names) * max(map(len, names)) > 28 else {}))
    axes.set_xlim(grid[0] - 0.5, grid[-1] + 0.5)


def _draw_dependences(
    explanation: Explanation, target: Column, drawn: list[int], figure: Figure
) -> None:
    inputs = [explanation.inputs[index] for index in drawn]
    laid_out = input_panels(figure, inputs, f"Predicted {target.label}")
    for axes, index, column in zip(laid_out, drawn, inputs, strict=True):
        marks = np.unique(explanation.X[:, index])
        marks = marks[sample_rows(len(marks), _MOST_MARKS)]
        _draw_dependence(axes, explanation.dependences[index], column, marks)


def _draw_dependence(axes: Axes, dependence: Dependence, column: Column, marks: Floats) -> None:
    grid, (low, high) = dependence.grid, dependence.band
    curves = np.unique(dependence.curves, axis=0)
    lines = [np.c_[grid, curve] for curve in curves[sample_rows(len(curves), _MOST_CURVES_DRAWN)]]
    axes.add_collection(LineCollection(lines, colors=GREY, linewidths=0.5, alpha=0.45))
    if column.levels:
        axes.vlines(grid, low, high, color=BLUE, alpha=0.2, linewidth=10)
        axes.plot(grid, dependence.mean, "o", color=BLUE, markersize=6)
    else:
        axes.fill_between(grid, low, high, color=BLUE, alpha=0.15, linewidth=0)
        axes.plot(grid, dependence.mean, color=BLUE, linewidth=2)
        floor = np.zeros_like(marks)
        axes.plot(marks, floor, "|", color=INK, mew=0.7, ms=9, transform=axes.get_xaxis_transform())
    input_axis(axes, column, grid)
