import csv

import numpy as np
import pytest

from hushfit._core.columns import Column
from hushfit.tables import Dataset
from tests.commands import invoke


@pytest.fixture(scope="session")
def make_dataset():
    """Simulated rows: `law` of uniform inputs, plus noise."""

    def make(law=lambda a, b: a * a / b, *, rows=30, inputs=2, noise=0.05, seed=0, X=None):
        rng = np.random.default_rng(seed)
        X = rng.uniform(1, 5, (rows, inputs)).round(2) if X is None else X
        return Dataset(
            inputs=tuple(Column(f"x{k} (mm)") for k in range(X.shape[1])),
            target=Column("Strength (MPa)"),
            X=X,
            y=law(X[:, 0], X[:, 1]) + noise * rng.normal(size=len(X)),
            specimens=tuple(f"S{k}" for k in range(len(X))),
        )

    return make


@pytest.fixture
def write_table(tmp_path, monkeypatch, make_dataset):
    """Write a dataset as CSV in a fresh working directory."""
    monkeypatch.chdir(tmp_path)

    def write(dataset=None, name="panels.csv"):
        data = dataset or make_dataset(rows=16)
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["Specimen", *(c.label for c in data.inputs), data.target.label])
            for specimen, row, y in zip(data.specimens, data.X, data.y, strict=True):
                writer.writerow([specimen, *map(Column.show, data.inputs, row), round(y, 4)])
        return name

    return write


@pytest.fixture
def run():
    return lambda *arguments: invoke("fit", *arguments)
