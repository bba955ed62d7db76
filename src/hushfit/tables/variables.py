"""A described quantity as one column, wherever in a table its values stand."""

from dataclasses import replace

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.tables import vocabulary
from hushfit.tables.cells import Absent, is_blank
from hushfit.tables.description import Blank, Description, InputColumn, Variable
from hushfit.tables.kinds import Kind
from hushfit.tables.matching import match_labels
from hushfit.tables.table import Field, Table


def as_described(table: Table, description: Description) -> Table:
    """A later table, with readings averaged and blanks filled in as the first one's were."""
    fields = list(table.fields)
    variables = (*description.inputs, *description.results)
    pairs = match_labels(description.labels, table, expected_by="the model")
    for at, it in enumerate(variables):
        if set(table.labels).intersection([*it.readings, it.mean]):
            fields.append(field_of(table, it))
            if at in pairs:
                fields[pairs[at]] = fields.pop()
        elif at in pairs:
            own = fields[pairs[at]]
            fields[pairs[at]] = (
                filled_in(own, it.blank) if isinstance(it, InputColumn) else without_failures(own)
            )
    return replace(table, fields=tuple(fields))


def field_of(table: Table, variable: Variable) -> Field:
    """The value that each row states, or else the mean of its readings."""
    sources = [
        table.field(it) for it in (variable.label, variable.mean) if it and it in table.labels
    ]
    if (readings := _readings(table, variable)).size:
        first = next(field for field in table.fields if field.label in variable.readings)
        means = np.ma.masked_invalid(readings).mean(axis=1).filled(np.nan)
        sources.append(replace(first.holding(variable.label, means), heading=first.heading))
    field, *others = sources
    for other in others:
        field = field.or_else(other)
    return replace(field, label=variable.label) if field.label != variable.label else field


def scatter_of(table: Table, variable: Variable) -> tuple[Floats, Integers]:
    """Each row's standard deviation, or NaN, and the number of readings behind it, or 0."""
    readings = np.ma.masked_invalid(_readings(table, variable))
    counts = readings.count(axis=1)
    stated = field_of(table, variable).deviations
    if variable.deviation and variable.deviation in table.labels:
        stated = np.fmax(stated, table.field(variable.deviation).values)
    if counts.max() < 2:
        return stated, counts
    return np.where(counts > 1, readings.std(axis=1, ddof=1).filled(np.nan), stated), counts


def filled_in(field: Field, blank: Blank) -> Field:
    """The column with what its empty cells stand for."""
    if blank == "missing":
        return field
    rows = np.arange(len(field.cells))
    empty = field.missing & [is_blank(it) and not isinstance(it, Absent) for it in field.cells]
    if blank == "zero":
        cell, value = ("none", np.nan) if field.kind is Kind.TEXT else ("0", 0.0)
        cells, values = np.where(empty, cell, field.cells), np.where(empty, value, field.values)
    else:
        begins_file = field.files != np.r_[[None], field.files[:-1]]
        above = np.maximum.accumulate(np.where(empty & ~begins_file, 0, rows))
        cells, values = field.cells[above], field.values[above]
    return replace(field, cells=cells, values=values)


def without_failures(field: Field) -> Field:
    """A word such as "broke" in place of a result is a gap."""
    cells = field.cells.copy()
    for row in np.flatnonzero(np.isnan(field.values) & ~field.missing).tolist():
        if vocabulary.FAILED.occur_in(cells[row]) and not any(map(str.isdigit, cells[row])):
            cells[row] = Absent.because("failed")
    return replace(field, cells=cells)


def _readings(table: Table, variable: Variable) -> Floats:
    columns = [field.numbers() for field in table.fields if field.label in variable.readings]
    return np.reshape(columns, (len(columns), len(table))).T
