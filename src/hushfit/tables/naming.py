"""Finding the columns and specimens in the lists that a user types, such as "S03,row 7"."""

from collections.abc import Callable, Iterator, Sequence

from hushfit.columns import Column, find_column, simplified
from hushfit.errors import TableError
from hushfit.tables.cells import folded
from hushfit.tables.table import Table


def find_columns(table: Table, items: Sequence[str]) -> set[int]:
    known = {simplified(text) for label in table.labels for text in (label, Column(label).name)}
    return {
        find_column(name, table.labels, where=table.name)
        for name in _names(items, lambda text: simplified(text) in known)
    }


def excluded_rows(table: Table, items: Sequence[str]) -> dict[int, str]:
    """The positions of these specimens, each with the reason for leaving it out."""
    if not items:
        return {}
    names = [
        {folded(name), folded(table.row_name(row))} for row, name in enumerate(table.specimens)
    ]
    known = set().union(*names)
    unwanted = set()
    for name in _names(items, lambda text: folded(text) in known):
        if folded(name) not in known:
            raise TableError(
                f"There is no specimen {name!r} to exclude in {table.name}. "
                f"Name it like {table.specimens[0]!r} or {table.row_name(len(table) - 1)!r}."
            )
        unwanted.add(folded(name))
    if all(its & unwanted for its in names):
        raise TableError(f"Every specimen in {table.name} is excluded. Exclude fewer.")
    return {row: "excluded, as asked" for row, its in enumerate(names) if its & unwanted}


def _names(items: Sequence[str], is_known: Callable[[str], bool]) -> Iterator[str]:
    """Split at commas, except those inside a known name."""
    for item in items:
        parts = [part for part in item.split(",") if part.strip()]
        while parts:
            whole = (n for n in range(len(parts), 1, -1) if is_known(",".join(parts[:n])))
            length = next(whole, 1)
            yield ",".join(parts[:length]).strip()
            del parts[:length]
