import re
import subprocess
import sys

import numpy as np
import pandas as pd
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


def test_a_limit_on_size_picks_from_the_front():
    X, y = bumpy(40, seed=0)
    free = FormulaRegressor().fit(X, y)
    sizes = [formula.nodes for formula in free.front_]
    assert sizes == sorted(set(sizes))
    assert sizes[0] == 0
    limited = FormulaRegressor(max_nodes=5).fit(X, y).formula_
    assert 0 < limited.nodes <= 5 < free.formula_.nodes
    assert limited == free.within(5)
    limited = FormulaRegressor(max_constants=3).fit(X, y).formula_
    assert 1 < limited.constants <= 3 < free.formula_.constants
    assert limited == free.within(max_constants=3)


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


def form(formula):
    """Its right-hand side, with `c` for each number that is not a whole exponent."""
    return re.sub(
        r"(?<![\w^])[\d.]+(e-?\d+)?|(?<=\^)\d+\.\d+", "c", str(formula).split(" = ", 1)[1]
    )


def panels(seed=0, rows=30):
    """Simulated: a mass law, and a little of cure temperature and of binder."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "Thickness (mm)": rng.uniform(10, 80, rows).round(),
            "Density (kg/m³)": rng.uniform(400, 1600, rows).round(),
            "Cure (°C)": rng.uniform(20, 90, rows).round(),
            "Binder": rng.choice(["PU", "latex", "epoxy"], rows),
        }
    )
    mass = frame["Thickness (mm)"] * frame["Density (kg/m³)"] / 1000
    y = 12 + 18 * np.log10(mass) + 0.05 * frame["Cure (°C)"] + 3 * (frame["Binder"] == "PU")
    return frame, y + rng.normal(0, 0.8, rows)


def test_neither_the_seed_nor_the_order_of_rows_and_columns_changes_the_formula():
    frame, y = panels()
    rows = np.random.default_rng(1).permutation(len(y))
    first = FormulaRegressor().fit(frame, y)
    second = FormulaRegressor(random_state=7).fit(frame.iloc[rows, [2, 0, 3, 1]], y.iloc[rows])
    assert list(map(str, first.front_)) == list(map(str, second.front_))


def test_other_units_give_the_same_predictions():
    frame, y = panels()
    imperial = pd.DataFrame(
        {
            "Thickness (in)": frame["Thickness (mm)"] / 25.4,
            "Density (lb/ft³)": frame["Density (kg/m³)"] / 16.018,
            "Cure (°F)": frame["Cure (°C)"] * 1.8 + 32,
            "Binder": frame["Binder"],
        }
    )
    metric = FormulaRegressor().fit(frame, y).predict(frame)
    assert_allclose(
        FormulaRegressor().fit(imperial, y / 7).predict(imperial) * 7, metric, atol=0.02
    )


def test_units_suggest_the_surface_mass():
    formula = FormulaRegressor().fit(*panels()).formula_
    assert "ln(Density*Thickness)" in str(formula)
    assert formula.constants == 4


@pytest.mark.parametrize(
    ("law", "noise", "expected"),
    [
        (lambda x: 5 + 2 * x, 0.25, "c + c*x1"),
        (lambda x: 10 + 8 * np.log(x), 0.25, "c + c*ln(x1)"),
        (lambda x: 2 + 6 * x - 0.3 * x * x, 0.15, "c + c*x1 - c*x1^2"),
        (lambda x: 3 * x**1.3, 0.01, "c*x1^c"),
        (lambda x: 12 * x / (3 + x), 0.01, "c*x1/(x1 + c)"),
        (lambda x: 20 + 70 * np.exp(-0.2 * x), 0.01, "c + c*exp(-c*x1)"),
    ],
)
def test_textbook_forms_mostly_come_back_as_a_textbook_writes_them(law, noise, expected):
    x = np.linspace(1, 20, 30)
    draws = law(x) + noise * law(x).std() * np.random.default_rng(0).normal(size=(3, 30))
    forms = [form(FormulaRegressor().fit(x[:, None], y).formula_) for y in draws]
    assert forms.count(expected) >= 2, forms


def test_a_peak_needs_clear_evidence():
    x, noise = np.linspace(1, 20, 60), np.random.default_rng(0).normal(size=60)

    def has_peak(deviation):
        y = 10 / ((x - 8) ** 2 + 4) + deviation * noise
        return "^2 + c)" in form(FormulaRegressor().fit(x[:, None], y).formula_)

    assert has_peak(0.03)
    assert not has_peak(1.5)


def test_an_input_with_two_levels_takes_no_curve():
    X, y = bumpy(40, seed=0)
    X[:, 1] = np.where(X[:, 1] > 2, 9.0, 2.0)
    for formula in FormulaRegressor().fit(X, y + X[:, 1] ** 2 / X[:, 2]).front_:
        ends = [formula.evaluate(np.c_[X[:, 0], np.full(40, at), X[:, 2]]) for at in (2, 5.5, 9)]
        along = np.log(ends) if formula.link == "exp" or "exp(" in str(formula) else np.array(ends)
        assert_allclose(along[1], (along[0] + along[2]) / 2)


def test_the_default_model_needs_no_compiler():
    script = (
        "import sys, hushfit; hushfit.FormulaRegressor().fit([[k] for k in range(9)], range(9));"
        "sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_luck_of_a_batch_is_not_fitted_as_three_measurements():
    sizes = []
    for seed in range(3):
        rng, batch = np.random.default_rng(seed), np.repeat(np.arange(12), 3)
        X = rng.uniform(1, 3, (12, 3))[batch] + rng.normal(0, 0.005, (36, 3))
        y = rng.normal(20, 3, 12)[batch] + rng.normal(0, 0.1, 36)
        sizes.append(FormulaRegressor().fit(X, y, groups=batch).formula_.constants)
    assert np.median(sizes) <= 2


def test_one_mix_at_several_ages_keeps_its_rows():
    mix, age = np.repeat(np.arange(8), 3), np.tile([7.0, 28, 90], 8)
    y = 40 - 2 * mix + 5 * np.log(age) + np.random.default_rng(0).normal(0, 0.3, 24)
    formula = FormulaRegressor().fit(np.c_[mix, age], y, groups=mix).formula_
    assert form(formula) == "c - c*x1 + c*ln(x2)"
