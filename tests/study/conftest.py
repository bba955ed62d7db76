import numpy as np
import pytest

from hushfit._core.columns import Column
from hushfit.study import Settings, run_study
from hushfit.tables import Dataset

QUICK = Settings(
    split={"repeats": 2},
    smote={"clusters": [1, 2], "neighbours": [3]},
    forest={"trees": 5, "min_leaf": [1, 4]},
    boosting={"rates": [0.1, 0.5], "max_splits": [1, 4], "trees": [5, 12]},
    multigene={"genes": [1, 3], "depths": [3], "population": 40, "generations": 12, "runs": 2},
    audit={"folds": 3},
)


def _dataset(X, y, inputs=None, groups=None):
    X = np.array(X, dtype=float).reshape(len(y), -1)
    return Dataset(
        inputs=inputs or tuple(Column(f"x{k + 1} (mm)") for k in range(X.shape[1])),
        target=Column("Strength (MPa)"),
        X=X,
        y=np.array(y, dtype=float),
        specimens=tuple(f"S{k + 1}" for k in range(len(y))),
        groups=groups,
    )


@pytest.fixture(scope="session")
def make_dataset():
    return _dataset


@pytest.fixture(scope="session")
def quick():
    return QUICK


@pytest.fixture(scope="session")
def simulated():
    rng = np.random.default_rng(1)
    X = rng.uniform((1, 500, 10), (5, 1100, 40), size=(27, 3))
    return _dataset(X, 5 + X[:, 0] ** 2 + X[:, 1] * X[:, 2] / 2000 + rng.normal(0, 0.4, 27))


@pytest.fixture(scope="session")
def study(simulated):
    return run_study(simulated, QUICK)


@pytest.fixture(scope="session")
def audited(study):
    return study.audited()
