import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import inspection
from sklearn.svm import SVR

from hushfit.explain import partial_dependence


def test_curves_mean_and_band_match_scikit_learn():
    X = np.random.default_rng(0).normal(size=(61, 3))
    model = SVR().fit(X, X[:, 0] * X[:, 1] + X[:, 2])
    theirs = inspection.partial_dependence(
        model, X, [1], kind="both", percentiles=(0, 1), grid_resolution=41
    )
    ours = partial_dependence(model.predict, X, 1)
    assert_allclose(ours.grid, theirs["grid_values"][0])
    assert_allclose(ours.curves, theirs["individual"][0])
    assert_allclose(ours.mean, theirs["average"][0])
    assert_allclose(ours.band, np.sort(theirs["individual"][0], axis=0)[[6, 54]])


def test_a_category_moves_through_its_levels_only():
    X = np.array([[0.0, 1], [2, 2], [1, 6]])
    dependence = partial_dependence(lambda X: X[:, 0] * X[:, 1], X, 0, is_category=True)
    assert_array_equal(dependence.grid, [0, 1, 2])
    assert_allclose(dependence.mean, [0, 3, 6])
