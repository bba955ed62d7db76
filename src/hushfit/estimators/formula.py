"""The default model."""

from collections.abc import Sequence
from functools import partial
from numbers import Integral
from typing import Self

from sklearn.utils import check_scalar

from hushfit._search.distill import distil
from hushfit.estimators.base import FormulaEstimator
from hushfit.estimators.choices import directions
from hushfit.estimators.deriving import over_sources
from hushfit.estimators.designed import with_designed_model
from hushfit.formula import Formula
from hushfit.formula.law import Law
from hushfit.formula.naming import with_names
from hushfit.parallel import run_tasks
from hushfit.tables import Dataset


class FormulaRegressor(FormulaEstimator):
    """A short formula, proved finite over its working range, for a table of few rows.

    Parameters
    ----------
    max_constants, max_nodes : int, optional
        The largest formula to accept. By default, precise data earns a longer one.
    increasing, decreasing : sequence of str or int
        Inputs, by name or position, along which the formula may never fall, or never rise.
    random_state : int, RandomState or None
        Has no effect: the same table always gives the same formula.
    n_jobs : int
        Folds at once when the intervals are calibrated. The result does not depend on it.

    Attributes
    ----------
    formula_ : Formula
    front_ : tuple of Formula
        The formulas that the limits choose among, from the constant up to the best.

    Examples
    --------
    >>> X, y = [[x] for x in range(1, 13)], [3 * x for x in range(1, 13)]
    >>> hushfit.FormulaRegressor().fit(X, y).predict([[4.5]])
    array([13.5])
    """

    method = "formula"
    front_: tuple[Formula, ...]

    def __init__(
        self,
        *,
        max_constants: int | None = None,
        max_nodes: int | None = None,
        increasing: Sequence[str | int] = (),
        decreasing: Sequence[str | int] = (),
        random_state: int | None = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.max_constants = max_constants
        self.max_nodes = max_nodes
        self.increasing = increasing
        self.decreasing = decreasing
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit_dataset(self, dataset: Dataset) -> Self:
        super().fit_dataset(dataset)
        self.front_ = tuple(over_sources(formula, dataset) for formula in self.front_)
        return self

    def within(self, max_nodes: int | None = None, max_constants: int | None = None) -> Formula:
        """The formula that these limits would have chosen."""
        return next(
            formula
            for formula in reversed(self.front_)
            if (max_nodes is None or formula.nodes <= max_nodes)
            and (max_constants is None or formula.constants <= max_constants)
        )

    def _with_names(self) -> Law:
        return with_names(self.formula_, inner=True)

    def _find_formula(self, dataset: Dataset) -> Formula:
        for name, least in (("max_constants", 1), ("max_nodes", 0)):
            if (limit := getattr(self, name)) is not None:
                check_scalar(limit, name, Integral, min_val=least)
        signs = directions(dataset.inputs, self.increasing, self.decreasing)
        front, error = run_tasks([partial(distil, dataset, signs)])[0]
        # A polynomial would not keep to the directions.
        self.front_ = tuple(front if any(signs) else with_designed_model(front, dataset, error))
        return self.within(self.max_nodes, self.max_constants)
