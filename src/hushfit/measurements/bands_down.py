"""Files whose bands run down, with a column for each series."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from hushfit._core.units import is_unit
from hushfit.acoustics.bands import band_frequency
from hushfit.arrays import Flags, Floats
from hushfit.columns import Column
from hushfit.errors import TableError
from hushfit.measurements import headers
from hushfit.measurements.band_cells import (
    FEWEST_BANDS,
    Cell,
    count_bands,
    limit_flags,
    rated_bands,
    unmarked,
)
from hushfit.measurements.spectra import Spectra
from hushfit.tables import Grid, is_missing, is_number
from hushfit.tables.sheet import column_letters

_UNIT_OF_BANDS = re.compile(r"[(\[]?(?:db.{0,3}|s|sec)[)\]]?", re.IGNORECASE)


def read_down(grid: Grid, labels: int) -> Spectra:
    """Each column of numbers is a series; where the bands repeat, one for each key."""
    columns = [column for column in range(len(grid.rows[0])) if column != labels]
    grid = replace(grid, rows=[unmarked(row, columns) for row in grid.rows])
    body = [at for at, row in enumerate(grid.rows) if band_frequency(row[labels])]
    names = _column_names(grid, labels, body[0])
    repeats = len({grid.rows[row][labels] for row in body}) < len(body)
    keys = [at for at in columns if repeats and headers.is_key(names[at])]
    measured = [
        at for at in columns if at not in keys and _holds_values(grid, body, at, labels, names[at])
    ]
    _check_names(grid, body, names, measured)
    groups = defaultdict(list)
    for row in body:
        groups[tuple(grid.rows[row][at] for at in keys)].append((row, labels))
    frequencies, values, at_limit = _values(grid, groups.values(), measured)
    series = [(key, column) for key in groups for column in measured]
    details = _rows_of_details(grid, labels, [column for _, column in series])
    details |= {names[at]: [key[part] for key, _ in series] for part, at in enumerate(keys)}
    specimens = next((details[names[at]] for at in keys if headers.is_specimen(names[at])), [])
    titles = [names[column] for _, column in series]
    if specimens:
        both = map(" ".join, zip(specimens, titles, strict=True))
        titles = specimens if len(measured) == 1 else list(both)
    skipped = [names[at] for at in columns if names[at] and at not in keys + measured]
    return Spectra(
        source=grid.source,
        frequencies_hz=frequencies,
        names=[title or Path(grid.source.name).stem for title in titles],
        values=values,
        at_limit=at_limit,
        details=details,
        places=[f"column {column_letters(column)}" for _, column in series],
        notices=tuple(f"Left out column {name!r}: it holds no band values." for name in skipped),
    )


def _rows_of_details(grid: Grid, labels: int, columns: Sequence[int]) -> dict[str, list[str]]:
    return {
        row[labels].rstrip(": "): [row[column] for column in columns]
        for row in grid.rows
        if row[labels]
        and not band_frequency(row[labels])
        and not all(_UNIT_OF_BANDS.fullmatch(row[column]) for column in columns)
    }


def _values(
    grid: Grid, groups: Iterable[Sequence[Cell]], columns: Sequence[int]
) -> tuple[tuple[float, ...], Floats, Flags]:
    """The bands, then a row of values and of flags for each group of labels and each column."""
    labelled = [rated_bands(grid, cells) for cells in groups]
    frequencies = tuple(sorted(set().union(*labelled)))
    values = np.full((len(labelled), len(columns), len(frequencies)), np.nan)
    at_limit = np.zeros(values.shape, dtype=bool)
    for group, bands in enumerate(labelled):
        rows, positions = [row for row, _ in bands.values()], list(map(frequencies.index, bands))
        for at, column in enumerate(columns):
            values[group, at, positions] = grid.numbers((row, column) for row in rows)
            at_limit[group, at, positions] = limit_flags(grid.rows[row][column] for row in rows)
    return frequencies, np.concatenate(values), np.concatenate(at_limit)


def _column_names(grid: Grid, labels: int, first: int) -> list[str]:
    """The row above the bands that best tells the columns apart, the nearest among equals."""
    filled = [column for column, cell in enumerate(grid.rows[first]) if cell and column != labels]

    def merit(row: Sequence[str]) -> tuple[bool, int]:
        names = {row[column] for column in filled if not _UNIT_OF_BANDS.fullmatch(row[column])}
        names -= {"", row[labels]}
        return bool(names) and headers.is_specimen(row[labels]), len(names)

    best = max(reversed(grid.rows[:first]), key=merit, default=[""] * len(grid.rows[0]))
    return [" ".join(cell.split()) for cell in best]


def _holds_values(grid: Grid, body: Sequence[int], column: int, labels: int, name: str) -> bool:
    cells = [grid.rows[row][column] for row in body]
    filled = [cell for cell in cells if not is_missing(cell)]
    unit = Column(name).unit
    return (
        2 * sum(map(is_number, filled)) >= len(filled) > 0
        and not (is_unit(unit) and not _UNIT_OF_BANDS.fullmatch(unit))
        and not (column < labels and _is_running_number(cells))
        and count_bands(cells) < FEWEST_BANDS  # exact centres beside the nominal ones
    )


def _is_running_number(cells: Sequence[str]) -> bool:
    return all(map(str.isdecimal, cells)) and set(np.diff(list(map(float, cells)))) == {1}


def _check_names(
    grid: Grid, body: Sequence[int], names: Sequence[str], measured: list[int]
) -> None:
    """A column without a name may be the decimals of its neighbour, split off at a comma."""
    if not measured:
        raise TableError(
            f"{grid.source.name} lists bands, but no column of numbers beside them. "
            "Enter one value a cell, such as 12.5, and put the unit in the header."
        )
    for column in range(len(names)):
        # A lone spectrum needs no name.
        in_doubt = column > measured[-1] or (column in measured and len(measured) > 1)
        rows = (row for row in body if is_number(grid.rows[row][column]))
        if in_doubt and not names[column] and (row := next(rows, None)) is not None:
            raise TableError(
                f"{grid.place(row, column)}: this column has no name above it (read as "
                f"{grid.source.reading}). Name every column, or give the --delimiter."
            )
