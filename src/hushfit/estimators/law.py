"""The user's own law as a model."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.wording import abridged
from hushfit._search.constants import fit_constants, refine_constants
from hushfit.errors import HushfitError
from hushfit.estimators.base import FormulaEstimator
from hushfit.estimators.choices import law_for
from hushfit.estimators.formula import FormulaRegressor
from hushfit.formula import Constant, Expression, Formula, Operator, WorkingRange
from hushfit.formula.formula import with_derived
from hushfit.formula.law import Law, times
from hushfit.tables import Dataset


class LawRegressor(FormulaEstimator):
    """Least squares for the constants of a formula that you write.

    Parameters
    ----------
    formula : str
        Such as "a*lg(mass) + b". A name that is no column is a constant to fit. An array's
        columns are x1, x2 and so on. With "ln(y) = ...", the logarithm is fitted.
    start : mapping of str to float, optional
        Starting values for any of the constants. They are tried beside the automatic ones.
    correct : bool
        Also search for terms that the law misses.
    n_jobs : int
        Folds at once when the intervals are calibrated.

    Attributes
    ----------
    formula_ : Formula
    constants_ : Constants
        Its `estimates` give each constant's name, value, standard error and interval.
    uncorrected_ : Formula
        The law alone.

    Examples
    --------
    >>> X, y = [[x] for x in range(1, 13)], [3 * x**0.5 for x in range(1, 13)]
    >>> law = hushfit.LawRegressor(formula="a * x1^n").fit(X, y)
    >>> [round(it.value, 6) for it in law.constants_.estimates]
    [3.0, 0.5]
    """

    method = "law"
    _derives = True

    def __init__(
        self,
        formula: str,
        *,
        start: Mapping[str, float] | None = None,
        correct: bool = False,
        n_jobs: int | None = 1,
    ) -> None:
        self.formula = formula
        self.start = start
        self.correct = correct
        self.n_jobs = n_jobs

    def _find_formula(self, dataset: Dataset) -> Formula:
        law, X = (
            law_for(dataset, self.formula, self.start or {}),
            with_derived(dataset.X, dataset.derived),
        )
        y = law.left_side(dataset.y)
        self._law = fit_constants(law, X, y)
        if not np.isfinite(self._law.evaluate(X)).all():
            raise self._no_value(law, X, dataset)
        blank = Formula(
            inputs=dataset.inputs,
            derived=dataset.derived,
            target=dataset.target,
            working_range=WorkingRange.around(dataset.X, dataset.inputs),
            intercept=0.0,
        )
        self.uncorrected_ = self._law.as_formula(blank)
        if self.correct:
            missed = replace(dataset, y=y - self._law.evaluate(X), deviations=None)
            found = FormulaRegressor().fit_dataset(missed).formula_
            self._law = _corrected(self._law, found, X, y)
        return self._law.as_formula(blank)

    def _with_names(self) -> Law:
        return self._law

    def _no_value(self, law: Law, X: Floats, dataset: Dataset) -> HushfitError:
        trials = [law.with_values([value] * len(law.names)) for value in (0.5, -0.5, 1e-4, 1e4)]
        never = ~np.any([np.isfinite(trial.evaluate(X)) for trial in trials], axis=0)
        names = [dataset.specimens[row] for row in np.flatnonzero(never)]
        return HushfitError(
            f"The formula {self.formula!r} has no value for {abridged(names) or 'some specimens'}. "
            "Look for a division by zero, or a logarithm or root of a number that is not "
            "positive. Change the formula, give starting values, or leave those specimens out."
        )


def _corrected(law: Law, found: Formula, X: Floats, y: Floats) -> Law:
    """The law and those found terms that earn their weights (BIC), all fitted together."""
    if not found.terms:
        return law
    genes = [Constant(1.0), *(term.gene for term in found.terms)]
    if found.link == "exp":
        exponent = reduce(Operator.ADD, (times(Constant(t.weight), t.gene) for t in found.terms))
        genes[1:] = [Operator.EXP(exponent)]

    def fitted(genes: list[Expression]) -> tuple[float, Law, list[Expression]]:
        fit = refine_constants(law.plus(genes), X, y)
        squares = np.square(y - fit.evaluate(X)).sum() + 1e-20 * (y @ y)
        return len(y) * np.log(squares) + len(genes) * np.log(len(y)), fit, genes

    best = fitted(genes)
    while genes := best[2]:
        fewer = (fitted(genes[:k] + genes[k + 1 :]) for k in range(len(genes)))
        if (rival := min(fewer, key=lambda fit: fit[0]))[0] > best[0]:
            break
        best = rival
    return best[1]
