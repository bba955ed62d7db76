"""The report of a spectrum model, and the folder that holds it with the model."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure

from hushfit._core.columns import Column
from hushfit._core.files import MODEL_FILE, write_run
from hushfit._core.wording import listed
from hushfit.acoustics.figures import RW
from hushfit.acoustics.rating import rate
from hushfit.fitting.spectra import SpectrumResult, verdict
from hushfit.formula import Formula
from hushfit.formula.printing import legend, to_mathml
from hushfit.model import to_json
from hushfit.model.acoustic.curves import COMPONENTS, PLATE, SHEET
from hushfit.report import theme
from hushfit.report.acoustics.charts import band_axes, band_places
from hushfit.report.acoustics.diagnosis import mass_law_section
from hushfit.report.chart import Chart
from hushfit.report.fit_tables import range_table
from hushfit.report.fit_text import DISPLAY_DIGITS
from hushfit.report.folder import REPORT_FILE
from hushfit.report.page import render
from hushfit.report.residuals import Series, parity_chart
from hushfit.report.table import Table, quantity

_TITLES = {
    SHEET: "a limp permeable sheet",
    PLATE: "a stiff plate",
    COMPONENTS: "principal components",
}
# These formulas are fitted to the logarithm.
_QUANTITIES = {SHEET: Column("Flow resistance (Pa·s/m)"), PLATE: Column("Critical frequency (Hz)")}
_COLOURS = {"spectrum": theme.BLUE, "mass_law": theme.VERMILION, "mean": theme.GREY}
_EXAMPLES = 6


def write_spectrum(
    result: SpectrumResult, folder: Path, *, inputs: Iterable[Path] = ()
) -> Path | None:
    """As `write_fit` does for a formula."""
    contents = {MODEL_FILE: to_json(result.model), REPORT_FILE: spectrum_report(result)}
    return write_run(folder, contents, inputs=inputs)


def spectrum_report(result: SpectrumResult) -> str:
    """One HTML file that needs no network."""
    data, model, diagnosis = result.dataset, result.model, result.diagnosis
    held_out = RW.of(rate(model.curves.bands_hz, model.held_out_db))
    sets = [
        Series("Held out", data.y, held_out),
        Series("Fitted to all rows", data.y, model.evaluate(data.X)),
    ]
    tiles = [
        (rival.title, quantity(rival.rmse, "dB"), "band RMSE, held out")
        for rival in result.held_out.values()
    ]
    shown = shown_formula(result)
    rw_rmse = quantity(result.held_out["spectrum"].rw.rmse, "dB")
    return render(
        "spectrum.html",
        result=result,
        dataset=data,
        headline=[*tiles, ("Rw of the curve", rw_rmse, "RMSE, held out")],
        verdict=verdict(result),
        choice=choice_sentence(result),
        is_sheet=model.method == SHEET,
        is_plate=model.method == PLATE,
        equation=Markup(to_mathml(shown, DISPLAY_DIGITS)),
        legend=legend(shown),
        scores=score_table(result),
        errors=_error_chart(result),
        examples=_example_chart(result),
        parity=parity_chart(sets, model.target, "Rw is the rating of the predicted curve."),
        ranges=range_table(data, model.formula_),
        physics=diagnosis and mass_law_section(diagnosis),
    )


def shown_formula(result: SpectrumResult) -> Formula:
    """Of the physical quantity itself where it can be, and without digits that change nothing."""
    formula, X = result.model.formula_, result.dataset.X
    if result.model.method in _QUANTITIES and formula.link == "identity":
        formula = replace(formula, link="exp", target=_QUANTITIES[result.model.method])
    return formula.rounded(X, 1e-3 * np.nanmin(np.abs(formula.evaluate(X))))


def score_table(result: SpectrumResult) -> Table:
    return Table(
        title="Error on held-out specimens",
        headers=["Model", "Band RMSE (dB)", "Rw RMSE (dB)", "Rw R²"],
        rows=[(r.title, r.rmse, r.rw.rmse, r.rw.r2) for r in result.held_out.values()],
        formats=dict.fromkeys((1, 2, 3), ".2f"),
    )


def choice_sentence(result: SpectrumResult) -> str:
    method, trials = result.model.method, result.trials
    opening = f"The curves are modelled as {_TITLES[method]}, with a smooth learned correction."
    if trials:
        others = [f"{trials[it]:.2f} dB for {_TITLES[it]}" for it in trials if it != method]
        return (
            f"{opening} In a trial on held-out specimens this gave {trials[method]:.2f} dB, "
            f"against {listed(others)}. The error reported here is "
            "that of the whole procedure, with this choice made afresh in each fold."
        )
    if result.model.panel.mass is None:
        return f"{opening} The physical models need inputs that give the surface mass."
    return opening


def _error_chart(result: SpectrumResult) -> Chart:
    bands, rivals = result.model.curves.bands_hz, result.held_out

    def draw(figure: Figure) -> None:
        (axes,) = theme.panels(figure, height=2.4)
        for name, rival in rivals.items():
            x, colour = band_places(bands), _COLOURS[name]
            axes.plot(x, rival.band_rmse, "o-", color=colour, markersize=3, label=rival.title)
        band_axes(axes, bands[0], bands[-1])
        axes.set(ylabel="Held-out RMSE (dB)", ylim=(0, None))
        theme.legend_above(axes)

    errors = (rival.band_rmse.tolist() for rival in rivals.values())
    numbers = Table(
        title="Held-out RMSE in each band, in dB",
        headers=["Band (Hz)", *(rival.title for rival in rivals.values())],
        rows=list(zip(bands, *errors, strict=True)),
        formats=dict.fromkeys((1, 2, 3), ".2f"),
    )
    caption = (
        "The scatter of the measurement is part of every line, and is largest in the lowest bands."
    )
    return Chart(
        name="band-errors", title="Error in each band", caption=caption, numbers=numbers, draw=draw
    )


def _example_chart(result: SpectrumResult) -> Chart:
    model = result.model
    errors = np.sqrt(np.mean((model.measured_db - model.held_out_db) ** 2, axis=1))
    rows = np.argsort(errors)[np.linspace(0, len(errors) - 1, _EXAMPLES).round().astype(int)]
    numbers = Table(
        title="Held-out band RMSE",
        headers=["Specimen", "RMSE (dB)"],
        rows=[(model.specimens.names[row], float(errors[row])) for row in rows],
    )
    return Chart(
        name="examples",
        title="Held-out spectra, from the best predicted to the worst",
        caption="Dots are measured. Each line comes from a model that never saw the specimen.",
        numbers=numbers,
        draw=partial(_draw_examples, result, rows.tolist(), errors.tolist()),
    )


def _draw_examples(
    result: SpectrumResult, rows: list[int], errors: list[float], figure: Figure
) -> None:
    model, bands = result.model, result.model.curves.bands_hz
    panels = theme.panels(figure, len(rows), height=1.5, left=0.5, gap=0.5)
    for axes, row in zip(panels, rows, strict=True):
        axes.sharey(panels[0])
        axes.plot(band_places(bands), model.held_out_db[row])
        axes.plot(band_places(bands), model.measured_db[row], "o", color=theme.INK, markersize=2)
        band_axes(axes, bands[0], bands[-1])
        for tick in axes.get_xticklabels()[1::2]:
            tick.set_visible(False)
        name = theme.label(model.specimens.names[row], 16, lines=1)
        axes.set(title=f"{name}: {errors[row]:.1f} dB", ylabel="R (dB)")
