"""The rules that refuse a recipe, and those among them that an export can carry."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Flags, Floats
from hushfit.formula import Expression, Formula, evaluate


@dataclass(frozen=True, slots=True, eq=False)
class Objection:
    """The rows that one rule refuses, and the reason for each."""

    rows: Flags
    reason: Callable[[int], str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Safeguard:
    """A rule as an expression. It is broken where `measure` is below `lower` or above `upper`."""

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


def basic_objections(formula: Formula, X: Floats, predicted: Floats) -> list[Objection]:
    """The rules that hold for any formula."""
    empty, outside = np.isnan(X), formula.outside(X)

    def name_the_empty(row: int) -> str:
        return f"{formula.inputs[empty[row].argmax()].label} is empty"

    def name_the_range(row: int) -> str:
        index = outside[row].argmax()
        low, high = formula.working_range.lower[index], formula.working_range.upper[index]
        return (
            f"{formula.inputs[index].label} = {X[row, index]:g} is "
            f"{'below' if X[row, index] < low else 'above'} the working range, {low:g} to {high:g}"
        )

    return [
        Objection(np.logical_or.reduce(empty, axis=1), name_the_empty),
        Objection(np.logical_or.reduce(outside, axis=1), name_the_range),
        Objection(np.isnan(predicted), lambda row: "the formula has no finite value here"),
    ]
