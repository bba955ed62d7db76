"""What a cell in a file of bands says: a band's label, or a value with its limit mark."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from hushfit.acoustics.bands import band_frequency
from hushfit.acoustics.curves import RATED_BANDS_HZ
from hushfit.errors import Place, TableError
from hushfit.tables import Grid, is_number
from hushfit.tables.sheet import column_letters

FEWEST_BANDS = 3
_LIMIT_MARK = re.compile(r"(?:[≥⩾≧]|>=?) ?(\S+)|(\S+) ?\*")
_BEFORE_BAND = re.compile(r"(?:1/[13] )?([^\W\d].{0,40}?)(?:[ _(\[]+|(?<=eq))(\d[\d .,]*\D*\d*)")

Cell = tuple[int, int]
"""A row and a column of a grid."""


class _AtLimit(str):
    """The number in a cell such as ≥ 45.2."""

    __slots__ = ()


def band_label(cell: str) -> tuple[str, float | None]:
    """What a header says before its band, and the band: "LZFmax 1 kHz" or "predicted (50 Hz)"."""
    match = _BEFORE_BAND.fullmatch(cell)
    band = band_frequency(match[2]) if match else None
    return (match[1], band) if match and band else ("", band_frequency(cell))


def count_bands(cells: Sequence[str], *, in_header: bool = False) -> int:
    """Densities and levels can look like bands by chance, but then most of them do not."""
    bands = {
        cell: (band_label(cell)[1] if in_header else band_frequency(cell)) or 0
        for cell in set(cells)
    }
    count = sum(125 <= band <= 5000 for band in set(bands.values()))
    return count if count > sum(is_number(cell) for cell in bands if not bands[cell]) else 0


def rated_bands(grid: Grid, cells: Iterable[Cell]) -> dict[float, Cell]:
    """The cell that labels each band, in rising order."""
    found: dict[float, Cell] = {}
    for row, column in cells:
        band = band_label(grid.rows[row][column])[1]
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


def section(grid: Grid, rows: Sequence[int]) -> Grid:
    """The grid with only these rows."""
    return replace(
        grid,
        rows=[grid.rows[row] for row in rows],
        row_numbers=[grid.row_numbers[row] for row in rows],
        lengths=[grid.lengths[row] for row in rows],
    )


def follows_a_gap(grid: Grid, row: int) -> bool:
    """Whether an empty line stands above this row."""
    return grid.row_numbers[row - 1] + 1 != grid.row_numbers[row]


def unmarked(row: Sequence[str], columns: Container[int]) -> Sequence[str]:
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


def limit_flags(cells: Iterable[str]) -> list[bool]:
    return [isinstance(cell, _AtLimit) for cell in cells]


def impossible_value(place: Place | str, value: float) -> TableError:
    return TableError(
        f"{place}: {value:g} cannot be a measured value. Check its decimal mark, or leave the "
        "cell empty if the band was not measured."
    )
