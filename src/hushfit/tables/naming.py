"""Finding the columns and specimens in the lists that a user types, such as "S03,row 7"."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from hushfit._core.columns import Column, find_column, simplified
from hushfit.errors import TableError
from hushfit.tables.cells import folded
from hushfit.tables.dataset import Dataset
from hushfit.tables.table import Table


def find_columns(labels: Sequence[str], items: Sequence[str], where: str) -> tuple[str, ...]:
    """The labels that the items name, in their order."""
    labels = list(dict.fromkeys(labels))
    known = {simplified(text) for label in labels for text in (label, Column(label).name)}
    names = _names(items, lambda text: simplified(text) in known)
    return tuple(dict.fromkeys(labels[find_column(name, labels, where=where)] for name in names))


def pinned(table: Table, items: Sequence[str]) -> tuple[str, ...]:
    """The same specimens, named so that they stay the same whatever tables come or go."""
    by_name, first = _positions(table.specimens), table.fields[0]
    names = []
    for rows in _rows_named(table, items).values():
        name = table.specimens[rows[0]]
        is_own = name != table.row_name(rows[0]) and by_name[folded(name)] == rows
        names += [name] if is_own else [f"{first.files[row]}, {first.line(row)}" for row in rows]
    return tuple(dict.fromkeys(names))


def excluded_rows(table: Table, items: Sequence[str]) -> dict[int, str]:
    """The positions of these specimens, each with the reason for leaving it out."""
    rows = sorted(set().union(*_rows_named(table, items).values()))
    if len(rows) == len(table):
        raise TableError(f"Every specimen in {table.name} is excluded. Exclude fewer.")
    return dict.fromkeys(rows, "excluded, as asked")


def find_rows(items: Sequence[str], table: Table, dataset: Dataset) -> list[int]:
    """Positions in `dataset`, which was made from `table`. Rows of one name go together."""
    used, wanted = set(map(folded, dataset.specimens)), set()
    for name, rows in _rows_named(table, items).items():
        specimens = {folded(table.specimens[row]) for row in rows}
        if not specimens & used:
            raise TableError(
                f"{name!r} is not among the rows used from {table.name}. Name another."
            )
        wanted |= specimens
    return [row for row, specimen in enumerate(dataset.specimens) if folded(specimen) in wanted]


def _rows_named(table: Table, items: Sequence[str]) -> dict[str, list[int]]:
    """The positions that each name stands for: a specimen's, or else a row's, as "row 7" or 7."""
    if not items:
        return {}
    first, every = table.fields[0], range(len(table))
    # A later batch does not change what "row 7" means, but its own rows need their file's name.
    by_row = _positions(first.line(row) if table.batches[row] == 0 else "" for row in every)
    by_row = {line: rows for line, rows in by_row.items() if len(set(first.files[rows])) == 1}
    by_row |= _positions(f"{first.files[row]}, {first.line(row)}" for row in every)
    known = by_row | _positions(table.specimens)
    found = {}
    for name in _names(items, lambda text: folded(text) in known):
        rows = known.get(folded(name))
        if rows is None and (rows := by_row.get(folded(f"row {name}"))):
            _refuse_if_numbered(table, name, rows[0])
        if rows is None:
            raise TableError(
                f"There is no specimen {name!r} in {table.name}. "
                f"Name it like {table.specimens[0]!r} or {table.row_name(len(table) - 1)!r}."
            )
        found[name] = rows
    return found


def _positions(names: Iterable[str]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, name in enumerate(names):
        positions[folded(name)].append(position)
    return dict(positions)


def _refuse_if_numbered(table: Table, number: str, row: int) -> None:
    """Where specimens' names look like row numbers, 7 may mean a specimen that is not there."""
    last = max(table.row_numbers)
    names = (name.rstrip(".") for name in table.specimens)
    if any(name.isdecimal() and float(name) <= last for name in names):
        raise TableError(
            f"There is no specimen {number!r} in {table.name}, whose specimens are numbered. For "
            f"the one in that row, write {table.specimens[row]!r} or {table.row_name(row)!r}."
        )


def _names(items: Sequence[str], is_known: Callable[[str], bool]) -> Iterator[str]:
    """Split at commas, except those inside a known name."""
    for item in items:
        parts = [part for part in item.split(",") if part.strip()]
        while parts:
            whole = (n for n in range(len(parts), 1, -1) if is_known(",".join(parts[:n])))
            length = next(whole, 1)
            yield ",".join(parts[:length]).strip()
            del parts[:length]
