"""A model's applicability domain: where, within the working range, it may give a number."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.formula import Input
from hushfit.model.envelope import envelope
from hushfit.model.objections import Objection, Safeguard
from hushfit.model.predictors import Remarks
from hushfit.model.specimens import Neighbourhood, Specimens

# A recipe is unsupported this many times farther out than the loneliest specimen, or than 1 SD.
_REACH = 1.25
# So is a prediction beyond the measured results by this share of their span.
_OVERSHOOT = 0.25


class Domain(Protocol):
    @property
    def safeguards(self) -> tuple[Safeguard, ...]:
        """Its rules, as nearly as an export can carry them."""

    def objections(self, X: Floats, predicted: Floats) -> list[Objection]: ...

    def remarks(self, X: Floats, predicted: Floats) -> Remarks: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class NearSpecimens:
    """Recipes within `reach` of a specimen, whose result is from `least` to `greatest`."""

    specimens: Specimens
    neighbourhood: Neighbourhood
    reach: float
    least: float
    greatest: float

    @classmethod
    def around(cls, specimens: Specimens, neighbourhood: Neighbourhood) -> "NearSpecimens":
        slack = _OVERSHOOT * np.ptp(specimens.y)
        return cls(
            specimens=specimens,
            neighbourhood=neighbourhood,
            reach=_REACH * max(float(neighbourhood.gaps(specimens.groups).max()), 1.0),
            least=float(specimens.y.min() - slack),
            greatest=float(specimens.y.max() + slack),
        )

    @cached_property
    def safeguards(self) -> tuple[Safeguard, ...]:
        return *envelope(self.neighbourhood, self.reach), self._overshoot

    def objections(self, X: Floats, predicted: Floats) -> list[Objection]:
        distance = self.neighbourhood.distance(X)
        return [
            Objection(distance > self.reach, lambda row: "no specimen is near this combination"),
            Objection(
                self._overshoot.is_broken(X, predicted) & (distance > 1e-5),
                lambda row: f"{self._overshoot.reason}, and no specimen confirms it",
            ),
        ]

    def remarks(self, X: Floats, predicted: Floats) -> Remarks:
        measured, inputs = self.specimens.X, self.neighbourhood.inputs
        beyond = np.less(X, measured.min(axis=0)) | np.greater(X, measured.max(axis=0))
        return {
            row: f"{inputs[beyond[row].argmax()].label} is outside the measured range."
            for row in np.flatnonzero(beyond.any(axis=1)).tolist()
        }

    @cached_property
    def _overshoot(self) -> Safeguard:
        y = self.specimens.y
        return Safeguard(
            measure=Input(len(self.neighbourhood.inputs)),
            lower=self.least,
            upper=self.greatest,
            reason=f"the formula goes far beyond the measured results, {y.min():g} to {y.max():g}",
            is_final=False,
        )
