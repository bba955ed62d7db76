"""A model of whole spectra. To everything else it is a model of one rating of them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from hushfit.acoustics.bands import listed
from hushfit.acoustics.figures import FIGURES, RW, Figure, find_figure
from hushfit.acoustics.physics import Window, resized
from hushfit.acoustics.rating import MAX_DECIBELS, Rating, rate, round_half_away
from hushfit.arrays import Floats
from hushfit.columns import Column
from hushfit.errors import HushfitError
from hushfit.model.curves import Curves
from hushfit.model.model import Answers, Model
from hushfit.model.panel import PanelModel, as_single_leaf
from hushfit.model.recipes import as_recipes
from hushfit.model.spectrum_answers import SpectrumAnswers


@dataclass(frozen=True, kw_only=True, eq=False)
class SpectrumModel(PanelModel):
    """`formula_` gives the level of the outline, and not the target."""

    curves: Curves
    measured_db: Floats
    held_out_db: Floats
    """Each specimen's spectrum as it was predicted without the specimen's fold."""
    figure: Figure = RW
    scaled_to_m2: float | None = None

    @property
    def target(self) -> Column:
        return self.figure.column

    def evaluate(self, X: Floats) -> Floats:
        return self.figure.of(self._rate(self.spectra(X)))

    def spectra(self, X: Floats) -> Floats:
        """R to 0.1 dB, shape (rows, bands), with no guard."""
        return held_below(self._rate(self._unheld(X)), self.ceiling(X))

    def answer_spectra(self, X: ArrayLike, answers: Answers) -> SpectrumAnswers:
        """The curves behind `answers`, which `answer` gave for the same recipes."""
        recipes = as_recipes(X, self.inputs)
        predicted = np.where(np.isnan(answers.predicted)[:, None], np.nan, self.spectra(recipes))
        multipliers = [
            replace(self.calibration, residuals=residuals).multiplier(answers.level)
            for residuals in (self.measured_db - self.held_out_db).T
        ]
        half_widths = np.outer(self.spread(np.clip(recipes, -1e100, 1e100)), multipliers)
        return SpectrumAnswers(
            bands_hz=self.curves.bands_hz,
            predicted=predicted,
            lower=np.round(predicted - half_widths, 1),
            upper=np.round(predicted + half_widths, 1),
        )

    def rated(self, name: str) -> "SpectrumModel":
        """The same model aimed at another rating, such as "Rw+Ctr", with that rating's interval."""
        if (figure := find_figure(name)) is None:
            titles = "; ".join(known.title for known in FIGURES)
            raise HushfitError(f"There is no rating {name!r}. Choose from: {titles}.")
        measured, held_out = self._rate(self.measured_db), self._rate(self.held_out_db)
        if lacking := set(measured.bands_of(figure.name)) - set(self.curves.bands_hz):
            raise HushfitError(
                f"{figure.title} needs {listed(lacking)}, which this model was not fitted to. "
                "Choose another rating."
            )
        y = figure.of(measured)
        return replace(
            self,
            figure=figure,
            specimens=replace(self.specimens, y=y),
            calibration=replace(self.calibration, residuals=y - figure.of(held_out)),
        )

    def scaled(self, area_m2: float) -> "SpectrumModel":
        """The same model for square panels of another size, by theory."""
        Window.square(area_m2)
        return replace(self, scaled_to_m2=None if area_m2 == self.panel.area_m2 else area_m2)

    def ceiling(self, X: Floats) -> Floats:
        return replace(self.panel, area_m2=self.scaled_to_m2 or self.panel.area_m2).ceiling(X)

    def excess(self, X: Floats) -> Floats:
        return _excess(self._rate(self._unheld(X)), self.ceiling(X))

    def remarks(self, X: Floats, predicted: Floats) -> list[str]:
        notes = super().remarks(X, predicted)
        if self.scaled_to_m2 is None:
            return notes
        theory = (
            f"Scaled from {self.panel.area_m2:g} to {self.scaled_to_m2:g} m² by theory, not by "
            "measurement; the interval leaves out the theory's error."
        )
        return [f"{note} {theory}".strip() for note in notes]

    def _unheld(self, X: Floats) -> Floats:
        values, mass = self.curves.of(self.formula_, X), self.panel.mass
        if self.scaled_to_m2 is None:
            return values
        windows = self.panel.window, Window.square(self.scaled_to_m2)
        return resized(values, self.curves.bands_hz, *windows, mass.of(X) if mass else None)

    def _rate(self, values_db: Floats) -> Rating:
        return rate(self.curves.bands_hz, np.clip(values_db, -MAX_DECIBELS, MAX_DECIBELS))


def held_below(spectra: Rating, ceiling: Floats) -> Floats:
    """The spectra to 0.1 dB, each lowered as a whole until its Rw is within the ceiling."""
    tenths = (
        round_half_away(spectra.values_db * 10) - np.round(_excess(spectra, ceiling) * 10)[:, None]
    )
    return np.clip(tenths / 10, -MAX_DECIBELS, MAX_DECIBELS) + 0.0


def _excess(spectra: Rating, ceiling: Floats) -> Floats:
    return np.maximum(spectra.rw_fine - np.floor(ceiling * 10) / 10, 0)


def adapted(
    model: Model,
    *,
    rating: str | None = None,
    area_m2: float | None = None,
    single_leaf: bool = False,
) -> Model:
    """A model as the options `--rating`, `--area` and `--single-leaf` change it."""
    if isinstance(model, SpectrumModel):
        model = model.rated(rating) if rating else model
        model = model if area_m2 is None else model.scaled(area_m2)
    elif area_m2 is not None or (rating and not _is_of(model, rating)):
        raise HushfitError(
            f"{'--rating' if area_m2 is None else '--area'} needs a model of the whole spectrum, "
            f"and this one gives only {model.target.label}. Make one with `hushfit fit --spectrum`."
        )
    return as_single_leaf(model) if single_leaf else model


def _is_of(model: Model, rating: str) -> bool:
    figure = find_figure(rating)
    return figure is not None and figure.is_named_by(model.target.label)
