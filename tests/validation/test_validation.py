import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from statsmodels.formula.api import ols

from hushfit.errors import HushfitError
from hushfit.validation import make_folds, replicate_scatter, rmse_difference, score


def test_scores_match_scikit_learn():
    measured, predicted = np.random.default_rng(0).normal(size=(2, 30))
    scores = score(measured, predicted)
    assert scores.r2 == pytest.approx(metrics.r2_score(measured, predicted))
    assert scores.rmse == pytest.approx(metrics.root_mean_squared_error(measured, predicted))
    assert scores.mae == pytest.approx(metrics.mean_absolute_error(measured, predicted))
    assert scores.mape / 100 == pytest.approx(
        metrics.mean_absolute_percentage_error(measured, predicted)
    )


def test_undefined_scores_are_not_numbers():
    scores = score(np.zeros(4), np.ones(4))
    assert np.isnan([scores.r2, scores.mape]).all()


def test_rows_linked_by_inputs_or_by_group_share_a_fold():
    X = np.array([[0.0], [1], [1], *([k] for k in range(2, 11))])
    groups = np.array([0, 0, 1, 1, *range(2, 10)])
    for seed in range(10):
        folds = make_folds(X, groups, seed=seed)
        assert len(set(folds[:4])) == 1
        assert set(folds) == set(range(5))


def test_one_group_cannot_be_split():
    with pytest.raises(HushfitError, match="none can be held out"):
        make_folds(np.eye(9), np.zeros(9, dtype=int))


def test_replicate_scatter_is_the_pure_error_of_an_analysis_of_variance():
    recipe = np.array([0.0, 0, 0, 1, 1, 2, 3])
    y = np.random.default_rng(0).normal(size=7)
    scatter = replicate_scatter(recipe[:, None], y)
    assert scatter.sd**2 == pytest.approx(
        ols("y ~ C(r)", pd.DataFrame({"y": y, "r": recipe})).fit().mse_resid
    )
    assert (scatter.recipes, scatter.rows) == (2, 5)
    assert replicate_scatter(np.eye(7), y) is None


def test_the_paired_interval_matches_scipys_bootstrap_on_many_rows():
    rng = np.random.default_rng(0)
    first = rng.normal(size=900)
    second = first + rng.normal(scale=0.5, size=900)

    def gap(a, b, axis=-1):
        return np.sqrt(np.mean(a**2, axis)) - np.sqrt(np.mean(b**2, axis))

    theirs = stats.bootstrap(
        (first, second), gap, paired=True, method="percentile", n_resamples=2000, random_state=rng
    )
    ours = rmse_difference(np.zeros(900), first, second, np.arange(900))
    assert ours.value == pytest.approx(gap(first, second))
    assert (ours.lower, ours.upper) == pytest.approx(theirs.confidence_interval, abs=0.005)


def test_copies_within_a_group_add_no_confidence():
    rows = np.random.default_rng(0).normal(size=(3, 15))
    once = rmse_difference(*rows, np.arange(15))
    copied = rmse_difference(*np.tile(rows, 6), np.tile(np.arange(15), 6))
    assert (copied.lower, copied.upper) == pytest.approx((once.lower, once.upper))


def test_equally_good_models_are_seldom_told_apart_on_few_rows():
    trials = np.random.default_rng(0).normal(size=(300, 2, 20))
    found = [rmse_difference(np.zeros(20), *errors, np.arange(20)) for errors in trials]
    assert np.mean([gap.lower < 0 < gap.upper for gap in found]) > 0.92
