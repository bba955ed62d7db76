import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, DotProduct, Matern, PairwiseKernel
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from hushfit._search.gaussian_process import GaussianProcess

pytestmark = pytest.mark.parametrize("smooth", [False, True])
RNG = np.random.default_rng(0)
X = RNG.uniform([0, 1, -1], [5, 100, 1], (20, 3))
Y = np.sin(X[:, 0]) + np.log(X[:, 1]) + RNG.normal(0, 0.2, 20)


def test_the_posterior_and_left_out_residuals_match_scikit_learn(smooth):
    process = GaussianProcess(smooth=smooth).fit(X, Y)
    found = process._settings
    curved = RBF(found.lengths) if smooth else Matern(found.lengths, nu=2.5)
    quadratic = PairwiseKernel(metric=lambda a, b, gamma: np.sum(a * b / found.lengths**2) ** 2)
    kernel = found.curved * curved + found.linear * DotProduct(0, "fixed") + 1.0
    kernel += found.quadratic * quadratic
    oracle = GaussianProcessRegressor(kernel, alpha=found.noise, optimizer=None)
    Z, standard, new = process._place(X), (Y - Y.mean()) / Y.std(), (X[1:] + X[:-1]) / 2

    mean, deviation = oracle.fit(Z, standard).predict(process._place(new), return_std=True)
    assert_allclose(process.posterior(new), [Y.mean() + Y.std() * mean, Y.std() * deviation])
    left_out = cross_val_predict(oracle, Z, standard, cv=LeaveOneOut())
    assert_allclose(process.leave_one_out()[0], Y.std() * (standard - left_out))


def test_the_gradient_matches_finite_differences(smooth):
    process = GaussianProcess(smooth=smooth).fit(X, Y)
    point = process.optimum_ + np.random.default_rng(1).normal(0, 0.3, len(process.optimum_))
    numerical = approx_fprime(point, lambda vector: process._cost(vector)[0], 1e-6)
    assert_allclose(process._cost(point)[1], numerical, atol=1e-3)
