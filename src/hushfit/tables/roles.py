"""Choosing a table's target, its inputs and its rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hushfit.arrays import Floats, Integers
from hushfit.columns import Column, find_column
from hushfit.errors import TableError
from hushfit.limits import MAX_INPUTS, MAX_ROWS_TO_FIT, MIN_DISTINCT_ROWS
from hushfit.tables.cells import folded
from hushfit.tables.dataset import Dataset, LeftOut
from hushfit.tables.defaults import (
    default_target,
    ends_in_summary,
    is_constant,
    reasons_to_leave_out,
)
from hushfit.tables.kinds import UNLABELLED, Kind
from hushfit.tables.matching import read_field
from hushfit.tables.naming import excluded_rows, find_columns
from hushfit.tables.sheet import too_many_rows
from hushfit.tables.table import Field, Table


@dataclass(frozen=True, slots=True)
class Roles:
    """The user's choices. An item of a list may hold several names, separated by commas."""

    target: str | None = None
    inputs: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    group: str | None = None
    exclude: tuple[str, ...] = ()
    """Specimens, by name or by row: "row 7", or 7."""


AUTOMATIC = Roles()


def make_dataset(table: Table, roles: Roles = AUTOMATIC) -> Dataset:
    """The complete rows of the target and inputs, with the reason for all that is left out."""
    if len(table) > MAX_ROWS_TO_FIT:
        raise too_many_rows(table.name, MAX_ROWS_TO_FIT)
    excluded = excluded_rows(table, roles.exclude)
    rows, table = np.delete(np.arange(len(table)), list(excluded)), table.without(excluded)
    if ends_in_summary(table):
        table = table.without({len(table) - 1: "the sum or the mean of the rows above"})
    group = _find(table, roles.group) if roles.group else None
    target, reasons = _assign(table, roles, group)
    inputs = [index for index in range(len(table.fields)) if index not in (target, *reasons)]
    _check_columns(table, [*inputs, target])
    for index in (*inputs, target):
        if index == target or table.fields[index].kind is Kind.NUMBER:
            table.numbers(index)  # A typo is reported even in a row that has a gap.
    gaps = _incomplete_rows(table, [*inputs, target, *([] if group is None else [group])])
    kept = table.without(gaps)
    reasons |= {index: "constant" for index in inputs if is_constant(kept.fields[index])}
    fields = [kept.fields[index] for index in inputs if index not in reasons]
    columns = tuple(map(_column, fields))
    values = np.column_stack([*map(read_field, fields, columns), kept.numbers(target)])
    left_out = tuple(LeftOut(table.labels[index], reasons[index]) for index in sorted(reasons))
    _check_values(kept, values, table.labels[target], left_out)
    return Dataset(
        inputs=columns,
        target=Column(table.labels[target]),
        X=np.ascontiguousarray(values[:, :-1]),
        y=values[:, -1].copy(),
        specimens=kept.specimens,
        rows=np.delete(rows[: len(table)], list(gaps)),
        groups=None if group is None else _numbered(kept.fields[group]),
        sources=table.sources,
        columns_left_out=left_out,
        rows_left_out=kept.rows_left_out,
        notices=tuple(_notices(fields)),
    )


def _assign(table: Table, roles: Roles, group: int | None) -> tuple[int, dict[int, str]]:
    """The target, and why each other column that is not an input is left out."""
    chosen, ignored = find_columns(table, roles.inputs), find_columns(table, roles.ignore)
    reasons = {} if group is None or group in chosen else {group: "the groups"}
    reasons |= dict.fromkeys(ignored, "ignored, as asked")
    if roles.target:
        target = _find(table, roles.target)
    else:
        target = default_target(table, taken={*chosen, *reasons})
    for index, count in Counter([target, *chosen, *ignored, *({group} & {target})]).items():
        if count > 1 and index is not None:
            raise TableError(f"{table.labels[index]!r} is given two roles. Name it only once.")
    if chosen:
        others = set(range(len(table.fields))) - {target, *chosen}
        return target, dict.fromkeys(others, "not among the inputs asked for") | reasons
    return target, reasons_to_leave_out(table, target) | reasons


def _find(table: Table, name: str) -> int:
    return find_column(name, table.labels, where=table.name)


def _incomplete_rows(table: Table, needed: Sequence[int]) -> dict[int, str]:
    fields = [table.fields[index] for index in dict.fromkeys(needed)]
    gaps = np.flatnonzero(np.any([field.missing for field in fields], axis=0)).tolist()
    lacking = {row: [field.label for field in fields if field.missing[row]] for row in gaps}
    return {row: f"no value for {', '.join(labels)}" for row, labels in lacking.items()}


def _column(field: Field) -> Column:
    if field.kind is Kind.NUMBER or 2 * np.isfinite(field.values).sum() >= len(field.values):
        return Column(field.label)
    spellings = {folded(cell): str(cell) for cell in reversed(field.cells)}
    if len(spellings) > MAX_INPUTS:
        raise TableError(
            f"{field.label!r} has {len(spellings):,} different texts, over the limit of "
            f"{MAX_INPUTS} levels for a category. Leave it out of --inputs."
        )
    return Column(field.label, tuple(spellings[level] for level in sorted(spellings)))


def _numbered(field: Field) -> Integers:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(folded(cell), len(numbers)) for cell in field.cells])


def _check_columns(table: Table, used: Sequence[int]) -> None:
    if len(used) - 1 > MAX_INPUTS:
        raise TableError(
            f"{table.name} has {len(used) - 1} inputs, over the limit of {MAX_INPUTS}. "
            "Choose some with --inputs or --ignore."
        )
    for label in (table.labels[index] for index in used):
        if table.labels.count(label) > 1:
            raise TableError(f"{table.name} has several columns named {label!r}. Rename them.")
        if label.startswith(UNLABELLED):
            raise TableError(
                f"{table.name}, column {label.removeprefix(UNLABELLED)} has values but no header. "
                f"Name it, or leave it out with --ignore {label!r}."
            )


def _check_values(table: Table, values: Floats, target: str, left_out: Sequence[LeftOut]) -> None:
    if len(values) > 1 and np.all(values[:, -1] == values[0, -1]):
        raise TableError(
            f"In {table.name}, the target {target!r} is constant: {values[0, -1]:g} in every row, "
            "so there is nothing to fit. Choose another column with --target."
        )
    if (distinct := len(np.unique(values, axis=0))) < MIN_DISTINCT_ROWS:
        common = Counter(row.reason for row in table.rows_left_out).most_common(1)
        cause = "".join(f" Left out: {count} ({reason})." for reason, count in common)
        if not cause and len(table.fields) > MIN_DISTINCT_ROWS:
            cause = " If each specimen is a column, transpose the table."
        raise TableError(
            f"{table.name} has too few distinct, complete rows: {distinct}, "
            f"and a fit needs at least {MIN_DISTINCT_ROWS}.{cause}"
        )
    if values.shape[1] == 1:
        causes = "".join(f" {column.what!r}: {column.reason}." for column in left_out[:10])
        raise TableError(
            f"{table.name} has no input to explain {target!r}.{causes} Name them with --inputs."
        )


def _notices(inputs: Sequence[Field]) -> Iterator[str]:
    for field in inputs:
        if field.values[0] in (0, 1) and np.all(np.diff(field.values) == 1):
            yield (
                f"{field.label!r} goes up by 1 in each row, and is used as an input. "
                "If it only numbers the rows, leave it out with --ignore."
            )
