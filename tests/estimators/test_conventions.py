"""What both formula estimators owe to scikit-learn, and to people with data frames."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import parametrize_with_checks

import hushfit
from hushfit import FormulaRegressor, MultigeneRegressor
from hushfit.errors import ExtrapolationWarning

both = pytest.mark.parametrize("estimator", [FormulaRegressor, MultigeneRegressor])


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    density = rng.choice([600, 700, 850, 1000, 1100], 24)
    X = pd.DataFrame({"glue dose": rng.integers(1, 9, 24), "density (kg/m³)": density})
    return X, pd.Series(4e-5 * density**2.0 + X["glue dose"], name="Rw (dB)")


@pytest.mark.filterwarnings("ignore::hushfit.errors.ExtrapolationWarning")
@parametrize_with_checks([FormulaRegressor(), MultigeneRegressor()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@both
@pytest.mark.parametrize("integers", ["int16", "Int64"])
def test_integers_give_what_floats_give(estimator, integers, frame):
    X, y = frame
    expected = estimator().fit(X.astype(float), y)
    assert estimator().fit(X.astype(integers), y).formula_ == expected.formula_
    assert_array_equal(expected.predict(X.astype(integers)), expected.predict(X))


@both
def test_columns_are_matched_by_name(estimator, frame):
    X, y = frame
    model = estimator().fit(X, y)
    assert_array_equal(model.predict(X[X.columns[::-1]]), model.predict(X))
    with pytest.raises(ValueError, match="density"):
        model.predict(X[["glue dose"]])


@both
def test_a_text_column_is_a_category(estimator, frame):
    X, y = frame
    X["binder"] = np.resize(["A", "B", "C"], len(X))
    y += 12 * (X["binder"] == "B")
    model = estimator().fit(X, y)
    assert "[binder = B]" in str(model.formula_)
    assert_allclose(model.predict(X), y, atol=0.3)


def test_a_column_of_names_is_refused(frame):
    X, y = frame
    with pytest.raises(ValueError, match="'specimen' holds text"):
        FormulaRegressor().fit(X.assign(specimen=[f"S{row}" for row in X.index]), y)


@both
def test_a_constant_target_gives_the_constant(estimator):
    X = np.arange(40.0).reshape(20, 2)
    model = estimator().fit(X, np.full(20, 12.0))
    assert model.formula_.nodes == 0
    assert_array_equal(model.predict(X), 12.0)


@both
def test_rows_out_of_range_are_held_with_a_warning_and_the_rest_kept(estimator):
    a = np.arange(10.0, 41)[:, None]
    model = estimator().fit(a, np.sqrt(a[:, 0] - 10))
    with pytest.warns(ExtrapolationWarning, match="2 of 3 rows"):
        predicted = model.predict([[1], [26], [1e300]])
    edges = model.formula_.working_range
    assert_array_equal(
        predicted[[0, 2]], model.formula_.evaluate(np.array([edges.lower, edges.upper]))
    )
    assert predicted[1] == pytest.approx(4, abs=0.1)


@both
def test_a_saved_model_gives_the_same_numbers(estimator, frame, tmp_path):
    X, y = frame
    model = estimator().fit(X, y)
    model.save(tmp_path / "model.json")
    loaded = hushfit.load(tmp_path / "model.json")
    assert_array_equal(loaded.predict(X), model.predict(X))
    assert_array_equal(loaded.predict_interval(X), model.predict_interval(X))
