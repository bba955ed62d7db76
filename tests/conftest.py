import numpy as np
import pytest

import hushfit


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Compile the search before the workers start, or each of them would."""
    X = np.arange(20.0).reshape(10, 2)
    hushfit.MultigeneRegressor(generations=1, runs=1).fit(X, X[:, 0])
