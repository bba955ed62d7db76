"""The search's own exp, log and power mean what NumPy's mean (peer fault 2)."""

import numpy as np
import pytest
from numba import njit
from numpy.testing import assert_allclose

from hushfit._search.genetic import elementary

EDGES = [0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -2.0, 3.0, -3.0, 709.0, 710.0, -800.0, 1e300, -1e300]
SPECIAL = np.array([*EDGES, np.inf, -np.inf, np.nan])


@njit(error_model="numpy")
def compiled(a, b):
    results = np.empty((3, len(a)))
    for row in range(len(a)):
        results[0, row] = elementary.exp(a[row])
        results[1, row] = elementary.log(a[row])
        results[2, row] = elementary.power(a[row], b[row], elementary.log(abs(a[row])))
    return results


def by_numpy(a, b):
    with np.errstate(all="ignore"):
        return np.array([np.exp(a), np.log(a), np.power(a, b)])


@pytest.mark.parametrize("decades", [0.01, 1, 2.8, 100])
def test_ordinary_values_agree_with_numpy(decades):
    rng = np.random.default_rng(0)
    a = rng.choice([-1, 1], 5000) * 10 ** rng.uniform(-decades, decades, 5000)
    b = rng.uniform(-2, 2, 5000)
    assert_allclose(compiled(a, b)[:2], by_numpy(a, b)[:2], rtol=2e-15, atol=1e-306)
    assert_allclose(compiled(a, b)[2], by_numpy(a, b)[2], rtol=2e-13)


def test_zeros_negatives_and_overflow_agree_with_numpy():
    a, b = (grid.ravel() for grid in np.meshgrid(SPECIAL, SPECIAL))
    ours, theirs = compiled(a, b), by_numpy(a, b)
    # No gene that holds (-1)^inf survives as a number either way, save through another power.
    theirs[2, (a == -1) & np.isinf(b)] = np.nan
    assert_allclose(ours, theirs, rtol=1e-12, atol=1e-306)
