"""What the estimators that find a formula have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from hushfit._core.arrays import Floats, Integers
from hushfit._core.columns import Column
from hushfit.errors import HushfitError
from hushfit.estimators.deriving import over_sources
from hushfit.explain.constants import Constants, estimate_constants
from hushfit.formula import Formula
from hushfit.formula.formula import with_derived
from hushfit.formula.law import Law
from hushfit.formula.naming import with_names
from hushfit.model import Model
from hushfit.model.bounds import Bounds
from hushfit.model.calibrating import calibrated, guarded
from hushfit.model.predictors import Equation
from hushfit.model.recipes import as_recipes, labels_of, refuse_gaps
from hushfit.tables import Dataset
from hushfit.tables.cells import levels_of
from hushfit.tables.grouping import find_grouping
from hushfit.validation import folds_of
from hushfit.validation.cross_validation import Trial, cross_validate


class FormulaEstimator(RegressorMixin, BaseEstimator, ABC):
    """Subclasses find the formula; this class reads data, predicts, calibrates and saves."""

    formula_: Formula
    _derives = False
    """Whether `_find_formula` deals with derived inputs itself, or is handed their values."""

    @property
    @abstractmethod
    def method(self) -> str:
        """The name under which the model is reported and saved."""

    @abstractmethod
    def _find_formula(self, dataset: Dataset) -> Formula: ...

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit to an array or a data frame, whose text columns are categories.

        Rows of one group are held out together when the intervals are calibrated. Without
        `groups`, so are near-replicates, and the rows of one mix at several ages.
        """
        name = getattr(y, "name", None)
        labels = labels_of(X)
        inputs = tuple(_column(label, X[label]) for label in labels)  # type: ignore[index,call-overload]
        if groups is not None:
            refuse_gaps(np.asarray(groups, dtype=object), "groups")
        numbers = as_recipes(X, inputs) if labels else X
        X, y = validate_data(self, numbers, y, dtype=np.float64, y_numeric=True)
        check_consistent_length(X, groups)
        inputs = inputs or tuple(Column(f"x{k + 1}") for k in range(self.n_features_in_))
        if groups is None and (found := find_grouping(inputs, np.asarray(X))):
            groups = found.groups
        self.fit_dataset(
            Dataset(
                inputs=inputs,
                target=Column(name if isinstance(name, str) else "y"),
                X=np.array(X),
                y=np.array(y, dtype=np.float64),
                specimens=tuple(f"row {k + 1}" for k in range(len(np.asarray(y)))),
                groups=None if groups is None else np.unique(groups, return_inverse=True)[1],
            )
        )
        if labels:
            self.feature_names_in_ = np.array(labels, dtype=object)
        return self

    def fit_dataset(self, dataset: Dataset) -> Self:
        """Fit to a table that `hushfit.tables` has read."""
        found = self._find_formula(dataset if self._derives else dataset.offered())
        self.formula_ = over_sources(found, dataset)
        self.dataset_ = dataset
        self.n_features_in_ = len(dataset.inputs)
        self._models = _Models(clone(self), self.formula_, dataset)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Shape (rows,). It warns of the rows that lack support, as the saved model does."""
        recipes = self._recipes(X)
        return self._models.guarded.assess(recipes).warned().predicted

    def predict_interval(self, X: ArrayLike, level: float = 0.9) -> Floats:
        """Shape (rows, 2). The first call refits in folds to learn the size of the errors."""
        recipes = self._recipes(X)
        return np.column_stack(self.model_.assess(recipes).warned().limits(level))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the calibrated model, training rows included, as one JSON file."""
        self.model_.save(path)

    @property
    def constants_(self) -> Constants:
        """The fitted constants by name, with their standard errors and intervals."""
        check_is_fitted(self)
        X = with_derived(self.dataset_.X, self.formula_.derived)
        return estimate_constants(self._with_names(), X, self.dataset_.y)

    def _with_names(self) -> Law:
        return with_names(self.formula_, inner=False, of_logarithm=True)

    @property
    def model_(self) -> Model:
        """The formula with its guard and interval, calibrated when first asked for."""
        check_is_fitted(self)
        return self._models.calibrated

    def _recipes(self, X: Any) -> Floats:
        check_is_fitted(self)
        if labels_of(X) and hasattr(self, "feature_names_in_"):
            return as_recipes(X, self.formula_.inputs)
        return validate_data(self, X, dtype=np.float64, reset=False)


@dataclass(frozen=True, eq=False)
class _Models:
    """A fit's model, made when it is needed, with the settings that the fit had."""

    unfitted: FormulaEstimator
    formula: Formula
    dataset: Dataset

    @cached_property
    def guarded(self) -> Model:
        return guarded(self.unfitted.method, Equation(self.formula), self.dataset)

    @cached_property
    def calibrated(self) -> Model:
        folds = folds_of(self.dataset)
        n_jobs = getattr(self.unfitted, "n_jobs", 1)
        (refits,) = cross_validate([Trial(self._predict_held_out, folds)], n_jobs=n_jobs)
        return calibrated(self.guarded, refits.held_out(lambda values, _: values), folds)

    def _predict_held_out(self, train: Integers, test: Integers) -> Floats:
        refit, X = clone(self.unfitted).fit_dataset(self.dataset.take(train)), self.dataset.X[test]
        return Bounds.of(refit.dataset_.result).clip(X, refit.formula_.evaluate(X))


def _column(label: str, series: Any) -> Column:
    refuse_gaps(series, f"column {label!r}")
    try:
        np.asarray(series, dtype=np.float64)
    except ValueError:
        levels = tuple(sorted(levels_of(series)))
        if 2 * len(levels) > len(series):
            raise HushfitError(
                f"Column {label!r} holds text, but its values seldom recur, so it is no category. "
                "Drop it from the data frame, or make it numeric."
            ) from None
        return Column(label, levels)
    return Column(label)
