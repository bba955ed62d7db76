from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from hushfit.estimators.regressions import RegressionFamily
from hushfit.study import fit_regressions, search_splits
from hushfit.study.regressions import coefficient_tests

LOGARITHMS = "np.log(a) + np.log(b) + np.log(c)"
MODELS = {
    "linear": "y ~ a + b + c",
    "exponential": "np.log(y) ~ a + b + c",
    "interaction": "y ~ a + b + c + I(a*b) + I(a*c) + I(b*c)",
    "quadratic": "y ~ a + b + c + I(a*b) + I(a*c) + I(b*c) + I(a*a) + I(b*b) + I(c*c)",
    "log-linear": f"y ~ {LOGARITHMS}",
    "log-log": f"np.log(y) ~ {LOGARITHMS}",
}


def ols(model, rows):
    frame = pd.DataFrame(np.c_[rows.X, rows.y], columns=[*"abc"[: rows.X.shape[1]], "y"])
    return smf.ols(model, frame).fit(method="qr")


@pytest.mark.parametrize("family", MODELS)
def test_coefficients_and_their_tests_match_statsmodels(study, family):
    formula, tests = study.regressions.formulas[family], study.regressions.tests[family]
    weights = [formula.intercept, *(term.weight for term in formula.terms)]
    assert_allclose(weights, ols(MODELS[family], study.partition.augmented).params, rtol=1e-6)
    on_real_rows = ols(MODELS[family], study.partition.training)
    assert_allclose(tests.estimates, on_real_rows.params, rtol=1e-6)
    assert_allclose(tests.standard_errors, on_real_rows.bse, rtol=1e-6)
    assert_allclose(tests.p_values, on_real_rows.pvalues, rtol=1e-5)


def test_terms_that_overlap_get_no_test_and_leave_the_others_right(make_dataset):
    rng = np.random.default_rng(0)
    rows = make_dataset(np.c_[rng.normal(size=16), [2, 5] * 8], rng.normal(size=16))
    varied = make_dataset(rng.normal(size=(16, 2)), rng.normal(size=16))
    tests = coefficient_tests(RegressionFamily("quadratic").fit_dataset(varied).formula_, rows)
    # With two levels, b² cannot be told from b and the intercept.
    assert np.isnan(tests.p_values).tolist() == [True, False, True, False, False, True]
    reduced = ols("y ~ a + b + I(a*b) + I(a*a)", rows)
    assert_allclose(tests.standard_errors[[1, 3, 4]], reduced.bse.iloc[[1, 3, 4]])


@pytest.mark.filterwarnings("error")
def test_more_terms_than_rows_give_no_standard_errors(study):
    rows = study.dataset.take(np.arange(6))
    assert np.isnan(coefficient_tests(study.regressions.formulas["quadratic"], rows).p_values).all()


def test_a_negative_test_row_rules_out_the_logarithms_by_name(simulated):
    X = simulated.X.copy()
    X[0, 1] = -3
    partition = search_splits(replace(simulated, X=X), test_rows=[0, 1, 2]).partition
    reasons = fit_regressions(partition).inapplicable
    assert list(reasons) == ["log-linear", "log-log"]
    assert "'x2 (mm)', which is -3 for S1" in reasons["log-log"]
