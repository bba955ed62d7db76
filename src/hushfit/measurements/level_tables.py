"""Refusing a table of room levels, whose L1 and L2 would otherwise be rated as R."""

import numpy as np

from hushfit.measurements import headers
from hushfit.measurements.band_cells import FEWEST_BANDS, count_bands
from hushfit.measurements.band_columns import band_positions
from hushfit.measurements.bands_across import series_names
from hushfit.measurements.readings import SEARCHED_SERIES, are_room_levels, not_reduced
from hushfit.tables import Table
from hushfit.tables.kinds import UNLABELLED
from hushfit.tables.table import Field


def refuse_room_levels(table: Table) -> None:
    """The bands may run across or down."""
    top = table.take(np.arange(min(len(table), SEARCHED_SERIES)))
    if bands := band_positions(top):
        names, details = series_names(top)
        values = np.column_stack([top.fields[at].values for at in bands])
    elif any(map(_lists_bands, top.fields)):
        names, details = list(top.labels), {}
        values = np.array([field.values for field in top.fields])
    else:
        return
    if are_room_levels(names, details, values):
        raise not_reduced(table.name, then="use")


def _lists_bands(field: Field) -> bool:
    """Each of them once, and under no other name: 400, 500, 630 may also be densities."""
    cells = field.cells.tolist()
    is_frequency = headers.is_quantity(field.label) or field.label.startswith(UNLABELLED)
    return is_frequency and len(set(cells)) == len(cells) and count_bands(cells) >= FEWEST_BANDS
