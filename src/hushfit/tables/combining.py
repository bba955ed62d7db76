"""Several tables as one: batches are stacked, and recipes are joined to results."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np

from hushfit.errors import TableError
from hushfit.limits import MAX_ROWS_TO_FIT
from hushfit.tables.cells import folded
from hushfit.tables.dataset import LeftOut
from hushfit.tables.grid import DETECT, ReadOptions, read_grid
from hushfit.tables.kinds import Kind, is_prediction
from hushfit.tables.matching import match_labels
from hushfit.tables.table import Field, Table, read_table, to_table
from hushfit.tables.workbook import SeveralSheetsError

_DATA = (Kind.NUMBER, Kind.TEXT)
_RESULTS = re.compile(r"result|measure|test|ergebnis|messung|rezultat|mjerenj", re.IGNORECASE)


def read_tables(paths: Iterable[str | Path], options: ReadOptions = DETECT) -> Table:
    """The files of one fit, as one table."""
    return combine([read_file(path, options) for path in paths])


def read_file(path: str | Path, options: ReadOptions = DETECT) -> Table:
    """One file of a fit. Sheets with other columns for the same specimens are joined."""
    try:
        return read_table(path, options, max_rows=MAX_ROWS_TO_FIT)
    except SeveralSheetsError as several:
        try:
            return _joined_sheets(path, options, several.titles)
        except TableError as obstacle:
            raise TableError(
                f"{several} Or, to use several, save each as a file and give them all. "
                f"They were not joined: {obstacle}"
            ) from obstacle


def _joined_sheets(path: str | Path, options: ReadOptions, titles: Sequence[str]) -> Table:
    sheets: list[Table] = []
    # The last column of numbers is the default target, so results go last.
    for title in sorted(titles, key=lambda title: bool(_RESULTS.search(title))):
        grid = read_grid(path, replace(options, sheet=title))
        how = ", joined on the specimens' names" if sheets else ""
        name, reading = f"{grid.source.name} ({title})", grid.source.reading + how
        grid = replace(grid, source=replace(grid.source, name=name, reading=reading))
        sheet = to_table(grid, max_rows=MAX_ROWS_TO_FIT)
        # These may be two batches, or one before and after its corrections.
        for twin in (earlier for earlier in sheets if _is_another_batch(earlier, sheet)):
            raise TableError(f"{twin.name} and {name} have the same columns.")
        sheets.append(sheet)
    return reduce(_join, sheets)


def combine(tables: Sequence[Table]) -> Table:
    """Stack the tables that have the same columns, then join the stacks on specimen names."""
    if not tables:
        raise TableError("Give at least one table.")
    _refuse_copies(tables)
    stacks: list[Table] = []
    for table in tables:
        for position, stack in enumerate(stacks):
            if _is_another_batch(stack, table):
                stacks[position] = _stack(stack, table)
                break
        else:
            stacks.append(table)
    return reduce(_join, stacks)


def _refuse_copies(tables: Sequence[Table]) -> None:
    seen: dict[tuple[str, str], str] = {}
    for source in (source for table in tables for source in table.sources):
        if (key := (source.sha256, source.reading)) in seen:
            raise TableError(f"{seen[key]} and {source.name} are the same table. Give it once.")
        seen[key] = source.name


def _shared(first: Table, second: Table) -> dict[int, int]:
    """The columns that both have, as positions in the first and in the second."""
    pairs = match_labels(first.labels, second, expected_by=first.name)
    left, right = first.specimen_column, second.specimen_column
    if left is not None and right is not None and left not in pairs and right not in pairs.values():
        pairs[left] = right
    return pairs


def _own_data(table: Table, shared: Collection[int]) -> list[str]:
    return [
        field.label
        for position, field in enumerate(table.fields)
        if position not in shared and field.kind in _DATA
    ]


def _is_another_batch(first: Table, second: Table) -> bool:
    pairs = _shared(first, second)
    if not any(first.fields[position].kind is Kind.NUMBER for position in pairs):
        return False
    if any(
        is_prediction(label, table.labels) for table in (first, second) for label in table.labels
    ):
        return True
    return not (_own_data(first, pairs.keys()) and _own_data(second, pairs.values()))


def _stack(top: Table, bottom: Table) -> Table:
    pairs = _shared(top, bottom)
    halves = [
        (field, bottom.fields[pairs[position]] if position in pairs else _blank(field, bottom))
        for position, field in enumerate(top.fields)
    ]
    extra = [
        (_blank(field, top), field)
        for position, field in enumerate(bottom.fields)
        if position not in pairs.values()
    ]
    # Columns that only a later batch has go before the last number, which is the default target.
    last = max(position for position in pairs if top.fields[position].kind is Kind.NUMBER)
    return Table(
        sources=top.sources + bottom.sources,
        fields=tuple(_concatenate(*pair) for pair in halves[:last] + extra + halves[last:]),
        rows_left_out=top.rows_left_out + bottom.rows_left_out,
    )


def _blank(field: Field, table: Table) -> Field:
    cells = np.full(len(table), "", dtype=object)
    return replace(
        table.fields[0], label=field.label, cells=cells, values=np.full(len(table), np.nan)
    )


def _concatenate(top: Field, bottom: Field) -> Field:
    return Field(
        label=top.label,
        cells=np.concatenate([top.cells, bottom.cells]),
        values=np.concatenate([top.values, bottom.values]),
        files=np.concatenate([top.files, bottom.files]),
        rows=np.concatenate([top.rows, bottom.rows]),
    )


def _join(left: Table, right: Table) -> Table:
    pairs = _shared(left, right)
    keys = [
        pair
        for pair in pairs.items()
        if pair[0] == left.specimen_column or pair[1] == right.specimen_column
    ]
    left_rows, right_rows = _partners(left, right, *keys[0]) if keys else ([], [])
    if not left_rows:
        raise TableError(
            f"{left.name} and {right.name} can be neither stacked nor joined. Batches need the "
            f"same columns, but only the first has {_own_data(left, pairs.keys())} and only the "
            f"second {_own_data(right, pairs.values())}. Recipes and results need a Specimen "
            "column with the same names in both."
        )
    first, second = left.take(np.array(left_rows)), right.take(np.array(right_rows))
    fields = list(first.fields)
    for position, other in pairs.items():
        fields[position] = _merged(fields[position], second.fields[other])
    fields += [field for at, field in enumerate(second.fields) if at not in pairs.values()]
    return Table(
        sources=left.sources + right.sources,
        fields=tuple(fields),
        rows_left_out=_unmatched(left, left_rows, right) + _unmatched(right, right_rows, left),
    )


def _partners(left: Table, right: Table, key: int, other_key: int) -> tuple[list[int], list[int]]:
    """The rows to pair. A name may recur in one table, as replicates do, but not in both."""
    ours, theirs = _rows_by_name(left.fields[key]), _rows_by_name(right.fields[other_key])
    pairs = []
    for name, rows in ours.items():
        partners = theirs.get(name, [])
        if len(rows) > 1 and len(partners) > 1:
            raise TableError(
                f"{left.fields[key].cells[rows[0]]!r} names several rows in both {left.name} and "
                f"{right.name}, so they cannot be paired. Give each specimen its own name."
            )
        pairs += [(row, partner) for row in rows for partner in partners]
    pairs.sort()
    return [row for row, _ in pairs], [partner for _, partner in pairs]


def _rows_by_name(field: Field) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for position in np.flatnonzero(~field.missing).tolist():
        name = folded(field.cells[position])
        # A spreadsheet turns 007 into 7 in one file and not in another.
        rows[name.lstrip("0") if name.isdigit() else name].append(position)
    return rows


def _merged(ours: Field, theirs: Field) -> Field:
    """A column that both tables have. Data must agree; either may fill the other's gaps."""
    if ours.kind in _DATA:
        differ = ~ours.missing & ~theirs.missing & (ours.values != theirs.values)
        for row in np.flatnonzero(differ).tolist():
            if folded(ours.cells[row]) != folded(theirs.cells[row]):
                raise TableError(
                    f"{ours.place(row)} has {ours.cells[row]!r}, but for the same specimen "
                    f"{theirs.place(row)} has {theirs.cells[row]!r}. Correct one of them, or, if "
                    "the tables are batches, give them the same columns."
                )
    rows = np.arange(len(ours.cells))
    return _concatenate(ours, theirs).take(np.where(ours.missing, rows + len(rows), rows))


def _unmatched(table: Table, matched: list[int], other: Table) -> tuple[LeftOut, ...]:
    return table.rows_left_out + tuple(
        LeftOut(table.specimens[row], f"in {table.name} but not in {other.name}")
        for row in sorted(set(range(len(table))) - set(matched))
    )
