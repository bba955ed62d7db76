"""A model of whole spectra. To everything else it is a model of one rating of them."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import ArrayLike

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.acoustics.bands import listed
from hushfit.acoustics.figures import FIGURES, RW, Figure, find_figure
from hushfit.acoustics.physics import Window, resized
from hushfit.acoustics.rating import MAX_DECIBELS, Rating, rate, round_half_away
from hushfit.errors import HushfitError, Parameter
from hushfit.formula import Formula
from hushfit.model.acoustic.curves import Curves, Plate
from hushfit.model.acoustic.panel import Panel, with_single_leaf
from hushfit.model.acoustic.spectrum_answers import SpectrumAnswers
from hushfit.model.bounds import Bounds
from hushfit.model.domain import NearSpecimens
from hushfit.model.intervals import ConformalInterval, ErrorGrowth, conformal_quantile
from hushfit.model.model import Answers, Model
from hushfit.model.predictors import Remarks
from hushfit.model.recipes import as_recipes
from hushfit.model.specimens import Specimens


@dataclass(frozen=True, kw_only=True, eq=False)
class RatedCurves:
    """Predicts a rating of whole spectra. Its formula gives only the level of their outline."""

    formula: Formula
    curves: Curves
    panel: Panel
    figure: Figure = RW
    scaled_to_m2: float | None = None

    @property
    def target(self) -> Column:
        return self.figure.column

    @property
    def bounds(self) -> Bounds:
        """The curves keep to the mass law themselves, but the interval of their Rw must too."""
        return Bounds(cap=self._scaled_panel if self.figure == RW else None)

    def evaluate(self, X: Floats) -> Floats:
        return self.figure.of(self.rate(self.spectra(X)))

    def spectra(self, X: Floats) -> Floats:
        """R to 0.1 dB, shape (rows, bands), with no guard."""
        return held_below(self._uncapped(X), self._scaled_panel.ceiling(X))

    def remarks(self, X: Floats) -> Remarks:
        remarks = {}
        if self.panel.single_leaf:
            excess = _excess(self._uncapped(X), self._scaled_panel.ceiling(X))
            remarks = {row: self.panel.remark(it) for row, it in enumerate(excess) if it > 0}
        if self.scaled_to_m2 is None:
            return remarks
        theory = (
            f"Scaled from {self.panel.area_m2:g} to {self.scaled_to_m2:g} m² by theory, not by "
            "measurement; the interval leaves out the theory's error."
        )
        return {row: f"{remarks.get(row, '')} {theory}".strip() for row in range(len(X))}

    def rate(self, values_db: Floats) -> Rating:
        return rate(self.curves.bands_hz, np.clip(values_db, -MAX_DECIBELS, MAX_DECIBELS))

    @property
    def _scaled_panel(self) -> Panel:
        return replace(self.panel, area_m2=self.scaled_to_m2 or self.panel.area_m2)

    def _uncapped(self, X: Floats) -> Rating:
        values, mass = self.curves.of(self.formula, X), self.panel.mass
        if self.scaled_to_m2 is not None:
            windows = self.panel.window, self._scaled_panel.window
            values = resized(values, self.curves.bands_hz, *windows, mass.of(X) if mass else None)
        return self.rate(values)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SpectrumModel(Model):
    """It answers as any model does, and adds views of the curves."""

    predictor: RatedCurves
    domain: NearSpecimens
    interval: ConformalInterval
    specimens: Specimens
    measured_db: Floats
    held_out_db: Floats
    """Each specimen's spectrum as it was predicted without the specimen's fold."""

    @classmethod
    def of(cls, model: Model, *, measured_db: Floats, held_out_db: Floats) -> "SpectrumModel":
        parts = {part.name: getattr(model, part.name) for part in fields(Model)}
        return cls(**parts, measured_db=measured_db, held_out_db=held_out_db)

    @property
    def curves(self) -> Curves:
        return self.predictor.curves

    @property
    def panel(self) -> Panel:
        return self.predictor.panel

    def spectra(self, X: Floats) -> Floats:
        return self.predictor.spectra(X)

    def answer_spectra(self, X: ArrayLike, answers: Answers) -> SpectrumAnswers:
        """The curves behind `answers`, which `answer` gave for the same recipes."""
        recipes = as_recipes(X, self.inputs)
        predicted = np.where(np.isnan(answers.predicted)[:, None], np.nan, self.spectra(recipes))
        scores = (self.measured_db - self.held_out_db).T / self.interval.spreads
        half_widths = np.outer(
            self.interval.widening(np.clip(recipes, -1e100, 1e100)),
            [conformal_quantile(band, answers.level) for band in scores],
        )
        return SpectrumAnswers(
            bands_hz=self.curves.bands_hz,
            predicted=predicted,
            lower=np.round(predicted - half_widths, 1),
            upper=np.round(predicted + half_widths, 1),
        )

    def nearest_specimen(self, recipe: Floats) -> int:
        """The row of `specimens` that is most like a recipe."""
        edges, points = self.formula_.working_range, self.domain.neighbourhood.points
        own = points(np.clip(recipe[None], edges.lower, edges.upper))
        return int(np.linalg.norm(points(self.specimens.X) - own, axis=1).argmin())

    def critical_frequency(self, recipe: Floats) -> float | None:
        """In Hz, if the outline is a stiff plate and its dip lies within the bands."""
        if not isinstance(self.curves.base, Plate):
            return None
        level, bands = self.formula_.evaluate(recipe[None])[0], np.log(self.curves.bands_hz)
        return float(np.exp(level)) if bands[0] <= level <= bands[-1] else None

    def rated(self, name: str) -> "SpectrumModel":
        """The same model aimed at another rating, such as "Rw+Ctr", with that rating's interval."""
        if (figure := find_figure(name)) is None:
            titles = "; ".join(known.title for known in FIGURES)
            raise HushfitError(f"There is no rating {name!r}. Choose from: {titles}.")
        measured, held_out = map(self.predictor.rate, (self.measured_db, self.held_out_db))
        if lacking := set(measured.bands_of(figure.name)) - set(self.curves.bands_hz):
            raise HushfitError(
                f"{figure.title} needs {listed(lacking)}, which this model was not fitted to. "
                "Choose another rating."
            )
        y = figure.of(measured)
        specimens, residuals = replace(self.specimens, y=y), y - figure.of(held_out)
        growth = ErrorGrowth.of(y, residuals)
        domain = NearSpecimens.around(specimens, self.domain.neighbourhood)
        return replace(
            self._predicting(replace(self.predictor, figure=figure)),
            specimens=specimens,
            domain=replace(domain, reach=self.domain.reach),
            interval=replace(self.interval, measured=y, residuals=residuals, growth=growth),
        )

    def scaled(self, area_m2: float) -> "SpectrumModel":
        """The same model for square panels of another size, by theory."""
        Window.square(area_m2)
        scaled_to_m2 = None if area_m2 == self.panel.area_m2 else area_m2
        return self._predicting(replace(self.predictor, scaled_to_m2=scaled_to_m2))

    def with_single_leaf(self, single_leaf: bool) -> "SpectrumModel":
        panel = replace(self.panel, single_leaf=single_leaf)
        return self._predicting(replace(self.predictor, panel=panel))

    def _predicting(self, predictor: RatedCurves) -> "SpectrumModel":
        return replace(self, predictor=predictor, bounds=predictor.bounds)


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
    single_leaf: bool | None = None,
) -> Model:
    """The model for another rating or size of panel, or with or without the mass law."""
    if isinstance(model, SpectrumModel):
        model = model.rated(rating) if rating else model
        model = model if area_m2 is None else model.scaled(area_m2)
        return model if single_leaf is None else model.with_single_leaf(single_leaf)
    if area_m2 is not None or (rating and not _is_of(model, rating)):
        raise HushfitError(
            Parameter("rating" if area_m2 is None else "area_m2"),
            f" needs a model of the whole spectrum, and this one gives only {model.target.label}. "
            "Fit one with ",
            Parameter("spectrum"),
            ".",
        )
    return model if single_leaf is None else with_single_leaf(model, single_leaf)


def _is_of(model: Model, rating: str) -> bool:
    figure = find_figure(rating)
    return figure is not None and figure.is_named_by(model.target.label)
