"""Figures 12 to 15: the Pareto front, its equations and their robustness."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from hushfit._core.arrays import Floats
from hushfit.formula.printing import to_text
from hushfit.report.chart import Chart
from hushfit.report.study.measures import MARKERS, defined_panels, score_table
from hushfit.report.table import Table, number, score_headings
from hushfit.report.theme import (
    GREEN,
    GREY,
    INK,
    PALETTE,
    RULE,
    VERMILION,
    WIDTH,
    label,
    legend_above,
    panels,
)
from hushfit.study import Study
from hushfit.study.multigene import Candidate
from hushfit.study.split import TEST

_LINE = 0.15
"""Inches from one line of an equation to the next."""
_MOST_MODELS_DRAWN = 5000
_EXACT = 1e-12


def pareto_front(study: Study) -> Chart:
    search = study.multigene
    points = np.c_[search.complexity, search.unexplained.clip(_EXACT)]
    front = [model.id - 1 for model in search.front]
    valid = np.isfinite(search.unexplained)
    others = np.unique(points[valid], axis=0)[:_MOST_MODELS_DRAWN]
    return Chart(
        name="figure-12-pareto-front",
        title="Accuracy against complexity",
        caption=(
            f"The {valid.sum()} valid equations in the final populations, with at most "
            f"{search.size.genes} genes of depth {search.size.depth}. On the front, no other is "
            "both simpler and more accurate. Complexity sums the node counts of all subtrees."
        ),
        numbers=Table(
            title="The final populations",
            headers=["ID", "Complexity", "1 − training R²", "On the front"],
            rows=[
                (k + 1, int(search.complexity[k]), error, "yes" if k in front else "no")
                for k, error in enumerate(search.unexplained.tolist())
            ],
        ),
        draw=partial(
            _draw_front, others, points[front], points[search.final.id - 1], search.final.id
        ),
    )


def listed_models(study: Study) -> list[tuple[Candidate, str]]:
    """The front and a picked model, the most accurate first, each with its standing."""
    search = study.multigene
    models = {model.id: model for model in (*reversed(search.front), *search.shortlist)}
    standing = {model.id: "shortlist" for model in search.shortlist} | {search.final.id: "final"}
    return [(model, standing.get(model.id, "")) for model in models.values()]


def front_equations(study: Study) -> Chart:
    models = listed_models(study)
    lines = [
        (
            [str(model.id), number(model.training_r2, ".4f"), str(model.complexity)],
            label(to_text(model.formula, 3).partition("\n")[0], 86, lines=8),
            standing,
        )
        for model, standing in models
    ]
    title = "The equations on the Pareto front"
    return Chart(
        name="figure-13-front-equations",
        title=title,
        caption=(
            "A prime marks an input scaled to 0–1 over the training rows. Numbers are rounded to "
            "three digits; the workbook has them whole. A redundant gene counts toward complexity "
            "but is not printed. Pick another equation by its ID to make it the final one."
        ),
        numbers=Table(
            title=title,
            headers=["ID", "Training R²", "Test R²", "Complexity", "Standing", "Equation"],
            rows=[
                (
                    model.id,
                    model.training_r2,
                    model.contender.scores[TEST].r2,
                    model.complexity,
                    standing,
                    to_text(model.formula),
                )
                for model, standing in models
            ],
        ),
        draw=partial(_draw_equations, lines),
    )


def shortlist_scores(study: Study) -> Chart:
    models, target = study.multigene.shortlist, study.dataset.target
    scores = np.array([list(map(astuple, model.contender.scores.values())) for model in models])
    title = "The shortlist on the four data sets"
    rows = [((m.id, name), on_set) for m in models for name, on_set in m.contender.scores.items()]
    sets = list(study.partition.sets)
    return Chart(
        name="figure-14-shortlist",
        title=title,
        caption="The closer together an equation’s four marks, the more robust it counts as.",
        numbers=score_table(title, target, ["ID", "Data set"], rows),
        draw=partial(
            _draw_shortlist, scores, [str(m.id) for m in models], sets, score_headings(target.unit)
        ),
    )


def robustness(study: Study) -> Chart:
    search = study.multigene
    ids = [model.id for model in search.shortlist]
    measures = ["R²", "RMSE", "MAE", "MAPE"]
    names = [f"ID {k} (final)" if k == search.final.id else f"ID {k}" for k in ids]
    return Chart(
        name="figure-15-robustness",
        title="Robustness of the shortlist",
        caption=(
            "Each part is a measure’s standard deviation over the four data sets, divided by the "
            "shortlist’s mean of it. The lowest sum is the most robust."
        ),
        numbers=Table(
            title="Robustness scores",
            headers=["ID", *measures, "Sum"],
            rows=[(k, *terms, sum(terms)) for k, terms in zip(ids, search.robustness, strict=True)],
        ),
        draw=partial(_draw_robustness, search.robustness, names, measures),
    )


def _draw_front(
    others: Floats, front: Floats, final: Floats, final_id: int, figure: Figure
) -> None:
    (axes,) = panels(figure, height=2.6)
    axes.plot(*others.T, "o", color=GREY, markersize=2.5, mew=0, alpha=0.5, label="Equation")
    axes.plot(*front.T, "o-", color=GREEN, lw=0.8, drawstyle="steps-post", label="Pareto front")
    axes.plot(*final, "D", color=VERMILION, markersize=6, label=f"Final: ID {final_id}")
    axes.set(yscale="log", xlabel="Complexity (nodes)", ylabel="1 − R² on the training rows")
    decades = np.log10(others[:, 1].max() / others[:, 1].min())
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if decades < 3 else (1,)))
    axes.yaxis.set_major_formatter("{x:.3g}")
    axes.yaxis.set_minor_locator(NullLocator())
    legend_above(axes)


def _draw_equations(lines: Sequence[tuple[list[str], str, str]], figure: Figure) -> None:
    rows = [(["ID", "R²", "Complexity"], "Equation", "heading"), *lines]
    tops = np.cumsum([0.05, *(_LINE * (text.count("\n") + 1.5) for _, text, _ in rows)])
    figure.set_size_inches(WIDTH, tops[-1] + 0.05)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(tops[-1] + 0.05, 0))
    axes.set_axis_off()
    axes.hlines(tops[1:], 0.05, WIDTH - 0.05, color=RULE, linewidth=0.6)
    for top, (values, equation, standing) in zip(tops, rows, strict=False):
        colour = VERMILION if standing in ("final", "shortlist") else INK
        weight = "bold" if standing in ("final", "heading") else "normal"
        for x, text in zip((0.1, 0.5, 1.0), values, strict=True):
            axes.text(x, top + 0.05, text, va="top", size=7, color=colour, weight=weight)
        axes.text(1.75, top + 0.05, equation, va="top", size=7, linespacing=1.4, weight=weight)


def _draw_shortlist(
    scores: Floats, ids: Sequence[str], sets: Sequence[str], names: Sequence[str], figure: Figure
) -> None:
    laid_out = defined_panels(figure, scores, height=1.45, left=0.85, right=0.05)
    places = np.arange(len(ids))
    for measure, axes in laid_out.items():
        values = scores[..., measure]
        axes.vlines(places, values.min(axis=1), values.max(axis=1), color=GREY, linewidth=0.8)
        for position, name in enumerate(sets):
            marks = values[:, position]
            axes.plot(places, marks, MARKERS[position], color=PALETTE[position], label=name, mew=0)
        axes.set_xticks(places, ids)
        axes.xaxis.grid(False)
        axes.set(xlabel="Equation ID", ylabel=label(names[measure], 24))
        axes.set_xlim(-0.5, len(ids) - 0.5)
    legend_above(next(iter(laid_out.values())))


def _draw_robustness(
    terms: Floats, names: Sequence[str], measures: Sequence[str], figure: Figure
) -> None:
    (axes,) = panels(figure, height=0.26 * len(names) + 0.15, left=1.05)
    places, starts = np.arange(len(names)), terms.cumsum(axis=1) - terms
    for position, measure in enumerate(measures):
        widths, left = terms[:, position], starts[:, position]
        bars = axes.barh(places, widths, 0.65, left, label=measure, ec="white", linewidth=0.6)
    axes.bar_label(bars, [f"{total:.2f}" for total in terms.sum(axis=1)], padding=3)
    axes.set(xlim=(0, 1.1 * terms.sum(axis=1).max() or 1), ylim=(len(names) - 0.5, -0.5))
    axes.set_yticks(places, names)
    axes.set_xlabel("Robustness score (dimensionless; lower is more robust)")
    axes.yaxis.grid(False)
    legend_above(axes)
