"""A spectrum from a recipe: one formula gives its outline, and a smooth correction the rest."""

from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.acoustics.physics import mass_law, permeable_sheet
from hushfit.acoustics.plates import Dip
from hushfit.acoustics.rating import MAX_DECIBELS
from hushfit.formula import Formula
from hushfit.formula.features import feature_matrix, features_of
from hushfit.model.acoustic.panel import Panel
from hushfit.model.specimens import squared_distances

SHEET, PLATE, COMPONENTS = "permeable-sheet", "stiff-plate", "principal-components"

_ROWS_AT_ONCE = 4096
_LOG_RESISTANCES = (0.0, 30.0)


@dataclass(frozen=True, slots=True, eq=False)
class Sheet:
    """A limp permeable sheet. Its level is the natural logarithm of its flow resistance."""

    bands_hz: tuple[float, ...]
    panel: Panel

    def outline(self, X: Floats, levels: Floats) -> Floats:
        assert self.panel.mass
        resistance = np.exp(np.clip(levels, *_LOG_RESISTANCES))
        with np.errstate(invalid="ignore"):
            return permeable_sheet(
                self.panel.mass.of(X), resistance, self.bands_hz, self.panel.window
            )


@dataclass(frozen=True, slots=True, eq=False)
class Plate:
    """A stiff airtight plate. Its level is the natural logarithm of its critical frequency."""

    bands_hz: tuple[float, ...]
    panel: Panel
    dip: Dip

    def outline(self, X: Floats, levels: Floats) -> Floats:
        assert self.panel.mass
        mass = self.panel.mass.of(X)
        octaves = (np.log(self.bands_hz) - levels[:, None]) / np.log(2)
        limp = mass_law(mass, self.bands_hz, self.panel.window)
        return limp + self.dip.at(octaves, np.log(mass)[:, None])


@dataclass(frozen=True, slots=True, eq=False)
class MainComponent:
    """The first principal component of the spectra, scaled so that its level is in dB."""

    shape: Floats

    def outline(self, X: Floats, levels: Floats) -> Floats:
        return levels[:, None] * self.shape


Outline = Sheet | Plate | MainComponent


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Correction:
    """A mean curve, plus a few shapes whose amounts vary smoothly from recipe to recipe."""

    mean_db: Floats
    scales: Floats
    """Shape (coordinates,). Points are divided by them before distances are taken."""
    centres: Floats
    """Shape (centres, coordinates)."""
    lengths: Floats
    """Shape (shapes,): the distance over which each amount changes."""
    weights: Floats
    """Shape (shapes, centres)."""
    shapes: Floats
    """Shape (shapes, bands)."""

    def at(self, points: Floats) -> Floats:
        total = np.tile(self.mean_db, (len(points), 1))
        for start in range(0, len(points), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            squared = squared_distances(points[rows] / self.scales, self.centres / self.scales)
            for length, weights, shape in zip(self.lengths, self.weights, self.shapes, strict=True):
                total[rows] += np.outer(likeness(squared, length) @ weights, shape)
        return total


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Curves:
    """All that turns a formula's values into spectra."""

    bands_hz: tuple[float, ...]
    base: Outline
    correction: Correction

    def of(self, formula: Formula, X: Floats) -> Floats:
        """Shape (rows, bands). An input beyond the working range is held at its edge."""
        held = np.clip(X, formula.working_range.lower, formula.working_range.upper)
        levels = formula.evaluate(held)
        return self.at(held, feature_matrix(features_of(formula.inputs), held), levels)

    def at(self, X: Floats, features: Floats, levels: Floats) -> Floats:
        correction = self.correction.at(np.column_stack([features, levels]))
        return np.clip(self.base.outline(X, levels) + correction, -MAX_DECIBELS, MAX_DECIBELS)


def likeness(squared_distances: Floats, length: float) -> Floats:
    return np.exp(-squared_distances / (2 * length**2))
