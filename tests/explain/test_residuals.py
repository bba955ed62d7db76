import statistics

import numpy as np
import pytest
from scipy.stats import kstwo

from hushfit.explain import outliers, residual_statistics

pytestmark = pytest.mark.filterwarnings("error")


def test_statistics_match_their_definitions():
    residuals = [0.3, -1.2, 0.8, 2.5, -0.4, 0.1, -0.9]
    normal = statistics.NormalDist.from_samples(residuals)
    steps = [7 * normal.cdf(value) - rank for rank, value in enumerate(sorted(residuals))]
    found = residual_statistics(np.array([*residuals, np.nan]))
    assert found.rows == 7
    assert (found.mean, found.sd) == pytest.approx((normal.mean, normal.stdev))
    assert found.rmse == pytest.approx(np.linalg.norm(residuals) / 7**0.5)
    assert found.ks_p == pytest.approx(kstwo.sf(max(max(steps), 1 - min(steps)) / 7, 7))


def test_skewed_residuals_fail_the_normality_test_and_normal_ones_pass():
    rng = np.random.default_rng(0)
    assert residual_statistics(rng.exponential(size=40)).shapiro_p < 0.01
    assert residual_statistics(rng.normal(size=20_000)).shapiro_p > 0.05


@pytest.mark.parametrize("residuals", [[], [np.nan], [1.0], [0.0] * 9])
def test_normality_is_undefined_without_scatter(residuals):
    assert np.isnan(residual_statistics(np.array(residuals)).ks_p)
    assert not outliers(np.zeros(len(residuals)), np.array(residuals)).any()


def test_two_outliers_do_not_hide_each_other():
    residuals = np.random.default_rng(0).normal(size=25)
    residuals[[3, 9]] = 7, -8
    assert np.flatnonzero(outliers(np.arange(25) + residuals, np.arange(25.0))).tolist() == [3, 9]


def test_errors_that_grow_with_the_result_are_not_outliers_but_a_slip_among_them_is():
    predicted = np.geomspace(1, 100, 200)
    measured = predicted * np.random.default_rng(0).normal(1, 0.05, 200)
    measured[150] *= 1.5
    assert np.flatnonzero(outliers(measured, predicted)).tolist() == [150]


def test_a_cluster_of_easy_rows_does_not_make_outliers_of_the_others():
    rng = np.random.default_rng(0)
    predicted = rng.uniform(1, 2, 66)
    measured = predicted + rng.normal(size=66) * np.repeat([0.01, 0.2], [44, 22])
    measured[60] += 2
    assert np.flatnonzero(outliers(measured, predicted)).tolist() == [60]


@pytest.mark.parametrize("rows", [12, 27, 200])
def test_at_most_about_one_clean_table_in_twenty_gets_a_flag(rows):
    line = np.arange(float(rows))
    tables = np.random.default_rng(rows).normal(size=(500, rows))
    assert 0 < np.mean([outliers(line + table, line).any() for table in tables]) <= 0.06
