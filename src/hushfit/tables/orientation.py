"""Whether a sheet has a specimen to a column, as a compounder's recipes do."""

import re

import numpy as np

from hushfit._core.columns import Column
from hushfit._core.units import is_unit
from hushfit.acoustics.bands import band_frequency
from hushfit.errors import Parameter, TableError
from hushfit.tables.cells import is_word, to_numbers
from hushfit.tables.grid import Grid
from hushfit.tables.quantities import is_quantity

_FEWEST_SPECIMENS = 6
_MOST_QUANTITIES = 80


def upright(grid: Grid, transpose: bool | None) -> Grid:
    """The grid with a specimen to a row. Where `transpose` is None, the cells decide."""
    if transpose is None:
        signs = signs_of_lying_across(grid)
        if signs == 2:
            raise TableError(
                f"In {grid.source.name}, each specimen may be a row or a column. Give ",
                Parameter("transpose", True),
                " if it is a column, or ",
                Parameter("transpose", False),
                " if it is a row.",
            )
        transpose = signs > 2
    return grid.transposed() if transpose else grid


def signs_of_lying_across(grid: Grid) -> int:
    """Specimens have names of one pattern. Quantities have names, units and sizes of their own."""
    if len(grid.rows) > _MOST_QUANTITIES or len(grid.rows[0]) <= _FEWEST_SPECIMENS:
        return 0
    full = [row for row in grid.rows if sum(map(bool, row)) >= _FEWEST_SPECIMENS]
    if len(full) < 3:
        return 0
    header, *rows = full
    first = next(column for column in range(len(header)) if any(row[column] for row in rows))
    across = [column for column in range(first + 1, len(header)) if header[column]]
    names, labels = [header[column] for column in across], [row[first] for row in rows]
    are_labels = all(is_word(label) and not is_quantity(label) for label in labels)
    if not are_labels or len(set(labels)) < len(labels) or len(across) < _FEWEST_SPECIMENS:
        return 0
    if 2 * sum(bool(band_frequency(name) or Column(name).unit) for name in names) > len(names):
        return 0
    values = [to_numbers([row[column] for column in across], grid.notation) for row in rows]
    has_units = any(is_unit(Column(row[first]).unit) or is_unit(row[first + 1]) for row in rows)
    sizes_down, sizes_across = _differences_in_size(np.array(values))
    return (
        int(_is_series(names))
        - 2 * _is_series(labels)
        + 2 * has_units
        + 2 * (sizes_down > 2 * sizes_across)
        - 2 * (sizes_across > 2 * sizes_down)
        + (len(across) > len(rows))
    )


def _is_series(names: list[str]) -> bool:
    """Whether most are one name with a changing number or letter."""
    stems = [re.sub(r"\d+|\b[A-Z]\b", "#", name) for name in names]
    return max(map(stems.count, stems)) > 0.7 * len(names)


def _differences_in_size(values: np.ndarray) -> tuple[float, float]:
    """How far the logarithms of the cells differ within a column, and within a row."""
    sizes = np.ma.log(np.ma.masked_invalid(np.abs(values)))
    down, across = (np.ma.filled(np.ma.median(sizes.std(axis=axis)), 0) for axis in (0, 1))
    return float(down), float(across)
