"""The target and the inputs when the user names none."""

from collections import Counter
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

import numpy as np

from hushfit.acoustics.bands import band_frequency
from hushfit.arrays import Floats
from hushfit.columns import Column
from hushfit.errors import TableError
from hushfit.limits import MIN_DISTINCT_ROWS
from hushfit.tables.cells import folded, plain
from hushfit.tables.kinds import UNLABELLED, Kind, is_prediction, is_rating, is_rw, words
from hushfit.tables.table import Field, Table

MAX_LEVELS = 12
_SCATTER = frozenset({"sd", "std", "stdev", "stddev", "sem", "uncertainty"})


def default_target(table: Table, *, taken: Collection[int]) -> int:
    """The Rw column, or else the last column of numbers."""
    free = [(index, field) for index, field in enumerate(table.fields) if index not in taken]
    ratings = [index for index, field in free if is_rw(field.label)]
    if len(ratings) > 1:
        rivals = " and ".join(repr(table.labels[index]) for index in ratings)
        raise TableError(
            f"{table.name} has both {rivals}. Choose one with --target, or, if two tables stand "
            "side by side, put one below the other."
        )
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
    target = (ratings or numeric)[-1]
    if not ratings and table.fields[target].missing.mean() > 0.5:
        raise TableError(
            f"In {table.name}, the last column of numbers, {table.labels[target]!r}, is empty in "
            "most rows. Say what to predict with --target."
        )
    return target


def reasons_to_leave_out(table: Table, target: int) -> dict[int, str]:
    """Why each column that should not explain `target` is not an input."""
    measured = np.flatnonzero(~table.fields[target].missing)
    reasons = {
        index: reason
        for index, field in enumerate(table.fields)
        if index != target
        and (reason := _by_header(table, field) or _by_content(field, field.take(measured)))
    }
    for index in _other_results(table, target, reasons):
        reasons[index] = "taken for another result, as it follows the target; --inputs overrides"
    for index in _recipe_names(table, {target, *reasons}):
        reasons[index] = "names of recipes: within each, no input varies"
    return reasons


@np.errstate(over="ignore", invalid="ignore")
def ends_in_summary(table: Table) -> bool:
    """Whether the last row is the sum of those above, or is their mean and not a specimen."""
    columns = [
        field.values
        for field in table.fields
        if field.kind is Kind.NUMBER and np.isfinite(field.values[-1])
    ]
    if len(columns) < 2 or len(table) < MIN_DISTINCT_ROWS:
        return False
    last, above = np.array(columns)[:, -1], np.ma.masked_invalid(np.array(columns)[:, :-1])
    names = table.specimen_column
    # The centre point of a design is the mean of the rest too, but it has a name.
    unnamed = names is not None and table.fields[names].missing[-1]
    is_sum = np.ma.allclose(last, above.sum(axis=1), rtol=0.001, atol=0)
    is_mean = unnamed and np.ma.allclose(last, above.mean(axis=1), rtol=0.02, atol=0)
    return bool(is_sum or is_mean or _is_computed_mean(last, above))


def _is_computed_mean(last: Floats, above: np.ma.MaskedArray[Any, Any]) -> bool:
    """Whether it is the mean to its last digit, and has digits that no measurement above has."""
    decimals = [len(plain(value).partition(".")[2]) for value in last]
    if not np.ma.allclose(
        last, above.mean(axis=1), rtol=1e-12, atol=0.501 * 0.1 ** np.r_[decimals]
    ):
        return False
    return any(
        places and np.ma.allequal(values.round(places - 1), values)
        for places, values in zip(decimals, above, strict=True)
    )


def is_constant(field: Field) -> bool:
    cells, values = field.cells[~field.missing], field.values[~field.missing]
    return len(set(values if np.isfinite(values).all() else map(folded, cells))) == 1


def _by_header(table: Table, field: Field) -> str | None:
    if is_prediction(field.label, table.labels):
        return "an earlier prediction"
    if band_frequency(field.label) is not None:
        return "a frequency band"
    if is_rating(field.label) or _is_adaptation_term(table, field):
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
    single = [level for level, count in levels.items() if count == 1]
    if not single:
        return None
    _refuse_misspelling(measured, single, [level for level in levels if level not in single])
    return f"text in which {single[0]!r} occurs only once; --inputs makes it a category"


def _refuse_misspelling(field: Field, single: list[str], recurring: list[str]) -> None:
    """One slip must not cost a whole category."""
    if len(single) <= 2 <= len(recurring) and (meant := get_close_matches(single[0], recurring)):
        row = [folded(cell) for cell in field.cells].index(single[0])
        raise TableError(
            f"{field.place(row)}: {field.cells[row]!r} occurs only once. Is it {meant[0]!r}? "
            "Correct it, or name the column in --inputs or --ignore."
        )


def _is_adaptation_term(table: Table, field: Field) -> bool:
    """Whether a column named C is the term of ISO 717-1, and not carbon or a third factor."""
    return (
        words(field.label) in (["c"], ["c", "db"])
        and any(map(is_rating, table.labels))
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


def _recipe_names(table: Table, left_out: Collection[int]) -> list[int]:
    """Text such as Mix A, Mix A, Mix B, Mix B, which recurs only because of replicates."""
    inputs = {index: field for index, field in enumerate(table.fields) if index not in left_out}
    settings = [field.cells for field in inputs.values() if field.kind is Kind.NUMBER]
    return [
        index
        for index, field in inputs.items()
        if field.kind is Kind.TEXT
        and settings
        and len(set(zip(field.cells, *settings, strict=True))) == len(set(field.cells))
    ]
