"""Two tables as one. Rows of one specimen complete each other, and the rest are kept."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import product

import numpy as np

from hushfit._core.arrays import Flags, Integers
from hushfit.errors import TableError
from hushfit.tables.cells import Absent, folded
from hushfit.tables.kinds import Kind, is_prediction
from hushfit.tables.matching import match_labels
from hushfit.tables.table import Field, Table

_DATA = (Kind.NUMBER, Kind.TEXT)
_NO_ROW = -1

Pairs = Mapping[int, int]
"""The columns that two tables share, as positions in the first and in the second."""


def shared_columns(first: Table, second: Table) -> dict[int, int]:
    pairs = match_labels(first.labels, second, expected_by=first.name)
    left, right = first.specimen_column, second.specimen_column
    if left is not None and right is not None and left not in pairs and right not in pairs.values():
        pairs[left] = right
    return pairs


def is_a_sheet_of_ours(table: Table) -> bool:
    """Whether `suggest` or `predict` wrote it."""
    return any(is_prediction(label, table.labels) for label in table.labels)


def is_another_batch(first: Table, second: Table) -> bool:
    """Whether one of the two holds no kind of data that the other lacks."""
    pairs = shared_columns(first, second)
    if not any(first.fields[position].kind is Kind.NUMBER for position in pairs):
        return False
    if is_a_sheet_of_ours(first) or is_a_sheet_of_ours(second):
        return True
    return not (_own_data(first, pairs.keys()) and _own_data(second, pairs.values()))


def merge(first: Table, second: Table) -> Table:
    """Another batch goes below the first. Other columns for the same specimens go beside it."""
    pairs, is_batch = shared_columns(first, second), is_another_batch(first, second)
    ours, theirs = _namesakes(first, second, pairs, is_batch=is_batch)
    differ = {at: _differ(first.fields[at], ours, second.fields[pairs[at]], theirs) for at in pairs}
    agree = ~np.any([np.zeros(len(ours), dtype=np.bool_), *differ.values()], axis=0)
    if is_batch:
        _refuse_corrected_copy(first, second, pairs, ours, theirs, differ)
    elif not len(ours):
        raise TableError(
            f"{first.name} and {second.name} can be neither stacked nor joined. Batches need the "
            f"same columns, but only the first has {_own_data(first, pairs.keys())} and only the "
            f"second {_own_data(second, pairs.values())}. Recipes and results need a Specimen "
            "column with the same names in both."
        )
    elif not agree.all():
        raise TableError(
            f"{_first_difference(first, second, pairs, ours, theirs, differ)}. Correct one of "
            "them, or, if the tables are batches, give them the same columns."
        )
    ours, theirs = _all_rows(ours[agree], theirs[agree], len(first), len(second))
    left = _spread(first, ours, second, theirs, is_batch=is_batch)
    right = _spread(second, theirs, first, ours, is_batch=is_batch)
    fields = [own.or_else(right[pairs[at]]) if at in pairs else own for at, own in enumerate(left)]
    fields += [field for at, field in enumerate(right) if at not in pairs.values()]
    added = second.batches[theirs] + (first.batches.max() + 1) * is_batch
    return Table(
        sources=first.sources + second.sources,
        fields=tuple(fields),
        rows_left_out=first.rows_left_out + second.rows_left_out,
        batches=np.where(ours == _NO_ROW, added, first.batches[ours]),
    )


def _own_data(table: Table, shared: Collection[int]) -> list[str]:
    return [
        field.label
        for position, field in enumerate(table.fields)
        if position not in shared and field.kind in _DATA and not field.aside
    ]


def _namesakes(
    first: Table, second: Table, pairs: Pairs, *, is_batch: bool
) -> tuple[Integers, Integers]:
    """The rows to pair. A name may recur in one table, as replicates do, but not in both."""
    keys = [
        (first.fields[at], second.fields[other])
        for at, other in pairs.items()
        if at == first.specimen_column or other == second.specimen_column
    ]
    if not keys and is_batch:
        return _equal_rows(first, second, pairs)
    ours, theirs = map(_rows_by_name, keys[0]) if keys else ({}, {})
    rows: list[tuple[int, int]] = []
    for name, own in ours.items():
        other = theirs.get(name, [])
        if len(own) == 1 or len(other) <= 1:
            rows += product(own, other)
        elif is_batch:
            rows += zip(own, other, strict=False)
        else:
            raise TableError(
                f"{keys[0][0].cells[own[0]]!r} names several rows in both {first.name} and "
                f"{second.name}, so they cannot be paired. Give each specimen its own name."
            )
    left, right = np.array(rows, dtype=np.intp).reshape(-1, 2).T
    return left, right


def _rows_by_name(field: Field) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for position in np.flatnonzero(~field.missing).tolist():
        name = folded(field.cells[position])
        # A spreadsheet turns 007 into 7 in one file and not in another.
        rows[name.lstrip("0") if name.isdigit() else name].append(position)
    return rows


def _equal_rows(first: Table, second: Table, pairs: Pairs) -> tuple[Integers, Integers]:
    """Rows without names are the same specimens only if nearly all of one table recurs."""
    numeric = [at for at in pairs if first.fields[at].kind is Kind.NUMBER]
    waiting = defaultdict(list)
    for row, values in enumerate(np.column_stack([first.fields[at].values for at in numeric])):
        waiting[values.tobytes()].append(row)
    others = np.column_stack([second.fields[pairs[at]].values for at in numeric])
    rows = [
        (waiting[values.tobytes()].pop(0), row)
        for row, values in enumerate(others)
        if waiting[values.tobytes()]
    ]
    is_copy = len(rows) >= max(0.75 * min(len(first), len(second)), 4)
    left, right = np.array(rows if is_copy else [], dtype=np.intp).reshape(-1, 2).T
    return left, right


def _differ(first: Field, ours: Integers, second: Field, theirs: Integers) -> Flags:
    """Where both rows of a pair hold data, and not the same."""
    if first.kind not in _DATA:
        return np.zeros(len(ours), dtype=np.bool_)
    differ = ~first.missing[ours] & ~second.missing[theirs]
    differ &= first.values[ours] != second.values[theirs]
    for at in np.flatnonzero(differ).tolist():
        differ[at] = folded(first.cells[ours[at]]) != folded(second.cells[theirs[at]])
    return differ


def _refuse_corrected_copy(
    first: Table,
    second: Table,
    pairs: Pairs,
    ours: Integers,
    theirs: Integers,
    differ: Mapping[int, Flags],
) -> None:
    """A copy repeats most measurements. It may add to the other table, but not contradict it."""
    last = max(at for at in pairs if first.fields[at].kind is Kind.NUMBER)
    values = first.fields[last].values[ours]
    repeated = values[values == second.fields[pairs[last]].values[theirs]]
    agree = ~np.any(list(differ.values()), axis=0)
    # A setting in the last column repeats in any batch.
    alike = len(repeated) if 2 * len(set(repeated)) > len(repeated) else agree.sum()
    if len(repeated) < 2 or 2 * alike < min(len(first), len(second)):
        return
    copied = np.isin(first.batches, first.batches[ours])
    lacking = np.setdiff1d(np.flatnonzero(copied), ours).tolist()
    if not agree.all():
        fault = _first_difference(first, second, pairs, ours, theirs, differ)
    elif lacking and len(lacking) < len(ours):
        fault = f"only {first.name} has the row of {first.specimens[lacking[0]]!r}"
    else:
        return
    raise TableError(
        f"{first.name} and {second.name} hold the same specimens, so one is a corrected copy: "
        f"{fault}. Give only the table that is right."
    )


def _first_difference(
    first: Table,
    second: Table,
    pairs: Pairs,
    ours: Integers,
    theirs: Integers,
    differ: Mapping[int, Flags],
) -> str:
    at = next(at for at in pairs if differ[at].any())
    left, right, pair = first.fields[at], second.fields[pairs[at]], differ[at].argmax()
    return (
        f"{left.place(ours[pair])} has {left.cells[ours[pair]]!r}, but for the same specimen "
        f"{right.place(theirs[pair])} has {right.cells[theirs[pair]]!r}"
    )


def _all_rows(
    ours: Integers, theirs: Integers, above: int, below: int
) -> tuple[Integers, Integers]:
    """The pairs and the first table's other rows, in its order, and then the second's others."""
    alone, added = np.setdiff1d(np.arange(above), ours), np.setdiff1d(np.arange(below), theirs)
    ours, theirs = np.r_[ours, alone], np.r_[theirs, np.full(len(alone), _NO_ROW)]
    order = np.lexsort((theirs, ours))
    return np.r_[ours[order], np.full(len(added), _NO_ROW)], np.r_[theirs[order], added]


def _spread(
    table: Table, rows: Integers, other: Table, others: Integers, *, is_batch: bool
) -> list[Field]:
    """The table's columns over the merged rows. A gap lies in the other table's row."""
    gaps = other.fields[0].holding("")
    if not is_batch:
        gaps.cells[:] = [Absent.because(f"in {other.name} but not in {table.name}")] * len(other)
    positions = np.where(rows == _NO_ROW, len(table) + others, rows)
    return [field.followed_by(gaps).take(positions) for field in table.fields]
