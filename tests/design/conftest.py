"""Models of simulated specimens, whose true response is known."""

import numpy as np
import pytest

from hushfit._core.columns import Column
from hushfit.estimators.regressions import RegressionFamily
from hushfit.tables import Dataset
from tests.commands import invoke

PANEL = (Column("Thickness (mm)"), Column("Density (kg/m³)"), Column("Fine fraction (%)"))


def _fit(inputs, X, y, target="Rw (dB)", family="quadratic"):
    names = tuple(f"S{number:02}" for number in range(1, len(y) + 1))
    columns = tuple(Column(column) if isinstance(column, str) else column for column in inputs)
    data = Dataset(inputs=columns, target=Column(target), X=X, y=y, specimens=names)
    return RegressionFamily(family).fit_dataset(data).model_


@pytest.fixture(scope="session")
def fit():
    return _fit


@pytest.fixture(scope="session")
def panels():
    """Rw rises with surface mass, and peaks at a fine fraction of 40%."""
    rng = np.random.default_rng(0)
    X = rng.uniform((10, 600, 0), (20, 1100, 100), (40, 3)).round(1)
    y = 5 + X[:, 0] * X[:, 1] / 700 - ((X[:, 2] - 40) / 30) ** 2 + rng.normal(0, 0.3, 40)
    return _fit(PANEL, X, y)


@pytest.fixture(scope="session")
def strength():
    """Its inputs are spelt and ordered differently, and it has one more."""
    rng = np.random.default_rng(1)
    X = rng.uniform((0, 1, 650), (100, 7, 1200), (30, 3)).round(1)
    y = X[:, 2] / 1000 - X[:, 0] / 200 + X[:, 1] / 50 + rng.normal(0, 0.01, 30)
    inputs = ("fine fraction", "Curing (d)", "DENSITY [kg/m3]")
    return _fit(inputs, X, y, "Strength (MPa)", "linear")


@pytest.fixture(scope="session")
def blend():
    """Three shares that add up to 100, a temperature and a category."""
    rng = np.random.default_rng(2)
    shares = (100 * rng.dirichlet([1, 1, 1], 45)).round(1)
    X = np.column_stack([shares, rng.uniform(20, 80, 45).round(), np.arange(45) % 3])
    y = shares @ (0.3, 0.1, 0.05) + X[:, 3] / 20 + np.take([0, 3, 1], np.arange(45) % 3)
    inputs = ("Rubber", "Cork", "Sand", "Heat", Column("Binder", ("latex", "PU", "resin")))
    return _fit(inputs, X, y + rng.normal(0, 0.2, 45), family="linear")


@pytest.fixture
def run(tmp_path, monkeypatch, panels):
    """The command line, in a folder that holds the model `panels.json`."""
    monkeypatch.chdir(tmp_path)
    panels.save("panels.json")
    return invoke
