import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error as rmse

from hushfit import FormulaRegressor


def bumpy(rows, seed, noise=0.1):
    rng = np.random.default_rng(seed)
    X = rng.uniform(1, 3, (rows, 3))
    return X, np.sin(2.5 * X[:, 0]) + X[:, 1] / X[:, 2] + rng.normal(0, noise, rows)


def across_the_range(formula, count=3000):
    lower, upper = np.array(formula.working_range.lower), np.array(formula.working_range.upper)
    shares = np.random.default_rng(0).uniform(-0.1, 1.1, (count, len(lower))).clip(0, 1)
    return lower + shares * (upper - lower)


@pytest.mark.parametrize("rows", [30, 600])
def test_new_rows_are_predicted_far_better_than_by_a_straight_line(rows):
    X, y = bumpy(rows, seed=0)
    new, truth = bumpy(300, seed=1, noise=0)
    formula = FormulaRegressor().fit(X, y).formula_
    line = LinearRegression().fit(X, y)
    assert rmse(truth, formula.evaluate(new)) < 0.35 * rmse(truth, line.predict(new))
    assert np.isfinite(formula.evaluate(across_the_range(formula))).all()


def test_a_power_law_comes_back_with_round_exponents():
    rng = np.random.default_rng(0)
    X = rng.uniform([70, 2, 1], [210, 9, 5], (30, 3))
    y = np.pi**2 * X[:, 0] * X[:, 1] / X[:, 2] ** 2 * (1 + 0.01 * rng.normal(size=30))
    weight, gene = str(FormulaRegressor().fit(X, y).formula_).removeprefix("y = ").split("*", 1)
    assert gene == "x1*x2/x3^2"
    assert float(weight) == pytest.approx(np.pi**2, rel=0.02)


def test_exact_rows_give_the_exact_formula():
    a = np.linspace(500, 1100, 20)[:, None]
    assert (
        str(FormulaRegressor().fit(a, 0.00004 * a[:, 0] ** 2 + 3).formula_) == "y = 3 + 4e-5*x1^2"
    )


def test_pure_noise_mostly_gives_a_constant():
    sizes = []
    for seed in range(7):
        rng = np.random.default_rng(seed)
        sizes.append(
            FormulaRegressor().fit(rng.uniform(size=(30, 3)), rng.normal(size=30)).formula_.nodes
        )
    assert np.median(sizes) == 0


def test_max_nodes_picks_from_the_front():
    X, y = bumpy(40, seed=0)
    free = FormulaRegressor().fit(X, y)
    sizes = [formula.nodes for formula in free.front_]
    assert sizes == sorted(set(sizes))
    assert sizes[0] == 0
    limited = FormulaRegressor(max_nodes=5).fit(X, y).formula_
    assert 0 < limited.nodes <= 5 < free.formula_.nodes
    assert limited == free.within(5)


@pytest.mark.parametrize("offset", [-1, 5])
def test_directions_hold_across_the_working_range_even_against_the_data(offset):
    X, y = bumpy(40, seed=2)
    model = FormulaRegressor(increasing=["x1", 1], decreasing=[2]).fit(X, y + offset)
    assert model.formula_.nodes > 0
    for formula in model.front_:
        recipes = across_the_range(formula)
        for step in np.diag([0.01, 0.01, -0.01]):
            assert (formula.evaluate(recipes + step) >= formula.evaluate(recipes) - 1e-12).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"increasing": [0], "decreasing": ["x1"]}, "both"),
        ({"increasing": [3]}, "no input 3"),
        ({"decreasing": ["density"]}, "no column 'density'"),
        ({"max_nodes": -1}, "max_nodes"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        FormulaRegressor(**settings).fit(*bumpy(10, seed=0))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("input_unit", "target_unit"), [(1e-9, 1e12), (1e9, 1e-12)])
def test_units_of_any_size_work(input_unit, target_unit):
    X, y = bumpy(30, seed=0)
    model = FormulaRegressor().fit(X * input_unit, y * target_unit)
    assert_allclose(model.predict(X * input_unit) / target_unit, y, atol=0.5)
