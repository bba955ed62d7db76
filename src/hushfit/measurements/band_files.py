"""Band values from a user's file, with the bands in columns or in rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from hushfit.acoustics.rating import MAX_DECIBELS
from hushfit.errors import TableError
from hushfit.measurements import headers
from hushfit.measurements.band_cells import FEWEST_BANDS, count_bands, impossible_value
from hushfit.measurements.bands_across import read_across
from hushfit.measurements.bands_down import read_down
from hushfit.measurements.fields import UNITS, field_of, stated_fields
from hushfit.measurements.formats import with_formats
from hushfit.measurements.spectra import Spectra
from hushfit.tables import Grid, ReadOptions, read_grid
from hushfit.tables.grid import DETECT

_SEARCHED_ROWS = 500
_SEARCHED_COLUMNS = 20


def read_spectra(path: str | Path, options: ReadOptions = DETECT) -> Spectra:
    """Read the bands by their labels, skipping totals and keeping limit marks."""
    return spectra_in(with_formats(read_grid(path, options), Path(path)))


def spectra_in(grid: Grid) -> Spectra:
    across, down = _band_counts(grid)
    if max(across + down) < FEWEST_BANDS:
        raise TableError(
            f"{grid.source.name} has no frequency bands (read as {grid.source.reading}). Label "
            "them along one row or down one column, as 100, 125, 160 or 1k, 1.25 kHz."
        )
    if max(across) >= max(down):
        spectra, outside = read_across(grid, across.index(max(across)))
    else:
        spectra, outside = read_down(grid, down.index(max(down)))
    for series, band in np.argwhere(np.abs(spectra.values) > MAX_DECIBELS):
        place = f"{spectra.place(series)}, {spectra.frequencies_hz[band]:g} Hz"
        raise impossible_value(place, spectra.values[series, band])
    return _with_statements(spectra, [grid.rows[row] for row in outside])


def _band_counts(grid: Grid) -> tuple[list[int], list[int]]:
    """Of each row, and of each column."""
    top = grid.rows[:_SEARCHED_ROWS]
    columns = zip(*(row[:_SEARCHED_COLUMNS] for row in top), strict=True)
    return [count_bands(row, in_header=True) for row in top], list(map(count_bands, columns))


def _with_statements(spectra: Spectra, outside: Sequence[Sequence[str]]) -> Spectra:
    """What is said once, above or below the table, holds for each series that is silent on it."""
    details, silent = dict(spectra.details), [""] * len(spectra.names)
    stated = defaultdict(set)
    for row in outside:
        for label, text in stated_fields([row]).items():
            stated[label].add(text)
    for label, (text, *others) in ((label, sorted(texts)) for label, texts in stated.items()):
        if not others:
            details[label] = [own or text for own in details.get(label, silent)]
        elif field_of(label) in UNITS:
            raise TableError(
                f"{spectra.source.name} gives {label!r} as both {text} and {others[0]}. Give each "
                "specimen's beside its values, or put each specimen in a file of its own."
            )
    filled = ([cell for cell in row if cell] for row in outside)
    captions = tuple(cells[-1] for cells in filled if _is_caption(cells))
    return replace(spectra, details=details, captions=captions)


def _is_caption(cells: Sequence[str]) -> bool:
    return len(cells) == 1 or (len(cells) == 2 and headers.is_quantity(cells[0]))
