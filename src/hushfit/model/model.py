"""A model is made of parts. One method answers for recipes, and every other is a view of it."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from hushfit._core.arrays import Flags, Floats
from hushfit._core.columns import Column, find_column
from hushfit.errors import ExtrapolationWarning
from hushfit.formula import Formula
from hushfit.model.bounds import Bounds
from hushfit.model.domain import Domain
from hushfit.model.intervals import Interval, rows_needed
from hushfit.model.objections import Objection, basic_objections
from hushfit.model.predictors import Predictor
from hushfit.model.recipes import as_recipes
from hushfit.model.specimens import Specimens
from hushfit.tables.dataset import Unmeasured
from hushfit.tables.description import Description


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Answers:
    """One estimate, interval and note per recipe. NaN stands where there is no number."""

    predicted: Floats
    lower: Floats
    upper: Floats
    notes: tuple[str, ...]
    supported: Flags
    level: float


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Shorter:
    """A smaller formula from the same fit, tested in the same folds."""

    formula: Formula
    residuals: Floats
    doubts: tuple[str, ...]
    """None if it is clearly better than the mean."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Model:
    """The model of one result. That of the main result also holds those of the `others`.

    Examples
    --------
    >>> model = hushfit.load("rubber-pu")
    >>> model.predict_interval([[35, 915, 1340]]).round(1)
    array([[31.8, 35.3]])
    """

    method: str
    """How the formula was found: "formula", "multigene", "quadratic" and so on."""
    predictor: Predictor
    description: Description
    domain: Domain
    interval: Interval
    bounds: Bounds
    cautions: tuple[str, ...] = ()
    """What its test on held-out specimens warned of."""
    has_skill: bool = True
    """Whether it is clearly better than the mean. If it is not, the first caution says so."""
    specimens: Specimens | None = None
    unmeasured: Unmeasured
    shorter: tuple[Shorter, ...] = ()
    """The smallest first. `shortening.shortened` takes one."""
    others: tuple["Model", ...] = ()

    def __repr__(self) -> str:
        return f"<hushfit.Model of {'; '.join(it.target.label for it in self.results)}>"

    @property
    def formula_(self) -> Formula:
        return self.predictor.formula

    @property
    def inputs(self) -> tuple[Column, ...]:
        return self.formula_.inputs

    @property
    def target(self) -> Column:
        return self.predictor.target

    @property
    def results(self) -> tuple["Model", ...]:
        """This one, and then the `others`."""
        return self, *self.others

    @property
    def all_cautions(self) -> list[str]:
        """Those of every result. Among several, each names its own."""
        return [
            f"{it.target.name}: {caution}" if self.others else caution
            for it in self.results
            for caution in it.cautions
        ]

    def result(self, name: str) -> "Model":
        """The model of the result with this name."""
        labels = [it.target.label for it in self.results]
        return self.results[find_column(name, labels, where="the model", kind="result")]

    def assess(self, X: ArrayLike) -> "Assessment":
        return Assessment(self, as_recipes(X, self.inputs))

    def evaluate(self, X: Floats) -> Floats:
        """The result on each row, with no guard."""
        return self.assess(X).predicted

    def supported(self, X: Floats) -> Flags:
        """Which rows get a number from `answer` without `extrapolate`."""
        return self.assess(X).supported

    def predict(self, X: ArrayLike) -> Floats:
        """Shape (rows,). It warns of rows that lack support, and holds inputs within the range."""
        return self.assess(X).warned().predicted

    def predict_interval(self, X: ArrayLike, level: float = 0.9) -> Floats:
        """Shape (rows, 2): limits that should hold `level` of new measurements. It warns too."""
        return np.column_stack(self.assess(X).warned().limits(level))

    def answer(self, X: ArrayLike, *, level: float = 0.9, extrapolate: bool = False) -> Answers:
        """Predictions as the commands give them: an unsupported row gets a reason, not a number.

        With `extrapolate`, such a row gets the value of `predict`, marked in its note.
        """
        return self.assess(X).answers(level, extrapolate)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as one JSON file."""
        from hushfit.model.file import save

        save(self, path)


class Fitted(Protocol):
    """An estimator that has been fitted."""

    @property
    def model_(self) -> Model: ...


def as_model(source: Model | Fitted) -> Model:
    if isinstance(source, Model):
        return source
    if not hasattr(type(source), "model_"):
        raise TypeError(f"Give a model or a fitted estimator, not a {type(source).__name__}.")
    return source.model_


@dataclass(frozen=True, eq=False)
class Assessment:
    """All that a model says of some recipes. Each part is worked out when it is first needed."""

    model: Model
    X: Floats

    @cached_property
    def predicted(self) -> Floats:
        """Within the result's bounds, whether or not the row is `supported`."""
        return self.model.bounds.clip(self.X, self._unclipped)

    @cached_property
    def supported(self) -> Flags:
        return ~np.logical_or.reduce([objection.rows for objection in self._objections])

    def limits(self, level: float) -> tuple[Floats, Floats]:
        """The lower and the upper end of each row's interval."""
        model, predicted = self.model, self.predicted
        half_width = model.interval.half_width(np.clip(self.X, -1e100, 1e100), predicted, level)
        lower, upper = (model.bounds.clip(self.X, predicted + s * half_width) for s in (-1, 1))
        return lower, upper

    def answers(self, level: float, extrapolate: bool) -> Answers:
        lower, upper = self.limits(level)
        notes = self._notes(np.isnan(lower), level)
        for rows, objection in self._refusals():
            for row in rows.tolist():
                given = extrapolate and np.isfinite(self.predicted[row])
                notes[row] = f"{'Extrapolated' if given else 'No number'}: {objection.reason(row)}."
        shown = np.where(self.supported | extrapolate, 1.0, np.nan)
        return Answers(
            predicted=self.predicted * shown,
            lower=lower * shown,
            upper=upper * shown,
            notes=tuple(notes),
            supported=self.supported,
            level=level,
        )

    def warned(self) -> "Assessment":
        """Itself, after one warning for each rule that refuses a row."""
        for rows, objection in self._refusals():
            warnings.warn(
                f"{rows.size} of {len(self.X)} rows lack support; at index {rows[0]}, "
                f"{objection.reason(rows[0])}. Inputs beyond the range are held at its edge.",
                ExtrapolationWarning,
                stacklevel=3,
            )
        return self

    @cached_property
    def _unclipped(self) -> Floats:
        return self.model.predictor.evaluate(self.X)

    @cached_property
    def _within_range(self) -> Floats:
        edges = self.model.formula_.working_range
        return np.clip(self.X, edges.lower, edges.upper)

    @cached_property
    def _objections(self) -> list[Objection]:
        return [
            *basic_objections(self.model.formula_, self.X, self.predicted),
            *self.model.domain.objections(self._within_range, self.predicted),
        ]

    def _refusals(self) -> Iterator[tuple[np.ndarray, Objection]]:
        """Each rule, with the rows that no earlier one refused."""
        refused = np.zeros(len(self.X), dtype=np.bool_)
        for objection in self._objections:
            if (rows := np.flatnonzero(objection.rows & ~refused)).size:
                yield rows, objection
            refused |= objection.rows

    def _notes(self, has_no_interval: Flags, level: float) -> list[str]:
        needed = f"A {level * 100:g}% interval needs at least {rows_needed(level)} rows."
        notes = [""] * len(self.X)
        for remarks in (
            self.model.domain.remarks(self._within_range, self.predicted),
            self.model.bounds.remarks(self._unclipped, self.predicted),
            self.model.predictor.remarks(self.X),
            dict.fromkeys(np.flatnonzero(has_no_interval).tolist(), needed),
        ):
            for row, remark in remarks.items():
                notes[row] = f"{notes[row]} {remark}" if notes[row] else remark
        return notes
