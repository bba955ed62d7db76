"""Finding known columns in a table or on the command line, and reading their values."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from hushfit._core.arrays import Flags, Floats
from hushfit._core.columns import Column, find_column, simplified
from hushfit._core.units import units_differ
from hushfit.errors import TableError
from hushfit.tables.cells import (
    MARKS,
    Notation,
    folded,
    is_ambiguous,
    level_positions,
    to_number,
    to_numbers,
)
from hushfit.tables.kinds import words
from hushfit.tables.quantities import share_of
from hushfit.tables.table import Field, Table

Test = Callable[[str, str], bool]


def _same_spelling(known: str, label: str) -> bool:
    return simplified(known) == simplified(label) != ""


def _same_name(known: str, label: str) -> bool:
    return _same_spelling(Column(known).name, Column(label).name)


def _first_words(known: str, label: str) -> bool:
    """`Fine` for `Fine fraction (%)`; not `Density (g/cm³)` for `density_kg_m3`."""
    start = words(label)
    units_can_be_compared = bool(Column(known).unit or not Column(label).unit)
    return bool(start) and words(known)[: len(start)] == start and units_can_be_compared


_SAME_COLUMN: tuple[Test, ...] = (
    str.__eq__,
    lambda known, label: folded(known) == folded(label),
    _same_spelling,
    _same_name,
)


def match_labels(
    known: Sequence[str], table: Table, *, expected_by: str, tests: Sequence[Test] = _SAME_COLUMN
) -> dict[int, int]:
    """Pair positions in `known` with the table's columns, one to one, closest spellings first."""
    pairs: dict[int, int] = {}
    for test in tests:
        free = sorted(set(range(len(table.labels))) - set(pairs.values()))
        found = {
            index: [column for column in free if test(label, table.labels[column])]
            for index, label in enumerate(known)
            if index not in pairs
        }
        for index, columns in found.items():
            rivals = [known[other] for other in found if set(found[other]) & set(columns)]
            if len(columns) > 1 or len(rivals) > 1:
                raise TableError(
                    f"In {table.name}, {_listed(table.labels[column] for column in columns)} "
                    f"could be {_listed(rivals)}. Give each column its own, whole name."
                )
            if columns:
                pairs[index] = columns[0]
                _check_unit(known[index], table.labels[columns[0]], table.name, expected_by)
    return pairs


def read_inputs(table: Table, columns: Sequence[Column]) -> Floats:
    """A model's inputs, found by name: shape (rows, inputs), with NaN for an empty cell."""
    labels = [column.label for column in columns]
    pairs = match_labels(
        labels, table, expected_by="the model", tests=(*_SAME_COLUMN, _first_words)
    )
    if missing := [label for index, label in enumerate(labels) if index not in pairs]:
        raise TableError(
            f"{table.name} has no column {_listed(missing)}, which the model needs. "
            f"Its columns are: {', '.join(map(repr, table.labels))}."
        )
    checked = table.are_specimens
    return np.column_stack(
        [read_field(table.fields[pairs[at]], column, checked) for at, column in enumerate(columns)]
    )


def read_measured(table: Table, target: Column) -> Floats | None:
    """The measured target, NaN where empty, or None if the table has no value of it."""
    pairs = match_labels([target.label], table, expected_by="the model")
    if not pairs or table.fields[pairs[0]].missing.all():
        return None
    return read_field(table.fields[pairs[0]], target, table.are_specimens)


def read_field(field: Field, column: Column, checked: Flags) -> Floats:
    """A column's numbers, or the positions of its levels, with NaN for a gap.

    Anything else is refused in the rows that are `checked`, and is NaN in the others.
    """
    if not column.levels:
        field.take(np.flatnonzero(checked & np.isnan(field.values))).numbers()
        return field.values
    positions = level_positions(column.levels)
    values = np.array([positions.get(folded(cell), math.nan) for cell in field.cells])
    for row in np.flatnonzero(np.isnan(values) & ~field.missing & checked).tolist():
        raise TableError(field.place(row), f": {_unknown_level(field.cells[row], column)}")
    return values


def parse_value(text: str, column: Column) -> float:
    """One typed value: a level's position, or a number. A lone point is a decimal point."""
    text = text.strip()
    if column.levels:
        if (position := level_positions(column.levels).get(folded(text))) is None:
            raise TableError(f"{column.label}: {_unknown_level(text, column)}")
        return position
    number = text.removesuffix(column.unit).strip()
    if number.endswith("%") and column.unit and "%" not in column.unit:
        raise TableError(f"{column.label}: {text!r} is not in {column.unit}.")
    if is_ambiguous(number) and "," in number:
        low, high = sorted((to_number(number, mark) for mark in MARKS), key=abs)
        raise TableError(
            f"{column.label}: {text!r} could be {low:g} or {high:g}. Write {low:g} or {high:g}."
        )
    value = float(to_numbers([number], Notation("."))[0])
    value = share_of(number) if math.isnan(value) and ":" in number else value
    if math.isnan(value):
        raise TableError(f"{column.label}: {text!r} is not a number. Give one, such as 12.5.")
    return value


def parse_assignments(words: Iterable[str], columns: Sequence[Column]) -> dict[int, float]:
    """`NAME=VALUE` words, as values by the position of their column."""
    labels = [column.label for column in columns]
    values: dict[int, float] = {}
    for word in words:
        name, text = _split_assignment(word, labels)
        index = find_column(name, labels, where="the model")
        _check_unit(labels[index], name, repr(word), "the model")
        if index in values:
            raise TableError(f"{labels[index]!r} is given twice. Give one value for it.")
        values[index] = parse_value(text, columns[index])
    return values


def _split_assignment(word: str, labels: Sequence[str]) -> tuple[str, str]:
    """Split at the first equals sign that is not part of a label."""
    whole = [label for label in labels if word.startswith(f"{label}=")]
    name = max(whole, key=len, default=word.partition("=")[0])
    if "=" not in word or not name.strip():
        raise TableError(f"{word!r} is not of the form NAME=VALUE, such as density=900.")
    return name.strip(), word[len(name) + 1 :]


def _check_unit(known: str, label: str, where: str, expected_by: str) -> None:
    if units_differ(Column(known).unit, Column(label).unit):
        raise TableError(
            f"{where} has {label!r}, but {expected_by} has {known!r}. Units are not converted: "
            f"give the values in {Column(known).unit}, and name the column so."
        )


def _unknown_level(text: str, column: Column) -> str:
    return f"{text!r} is not a level that the model knows. Use {_listed(column.levels)}."


def _listed(names: Iterable[str]) -> str:
    return " or ".join(map(repr, names))
