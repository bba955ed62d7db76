"""Contours of a regression with its runs on them: over two inputs, or over a mixture's triangle."""

from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hushfit._core.arrays import Flags, Floats, sample_rows
from hushfit._core.columns import Column
from hushfit._core.wording import listed, rounded
from hushfit.explain.regression import Analysis, Regression, StationaryPoint
from hushfit.explain.regression.stationary import centre_of
from hushfit.report.chart import Chart
from hushfit.report.table import Table, number
from hushfit.report.theme import GREY, INK, VERMILION, label, panels

_POINTS = 41
_MOST_INPUTS = 4
_MOST_RUNS = 300
_STAR: dict[str, Any] = {"marker": "*", "color": VERMILION, "ms": 11, "mec": "white", "mew": 0.5}
_CORNERS = np.array([[0.5, 0.75**0.5], [0.0, 0.0], [1.0, 0.0]])


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class _Map:
    """A slice through the centre of the runs."""

    inputs: tuple[int, ...]
    recipes: Floats
    """On a square grid, a row after another."""
    values: Floats
    runs: Floats
    in_slice: Flags


def surface_charts(analysis: Analysis, result: Column) -> list[Chart]:
    # The reduced model is the better map of a screening, or where it found a term of higher order.
    is_richer = not analysis.reduced.model.terms.keys() <= analysis.full.model.terms.keys()
    is_reduced = is_richer or analysis.reduced_by_effects
    point = None if is_reduced else analysis.stationary_point
    point = point if point and point.inside else None
    fit = analysis.reduced if is_reduced else analysis.full
    coding, which = fit.model.coding, f"the {'reduced' if is_reduced else 'full'} model"
    sway = _sway(fit)
    ranked = [k for k in np.argsort(-sway).tolist() if sway[k] and not coding.inputs[k].levels]
    free = sorted([k for k in ranked if k not in coding.shares][:_MOST_INPUTS])
    charts = []
    if len(shares := sorted([k for k in ranked if k in coding.shares][:3])) == 3:
        triangle = _triangle(fit, shares)
        caption = _caption(which, [triangle], fit, point)
        draw = partial(_draw_triangle, triangle, fit, point, result)
        charts.append(
            _chart("mixture-map", "The mixture's triangle", caption, [triangle], fit, draw)
        )
    if maps := [_square(fit, pair) for pair in combinations(free, 2)]:
        draw = partial(_draw_squares, maps, fit, point, result)
        charts.append(
            _chart("contours", "Contours", _caption(which, maps, fit, point), maps, fit, draw)
        )
    return charts


def _sway(fit: Regression) -> Floats:
    """How much each input's terms move the result over the runs, interactions included."""
    sway, spreads = np.zeros(fit.X.shape[1]), abs(fit.estimates) * fit.matrix.std(axis=0)
    for monomial, spread in zip(fit.model.monomials, spreads, strict=False):
        sway[[index for index, _ in monomial.factors]] += spread
    return sway


def _square(fit: Regression, pair: tuple[int, int]) -> _Map:
    coded = fit.model.coding.code(fit.X)[:, pair]
    steps = np.linspace(coded.min(axis=0), coded.max(axis=0), _POINTS).T
    return _slice(fit, pair, np.reshape(np.meshgrid(*steps), (2, -1)).T)


def _triangle(fit: Regression, shares: list[int]) -> _Map:
    """The grid covers only the blends within the range of the runs."""
    total = centre_of(fit)[shares].sum()
    most = fit.model.coding.code(fit.X)[:, shares].max(axis=0).clip(max=total)
    up, across = np.reshape(np.meshgrid(*[np.linspace(0, 1, _POINTS)] * 2), (2, -1))
    least = max(total - most[1:].sum(), 0)
    rest = total - least - up * (most[0] - least)
    lowest, highest = np.maximum(rest - most[2], 0), np.minimum(rest, most[1])
    second = lowest + across * (highest - lowest)
    return _slice(fit, tuple(shares), np.c_[total - rest, second, rest - second])


def _slice(fit: Regression, inputs: tuple[int, ...], coded: Floats) -> _Map:
    coding, centre = fit.model.coding, centre_of(fit)
    grid = np.tile(centre, (len(coded), 1))
    grid[:, inputs] = coded
    runs = np.unique(fit.X, axis=0)
    runs = runs[sample_rows(len(runs), _MOST_RUNS)]
    away = np.delete(abs(coding.code(runs) - centre), inputs, axis=1)
    return _Map(
        inputs=inputs,
        recipes=(recipes := coding.decode(grid)),
        values=fit.predict(recipes),
        runs=runs,
        in_slice=away.max(axis=1, initial=0) < 0.05,
    )


def _caption(which: str, maps: list[_Map], fit: Regression, point: StationaryPoint | None) -> str:
    caption = f"Of {which}. Filled dots are runs."
    if len(maps[0].inputs) < fit.X.shape[1]:
        caption = (
            f"Of {which}, with the other inputs at their centre. Filled dots are runs in that "
            "slice, and rings are runs at other settings."
        )
    caption += " The star is the stationary point." * bool(point)
    return f"{caption} Far from every run, the contours are a guess."


def _chart(
    name: str, title: str, caption: str, maps: list[_Map], fit: Regression, draw: partial[None]
) -> Chart:
    inputs = fit.model.coding.inputs
    shown = sorted({k for it in maps for k in it.inputs})
    rows = [
        (listed([inputs[k].name for k in it.inputs]), *row)
        for it in maps
        for row in np.c_[it.recipes[:, shown], it.values][::4].tolist()
    ]
    headers = ["Map", *(inputs[k].label for k in shown), "Fitted"]
    numbers = Table(title=title, headers=headers, rows=rows)
    return Chart(name=name, title=title, caption=caption, numbers=numbers, draw=draw)


def _draw_squares(
    maps: list[_Map], fit: Regression, point: StationaryPoint | None, result: Column, figure: Figure
) -> None:
    coding, levels = fit.model.coding, _levels(maps)
    height, right = (1.65, 0.15) if maps[1:] else (3.0, 2.9)
    laid_out = panels(figure, len(maps), height=height, right=right, bottom=0.6)
    for axes, it in zip(laid_out, maps, strict=True):
        _draw_map(axes, it, it.recipes[:, it.inputs], it.runs[:, it.inputs], levels)
        if point:
            axes.plot(*point.recipe[list(it.inputs)], **_STAR)
        for k, axis, scale in zip(
            it.inputs, (axes.xaxis, axes.yaxis), (axes.set_xscale, axes.set_yscale), strict=True
        ):
            axis.set_label_text(label(coding.inputs[k].label, 28))
            if coding.logarithms.get(k) == 0:
                scale("log")
                axis.set_major_formatter(lambda value, _: f"{value:g}")
                axis.set_minor_formatter(lambda value, _: "")
    laid_out[0].set_title(label(result.label, 60, lines=1))


def _draw_triangle(
    it: _Map, fit: Regression, point: StationaryPoint | None, result: Column, figure: Figure
) -> None:
    (axes,) = panels(figure, height=3.4, left=1.6, right=1.6, top=0.55, bottom=0.6)
    coding, shares = fit.model.coding, list(it.inputs)

    def placed(recipes: Floats) -> Floats:
        blends = coding.code(recipes)[:, shares]
        totals = blends.sum(axis=1, keepdims=True)
        return blends / np.where(totals > 1e-9, totals, np.nan) @ _CORNERS

    _draw_map(axes, it, placed(it.recipes), placed(it.runs), _levels([it]))
    axes.plot(*np.r_[_CORNERS, _CORNERS[:1]].T, color=GREY, linewidth=0.8, clip_on=False)
    if point:
        axes.plot(*placed(point.recipe[None])[0], **_STAR)
    reach = centre_of(fit)[shares].sum() * coding.unit[shares[0]]
    for side, k in enumerate(shares):
        # Each share's scale runs along the side that leads to its corner.
        corner, start, other = np.roll(_CORNERS, -side, axis=0)
        for part in np.linspace(0.2, 1, 5):
            tick, end = start + part * (corner - start), other + part * (corner - other)
            axes.plot(*np.c_[tick, end], color=GREY, linewidth=0.3, zorder=1.5)
            value = rounded(coding.centre[k] + part * reach)
            x, y = tick + 0.055 * (start - other)
            axes.text(x, y, value, ha="center", va="center", size=7)
        name = label(coding.inputs[k].label, 20)
        x, y = (start + corner) / 2 + 0.16 * ((start + corner) / 2 - other)
        axes.text(x, y, name, ha=("right", "center", "left")[side], va="center", weight="bold")
    axes.set(aspect="equal", xlim=(0, 1), ylim=(0, _CORNERS[0, 1]))
    axes.set_axis_off()
    figure.suptitle(label(result.label, 60, lines=1), x=0.1, ha="left", size=8.5, weight="bold")


def _draw_map(axes: Axes, it: _Map, places: Floats, runs: Floats, levels: Floats) -> None:
    side = round(len(places) ** 0.5)
    x, y, z = np.c_[places, it.values].T.reshape(3, side, side)
    axes.contourf(x, y, z, levels, cmap="Blues", vmax=levels[-1] + 0.6 * np.ptp(levels))
    if np.min(z) < levels[-2] and np.max(z) > levels[1]:
        lines = axes.contour(x, y, z, levels, colors=INK, linewidths=0.4, linestyles="solid")
        axes.clabel(lines, fmt=lambda value: number(value, ".6g"), fontsize=6.5)
    for chosen, fill in ((~it.in_slice, "none"), (it.in_slice, INK)):
        axes.plot(*runs[chosen].T, "o", mec=INK, mfc=fill, mew=0.8, clip_on=False, zorder=3)
    axes.grid(False)


def _levels(maps: list[_Map]) -> Floats:
    values = np.concatenate([it.values for it in maps])
    return np.asarray(MaxNLocator(10).tick_values(np.min(values), np.max(values)))
