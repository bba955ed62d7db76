"""Whatever is typed, the outcome is finite numbers or a TableError."""

import math
import random
from contextlib import suppress

import numpy as np
import pytest

from hushfit._core.columns import Column
from hushfit.errors import TableError
from hushfit.measurements.panels import load_dataset
from hushfit.tables import parse_assignments

pytestmark = pytest.mark.filterwarnings("error")

PIECES = [
    *"0123456789.,;:-+−eE%'\"=()[]#\t\n\r \u00a0\0²٣",
    *["", "000", "1e308", "nan", "n/a", "Mean", "SD", "mm", "Rw", "dose", "dose=", "binder=", "PU"],
]


def scribble(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(0, 4)))


def test_any_assignment_gives_a_finite_value_or_a_message():
    rng = random.Random(0)
    columns = [Column("Dose (mm)"), Column("Binder", ("PU", "Latex"))]
    values = []
    for _ in range(3000):
        with suppress(TableError):
            word = rng.choice(["", "dose=", "binder="]) + scribble(rng)
            values += parse_assignments([word], columns).values()
    assert len(values) > 50
    assert all(map(math.isfinite, values))


def test_a_table_with_scribbled_cells_gives_finite_rows_or_a_message(save, panels):
    rng = random.Random(0)
    datasets = []
    for _ in range(200):
        rows = [line.split(",") for line in panels.splitlines()]
        for _ in range(rng.randint(1, 3)):
            rng.choice(rows)[rng.randrange(5)] = scribble(rng)
        with suppress(TableError):
            datasets.append(load_dataset([save("\n".join(map(",".join, rows)))]))
    assert len(datasets) > 10
    for dataset in datasets:
        assert np.isfinite(np.column_stack([dataset.X, dataset.y])).all()
