"""What every model does: answer for recipes, and give no number where it has no support."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike

from hushfit.arrays import Flags, Floats
from hushfit.columns import Column
from hushfit.errors import ExtrapolationWarning
from hushfit.formula import Expression, Formula
from hushfit.model.intervals import rows_needed
from hushfit.model.recipes import as_recipes
from hushfit.model.safeguard import Safeguard


@dataclass(frozen=True, slots=True, eq=False)
class Objection:
    """The rows that one rule of the guard refuses, and the reason for each."""

    rows: Flags
    reason: Callable[[int], str]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Answers:
    """One estimate, interval and note per recipe. NaN stands where there is no number."""

    predicted: Floats
    lower: Floats
    upper: Floats
    notes: tuple[str, ...]
    supported: Flags
    level: float


class Model(ABC):
    """A formula with its guard and its interval."""

    formula_: Formula

    @property
    def inputs(self) -> tuple[Column, ...]:
        return self.formula_.inputs

    @property
    def target(self) -> Column:
        return self.formula_.target

    @property
    def safeguards(self) -> tuple[Safeguard, ...]:
        """The rules of the guard that an export can carry."""
        return ()

    @property
    def cap(self) -> Expression | None:
        """What `evaluate` holds the formula below, over the inputs as they are given."""
        return None

    def evaluate(self, X: Floats) -> Floats:
        """The target on each row, with no guard."""
        return self.formula_.evaluate(X)

    def predict(self, X: ArrayLike) -> Floats:
        """Shape (rows,). An input beyond the working range is held at its edge, with a warning."""
        recipes = as_recipes(X, self.inputs)
        predicted = self.evaluate(recipes)
        warn_of(self._all_objections(recipes, predicted))
        return predicted

    def predict_interval(self, X: ArrayLike, level: float = 0.9) -> Floats:
        """Shape (rows, 2): limits that should hold `level` of new measurements."""
        recipes = as_recipes(X, self.inputs)
        return np.column_stack(self.interval(recipes, self.evaluate(recipes), level))

    def interval(self, X: Floats, predicted: Floats, level: float) -> tuple[Floats, Floats]:
        """The ends of each row's interval, around what `evaluate` gave."""
        return self.limits(np.clip(X, -1e100, 1e100), predicted, level)

    def supported(self, X: Floats, predicted: Floats | None = None) -> Flags:
        """Which rows get a number from `answer` without `extrapolate`.

        A caller who has `predicted`, from `evaluate`, saves its cost by passing it.
        """
        objections = self._all_objections(X, self.evaluate(X) if predicted is None else predicted)
        return ~np.logical_or.reduce([objection.rows for objection in objections])

    def answer(self, X: ArrayLike, *, level: float = 0.9, extrapolate: bool = False) -> Answers:
        """Predictions as the commands give them: an unsupported row gets a reason, not a number.

        With `extrapolate`, such a row gets the value of `predict`, marked in its note.
        """
        recipes = as_recipes(X, self.inputs)
        predicted = self.evaluate(recipes)
        lower, upper = self.interval(recipes, predicted, level)
        notes = self.remarks(recipes, predicted)
        for row in np.flatnonzero(np.isnan(lower)).tolist():
            needed = f"A {level * 100:g}% interval needs at least {rows_needed(level)} rows."
            notes[row] = f"{notes[row]} {needed}".strip()
        supported = np.ones(len(recipes), dtype=np.bool_)
        for objection in self._all_objections(recipes, predicted):
            for row in np.flatnonzero(objection.rows & supported).tolist():
                given = extrapolate and np.isfinite(predicted[row])
                notes[row] = f"{'Extrapolated' if given else 'No number'}: {objection.reason(row)}."
            supported &= ~objection.rows
        shown = np.where(supported | extrapolate, 1.0, np.nan)
        return Answers(
            predicted=predicted * shown,
            lower=lower * shown,
            upper=upper * shown,
            notes=tuple(notes),
            supported=supported,
            level=level,
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as one JSON file."""
        from hushfit.model.file import save

        save(self, path)

    def _all_objections(self, X: Floats, predicted: Floats) -> list[Objection]:
        return all_objections(self.formula_, self.objections, X, predicted)

    @abstractmethod
    def limits(self, X: Floats, predicted: Floats, level: float) -> tuple[Floats, Floats]:
        """The lower and upper ends of each row's interval."""

    @abstractmethod
    def objections(self, X: Floats, predicted: Floats) -> list[Objection]:
        """The model's own rules against rows that lie within the working range."""

    @abstractmethod
    def remarks(self, X: Floats, predicted: Floats) -> list[str]:
        """The note, often empty, that each row carries when it gets a number."""


def all_objections(
    formula: Formula,
    own_rules: Callable[[Floats, Floats], list[Objection]],
    X: Floats,
    predicted: Floats,
) -> list[Objection]:
    """The rules that hold for any formula, then a model's own, on rows held within the range."""
    held = np.clip(X, formula.working_range.lower, formula.working_range.upper)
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
        *own_rules(held, predicted),
    ]


def warn_of(objections: list[Objection]) -> None:
    """One warning for each rule, about the rows that no earlier rule refused."""
    warned = np.zeros_like(objections[0].rows)
    for objection in objections:
        if (rows := np.flatnonzero(objection.rows & ~warned)).size:
            warned |= objection.rows
            warnings.warn(
                f"{rows.size} of {objection.rows.size} rows lack support; at index {rows[0]}, "
                f"{objection.reason(rows[0])}. Inputs beyond the range are held at its edge.",
                ExtrapolationWarning,
                stacklevel=3,
            )
