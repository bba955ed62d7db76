"""Numbers as a workbook shows them, for a sheet that is printed. Calculations use every digit."""

import io
import re
import warnings
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from pathlib import Path
from typing import Self
from zipfile import ZipFile, is_zipfile

from hushfit.tables import Grid
from hushfit.tables.cells import Stored

_MOST_CELLS = 200_000
# More digits than anybody types, so a formula made them.
_COMPUTED = re.compile(r"-?(?=(?:\.?\d){11})\d+\.\d+")
_FORMAT = re.compile(r'[#,]*(0+)(?:\.(0*)(#*))?(?:\\? )?(%|"[^"]*")?')


@dataclass(frozen=True)
class _Sheet:
    content: bytes
    reading: str

    @cached_property
    def formats(self) -> dict[tuple[int, int], str]:
        """By row and column, from 1. This is slow, and so waits until a sheet is made."""
        from openpyxl import load_workbook

        with warnings.catch_warnings(action="ignore"):  # About what it would drop on saving.
            book = load_workbook(io.BytesIO(self.content), read_only=True, data_only=True)
            sheet = next(it for it in book.worksheets if f"sheet {it.title!r}" in self.reading)
            sheet.reset_dimensions()
            cells = (cell for row in sheet.iter_rows() for cell in row if cell.value is not None)
            return {(cell.row, cell.column): cell.number_format for cell in cells}


class _Formatted(Stored):
    sheet: _Sheet
    place: tuple[int, int]

    @classmethod
    def at(cls, cell: str, sheet: _Sheet, place: tuple[int, int]) -> Self:
        formatted = cls(cell)
        formatted.sheet, formatted.place = sheet, place
        return formatted


def with_formats(grid: Grid, path: Path) -> Grid:
    """The same cells, of which an xlsx file's numbers can be `shown`."""
    if len(grid.rows) * len(grid.rows[0]) > _MOST_CELLS or not is_zipfile(path):
        return grid
    with ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return grid
    sheet = _Sheet(path.read_bytes(), grid.source.reading)
    rows = [
        tuple(
            _Formatted.at(cell, sheet, (number, column)) if isinstance(cell, Stored) else cell
            for column, cell in enumerate(row, start=1)
        )
        for number, row in zip(grid.row_numbers, grid.rows, strict=True)
    ]
    return replace(grid, rows=rows)


def shown(cell: str) -> str:
    """In the cell's own format. Without one, a computed number gets four digits."""
    code = cell.sheet.formats.get(cell.place, "") if isinstance(cell, _Formatted) else ""
    if match := _FORMAT.fullmatch(code.partition(";")[0]):
        whole, fixed, optional, suffix = match.groups("")
        text = _rounded(cell.removesuffix("%"), len(fixed + optional))
        integer, _, fraction = text.partition(".")
        fraction = fraction.rstrip("0").ljust(len(fixed), "0")
        return f"{integer.zfill(len(whole))}.{fraction}".rstrip(".") + suffix.strip('"')
    if _COMPUTED.fullmatch(cell):
        return _rounded(cell, max(3 - Decimal(cell).adjusted(), 1)).rstrip("0").rstrip(".")
    return cell.removesuffix(" 00:00:00")


def _rounded(number: str, decimals: int) -> str:
    """Halves go up, as in a spreadsheet."""
    rounded = Decimal(number).scaleb(decimals).to_integral(ROUND_HALF_UP).scaleb(-decimals)
    return f"{rounded:.{decimals}f}"
