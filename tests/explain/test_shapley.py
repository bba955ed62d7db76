from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hushfit.explain import shapley_values


def curved(X):
    return X[:, 0] * X[:, 1] * X[:, 2] + np.exp(X[:, 1]) - X[:, 3] ** 2


def by_definition(predict, row, baselines):
    """The mean gain over every order in which the inputs could arrive."""
    orders = list(permutations(range(len(row))))
    values = np.zeros(len(row))
    for order in orders:
        current = baselines.copy()
        for index in order:
            before = predict(current).mean()
            current[:, index] = row[index]
            values[index] += predict(current).mean() - before
    return values / len(orders)


def test_values_match_the_average_over_all_orders():
    X = np.random.default_rng(0).normal(size=(6, 4))
    shapley = shapley_values(curved, X)
    assert shapley.exact
    assert_allclose(shapley.values, [by_definition(curved, x, X.mean(0)[None]) for x in X])
    assert_allclose(shapley.values.sum(axis=1) + shapley.baseline, curved(X))


def test_an_absent_category_is_averaged_over_its_levels_as_often_as_they_occur():
    X = np.random.default_rng(1).normal(size=(7, 4))
    X[:, 1], X[:, 2] = [0, 0, 0, 0, 1, 2, 2], [0, 1, 1, 1, 0, 0, 1]
    baselines = np.c_[np.full(7, X[:, 0].mean()), X[:, 1:3], np.full(7, X[:, 3].mean())]
    values = shapley_values(curved, X, categories=[1, 2]).values
    assert_allclose(values, [by_definition(curved, x, baselines) for x in X])


def test_many_inputs_are_sampled_close_to_the_exact_values_and_repeatably():
    X = np.random.default_rng(2).normal(1, size=(10, 20))
    sampled, exact = shapley_values(curved, X), shapley_values(curved, X[:, :4])
    assert not sampled.exact
    assert_allclose(sampled.values[:, :4], exact.values, atol=0.1)
    assert_array_equal(sampled.values[:, 4:], 0)
    assert_allclose(sampled.values.sum(axis=1) + sampled.baseline, curved(X))
    assert_array_equal(sampled.values, shapley_values(curved, X).values)


def test_sampling_meets_only_real_levels_in_their_real_proportions():
    X = np.random.default_rng(3).normal(size=(40, 15))
    X[:, 0] = np.repeat([0, 1, 2], [20, 10, 10])
    effect = {0: 0.0, 1: 8.0, 2: -4.0}
    shapley = shapley_values(lambda X: np.vectorize(effect.__getitem__)(X[:, 0]), X, [0])
    assert_allclose(shapley.values[:, 0], [effect[level] - 1 for level in X[:, 0]], atol=0.1)


def test_a_large_table_is_explained_on_a_sample_against_the_mean_of_all_rows():
    X = np.random.default_rng(4).normal(size=(5000, 2))
    shapley = shapley_values(lambda X: X @ [3, -1], X)
    assert len(shapley.rows) == 400
    assert_allclose(shapley.values, (X[shapley.rows] - X.mean(axis=0)) * [3, -1], atol=1e-12)


@pytest.mark.filterwarnings("error")
def test_rows_without_a_number_do_not_spoil_the_importance_of_the_rest():
    X = np.array([[-1.0, 0], [4, 1], [9, 2]])
    shapley = shapley_values(lambda X: np.sqrt(X[:, 0]) + X[:, 1], X)
    assert np.isnan(shapley.values[0]).all()
    assert_allclose(shapley.importance, [0.5, 0.5])


def test_a_constant_predictor_gives_no_input_a_share():
    assert_array_equal(shapley_values(lambda X: np.ones(len(X)), np.eye(3)).shares, 0)
