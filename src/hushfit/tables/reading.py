"""From a grid of text to a table: labelled columns of values, with a row for each specimen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hushfit._core.columns import Column
from hushfit.errors import TableError
from hushfit.limits import MAX_ROWS_TO_PREDICT
from hushfit.tables import kinds
from hushfit.tables.cells import Stored, is_ditto
from hushfit.tables.description import LeftOut
from hushfit.tables.grid import DETECT, Grid, ReadOptions, read_grid
from hushfit.tables.header import SEARCHED_ROWS, Header
from hushfit.tables.layout import APART, find_layout
from hushfit.tables.orientation import upright
from hushfit.tables.quantities import read_quantities
from hushfit.tables.sheet import column_letters, too_many_rows
from hushfit.tables.summaries import find_summaries
from hushfit.tables.table import Field, Table

_HIDDEN = "hidden in the workbook"
# Running numbers under a header of any name are looked for only this far from the left.
_LEADING_COLUMNS = 3


def read_table(
    path: str | Path,
    options: ReadOptions = DETECT,
    *,
    max_rows: int = MAX_ROWS_TO_PREDICT,
    keep_asides: bool = False,
) -> Table:
    """The table in a file, without its titles, units and remarks. See `to_table`."""
    grid = upright(read_grid(path, options), options.transpose)
    return to_table(grid, max_rows=max_rows, keep_asides=keep_asides)


def to_table(
    grid: Grid, *, max_rows: int = MAX_ROWS_TO_PREDICT, keep_asides: bool = False
) -> Table:
    """Summaries and hidden rows are left out, unless every row is to get an answer."""
    layout = find_layout(grid)
    body, header = layout.body, layout.header
    if len(body) > max_rows:
        raise too_many_rows(grid.source.name, max_rows)
    cells = np.array([grid.rows[row] for row in body], dtype=object)
    _repeat_dittos(cells)
    fields = tuple(_fields(grid, header, body, cells))
    own = [field for field in fields if not field.aside] or fields
    asides = find_summaries(cells, np.column_stack([field.values for field in own]))
    asides |= {
        at: _HIDDEN for at, row in enumerate(body) if grid.row_numbers[row] in grid.hidden_rows
    }
    skipped = layout.skipped
    if asides and not keep_asides:
        skipped = skipped | {body[at]: reason for at, reason in asides.items()}
        if not (body := [row for row in body if row not in skipped]):
            raise TableError(f"{grid.source.name} has only summaries or hidden rows.")
        # Without them, a column may be read in another way.
        fields = tuple(_fields(grid, header, body, np.delete(cells, list(asides), axis=0)))
    if grid.hides_percentages:
        _refuse_fractions(fields)
    source = grid.source
    if grid.row_numbers[header.main] > 1:
        source = replace(source, reading=f"{source.reading}, header in {grid.line(header.main)}")
    return Table(
        sources=(source,),
        fields=fields,
        rows_left_out=tuple(
            LeftOut(f"{source.name}, {grid.line(row)}", skipped[row]) for row in sorted(skipped)
        ),
        batches=np.zeros(len(body), dtype=np.intp),
        asides=frozenset(asides if keep_asides else ()),
    )


def _repeat_dittos(cells: NDArray[np.object_]) -> None:
    for mark in {cell for cell in map(str, cells[:SEARCHED_ROWS].flat) if is_ditto(cell)}:
        for row, column in np.argwhere(cells[1:] == mark):
            cells[row + 1, column] = cells[row, column]


def _fields(
    grid: Grid, header: Header, body: Sequence[int], cells: NDArray[np.object_]
) -> Iterator[Field]:
    rows = np.array(grid.row_numbers, dtype=np.intp)[body] * (-1 if grid.is_transposed else 1)
    files = np.array([grid.source.name], dtype=object).repeat(len(rows))
    no_deviations = np.broadcast_to(np.nan, len(rows))
    used = [at for at, label in enumerate(header.labels) if label or any(cells[:, at])]
    apart = _columns_apart(used, cells)
    for at in used:
        label = header.labels[at] or kinds.UNLABELLED + column_letters(at)
        read = read_quantities(label, cells[:, at].tolist(), grid.notation)
        is_leading = at in used[:_LEADING_COLUMNS] and at not in used[-2:]
        yield Field(
            label=Column.labelled(label, read.unit),
            cells=cells[:, at],
            values=read.values,
            deviations=no_deviations if read.deviations is None else read.deviations,
            files=files,
            rows=rows,
            heading=header.headings[at],
            form=read.form,
            aside=_HIDDEN if at in grid.hidden_columns else APART if at in apart else "",
            numbers_rows=is_leading and kinds.numbers_its_rows(label, read.values),
        )


def _columns_apart(used: Sequence[int], cells: NDArray[np.object_]) -> Sequence[int]:
    """Those beyond an empty column that end before the middle of the table."""
    lower_half = cells[len(cells) // 2 :]
    for index, at in enumerate(used[1:], start=1):
        if at > used[index - 1] + 1 and not np.any(lower_half[:, used[index:]] != ""):
            return used[index:]
    return ()


def _refuse_fractions(fields: Sequence[Field]) -> None:
    for field in fields:
        stored = field.values[[isinstance(cell, Stored) for cell in field.cells]]
        if "%" in field.label and stored.any() and np.abs(stored).max() <= 1:
            value = stored[np.flatnonzero(stored)[0]]
            raise TableError(
                f"{field.files[0]}, column {field.label!r}: in this file format, {value:g} may "
                f"stand for {value:g}% or {100 * value:g}%. Save the workbook as xlsx or CSV."
            )
