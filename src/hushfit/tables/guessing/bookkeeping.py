"""The columns that are neither inputs nor results: names, dates, notes and the like."""

from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import groupby

import numpy as np

from hushfit._core.columns import Column
from hushfit.errors import Parameter, TableError
from hushfit.tables import vocabulary
from hushfit.tables.cells import folded
from hushfit.tables.grouping import is_age
from hushfit.tables.kinds import UNLABELLED, Kind, is_prediction
from hushfit.tables.table import Field

CONSTANT = "constant"
MOSTLY_EMPTY = "empty in most rows"
_MOST_LEVELS = 12
_FEWEST_BATCHES = 3
_SCATTER = 0.1  # As a share of an input's range.


def reason_to_leave_out(field: Field, labels: Sequence[str]) -> str | None:
    if field.aside:
        return field.aside
    if is_prediction(field.label, labels):
        return "an earlier prediction"
    if field.kind not in (Kind.NUMBER, Kind.TEXT):
        return field.kind.value
    is_unlabelled = field.label.startswith(UNLABELLED)
    if is_unlabelled and field.missing.mean() > 0.5:
        return MOSTLY_EMPTY
    if field.kind is Kind.NUMBER:
        # Beside empty cells, one value may be all that an additive was ever given.
        return CONSTANT if is_constant(field) and not np.any(field.cells == "") else None
    if is_unlabelled:
        return "text without a header"
    levels = Counter(map(folded, field.cells[~field.missing]))
    if len(levels) > _MOST_LEVELS:
        return f"text with more than {_MOST_LEVELS} different values"
    if 4 * sum(count == 1 for count in levels.values()) > len(field.cells):
        return "text that seldom recurs; named as an input, it is a category"
    return None


def is_constant(field: Field) -> bool:
    cells, values = field.cells[~field.missing], field.values[~field.missing]
    if np.isfinite(values).all():
        return bool(values.size and values.min() == values.max())
    return len(set(cells)) == 1 or (
        field.kind is not Kind.NUMBER and len(set(map(folded, cells))) == 1
    )


def names_batches(field: Field) -> bool:
    """Whether it is a column such as Batch or Lot no., or one that numbers runs of rows."""
    column, names = Column(field.label), list(map(folded, field.cells[~field.missing]))
    if column.unit or np.any(field.values % 1 > 0) or vocabulary.BLOCK.occur_in(column.name):
        return False
    own = [word for word in vocabulary.words(column.name) if not vocabulary.NUMBERING.name(word)]
    is_named = bool(own) and vocabulary.BATCH.name(own[-1])
    count, runs = len(set(names)), len(list(groupby(names)))
    is_no_level = field.kind is Kind.TEXT and count > _MOST_LEVELS
    is_in_runs = (is_no_level or field.kind in (Kind.COUNTER, Kind.NAME)) and runs == count <= len(
        names
    ) / 2
    return _FEWEST_BATCHES <= count < len(names) and (is_named or is_in_runs)


def names_blocks(field: Field) -> bool:
    """Whether it is a column named Block, with several rows to a block."""
    names = set(map(folded, field.cells))
    is_named = vocabulary.BLOCK.name(field.label) and not field.aside
    return is_named and 2 <= len(names) <= len(field.cells) / 2 and not field.missing.any()


def names_recipes(field: Field, settings: Sequence[Field]) -> bool:
    """Whether it only names replicates, as Mix A, Mix A, Mix B, Mix B do, or 1, 1, 2, 2.

    Replicates may differ in their age, or by the scatter of a measured input.
    """
    others = [it.values for it in settings if it is not field and not is_age(Column(it.label))]
    if not (others and (field.kind is Kind.TEXT or _numbers_runs(field))):
        return False
    X = np.nan_to_num(np.column_stack(others))
    _, first, name = np.unique(field.cells.astype(str), return_index=True, return_inverse=True)
    return bool(
        np.ptp(X, axis=0).any()
        and np.all(np.abs(X - X[first[name]]) <= _SCATTER * np.ptp(X, axis=0))
    )


def _numbers_runs(field: Field) -> bool:
    column, steps = Column(field.label), np.diff(field.values, prepend=0)
    is_quantity = column.unit or vocabulary.SETTING.occur_in(column.name)
    return not is_quantity and set(steps) == {0, 1} and 6 <= steps.sum() <= len(steps) / 2


def refuse_misspelling(field: Field) -> None:
    """A level that occurs once may be a control, but not if it is nearly another."""
    cells = list(map(folded, field.cells))
    levels = Counter(cell for cell, gap in zip(cells, field.missing, strict=True) if not gap)
    recurring = [level for level, count in levels.items() if count > 1]
    for lone in (level for level, count in levels.items() if count == 1):
        # F3 is not a slip for F1, where F2 is as near.
        meant = get_close_matches(lone, recurring, cutoff=0.75)
        if len(meant) == 1 and _digits(lone) == _digits(meant[0]):
            row = cells.index(lone)
            raise TableError(
                field.place(row),
                f": {field.cells[row]!r} occurs only once. Is it {meant[0]!r}? Correct it, or "
                "name the column in ",
                Parameter("inputs"),
                " or ",
                Parameter("ignore"),
                ".",
            )


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))
