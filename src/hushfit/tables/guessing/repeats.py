"""Columns that belong to one quantity: its repeated readings, their mean and their scatter."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, count, takewhile

import numpy as np

from hushfit._core.arrays import Floats, sample_rows
from hushfit._core.columns import Column
from hushfit._core.units import units_differ
from hushfit.tables import vocabulary
from hushfit.tables.description import Variable
from hushfit.tables.kinds import UNLABELLED, Kind
from hushfit.tables.summaries import SPREADS, Statistic, equals
from hushfit.tables.table import Field, Table

_MOST_READINGS = 30
_SAMPLE_ROWS = 100
_SERIAL = re.compile(r"\d+|(?<![^\W_])(?:[IVX]{1,4}|[A-Fa-f])(?![^\W_])")
_FIRST_SERIALS = ("1", "01", "I", "A", "a")
_ORDER_STATISTICS = (np.min, np.max, np.median, np.ptp)


def find_variables(
    fields: Sequence[Field], named: Collection[str]
) -> tuple[list[Variable], dict[str, str]]:
    """The quantities in these columns, and why any other is left out.

    A column that the user has `named` stays a quantity of its own.
    """
    variables: list[Variable] = []
    unused: dict[str, str] = {}
    rest = list(fields)
    while rest:
        readings = _leading_readings(rest)
        field, rest = rest[0], rest[max(len(readings), 1) :]
        if own := [reading for reading in readings if reading.label in named]:
            variables += map(_alone, own)
            others = (reading for reading in readings if reading not in own)
            unused |= {it.label: f"another reading of {own[0].label}" for it in others}
        elif readings:
            before = [it for it in fields if variables and it.label == variables[-1].label]
            mean = next((it for it in (*before, *rest[:3]) if _states(it, readings, np.mean)), None)
            if mean:
                variables = [it for it in variables if it.label != mean.label]
                rest = [it for it in rest if it is not mean]
            variable = _of_readings(readings, mean, named, [it.label for it in fields])
            while rest and rest[0].label not in named and _is_statistic(rest[0], readings):
                unused[rest.pop(0).label] = f"a statistic of the readings of {variable.label}"
            variables.append(variable)
        elif field.label in named or not _is_named_as_scatter(field):
            variables.append(_alone(field))
        elif variables and not variables[-1].deviation and is_standard_deviation(field):
            variables[-1] = replace(variables[-1], deviation=field.label)
        else:
            unused[field.label] = "the scatter of a result"
    return variables, unused


def with_numbered_readings(table: Table) -> Table:
    """Readings under one label, repeated or spanning their columns, each get their own."""
    runs: list[list[Field]] = []
    for field in table.fields:
        if runs and (field.label == runs[-1][0].label or field.label.startswith(UNLABELLED)):
            runs[-1].append(field)
        else:
            runs.append([field])
    for run in runs:
        if 1 < len(run) <= _MOST_READINGS and _agree(run, least=0.25):
            first = Column(run[0].label)
            labels = (Column.labelled(f"{first.name} {k}", first.unit) for k in count(1))
            run[:] = (replace(it, label=label) for it, label in zip(run, labels, strict=False))
    return replace(table, fields=tuple(chain.from_iterable(runs)))


def _alone(field: Field) -> Variable:
    return Variable(column=Column(field.label), form=field.form)


def _leading_readings(fields: Sequence[Field]) -> list[Field]:
    """The first columns, if they are readings of one quantity. Otherwise none."""
    unit = Column(fields[0].label).unit

    def is_alike(field: Field) -> bool:
        is_statistic = _is_named(field, vocabulary.MEAN) or _is_named(field, vocabulary.DEVIATION)
        is_same_kind = field.kind is Kind.NUMBER and not units_differ(
            unit, Column(field.label).unit
        )
        return is_same_kind and not is_statistic

    alike = list(takewhile(is_alike, fields[:_MOST_READINGS]))
    serial = list(takewhile(lambda it: _continues(alike[0], it), alike))
    first = _SERIAL.findall(serial[0].label) if serial else []
    is_series = any(mark in _FIRST_SERIALS for mark in first)
    if len(serial) > 1 and is_series and _agree(serial, least=0.25 if _stem(serial)[1:] else 0.6):
        return serial
    # Under other names, such as Left, Centre and Right, only the numbers can tell. A numbered
    # series further right is a quantity of its own, however well it agrees with these.
    joined = [False, *map(_continues, alike, alike[1:]), False]
    end = next((at for at in range(1, len(alike)) if joined[at + 1] > joined[at]), len(alike))
    for size in range(end, 1, -1):
        has_mean = any(_states(it, alike[:size], np.mean) for it in fields[size : size + 1])
        is_own_mean = _states(alike[size - 1], alike[: size - 1], np.mean)
        if (size > 2 or has_mean) and not is_own_mean and _agree(alike[:size], least=0.8):
            return alike[:size]
    return []


def _continues(first: Field, field: Field) -> bool:
    """Whether the labels differ only by a serial number."""
    stems = (_SERIAL.sub("", Column(it.label).name).casefold().strip() for it in (first, field))
    return len(set(stems)) == 1


def _rows_of(fields: Sequence[Field]) -> Floats:
    rows = sample_rows(len(fields[0].values), _SAMPLE_ROWS)
    return np.column_stack([field.values[rows] for field in fields])


@np.errstate(all="ignore")
def _agree(fields: Sequence[Field], *, least: float) -> bool:
    """Whether they rise and fall together, by their intraclass correlation, with no offset."""
    values = np.ma.masked_invalid(_rows_of(fields))
    values = values[values.count(axis=1) > 1]
    if len(values) < 3 or values.count(axis=0).min() == 0:
        return False
    deviations = values - values.mean(axis=1, keepdims=True)
    within = (deviations**2).sum() / (values.count() - len(values))
    offsets = np.abs(deviations.mean(axis=0)) / np.sqrt(within)
    has_offset = np.any(offsets > np.maximum(3 / np.sqrt(values.count(axis=0)), 0.3))
    seldom_repeats = len(np.unique(values.compressed())) > min(7, values.count() / 3)
    return bool(
        0 < within <= (1 - least) * values.var(ddof=1) and seldom_repeats and not has_offset
    )


def _states(field: Field, readings: Sequence[Field], *statistics: Statistic) -> bool:
    """Whether in most rows it is one of these statistics of the readings."""
    if field.kind is not Kind.NUMBER or len(readings) < 2:
        return False
    rows = [row for row in _rows_of([field, *readings]) if np.isfinite(row[0])][:20]
    return any(
        sum(equals(row[0], row[1:], statistic) for row in rows) > 0.7 * len(rows)
        for statistic in statistics
    )


def _is_statistic(field: Field, readings: Sequence[Field]) -> bool:
    kinds = (vocabulary.DEVIATION, vocabulary.MAYBE_DEVIATION, vocabulary.OTHER_STATISTIC)
    is_named = any(terms.name(Column(field.label).name) for terms in (*kinds, vocabulary.MEAN))
    return is_named or _states(field, readings, *SPREADS, *_ORDER_STATISTICS)


def _stem(readings: Sequence[Field]) -> str:
    """The words that their names share, less any that only say "reading"."""
    names = [Column(it.label).name for it in readings]
    parts = [re.split(r"[\s_]+", _SERIAL.sub(" ", name).strip()) for name in names]
    shared = (word for word in parts[0] if all(word in part for part in parts))
    own = (word for word in shared if not vocabulary.READING.name(word))
    return " ".join(own).strip(" #-–,.:")


def _of_readings(
    readings: Sequence[Field], mean: Field | None, named: Collection[str], taken: Sequence[str]
) -> Variable:
    labels = tuple(field.label for field in readings)
    stem, unit = _stem(readings), Column(labels[0]).unit
    label = Column.labelled(stem, unit)
    if not stem or label in taken or (mean and mean.label in named):
        spelt_out = f"Mean of {Column(labels[0]).name} to {Column(labels[-1]).name}"
        label = mean.label if mean else Column.labelled(spelt_out, unit)
    return Variable(
        column=Column(label),
        form=readings[0].form,
        readings=labels,
        mean=mean.label if mean and mean.label != label else None,
    )


def _is_named(field: Field, terms: vocabulary.Terms) -> bool:
    return terms.occur_in(field.label)


def _is_named_as_scatter(field: Field) -> bool:
    return field.kind is Kind.NUMBER and _is_named(field, vocabulary.DEVIATION)


def is_standard_deviation(field: Field) -> bool:
    """Not a variance, a share of the mean, or the error of the mean."""
    return not vocabulary.NO_STANDARD_DEVIATION.occur_in(field.label)
