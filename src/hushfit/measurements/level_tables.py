"""Refusing a table whose bands hold something other than R, which would otherwise be rated."""

from collections.abc import Collection

import numpy as np

from hushfit.acoustics.bands import band_frequency
from hushfit.errors import TableError
from hushfit.measurements.band_cells import band_label
from hushfit.measurements.band_columns import band_positions
from hushfit.measurements.bands_across import series_names
from hushfit.measurements.contents import holds_room_levels, not_reduced, refuse_all_but_r
from hushfit.measurements.slips import mistakes
from hushfit.measurements.spectra import Spectra
from hushfit.tables import Table
from hushfit.tables.slips import how_to_confirm

_SEARCHED_ROWS = 100


def refuse_room_levels(table: Table) -> None:
    top = table.take(np.arange(min(len(table), _SEARCHED_ROWS)))
    if band_positions(top) and holds_room_levels(_spectra(top)):
        raise not_reduced(table.name, then="use")


def refuse_mistaken_bands(table: Table, confirmed: Collection[str]) -> None:
    """Before a model is fitted to their rating. The user vouches for the `confirmed` columns."""
    spectra = _spectra(table)
    labels = [table.labels[at] for at in band_positions(table)]
    if set(labels).isdisjoint(confirmed):
        refuse_all_but_r(spectra, how_to_confirm(labels[0]))
    for series, band, mistake in mistakes(spectra):
        if labels[band] not in confirmed:
            raise TableError(
                f"{table.name}, {spectra.cited(series)}: {mistake}. Correct it, or leave the cell "
                "empty if it was not measured. ",
                *how_to_confirm(labels[band]),
            )


def _spectra(table: Table) -> Spectra:
    """The rows that have any band."""
    fields = [table.fields[at] for at in band_positions(table)]
    values = np.column_stack([field.values for field in fields])
    names, details = series_names(table)
    places = [table.row_name(row) for row in range(len(table))]
    return Spectra(
        source=table.source,
        frequencies_hz=tuple(band_frequency(field.label) or 0 for field in fields),
        names=[name or place for name, place in zip(names, places, strict=True)],
        values=values,
        at_limit=np.zeros(values.shape, dtype=np.bool_),
        details=details,
        places=places,
        headings=[band_label(fields[0].label)[0]] * len(table),
        notices=(),
    ).take(np.flatnonzero(~np.isnan(values).all(axis=1)).tolist())
