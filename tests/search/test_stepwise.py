from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import curve_fit
from sklearn.linear_model import LinearRegression

from hushfit._search.stepwise import Domain, Goal, Stepwise, Sum, Vocabulary
from hushfit._search.stepwise.factors import Factor
from hushfit._search.stepwise.moves import promising
from hushfit._search.stepwise.sums import Product
from hushfit._search.stepwise.ways import AGAINST, NEGATIVE, POSITIVE, WITH
from hushfit.formula import Indicator, Input, Operator, WorkingRange, evaluate

RNG = np.random.default_rng(0)
X = RNG.uniform([1, 10, -1], [3, 50, 1], (200, 3))
WEIGHTS = RNG.uniform(0.1, 1, 200)
NOISE = RNG.normal(size=200)
WITHIN = WorkingRange((0.5, 5.0, -1.5), (3.5, 60.0, 1.5))
DOMAIN = Domain(X, WITHIN, (0, 0, 0))
A, B, C = INPUTS = [Input(0), Input(1), Input(2)]


def goal_for(y):
    return Goal(
        y=y,
        weights=WEIGHTS,
        floor=1e-6,
        ridge=1e-12,
        widest_swing=50,
        size_cost=lambda size: 0.02 * size,
    )


def sum_of(goal, *terms, domain=DOMAIN):
    return Sum(goal, [Product(goal, tuple(Factor(domain, f) for f in term)) for term in terms])


def value_of(found, rows=X):
    intercept, terms = found.terms()
    return intercept + sum(term.weight * evaluate(term.gene, rows) for term in terms)


def test_weights_and_error_are_those_of_weighted_least_squares():
    y = X[:, 0] * X[:, 1] + np.exp(X[:, 2]) + NOISE
    found = sum_of(goal_for(y), [A, B], [C])
    columns = np.c_[X[:, 0] * X[:, 1], X[:, 2]]
    oracle = LinearRegression().fit(columns, y, sample_weight=WEIGHTS).predict(columns)
    assert_allclose(value_of(found), oracle)
    assert found.error == pytest.approx(np.average((y - oracle) ** 2, weights=WEIGHTS))


def test_tuning_reaches_the_optimum_that_scipy_finds():
    def law(X, intercept, weight, power, rate):
        return intercept + weight * X[:, 0] ** power * np.exp(rate * X[:, 1])

    y = law(X, 2, 5, 1.7, -0.04) + 0.05 * NOISE
    start = [Operator.POWER(A, 1.2), Operator.EXP(Operator.MULTIPLY(-0.02, B))]
    tuned = sum_of(goal_for(y), start).tuned(20)
    best = curve_fit(law, X, y, [2, 5, 1.7, -0.04], sigma=WEIGHTS**-0.5)[0]
    # Tuning stops when a step promises less than 2%.
    least = np.average((law(X, *best) - y) ** 2, weights=WEIGHTS)
    assert least <= tuned.error < 1.02 * least


@pytest.mark.parametrize("seed", range(5))
def test_the_first_move_is_the_best_of_all_additions_swaps_and_drops(seed):
    shapes = [*INPUTS, Operator.LOG(A), Operator.SQUARE(B), Operator.CUBE(C)]
    factors = [Factor(DOMAIN, shape) for shape in shapes]
    columns = np.array([f.values * g.values for f, g in product(factors, factors)])
    mix = np.random.default_rng(seed).normal(size=len(columns)) ** 3
    goal = goal_for(mix / columns.std(axis=1) @ columns + NOISE)
    current = sum_of(goal, [A], [B, C], [Operator.SQUARE(C)])
    parents = [Product(goal, part) for part in [(), *((factor,) for factor in factors)]]

    kept = [[p for p in current.products if p is not gone] for gone in [None, *current.products]]
    new = [Product(goal, (*parent.factors, f)) for parent, f in product(parents, factors)]
    by_trial = [Sum(goal, [*rest, term]) for rest, term in product(kept, new)]
    by_trial += [Sum(goal, rest) for rest in kept[1:]]
    chosen = Sum(goal, promising(current, parents, factors, 1.0, 99)[0])
    assert chosen.cost() == pytest.approx(min(found.cost() for found in by_trial))


def test_a_factor_is_never_tuned_into_a_pole():
    divisor = Factor(DOMAIN, Operator.ADD(A, -0.4), -1)
    assert divisor.moved(iter([0.1])).constants == [-0.44]
    assert divisor.moved(iter([1.0])) is divisor


def test_the_ways_of_a_product_cover_all_that_it_does():
    domain, rng = Domain(X, WITHIN, (1, 0, -1)), np.random.default_rng(0)
    offered = Vocabulary(domain, INPUTS, rng).sample(200, rng)
    recipes = rng.uniform(WITHIN.lower, np.subtract(WITHIN.upper, 0.01), (500, 3))
    proved = 0
    for _ in range(300):
        term = Product(goal_for(NOISE), tuple(rng.choice(offered, rng.integers(1, 4))))
        values = evaluate(term.gene(), recipes)
        rises = np.r_[
            evaluate(term.gene(), recipes + np.array([0.01, 0, 0])) - values,
            values - evaluate(term.gene(), recipes + np.array([0, 0, 0.01])),
        ]
        seen = POSITIVE * (values > 0).any() | NEGATIVE * (values < 0).any()
        seen |= WITH * (rises > 0).any() | AGAINST * (rises < 0).any()
        assert not seen & ~term.ways
        proved += term.ways & (WITH | AGAINST) in (WITH, AGAINST)
    assert proved > 75


@pytest.mark.parametrize("seed", range(3))
def test_a_search_matches_a_curved_surface_and_keeps_shorter_sums(seed):
    y = 3 + 40 * X[:, 0] ** 2 / X[:, 1] + np.exp(-2.3 * X[:, 2])
    rng = np.random.default_rng(seed)
    search = Stepwise(goal_for(y), Vocabulary(DOMAIN, INPUTS, rng), 30, rng)
    search.sweep([8, 1, 0.3, 1, 3] * 3, most_steps=150)
    assert np.std(value_of(search.best) - y) < 0.005 * y.std()
    assert search.best.size <= 30
    sizes = [found.size for found in search.front()]
    assert sizes == sorted(set(sizes))
    assert len(sizes) > 1


def test_a_level_of_a_category_multiplies_a_term_but_takes_no_shape():
    rows = np.c_[X[:, 0], np.arange(200) % 3]
    domain = Domain(rows, WorkingRange((0.5, 0.0), (3.5, 2.0)), (0, 0))
    y, rng = rows[:, 0] * (1 + 2 * (rows[:, 1] == 1)), np.random.default_rng(0)
    vocabulary = Vocabulary(domain, [A, *(Indicator(1, level) for level in range(3))], rng)
    search = Stepwise(goal_for(y), vocabulary, 30, rng)
    search.sweep([8, 1, 0.3, 1], most_steps=50)
    assert_allclose(value_of(search.best, rows), y)
    assert search.best.size == 6
