"""The tables of a fit, for its report and for the terminal."""

from dataclasses import astuple, replace

import numpy as np
from markupsafe import Markup

from hushfit._core.columns import Column
from hushfit.fitting import Contender, FitResult, Size
from hushfit.formula import Formula
from hushfit.formula.printing import to_mathml
from hushfit.report.table import Cell, Table, number, score_headings, spec_near, with_unit
from hushfit.tables import Dataset

_MOST_SPECIMENS = 400
_MOST_INPUTS_LISTED = 5


def overview_table(result: FitResult) -> Table:
    def cells(own: FitResult) -> list[Cell]:
        data, scores = own.dataset, own.chosen.scores
        skill = "Yes" if own.has_skill else "Not clearly"
        return [data.target.label, len(data.y), scores.rmse, scores.r2, skill]

    return Table(
        title="Each result, on held-out specimens",
        headers=["Result", "Rows", "RMSE", "R²", "Better than the mean"],
        rows=list(map(cells, result.results)),
        formats={2: ".3g", 3: ".3f"},
    )


def score_table(result: FitResult) -> Table:
    unit, spec = result.dataset.target.unit, spec_near(result.chosen.scores.rmse)
    rivals = result.held_out.values()
    notes = {rival.title: rival.note for rival in rivals if rival.note} | result.not_run
    return Table(
        title="Error on held-out specimens",
        headers=["Model", *score_headings(unit)],
        rows=[(rival.title, *astuple(rival.scores)) for rival in rivals],
        formats={1: ".3f", 2: spec, 3: spec, 4: ".1f"},
        marked=frozenset({0}),
        note=" ".join(f"{title}: {note}." for title, note in notes.items()),
    )


def comparison_table(result: FitResult) -> Table:
    """`score_table`, with each baseline's distance from the formula."""
    scores = score_table(result)

    def distance(rival: Contender) -> str:
        lower, upper = (number(end, f"+{scores.formats[2]}") for end in astuple(rival.gap)[1:3])
        return "" if rival is result.chosen else f"{lower} to {upper}"

    rivals = result.held_out.values()
    return replace(
        scores,
        headers=[*scores.headers, with_unit("Extra RMSE", result.dataset.target.unit)],
        rows=[(*row, distance(rival)) for row, rival in zip(scores.rows, rivals, strict=True)],
    )


def size_table(result: FitResult) -> Table:
    rmse = result.chosen.scores.rmse
    sizes = [*result.shorter, Size(formula=result.formula, rmse=rmse)]

    def change(size: Size) -> float | None:
        return 100 * (size.rmse / rmse - 1) if rmse else None

    return Table(
        title="What a shorter formula costs",
        headers=[
            "No.",
            "Formula",
            "Constants",
            with_unit("RMSE", result.dataset.target.unit),
            "Change (%)",
        ],
        rows=[
            (
                name,
                Markup(to_mathml(size.formula, 6)),
                size.formula.constants,
                size.rmse,
                change(size),
            )
            for name, size in zip([*map(str, range(1, len(sizes))), ""], sizes, strict=True)
        ],
        formats={3: spec_near(rmse), 4: "+.0f"},
        marked=frozenset({len(result.shorter)}),
    )


def range_table(dataset: Dataset, formula: Formula) -> Table:
    X, edges = dataset.X, formula.working_range

    def between(column: Column, low: float, high: float) -> str:
        ends = f"{column.show(low)} to {column.show(high)}"
        return ", ".join(column.levels) or ends

    return Table(
        title="Where the formula applies",
        headers=["Input", "Measured", "Working range"],
        rows=[
            (column.label, between(column, values.min(), values.max()), between(column, *ends))
            for column, values, *ends in zip(
                dataset.inputs, X.T, edges.lower, edges.upper, strict=True
            )
        ],
    )


def specimen_table(result: FitResult, most: int = _MOST_SPECIMENS) -> Table:
    data, predicted = result.dataset, result.chosen.predicted
    errors = data.y - predicted
    worst_first = np.argsort(-np.nan_to_num(np.abs(errors), nan=np.inf), kind="stable")
    is_cut = len(errors) > most
    rows = worst_first[: most // 4] if is_cut else np.arange(len(errors))
    inputs = data.inputs if len(data.inputs) <= _MOST_INPUTS_LISTED else ()

    def cells(row: int) -> list[Cell]:
        recipe = [c.show(x) if c.levels else x for c, x in zip(inputs, data.X[row], strict=False)]
        flag = "outlier" if result.outliers[row] else "no number" if np.isnan(errors[row]) else ""
        return [data.specimens[row], data.y[row], predicted[row], errors[row], flag, *recipe]

    results = [with_unit(name, data.target.unit) for name in ("Measured", "Predicted", "Error")]
    spec = spec_near(10 * result.chosen.scores.rmse)
    return Table(
        title=f"The {len(rows)} worst of {len(errors):,} rows" if is_cut else "Every specimen",
        headers=["Specimen", *results, "Flag", *(column.label for column in inputs)],
        rows=[cells(row) for row in rows],
        formats={2: spec, 3: f"+{spec}"},
        marked=frozenset(np.flatnonzero(result.outliers[rows]).tolist()),
        note=(
            "Each prediction comes from the fit that left the specimen out. "
            "The error is measured minus predicted."
        ),
    )
