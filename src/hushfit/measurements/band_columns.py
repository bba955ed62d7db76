"""The band columns of a table that also holds recipes."""

from dataclasses import dataclass, replace

import numpy as np

from hushfit._core.arrays import Flags, Floats, Integers
from hushfit.acoustics.bands import band_frequency
from hushfit.acoustics.curves import RATED_BANDS_HZ
from hushfit.acoustics.rating import MAX_DECIBELS, Rating, rate
from hushfit.errors import TableError
from hushfit.measurements.band_cells import FEWEST_BANDS, impossible_value, limit_value
from hushfit.tables import Table
from hushfit.tables.cells import Notation, to_numbers
from hushfit.tables.table import Field


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class BandColumns:
    """`values` and `at_limit` have shape (rows, bands), and the bands rise."""

    frequencies_hz: tuple[float, ...]
    values: Floats
    at_limit: Flags

    def rating(self) -> Rating:
        return rate(self.frequencies_hz, self.values)

    def take(self, rows: Integers) -> "BandColumns":
        return replace(self, values=self.values[rows], at_limit=self.at_limit[rows])


def band_positions(table: Table) -> list[int]:
    """The columns of a spectrum from 50 to 5000 Hz, by rising frequency. Often there are none."""
    bands = [(band_frequency(label), at) for at, label in enumerate(table.labels)]
    positions = [at for _, at in sorted(pair for pair in bands if pair[0] in RATED_BANDS_HZ)]
    return positions if len(positions) >= FEWEST_BANDS else []


def read_bands(table: Table) -> BandColumns:
    """A value at the limit of measurement, such as >=45.2, is read as its number and flagged."""
    fields: dict[float, Field] = {}
    for field in (table.fields[at] for at in band_positions(table)):
        band = band_frequency(field.label) or 0
        if fields.setdefault(band, field) is not field:
            raise TableError(
                f"In {table.name}, {fields[band].label!r} and {field.label!r} are both the "
                f"{band:g} Hz band. Keep one of the two."
            )
    values, at_limit = map(np.column_stack, zip(*map(_read, fields.values()), strict=True))
    return BandColumns(frequencies_hz=tuple(fields), values=values, at_limit=at_limit)


def _read(field: Field) -> tuple[Floats, Flags]:
    values, at_limit = field.values.copy(), np.zeros(len(field.values), dtype=np.bool_)
    for row in np.flatnonzero(np.isnan(values) & ~field.missing).tolist():
        if number := limit_value(field.cells[row]):
            values[row], at_limit[row] = to_numbers([number], Notation())[0], True
    for row in np.flatnonzero(np.abs(values) > MAX_DECIBELS).tolist():
        raise impossible_value(field.place(row), values[row])
    return replace(field, values=values).numbers(), at_limit
