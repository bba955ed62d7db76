"""A table: labelled columns, with a row for each specimen."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hushfit.arrays import Flags, Floats, Integers
from hushfit.errors import TableError
from hushfit.limits import MAX_ROWS_TO_PREDICT
from hushfit.tables import kinds
from hushfit.tables.cells import Stored, complaint, is_missing, plain, to_numbers
from hushfit.tables.dataset import LeftOut, Source
from hushfit.tables.grid import DETECT, Grid, ReadOptions, read_grid
from hushfit.tables.layout import find_layout
from hushfit.tables.sheet import column_letters, too_many_rows


@dataclass(frozen=True, kw_only=True, eq=False)
class Field:
    """One column. Each cell remembers its file and row, through stacking and joining."""

    label: str
    cells: NDArray[np.object_]
    values: Floats
    """NaN wherever the cell is not a number."""
    files: NDArray[np.object_]
    rows: Integers

    @cached_property
    def missing(self) -> Flags:
        missing = np.isnan(self.values)
        # Beside "+", a "-" is the low level of a factor.
        signs = ("-", "−", "–") if "+" in self.cells[missing] else ()
        missing[missing] = [is_missing(cell) and cell not in signs for cell in self.cells[missing]]
        return missing

    @cached_property
    def kind(self) -> kinds.Kind:
        return kinds.classify(self.label, self.cells[~self.missing], self.values[~self.missing])

    def place(self, position: int) -> str:
        return f"{self.files[position]}, row {self.rows[position]}, column {self.label!r}"

    def numbers(self) -> Floats:
        for position in np.flatnonzero(np.isnan(self.values) & ~self.missing).tolist():
            raise TableError(f"{self.place(position)}: {complaint(self.cells[position])}")
        return self.values.copy()

    def take(self, positions: Integers) -> "Field":
        return Field(
            label=self.label,
            cells=self.cells[positions],
            values=self.values[positions],
            files=self.files[positions],
            rows=self.rows[positions],
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Table:
    sources: tuple[Source, ...]
    fields: tuple[Field, ...]
    rows_left_out: tuple[LeftOut, ...] = ()
    """Summaries, remarks, repeated headers, and rows that found no partner in a join."""

    def __len__(self) -> int:
        return len(self.fields[0].cells)

    @property
    def source(self) -> Source:
        """The file, or the first of several."""
        return self.sources[0]

    @property
    def name(self) -> str:
        return " and ".join(source.name for source in self.sources)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(field.label for field in self.fields)

    @cached_property
    def row_numbers(self) -> tuple[int, ...]:
        """As a spreadsheet counts."""
        return tuple(self.fields[0].rows.tolist())

    @cached_property
    def specimen_column(self) -> int | None:
        """The position of the column that names the specimens."""
        return kinds.naming_column([(field.label, field.kind) for field in self.fields])

    @cached_property
    def specimens(self) -> tuple[str, ...]:
        """Each row's name: the user's own, or else "row 7"."""
        column = self.specimen_column
        names = [""] * len(self) if column is None else self.fields[column].cells
        return tuple(str(name) or self.row_name(position) for position, name in enumerate(names))

    def row_name(self, position: int) -> str:
        first = self.fields[0]
        file = f"{first.files[position]}, " if len(self.sources) > 1 else ""
        return f"{file}row {first.rows[position]}"

    def texts(self, index: int) -> list[str]:
        """A column as typed, except that numbers have a decimal point and no other marks."""
        field = self.fields[index]
        return [
            cell if math.isnan(value) or _reads_as(cell, value) else plain(value)
            for cell, value in zip(field.cells, field.values.tolist(), strict=True)
        ]

    def numbers(self, index: int) -> Floats:
        """A column's values, NaN where missing. Any other cell raises `TableError`."""
        return self.fields[index].numbers()

    def take(self, positions: Integers) -> "Table":
        return replace(self, fields=tuple(field.take(positions) for field in self.fields))

    def without(self, reasons: Mapping[int, str]) -> "Table":
        """This table less the rows at these positions, each of which is listed with its reason."""
        left_out = tuple(LeftOut(self.specimens[row], reason) for row, reason in reasons.items())
        kept = self.take(np.delete(np.arange(len(self)), list(reasons)))
        return replace(kept, rows_left_out=self.rows_left_out + left_out)

    def with_column(self, label: str, values: ArrayLike) -> "Table":
        """This table with a computed column at its end. NaN is a missing value."""
        numbers = np.asarray(values, dtype=np.float64).reshape(len(self))
        cells = np.array([plain(x) if np.isfinite(x) else "" for x in numbers], dtype=object)
        numbers = np.where(np.isfinite(numbers), numbers, np.nan)
        field = replace(self.fields[0], label=label, cells=cells, values=numbers)
        return replace(self, fields=(*self.fields, field))


def read_table(
    path: str | Path, options: ReadOptions = DETECT, *, max_rows: int = MAX_ROWS_TO_PREDICT
) -> Table:
    """The table in a file, without its titles, units, summaries and remarks."""
    return to_table(read_grid(path, options), max_rows=max_rows)


def to_table(grid: Grid, *, max_rows: int = MAX_ROWS_TO_PREDICT) -> Table:
    layout = find_layout(grid)
    if len(layout.body) > max_rows:
        raise too_many_rows(grid.source.name, max_rows)
    cells = np.array([grid.rows[row] for row in layout.body], dtype=object)
    rows = np.array(grid.row_numbers, dtype=np.intp)[layout.body]
    files = np.array([grid.source.name], dtype=object).repeat(len(rows))
    fields = tuple(
        Field(
            label=label or kinds.UNLABELLED + column_letters(index),
            cells=column,
            values=to_numbers(column.tolist(), grid.notation),
            files=files,
            rows=rows,
        )
        for index, (label, column) in enumerate(zip(layout.labels, cells.T, strict=True))
        if label or any(column)
    )
    if grid.hides_percentages:
        _refuse_fractions(fields)
    source = grid.source
    if layout.header_row > 1:
        source = replace(source, reading=f"{source.reading}, header in row {layout.header_row}")
    return Table(sources=(source,), fields=fields, rows_left_out=layout.left_out)


def _reads_as(cell: str, value: float) -> bool:
    try:
        return float(cell) == value
    except ValueError:
        return False


def _refuse_fractions(fields: Sequence[Field]) -> None:
    for field in fields:
        stored = field.values[[isinstance(cell, Stored) for cell in field.cells]]
        if "%" in field.label and stored.any() and np.abs(stored).max() <= 1:
            value = stored[np.flatnonzero(stored)[0]]
            raise TableError(
                f"{field.files[0]}, column {field.label!r}: in this file format, {value:g} may "
                f"stand for {value:g}% or {100 * value:g}%. Save the workbook as xlsx or CSV."
            )
