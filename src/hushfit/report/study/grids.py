"""Figures 8 to 11: the searches over splits and settings."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from scipy.stats import rankdata

from hushfit._core.arrays import Floats
from hushfit.report.chart import Chart
from hushfit.report.study.measures import MARKERS, defined_panels, score_table
from hushfit.report.table import Table, number, score_headings
from hushfit.report.theme import BLUE, GREY, PALETTE, SKY, VERMILION, label, legend_above, panels
from hushfit.study import Study
from hushfit.validation import Scores

_SHADES = LinearSegmentedColormap.from_list("rank", [SKY, "white"])


@dataclass(frozen=True, slots=True, eq=False)
class _Plane:
    """Test scores over two settings: `scores` has shape (ys, xs, measures)."""

    xs: list[float]
    ys: list[float]
    scores: Floats
    chosen: tuple[int, int]

    @classmethod
    def of(cls, grid: Mapping[Any, Scores], chosen: tuple[float, float]) -> "_Plane":
        xs, ys = (sorted(set(values)) for values in zip(*grid, strict=True))
        scores = np.array([[astuple(grid[x, y]) for x in xs] for y in ys])
        return cls(xs, ys, scores, (xs.index(chosen[0]), ys.index(chosen[1])))


def split_search(study: Study) -> Chart:
    search = study.split
    rows = [(c.split, c.clusters, c.neighbours, c.score) for c in search.configurations]
    points = np.array([(split, score) for split, *_, score in rows])
    return Chart(
        name="figure-08-split-search",
        title="The search for a representative split",
        caption=(
            f"Each of the {len(rows)} dots is a split with its SMOTE settings, if any. Its score "
            "sums 1 − p for the three tests and |d| over the rows of table 2; the lowest is kept."
        ),
        numbers=Table(
            title="The score of every configuration",
            headers=["Split", "Clusters", "Neighbours", "Score"],
            rows=rows,
        ),
        draw=partial(_draw_splits, points),
    )


def forest_grid(study: Study) -> Chart:
    grid, target = study.forests.grid, study.dataset.target
    plane = _Plane.of(grid, study.forests.chosen["forest"])
    title = "TreeBagger and random forests on the test rows"
    return Chart(
        name="figure-09-forest-grid",
        title=title,
        caption=(
            f"Each point is a forest of {study.settings.forest.trees} trees; mtry is the number "
            "of inputs tried at each split. The ring marks the lowest RMSE."
        ),
        numbers=score_table(title, target, ["mtry", "Leaf size"], grid.items()),
        draw=partial(_draw_forests, plane, score_headings(target.unit)),
    )


def boosting_grid(study: Study) -> Chart:
    grid, target = study.boosted.grid, study.dataset.target
    best = study.boosted.chosen["boosting"]
    at_best = {point[:2]: scores for point, scores in grid.items() if point.trees == best.trees}
    title = "LSBoost on the test rows"
    labels = ("Learning rate", "Most splits in a tree")
    return Chart(
        name="figure-10-boosting-grid",
        title=title,
        caption=(
            f"With {best.trees} trees, the length that gave the lowest RMSE (framed). Darker cells "
            "rank better. Boosting starts from zero, so a very slow rate falls short."
        ),
        numbers=score_table(title, target, [*labels, "Trees"], grid.items()),
        draw=partial(
            _draw_heat_maps, _Plane.of(at_best, best[:2]), score_headings(target.unit), labels
        ),
    )


def multigene_grid(study: Study) -> Chart:
    grid, target = study.multigene.grid, study.dataset.target
    title = "The multigene search on the test rows"
    labels = ("Most genes", "Greatest depth")
    return Chart(
        name="figure-11-multigene-grid",
        title=title,
        caption=(
            "Each cell scores the equation with the lowest training error. Darker cells rank "
            "better, and the lowest RMSE is framed. A dash marks an equation that has no finite "
            "value on some test row."
        ),
        numbers=score_table(title, target, labels, grid.items()),
        draw=partial(
            _draw_heat_maps,
            _Plane.of(grid, study.multigene.size),
            score_headings(target.unit),
            labels,
        ),
    )


def _draw_splits(points: Floats, figure: Figure) -> None:
    (axes,) = panels(figure, height=2.0)
    split, score = points[points[:, 1].argmin()]
    axes.plot(*points.T, "o", color=BLUE, markersize=2.5, mew=0, alpha=0.6, label="Configuration")
    axes.plot(split, score, "D", color=VERMILION, label=f"Chosen: split {split:.0f}")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=(1, 2, 5)))
    # A column that is constant on both sides, at different values, has a boundless d.
    axes.set_ylim(0, 1.05 * min(points[:, 1].max(), 10 * score) or 1)
    axes.set(xlabel="Split number", ylabel="Score (lower is more alike)")
    legend_above(axes)


def _draw_forests(plane: _Plane, names: Sequence[str], figure: Figure) -> None:
    laid_out = defined_panels(figure, plane.scores, height=1.45, left=0.85, right=0.05)
    column, row = plane.chosen
    for measure, axes in laid_out.items():
        for position, mtry in enumerate(plane.xs):
            values = plane.scores[:, position, measure]
            marker, colour = MARKERS[position % len(MARKERS)], PALETTE[position % len(PALETTE)]
            axes.plot(plane.ys, values, marker=marker, color=colour, ms=3.5, label=f"mtry {mtry}")
        best = plane.scores[row, column, measure]
        axes.plot(plane.ys[row], best, "o", mfc="none", mec=GREY, mew=1.2, ms=10, clip_on=False)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.set(xlabel="Least leaf size (rows)", ylabel=label(names[measure], 24))
    legend_above(next(iter(laid_out.values())))


def _draw_heat_maps(
    plane: _Plane, names: Sequence[str], labels: tuple[str, str], figure: Figure
) -> None:
    height = 0.26 * len(plane.ys) + 0.2
    laid_out = defined_panels(figure, plane.scores, height=height, left=0.55, right=0.05)
    for measure, axes in laid_out.items():
        _draw_heat_map(axes, plane, measure)
        axes.set(title=label(names[measure], 40, lines=1), xlabel=labels[0], ylabel=labels[1])


def _draw_heat_map(axes: Axes, plane: _Plane, measure: int) -> None:
    values = plane.scores[..., measure]
    ranks = rankdata(values if measure else -values, nan_policy="omit").reshape(values.shape)
    edges = [np.arange(count + 1) - 0.5 for count in reversed(values.shape)]
    axes.pcolormesh(*edges, ranks, cmap=_SHADES, edgecolors="white", linewidth=0.8)
    for (row, column), value in np.ndenumerate(values):
        text = number(value, "" if 0.01 <= abs(value) < 1e5 else ".2g")
        axes.text(column, row, text, ha="center", va="center", size=6.5)
    corner = (plane.chosen[0] - 0.5, plane.chosen[1] - 0.5)
    axes.add_patch(Rectangle(corner, 1, 1, fill=False, ec=VERMILION, lw=1.5, clip_on=False))
    axes.set_xticks(range(len(plane.xs)), [f"{x:g}" for x in plane.xs])
    axes.set_yticks(range(len(plane.ys)), [f"{y:g}" for y in plane.ys])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.grid(False)
