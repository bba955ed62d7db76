"""The kind "spectrum" of model file: a formula's file, and what turns the formula into curves."""

from dataclasses import replace
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from hushfit import limits
from hushfit.acoustics.curves import RATED_BANDS_HZ
from hushfit.acoustics.figures import FIGURES
from hushfit.acoustics.plates import OCTAVES, Dip
from hushfit.acoustics.rating import MAX_DECIBELS, rate
from hushfit.formula.features import features_of
from hushfit.model.acoustic.curves import (
    COMPONENTS,
    PLATE,
    SHEET,
    Correction,
    Curves,
    MainComponent,
    Outline,
    Plate,
    Sheet,
)
from hushfit.model.acoustic.panel import Panel
from hushfit.model.acoustic.spectrum import RatedCurves, SpectrumModel
from hushfit.model.formula_schema import Bounded, Positive, Record, require
from hushfit.model.panel_schema import Area, PanelRecord
from hushfit.model.schema import Fitted

_MOST_CENTRES = 2_000
_FIGURES = {figure.name: figure for figure in FIGURES}

Decibels = Annotated[float, Field(ge=-MAX_DECIBELS, le=MAX_DECIBELS)]


class _Component(Record):
    shape: list[Bounded]
    length: Positive
    weights: list[Bounded]


class _Correction(Record):
    mean: list[Bounded]
    scales: list[Positive]
    centres: list[list[Bounded]] = Field(min_length=1, max_length=_MOST_CENTRES)
    components: list[_Component] = Field(max_length=len(RATED_BANDS_HZ))

    @classmethod
    def of(cls, correction: Correction) -> Self:
        parts = (
            correction.shapes.tolist(),
            correction.lengths.tolist(),
            correction.weights.tolist(),
        )
        return cls(
            mean=correction.mean_db.tolist(),
            scales=correction.scales.tolist(),
            centres=correction.centres.tolist(),
            components=[
                _Component(shape=shape, length=length, weights=weights)
                for shape, length, weights in zip(*parts, strict=True)
            ],
        )

    def build(self) -> Correction:
        return Correction(
            mean_db=np.array(self.mean),
            scales=np.array(self.scales),
            centres=np.array(self.centres),
            lengths=np.array([part.length for part in self.components]),
            weights=np.array([part.weights for part in self.components]),
            shapes=np.array([part.shape for part in self.components]),
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        require(
            all(len(centre) == len(self.scales) for centre in self.centres),
            "a centre does not have one value for each scale",
        )
        require(
            all(len(part.weights) == len(self.centres) for part in self.components),
            "a component does not have one weight for each centre",
        )
        return self


class _Dip(Record):
    at_unit_mass: list[Bounded] = Field(min_length=len(OCTAVES), max_length=len(OCTAVES))
    per_log_mass: list[Bounded] = Field(min_length=len(OCTAVES), max_length=len(OCTAVES))

    @classmethod
    def of(cls, dip: Dip) -> Self:
        return cls(at_unit_mass=dip.at_unit_mass.tolist(), per_log_mass=dip.per_log_mass.tolist())

    def build(self) -> Dip:
        return Dip(
            at_unit_mass=np.array(self.at_unit_mass), per_log_mass=np.array(self.per_log_mass)
        )


class _Spectrum(Record):
    bands_hz: list[float]
    rating: str
    scaled_to_m2: Area | None = None
    main_shape: list[Bounded] | None = None
    dip: _Dip | None = None
    correction: _Correction
    measured: list[list[Decibels]] = Field(max_length=limits.MAX_ROWS_TO_FIT)
    held_out: list[list[Decibels | None]] = Field(max_length=limits.MAX_ROWS_TO_FIT)

    def outline(self, panel: Panel) -> Outline:
        if self.main_shape is not None:
            return MainComponent(np.array(self.main_shape))
        bands = tuple(self.bands_hz)
        return Plate(bands, panel, self.dip.build()) if self.dip else Sheet(bands, panel)

    @model_validator(mode="after")
    def _check(self) -> Self:
        bands, correction = self.bands_hz, self.correction
        require(
            bool(bands) and bands == sorted(set(bands) & set(RATED_BANDS_HZ)),
            "the bands are not rising third octaves from 50 to 5000 Hz",
        )
        require(self.rating in _FIGURES, f"{self.rating[:40]!r} is not a rating")
        flat = rate(bands, np.zeros(len(bands)))
        needed = {*flat.bands_of("rw"), *flat.bands_of(self.rating)}
        require(needed <= set(bands), "the rating lacks a band")
        shapes = (part.shape for part in correction.components)
        curves = (self.main_shape, correction.mean, *shapes, *self.measured, *self.held_out)
        require(
            all(len(curve) == len(bands) for curve in curves if curve is not None),
            "a curve does not have one value for each band",
        )
        return self


class SpectrumFile(Fitted):
    kind: Literal["spectrum"] = "spectrum"
    panel: PanelRecord
    spectrum: _Spectrum

    @classmethod
    def of_spectra(cls, model: SpectrumModel) -> Self:
        base, held_out = model.curves.base, model.held_out_db
        spectrum = _Spectrum(
            bands_hz=list(model.curves.bands_hz),
            rating=model.predictor.figure.name,
            scaled_to_m2=model.predictor.scaled_to_m2,
            main_shape=base.shape.tolist() if isinstance(base, MainComponent) else None,
            dip=_Dip.of(base.dip) if isinstance(base, Plate) else None,
            correction=_Correction.of(model.curves.correction),
            measured=model.measured_db.tolist(),
            held_out=np.where(np.isnan(held_out), None, held_out).tolist(),  # type: ignore[call-overload]
        )
        panel = PanelRecord.of(model.panel)
        return cls.of(model, description=model.description, panel=panel, spectrum=spectrum)

    def build(self) -> SpectrumModel:
        spectrum, panel = self.spectrum, self.panel.build()
        bands, base = tuple(spectrum.bands_hz), spectrum.outline(panel)
        plain = self.model(self.description)
        predictor = RatedCurves(
            formula=plain.formula_,
            curves=Curves(bands_hz=bands, base=base, correction=spectrum.correction.build()),
            panel=panel,
            figure=_FIGURES[spectrum.rating],
            scaled_to_m2=spectrum.scaled_to_m2,
        )
        return SpectrumModel.of(
            replace(plain, predictor=predictor, bounds=predictor.bounds),
            measured_db=np.array(spectrum.measured),
            held_out_db=np.array(spectrum.held_out, dtype=np.float64),
        )

    @model_validator(mode="after")
    def _check_spectrum(self) -> Self:
        spectrum, method = self.spectrum, self.method
        require(method in (SHEET, PLATE, COMPONENTS), f"{method[:40]!r} is not a method")
        has_shape, has_dip = spectrum.main_shape is not None, spectrum.dip is not None
        require(has_shape == (method == COMPONENTS), "the main shape does not suit the method")
        require(has_dip == (method == PLATE), "the dip does not suit the method")
        require(has_shape or self.panel.mass is not None, "the outline needs a surface mass")
        require(
            len(spectrum.measured) == len(spectrum.held_out) == len(self.specimens.names),
            "the spectra and the specimens differ in number",
        )
        require(
            len(spectrum.correction.scales) == len(features_of(self.formula.build().inputs)) + 1,
            "the correction does not suit the inputs",
        )
        return self
