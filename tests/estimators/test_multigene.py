import numpy as np
import pytest
from numpy.testing import assert_array_equal

from hushfit import MultigeneRegressor


@pytest.fixture(scope="module")
def panels():
    rng = np.random.default_rng(0)
    X = rng.uniform([0, 585, 296], [100, 1100, 1340], (27, 3))
    return X, 0.03 * X[:, 0] + 2e-5 * X[:, 1] * X[:, 2] + rng.normal(0, 0.5, 27)


def test_the_default_budget_is_the_papers(panels):
    model = MultigeneRegressor().fit(*panels)
    assert model.candidates_ == 100_000
    assert len(model.population_.rmse) == 1000
    assert model.score(*panels) > 0.98


def test_the_front_is_what_no_candidate_dominates(panels):
    model = MultigeneRegressor().fit(*panels)
    points = set(zip(model.population_.complexity, model.population_.rmse.round(8), strict=True))
    undominated = [
        point
        for point in sorted(points)
        if np.isfinite(point[1])
        and not any(other != point and np.less_equal(other, point).all() for other in points)
    ]
    front = (
        model.population_.complexity[model.front_],
        model.population_.rmse[model.front_].round(8),
    )
    assert list(zip(*front, strict=True)) == undominated


def test_stored_errors_are_those_of_the_predictions():
    a = np.arange(1.0, 31)[:, None]
    y = 5000 + a[:, 0] / 1000
    model = MultigeneRegressor().fit(a, y)
    for index in model.front_:
        error = np.sqrt(np.mean((model.population_.formula(index).evaluate(a) - y) ** 2))
        assert model.population_.rmse[index] == pytest.approx(error, rel=1e-6, abs=1e-11)
    assert np.abs(model.predict(a) - y).max() < 1e-10


def test_the_seed_decides_the_result_and_the_workers_do_not(panels):
    one, two, three = (MultigeneRegressor(random_state=7, n_jobs=n).fit(*panels) for n in (1, 2, 3))
    assert one.formula_ == two.formula_ == three.formula_
    assert_array_equal(one.population_.rmse, three.population_.rmse)
    assert MultigeneRegressor(random_state=8).fit(*panels).formula_ != one.formula_


@pytest.mark.parametrize(
    "setting", [{"max_depth": 99}, {"max_genes": 0}, {"population": 1}, {"operators": ("sin",)}]
)
def test_an_impossible_setting_is_refused_by_name(panels, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        MultigeneRegressor(**setting).fit(*panels)
