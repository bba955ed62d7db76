"""The files of one fit as one table: batches are stacked, and recipes are joined to results."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

from hushfit.errors import TableError
from hushfit.limits import MAX_ROWS_TO_FIT
from hushfit.tables.grid import DETECT, Grid, ReadOptions, read_grid
from hushfit.tables.guessing.evidence import is_needed
from hushfit.tables.guessing.repeats import with_numbered_readings
from hushfit.tables.kinds import is_named_as_numbering
from hushfit.tables.merging import is_a_sheet_of_ours, is_another_batch, merge
from hushfit.tables.orientation import signs_of_lying_across, upright
from hushfit.tables.reading import to_table
from hushfit.tables.table import Table
from hushfit.tables.workbook import SeveralSheetsError

_RESULTS = re.compile(r"result|measure|test|ergebnis|messung|rezultat|mjerenj", re.IGNORECASE)

Turn = Callable[[Grid], Grid | None]
"""Gives a grid a row for each specimen, if it knows the grid's layout."""


def read_tables(
    paths: Iterable[str | Path],
    options: ReadOptions | Sequence[ReadOptions] = DETECT,
    *,
    turn: Turn = lambda grid: None,
) -> Table:
    """`options` are for all the files, or for each. Among several, each keeps what it shows."""
    paths = list(paths)
    each = [options] * len(paths) if isinstance(options, ReadOptions) else options
    alone = len(paths) == 1
    return combine([_read(path, own, alone, turn) for path, own in zip(paths, each, strict=True)])


def combine(tables: Sequence[Table]) -> Table:
    """A sheet from `suggest` has both recipes and results, so it waits until those are joined."""
    if not tables:
        raise TableError("Give at least one table.")
    _refuse_copies(tables)
    stacks: list[Table] = []
    for table in (table for table in tables if not is_a_sheet_of_ours(table)):
        for position, stack in enumerate(stacks):
            if is_another_batch(stack, table):
                stacks[position] = merge(stack, table)
                break
        else:
            stacks.append(table)
    return reduce(merge, [*stacks, *filter(is_a_sheet_of_ours, tables)])


def _read(path: str | Path, options: ReadOptions, is_alone: bool, turn: Turn) -> Table:
    """Sheets with other columns for the same specimens are joined."""
    try:
        return _table(read_grid(path, options, insist=is_alone), options, is_alone, turn)
    except SeveralSheetsError as several:
        try:
            return _joined_sheets(path, options, several.titles, turn)
        except TableError as obstacle:
            raise TableError(
                *several.args,
                " Or, to use several, save each as a file and give them all. "
                "They were not joined: ",
                *obstacle.args,
            ) from obstacle


def _table(grid: Grid, options: ReadOptions, is_alone: bool, turn: Turn) -> Table:
    is_meant = is_alone or not options.transpose or signs_of_lying_across(grid) > 0
    turned = None if options.transpose is False else turn(grid)
    grid = turned or upright(grid, options.transpose and is_meant)
    table = with_numbered_readings(to_table(grid, max_rows=MAX_ROWS_TO_FIT))
    # 1, 2, 3… under a name such as "x" is an input after all, if the result needs it.
    fields = (
        replace(it, numbers_rows=False)
        if it.numbers_rows and not is_named_as_numbering(it.label) and is_needed(it, table.fields)
        else it
        for it in table.fields
    )
    return replace(table, fields=tuple(fields))


def _joined_sheets(
    path: str | Path, options: ReadOptions, titles: Sequence[str], turn: Turn
) -> Table:
    sheets: list[Table] = []
    # Results stand to the right of the recipe.
    for title in sorted(titles, key=lambda title: bool(_RESULTS.search(title))):
        grid = read_grid(path, replace(options, sheet=title))
        how = ", joined on the specimens' names" if sheets else ""
        name, reading = f"{grid.source.name} ({title})", grid.source.reading + how
        grid = replace(grid, source=replace(grid.source, name=name, reading=reading))
        sheet = _table(grid, options, is_alone=False, turn=turn)
        # These may be two batches, or one before and after its corrections.
        for twin in (earlier for earlier in sheets if is_another_batch(earlier, sheet)):
            raise TableError(f"{twin.name} and {name} have the same columns.")
        sheets.append(sheet)
    return reduce(merge, sheets)


def _refuse_copies(tables: Sequence[Table]) -> None:
    seen: dict[tuple[str, str], str] = {}
    for source in (source for table in tables for source in table.sources):
        if (key := (source.sha256, source.reading)) in seen:
            raise TableError(f"{seen[key]} and {source.name} are the same table. Give it once.")
        seen[key] = source.name
