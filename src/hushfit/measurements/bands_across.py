"""Files whose bands run across, with a row for each series."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hushfit.acoustics.bands import band_frequency
from hushfit.columns import Column
from hushfit.errors import TableError
from hushfit.measurements.band_cells import limit_flags, rated_bands, unmarked
from hushfit.measurements.spectra import Spectra
from hushfit.tables import Grid, Table, to_table
from hushfit.tables.cells import folded
from hushfit.tables.kinds import Kind


def read_across(grid: Grid, header: int) -> Spectra:
    cells = rated_bands(grid, ((header, column) for column in range(len(grid.rows[0]))))
    labels = {column: f"{band:g} Hz" for band, (_, column) in cells.items()}
    table = to_table(_from_header(grid, header, labels))
    by_name = {Column(field.label).name: field for field in table.fields}
    if not by_name.keys() >= set(labels.values()):
        raise TableError(
            f"{grid.source.name}: the bands in row {grid.row_numbers[header]} are not the header "
            "of the numbers. Put one row for each spectrum directly below them."
        )
    bands = [by_name[label] for label in labels.values()]
    names, details = series_names(table)
    places = [table.row_name(position) for position in range(len(table))]
    return Spectra(
        source=grid.source,
        frequencies_hz=tuple(cells),
        names=[name or place for name, place in zip(names, places, strict=True)],
        values=np.column_stack([field.numbers() for field in bands]),
        at_limit=np.column_stack([limit_flags(field.cells) for field in bands]),
        details=details,
        places=places,
        notices=tuple(f"Left out {row.what}: {row.reason}." for row in table.rows_left_out),
    )


def series_names(table: Table) -> tuple[list[str], dict[str, list[str]]]:
    """Each row's name, or "" if it has none, and by label the columns that are not bands."""
    others = [at for at, label in enumerate(table.labels) if not band_frequency(Column(label).name)]
    texts = (at for at in others if table.fields[at].kind is Kind.TEXT)
    naming = table.specimen_column if table.specimen_column in others else next(texts, None)
    names = [""] * len(table) if naming is None else table.fields[naming].cells.tolist()
    return names, {table.labels[at]: names if at == naming else table.texts(at) for at in others}


def _from_header(grid: Grid, header: int, labels: dict[int, str]) -> Grid:
    """An ordinary table: words for the bands, wherever the header recurs, and plain numbers."""
    typed = {column: folded(grid.rows[header][column]) for column in labels}

    def tidied(row: Sequence[str]) -> Sequence[str]:
        if all(folded(row[column]) == label for column, label in typed.items()):
            return [labels.get(column, cell) for column, cell in enumerate(row)]
        return unmarked(row, labels)

    # The row above may be the upper half of the header. Any before it are an analyser's
    # settings, and so is a "#" section after the last values.
    top, end = max(header - 1, 0), len(grid.rows)
    for at in reversed(range(header + 1, end)):
        if any(grid.rows[at][column] for column in labels):
            break
        end = at if grid.rows[at][0].startswith("#") else end
    return replace(
        grid,
        rows=list(map(tidied, grid.rows[top:end])),
        row_numbers=grid.row_numbers[top:end],
        lengths=grid.lengths[top:end],
    )
