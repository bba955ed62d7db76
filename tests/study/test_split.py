import numpy as np
import pytest
from scipy import stats

from hushfit.errors import HushfitError
from hushfit.study import sampling_plan, search_splits
from hushfit.study.similarity import ks_p


def penalty(a, b):
    """The score of one comparison, from SciPy, one column at a time. The target is last."""
    columns = []
    for first, second in zip(a.T, b.T, strict=True):
        t_test = stats.ttest_ind(first, second)
        distance = stats.ks_2samp(first, second, method="asymp").statistic
        p = ks_p(distance, len(a), len(b)) + t_test.pvalue
        p += stats.levene(first, second, center="mean").pvalue
        columns.append(3 - p + abs(t_test.statistic) * np.sqrt(1 / len(a) + 1 / len(b)))
    return columns[-1] + np.mean(columns[:-1])


def test_the_papers_search_keeps_the_best_of_900_and_scores_the_rows_it_returns(simulated):
    search = search_splits(simulated)
    training, augmented, test, _ = (np.c_[s.X, s.y] for s in search.partition.sets.values())
    assert (len(search.configurations), len(training), len(augmented), len(test)) == (
        900,
        19,
        95,
        8,
    )
    assert sorted([*training[:, -1], *test[:, -1]]) == sorted(simulated.y)
    expected = penalty(training, test) + penalty(training, augmented[19:])
    assert min(it.score for it in search.configurations) == pytest.approx(expected)


def test_given_test_rows_fix_the_split_and_leave_the_smote_settings_to_search(simulated):
    search = search_splits(simulated, test_rows=[4, 0, 9])
    assert search.partition.test.specimens == ("S1", "S5", "S10")
    assert len(search.configurations) == 9


@pytest.mark.parametrize("rows", [[3], range(26), [0, 27], [-1, 2]])
def test_impossible_test_rows_are_refused(simulated, rows):
    with pytest.raises(HushfitError, match="rows"):
        search_splits(simulated, test_rows=rows)


def test_a_large_training_set_is_left_as_it_is(make_dataset, quick):
    search = search_splits(make_dataset(range(200), np.sin(range(200))), quick)
    assert len(search.partition.augmented.y) == 140
    assert search.best.against_synthetic is None
    assert "adds nothing" in search.notes[0]


def test_sampling_plan_recovers_a_three_by_three_design(make_dataset):
    design = [
        (t, g, 600 + 7 * k + t + g) for t in (10, 15, 20) for g in (0, 35, 100) for k in range(3)
    ]
    plan = sampling_plan(make_dataset(design, range(27)))
    assert [factor.name for factor in plan.factors] == ["x1", "x2"]
    assert [cell.specimens for cell in plan.cells] == [3] * 9
    assert np.isnan(plan.total.repeatability)


def test_repeatability_pools_the_replicates(make_dataset):
    plan = sampling_plan(make_dataset([1, 1, 1, 2, 2, 2], [1, 2, 3, 10, 13, 16]))
    assert [cell.repeatability for cell in plan.cells] == [1, 3]
    assert plan.total.repeatability == pytest.approx(np.sqrt(5))
