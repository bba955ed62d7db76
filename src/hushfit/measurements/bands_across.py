"""Files whose bands run across, with a row for each series.

The bands may recur: to the right, under the name of another quantity, or below another title.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from hushfit._core.columns import Column
from hushfit._core.units import is_unit
from hushfit.acoustics.bands import band_frequency
from hushfit.errors import TableError
from hushfit.measurements.band_cells import (
    FEWEST_BANDS,
    band_label,
    count_bands,
    follows_a_gap,
    limit_flags,
    limit_value,
    rated_bands,
    section,
    unmarked,
)
from hushfit.measurements.fields import stated_fields
from hushfit.measurements.labels import read_label
from hushfit.measurements.spectra import Spectra, joined
from hushfit.tables import Grid, Table, is_number, to_table
from hushfit.tables.cells import folded, is_word
from hushfit.tables.kinds import Kind

_SURELY_A_SPECTRUM = 8
_MEAN = re.compile(r" (?=mean|average|avg|mittelwert|durchschnitt|prosjek|moyenne)", re.IGNORECASE)


def read_across(grid: Grid, first: int) -> tuple[Spectra, list[int]]:
    """The series, and the rows around them. `first` is the first row of bands."""
    columns = [at for at, cell in enumerate(grid.rows[first]) if band_label(cell)[1]]
    starts = _header_rows(grid, first, columns)
    parts, outside = [], list(range(first))
    for (header, end), title in zip(pairwise(starts), _titles(grid, starts[:-1]), strict=True):
        below = _end_of_spectra(grid, header, end, columns)
        outside += range(below, end)
        blocks = _blocks(grid, header)
        for heading, own in blocks.items():
            others = {at for block in blocks.values() for at in block}.difference(own)
            heading = f"{title} {heading}".strip()
            parts.append(_read_block(grid, range(header, below), own, others, heading))
        parts[-len(blocks) :] = _with_details(parts[-len(blocks) :], grid, range(below, end))
    return joined(parts), outside


def series_names(table: Table) -> tuple[list[str], dict[str, list[str]]]:
    """Each row's name, or "" if it has none, and by label the columns that are not bands."""
    others = [at for at, label in enumerate(table.labels) if not band_frequency(Column(label).name)]
    texts = (at for at in others if table.fields[at].kind is Kind.TEXT)
    naming = table.specimen_column if table.specimen_column in others else next(texts, None)
    names = [""] * len(table) if naming is None else table.fields[naming].cells.tolist()
    return names, {table.labels[at]: names if at == naming else _texts(table, at) for at in others}


def _texts(table: Table, column: int) -> list[str]:
    """With decimal points, but with their percent signs."""
    pairs = zip(table.fields[column].cells, table.texts(column), strict=True)
    return [cell if cell.endswith("%") and "," not in cell else text for cell, text in pairs]


def _header_rows(grid: Grid, first: int, columns: Sequence[int]) -> list[int]:
    """Where each table starts, and then where the last one ends."""
    rows, probe = grid.rows, columns[len(columns) // 2]
    label = folded(rows[first][probe])
    again = [
        at
        for at in range(first + 1, len(rows))
        if folded(rows[at][probe]) == label
        and count_bands(rows[at], in_header=True) >= FEWEST_BANDS
    ]
    # Without titles, it is one table whose header is repeated, as on each printed page.
    return [first, *(again if any(_titles(grid, [first, *again])) else ()), len(rows)]


def _titles(grid: Grid, headers: Sequence[int]) -> list[str]:
    """What tells several tables apart: the line above each, or else its header's first cell."""
    above = [_line(grid, header - 1) for header in headers]
    corners = [grid.rows[header][0] for header in headers]
    return next((texts for texts in (above, corners) if len(set(texts)) > 1), [""] * len(headers))


def _line(grid: Grid, row: int) -> str:
    """The text of a row that holds little else."""
    cells = [cell for cell in grid.rows[row] if cell] if row >= 0 else []
    return " ".join(cells) if len(cells) <= 2 and not any(map(is_number, cells)) else ""


def _end_of_spectra(grid: Grid, header: int, end: int, columns: Sequence[int]) -> int:
    """The first row of whatever follows the spectra: a block of details, or an analyser's own."""
    rows, enough = grid.rows, min(_SURELY_A_SPECTRUM, len(columns) // 2 + 1)
    for last in reversed(range(header, end)):
        cells = [rows[last][at] for at in columns]
        # Details fill the first few columns, and a spectrum reaches farther.
        numbers = [bool(is_number(cell) or limit_value(cell)) for cell in cells]
        if last == header or (sum(numbers) >= FEWEST_BANDS and any(numbers[enough:])):
            break
    for row in range(last + 1, end):
        words = [cell for at in columns if is_word(cell := rows[row][at]) and not is_unit(cell)]
        is_apart = follows_a_gap(grid, row) or rows[row][0].startswith("#")
        is_title = row == end - 1 and end < len(rows)
        if is_apart or is_title or len(words) > 1 or stated_fields([rows[row]]):
            return row if last > header else end
    return end


def _blocks(grid: Grid, header: int) -> dict[str, list[int]]:
    """The columns of each run of bands, by what their labels or the row above say of it."""
    labels = {at: band_label(cell) for at, cell in enumerate(grid.rows[header])}
    columns = [at for at, (_, band) in labels.items() if band]
    has_above = header and not follows_a_gap(grid, header)
    above = grid.rows[header - 1] if has_above else [""] * len(labels)
    runs: list[list[int]] = [[]]
    for at in columns:
        if labels[at] in (labels[earlier] for earlier in runs[-1]):
            runs.append([])
        runs[-1].append(at)
    blocks = defaultdict(list)
    for run in runs:
        # A heading may stand over the middle of its bands, or over the cell before them.
        before = [run[0] - 1] * (run[0] > 0 and run[0] - 1 not in columns and len(runs) > 1)
        heading = next((above[at] for at in (*run, *before) if is_word(above[at])), "")
        for at in run:
            upper = above[at] if all(is_word(above[it]) for it in run) else heading
            upper = upper if len(runs) > 1 or read_label(upper).quantity else ""
            blocks[f"{upper} {labels[at][0]}".strip()].append(at)
    # "Density 800" is no band.
    return {text: own for text, own in blocks.items() if len(own) >= FEWEST_BANDS} or {"": columns}


def _read_block(
    grid: Grid, rows: range, columns: Sequence[int], others: set[int], heading: str
) -> Spectra:
    header = rows[0]
    cells = rated_bands(grid, ((header, column) for column in columns))
    labels = {column: f"{band:g} Hz" for band, (_, column) in cells.items()}
    table = to_table(_as_table(grid, rows, labels, others.union(columns).difference(labels)))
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
        naming=tuple(label for label, cells in details.items() if cells is names),
        places=places,
        headings=[heading] * len(table),
        notices=tuple(f"Left out {row.what}: {row.reason}." for row in table.rows_left_out),
    )


def _as_table(grid: Grid, rows: range, labels: dict[int, str], unwanted: set[int]) -> Grid:
    """An ordinary table: words for the bands, plain numbers, and no other bands."""
    header = rows[0]
    is_lower_half = header and not follows_a_gap(grid, header) and _line(grid, header - 1) == ""
    upper = grid.rows[header - 1] if header else grid.rows[header]
    names = [
        labels.get(at) or cell or (upper[at] if is_lower_half or at < min(labels) else "")
        for at, cell in enumerate(grid.rows[header])
    ]

    def tidied(row: Sequence[str]) -> Sequence[str]:
        # "L2 average" is a measurement, and no summary of the rows above.
        if _MEAN.search(row[0]) and read_label(row[0]).quantity:
            row = [_MEAN.sub("_", row[0]), *row[1:]]
        if unwanted:
            row = ["" if at in unwanted else cell for at, cell in enumerate(row)]
        return unmarked(row, labels)

    body = (
        tidied(row) if row != grid.rows[header] else () for row in grid.rows[header + 1 : rows.stop]
    )
    table = replace(section(grid, rows), rows=[tidied(names), *body])
    return section(table, [at for at, row in enumerate(table.rows) if any(row)])


def _with_details(parts: Sequence[Spectra], grid: Grid, rows: range) -> Iterator[Spectra]:
    """A block below the spectra gives its columns to the specimens that it names."""
    block = [grid.rows[row] for row in rows]
    for part in parts:
        names = list(map(folded, part.names)) if block else []
        by_name = {folded(row[0]): row for row in block[1:] if folded(row[0]) in names}
        details, notices = dict(part.details), part.notices
        if by_name:
            header = block[min(map(block.index, by_name.values())) - 1]
            for at, label in enumerate(header):
                if at and label and label not in details:
                    details[label] = [by_name[it][at] if it in by_name else "" for it in names]
        elif unused := [row for row in rows if _is_unused(grid.rows[row])]:
            first, last = (grid.row_numbers[row] for row in (unused[0], unused[-1]))
            span = f"rows {first}–{last}" if last > first else f"row {first}"
            notices += (f"Left out {span}: details below the spectra.",)
        yield replace(part, details=details, notices=notices)


def _is_unused(row: Sequence[str]) -> bool:
    return sum(map(bool, row)) > 1 and not stated_fields([row])
