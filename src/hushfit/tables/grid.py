"""A file's cells, before any header is assumed."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.files import read_at_most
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
from hushfit.tables.sheet import Sheet, check_extent, column_letters, filled_rows
from hushfit.tables.workbook import is_workbook, read_workbook

_SAMPLE_CELLS = 20_000


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What to use in place of detection. `decimal` is "." or ",".

    With `transpose`, each specimen is a column; None leaves that to the cells.
    """

    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    transpose: bool | None = None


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
    hidden_rows: frozenset[int] = frozenset()
    """Among `row_numbers`."""
    hidden_columns: frozenset[int] = frozenset()
    is_transposed: bool = False
    """If so, `rows` are the file's columns, and `row_numbers` count those."""

    def place(self, row: int, column: int) -> str:
        """Where `rows[row][column]` is, for a message."""
        across = f"row {column + 1}" if self.is_transposed else f"column {column_letters(column)}"
        return f"{self.source.name}, {self.line(row)}, {across}"

    def line(self, row: int) -> str:
        """What the file calls `rows[row]`: "row 7", or "column G" if it is transposed."""
        number = self.row_numbers[row]
        return f"column {column_letters(number - 1)}" if self.is_transposed else f"row {number}"

    def transposed(self) -> "Grid":
        spaced = dict(zip(self.row_numbers, self.rows, strict=True))
        empty = ("",) * len(self.rows[0])
        check_extent(len(empty), self.row_numbers[-1], self.source.name)
        whole = (spaced.get(number, empty) for number in range(1, self.row_numbers[-1] + 1))
        rows, numbers = filled_rows(zip(*whole, strict=True), self.source.name)
        return replace(
            self,
            source=replace(self.source, reading=f"{self.source.reading}, a specimen to a column"),
            rows=rows,
            row_numbers=numbers,
            lengths=list(map(len, rows)),
            hidden_rows=frozenset(column + 1 for column in self.hidden_columns),
            hidden_columns=frozenset(number - 1 for number in self.hidden_rows),
            is_transposed=True,
        )

    def numbers(self, positions: Iterable[tuple[int, int]]) -> Floats:
        """The values at (row, column) positions in `rows`, which hold one kind of quantity.

        A gap is NaN. Any other cell that is not a number raises `TableError`.
        """
        positions = list(positions)
        cells = [self.rows[row][column] for row, column in positions]
        values = to_numbers(cells, self.notation)
        for index in np.flatnonzero(np.isnan(values)):
            if not is_missing(cells[index]):
                raise TableError(self.place(*positions[index]), ": ", *complaint(cells[index]))
        return values


def read_grid(path: str | Path, options: ReadOptions = DETECT, *, insist: bool = True) -> Grid:
    """Read CSV, TSV, xlsx, xls or ods. The content decides which, not the file's name.

    Unless told to `insist`, the file overrules an option that it shows to be meant for another.
    """
    path = Path(path)
    content = _read_bytes(path)
    if is_workbook(content):
        sheet = read_workbook(content, path.name, options.sheet, insist=insist)
    else:
        sheet = read_delimited(
            content, path.name, options.encoding, options.delimiter, insist=insist
        )
    if not sheet.rows:
        raise TableError(f"{path.name} is empty. It needs a header, and a row for each specimen.")
    lengths = list(map(len, sheet.rows))
    width = max(lengths)
    notation = _notation(sheet, options.decimal, insist=insist)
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
        hidden_rows=sheet.hidden_rows,
        hidden_columns=sheet.hidden_columns,
    )


def _read_bytes(path: Path) -> bytes:
    try:
        content = read_at_most(path, MAX_FILE_BYTES + 1)
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > MAX_FILE_BYTES:
        raise TableError(
            f"{path.name} is over the limit of {MAX_FILE_BYTES // 10**6} MB a file. Split it."
        )
    return content


def _notation(sheet: Sheet, decimal: str | None, *, insist: bool) -> Notation:
    if decimal and decimal not in MARKS:
        raise TableError(f"The decimal mark must be '.' or ',', not {decimal!r}.")
    sample = list(islice(chain.from_iterable(sheet.rows), _SAMPLE_CELLS))
    marks = marks_shown(sample)
    # Commas between the cells imply decimal points, unless there are commas in numbers too.
    if (
        not marks
        and sheet.delimiter == ","
        and not any("," in c for c in filter(is_number, sample))
    ):
        marks = ["."]
    shown = marks[0] if len(marks) == 1 else None
    if decimal and (insist or shown in (None, decimal)):
        return Notation(decimal, forced=True)
    return Notation(shown)
