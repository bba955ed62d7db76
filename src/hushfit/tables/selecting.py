"""The rows of a table that its description makes complete, as a dataset for each result."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from hushfit._core.arrays import Flags, Floats, Integers
from hushfit.errors import Parameter, Parts, TableError
from hushfit.limits import MIN_DISTINCT_ROWS
from hushfit.tables import vocabulary
from hushfit.tables.cells import Absent, folded
from hushfit.tables.dataset import Dataset, Unmeasured
from hushfit.tables.description import Description, LeftOut, ResultColumn
from hushfit.tables.grouping import can_be_held_out, find_grouping
from hushfit.tables.matching import read_field
from hushfit.tables.roles import Roles
from hushfit.tables.slips import refuse_other_units, refuse_slips
from hushfit.tables.table import Field, Table
from hushfit.tables.variables import field_of, filled_in, scatter_of, without_failures


def select(
    table: Table, description: Description, roles: Roles, confirmed: Collection[str]
) -> Dataset:
    """The main result's dataset, which holds the others. `confirmed` columns have no slips."""
    inputs = [filled_in(field_of(table, it), it.blank) for it in description.inputs]
    results = [without_failures(field_of(table, it)) for it in description.results]
    numeric = [f for f, it in zip(inputs, description.inputs, strict=True) if not it.column.levels]
    for field in (*numeric, *results):
        field.numbers()  # A typo is reported even in a row that has a gap.
    is_complete = ~np.any([field.missing for field in inputs], axis=0)
    is_used = is_complete & np.any([~field.missing for field in results], axis=0)
    used = np.flatnonzero(is_used)
    for field in (*numeric, *results):
        if field.label not in confirmed:
            refuse_other_units(field.take(used), table.batches[used])
            if field in numeric:
                refuse_slips(field.take(used))
    X = np.column_stack(
        [
            read_field(f, it.column, is_used)
            for f, it in zip(inputs, description.inputs, strict=True)
        ]
    )
    shared = Dataset(
        inputs=tuple(it.column for it in description.inputs),
        target=description.results[0].column,
        X=X,
        y=results[0].values,
        specimens=table.specimens,
        rows=np.arange(len(table)),
        blocks=_numbered(table.field(description.block)) if description.block else None,
        description=description,
        sources=table.sources,
        notices=tuple(_notices(inputs)),
    )
    if roles.may_group and used.size:
        shared = _grouped(shared, table, used, is_asked=bool(roles.group))
    main, *others = (
        _of_result(table, shared, result, [*inputs, field], is_complete & ~field.missing)
        for result, field in zip(description.results, results, strict=True)
    )
    return replace(main, others=tuple(others))


def _grouped(dataset: Dataset, table: Table, used: Integers, *, is_asked: bool) -> Dataset:
    """By the column of groups, or else as the inputs of the `used` rows show."""
    X, notices = dataset.X[used], dataset.notices
    label = dataset.described.group
    batches = _numbered(table.field(label)) if label else np.arange(len(table))
    # Replicates are held out together in any case, so a column that only names them adds nothing.
    if is_asked or len(np.unique(np.c_[X, batches[used]], axis=0)) > len(set(batches[used])):
        if is_asked or can_be_held_out(X, batches[used]):
            return replace(dataset, groups=batches, grouping=f"have the same {label}")
        notices += (
            f"No {label!r} can be held out whole: one is too large, or they share recipes. The "
            "error figure is therefore that of a new recipe, and not of a new batch.",
        )
    if not (found := find_grouping(dataset.inputs, X)):
        return replace(dataset, notices=notices)
    groups = np.zeros(len(table), dtype=np.intp)
    groups[used] = found.groups
    return replace(dataset, groups=groups, grouping=found.reason, notices=notices)


def _of_result(
    table: Table, shared: Dataset, result: ResultColumn, fields: Sequence[Field], is_used: Flags
) -> Dataset:
    others = np.flatnonzero(~is_used).tolist()
    whole = np.flatnonzero(~is_used & np.isfinite(shared.X).all(axis=1))
    deviations, readings = scatter_of(table, result)
    dataset = replace(
        shared,
        target=result.column,
        y=fields[-1].values,
        deviations=deviations if np.isfinite(deviations).any() else None,
        readings=readings if readings.any() else None,
        unmeasured=Unmeasured(
            names=tuple(table.specimens[row] for row in others),
            recipes=shared.X[whole],
            failed=np.array([_has_failed(table, row) for row in whole.tolist()], dtype=np.bool_),
        ),
        rows_left_out=table.rows_left_out
        + tuple(LeftOut(table.specimens[row], _what_lacks(fields, row)) for row in others),
    ).take(np.flatnonzero(is_used))
    _check_values(table, dataset)
    return dataset


def _has_failed(table: Table, row: int) -> bool:
    remarks = (it.cells[row] for it in table.fields if np.isnan(it.values[row]))
    return any(map(vocabulary.FAILED.occur_in, remarks))


def _what_lacks(fields: Sequence[Field], row: int) -> str:
    lacking = [field for field in fields if field.missing[row]]
    if isinstance(cell := lacking[0].cells[row], Absent):
        return cell.reason
    return f"no value for {', '.join(field.label for field in lacking)}"


def _numbered(field: Field) -> Integers:
    """A row that names no group is a group of its own."""
    numbers: dict[object, int] = {}
    keys = (row if field.missing[row] else folded(cell) for row, cell in enumerate(field.cells))
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _check_values(table: Table, dataset: Dataset) -> None:
    y, target = dataset.y, dataset.target.label
    if len(y) > 1 and np.all(y == y[0]):
        raise TableError(
            f"In {table.name}, the target {target!r} is constant: {y[0]:g} in every row, so there "
            "is nothing to fit. Choose another column with ",
            Parameter("target"),
            ".",
        )
    distinct = _count_distinct(np.column_stack([dataset.X, y]))
    if distinct < MIN_DISTINCT_ROWS and not dataset.design:
        common = Counter(row.reason for row in dataset.rows_left_out).most_common(1)
        cause: Parts = tuple(f" Left out: {count} ({reason})." for reason, count in common)
        if not cause and len(table.fields) > max(MIN_DISTINCT_ROWS, 2 * len(table)):
            cause = " If each specimen is a column, give ", Parameter("transpose", True), "."
        raise TableError(
            f"{table.name} has too few distinct, complete rows of {target!r}: {distinct}, "
            f"and a fit needs at least {MIN_DISTINCT_ROWS}.",
            *cause,
        )


def _count_distinct(values: Floats) -> int:
    return len({row.tobytes() for row in values + 0.0})


def _notices(inputs: Sequence[Field]) -> Iterator[str]:
    for field in inputs:
        if field.values[0] in (0, 1) and np.all(np.diff(field.values) == 1):
            yield (
                f"{field.label!r} goes up by 1 in each row, and is used as an input. "
                "If it only numbers the rows, it should be ignored."
            )
