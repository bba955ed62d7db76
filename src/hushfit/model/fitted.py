"""A model fitted to a laboratory's own specimens."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hushfit.arrays import Floats, Integers
from hushfit.formula import Formula
from hushfit.model.intervals import Calibration, ErrorGrowth
from hushfit.model.model import Model, Objection
from hushfit.model.safeguard import Safeguard
from hushfit.model.specimens import Neighbourhood, Specimens
from hushfit.model.support import Support


@dataclass(frozen=True, kw_only=True, eq=False)
class FittedModel(Model):
    method: str
    """How the formula was found: "formula", "multigene", "quadratic" and so on."""
    formula_: Formula
    specimens: Specimens
    calibration: Calibration

    @classmethod
    def calibrated(
        cls, method: str, formula: Formula, specimens: Specimens, held_out: Floats, folds: Integers
    ) -> "FittedModel":
        """`held_out` is each row's prediction by the pipeline refitted without the row's fold."""
        spreads = np.empty(len(folds))
        for fold in np.unique(folds):
            test = folds == fold
            others = Neighbourhood(specimens.X[~test], formula.inputs)
            spreads[test] = _spread(others, specimens.X[test])
        calibration = Calibration(specimens.y - held_out, spreads)
        return cls(method=method, formula_=formula, specimens=specimens, calibration=calibration)

    @cached_property
    def support(self) -> Support:
        return Support(self.specimens, self.inputs)

    def spread(self, X: Floats) -> Floats:
        """The relative error to expect of each recipe."""
        return _spread(self.support.neighbourhood, X)

    @cached_property
    def _calibration_by_size(self) -> tuple[Calibration, ErrorGrowth]:
        residuals, spreads = self.calibration.residuals, self.calibration.spreads
        growth = ErrorGrowth.of(self.specimens.y, residuals)
        return Calibration(residuals, spreads * growth(self.specimens.y - residuals)), growth

    def limits(self, X: Floats, predicted: Floats, level: float) -> tuple[Floats, Floats]:
        calibration, growth = self._calibration_by_size
        half_width = calibration.multiplier(level) * self.spread(X) * growth(predicted)
        return predicted - half_width, predicted + half_width

    @property
    def safeguards(self) -> tuple[Safeguard]:
        return (self.support.overshoot,)

    def objections(self, X: Floats, predicted: Floats) -> list[Objection]:
        return self.support.objections(X, predicted)

    def remarks(self, X: Floats, predicted: Floats) -> list[str]:
        measured = self.specimens.X
        beyond = np.less(X, measured.min(axis=0)) | np.greater(X, measured.max(axis=0))
        notes = [""] * len(X)
        for row in np.flatnonzero(beyond.any(axis=1)):
            notes[row] = f"{self.inputs[beyond[row].argmax()].label} is outside the measured range."
        return notes


def _spread(neighbourhood: Neighbourhood, X: Floats) -> Floats:
    return np.hypot(1.0, 0.4 * neighbourhood.distance(X) / neighbourhood.usual_gap)
