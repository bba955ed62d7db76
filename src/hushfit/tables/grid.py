"""A file's cells, before any header is assumed."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from hushfit.arrays import Floats
from hushfit.errors import TableError
from hushfit.limits import MAX_FILE_BYTES
from hushfit.tables.cells import (
    MARKS,
    Notation,
    complaint,
    is_missing,
    is_number,
    marks_shown,
    to_numbers,
)
from hushfit.tables.dataset import Source
from hushfit.tables.delimited import read_delimited
from hushfit.tables.sheet import Sheet, column_letters
from hushfit.tables.workbook import is_workbook, read_workbook

_SAMPLE_CELLS = 20_000


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What to use in place of detection. `decimal` is "." or ","."""

    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    sheet: str | None = None


DETECT = ReadOptions()


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Grid:
    """The rows that are not empty, as trimmed text, all of one length."""

    source: Source
    rows: Sequence[Sequence[str]]
    row_numbers: Sequence[int]
    """As a spreadsheet counts, from 1."""
    lengths: Sequence[int]
    """How many cells each row had in the file."""
    notation: Notation
    hides_percentages: bool
    """Whether a cell that shows 35% arrives as 0.35."""

    def place(self, row: int, column: int) -> str:
        """Where `rows[row][column]` is, for a message."""
        return f"{self.source.name}, row {self.row_numbers[row]}, column {column_letters(column)}"

    def numbers(self, positions: Iterable[tuple[int, int]]) -> Floats:
        """The values at (row, column) positions in `rows`, which hold one kind of quantity.

        A gap is NaN. Any other cell that is not a number raises `TableError`.
        """
        positions = list(positions)
        cells = [self.rows[row][column] for row, column in positions]
        values = to_numbers(cells, self.notation)
        for index in np.flatnonzero(np.isnan(values)):
            if not is_missing(cells[index]):
                raise TableError(f"{self.place(*positions[index])}: {complaint(cells[index])}")
        return values


def read_grid(path: str | Path, options: ReadOptions = DETECT) -> Grid:
    """Read CSV, TSV, xlsx, xls or ods. The content decides which, not the file's name."""
    path = Path(path)
    content = _read_bytes(path)
    if is_workbook(content):
        sheet = read_workbook(content, path.name, options.sheet)
    else:
        sheet = read_delimited(content, path.name, options.encoding, options.delimiter)
    if not sheet.rows:
        raise TableError(f"{path.name} is empty. It needs a header, and a row for each specimen.")
    lengths = list(map(len, sheet.rows))
    width = max(lengths)
    notation = _notation(sheet, options.decimal)
    decimal = f", decimal {MARKS[notation.mark]}" if notation.mark else ""
    return Grid(
        source=Source(
            name=path.name,
            sha256=hashlib.sha256(content).hexdigest(),
            reading=sheet.reading + decimal,
        ),
        rows=[row + ("",) * (width - len(row)) for row in sheet.rows],
        row_numbers=sheet.row_numbers,
        lengths=lengths,
        notation=notation,
        hides_percentages=sheet.hides_percentages,
    )


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > MAX_FILE_BYTES:
        raise TableError(
            f"{path.name} is over the limit of {MAX_FILE_BYTES // 10**6} MB a file. Split it."
        )
    return content


def _notation(sheet: Sheet, decimal: str | None) -> Notation:
    if decimal:
        if decimal not in MARKS:
            raise TableError(f"The decimal mark must be '.' or ',', not {decimal!r}.")
        return Notation(decimal, forced=True)
    sample = list(islice(chain.from_iterable(sheet.rows), _SAMPLE_CELLS))
    marks = marks_shown(sample)
    # Commas between the cells imply decimal points, unless there are commas in numbers too.
    if (
        not marks
        and sheet.delimiter == ","
        and not any("," in c for c in filter(is_number, sample))
    ):
        marks = ["."]
    return Notation(marks[0] if len(marks) == 1 else None)
