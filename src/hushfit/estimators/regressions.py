"""The six regression families of the paper's table 4, each fitted as a formula."""

from itertools import combinations

import numpy as np

from hushfit.arrays import Floats, deviations
from hushfit.errors import HushfitError
from hushfit.estimators.base import FormulaEstimator
from hushfit.estimators.choices import FAMILIES
from hushfit.formula import Expression, Formula, Input, Operator, Term, WorkingRange
from hushfit.formula.features import feature_matrix, features_of
from hushfit.tables import Dataset

_OF_LOG_TARGET = ("exponential", "log-log")
_OF_LOG_INPUTS = ("log-linear", "log-log")


class RegressionFamily(FormulaEstimator):
    """Ordinary least squares on the terms of one of `FAMILIES`.

    `epsilon` is added inside the logarithm of an input that reaches zero.
    """

    def __init__(self, family: str = "linear", *, epsilon: float = 1e-6) -> None:
        self.family = family
        self.epsilon = epsilon

    @property
    def method(self) -> str:
        return self.family

    def check(self, dataset: Dataset) -> None:
        """Refuse data of which the family cannot take its logarithms."""
        if self.family not in FAMILIES:
            raise HushfitError(f"{self.family!r} is not one of {', '.join(FAMILIES)}.")
        if self.family in _OF_LOG_TARGET and dataset.y.min() <= 0:
            raise self._cannot_take_logarithm(dataset.target.label, dataset.y, dataset)
        if self.family in _OF_LOG_INPUTS:
            for column, values in zip(dataset.inputs, dataset.X.T, strict=True):
                if values.min() < 0:
                    raise self._cannot_take_logarithm(column.label, values, dataset)

    def _find_formula(self, dataset: Dataset) -> Formula:
        self.check(dataset)
        of_logarithm = self.family in _OF_LOG_TARGET
        genes = self._genes(dataset)
        response = np.log(dataset.y) if of_logarithm else dataset.y
        intercept, weights = least_squares(feature_matrix(genes, dataset.X), response)
        return Formula(
            inputs=dataset.inputs,
            target=dataset.target,
            working_range=WorkingRange.around(dataset.X, dataset.inputs),
            intercept=intercept,
            terms=tuple(map(Term, weights.tolist(), genes)),
            link="exp" if of_logarithm else "identity",
        )

    def _genes(self, dataset: Dataset) -> list[Expression]:
        features = features_of(dataset.inputs)
        if self.family in _OF_LOG_INPUTS:
            return [self._logarithm(f, dataset) if isinstance(f, Input) else f for f in features]
        genes: list[Expression] = list(features)
        if self.family in ("interaction", "quadratic"):
            pairs = combinations(features, 2)
            genes += [Operator.MULTIPLY(a, b) for a, b in pairs if a.index != b.index]
        if self.family == "quadratic":
            genes += [Operator.SQUARE(f) for f in features if isinstance(f, Input)]
        return genes

    def _logarithm(self, feature: Input, dataset: Dataset) -> Expression:
        reaches_zero = dataset.X[:, feature.index].min() == 0
        return Operator.LOG(Operator.ADD(feature, self.epsilon) if reaches_zero else feature)

    def _cannot_take_logarithm(self, label: str, values: Floats, dataset: Dataset) -> HushfitError:
        return HushfitError(
            f"The {self.family} model takes the logarithm of {label!r}, which is "
            f"{values.min():g} for {dataset.specimens[values.argmin()]}. Choose another model."
        )


def least_squares(columns: Floats, y: Floats) -> tuple[float, Floats]:
    """The intercept and weights. Columns are standardised, so that units cannot hide one."""
    centre = columns.mean(axis=0)
    spread = deviations(columns, if_constant=np.inf)
    weights = np.linalg.lstsq((columns - centre) / spread, y - y.mean(), rcond=1e-10)[0] / spread
    return float(y.mean() - centre @ weights), weights
