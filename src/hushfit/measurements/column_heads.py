"""The rows above bands that run down: each column's name, and the headings over several."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from hushfit.measurements import headers
from hushfit.measurements.band_cells import follows_a_gap
from hushfit.measurements.labels import read_label
from hushfit.tables import Grid

UNIT_OF_BANDS = re.compile(r"[(\[]?(?:db.{0,3}|s|sec)[)\]]?", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Heads:
    """Each list has an item for every column of the grid."""

    names: list[str]
    """As little as tells the columns apart."""
    headings: list[str]
    """All that stands above a column, its unit included."""
    specimens: list[str]
    """Empty unless a row is labelled Specimen."""
    rows: list[int]
    """Those of the grid that these come from."""


def read_heads(grid: Grid, labels: int, first: int) -> Heads:
    """`labels` is the column of bands, and `first` the row of the first."""
    width, rows = len(grid.rows[0]), _head_rows(grid, labels, first)
    filled = [at for at, cell in enumerate(grid.rows[first]) if cell and at != labels]
    names, headings, specimens = [""] * width, [""] * width, []
    for row in reversed(rows):
        cells = [" ".join(cell.split()) for cell in grid.rows[row]]
        if any(names):
            cells = _spread(cells, headings, filled)
        if headers.is_specimen(grid.rows[row][labels]):
            specimens = cells
            continue
        if all(UNIT_OF_BANDS.fullmatch(cells[at]) for at in filled if cells[at]) and row > rows[0]:
            cells = [cell and f"({cell.strip('()[]')})" for cell in cells]
        elif len({names[at] for at in filled} - {""}) < len(filled):
            names = _prefixed(cells, names)
        headings = _prefixed(cells, headings)
    if specimens:
        are_enough = len({specimens[at] for at in filled}) == len(filled)
        names = specimens if are_enough else _prefixed(specimens, names)
        headings = headings if any(headings) else specimens
    return Heads(names=names, headings=headings, specimens=specimens, rows=rows)


def _head_rows(grid: Grid, labels: int, first: int) -> list[int]:
    """The row that best tells the columns apart, and those around it that head them too."""
    filled = [at for at, cell in enumerate(grid.rows[first]) if cell and at != labels]

    def names(row: int) -> set[str]:
        cells = grid.rows[row]
        found = {cells[at] for at in filled if not UNIT_OF_BANDS.fullmatch(cells[at])}
        return found - {"", cells[labels]}

    def is_heading(row: int) -> bool:
        label = grid.rows[row][labels]
        return not label or headers.is_quantity(label) or bool(re.fullmatch(r"\W*Hz\W*", label))

    def merit(row: int) -> tuple[bool, int]:
        return bool(names(row)) and is_heading(row), len(names(row))

    specimen = [at for at in range(first) if headers.is_specimen(grid.rows[at][labels])][-1:]
    others = [row for row in reversed(range(first)) if row not in specimen]
    best = max(others, key=merit, default=None)
    if best is None or (specimen and not merit(best)[0]):
        return specimen
    top = best
    while top and is_heading(top - 1) and not follows_a_gap(grid, top):
        top -= 1
    return sorted({*specimen, best, *filter(is_heading, range(top, first))})


def _spread(cells: Sequence[str], below: Sequence[str], filled: Sequence[int]) -> list[str]:
    """A heading over several columns stands in only one of them: the first, or the middle one."""
    blocks: list[list[int]] = [[]]
    for at in filled:
        if below[at] in (below[earlier] for earlier in blocks[-1]):
            blocks.append([])
        blocks[-1].append(at)
    said = [{cells[at] for at in block} - {""} for block in blocks]
    spread, last = list(cells), ""
    if all(len(texts) == 1 for texts in said):
        for block, (text,) in zip(blocks, said, strict=True):
            for at in block:
                spread[at] = text
    else:
        for at in range(filled[0], filled[-1] + 1):
            spread[at] = last = cells[at] or last
    # Beside "L1, L2" under each name, a single T is of them all.
    counts = Counter(below[at] for at in filled)
    for at in filled if len(blocks) > 1 else ():
        if counts[below[at]] == 1 and read_label(below[at]).quantity:
            spread[at] = cells[at]
    return spread


def _prefixed(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    return [b if a == b else f"{a} {b}".strip() for a, b in zip(upper, lower, strict=True)]
