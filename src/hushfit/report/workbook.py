"""Tables as one Excel workbook, a sheet for each, at full precision."""

import io
from collections.abc import Mapping

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from hushfit.report.table import Table
from hushfit.tables.writing import stored

_HEADER_ROW = 3
_NARROWEST, _WIDEST = 13, 70
_BOLD = Font(bold=True)


def to_workbook(sheets: Mapping[str, Table]) -> bytes:
    """Each sheet holds its title, an empty row, the headers and the rows, and then its note."""
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    for name, table in sheets.items():
        _fill(workbook.create_sheet(name), table)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def _fill(sheet: Worksheet, table: Table) -> None:
    lines = [[table.title], [], table.headers, *table.rows, [], [table.note or None]]
    for line in lines:
        sheet.append([stored(sheet, value) for value in line])
    sheet["A1"].font = _BOLD
    for position in range(len(table.headers)):
        header = sheet.cell(_HEADER_ROW, position + 1)
        header.font, header.alignment = _BOLD, Alignment(wrap_text=True, vertical="bottom")
        texts = [cell for row in table.rows if isinstance(cell := row[position], str)]
        width = max([_NARROWEST, *map(len, texts)]) + 2
        sheet.column_dimensions[get_column_letter(position + 1)].width = min(width, _WIDEST)
    sheet.freeze_panes = f"A{_HEADER_ROW + 1}"
