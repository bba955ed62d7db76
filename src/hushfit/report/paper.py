"""A fit as pieces for a paper: each figure as a file, a workbook of the numbers, and LaTeX."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hushfit.explain.levels import level_curves
from hushfit.fitting import FitResult
from hushfit.report import certainty, fit_tables, fit_text
from hushfit.report.analysis import tables as analysis_tables
from hushfit.report.chart import Chart
from hushfit.report.curves import level_chart
from hushfit.report.latex import equation_with_legend, latex_document
from hushfit.report.table import Table
from hushfit.report.workbook import to_workbook

_MOST_INPUTS_DRAWN = 8


def paper_files(result: FitResult, charts: Sequence[Sequence[Chart]]) -> dict[str, str | bytes]:
    """By their paths within a folder. `charts` are those of each result's report."""
    files: dict[str, str | bytes] = {}
    sheets: dict[str, Table] = {}
    figures: list[Chart] = []
    for position, (own, in_report) in enumerate(zip(result.results, charts, strict=True), start=1):
        for name, table in _tables(own).items():
            title = f"{own.dataset.target.name}: {table.title}"
            sheets[f"{name} {position}" if result.others else name] = replace(table, title=title)
        figures += [*in_report, *_level_charts(own)]
    for number, chart in enumerate(figures, start=1):
        stem = f"figures/figure-{number:02}-{chart.name}"
        files |= {f"{stem}.svg": chart.svg, f"{stem}.png": chart.png}
        caption = f"{chart.title}. {chart.caption}"
        sheets[f"Figure {number}"] = replace(chart.numbers, note=caption)
    equations = [
        equation_with_legend(fit_text.for_display(own), own.dataset.X, own.dataset.y)
        for own in result.results
    ]
    return files | {"tables.xlsx": to_workbook(sheets), "formula.tex": latex_document(equations)}


def _tables(result: FitResult) -> dict[str, Table]:
    return {
        "Constants": certainty.constant_table(result, exact=True),
        "Errors": fit_tables.score_table(result),
        "Recurrence": certainty.recurrence_table(result.certainty),
        "Ranges": fit_tables.range_table(result.dataset, result.formula),
        "Specimens": fit_tables.specimen_table(result, most=len(result.folds)),
        **(analysis_tables.sheets(result.analysis, result.dataset) if result.analysis else {}),
    }


def _level_charts(result: FitResult) -> Iterator[Chart]:
    data, explanation = result.dataset, result.explanation
    ranked = np.argsort(-explanation.shapley.importance, kind="stable").tolist()
    used = [k for k in ranked if not explanation.dependences[k].is_flat][:_MOST_INPUTS_DRAWN]
    for index in used if used[1:] else ():
        others = [k for k in used if k != index]
        other, curves = level_curves(
            result.model.evaluate, data.X, data.y, data.inputs, index, others
        )
        chart = level_chart(curves, data.inputs[index], data.inputs[other], data.target)
        yield replace(chart, name=f"against-input-{index + 1}")
