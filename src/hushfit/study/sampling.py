"""The sampling plan of table 1, recovered from the table, and the repeatability it shows."""

from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.tables import Dataset
from hushfit.validation import replicate_groups, replicate_scatter

_MOST_CELLS = 24


@dataclass(frozen=True, slots=True, kw_only=True)
class Cell:
    """The specimens that share the same levels of the plan's factors."""

    levels: tuple[float, ...]
    specimens: int
    recipes: int
    mean: float
    repeatability: float
    """The standard deviation pooled over specimens with equal inputs; NaN if there are none."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SamplingPlan:
    factors: tuple[Column, ...]
    cells: tuple[Cell, ...]
    total: Cell


def sampling_plan(dataset: Dataset) -> SamplingPlan:
    factors = _factors(dataset.X)
    levels, cell_of = np.unique(dataset.X[:, factors], axis=0, return_inverse=True)
    cells = (
        _cell(dataset.take(np.flatnonzero(cell_of == k)), tuple(level))
        for k, level in enumerate(levels.tolist())
    )
    return SamplingPlan(
        factors=tuple(dataset.inputs[index] for index in factors),
        cells=tuple(cells) if factors else (),
        total=_cell(dataset, ()),
    )


def _factors(X: Floats) -> list[int]:
    """The inputs with the fewest levels, for as long as their cells average two specimens."""
    factors: list[int] = []
    for index in sorted(range(X.shape[1]), key=lambda index: len(np.unique(X[:, index]))):
        if len(np.unique(X[:, [*factors, index]], axis=0)) > min(len(X) / 2, _MOST_CELLS):
            break
        factors.append(index)
    return sorted(factors)


def _cell(rows: Dataset, levels: tuple[float, ...]) -> Cell:
    scatter = replicate_scatter(rows.X, rows.y)
    return Cell(
        levels=levels,
        specimens=len(rows.y),
        recipes=int(replicate_groups(rows.X).max()) + 1,
        mean=float(rows.y.mean()),
        repeatability=scatter.sd if scatter else np.nan,
    )
