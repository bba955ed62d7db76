"""Predicted curves of R, for the macro in `spectrum_plot.html`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hushfit.acoustics.bands import OCTAVES_HZ, THIRD_OCTAVES_HZ
from hushfit.acoustics.rating import Rating
from hushfit.app.drawing import Axis, Curve, enclosing, trace
from hushfit.model import Model
from hushfit.model.acoustic.spectrum import SpectrumModel


@dataclass(frozen=True, slots=True, kw_only=True)
class SpectrumPlot:
    predicted: Curve
    rating: Rating
    critical_hz: float | None
    nearest: str
    """The name of the measured specimen that is most like the recipe."""
    nearest_rw: float
    measured: list[tuple[float, float]]
    bands: list[tuple[float, str]]
    levels: list[tuple[float, str]]
    """Like `bands`, the place and the label of each tick."""


def spectrum_plots(
    model: Model, X: ArrayLike, level: float, *, extrapolate: bool = False
) -> list[SpectrumPlot | None]:
    """One for each recipe, or None where it gets no number. Other kinds of model have none."""
    if not isinstance(model, SpectrumModel):
        return []
    X, bands = np.asarray(X, dtype=float), model.curves.bands_hz
    spectra = model.answer_spectra(X, model.answer(X, level=level, extrapolate=extrapolate))
    places = np.array(list(map(THIRD_OCTAVES_HZ.index, bands)))
    x = Axis(places[0], places[-1])(places)
    # The specimens' span keeps the scale steady under a slider.
    span = model.measured_db.min() - 2, model.measured_db.max() + 2
    y = Axis(*reversed(enclosing(span, [spectra.predicted, spectra.lower, spectra.upper])))

    def plot(row: int) -> SpectrumPlot:
        nearest = model.nearest_specimen(X[row])
        return SpectrumPlot(
            predicted=trace(x, *y(np.array([it[row] for it in curves]))),
            rating=model.predictor.rate(spectra.predicted[row]),
            critical_hz=model.critical_frequency(X[row]),
            nearest=model.specimens.names[nearest],
            nearest_rw=model.predictor.rate(model.measured_db[nearest]).rw,
            measured=list(zip(x, y(model.measured_db[nearest]), strict=True)),
            bands=[(at, f"{hz:g}") for at, hz in zip(x, bands, strict=True) if hz in OCTAVES_HZ],
            levels=y.ticks(6),
        )

    curves = spectra.predicted, spectra.upper, spectra.lower
    return [None if np.isnan(own[0]) else plot(row) for row, own in enumerate(spectra.predicted)]
