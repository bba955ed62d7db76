"""Tables for the user to keep or fill in, as CSV or as a workbook. Their text stays text."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from hushfit.errors import HushfitError
from hushfit.tables.cells import is_number, plain
from hushfit.tables.delimited import FORMULA_START

if TYPE_CHECKING:
    from openpyxl.cell import Cell
    from openpyxl.worksheet.worksheet import Worksheet

Rows = Iterable[Iterable[object]]

_NARROWEST, _WIDEST = 12, 40


def table_file(name: str | Path, header: Sequence[str], rows: Rows) -> bytes:
    """The content for a file of this name: a workbook if it ends in .xlsx, or else CSV."""
    path = Path(name)
    if path.suffix.lower() in (".xls", ".ods"):
        raise HushfitError(f"That format is not written. Name the file {path.stem}.xlsx or .csv.")
    if is_workbook_name(path):
        return _to_xlsx(header, rows)
    # Without the byte-order mark, Excel garbles m³.
    return to_csv(header, rows).encode("utf-8-sig")


def is_workbook_name(name: str | Path) -> bool:
    return Path(name).suffix.lower() == ".xlsx"


def to_csv(header: Sequence[str], rows: Rows) -> str:
    """CSV with numbers in full, None and NaN empty, and no text that a spreadsheet would run."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(
        map(_written, row) for row in chain([header], rows)
    )
    return output.getvalue()


def stored(sheet: "Worksheet", value: object) -> object:
    """What to append to a row of a workbook for this value."""
    if isinstance(value, str):
        return _text_cell(sheet, value) if value else None
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _text_cell(sheet: "Worksheet", text: str) -> "Cell":
    """A cell that stays text, even if it begins with "=" or looks like a date."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", text))
    cell.data_type, cell.quotePrefix = "s", True
    return cell


def _written(value: object) -> str:
    if isinstance(value, float):
        return plain(value) if math.isfinite(value) else ""
    text = "" if value is None else str(value)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if FORMULA_START.match(text) and not is_number(text) else text


def _to_xlsx(header: Sequence[str], rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Table")
    sheet.freeze_panes = "A2"
    labels = [_text_cell(sheet, label) for label in header]
    for number, (label, cell) in enumerate(zip(header, labels, strict=True), start=1):
        cell.font = Font(bold=True)
        width = min(max(len(label), _NARROWEST), _WIDEST) + 3
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.append(labels)
    for row in rows:
        sheet.append([stored(sheet, value) for value in row])
    workbook.save(file := io.BytesIO())
    return file.getvalue()
