"""A rule of the guard as an expression tree, so that the exports can apply it too."""

import math
from dataclasses import dataclass

import numpy as np

from hushfit.arrays import Flags, Floats
from hushfit.formula import Expression, evaluate


@dataclass(frozen=True, slots=True, kw_only=True)
class Safeguard:
    """A recipe lacks support where `measure` is below `lower` or above `upper`."""

    measure: Expression
    """Over the inputs, held within their working range, and after them the prediction."""
    lower: float = -math.inf
    upper: float = math.inf
    reason: str
    """It never holds users' text."""
    is_final: bool = True
    """False if a specimen can overrule it. An export has no specimens, so it then only flags."""

    def of(self, X: Floats, predicted: Floats) -> Floats:
        return evaluate(self.measure, np.column_stack([X, predicted]))

    def is_broken(self, X: Floats, predicted: Floats) -> Flags:
        measured = self.of(X, predicted)
        return (measured < self.lower) | (measured > self.upper)
