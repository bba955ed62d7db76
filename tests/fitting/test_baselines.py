import warnings
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct, WhiteKernel
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from hushfit._core.columns import Column
from hushfit.estimators.baselines import baselines, quadratic_terms
from hushfit.estimators.regressions import RegressionFamily
from hushfit.validation import make_folds

pytestmark = pytest.mark.filterwarnings("error")
TRAIN, TEST = np.arange(24), np.arange(24, 30)


def held_out(name, data):
    (baseline,) = (b for b in baselines(data, make_folds(data.X)) if b.name == name)
    return baseline.held_out(data, TRAIN, TEST, 0)


def theirs(model, data):
    with warnings.catch_warnings(action="ignore"):
        return model.fit(data.X[TRAIN], data.y[TRAIN]).predict(data.X[TEST])


@pytest.mark.parametrize(("name", "degree"), [("linear", 1), ("quadratic", 2)])
def test_regressions_match_scikit_learn_even_far_outside_their_rows(make_dataset, name, degree):
    data = make_dataset()
    data.X[-1] = 50
    model = make_pipeline(PolynomialFeatures(degree), LinearRegression())
    assert_allclose(held_out(name, data), theirs(model, data))


def test_the_gaussian_process_matches_scikit_learns_own_tuning_without_its_warnings(make_dataset):
    data = make_dataset(inputs=3)
    kernel = (
        ConstantKernel() * RBF([2.0] * 3, (0.3, 100))
        + ConstantKernel(0.1) * DotProduct()
        + WhiteKernel(0.1)
    )
    model = make_pipeline(StandardScaler(), GaussianProcessRegressor(kernel, normalize_y=True))
    assert_allclose(held_out("gaussian_process", data), theirs(model, data), rtol=1e-3)


def test_the_forest_is_close_to_scikit_learns_in_any_units(make_dataset):
    data = make_dataset()
    expected = theirs(RandomForestRegressor(400, random_state=0), data)
    tiny = held_out("forest", replace(data, y=data.y / 1e12))
    assert_allclose(tiny * 1e12, expected, atol=0.15 * data.y.std())  # They draw different rows.


@pytest.mark.parametrize("name", ["linear", "quadratic", "forest", "gaussian_process"])
def test_a_category_is_not_treated_as_a_number(make_dataset, name):
    X = np.c_[np.arange(30) % 3, np.linspace(1, 2, 30)]
    data = make_dataset(lambda level, _: 10.0 * (level == 1), X=X, noise=0.01)
    data = replace(data, inputs=(Column("Binder", ("A", "B", "C")), Column("Dose")))
    assert_allclose(held_out(name, data), data.y[TEST], atol=0.3)


def test_quadratic_terms_are_counted_as_the_regression_builds_them(make_dataset):
    X = np.c_[np.arange(30) % 4, np.arange(30) % 3, np.arange(30.0), np.arange(30.0) ** 0.5]
    inputs = (Column("a", tuple("wxyz")), Column("b", tuple("xyz")), Column("c"), Column("d"))
    data = replace(make_dataset(np.add, X=X), inputs=inputs)
    assert quadratic_terms(data) == len(
        RegressionFamily("quadratic").fit_dataset(data).formula_.terms
    )


def test_baselines_say_when_they_subsample_or_step_aside(make_dataset):
    data = make_dataset(np.add, X=np.random.default_rng(0).random((2500, 30)))
    notes = {b.name: b.note for b in baselines(data, make_folds(data.X))}
    assert notes["quadratic"] == "not run: too many inputs"
    assert "sampled rows" in notes["forest"]
    assert "sampled rows" in notes["gaussian_process"]
    data = make_dataset()
    assert not any(baseline.note for baseline in baselines(data, make_folds(data.X)))


def test_a_fold_that_leaves_a_regression_undetermined_is_noted(make_dataset):
    X = np.c_[np.linspace(1, 2, 30), np.arange(30) % 2]
    X[0, 1] = 3  # The only evidence of a square.
    notes = {b.name: b.note for b in baselines(make_dataset(np.add, X=X), make_folds(X))}
    assert notes["quadratic"] == "the rows cannot fix all its 6 coefficients in 1 of the 5 folds"
    assert not notes["linear"]
