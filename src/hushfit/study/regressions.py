"""The six regression families (tables 4 to 8), with tests of their coefficients."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from hushfit._core.arrays import Floats, deviations
from hushfit.errors import HushfitError
from hushfit.estimators.choices import FAMILIES
from hushfit.estimators.regressions import RegressionFamily
from hushfit.formula import Formula
from hushfit.formula.features import feature_matrix
from hushfit.study.contender import Contender, covering
from hushfit.study.settings import PAPER, Settings
from hushfit.study.split import Partition
from hushfit.tables import Dataset


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class CoefficientTests:
    """One value per term, the intercept first. NaN marks what the rows cannot determine."""

    estimates: Floats
    standard_errors: Floats
    p_values: Floats
    degrees_of_freedom: int


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Regressions:
    formulas: dict[str, Formula]
    """Fitted to the augmented rows, as in the paper."""
    tests: dict[str, CoefficientTests]
    """The same terms refitted to the real training rows: synthetic rows are not evidence."""
    contenders: dict[str, Contender]
    inapplicable: dict[str, str]
    """The families that cannot be fitted, and why."""

    @property
    def best(self) -> str:
        return min(self.contenders, key=lambda family: self.contenders[family].test_error)


def fit_regressions(partition: Partition, settings: Settings = PAPER) -> Regressions:
    formulas, inapplicable = {}, {}
    for family in FAMILIES:
        estimator = RegressionFamily(family, epsilon=settings.regression.epsilon)
        try:
            estimator.check(partition.original)
            # Synthetic rows lie between an input's two levels, but are no evidence of a curve.
            terms = estimator.polynomial(partition.training)
            formulas[family] = covering(estimator.fit_terms(terms, partition.augmented), partition)
        except HushfitError as reason:
            inapplicable[family] = str(reason.args[0])  # Without its remedy.
    return Regressions(
        formulas=formulas,
        tests={name: coefficient_tests(f, partition.training) for name, f in formulas.items()},
        contenders={name: Contender.from_formula(f, partition) for name, f in formulas.items()},
        inapplicable=inapplicable,
    )


def coefficient_tests(formula: Formula, rows: Dataset) -> CoefficientTests:
    """Refit the formula's terms to `rows` by least squares, and test each against zero."""
    columns = feature_matrix([term.gene for term in formula.terms], rows.X)
    response = np.log(rows.y) if formula.link == "exp" else rows.y
    # Solve on standardised columns, so that units cannot make a term look redundant.
    varies = np.ptp(columns, axis=0) > 0
    centre, spread = columns.mean(axis=0), deviations(columns, if_constant=np.inf)
    design = np.column_stack([np.ones(len(response)), (columns - centre) / spread])
    left, singular, right = np.linalg.svd(design, full_matrices=False)
    rank = int(np.sum(singular > 1e-10 * singular[0]))
    left, singular, right = left[:, :rank], singular[:rank], right[:rank]

    to_own_units = np.diag(np.append(1.0, 1 / spread))
    to_own_units[0, 1:] = -centre / spread
    seen = to_own_units @ right.T
    unseen = np.linalg.norm(to_own_units - seen @ right, axis=1)
    determined = np.append(True, varies) & (unseen <= 1e-7 * np.linalg.norm(seen, axis=1))

    freedom = len(response) - rank
    residuals = response - left @ (left.T @ response)
    noise = np.sqrt(residuals @ residuals / freedom) if freedom else np.nan
    estimates = np.where(determined, seen / singular @ (left.T @ response), np.nan)
    errors = np.where(determined, noise * np.linalg.norm(seen / singular, axis=1), np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        p_values = 2 * stdtr(freedom, -np.abs(estimates / errors))
    return CoefficientTests(
        estimates=estimates, standard_errors=errors, p_values=p_values, degrees_of_freedom=freedom
    )
