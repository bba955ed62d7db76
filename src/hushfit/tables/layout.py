"""Finding the table in a grid: its header, its units, and the rows that are not specimens."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from hushfit.acoustics.bands import band_frequency
from hushfit.columns import Column
from hushfit.errors import TableError
from hushfit.tables.cells import folded, is_missing, is_number, is_word
from hushfit.tables.dataset import LeftOut
from hushfit.tables.grid import Grid
from hushfit.tables.units import is_unit, units_differ

_SAMPLE_ROWS = 200
_TOTALS = (
    r"(?:grand |sub-? ?|overall |column )?(?:totals?|sum|means?|averages?|avg|median|summary"
    r"|mittelwert|summe|gesamt|prosjek|ukupno|moyenne|promedio|σ|∑)"
)
_TOTAL = re.compile(rf"{_TOTALS}(?: values?| of .*| ?\(.*\)| ?±.*)?[.:]?", re.IGNORECASE)
# These can also name a mix or a level, so they count only once, and at the foot.
_STATISTIC = re.compile(
    r"(?:min(?:imum)?|max(?:imum)?|range|count|n|cv|variance|s\.?d|st(?:d|andard)?\.? ?dev\w*|std)"
    r"(?: ?\(.*\))?[.:]?",
    re.IGNORECASE,
)
_REMARK = re.compile(r"[#*†]|//|.*:(?:\s|$)|(?:\S+\s+){2}\S")
_BRACKETED = re.compile(r"\((.*)\)|\[(.*)\]")
_DELIMITER_HINT = "If the columns were split wrongly, give the --delimiter."


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    labels: list[str]
    """One for each column of the grid; empty where it has no header."""
    body: list[int]
    """The positions of the grid's rows that are specimens."""
    left_out: tuple[LeftOut, ...]


def find_layout(grid: Grid) -> Layout:
    numeric = _numeric_columns(grid)
    header = _find_header(grid, numeric)
    start = header + 1 + _is_unit_row(grid.rows, header + 1)
    reasons = _rows_to_skip(grid, header, start, numeric)
    body = [row for row in range(start, len(grid.rows)) if row not in reasons]
    if not body:
        raise TableError(f"{grid.source.name} has a header but no rows of specimens below it.")
    _check_lengths(grid, header, body)
    return Layout(
        labels=_labels(grid, header, has_units=start > header + 1),
        body=body,
        left_out=tuple(
            LeftOut(f"{grid.source.name}, row {grid.row_numbers[row]}", reason)
            for row, reason in sorted(reasons.items())
        ),
    )


def _numeric_columns(grid: Grid) -> list[int]:
    sample = grid.rows[:_SAMPLE_ROWS]
    counts = [sum(map(is_number, column)) for column in zip(*sample, strict=True)]
    if not any(counts):
        raise TableError(
            f"{grid.source.name} holds no table of numbers (read as {grid.source.reading}). "
            f"It needs a header, and a row for each specimen. {_DELIMITER_HINT}"
        )
    least = max(counts) / 2
    return [column for column, count in enumerate(counts) if count >= least]


def _find_header(grid: Grid, numeric: list[int]) -> int:
    """Of the rows above the first row of numbers, the one with the most names."""
    candidates: list[int] = []
    for position, row in enumerate(grid.rows[:_SAMPLE_ROWS]):
        cells = [row[column] for column in numeric if row[column]]
        if candidates and any(map(is_number, cells)) and not any(map(is_word, cells)):
            if 2 * len(cells) > len(numeric) and not _are_bands(cells):
                break
        if 2 * len(cells) >= len(numeric) and not _is_unit_row(grid.rows, position):
            candidates.append(position)
    header = max(reversed(candidates), key=lambda row: _count_names(grid.rows[row]), default=0)
    names = [grid.rows[header][column] for column in numeric]
    if not any(map(is_word, names)) and not _are_bands(names):
        raise TableError(
            f"{grid.source.name} has no header: row {grid.row_numbers[header]} already holds "
            "numbers. Add a row that names each column."
        )
    return header


def _are_bands(cells: Sequence[str]) -> bool:
    bands = [band_frequency(cell) or 0 for cell in cells]
    return len(bands) >= 5 and all(bands) and bands == sorted(set(bands))


def _count_names(row: Sequence[str]) -> int:
    return len({cell for cell in row if is_word(cell)}) + sum(
        map(bool, [cell for cell in row if is_number(cell)])
    ) * _are_bands([cell for cell in row if is_number(cell)])


def _is_unit_row(rows: Sequence[Sequence[str]], position: int) -> bool:
    if not 0 < position < len(rows):
        return False
    row, above = rows[position], rows[position - 1]
    cells = [cell for cell, label in zip(row, above, strict=True) if cell not in ("", label)]
    words = [cell for cell in cells if is_word(cell)]
    units = sum(bool(_BRACKETED.fullmatch(word)) or is_unit(word) for word in words)
    return (
        2 * units >= len(words) > 0
        and not any(is_number(cell) and cell != "1" for cell in cells)
        and units > cells.count("1")
        and sum(map(bool, above)) >= len(words)
        and not any(map(is_number, above[:1]))
    )


def _labels(grid: Grid, header: int, *, has_units: bool) -> list[str]:
    labels = list(grid.rows[header])
    if header and grid.row_numbers[header - 1] + 1 == grid.row_numbers[header]:
        above = grid.rows[header - 1]
        if sum(map(bool, above)) > 2:  # The upper half of a header in two rows.
            labels = [label or upper for label, upper in zip(labels, above, strict=True)]
    labels = [" ".join(label.split()) for label in labels]
    if has_units:
        labels = [
            _with_unit(label, cell, grid.place(header + 1, column))
            for column, (label, cell) in enumerate(zip(labels, grid.rows[header + 1], strict=True))
        ]
    return labels


def _with_unit(label: str, cell: str, place: str) -> str:
    unit = cell[1:-1].strip() if _BRACKETED.fullmatch(cell) else cell
    if not label or not is_word(unit) or folded(unit) in (folded(label), "unit", "units"):
        return label
    stated = Column(label).unit
    if is_unit(stated) and units_differ(stated, unit):
        raise TableError(f"{place}: the unit {unit!r} contradicts {label!r}. Keep one of them.")
    return label if stated and not units_differ(stated, unit) else f"{label} ({unit})"


def _rows_to_skip(grid: Grid, header: int, start: int, numeric: list[int]) -> dict[int, str]:
    rows = grid.rows
    headings = {tuple(map(folded, row)) for row in rows[header:start]}
    probe = numeric[-1]
    reasons = {}
    for position in range(start, len(rows)):
        row = rows[position]
        first = row[0] or next(filter(None, row))
        if _TOTAL.fullmatch(first):
            reasons[position] = f"a summary ({first})"
        elif row[probe][:1].isdigit() and row[probe] != rows[header][probe]:
            continue
        elif tuple(map(folded, row)) in headings:
            reasons[position] = "the header again"
        elif is_word(first) and _is_remark(row, first, numeric):
            reasons[position] = "a remark"
    for position in reversed(range(start, len(rows))):
        if position not in reasons:
            column, first = next(pair for pair in enumerate(rows[position]) if pair[1])
            if (
                not _STATISTIC.fullmatch(first)
                or (not reasons
                and column not in numeric
                and len(first) < 2)
            ):
                break
            if sum(row[column] == first for row in rows[start:]) > 1:
                break
            reasons[position] = f"a summary ({first})"
    return reasons


def _is_remark(row: Sequence[str], first: str, numeric: list[int]) -> bool:
    filled = [cell for cell in row if not is_missing(cell)]
    if any(is_number(row[column]) for column in numeric):
        return first.endswith(":") and len(filled) == 2 < len(numeric)
    alone_among_numbers = len(filled) == 1 < len(row) and row.index(first) in numeric
    return alone_among_numbers or (len(row) > 1 and bool(_REMARK.match(first))) or first[0] == "#"


def _check_lengths(grid: Grid, header: int, body: list[int]) -> None:
    """Refuse a row with more cells than the header: its values may be in the wrong columns."""
    width = grid.lengths[header]
    usual = Counter(grid.lengths[row] for row in body).most_common(1)[0][0]
    for row in body:
        length = grid.lengths[row]
        if length > width and (length != usual or any(grid.rows[row][width:])):
            raise TableError(
                f"{grid.source.name}, row {grid.row_numbers[row]} has {length} cells, but the "
                f"header in row {grid.row_numbers[header]} has {width} (read as "
                f"{grid.source.reading}). Name every column, and put quotes around a cell that "
                f"holds the separator. {_DELIMITER_HINT}"
            )
