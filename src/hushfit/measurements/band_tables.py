"""The tables of a fit, of which one may hold spectra whose bands run down."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from hushfit import tables
from hushfit.acoustics.bands import band_frequency
from hushfit.acoustics.curves import RW_OCTAVES
from hushfit.errors import TableError
from hushfit.measurements import headers
from hushfit.measurements.band_files import spectra_in
from hushfit.measurements.contents import holds_room_levels, not_reduced, only_r
from hushfit.measurements.spectra import Spectra
from hushfit.tables import Grid, ReadOptions, Table, is_number
from hushfit.tables.cells import Stored, plain
from hushfit.tables.grid import DETECT

_SEARCHED_ROWS, _SEARCHED_COLUMNS = 100, 20
# Fewer columns beside a frequency are more likely the inputs and result of an ordinary table.
_FEWEST_SPECIMENS = 6


def read_tables(
    paths: Iterable[str | Path],
    options: ReadOptions | Sequence[ReadOptions] = DETECT,
    *,
    spectrum: bool = False,
) -> Table:
    """As `hushfit.tables` reads them, but with a row for each spectrum of R.

    A long table of frequency and R can be fitted as it stands. So it is taken for spectra only
    beside another table, or if a model of the `spectrum` is wanted.
    """
    paths = list(paths)
    turn = partial(_with_bands_across, are_expected=spectrum or len(paths) > 1)
    return tables.read_tables(paths, options, turn=turn)


def _with_bands_across(grid: Grid, *, are_expected: bool) -> Grid | None:
    if not _lists_bands(grid):
        return None
    try:
        spectra = spectra_in(grid)
    except TableError:
        if are_expected and _lists_bands(grid, once=True):
            raise
        return None
    if holds_room_levels(spectra):
        raise not_reduced(grid.source.name, then="use")
    if _lists_bands(grid, once=True):
        is_meant = are_expected or len(spectra.names) >= _FEWEST_SPECIMENS
    else:
        is_meant = are_expected and bool(spectra.naming)
    return _as_grid(grid, only_r(spectra, as_given=True)) if is_meant else None


def _lists_bands(grid: Grid, *, once: bool = False) -> bool:
    """Those of Rw, under no other name than frequency: 400, 500, 630 may also be densities."""
    for cells in zip(*(row[:_SEARCHED_COLUMNS] for row in grid.rows[:_SEARCHED_ROWS]), strict=True):
        bands = list(filter(None, map(band_frequency, cells)))
        if set(bands) >= set(RW_OCTAVES.bands_hz):
            above = cells[: next(at for at, cell in enumerate(cells) if band_frequency(cell))]
            is_named = any(map(headers.is_frequency, above)) or not any(above[-1:])
            is_named |= not all(map(is_number, filter(band_frequency, cells)))
            return is_named and not (once and len(set(bands)) < len(bands))
    return False


def _as_grid(grid: Grid, spectra: Spectra) -> Grid:
    details = spectra.other_details
    header = ("Specimen", *details, *(f"{band:g} Hz" for band in spectra.frequencies_hz))
    cells = np.vectorize(_cell, otypes=[object])(spectra.values, spectra.at_limit)
    rows = [header, *zip(spectra.names, *details.values(), *cells.T, strict=True)]
    return replace(
        grid,
        source=replace(grid.source, reading=f"{grid.source.reading}, bands down"),
        rows=rows,
        row_numbers=range(1, len(rows) + 1),
        lengths=[len(header)] * len(rows),
        hidden_rows=frozenset(),
        hidden_columns=frozenset(),
        is_transposed=True,
    )


def _cell(value: float, at_limit: bool) -> str:
    if np.isnan(value):
        return ""
    return f">={plain(float(value))}" if at_limit else Stored(plain(float(value)))
