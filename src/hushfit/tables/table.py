"""A table: labelled columns, with a row for each specimen."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hushfit._core.arrays import Flags, Floats, Integers
from hushfit.errors import Place, TableError
from hushfit.tables import kinds
from hushfit.tables.cells import complaint, is_missing, plain
from hushfit.tables.dataset import Source
from hushfit.tables.description import LeftOut
from hushfit.tables.sheet import column_letters

_BY_ROW = ("cells", "values", "deviations", "files", "rows")


@dataclass(frozen=True, kw_only=True, eq=False)
class Field:
    """One column. Each cell remembers its file and row, through stacking and joining."""

    label: str
    cells: NDArray[np.object_]
    values: Floats
    """NaN wherever the cell is not a number."""
    deviations: Floats
    """What a cell gives after ±, or else NaN."""
    files: NDArray[np.object_]
    rows: Integers
    """As a spreadsheet counts. In a sheet that lies across they are its columns, and negative."""
    heading: str = ""
    """What stands above the label, such as "Results"."""
    form: str = ""
    """How its cells were read, in words, unless they are bare numbers."""
    aside: str = ""
    """Why it is no part of the table, if it is hidden or stands apart."""
    numbers_rows: bool = False

    @cached_property
    def missing(self) -> Flags:
        missing = np.isnan(self.values)
        # Beside "+", a "-" is the low level of a factor.
        signs = ("-", "−", "–") if "+" in self.cells[missing] else ()
        missing[missing] = [is_missing(cell) and cell not in signs for cell in self.cells[missing]]
        return missing

    @cached_property
    def kind(self) -> kinds.Kind:
        if self.numbers_rows:
            return kinds.Kind.COUNTER
        return kinds.classify(self.label, self.cells[~self.missing], self.values[~self.missing])

    def place(self, position: int) -> Place:
        file, number = self.files[position], int(self.rows[position])
        if number > 0:
            return Place(file, number, self.label)
        return Place(file, self.label, column_letters(-number - 1))

    def line(self, position: int) -> str:
        number = int(self.rows[position])
        return f"row {number}" if number > 0 else f"column {column_letters(-number - 1)}"

    def numbers(self) -> Floats:
        for position in np.flatnonzero(np.isnan(self.values) & ~self.missing).tolist():
            raise TableError(self.place(position), ": ", *complaint(self.cells[position]))
        return self.values.copy()

    def take(self, positions: Integers) -> "Field":
        taken: dict[str, Any] = {name: getattr(self, name)[positions] for name in _BY_ROW}
        return replace(self, **taken)

    def followed_by(self, other: "Field") -> "Field":
        both = ((name, (getattr(self, name), getattr(other, name))) for name in _BY_ROW)
        joined: dict[str, Any] = {name: np.concatenate(parts) for name, parts in both}
        return replace(self, **joined)

    def or_else(self, other: "Field") -> "Field":
        """With the other's cell wherever this one has a gap."""
        rows = np.arange(len(self.cells))
        lacks = self.missing & (~other.missing | (self.cells == "") & (other.cells != ""))
        return self.followed_by(other).take(np.where(lacks, rows + len(rows), rows))

    def holding(self, label: str, values: ArrayLike = np.nan) -> "Field":
        """A computed column for the same rows. NaN is a missing value."""
        numbers = np.broadcast_to(np.asarray(values, dtype=np.float64), len(self.cells))
        finite = np.isfinite(numbers)
        cells = np.full(len(numbers), "", dtype=object)
        cells[finite] = list(map(plain, numbers[finite].tolist()))
        return Field(
            label=label,
            cells=cells,
            values=np.where(finite, numbers, np.nan),
            deviations=np.full(len(numbers), np.nan),
            files=self.files,
            rows=self.rows,
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Table:
    sources: tuple[Source, ...]
    fields: tuple[Field, ...]
    rows_left_out: tuple[LeftOut, ...] = ()
    """Remarks, repeated headers, summaries and hidden rows."""
    asides: frozenset[int] = frozenset()
    """In a table to predict, the positions of the summaries and hidden rows, which stay."""
    batches: Integers
    """For each row, how many tables of other specimens came before its own."""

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

    @property
    def are_specimens(self) -> Flags:
        return ~np.isin(np.arange(len(self)), list(self.asides))

    def row_name(self, position: int) -> str:
        first = self.fields[0]
        file = f"{first.files[position]}, " if len(self.sources) > 1 else ""
        return file + first.line(position)

    def field(self, label: str) -> Field:
        return self.fields[self.labels.index(label)]

    def texts(self, index: int) -> list[str]:
        """A column as typed, except that numbers have a decimal point and no other marks."""
        field = self.fields[index]
        if field.form:
            return field.cells.tolist()
        return [
            cell if math.isnan(value) or _reads_as(cell, value) else plain(value)
            for cell, value in zip(field.cells, field.values.tolist(), strict=True)
        ]

    def numbers(self, index: int) -> Floats:
        """A column's values, NaN where missing. Any other cell raises `TableError`."""
        return self.fields[index].numbers()

    def take(self, positions: Integers) -> "Table":
        fields = tuple(field.take(positions) for field in self.fields)
        return replace(self, fields=fields, batches=self.batches[positions], asides=frozenset())

    def without(self, reasons: Mapping[int, str]) -> "Table":
        """This table less the rows at these positions, each of which is listed with its reason."""
        left_out = tuple(LeftOut(self.specimens[row], reason) for row, reason in reasons.items())
        kept = self.take(np.delete(np.arange(len(self)), list(reasons)))
        return replace(kept, rows_left_out=self.rows_left_out + left_out)


def _reads_as(cell: str, value: float) -> bool:
    try:
        return float(cell) == value
    except ValueError:
        return False
