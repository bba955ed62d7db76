"""The figures of a design."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, NullFormatter

from hushfit._core.wording import listed
from hushfit.design.history import Milestone
from hushfit.design.overlay import Overlay, Plane
from hushfit.design.recipes import Design
from hushfit.report.chart import Chart
from hushfit.report.design_tables import chance_table, history_table, results_table
from hushfit.report.table import Table
from hushfit.report.theme import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    SKY,
    VERMILION,
    label,
    legend_above,
    panels,
)

_MOST_INPUTS, _MOST_RESULTS = 4, 6
_PALE_GREEN, _GREEN = "#e0f2ea", "#9bd6bd"


def map_chart(overlay: Overlay) -> Chart | None:
    if (plane := overlay.plane()) is None:
        return None
    inputs = overlay.problem.space.inputs
    kept = [
        f"{inputs[at].name} at {inputs[at].show(overlay.recipe[at])}"
        for at in overlay.inputs
        if at not in (plane.across, plane.up)
    ]
    x, y = (grid.ravel().tolist() for grid in np.meshgrid(plane.x, plane.y))
    return Chart(
        name="where-limits-hold",
        title="Where every limit holds",
        caption=(
            "A coloured line is where that result is expected to be at its limit."
            + " Dotted lines are equal costs." * (plane.cost is not None)
            + " Hatched recipes are not allowed, or have no specimen near them."
            + (f" The map keeps {listed(kept)}." if kept else "")
        ),
        numbers=Table(
            title="The chance of passing",
            headers=[inputs[plane.across].label, inputs[plane.up].label, "Chance"],
            rows=list(zip(x, y, plane.chance.ravel().tolist(), strict=True)),
        ),
        draw=partial(_draw_map, overlay, plane),
    )


def profile_chart(best: Design, overlay: Overlay) -> Chart | None:
    if not overlay.inputs:
        return None
    return Chart(
        name="all-results",
        title="Each result as one input changes",
        caption=(
            f"The other inputs stay as in the recipe, which is the dot. Bands are the formulas' "
            f"{best.level * 100:g}% intervals, and dashed lines the limits."
        ),
        numbers=results_table(best),
        draw=partial(_draw_profiles, best, overlay),
    )


def chance_chart(best: Design) -> Chart | None:
    if not best.by_chance[1:]:
        return None
    return Chart(
        name="cost-and-chance",
        title="What a surer recipe costs",
        caption="Each dot is the best recipe that has that chance of meeting every limit.",
        numbers=chance_table(best),
        draw=partial(_draw_chances, best),
    )


def history_chart(history: Sequence[Milestone], cost_label: str | None) -> Chart | None:
    if not (cost_label and history[1:] and history[-1].best):
        return None
    return Chart(
        name="batch-by-batch",
        title="The best specimen that has passed",
        caption="By its measured results. Specimens that hushfit did not name count as batch 1.",
        numbers=history_table(history, cost_label),
        draw=partial(_draw_history, history, cost_label),
    )


def _draw_map(overlay: Overlay, plane: Plane, figure: Figure) -> None:
    (axes,) = panels(figure, height=3.8, left=0.85, right=1.9, top=0.1)
    problem, level = overlay.problem, overlay.problem.level
    axes.grid(visible=False)
    axes.patch.set(hatch="////", edgecolor="#d5dae0")
    steps = [-1, *sorted({min(0.5, level / 2 + 0.1), level}), 2]
    shades = ["white", *[_PALE_GREEN] * (len(steps) - 3), _GREEN]
    axes.contourf(plane.x, plane.y, plane.chance, steps, colors=shades)
    for least, shade in zip(steps[-2:0:-1], shades[:0:-1], strict=True):
        axes.fill([], [], color=shade, label=f"Chance of {least:.0%} or more")
    if plane.cost is not None and np.nanmax(plane.cost) > np.nanmin(plane.cost):
        costs = axes.contour(
            plane.x, plane.y, plane.cost, 6, colors=GREY, linewidths=0.7, linestyles="dotted"
        )
        axes.clabel(costs, fontsize=7, fmt="%g")
    colours = cycle((BLUE, VERMILION, ORANGE, PURPLE, SKY))
    for (at, expected), colour in zip(plane.expected.items(), colours, strict=False):
        result = problem.results[at]
        if limits := [
            end for end in result.ends if np.nanmin(expected) < end < np.nanmax(expected)
        ]:
            axes.contour(plane.x, plane.y, expected, limits, colors=colour, linestyles="solid")
            name = f"{result.view.model.target.name} {result.target}"
            axes.plot([], [], color=colour, label=label(name, 24, lines=3))
    here = overlay.recipe[[plane.across]], overlay.recipe[[plane.up]]
    axes.plot(*here, "o", color=INK, markersize=7, clip_on=False, zorder=5, label="The recipe")
    inputs = problem.space.inputs
    axes.set(xlabel=label(inputs[plane.across].label, 70), ylabel=label(inputs[plane.up].label, 55))
    _scale(axes, "x", overlay, plane.across)
    _scale(axes, "y", overlay, plane.up)
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0)


def _draw_profiles(best: Design, overlay: Overlay, figure: Figure) -> None:
    problem, shown = overlay.problem, sorted(overlay.inputs[:_MOST_INPUTS])
    results = list(dict.fromkeys([*problem.asked, *range(len(problem.results))]))[:_MOST_RESULTS]
    layout = {"height": 1.2, "left": 0.85, "top": 0.05, "bottom": 0.5, "gap": 0.2}
    grid = iter(panels(figure, len(results) * len(shown), columns=len(shown), **layout))
    for result in results:
        verdict, row = best.verdicts[result], [next(grid) for _ in shown]
        for axes, index in zip(row, shown, strict=True):
            effect, column = overlay.effect(result, index), problem.space.inputs[index]
            if problem.space.allowed[index].levels:
                axes.vlines(effect.values, effect.lower, effect.upper, SKY, linewidth=5, alpha=0.5)
                axes.plot(effect.values, effect.predicted, "_", color=BLUE, markersize=10)
                axes.set_xticks(effect.values, [label(column.show(v), 9) for v in effect.values])
                axes.margins(x=0.2)
            else:
                axes.fill_between(effect.values, effect.lower, effect.upper, fc=SKY, alpha=0.3)
                axes.plot(effect.values, effect.predicted, color=BLUE)
                axes.locator_params(axis="x", nbins=4)
                _scale(axes, "x", overlay, index)
            for limit in filter(np.isfinite, verdict.target.ends):
                axes.axhline(limit, color=VERMILION, linestyle="--", linewidth=1)
            axes.plot(overlay.recipe[index], verdict.estimate.predicted, "o", color=INK)
            axes.set_xlabel(label(column.label, 26, lines=1))
        ends = np.array([axes.get_ylim() for axes in row])
        for axes in row:
            axes.set_ylim(ends.min(), ends.max())
            axes.tick_params(labelleft=axes is row[0])
        row[0].set_ylabel(label(verdict.result.label, 20))


def _draw_chances(best: Design, figure: Figure) -> None:
    (axes,) = panels(figure, height=2.2, left=0.85)
    points = sorted((100 * (it.chance or 0), it.cost) for it in best.by_chance)
    axes.plot(*zip(*points, strict=True), "o-", color=BLUE, label="Best recipe")
    axes.axvline(100 * best.level, color=VERMILION, linestyle="--", linewidth=1, label="Asked for")
    axes.set(xlabel="Chance of passing (%)", ylabel=label(best.cost_heading, 36))
    legend_above(axes)


def _draw_history(history: Sequence[Milestone], cost_label: str, figure: Figure) -> None:
    (axes,) = panels(figure, height=2.0, left=0.85)
    places = range(len(history))
    costs = [np.nan if it.cost is None else it.cost for it in history]
    axes.plot(places, costs, "o-", color=BLUE)
    for place, step, before in zip(places, history, [None, *history], strict=False):
        if step.best and step.best != (before and before.best):
            name = label(step.best, 14, lines=1)
            axes.annotate(name, (place, costs[place]), (5, 5), textcoords="offset points")
    axes.set_xticks(places, [str(it.batch) for it in history])
    axes.set(xlim=(-0.4, len(history) - 0.5), xlabel="After batch", ylabel=label(cost_label, 32))
    axes.margins(y=0.2)


def _scale(axes: Axes, name: str, overlay: Overlay, index: int) -> None:
    if overlay.cuts.space.allowed[index].logarithmic:
        axes.set(**{f"{name}scale": "log"})
        axis = axes.xaxis if name == "x" else axes.yaxis
        axis.set(major_formatter=FormatStrFormatter("%g"), minor_formatter=NullFormatter())
