"""Finding the table in a grid: its header, its units, and the rows that are not specimens."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from hushfit.acoustics.bands import band_frequency
from hushfit.columns import Column
from hushfit.errors import TableError
from hushfit.tables.cells import folded, is_missing, is_number, is_word
from hushfit.tables.dataset import LeftOut
from hushfit.tables.grid import Grid
from hushfit.tables.units import is_quantity, is_unit, units_differ

_SAMPLE_ROWS = 200
_FEWEST_BANDS = 5
_MEAN = "(?:means?|averages?|avg|mittelwert|durchschnitt|prosjek|srednja vrijednost|moyenne)"
_SUM = "(?:grand |sub-? ?)?(?:totals?|sum|median|summary|summe|gesamt|ukupno|σ|∑)"
# "Mean Rw" is a summary, but "Total replacement" is a mix.
_TOTAL = re.compile(rf"(?:.* )?{_MEAN}\b.*|{_SUM}(?: of .*| ?\(.*\))?[.:]?", re.IGNORECASE)
# These can also name a mix or a level, so they count only once, and at the foot.
_STATISTIC = re.compile(
    r"(?:min(?:imum)?|max(?:imum)?|range|count|n|cv|variance|s\.?d|st(?:d|andard)?\.? ?dev\w*|std"
    r"|ø|x̄|m[eé]dia|promedio|gemiddelde|średnia|overall)"
    r"(?: ?\(.*\))?[.:]?",
    re.IGNORECASE,
)
_BARE_SUMMARY = re.compile(rf"(?:{_MEAN}|{_SUM})[.:]?", re.IGNORECASE)
_REMARK = re.compile(r"[#*†]|//|.*:(?:\s|$)|(?:\S+\s+){2}\S")
_BRACKETED = re.compile(r"\((.*)\)|\[(.*)\]")
_DELIMITER_HINT = "If the columns were split wrongly, give the --delimiter."


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    labels: list[str]
    """One for each column of the grid; empty where it has no header."""
    header_row: int
    """As a spreadsheet counts."""
    body: list[int]
    """The positions of the grid's rows that are specimens."""
    left_out: tuple[LeftOut, ...]


def find_layout(grid: Grid) -> Layout:
    numeric = _numeric_columns(grid)
    header = _find_header(grid, numeric)
    start = header + 1 + _is_unit_row(grid.rows, header + 1, numeric)
    reasons = _rows_to_skip(grid, header, start, numeric)
    body = [row for row in range(start, len(grid.rows)) if row not in reasons]
    if not body:
        raise TableError(f"{grid.source.name} has a header but no rows of specimens below it.")
    _check_lengths(grid, header, body)
    return Layout(
        labels=_labels(grid, header, has_units=start > header + 1),
        header_row=grid.row_numbers[header],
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
        if candidates and 2 * len(cells) > len(numeric) and _are_values(cells):
            break
        if 2 * len(cells) >= len(numeric) and not _is_unit_row(grid.rows, position, numeric):
            candidates.append(position)

    def merit(position: int) -> tuple[int, int]:
        """Among equals, the first row after the last empty line wins."""
        return _count_names(_heading(grid, position)), grid.row_numbers[position] - position

    header = max(candidates, key=merit, default=0)
    if _are_values([grid.rows[header][column] for column in numeric]):
        raise TableError(
            f"{grid.source.name} has no header: row {grid.row_numbers[header]} already holds "
            "numbers. Add a row that names each column."
        )
    return header


def _are_values(cells: Sequence[str]) -> bool:
    return any(map(is_number, cells)) and not any(map(is_word, cells)) and not _bands(cells)


def _bands(cells: Sequence[str]) -> list[float]:
    """The frequencies, if the numbers in a row are the header of a spectrum."""
    bands = [band_frequency(cell) or 0 for cell in cells if is_number(cell)]
    in_order = bands in (sorted(set(bands)), sorted(set(bands), reverse=True))
    return bands if len(bands) >= _FEWEST_BANDS and all(bands) and in_order else []


def _count_names(row: Sequence[str]) -> int:
    names = {cell for cell in row if is_word(cell) and not is_quantity(cell) and cell[-1] != ":"}
    return len(names) + len(_bands(row))


def _is_unit_row(rows: Sequence[Sequence[str]], position: int, numeric: list[int]) -> bool:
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


def _heading(grid: Grid, position: int) -> Sequence[str]:
    """A row, with its blanks filled from above if it is the lower half of a header."""
    row, above = grid.rows[position], grid.rows[position - 1]
    adjacent = grid.row_numbers[position - 1] + 1 == grid.row_numbers[position]
    if not adjacent or sum(map(bool, above)) <= 2 or (any(map(is_number, row)) and not _bands(row)):
        return row
    return [label or upper for label, upper in zip(row, above, strict=True)]


def _labels(grid: Grid, header: int, *, has_units: bool) -> list[str]:
    labels = [" ".join(label.split()) for label in _heading(grid, header)]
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
    last = numeric[-1]
    reasons = {}
    for position, row in enumerate(rows[start:], start):
        first = _first(row)
        if _TOTAL.fullmatch(first):
            reasons[position] = "a summary"
        elif row[last][:1].isdigit() and row[last] != rows[header][last] and first[-1] != ":":
            continue  # Nearly every row is a specimen, and is recognised this cheaply.
        elif tuple(map(folded, row)) in headings:
            reasons[position] = "the header again"
        elif is_word(first) and _is_remark(row, numeric):
            _refuse_second_header(grid, position, numeric)
            reasons[position] = "a remark"
    return reasons | dict.fromkeys(_statistics(rows, start, reasons), "a summary")


def _refuse_second_header(grid: Grid, position: int, numeric: list[int]) -> None:
    """The numbers under other names may be in another order or unit, or be another table."""
    names = {cell for column in numeric if is_word(cell := grid.rows[position][column])}
    below = [row[column] for row in grid.rows[position + 1 : position + 3] for column in numeric]
    if len(names) > max(1, len(numeric) / 2) and any(map(is_number, below)):
        raise TableError(
            f"{grid.source.name}, row {grid.row_numbers[position]} looks like a second header, "
            "and differs from the first. Give both parts the same columns, in the same order and "
            "units, or save each in a file of its own."
        )


def _statistics(rows: Sequence[Sequence[str]], start: int, skipped: Collection[int]) -> list[int]:
    """The rows at the foot that are named Max, SD and the like, or say Mean in any cell."""
    foot = []
    for position in reversed(range(start, len(rows))):
        if position in skipped:
            continue
        name = next(filter(_BARE_SUMMARY.fullmatch, rows[position]), _first(rows[position]))
        is_summary = _STATISTIC.fullmatch(name) or _BARE_SUMMARY.fullmatch(name)
        if not is_summary or sum(_bears(row, name) for row in rows[start:]) > 1:
            break
        foot.append(position)
    # After specimens A to M, N is a specimen too.
    is_fourteenth = len(foot) == 1 and _first(rows[foot[0]]) in "Nn" and foot[0] - 1 not in skipped
    return [] if is_fourteenth else foot


def _bears(row: Sequence[str], name: str) -> bool:
    return name in row if _BARE_SUMMARY.fullmatch(name) else _first(row) == name


def _first(row: Sequence[str]) -> str:
    return row[0] or next(filter(None, row))


def _is_remark(row: Sequence[str], numeric: list[int]) -> bool:
    first = _first(row)
    filled = sum(map(bool, row))
    if any(is_number(row[column]) for column in numeric):
        return first.endswith(":") and filled == 2 < len(row)
    alone_among_numbers = filled == 1 < len(row) and row.index(first) in numeric
    # A row with "n/a" in it is a specimen, however long its name.
    return alone_among_numbers or (
        bool(_REMARK.match(first)) and not any(map(is_missing, filter(None, row)))
    )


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
