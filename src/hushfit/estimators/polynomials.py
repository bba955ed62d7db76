"""A polynomial model as a formula in the inputs' own units."""

from dataclasses import replace
from functools import reduce

import numpy as np

from hushfit._core.arrays import Floats, deviations
from hushfit.formula import Expression, Formula, Indicator, Input, Operator, Term, WorkingRange
from hushfit.formula.features import feature_matrix
from hushfit.formula.formula import Link
from hushfit.tables import Dataset
from hushfit.tables.designs import Coding, Polynomial
from hushfit.tables.designs.polynomial import Monomial


def fitted(model: Polynomial, dataset: Dataset, link: Link = "identity") -> Formula:
    """By least squares. Terms that the rows cannot tell apart share their weight."""
    columns = feature_matrix(_genes(model), dataset.X)
    response = np.log(dataset.y) if link == "exp" else dataset.y
    if model.coding.mixture:
        lengths = np.linalg.norm(columns, axis=0) + 1e-300
        intercept, weights = 0.0, np.linalg.lstsq(columns / lengths, response, 1e-10)[0] / lengths
    else:
        intercept, weights = least_squares(columns, response)
    return replace(as_formula(model, intercept, weights, dataset), link=link)


def as_formula(model: Polynomial, intercept: float, weights: Floats, dataset: Dataset) -> Formula:
    return Formula(
        inputs=dataset.inputs,
        target=dataset.target,
        working_range=WorkingRange.around(dataset.X, dataset.inputs),
        intercept=intercept,
        terms=tuple(map(Term, weights.tolist(), _genes(model))),
    )


def least_squares(columns: Floats, y: Floats) -> tuple[float, Floats]:
    """The intercept and weights. Columns are standardised, so that units cannot hide one."""
    centre = columns.mean(axis=0)
    spread = deviations(columns, if_constant=np.inf)
    weights = np.linalg.lstsq((columns - centre) / spread, y - y.mean(), rcond=1e-10)[0] / spread
    return float(y.mean() - centre @ weights), weights


def _genes(model: Polynomial) -> list[Expression]:
    return [_gene(monomial, model.coding) for monomial in model.monomials if monomial.factors]


def _gene(monomial: Monomial, coding: Coding) -> Expression:
    def factor(index: int, level: int | None) -> Expression:
        if level is not None:
            return Indicator(index, level)
        if (offset := coding.logarithms.get(index)) is None:
            return Input(index)
        return Operator.LOG(Operator.ADD(Input(index), offset) if offset else Input(index))

    factors = [factor(*it) for it in monomial.factors]
    if len(factors) == 2 and factors[0] == factors[1]:
        return Operator.SQUARE(factors[0])
    return reduce(Operator.MULTIPLY, factors)
