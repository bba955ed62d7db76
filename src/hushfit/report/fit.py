"""The report of a fit, and the folder that holds it with the model."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from markupsafe import Markup

from hushfit._core.files import MODEL_FILE, write_run
from hushfit.fitting import FitResult, verdicts
from hushfit.formula.printing import legend, to_mathml
from hushfit.model import to_json
from hushfit.report import certainty, fit_tables, fit_text
from hushfit.report.acoustics.diagnosis import mass_law_section
from hushfit.report.analysis import analysis_section
from hushfit.report.chart import Chart
from hushfit.report.curves import effect_chart
from hushfit.report.effects import effects
from hushfit.report.folder import REPORT_FILE
from hushfit.report.page import render, with_own_ids
from hushfit.report.residuals import Series, parity_chart, residuals
from hushfit.report.table import NO_NUMBER, number, quantity


def write_fit(
    result: FitResult, folder: Path, *, inputs: Iterable[Path] = (), figures: bool = False
) -> Path | None:
    """Write the model and its report, never over `inputs`; with `figures`, pieces for a paper.

    A different model that is already in `folder` is kept. Returns where.
    """
    parts = list(map(_sections, result.results))
    contents = {MODEL_FILE: to_json(result.model), REPORT_FILE: _page(result, parts)}
    if not figures:
        return write_run(folder, contents, inputs=inputs)
    from hushfit.report.paper import paper_files  # openpyxl is slow to import.

    pieces = paper_files(result, [charts for _, charts in parts])
    return write_run(folder, pieces | contents, inputs=inputs)


def fit_report(result: FitResult) -> str:
    """One HTML file that needs no network, with each result's sections in turn."""
    return _page(result, list(map(_sections, result.results)))


def _page(result: FitResult, sections: Sequence[tuple[str, list[Chart]]]) -> str:
    labels = [it.dataset.target.label for it in result.results]
    parts = [with_own_ids(html, number) for number, (html, _) in enumerate(sections)]
    return render(
        "fit.html",
        dataset=result.dataset,
        links=[(f"result-{number}", label) for number, label in enumerate(labels, start=1)],
        overview=fit_tables.overview_table(result),
        parts=list(zip(labels, parts, strict=True)),
    )


def _sections(result: FitResult) -> tuple[str, list[Chart]]:
    """One result's part of the page, and the figures in it."""
    data, diagnosis = result.dataset, result.diagnosis
    held_out = Series("Held out", data.y, result.chosen.predicted, result.outliers)
    fitted = Series("Fitted to all rows", data.y, result.model.evaluate(data.X))
    caption = (
        "On the left, each specimen is predicted by a formula that was found without it: this is "
        "what to expect of new specimens. On the right, the final formula meets the rows that it "
        "was fitted to, which flatters it. A perfect prediction lies on the line."
    ) + (" Rings mark the outliers." if result.outliers.any() else "")
    shown = fit_text.for_display(result)
    is_exact = shown == result.formula
    directions = list(zip(data.columns, result.settings.directions(data), strict=True))
    parity = parity_chart([held_out, fitted], data.target, caption)
    drivers = effects(result.explanation, data.target)
    curves = effect_chart(result.certainty.curves, data.target) if result.certainty.curves else None
    errors = residuals([held_out, fitted], data.target)
    physics = diagnosis and mass_law_section(diagnosis)
    analysis = analysis_section(result.analysis, data) if result.analysis else None
    html = render(
        "fit_result.html",
        result=result,
        dataset=data,
        settings=result.settings,
        tables=fit_tables,
        text=fit_text,
        headline=_headline(result),
        verdicts=verdicts(result),
        equation=Markup(to_mathml(shown, None if is_exact else fit_text.DISPLAY_DIGITS)),
        is_exact=is_exact,
        legend=legend(result.formula),
        increasing=[column.name for column, sign in directions if sign > 0],
        decreasing=[column.name for column, sign in directions if sign < 0],
        found=result.found and Markup(to_mathml(result.found)),
        certainty=certainty,
        parity=parity,
        curves=curves,
        effects=drivers,
        physics=physics,
        residuals=errors,
        analysis=analysis,
    )
    charts = [parity, curves, drivers.shapley, drivers.dependence, errors.chart]
    charts += analysis.charts if analysis else []
    return html, [*filter(None, charts), *([physics.chart] if physics else [])]


def _headline(result: FitResult) -> list[tuple[str, str, str]]:
    unit, scores = result.dataset.target.unit, result.chosen.scores
    bound = quantity(fit_text.error_bound(result), unit)
    return [
        ("Typical error", quantity(scores.rmse, unit), "RMSE on held-out specimens"),
        ("Held-out R²", number(scores.r2, ".3f"), "1 is perfect; 0 is no better than the mean"),
        (
            f"{fit_text.LEVEL:.0%} of errors",
            bound if bound == NO_NUMBER else f"±{bound}",
            "fell within this, held out",
        ),
        _scatter_tile(result),
    ]


def _scatter_tile(result: FitResult) -> tuple[str, str, str]:
    unit = result.dataset.target.unit
    if result.scatter:
        return (
            "Replicate scatter",
            quantity(result.scatter.sd, unit),
            "the error that no model can avoid",
        )
    if result.readings:
        return "Replicate scatter", quantity(result.readings.sd, unit), "between a row's readings"
    return "Replicate scatter", NO_NUMBER, "no recipe was repeated"
