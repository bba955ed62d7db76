"""Files whose bands run down, with a column for each series.

The bands may recur: in a long table whose other columns tell the series apart, or below
another header.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from hushfit._core.arrays import Flags, Floats
from hushfit._core.columns import Column
from hushfit._core.units import is_unit
from hushfit.acoustics.bands import band_frequency
from hushfit.errors import Parameter, TableError
from hushfit.measurements import headers
from hushfit.measurements.band_cells import (
    FEWEST_BANDS,
    Cell,
    count_bands,
    follows_a_gap,
    limit_flags,
    rated_bands,
    section,
    unmarked,
)
from hushfit.measurements.column_heads import UNIT_OF_BANDS, read_heads
from hushfit.measurements.fields import SURFACE_MASS, field_of, stated_fields
from hushfit.measurements.labels import read_label
from hushfit.measurements.spectra import Spectra, joined
from hushfit.tables import Grid, is_missing, is_number
from hushfit.tables.sheet import column_letters

Groups = dict[tuple[str, ...], list[int]]
"""The rows of each run of bands, by its cells in the columns that tell the runs apart."""


def read_down(grid: Grid, labels: int) -> tuple[Spectra, list[int]]:
    """The series, and the rows around them. `labels` is the column of bands."""
    columns = [column for column in range(len(grid.rows[0])) if column != labels]
    grid = replace(grid, rows=[unmarked(row, columns) for row in grid.rows])
    bands = {cell: band_frequency(cell) for cell in {row[labels] for row in grid.rows}}
    body = [at for at, row in enumerate(grid.rows) if bands[row[labels]]]
    starts, parts = _starts(grid, labels, body), []
    for start, end in pairwise([*starts, len(grid.rows)]):
        rows, first = list(range(start, end)), next(row for row in body if row >= start)
        title = grid.rows[start][labels] if starts[1:] and _is_title(grid.rows[start]) else ""
        if start and all(map(_is_title, grid.rows[start:first])):
            rows.insert(0, body[0] - 1)  # The first table's header serves this one too.
        parts.append(_read_table(section(grid, rows), labels, title, is_alone=not starts[1:]))
    around = [at for at, row in enumerate(grid.rows) if not bands[row[labels]]]
    spectra = joined(parts)
    # A row with a value for each column has become a detail of each.
    return spectra, [row for row in around if _label(grid, row, labels) not in spectra.details]


def _starts(grid: Grid, labels: int, body: Sequence[int]) -> list[int]:
    """The first row of each table. The next begins where words come between recurring bands."""
    starts, seen = [0], {grid.rows[body[0]][labels]}
    for before, row in pairwise(body):
        between = range(before + 1, row)
        words = [at for at in between if not any(map(is_number, grid.rows[at]))]
        if words and grid.rows[row][labels] in seen:
            starts.append(max((at for at in between if follows_a_gap(grid, at)), default=words[0]))
            seen.clear()
        seen.add(grid.rows[row][labels])
    return starts


def _is_title(row: Sequence[str]) -> bool:
    return sum(map(bool, row)) == 1


def _label(grid: Grid, row: int, labels: int) -> str:
    return grid.rows[row][labels].rstrip(": ")


def _read_table(grid: Grid, labels: int, title: str, *, is_alone: bool) -> Spectra:
    columns = [column for column in range(len(grid.rows[0])) if column != labels]
    body = [at for at, row in enumerate(grid.rows) if band_frequency(row[labels])]
    heads = read_heads(grid, labels, body[0])
    names = heads.names
    keys, groups = _groups(grid, labels, body, names)
    others = [at for at in columns if at not in keys]
    numeric = [at for at in others if _holds_values(grid, body, at, labels, names[at])]
    steady = [at for at in others if names[at] and _is_steady(grid, groups, at)]
    # A column that is the same in every band describes the specimen, unless it says otherwise.
    measured = [at for at in numeric if at not in steady or _is_of_bands(heads.headings[at])]
    measured = measured or numeric
    steady = [at for at in steady if at not in measured]
    _check_names(grid, body, heads.headings, measured)
    _check_bands(grid, body, labels, [at for at in others if at not in steady + measured])
    runs = [[(row, labels) for row in rows] for rows in groups.values()]
    frequencies, values, at_limit = _values(grid, runs, measured)
    series = [(key, column) for key in groups for column in measured]
    details = _rows_of_details(grid, labels, [column for _, column in series], heads.rows)
    if heads.specimens:
        details["Specimen"] = [heads.specimens[column] for _, column in series]
    details |= {names[at]: [key[part] for key, _ in series] for part, at in enumerate(keys)}
    details |= {names[at]: [_first(grid, groups[key], at) for key, _ in series] for at in steady}
    skipped = [names[at] for at in others if names[at] and at not in steady + measured]
    naming = [part for part, at in enumerate(keys) if not headers.is_key(names[at])]
    naming = [part for part, at in enumerate(keys) if headers.is_specimen(names[at])] or naming
    titles = []
    for key, column in series:
        specimen = " ".join([title, *(key[part] for part in naming)]).strip()
        own = "" if specimen and len(measured) == 1 else names[column]
        titles.append(f"{specimen} {own}".strip() or Path(grid.source.name).stem)
    return Spectra(
        source=grid.source,
        frequencies_hz=frequencies,
        names=titles,
        values=values,
        at_limit=at_limit,
        details=details,
        naming=(*["Specimen"] * bool(heads.specimens), *(names[keys[part]] for part in naming)),
        places=[
            f"column {column_letters(column)}"
            + ("" if is_alone and not keys else f" from row {grid.row_numbers[groups[key][0]]}")
            for key, column in series
        ],
        headings=[f"{title} {heads.headings[column]}".strip() for _, column in series],
        notices=tuple(f"Left out column {name!r}: it holds no band values." for name in skipped),
    )


def _groups(
    grid: Grid, labels: int, body: Sequence[int], names: Sequence[str]
) -> tuple[list[int], Groups]:
    """The columns that tell recurring bands apart: the usual ones, or else any with words."""
    usual = [at for at, name in enumerate(names) if at != labels and headers.is_key(name)]
    words = [
        at
        for at, name in enumerate(names)
        if name and at not in (labels, *usual) and not is_number(grid.rows[body[0]][at] or "0")
    ]
    alone = [
        at
        for at in usual
        if headers.is_specimen(names[at]) and _is_steady(grid, {(): list(body)}, at)
    ]
    for keys in (alone, *(usual + words[:count] for count in range(len(words) + 1))):
        groups, last = defaultdict(list), ("",) * len(keys)
        for row in body:
            key = tuple(grid.rows[row][at] for at in keys)
            last = key if any(key) else last  # A name may stand in its first row only.
            groups[last].append(row)
        if all(len({grid.rows[at][labels] for at in own}) == len(own) for own in groups.values()):
            break
    return keys, groups


def _is_steady(grid: Grid, groups: Groups, column: int) -> bool:
    said = [{grid.rows[row][column] for row in rows} - {""} for rows in groups.values()]
    return max(map(len, said)) == 1 and any(grid.rows[rows[0]][column] for rows in groups.values())


def _is_of_bands(heading: str) -> bool:
    """Whether a heading names a quantity or decibels, where "T (°C)" and "d (mm)" do not."""
    return bool(read_label(heading).quantity) or "db" in heading.casefold()


def _first(grid: Grid, rows: Sequence[int], column: int) -> str:
    return next(filter(None, (grid.rows[row][column] for row in rows)), "")


def _rows_of_details(
    grid: Grid, labels: int, columns: Sequence[int], heads: Sequence[int]
) -> dict[str, list[str]]:
    details = {}
    for at, row in enumerate(grid.rows):
        label, cells = _label(grid, at, labels), [row[column] for column in columns]
        if not label or at in heads or band_frequency(label) or not any(cells):
            continue
        # "Client: Panel works" is said once, of the whole file.
        is_statement = row[labels].endswith(":") and sum(map(bool, row)) == 2
        if is_statement:
            details[label] = [next(filter(None, cells))] * len(cells)
        elif not (all(map(UNIT_OF_BANDS.fullmatch, cells)) or _is_of_the_test(row, cells)):
            details[label] = cells
    return details


def _is_of_the_test(row: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether a row gives fields of the form once, as "Test area, 1.9, m²" does."""
    stated = stated_fields([row])
    is_once = len(stated) > 1 or sum(bool(cell) and not is_unit(cell) for cell in row) == 2
    is_own = all(cells) and len(set(cells)) == 1 and len(cells) == sum(map(bool, row)) - 1
    return is_once and not is_own and any(field_of(it) != SURFACE_MASS for it in stated)


def _values(
    grid: Grid, groups: Iterable[Sequence[Cell]], columns: Sequence[int]
) -> tuple[tuple[float, ...], Floats, Flags]:
    """The bands, then a row of values and of flags for each group of labels and each column."""
    labelled = [rated_bands(grid, cells) for cells in groups]
    frequencies = tuple(sorted(set().union(*labelled)))
    values = np.full((len(labelled), len(columns), len(frequencies)), np.nan)
    at_limit = np.zeros(values.shape, dtype=bool)
    for group, bands in enumerate(labelled):
        rows, positions = [row for row, _ in bands.values()], list(map(frequencies.index, bands))
        for at, column in enumerate(columns):
            values[group, at, positions] = grid.numbers((row, column) for row in rows)
            at_limit[group, at, positions] = limit_flags(grid.rows[row][column] for row in rows)
    return frequencies, np.concatenate(values), np.concatenate(at_limit)


def _holds_values(grid: Grid, body: Sequence[int], column: int, labels: int, name: str) -> bool:
    cells = [grid.rows[row][column] for row in body]
    filled = [cell for cell in cells if not is_missing(cell)]
    unit = Column(name).unit
    return (
        2 * sum(map(is_number, filled)) >= len(filled) > 0
        and not (is_unit(unit) and not UNIT_OF_BANDS.fullmatch(unit))
        and not (column < labels and _is_running_number(cells))
        and count_bands(cells) < FEWEST_BANDS  # exact centres beside the nominal ones
    )


def _is_running_number(cells: Sequence[str]) -> bool:
    return all(map(str.isdecimal, cells)) and set(np.diff(list(map(float, cells)))) == {1}


def _check_names(
    grid: Grid, body: Sequence[int], names: Sequence[str], measured: list[int]
) -> None:
    """A column without a name may be the decimals of its neighbour, split off at a comma."""
    if not measured:
        raise TableError(
            f"{grid.source.name} lists bands, but no column of numbers beside them. "
            "Enter one value a cell, such as 12.5, and put the unit in the header."
        )
    for column in range(len(names)):
        # A lone spectrum needs no name.
        in_doubt = column > measured[-1] or (column in measured and len(measured) > 1)
        rows = (row for row in body if is_number(grid.rows[row][column]))
        if in_doubt and not names[column] and (row := next(rows, None)) is not None:
            raise TableError(
                f"{grid.place(row, column)}: this column has no name above it (read as "
                f"{grid.source.reading}). Name every column, or give the ",
                Parameter("delimiter"),
                ".",
            )


def _check_bands(grid: Grid, body: Sequence[int], labels: int, columns: Sequence[int]) -> None:
    """Tables side by side each list the bands, and must do so in the same rows."""
    for column in columns:
        if count_bands([grid.rows[row][column] for row in body]) < FEWEST_BANDS:
            continue
        for row in body:
            ours, theirs = (band_frequency(grid.rows[row][at]) for at in (labels, column))
            if theirs and theirs != ours:
                raise TableError(
                    f"{grid.place(row, column)}: {theirs:g} Hz stands beside {ours:g} Hz. Move "
                    "the tables so that each row is one band."
                )
