"""What the estimators that find a formula have in common."""

from abc import ABC, abstractmethod
from functools import cached_property, partial
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from hushfit.arrays import Floats, Integers
from hushfit.columns import Column
from hushfit.errors import HushfitError
from hushfit.formula import Formula
from hushfit.model import FittedModel, Specimens
from hushfit.model.model import all_objections, warn_of
from hushfit.model.recipes import as_recipes, labels_of, refuse_gaps
from hushfit.model.support import Support
from hushfit.parallel import run_tasks
from hushfit.tables import Dataset
from hushfit.validation import held_out_predictions, make_folds, splits


class FormulaEstimator(RegressorMixin, BaseEstimator, ABC):
    """Subclasses find the formula; this class reads data, predicts, calibrates and saves."""

    formula_: Formula

    @property
    @abstractmethod
    def method(self) -> str:
        """The name under which the model is reported and saved."""

    @abstractmethod
    def _find_formula(self, dataset: Dataset) -> Formula: ...

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit to an array or a data frame, whose text columns are categories.

        Rows of one group are held out together when the intervals are calibrated.
        """
        name = getattr(y, "name", None)
        labels = labels_of(X)
        inputs = tuple(_column(label, X[label]) for label in labels)  # type: ignore[index,call-overload]
        if groups is not None:
            refuse_gaps(np.asarray(groups, dtype=object), "groups")
        numbers = as_recipes(X, inputs) if labels else X
        X, y = validate_data(self, numbers, y, dtype=np.float64, y_numeric=True)
        check_consistent_length(X, groups)
        self.fit_dataset(
            Dataset(
                inputs=inputs or tuple(Column(f"x{k + 1}") for k in range(self.n_features_in_)),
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
        self.__dict__.pop("model_", None)
        self.formula_ = self._find_formula(dataset)
        self.dataset_ = data = dataset
        specimens = Specimens(X=data.X, y=data.y, names=data.specimens, groups=data.groups)
        self._support = Support(specimens, dataset.inputs)
        self.n_features_in_ = len(dataset.inputs)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Shape (rows,). It warns of the rows that lack support, as the saved model does."""
        recipes = self._recipes(X)
        predicted = self.formula_.evaluate(recipes)
        warn_of(all_objections(self.formula_, self._support.objections, recipes, predicted))
        return predicted

    def predict_interval(self, X: ArrayLike, level: float = 0.9) -> Floats:
        """Shape (rows, 2). The first call refits in five folds to learn the size of the errors."""
        recipes = self._recipes(X)
        return self.model_.predict_interval(recipes, level)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the calibrated model, training rows included, as one JSON file."""
        self.model_.save(path)

    @cached_property
    def model_(self) -> FittedModel:
        """The formula with its guard and interval, calibrated when first asked for."""
        check_is_fitted(self)
        data = self.dataset_
        folds = make_folds(data.X, data.groups)
        refits = [partial(clone(self).fit_dataset, data.take(rows)) for rows, _ in splits(folds)]
        fitted = run_tasks(refits, n_jobs=getattr(self, "n_jobs", 1))
        held_out = held_out_predictions([fit.formula_.evaluate for fit in fitted], data.X, folds)
        return self.to_model(held_out, folds)

    def to_model(self, held_out: Floats, folds: Integers) -> FittedModel:
        """The model, calibrated on folds that the caller has already run."""
        specimens = self._support.specimens
        return FittedModel.calibrated(self.method, self.formula_, specimens, held_out, folds)

    def _recipes(self, X: Any) -> Floats:
        check_is_fitted(self)
        if labels_of(X) and hasattr(self, "feature_names_in_"):
            return as_recipes(X, self.formula_.inputs)
        return validate_data(self, X, dtype=np.float64, reset=False)


def _column(label: str, series: Any) -> Column:
    refuse_gaps(series, f"column {label!r}")
    try:
        np.asarray(series, dtype=np.float64)
    except ValueError:
        levels = tuple(sorted({str(cell) for cell in series}))
        if 2 * len(levels) > len(series):
            raise HushfitError(
                f"Column {label!r} holds text, but its values seldom recur, so it is no category. "
                "Drop it from the data frame, or make it numeric."
            ) from None
        return Column(label, levels)
    return Column(label)
