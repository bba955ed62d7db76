"""The six regression families of the paper's table 4, each fitted as a formula."""

from hushfit._core.arrays import Floats
from hushfit.errors import HushfitError
from hushfit.estimators.base import FormulaEstimator
from hushfit.estimators.choices import FAMILIES
from hushfit.estimators.polynomials import fitted
from hushfit.formula import Formula
from hushfit.tables import Dataset
from hushfit.tables.designs import Coding, Polynomial
from hushfit.tables.designs.polynomial import ORDERS
from hushfit.tables.mixtures import largest_mixture

_OF_LOG_TARGET = ("exponential", "log-log")
_OF_LOG_INPUTS = ("log-linear", "log-log")


class RegressionFamily(FormulaEstimator):
    """Ordinary least squares on the terms of one of `FAMILIES`.

    An input of two levels gets no square, and the shares of a mixture get Scheffé's model.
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
        if self.is_of_logarithm and dataset.y.min() <= 0:
            raise self._cannot_take_logarithm(dataset.target.label, dataset.y, dataset)
        if self.family in _OF_LOG_INPUTS:
            for column, values in zip(dataset.inputs, dataset.X.T, strict=True):
                if values.min() < 0:
                    raise self._cannot_take_logarithm(column.label, values, dataset)

    @property
    def is_of_logarithm(self) -> bool:
        """Whether it is fitted to the logarithm of the target."""
        return self.family in _OF_LOG_TARGET

    def polynomial(self, dataset: Dataset) -> Polynomial:
        """Its terms on these rows."""
        X, inputs = dataset.X, dataset.inputs
        if self.family in _OF_LOG_INPUTS:
            numbers = (k for k in range(len(inputs)) if k not in dataset.categories)
            offsets = {k: self.epsilon if X[:, k].min() == 0 else 0.0 for k in numbers}
            coding = Coding.spanning(X, inputs, logarithms=offsets)
        else:
            coding = Coding.spanning(X, inputs, mixture=largest_mixture(X, inputs))
        return Polynomial.of_order(self.family if self.family in ORDERS else "linear", coding, X)

    def fit_terms(self, model: Polynomial, dataset: Dataset) -> Formula:
        return fitted(model, dataset, "exp" if self.is_of_logarithm else "identity")

    def _find_formula(self, dataset: Dataset) -> Formula:
        self.check(dataset)
        return self.fit_terms(self.polynomial(dataset), dataset)

    def _cannot_take_logarithm(self, label: str, values: Floats, dataset: Dataset) -> HushfitError:
        return HushfitError(
            f"The {self.family} model takes the logarithm of {label!r}, which is "
            f"{values.min():g} for {dataset.specimens[values.argmin()]}.",
            " Choose another model.",
        )
