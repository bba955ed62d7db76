from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import curve_fit
from sklearn.linear_model import LinearRegression

from hushfit._core.columns import Column
from hushfit._search.distill.dimensions import absolute_zero, compounds
from hushfit._search.stepwise import Fit, Objective, Stepwise, Variable, Vocabulary, forms, write
from hushfit._search.stepwise.exchanges import Exchanges
from hushfit._search.stepwise.factors import Factor
from hushfit._search.stepwise.shapes import LINEAR, LOGARITHM, RICH, Exponential, Hyperbola
from hushfit._search.stepwise.signs import AGAINST, NEGATIVE, POSITIVE, WITH
from hushfit.formula import Input, evaluate

RNG = np.random.default_rng(0)
X = RNG.uniform([1, 10, -1], [3, 50, 1], (200, 3))
WEIGHTS = RNG.uniform(0.1, 1, 200)
NOISE = RNG.normal(size=200)
LOWER, UPPER, UNITS = np.array([[0.5, 5.0, -1.5], [3.5, 60.0, 1.5], [3.0, 50.0, 0.5]])
A, B, C = VARIABLES = [
    Variable(
        position=k,
        expression=Input(k),
        unit=UNITS[k],
        values=X[:, k] / UNITS[k],
        lower=LOWER[k] / UNITS[k],
        upper=UPPER[k] / UNITS[k],
        levels=200,
    )
    for k in range(3)
]


def shape_of(kind):
    return next(shape for shape in RICH if type(shape) is kind)


def objective_for(y):
    return Objective(
        y=y,
        weights=WEIGHTS,
        floor=1e-6,
        price=lambda complexity: 0.05 * complexity,
        most_constants=20,
        widest_swing=100,
    )


def value_of(fit, rows=X):
    intercept, terms = write(fit)
    return intercept + sum(term.weight * evaluate(term.gene, rows) for term in terms)


def test_weights_and_error_are_those_of_weighted_least_squares():
    y = np.log(X[:, 0]) * X[:, 1] + np.exp(X[:, 2]) + NOISE
    a, b, c = Factor(A, LOGARITHM), Factor(B, LINEAR), Factor(C, LINEAR)
    fit = Fit(objective_for(y), ((a, b), (b,), (c,)))
    columns = np.c_[np.log(X[:, 0]) * X[:, 1], X[:, 1:]]
    oracle = LinearRegression().fit(columns, y, sample_weight=WEIGHTS).predict(columns)
    assert_allclose(value_of(fit), oracle)
    assert fit.error == pytest.approx(np.average((y - oracle) ** 2, weights=WEIGHTS))


@pytest.mark.parametrize("origin", [None, 273.15])
def test_every_shape_is_written_in_the_users_units_as_it_was_fitted(origin):
    x = replace(B, origin=origin)
    vocabulary, rows = Vocabulary([x]), X - (origin or 0)
    for factor in vocabulary.plain[x] + vocabulary.rich(x):
        fit = Fit(objective_for(X[:, 1] + NOISE), ((factor,),))
        assert_allclose(value_of(fit, rows), fit.values, rtol=1e-7)


def test_tuning_reaches_the_optimum_that_scipy_finds():
    def law(X, intercept, weight, power, rate):
        return intercept + weight * X[:, 0] ** power * np.exp(rate * X[:, 1])

    y = law(X, 2, 5, 1.7, -0.04) + 0.05 * NOISE
    start = (Factor(A, RICH[0], (1.2,)), Factor(B, shape_of(Exponential), (-1.0,)))
    tuned = Fit(objective_for(y), (start,)).tuned(20, least_gain=1e-9)
    best = curve_fit(law, X, y, [2, 5, 1.7, -0.04], sigma=WEIGHTS**-0.5)[0]
    assert_allclose(value_of(tuned), law(X, *best), rtol=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_the_first_move_is_the_best_of_all_additions_swaps_and_drops(seed):
    vocabulary = Vocabulary(VARIABLES)
    a, b, c = vocabulary.linear
    new = [(factor,) for some in vocabulary.plain.values() for factor in some]
    new += combinations_with_replacement(vocabulary.linear, 2)
    columns = np.array([np.prod([factor.values for factor in p], axis=0) for p in new[-6:]])
    mix = np.random.default_rng(seed).normal(size=len(columns)) ** 3
    objective = objective_for(mix / columns.std(axis=1) @ columns + NOISE)
    now = Fit(objective, ((a,), (b,), (c,)))

    kept = [tuple(p for p in now.form if p is not gone) for gone in [None, *now.form]]
    by_trial = kept + [(*rest, p) for rest in kept for p in new if p not in now.form]
    chosen = next(Exchanges(now, vocabulary, rich=False).promising(1.0), now.form)
    least = min(Fit(objective, form).cost() for form in by_trial)
    assert Fit(objective, chosen).cost() <= least + 1e-9


def test_a_factor_with_a_pole_in_the_range_is_not_usable():
    assert Factor(A, shape_of(Hyperbola), (-0.1,)).is_usable
    assert not Factor(A, shape_of(Hyperbola), (-0.5,)).is_usable


def test_a_form_that_other_units_would_change_is_refused():
    a, b = Factor(A, LOGARITHM), Factor(B, LINEAR)
    assert forms.complexity(((a, b),), has_intercept=True) == np.inf
    assert forms.complexity(((a, b), (b,)), has_intercept=True) < np.inf


@pytest.mark.parametrize(("levels", "degree"), [(2, 1), (3, 2), (4, 3)])
def test_a_curve_needs_more_levels_than_its_degree(levels, degree):
    x = Factor(replace(A, levels=levels), LINEAR)
    allowed = [k for k in (1, 2, 3) if forms.complexity(((x,) * k,), True) < np.inf]
    assert max(allowed) == degree


def test_the_ways_of_a_product_cover_all_that_it_does():
    vocabulary = Vocabulary([replace(A, signs=WITH), B, replace(C, signs=AGAINST)])
    offered = [some + vocabulary.rich(x) for x, some in vocabulary.plain.items()]
    rng, objective, proved = np.random.default_rng(0), objective_for(NOISE), 0
    recipes = rng.uniform(LOWER, UPPER - 0.01, (500, 3))

    def values(product, rows):
        at = (rows / UNITS).T
        return np.prod([f.shape.curve(at[f.variable.position], f.constants) for f in product], 0)

    for _ in range(300):
        product = tuple(rng.choice(offered[k]) for k in rng.permutation(3)[: rng.integers(1, 4)])
        here = values(product, recipes)
        rises = np.r_[
            values(product, recipes + np.array([0.01, 0, 0])) - here,
            here - values(product, recipes + np.array([0, 0, 0.01])),
        ]
        seen = POSITIVE * (here > 0).any() | NEGATIVE * (here < 0).any()
        seen |= WITH * (rises > 0).any() | AGAINST * (rises < 0).any()
        signs = objective.column(product).signs
        assert not seen & ~signs
        proved += signs & (WITH | AGAINST) in (WITH, AGAINST)
    assert proved > 75


def test_a_search_matches_a_curved_surface_and_keeps_shorter_forms():
    y = 3 + 40 * X[:, 0] ** 2 / X[:, 1] + np.exp(-2.3 * X[:, 2])
    search = Stepwise(objective_for(y), Vocabulary(VARIABLES))
    search.descend(search.constant, [8, 1, 0.3, 1], rich=True)
    assert np.std(value_of(search.best) - y) < 0.001 * y.std()
    assert search.best.constants == 4
    assert len(search.front()) > 2


def test_a_reduced_quadratic_is_among_the_starts():
    y = X[:, 0] + 0.1 * X[:, 1] + 0.2 * (X[:, 0] - 2) * (X[:, 1] - 30) + 0.2 * NOISE
    best = min(Stepwise(objective_for(y), Vocabulary(VARIABLES)).textbook(), key=Fit.cost)
    assert {"".join("abc"[f.variable.position] for f in product) for product in best.form} == {
        "a",
        "b",
        "ab",
    }


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["Thickness (mm)", "Density (kg/m³)"], [(0, 1, 1)]),
        (["thickness_mm", "density_kg_m3"], [(0, 1, 1)]),
        (["Water (kg m-3)", "Cement (kg/m^3)"], [(0, 1, -1), (1, 0, -1)]),
        (["Time (min)", "Binder (%)", "Pressure (bar)"], []),
    ],
)
def test_units_suggest_products_and_ratios_that_are_familiar_quantities(labels, expected):
    assert list(compounds(list(map(Column, labels)), Column("Rw (dB)"))) == expected


@pytest.mark.parametrize(
    ("label", "zero"),
    [
        ("Cure (°C)", 273.15),
        ("temperature_f", 459.67),
        ("T (K)", 0.0),
        ("Temperature rise (°C)", None),
        ("Charge (C)", None),
    ],
)
def test_only_a_temperature_is_counted_from_absolute_zero(label, zero):
    assert absolute_zero(Column(label)) == zero
