"""Band values from a user's file, with the bands in columns or in rows."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from hushfit.acoustics.bands import band_frequency
from hushfit.acoustics.curves import RATED_BANDS_HZ
from hushfit.acoustics.rating import MAX_DECIBELS
from hushfit.arrays import Flags, Floats
from hushfit.columns import Column
from hushfit.errors import TableError
from hushfit.measurements import headers
from hushfit.measurements.spectra import Spectra
from hushfit.tables import Grid, ReadOptions, is_missing, is_number, read_grid, to_table
from hushfit.tables.cells import folded
from hushfit.tables.grid import DETECT
from hushfit.tables.kinds import Kind
from hushfit.tables.sheet import column_letters
from hushfit.tables.units import is_unit

_FEWEST_BANDS = 3
_SEARCHED_ROWS = 500
_SEARCHED_COLUMNS = 20
_LIMIT_MARK = re.compile(r"(?:[≥⩾≧]|>=?) ?(\S+)|(\S+) ?\*")
_UNIT_OF_BANDS = re.compile(r"[(\[]?(?:db.{0,3}|s|sec)[)\]]?", re.IGNORECASE)

_Cell = tuple[int, int]


class _AtLimit(str):
    """The number in a cell such as ≥ 45.2."""

    __slots__ = ()


def read_spectra(path: str | Path, options: ReadOptions = DETECT) -> Spectra:
    """Read the bands by their labels, skipping totals and keeping limit marks."""
    grid = read_grid(path, options)
    top = grid.rows[:_SEARCHED_ROWS]
    across = list(map(_count_bands, top))
    down = list(map(_count_bands, zip(*(row[:_SEARCHED_COLUMNS] for row in top), strict=True)))
    if max(across + down) < _FEWEST_BANDS:
        raise TableError(
            f"{grid.source.name} has no frequency bands (read as {grid.source.reading}). Label "
            "them along one row or down one column, as 100, 125, 160 or 1k, 1.25 kHz."
        )
    if max(across) >= max(down):
        spectra = _bands_in_columns(grid, across.index(max(across)))
    else:
        spectra = _bands_in_rows(grid, down.index(max(down)))
    for series, band in np.argwhere(np.abs(spectra.values) > MAX_DECIBELS):
        raise TableError(
            f"{spectra.place(series)}, {spectra.frequencies_hz[band]:g} Hz: "
            f"{spectra.values[series, band]:g} cannot be a measured value. Check its decimal "
            "mark, or leave the cell empty if the band was not measured."
        )
    return spectra


def _count_bands(cells: Sequence[str]) -> int:
    """Densities and levels can look like bands by chance, but then most of them do not."""
    bands = {cell: band_frequency(cell) or 0 for cell in set(cells)}
    count = sum(125 <= band <= 5000 for band in set(bands.values()))
    return count if count > sum(is_number(cell) for cell in bands if not bands[cell]) else 0


def _rated_bands(grid: Grid, cells: Iterable[_Cell]) -> dict[float, _Cell]:
    """The cell that labels each band, in rising order."""
    found: dict[float, _Cell] = {}
    for row, column in cells:
        band = band_frequency(grid.rows[row][column])
        if band in found:
            first_row, first_column = found[band]
            raise TableError(
                f"{grid.place(row, column)}: the {band:g} Hz band is already in row "
                f"{grid.row_numbers[first_row]}, column {column_letters(first_column)}. "
                "Keep one of the two."
            )
        if band in RATED_BANDS_HZ:
            found[band] = (row, column)
    return dict(sorted(found.items()))


def _unmarked(row: Sequence[str], columns: Container[int]) -> Sequence[str]:
    """A row in which numbers have lost their limit marks, and become `_AtLimit`."""
    if not re.search("[≥⩾≧>*]", "".join(row)):
        return row
    cells = list(row)
    for column, cell in enumerate(row):
        if column in columns and (number := limit_value(cell)):
            cells[column] = _AtLimit(number)
    return cells


def limit_value(cell: str) -> str | None:
    """The number in a cell that is marked as the limit of measurement, such as ≥ 45.2."""
    match = _LIMIT_MARK.fullmatch(" ".join(cell.split()))
    return match[1] or match[2] if match and is_number(match[1] or match[2]) else None


def _flags(cells: Iterable[str]) -> list[bool]:
    return [isinstance(cell, _AtLimit) for cell in cells]


def _bands_in_columns(grid: Grid, header: int) -> Spectra:
    cells = _rated_bands(grid, ((header, column) for column in range(len(grid.rows[0]))))
    labels = {column: f"{band:g} Hz" for band, (_, column) in cells.items()}
    table = to_table(_from_header(grid, header, labels))
    by_name = {Column(field.label).name: field for field in table.fields}
    if not by_name.keys() >= set(labels.values()):
        raise TableError(
            f"{grid.source.name}: the bands in row {grid.row_numbers[header]} are not the header "
            "of the numbers. Put one row for each spectrum directly below them."
        )
    bands = [by_name[label] for label in labels.values()]
    others = [at for at, label in enumerate(table.labels) if not band_frequency(Column(label).name)]
    texts = (at for at in others if table.fields[at].kind is Kind.TEXT)
    naming = table.specimen_column if table.specimen_column in others else next(texts, None)
    places = [table.row_name(position) for position in range(len(table))]
    names = places if naming is None else table.fields[naming].cells.tolist()
    return Spectra(
        source=grid.source,
        frequencies_hz=tuple(cells),
        names=[name or place for name, place in zip(names, places, strict=True)],
        values=np.column_stack([field.numbers() for field in bands]),
        at_limit=np.column_stack([_flags(field.cells) for field in bands]),
        details={table.labels[at]: names if at == naming else table.texts(at) for at in others},
        places=places,
        notices=tuple(f"Left out {row.what}: {row.reason}." for row in table.rows_left_out),
    )


def _from_header(grid: Grid, header: int, labels: dict[int, str]) -> Grid:
    """An ordinary table: words for the bands, wherever the header recurs, and plain numbers."""
    typed = {column: folded(grid.rows[header][column]) for column in labels}

    def tidied(row: Sequence[str]) -> Sequence[str]:
        if all(folded(row[column]) == label for column, label in typed.items()):
            return [labels.get(column, cell) for column, cell in enumerate(row)]
        return _unmarked(row, labels)

    # The row above may be the upper half of the header. Any before it are an analyser's
    # settings, and so is a "#" section after the last values.
    top, end = max(header - 1, 0), len(grid.rows)
    for at in reversed(range(header + 1, end)):
        if any(grid.rows[at][column] for column in labels):
            break
        end = at if grid.rows[at][0].startswith("#") else end
    return replace(
        grid,
        rows=list(map(tidied, grid.rows[top:end])),
        row_numbers=grid.row_numbers[top:end],
        lengths=grid.lengths[top:end],
    )


def _bands_in_rows(grid: Grid, labels: int) -> Spectra:
    """Each column of numbers is a series; where the bands repeat, one for each key."""
    columns = [column for column in range(len(grid.rows[0])) if column != labels]
    grid = replace(grid, rows=[_unmarked(row, columns) for row in grid.rows])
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
    grid: Grid, groups: Iterable[Sequence[_Cell]], columns: Sequence[int]
) -> tuple[tuple[float, ...], Floats, Flags]:
    """The bands, then a row of values and of flags for each group of labels and each column."""
    labelled = [_rated_bands(grid, cells) for cells in groups]
    frequencies = tuple(sorted(set().union(*labelled)))
    values = np.full((len(labelled), len(columns), len(frequencies)), np.nan)
    at_limit = np.zeros(values.shape, dtype=bool)
    for group, bands in enumerate(labelled):
        rows, positions = [row for row, _ in bands.values()], list(map(frequencies.index, bands))
        for at, column in enumerate(columns):
            values[group, at, positions] = grid.numbers((row, column) for row in rows)
            at_limit[group, at, positions] = _flags(grid.rows[row][column] for row in rows)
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
        and _count_bands(cells) < _FEWEST_BANDS  # exact centres beside the nominal ones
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
