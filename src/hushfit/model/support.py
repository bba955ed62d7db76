"""Where the specimens back a prediction. Judging that needs no held-out errors."""

from dataclasses import dataclass
from functools import cached_property

from hushfit.arrays import Floats
from hushfit.columns import Column
from hushfit.formula import Input
from hushfit.model.model import Objection
from hushfit.model.safeguard import Safeguard
from hushfit.model.specimens import Neighbourhood, Specimens

# A recipe is unsupported this many times farther out than the loneliest specimen, or than 1 SD.
_REACH = 1.25
# So is a prediction beyond the measured results by this share of their span.
_OVERSHOOT = 0.25


@dataclass(frozen=True, eq=False)
class Support:
    specimens: Specimens
    inputs: tuple[Column, ...]

    @cached_property
    def neighbourhood(self) -> Neighbourhood:
        return Neighbourhood(self.specimens.X, self.inputs)

    @cached_property
    def overshoot(self) -> Safeguard:
        least, greatest = float(self.specimens.y.min()), float(self.specimens.y.max())
        slack = _OVERSHOOT * (greatest - least)
        return Safeguard(
            measure=Input(len(self.inputs)),
            lower=least - slack,
            upper=greatest + slack,
            reason=f"the formula goes far beyond the measured results, {least:g} to {greatest:g}",
            is_final=False,
        )

    def objections(self, X: Floats, predicted: Floats) -> list[Objection]:
        reach = _REACH * max(self.neighbourhood.widest_gap, 1.0)
        distance = self.neighbourhood.distance(X)
        return [
            Objection(distance > reach, lambda row: "no specimen is near this combination"),
            Objection(
                self.overshoot.is_broken(X, predicted) & (distance > 1e-5),
                lambda row: f"{self.overshoot.reason}, and no specimen confirms it",
            ),
        ]
