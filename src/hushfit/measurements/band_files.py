"""Band values from a user's file, with the bands in columns or in rows."""

from pathlib import Path

import numpy as np

from hushfit.acoustics.rating import MAX_DECIBELS
from hushfit.errors import TableError
from hushfit.measurements.band_cells import FEWEST_BANDS, count_bands, impossible_value
from hushfit.measurements.bands_across import read_across
from hushfit.measurements.bands_down import read_down
from hushfit.measurements.spectra import Spectra
from hushfit.tables import ReadOptions, read_grid
from hushfit.tables.grid import DETECT

_SEARCHED_ROWS = 500
_SEARCHED_COLUMNS = 20


def read_spectra(path: str | Path, options: ReadOptions = DETECT) -> Spectra:
    """Read the bands by their labels, skipping totals and keeping limit marks."""
    grid = read_grid(path, options)
    top = grid.rows[:_SEARCHED_ROWS]
    across = list(map(count_bands, top))
    down = list(map(count_bands, zip(*(row[:_SEARCHED_COLUMNS] for row in top), strict=True)))
    if max(across + down) < FEWEST_BANDS:
        raise TableError(
            f"{grid.source.name} has no frequency bands (read as {grid.source.reading}). Label "
            "them along one row or down one column, as 100, 125, 160 or 1k, 1.25 kHz."
        )
    if max(across) >= max(down):
        spectra = read_across(grid, across.index(max(across)))
    else:
        spectra = read_down(grid, down.index(max(down)))
    for series, band in np.argwhere(np.abs(spectra.values) > MAX_DECIBELS):
        place = f"{spectra.place(series)}, {spectra.frequencies_hz[band]:g} Hz"
        raise impossible_value(place, spectra.values[series, band])
    return spectra
