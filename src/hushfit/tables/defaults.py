"""The target and the inputs when the user names none."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from hushfit.acoustics.bands import band_frequency
from hushfit.arrays import Floats
from hushfit.columns import Column
from hushfit.errors import TableError
from hushfit.tables.cells import folded
from hushfit.tables.kinds import UNLABELLED, Kind, is_acoustic, is_prediction, is_rw, words
from hushfit.tables.table import Field, Table

MAX_LEVELS = 12
_SCATTER = frozenset({"sd", "std", "stdev", "stddev", "sem", "uncertainty"})


def default_target(table: Table, *, taken: Collection[int]) -> int:
    """The Rw column, or else the last column of numbers."""
    free = [(index, field) for index, field in enumerate(table.fields) if index not in taken]
    ratings = [index for index, field in free if is_rw(field.label)]
    if len(ratings) > 1:
        rivals = " and ".join(repr(table.labels[index]) for index in ratings)
        raise TableError(f"{table.name} has both {rivals}. Choose one with --target.")
    numeric = [
        index
        for index, field in free
        if field.kind is Kind.NUMBER
        and not is_prediction(field.label, table.labels)
        and not _is_scatter(field)
        and not (field.label.startswith(UNLABELLED) and field.missing.mean() > 0.5)
    ]
    if not ratings and not numeric:
        raise TableError(f"{table.name} has no column of numbers to fit. Name one with --target.")
    return (ratings or numeric)[-1]


def reasons_to_leave_out(table: Table, target: int) -> dict[int, str]:
    """Why each column that should not explain `target` is not an input."""
    measured = np.flatnonzero(~table.fields[target].missing)
    reasons = {
        index: reason
        for index, field in enumerate(table.fields)
        if index != target
        and (reason := _by_header(table, field) or _by_content(field, field.take(measured)))
    }
    return reasons | dict.fromkeys(
        _other_results(table, target, reasons),
        "taken for another result, as it stands after the target; --inputs overrides this",
    )


def is_constant(field: Field) -> bool:
    cells, values = field.cells[~field.missing], field.values[~field.missing]
    return len(set(values if np.isfinite(values).all() else map(folded, cells))) == 1


def _by_header(table: Table, field: Field) -> str | None:
    if is_prediction(field.label, table.labels):
        return "an earlier prediction"
    if band_frequency(field.label) is not None:
        return "a frequency band"
    if is_acoustic(field.label) or _is_adaptation_term(table, field):
        return "an acoustic rating"
    return "the scatter of a result" if _is_scatter(field) else None


def _by_content(whole: Field, measured: Field) -> str | None:
    if whole.kind not in (Kind.NUMBER, Kind.TEXT):
        return whole.kind.value
    if 2 * measured.missing.sum() > len(measured.missing):
        return "empty in most rows"
    if is_constant(measured):
        return "constant"
    if whole.kind is Kind.NUMBER:
        return None
    if whole.label.startswith(UNLABELLED):
        return "text without a header"
    levels = Counter(map(folded, measured.cells[~measured.missing]))
    if len(levels) > MAX_LEVELS:
        return f"text with more than {MAX_LEVELS} different values"
    if single := [level for level, count in levels.items() if count == 1]:
        return f"text in which {single[0]!r} occurs only once; --inputs makes it a category"
    return None


def _is_adaptation_term(table: Table, field: Field) -> bool:
    """Whether a column named C is the term of ISO 717-1, and not carbon or a third factor."""
    return (
        words(field.label) in (["c"], ["c", "db"])
        and any(map(is_acoustic, table.labels))
        and (
            "db" in field.label.casefold()
            or not (Column(field.label).unit or np.any(field.values > 0))
        )
    )


def _is_scatter(field: Field) -> bool:
    return not _SCATTER.isdisjoint(words(field.label)[-1:]) and field.kind is Kind.NUMBER


def _other_results(table: Table, target: int, left_out: Collection[int]) -> list[int]:
    """In a table laid out as recipe, then results: the measurements after the target.

    A setting takes a few values again and again, while a measurement seldom repeats.
    """
    others = [index for index in range(len(table.fields)) if index not in (target, *left_out)]
    after = [index for index in others if index > target]
    if len(others) - len(after) < max(2, len(after)):
        return []
    return [index for index in after if _seldom_repeats(table.fields[index].values)]


def _seldom_repeats(values: Floats) -> bool:
    numbers = values[np.isfinite(values)]
    return 2 * len(np.unique(numbers)) > len(numbers)
