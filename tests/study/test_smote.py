import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale

from hushfit._core.columns import Column
from hushfit.measurements.panels import load_dataset
from hushfit.study import search_splits, smote
from hushfit.study.settings import SmoteSettings
from hushfit.study.split import training_count

pytestmark = pytest.mark.filterwarnings("error")


def random_rows(rows, inputs=2):
    rng = np.random.default_rng(0)
    return rng.normal(size=(rows, inputs)), rng.normal(size=rows)


@pytest.mark.parametrize(
    ("rows", "total"), [(19, 95), (30, 120), (119, 120), (120, 120), (150, 150)]
)
def test_training_set_grows_to_five_times_or_120_rows(make_dataset, rows, total):
    training = make_dataset(*random_rows(rows))
    augmented = smote(training).added_to(training)
    assert len(augmented.y) == total
    assert_array_equal(augmented.X[:rows], training.X)


def test_each_synthetic_row_lies_between_a_row_and_one_of_its_neighbours(make_dataset):
    X, y = random_rows(19)
    X *= (1, 1000)
    synthetic = smote(make_dataset(X, y), clusters=1, neighbours=3)
    nearest = NearestNeighbors(n_neighbors=3).fit(scale(X)).kneighbors(return_distance=False)
    rows = np.c_[X, y]
    for point in np.c_[synthetic.X, synthetic.y]:
        steps = (point - rows[:, None]) / (rows[nearest] - rows[:, None])
        on_a_line = np.ptp(steps, axis=2) < 1e-8
        assert (on_a_line & (steps[..., 0] > 0) & (steps[..., 0] < 1)).any()


def test_clusters_keep_synthetic_rows_out_of_the_gap_between_them(make_dataset):
    training = make_dataset([0, 1, 2, 100, 101, 102], range(6))
    in_the_gap = [(abs(smote(training, k, 5).X - 51) < 49).any() for k in (1, 2)]
    assert in_the_gap == [True, False]


def test_targets_stay_within_a_tenth_of_the_span_when_rows_overshoot(make_dataset):
    training = make_dataset(range(6), [0, 10, 0, 10, 0, 10])
    targets = smote(training, 1, 3, SmoteSettings(reach=2, growth=20)).y
    assert (targets.min(), targets.max()) == (-1, 11)


def test_a_constant_input_stays_constant_and_divides_nothing_by_zero(make_dataset, quick):
    X, y = random_rows(20)
    search = search_splits(make_dataset(np.c_[X, np.full(20, 15.1)], y), quick)
    assert set(search.partition.augmented.X[:, 2]) == {15.1}
    assert np.isfinite([configuration.score for configuration in search.configurations]).all()


def test_duplicate_rows_reduce_the_clusters_and_say_so(make_dataset):
    synthetic = smote(make_dataset([(1, 2), (8, 9)] * 6, range(12)), clusters=3)
    assert set(map(tuple, synthetic.X)) == {(1, 2), (8, 9)}
    # A row paired with itself would repeat its own whole-numbered target.
    assert (synthetic.y % 1 > 0).all()
    assert "2 of 3 clusters" in synthetic.notes[0]


def test_too_few_rows_cap_the_neighbours_and_say_so(make_dataset):
    synthetic = smote(make_dataset([1, 2, 4, 8], [1, 2, 3, 4]), clusters=1, neighbours=7)
    assert len(synthetic.y) == 16
    assert (synthetic.y % 1 > 0).all()
    assert "fewer than 7 neighbours" in synthetic.notes[0]


def test_a_row_alone_in_its_cluster_is_repeated(make_dataset):
    synthetic = smote(make_dataset([1, 2, 3, 4, 1000], [1, 2, 3, 4, 50]), clusters=2)
    assert set(synthetic.y[synthetic.X[:, 0] > 4]) == {50}
    assert "alone" in synthetic.notes[-1]


def test_row_counts_are_exact(make_dataset):
    training = make_dataset([0, 1, 2, 100, 101, 102], range(6))
    assert len(smote(training, 2, 3, SmoteSettings(max_rows=13)).y) == 7
    assert (training_count(90, 0.7), training_count(27, 0.7)) == (63, 19)


def test_complete_rows_give_finite_rows_for_any_seed(make_dataset):
    training = make_dataset(*random_rows(15))
    for seed in range(200):
        synthetic = smote(training, 1 + seed % 3, 7, seed=seed)
        assert np.isfinite(np.c_[synthetic.X, synthetic.y]).all()


def test_no_synthetic_row_mixes_the_levels_of_a_category(make_dataset):
    level = np.arange(15) % 3
    inputs = (Column("Dose"), Column("Binder", ("a", "b", "c")))
    synthetic = smote(make_dataset(np.c_[np.arange(15), level], 100 * level, inputs))
    assert set(synthetic.X[:, 1]) == {0, 1, 2}
    assert_array_equal(synthetic.y, 100 * synthetic.X[:, 1])


def test_a_blank_cell_costs_its_row_and_no_column(tmp_path):
    rows = [[f"{value:.3f}" for value in row] for row in random_rows(12, inputs=5)[0]]
    rows[3][2] = ""
    path = tmp_path / "blank.csv"
    path.write_text("\n".join(map(",".join, ["abcde", *rows])), encoding="utf-8")
    dataset = load_dataset([path])
    assert smote(dataset).X.shape == (44, 4)
    assert [(it.what, it.reason) for it in dataset.rows_left_out] == [("row 5", "no value for c")]


def test_evenly_spread_targets_are_oversampled(make_dataset):
    targets = smote(make_dataset(range(20), range(10, 30))).y
    assert len(set(targets)) == 80
    assert 10 <= targets.min() < targets.max() <= 29
