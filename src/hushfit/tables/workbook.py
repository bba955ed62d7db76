"""Reading one sheet of an xlsx, xls or ods workbook."""

import io
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice, product
from typing import TYPE_CHECKING

from hushfit.errors import Parameter, TableError
from hushfit.tables.cells import Stored, Uncomputed, folded, is_number, is_word
from hushfit.tables.sheet import Marks, Row, Sheet, check_extent, filled_rows

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEARCHED_ROWS = 200


class SeveralSheetsError(TableError):
    def __init__(self, name: str, titles: list[str]) -> None:
        listed = ", ".join(map(repr, titles))
        super().__init__(
            f"{name} has tables on the sheets {listed}. Choose one with ", Parameter("sheet"), "."
        )
        self.titles = titles


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _XLS))


def read_workbook(content: bytes, name: str, wanted: str | None, *, insist: bool) -> Sheet:
    """Unless told to `insist` on the sheet that is `wanted`, a workbook of one gives that one."""
    from python_calamine import CalamineWorkbook

    from hushfit.tables import archive

    try:
        kind = archive.checked_kind(content, name) if content.startswith(_ZIP) else "xls"
        ods = archive.survey_ods(content, name) if kind == "ods" else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if wanted and (insist or len(book.sheet_names) > 1):
            title = _named_sheet(book, wanted, name)
        else:
            title = _only_table(book, name)
        sheet = book.get_sheet_by_name(title, load_merged_cells=ods is None)
        if ods is not None:
            marks = ods[title]
        else:
            marks = archive.survey_xlsx(content, title) if kind == "xlsx" else Marks()
            marks.merged = sheet.merged_cell_ranges
        rows, numbers = filled_rows(_rows(sheet, name, marks), name)
    except (TableError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A damaged file can make the Rust reader panic.
        raise TableError(
            f"{name} cannot be opened: it is damaged, has a password or is not a workbook. "
            "Save it again as xlsx or CSV."
        ) from error
    height, width = max(numbers, default=0), max(map(len, rows), default=0)
    return Sheet(
        rows=rows,
        row_numbers=numbers,
        reading=f"sheet {title!r}",
        hides_percentages=kind == "xls",
        hidden_rows=frozenset(row + 1 for row in _below(height, marks.hidden_rows)),
        hidden_columns=frozenset(_below(width, marks.hidden_columns)),
    )


def _below(limit: int, spans: list[range]) -> Iterator[int]:
    return (at for span in spans for at in range(span.start, min(span.stop, limit)))


def _named_sheet(book: "CalamineWorkbook", wanted: str, name: str) -> str:
    titles = book.sheet_names
    by_position = {str(position): title for position, title in enumerate(titles, start=1)}
    known = by_position | {folded(title): title for title in titles}
    if folded(wanted) not in known:
        raise TableError(f"{name} has no sheet {wanted!r}. It has {', '.join(map(repr, titles))}.")
    return known[folded(wanted)]


def _only_table(book: "CalamineWorkbook", name: str) -> str:
    """The one visible sheet that has numbers side by side, or failing that, any numbers."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    titles = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    if len(titles) == 1:
        return titles[0]
    for needed in (2, 1):
        found = [title for title in titles if _has_numbers(book, title, name, needed)]
        if len(found) == 1:
            # Names beside one number each may be the results of that sheet's recipes.
            others = {it: _row_names(book, it, name) for it in titles if it not in found}
            own = _row_names(book, found[0], name) if any(others.values()) else set()
            found += [title for title, names in others.items() if len(names & own) > 1]
        if len(found) == 1:
            return found[0]
        if found:
            raise SeveralSheetsError(name, found)
    return titles[0]


def _has_numbers(book: "CalamineWorkbook", title: str, name: str, in_a_row: int) -> bool:
    sheet = book.get_sheet_by_name(title, load_merged_cells=False)
    return any(sum(map(is_number, row)) >= in_a_row for row in _rows(sheet, name, Marks()))


def _row_names(book: "CalamineWorkbook", title: str, name: str) -> set[str]:
    sheet = book.get_sheet_by_name(title, load_merged_cells=False)
    top = islice(_rows(sheet, name, Marks()), _SEARCHED_ROWS)
    firsts = (next(filter(None, row)) for row in top if any(map(is_number, row)))
    return set(map(folded, filter(is_word, firsts)))


def _rows(sheet: "CalamineSheet", name: str, marks: Marks) -> Iterator[Row]:
    """Every row from the first. A cell merged downwards holds its value in each of its rows."""
    if sheet.end is None:
        return
    check_extent(sheet.end[0] + 1, sheet.end[1] + 1, name)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in marks.percentages:
        for row, column in product(range(top, bottom + 1), range(left, right + 1)):
            if isinstance(value := rows[row][column], int | float):
                rows[row][column] = Stored(f"{_text(100 * value)}%")
    for row, column in marks.uncomputed:
        if row < len(rows):
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = Uncomputed("=…")
    for (top, left), (bottom, _) in marks.merged:
        for below in rows[top + 1 : bottom + 1]:
            below[left : left + 1] = rows[top][left : left + 1]
    for values in rows:
        yield tuple(map(_text, values)) if values.count("") < len(values) else ()


def _text(value: object) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Stored(f"{value:.15g}")  # Spreadsheets keep 15 digits; the rest is rounding noise.
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return value if isinstance(value, Stored | Uncomputed) else str(value).strip()
