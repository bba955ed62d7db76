import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from hushfit.study.similarity import compare, ks_p, t_test_p


@pytest.mark.parametrize(
    ("m", "distance", "printed"), [(8, 31 / 152, 0.9514), (76, 10 / 76, 0.9393)]
)
def test_ks_p_is_the_one_in_the_papers_table_2(m, distance, printed):
    assert ks_p(distance, 19, m) == pytest.approx(printed, abs=5e-5)


@pytest.mark.parametrize(("m", "d", "printed"), [(8, 0.0233, 0.9564), (76, 0.0079, 0.9755)])
def test_t_test_p_follows_from_cohens_d_as_in_table_2(m, d, printed):
    assert t_test_p(d, 19, m) == pytest.approx(printed, abs=2e-4)


@pytest.mark.parametrize("centre", ["mean", "median"])
@pytest.mark.parametrize("decimals", [0, 6])
def test_statistics_match_scipy_with_and_without_ties(centre, decimals):
    rng = np.random.default_rng(0)
    a = rng.normal(0, 2, size=(4, 19)).round(decimals)
    b = rng.normal(0.5, 3, size=(3, 4, 8)).round(decimals)
    found = compare(a, b, centre=centre)
    for stack, column in np.ndindex(3, 4):
        first, second = a[column], b[stack, column]
        t_test = stats.ttest_ind(first, second)
        expected = (
            ks_p(stats.ks_2samp(first, second).statistic, 19, 8),
            t_test.pvalue,
            stats.levene(first, second, center=centre).pvalue,
            t_test.statistic * np.sqrt(1 / 19 + 1 / 8),
        )
        assert_allclose(found[stack, column], expected, atol=1e-10)


@pytest.mark.filterwarnings("error")
def test_a_constant_column_agrees_with_itself():
    assert_allclose(compare(np.full(19, 0.1), np.full(8, 0.1)), (1, 1, 1, 0))


@pytest.mark.filterwarnings("error")
def test_a_balanced_two_level_column_has_equal_spreads():
    assert compare(np.tile([0.1, 0.7], 9), np.tile([0.1, 0.7], 3))[2] == pytest.approx(1)
