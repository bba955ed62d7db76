"""What the reader of each file format returns, and the size at which they all stop."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from hushfit.errors import TableError
from hushfit.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS_TO_PREDICT

_MAX_LINES = 2 * MAX_ROWS_TO_PREDICT + 1_000  # Some programs leave every other line empty.

Row = tuple[str, ...]
Area = tuple[tuple[int, int], tuple[int, int]]
"""The (row, column) of the top left and of the bottom right cell, from 0."""


@dataclass(slots=True)
class Marks:
    """What a workbook says of a sheet besides its values. Rows and columns count from 0."""

    percentages: list[Area] = field(default_factory=list)
    merged: list[Area] = field(default_factory=list)
    uncomputed: list[tuple[int, int]] = field(default_factory=list)
    """Formulas that were saved without their values."""
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)


@dataclass(frozen=True, slots=True, kw_only=True)
class Sheet:
    rows: list[Row]
    row_numbers: list[int]
    reading: str
    delimiter: str | None = None
    hides_percentages: bool = False
    hidden_rows: frozenset[int] = frozenset()
    """As a spreadsheet counts."""
    hidden_columns: frozenset[int] = frozenset()


def filled_rows(rows: Iterable[Row], name: str) -> tuple[list[Row], list[int]]:
    """The rows that hold something, and their numbers. Stops as soon as a limit is passed."""
    kept: list[Row] = []
    numbers: list[int] = []
    width = 0
    for number, row in enumerate(rows, start=1):
        if number > _MAX_LINES:
            raise too_many_rows(name, MAX_ROWS_TO_PREDICT)
        if any(row):
            kept.append(row)
            numbers.append(number)
            width = max(width, len(row))
            check_extent(len(kept), width, name)
    return kept, numbers


def too_many_rows(name: str, limit: int) -> TableError:
    return TableError(f"{name} is over the limit of {limit:,} rows. Use fewer at a time.")


def check_extent(height: int, width: int, name: str) -> None:
    if height * width > MAX_CELLS or width > MAX_COLUMNS:
        raise TableError(
            f"{name} reaches row {height:,} and column {column_letters(width - 1)}, over the limit "
            f"of {MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns. Delete any stray cells far from "
            "the table, or copy the table to a new file."
        )


def column_letters(index: int) -> str:
    """A spreadsheet's name for a column: 0 is A and 26 is AA."""
    return "" if index < 0 else column_letters(index // 26 - 1) + chr(ord("A") + index % 26)
