"""Finding the table in a grid, among its titles, remarks and other blocks of cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hushfit._core.columns import Column, simplified
from hushfit.errors import TableError
from hushfit.tables.cells import folded, is_missing, is_number, is_word
from hushfit.tables.grid import Grid
from hushfit.tables.header import DELIMITER_HINT, SEARCHED_ROWS, Header, find_header
from hushfit.tables.quantities import is_quantity

APART = "a block of cells that stands apart"
_MOST_BLOCKS = 20
_REMARK = re.compile(r"[#*†]|//|.*:(?:\s|$)|(?:\S+\s+){2}\S")


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    header: Header
    body: list[int]
    """The positions of the grid's rows that are specimens, or summaries of them."""
    skipped: dict[int, str]
    """Why each other row below the header is not."""


def find_layout(grid: Grid) -> Layout:
    """Where empty rows divide blocks with headers of their own, the largest is the table."""
    starts = [0, *_further_blocks(grid)]
    blocks = list(map(range, starts, [*starts[1:], len(grid.rows)]))
    block = max(blocks, key=lambda rows: _count_numbers(grid, rows))
    own = replace(
        grid,
        rows=grid.rows[block.start : block.stop],
        row_numbers=grid.row_numbers[block.start : block.stop],
    )
    header = find_header(own)
    header = replace(header, main=header.main + block.start, end=header.end + block.start)
    skipped = _rows_to_skip(grid, header, block.stop)
    body = [row for row in range(header.end, block.stop) if row not in skipped]
    if not body:
        raise TableError(f"{grid.source.name} has a header but no rows of specimens below it.")
    _check_lengths(grid, header.main, body)
    skipped |= dict.fromkeys(range(block.stop, len(grid.rows)), APART)
    return Layout(header=header, body=body, skipped=skipped)


def _further_blocks(grid: Grid) -> list[int]:
    """Where blocks begin that follow an empty row, and are no more of the table above."""
    rows, numbers = grid.rows, grid.row_numbers
    starts: list[int] = []
    header: Sequence[str] = ()
    has_numbers = False
    for position, row in enumerate(rows):
        if has_numbers and numbers[position] == numbers[position - 1] + 1:
            continue
        if any(map(is_quantity, row)):
            has_numbers = bool(header)
        elif not has_numbers:
            header = max(row, header, key=_count_filled)
        elif len(starts) < _MOST_BLOCKS and _heads_another_block(grid, position, header):
            starts.append(position)
            header, has_numbers = row, False
    return starts


def _heads_another_block(grid: Grid, position: int, header: Sequence[str]) -> bool:
    """A caption, such as "Series 2", may be followed by the same header or by more specimens."""
    below = grid.rows[position : position + 3]
    top = next((row for row in below if _count_filled(row) > 1), None)
    if top is None or not any(is_quantity(cell) for row in below for cell in row):
        return False
    if any(map(is_quantity, top)):
        return _count_filled(top) == 2 < _count_filled(header) - 1 and not re.search(r"\d", top[0])
    names, known = (
        {simplified(Column(cell).name) for cell in row if cell} for row in (top, header)
    )
    shared = len(names & known)
    return 2 * shared <= min(len(names), len(known)) and (shared > 0 or len(names) != len(known))


def _count_filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _count_numbers(grid: Grid, rows: range) -> float:
    sample = rows[:SEARCHED_ROWS]
    return sum(sum(map(is_quantity, grid.rows[row])) for row in sample) * len(rows) / len(sample)


def _rows_to_skip(grid: Grid, header: Header, stop: int) -> dict[int, str]:
    rows, last = grid.rows, header.numeric[-1]
    headings = {tuple(map(folded, row)) for row in rows[header.main : header.end]}
    reasons = {}
    for position, row in enumerate(rows[header.end : stop], header.end):
        first = first_filled(row)
        if row[last][:1].isdigit() and row[last] != rows[header.main][last] and first[-1] != ":":
            continue  # Nearly every row is a specimen, and is recognised this cheaply.
        if tuple(map(folded, row)) in headings:
            reasons[position] = "the header again"
        elif is_word(first) and _is_remark(row, header.numeric):
            _refuse_second_header(grid, position, header.numeric)
            reasons[position] = "a remark"
    return reasons


def _refuse_second_header(grid: Grid, position: int, numeric: list[int]) -> None:
    """The numbers under other names may be in another order or unit, or be another table."""
    names = {cell for column in numeric if is_word(cell := grid.rows[position][column])}
    below = [row[column] for row in grid.rows[position + 1 : position + 3] for column in numeric]
    if len(names) > max(1, len(numeric) / 2) and any(map(is_number, below)):
        raise TableError(
            f"{grid.source.name}, {grid.line(position)} looks like a second header, and differs "
            "from the first. Give both parts the same columns, in the same order and units, or "
            "save each in a file of its own."
        )


def first_filled(row: Sequence[str]) -> str:
    return row[0] or next(filter(None, row))


def _is_remark(row: Sequence[str], numeric: list[int]) -> bool:
    first, filled = first_filled(row), _count_filled(row)
    if any(is_quantity(row[column]) for column in numeric):
        return first.endswith(":") and filled == 2 < len(row)
    alone_among_numbers = filled == 1 < len(row) and row.index(first) in numeric
    are_names = sum(is_word(row[column]) for column in numeric) == len(numeric) > 1
    # A row with "n/a" in it is a specimen, however long its name.
    is_phrase = bool(_REMARK.match(first)) and not any(map(is_missing, filter(None, row)))
    return alone_among_numbers or are_names or is_phrase


def _check_lengths(grid: Grid, header: int, body: list[int]) -> None:
    """Refuse a row with more cells than the header: its values may be in the wrong columns."""
    width = max(grid.lengths[header : body[0]])
    usual = Counter(grid.lengths[row] for row in body).most_common(1)[0][0]
    for row in body:
        length = grid.lengths[row]
        if length > width and (length != usual or any(grid.rows[row][width:])):
            raise TableError(
                f"{grid.source.name}, row {grid.row_numbers[row]} has {length} cells, but the "
                f"header in row {grid.row_numbers[header]} has {width} (read as "
                f"{grid.source.reading}). Name every column, and put quotes around a cell that "
                "holds the separator. ",
                *DELIMITER_HINT,
            )
