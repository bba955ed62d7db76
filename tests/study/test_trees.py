from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import root_mean_squared_error
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

from hushfit._core.columns import Column
from hushfit.errors import HushfitError
from hushfit.estimators.trees import BaggedTrees, LSBoost, RegressionTree
from hushfit.study import Settings, search_boosting, search_forests
from hushfit.study.ensembles import mtry_grid

i = np.arange(60)
X = np.c_[i, 7 * i % 60].astype(float)
y = 10 + i**2 / 200 + 3 * np.sin(X[:, 1] / 6)


@pytest.mark.parametrize(
    ("max_splits", "prediction", "training_mse"),
    [
        (1, 11.5676, 2.4532),
        (2, 10.7089, 0.8699),
        (4, 10.2087, 0.3367),
        (8, 10.3617, 0.2550),
        (16, 10.5242, 0.2295),
    ],
)
def test_lsboost_matches_an_independent_implementation(max_splits, prediction, training_mse):
    booster = LSBoost(trees=50, rate=0.1, max_splits=max_splits).fit(X, y)
    assert booster.predict([[20.2, 33.3]])[0] == pytest.approx(prediction, abs=5e-5)
    assert np.mean((booster.predict(X) - y) ** 2) == pytest.approx(training_mse, abs=5e-5)


def test_boosting_starts_from_zero():
    predicted = LSBoost(trees=500, rate=0.001, max_splits=1).fit(X, y).predict(X)
    assert 1 - predicted.mean() / y.mean() == pytest.approx(0.999**500)


def test_one_tree_is_scikit_learns_with_matlabs_parent_size():
    expected = DecisionTreeRegressor(min_samples_split=10, random_state=0).fit(X, y).predict(X)
    assert_allclose(RegressionTree().fit(X, y).predict(X), expected)


def test_bootstrap_repeats_count_toward_the_leaf_size():
    # A bootstrap of 10 rows rarely holds 10 distinct ones, which two leaves of 5 would need.
    assert np.ptp(BaggedTrees(trees=50, min_leaf=5).fit(X[:10], y[:10]).predict(X[:10])) > 0.5


@pytest.mark.parametrize("mtry", [1, 2])
def test_a_forest_agrees_with_scikit_learns_to_within_sampling_error(mtry):
    theirs = RandomForestRegressor(600, max_features=mtry, random_state=0).fit(X, y)
    between = X + 0.3
    doubt = np.std([tree.predict(between) for tree in theirs], axis=0) * np.sqrt(2 / 600)
    ours = BaggedTrees(trees=600, min_leaf=1, mtry=mtry).fit(X, y).predict(between)
    assert np.sqrt(np.mean(((ours - theirs.predict(between)) / doubt) ** 2)) < 1.4


def test_growing_in_batches_changes_nothing(monkeypatch):
    estimators = [BaggedTrees(trees=9, mtry=1), LSBoost(trees=9, rate=0.3)]
    usual = [estimator.fit(X, y).predict(X) for estimator in estimators]
    monkeypatch.setattr("hushfit.estimators.trees._WORK_AT_ONCE", 2 * X.size)
    assert_allclose([estimator.fit(X, y).predict(X) for estimator in estimators], usual)


def test_tiny_units_and_large_offsets_change_nothing():
    expected = LSBoost(trees=5).fit(X, y).predict(X)
    for inputs, unit in ((X * 1e-10, 1e-12), (X + 1e9, 1)):
        assert_allclose(LSBoost(trees=5).fit(inputs, y * unit).predict(inputs) / unit, expected)


@pytest.mark.parametrize("estimator", [RegressionTree(), BaggedTrees(trees=5), LSBoost(trees=5)])
def test_trees_pass_scikit_learns_checks(estimator):
    check_estimator(estimator, on_skip=None)


def test_shared_runs_score_as_separate_fits_do(study):
    partition = study.partition.without_smote()
    rows, test = partition.training, partition.test
    settings = Settings(
        boosting={"rates": [0.5], "max_splits": [1, 4, 16], "trees": [3, 9]},
        forest={"trees": 4, "min_leaf": [2, 10, 12], "mtry": [3]},
    )
    for estimator, grid in (
        (LSBoost(), search_boosting(partition, settings).grid),
        (BaggedTrees(trees=4), search_forests(partition, settings).grid),
    ):
        for point, scores in grid.items():
            predicted = estimator.set_params(**point._asdict()).fit(rows.X, rows.y).predict(test.X)
            assert scores.rmse == pytest.approx(root_mean_squared_error(test.y, predicted))


def test_the_winners_are_the_best_of_their_grids(study):
    test = {name: model.scores["Test"] for name, model in study.contenders.items()}
    forests, boosted = study.forests.grid, study.boosted.grid.values()
    assert test["forest"].rmse == min(scores.rmse for scores in forests.values())
    assert test["treebagger"].rmse == min(s.rmse for point, s in forests.items() if point.mtry == 3)
    assert test["boosting"].rmse == pytest.approx(min(scores.rmse for scores in boosted))
    assert test["boosting-mae"].mae == pytest.approx(min(scores.mae for scores in boosted))


@pytest.mark.parametrize(("inputs", "expected"), [(1, [1]), (3, [1, 2, 3]), (7, [1, 3, 5, 7])])
def test_mtry_spans_the_inputs(simulated, inputs, expected):
    dataset = replace(simulated, inputs=(Column("x"),) * inputs)
    assert mtry_grid(dataset, Settings()) == expected
    with pytest.raises(HushfitError, match="mtry"):
        mtry_grid(dataset, Settings(forest={"mtry": [inputs + 1]}))
