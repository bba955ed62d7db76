"""A table's header, which may be several rows of headings, names and units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from hushfit._core.columns import Column
from hushfit._core.units import is_unit, units_differ
from hushfit.acoustics.bands import band_frequency
from hushfit.errors import Parameter, TableError
from hushfit.tables import vocabulary
from hushfit.tables.cells import folded, is_number, is_word
from hushfit.tables.grid import Grid
from hushfit.tables.quantities import is_quantity

SEARCHED_ROWS = 200
DELIMITER_HINT = ("If the columns were split wrongly, give ", Parameter("delimiter"), ".")
_MOST_ROWS_BELOW = 2
_FEWEST_BANDS = 5
_BRACKETED = re.compile(r"\((.*)\)|\[(.*)\]")
_SAY_NOTHING_ALONE = (
    vocabulary.MEAN,
    vocabulary.DEVIATION,
    vocabulary.MAYBE_DEVIATION,
    vocabulary.OTHER_STATISTIC,
    vocabulary.READING,
)

Row = Sequence[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Header:
    main: int
    """The position in the grid of the row with the most names."""
    end: int
    """The position of the first row below the header."""
    labels: list[str]
    """One for each column of the grid; empty where it has none."""
    headings: list[str]
    """What stands above each label, such as "Results"."""
    numeric: list[int]
    """The columns that mostly hold numbers."""


def find_header(grid: Grid) -> Header:
    numeric = _numeric_columns(grid)
    main = _main_row(grid, numeric)
    end = main + 1
    while end <= main + _MOST_ROWS_BELOW and _continues_header(grid, end, numeric):
        end += 1
    units = [at for at in range(main + 1, end) if _is_unit_row(grid.rows, at, numeric)]
    names = [grid.rows[at] for at in range(main, end) if at not in units]
    *uppers, labels = filter(None, [_row_above(grid, main), *names])
    headings = [""] * len(labels)
    for upper in reversed(uppers):
        headings = list(accumulate(upper, _own_or_left))
        labels = _completed(labels, upper, headings, numeric)
    labels = [" ".join(label.split()) for label in labels]
    for at in units:
        for column, cell in enumerate(grid.rows[at]):
            if column in numeric or is_unit(cell) or _BRACKETED.fullmatch(cell):
                labels[column] = _with_unit(labels[column], cell, grid.place(at, column))
    return Header(
        main=main, end=end, labels=_with_owners(labels), headings=headings, numeric=numeric
    )


def _numeric_columns(grid: Grid) -> list[int]:
    columns = list(zip(*grid.rows[:SEARCHED_ROWS], strict=True))
    counts = [sum(map(is_quantity, column)) for column in columns]
    if not any(counts):
        raise TableError(
            f"{grid.source.name} holds no table of numbers (read as {grid.source.reading}). "
            "It needs a header, and a row for each specimen. ",
            *DELIMITER_HINT,
        )
    least = max(counts) / 2
    return [column for column, count in enumerate(counts) if count >= least]


def _main_row(grid: Grid, numeric: list[int]) -> int:
    """Of the rows above the first row of numbers, the one with the most names."""
    candidates: list[int] = []
    for position, row in enumerate(grid.rows[:SEARCHED_ROWS]):
        cells = [row[column] for column in numeric if row[column]]
        if candidates and 2 * len(cells) > len(numeric) and _are_values(cells):
            break
        if 2 * len(cells) >= len(numeric) and not _is_unit_row(grid.rows, position, numeric):
            candidates.append(position)

    def merit(position: int) -> tuple[int, int]:
        """Among equals, the first row after the last empty line wins."""
        row, above = grid.rows[position], _row_above(grid, position)
        if above and (_bands(row) or not any(map(is_number, row))):
            row = [label or upper for label, upper in zip(row, above, strict=True)]
        return _count_names(row), grid.row_numbers[position] - position

    main = max(candidates, key=merit, default=0)
    if _are_values([grid.rows[main][column] for column in numeric]):
        raise TableError(
            f"{grid.source.name} has no header: {grid.line(main)} already holds numbers. "
            "Add a row that names each column."
        )
    return main


def _are_values(cells: Row) -> bool:
    are_quantities = all(map(is_quantity, filter(is_word, cells)))
    return any(map(is_number, cells)) and are_quantities and not _bands(cells)


def _bands(cells: Row) -> list[float]:
    """The frequencies, if the numbers in a row are the header of a spectrum."""
    bands = [band_frequency(cell) or 0 for cell in cells if is_number(cell)]
    in_order = bands in (sorted(set(bands)), sorted(set(bands), reverse=True))
    return bands if len(bands) >= _FEWEST_BANDS and all(bands) and in_order else []


def _count_names(row: Row) -> int:
    names = {cell for cell in row if is_word(cell) and not is_quantity(cell) and cell[-1] != ":"}
    return len(names) + len(_bands(row))


def _row_above(grid: Grid, position: int) -> Row | None:
    """The upper part of a header. A title, or a setting such as "Operator: Ann", is none."""
    row = grid.rows[position - 1]
    if grid.row_numbers[position - 1] + 1 != grid.row_numbers[position]:
        return None
    filled = [column for column, cell in enumerate(row) if cell]
    is_title = filled == [0] or filled == [0, 1] or any(cell.endswith(":") for cell in row)
    is_title |= filled == [next(at for at, cell in enumerate(grid.rows[position]) if cell)]
    return None if is_title or any(map(is_number, row)) else row


def _continues_header(grid: Grid, position: int, numeric: list[int]) -> bool:
    if position + 1 >= len(grid.rows):
        return False
    row, above = grid.rows[position], grid.rows[position - 1]
    # A label that is merged down over both rows stands in both.
    own = [column for column in numeric if row[column] not in ("", above[column])]
    if _is_unit_row(grid.rows, position, numeric):
        return True
    if len(own) < 2 or any(row[column].startswith("#") for column in range(own[0] + 1)):
        return False
    if all(is_word(row[column]) and not is_quantity(row[column]) for column in own):
        return True
    # Numbers, such as 7 and 28, may divide one name that spans their columns.
    return bool(above[own[0]]) and not any(above[column] for column in own[1:]) and own != numeric


def _is_unit_row(rows: Sequence[Row], position: int, numeric: list[int]) -> bool:
    if not 0 < position < len(rows):
        return False
    row, above = rows[position], rows[position - 1]
    # A label merged down over both rows is no unit, and "1" is the unit of a ratio.
    cells = [row[column] for column in numeric if row[column] != above[column]]
    words = list(filter(is_word, cells))
    units = sum(bool(_BRACKETED.fullmatch(word)) or is_unit(word) for word in words)
    numbers = list(filter(is_number, cells))
    if set(numbers) - {"1"} or len(words) > sum(map(bool, above)):
        return False
    return units > len(numbers) and 2 * units >= len(words)


def _completed(labels: Row, upper: Row, headings: Row, numeric: list[int]) -> list[str]:
    """The labels, with what the row above adds to them."""
    counts = Counter(labels)
    # If no name spans several columns, each is only broken over two rows.
    is_broken = all(upper[column] or not labels[column] for column in numeric)

    def completed(column: int, label: str, heading: str) -> str:
        if not label or folded(label) == folded(heading):
            return upper[column] or label
        is_role = vocabulary.RESULTS_HEADING.occur_in(heading)
        is_role |= vocabulary.INPUTS_HEADING.occur_in(heading)
        if not heading or band_frequency(label) or (column not in numeric and not upper[column]):
            return label
        above, own = Column(heading), Column(label)
        if is_unit(label) or _BRACKETED.fullmatch(label):
            return f"{heading} ({label.strip('()[]')})" if upper[column] else label
        unit = own.unit or (above.unit if is_unit(above.unit) else "")
        is_vague = counts[label] > 1 or _says_nothing_alone(own.name)
        name = f"{above.name} {own.name}" if is_vague or (is_broken and not is_role) else own.name
        return label if (name, unit) == (own.name, own.unit) else Column.labelled(name, unit)

    return [completed(at, *pair) for at, pair in enumerate(zip(labels, headings, strict=True))]


def _with_owners(labels: Row) -> list[str]:
    """Where SD recurs, each belongs to the column before it."""
    counts, owned = Counter(labels), list(labels)
    for at, label in enumerate(labels[1:], start=1):
        name = Column(label).name
        is_scatter = vocabulary.DEVIATION.name(name) or vocabulary.MAYBE_DEVIATION.name(name)
        if counts[label] > 1 and (is_scatter or name == "±"):
            owned[at] = f"{Column(labels[at - 1]).name} {label}"
    return owned


def _says_nothing_alone(name: str) -> bool:
    """Whether a name, such as Mean, Rep 2 or 28 d, needs that of the quantity."""
    stem = " ".join(word for word in vocabulary.words(name) if not word.isdecimal())
    return not stem or is_quantity(name) or any(terms.name(stem) for terms in _SAY_NOTHING_ALONE)


def _with_unit(label: str, cell: str, place: str) -> str:
    unit = cell[1:-1].strip() if _BRACKETED.fullmatch(cell) else cell
    if not label or not is_word(unit) or folded(unit) in (folded(label), "unit", "units"):
        return label
    stated = Column(label).unit
    if is_unit(stated) and units_differ(stated, unit):
        raise TableError(f"{place}: the unit {unit!r} contradicts {label!r}. Keep one of them.")
    return label if stated and not units_differ(stated, unit) else f"{label} ({unit})"


def _own_or_left(left: str, own: str) -> str:
    return own or left
