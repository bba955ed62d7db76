"""Arrays and data frames as the rows that a model takes."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.errors import HushfitError
from hushfit.tables.cells import folded, level_positions

# How the empty cells of NumPy, pandas and Polars print.
_GAPS = frozenset({"nan", "None", "<NA>", "NaT"})


def labels_of(X: Any) -> list[str]:
    """A data frame's column names; empty for anything that has none."""
    labels = list(getattr(X, "columns", ()))
    return labels if all(isinstance(label, str) for label in labels) else []


def as_recipes(X: Any, inputs: Sequence[Column]) -> Floats:
    """Shape (rows, inputs). A data frame's columns are matched by name, in any order."""
    if labels := labels_of(X):
        if missing := [column.label for column in inputs if column.label not in labels]:
            raise HushfitError(f"The data frame lacks the columns {missing}. It has {labels}.")
        return np.column_stack([_values(X[column.label], column) for column in inputs])
    recipes = np.asarray(X, dtype=np.float64)
    if recipes.ndim != 2 or recipes.shape[1] != len(inputs):
        raise HushfitError(
            f"Expected rows of {len(inputs)} values, {[column.label for column in inputs]}, "
            f"but got an array of shape {recipes.shape}."
        )
    return recipes


def refuse_gaps(cells: Iterable[object], where: str) -> None:
    """As text, an empty cell would pass for one more level. The word "None" is a level."""
    for row, cell in enumerate(cells):
        if not cell.strip() if isinstance(cell, str) else str(cell) in _GAPS:
            raise HushfitError(
                f"Row {row} (counting from 0) has no value in {where}. Fill it in, or drop the row."
            )


def _values(series: Any, column: Column) -> Floats:
    if not column.levels:
        return np.asarray(series, dtype=np.float64)
    refuse_gaps(series, f"column {column.label!r}")
    # An exact spelling wins, since a saved model may tell levels apart by their case alone.
    known = level_positions(column.levels)
    positions = {text: known.get(folded(text)) for text in set(map(str, series))}
    positions |= {level: float(position) for position, level in enumerate(column.levels)}
    if unknown := sorted(text for text, position in positions.items() if position is None):
        raise HushfitError(
            f"Column {column.label!r} holds {unknown[0]!r}, but the model knows only "
            f"{list(column.levels)}."
        )
    return np.array([positions[str(cell)] for cell in series])
