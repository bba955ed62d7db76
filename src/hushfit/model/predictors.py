"""What turns recipes into values, before any bound or guard."""

from dataclasses import dataclass
from typing import Protocol

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.formula import Formula

Remarks = dict[int, str]
"""A sentence for some of the rows, by position."""


class Predictor(Protocol):
    @property
    def formula(self) -> Formula:
        """It names the inputs, and holds their working range."""

    @property
    def target(self) -> Column: ...

    def evaluate(self, X: Floats) -> Floats:
        """NaN where there is no value. An input beyond the working range is held at its edge."""

    def remarks(self, X: Floats) -> Remarks: ...


@dataclass(frozen=True, slots=True)
class Equation:
    """A formula that gives the result itself."""

    formula: Formula

    @property
    def target(self) -> Column:
        return self.formula.target

    def evaluate(self, X: Floats) -> Floats:
        return self.formula.evaluate(X)

    def remarks(self, X: Floats) -> Remarks:
        return {}
