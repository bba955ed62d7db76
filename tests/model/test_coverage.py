"""Intervals and scores hold for a new batch. All the rows are simulated."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from hushfit._core.columns import Column
from hushfit.estimators.regressions import RegressionFamily
from hushfit.measurements.panels import load_dataset
from hushfit.tables import Roles, table_file
from hushfit.tables.grouping import find_grouping
from hushfit.validation import make_folds

FAULTS = Path(__file__).with_name("faults")


def line(X):
    return 1 + 0.5 * X[:, 0] + 0.01 * (X[:, 1] - 800)


def independent(rng, count, noise):
    X = rng.uniform((2, 800), (30, 1200), (count, 2))
    return X, line(X) + noise(line(X)) * rng.normal(size=count), None


def in_batches(rng, count, law=line):
    """Three specimens to a batch. Their measured densities differ a little, their results less."""
    batch = np.arange(count) // 3
    X = np.column_stack([rng.choice([5, 10, 20, 30], count), rng.uniform(800, 1200, count)])[batch]
    X[:, 1] += rng.normal(0, 4, count)
    return X, law(X) + rng.normal(0, 1.5, count)[batch] + rng.normal(0, 0.15, count), batch


def without_its_column(rng, count):
    return *in_batches(rng, count)[:2], None


@pytest.mark.parametrize(
    "simulate",
    [
        lambda rng, count: independent(rng, count, lambda y: 1.0),
        lambda rng, count: independent(rng, count, lambda y: 0.1 * y),
        in_batches,
        without_its_column,
    ],
    ids=["constant", "proportional", "batches", "batches with no column"],
)
def test_a_90_percent_interval_covers_about_that_share_of_new_specimens(simulate):
    covered = []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        model = RegressionFamily().fit(*simulate(rng, 48)).model_
        X, y, _ = simulate(rng, 300)
        answers = model.answer(X)
        covered += [*((answers.lower <= y) & (y <= answers.upper))[answers.supported]]
    assert 0.85 <= np.mean(covered) <= 0.95


def test_no_gain_is_claimed_on_pure_batch_noise():
    def has_skill(seed):
        X, y, _ = in_batches(np.random.default_rng(seed), 36, law=lambda X: 20)
        return RegressionFamily("quadratic").fit(X, y).model_.has_skill

    assert sum(map(has_skill, range(40))) <= 2


def test_independent_recipes_are_seldom_taken_for_near_replicates():
    def is_grouped(seed):
        rng = np.random.default_rng(seed)
        X = rng.random((rng.integers(12, 80), rng.integers(1, 4)))
        X[:, 1:] = (X[:, 1:] * (3 if seed % 2 else 1000)).round()
        return find_grouping([Column("x")] * X.shape[1], X) is not None

    assert sum(map(is_grouped, range(200))) <= 4


@pytest.mark.parametrize("roles", [Roles(), Roles(ignore=("batch",))], ids=["column", "scatter"])
def test_near_replicates_are_held_out_together_and_earn_nothing(roles):
    data = load_dataset([FAULTS / "near-replicates.csv"], roles)
    folds = make_folds(data.X, data.groups).reshape(-1, 3)
    assert np.all(folds == folds[:, :1])
    assert ("scatter of Density" if roles.ignore else "the same Batch") in data.grouping
    assert not RegressionFamily().fit_dataset(data).model_.has_skill


def test_rows_are_independent_when_the_user_says_so():
    assert load_dataset([FAULTS / "near-replicates.csv"], Roles(group="none")).groups is None


def test_one_mix_at_several_ages_is_one_group(tmp_path):
    rows = [
        [f"Mix {mix}", 5 * k, age, 30 - 2.1 * k + age**0.5]
        for k, mix in enumerate("ABCDEF")
        for age in (7, 28, 90)
    ]
    path = tmp_path / "mixes.csv"
    path.write_bytes(table_file(path, ["Mix", "Gummi (%)", "Alter (d)", "Festigkeit (MPa)"], rows))
    data = load_dataset([path])
    assert [column.name for column in data.inputs] == ["Gummi", "Alter"]
    assert data.groups.tolist() == [row // 3 for row in range(18)]


def test_the_interval_of_a_batch_is_about_as_wide_as_its_error():
    data = load_dataset([FAULTS / "batches.csv"], Roles(group="batch"))
    model = RegressionFamily().fit_dataset(data).model_
    rmse = np.sqrt(np.mean(model.interval.residuals**2))
    assert np.all(np.abs(np.diff(model.predict_interval(data.X)) / 2 / rmse - 1.7) < 0.6)


def test_between_decades_the_interval_is_about_as_narrow_as_at_them():
    data = load_dataset([FAULTS / "decades.csv"])
    model = RegressionFamily("log-linear").fit_dataset(data).model_
    at, between = np.diff(model.predict_interval([[10, 40], [30, 40]]))
    assert between == pytest.approx(at, rel=0.3)


def test_a_later_change_of_settings_leaves_the_interval_alone():
    X, y, _ = independent(np.random.default_rng(0), 24, lambda y: 1.0)
    changed = RegressionFamily("linear").fit(X, y).set_params(family="quadratic")
    assert_array_equal(
        changed.predict_interval(X), RegressionFamily().fit(X, y).predict_interval(X)
    )


def test_calibration_leaks_no_held_out_row():
    X, y, _ = independent(np.random.default_rng(0), 30, lambda y: 1.0)
    frame, is_held_out = pd.DataFrame(X, columns=["a", "b"]), make_folds(X) == 2

    def held_out(measured):
        interval = RegressionFamily("quadratic").fit(frame, measured).model_.interval
        return measured - interval.residuals, interval.spreads

    (before, spreads), (after, same) = held_out(y), held_out(y + 100 * is_held_out)
    assert after[is_held_out] == pytest.approx(before[is_held_out])
    assert after[~is_held_out] != pytest.approx(before[~is_held_out])
    assert_array_equal(same, spreads)


@pytest.mark.parametrize("name", [lambda batch: batch + 1, lambda batch: f"C-{batch}"])
@pytest.mark.parametrize("rows", [30, 60])
def test_a_column_that_names_runs_of_near_replicates_gives_the_groups(name, rows, tmp_path):
    X, y, batch = in_batches(np.random.default_rng(0), rows)
    cells = zip(map(name, batch.tolist()), *X.T.round().tolist(), y.round(1).tolist(), strict=True)
    header = ["Colada", "Binder (%)", "Density (kg/m³)", "Strength (MPa)"]
    (path := tmp_path / "a.csv").write_bytes(table_file(path, header, cells))
    data = load_dataset([path], Roles(target="strength"))
    assert (len(data.inputs), data.groups.tolist()) == (2, batch.tolist())


def test_the_runs_of_a_central_composite_are_independent_even_with_age_as_a_factor():
    coded = np.vstack([[*product((-1, 1), repeat=3)], 1.5 * np.eye(3), -1.5 * np.eye(3), [0, 0, 0]])
    inputs = [Column("Cement (kg)"), Column("Water (l)"), Column("Age (d)")]
    assert find_grouping(inputs, (300, 180, 28) + coded * (40, 20, 14)) is None
