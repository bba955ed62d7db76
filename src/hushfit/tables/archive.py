"""What must be known about a zipped workbook before its cells are read.

The reader sets aside memory for the whole rectangle around a sheet's cells, and the process dies
if it cannot. So that rectangle is measured first. The reader also ignores number formats,
what is hidden, and formulas that have no value.
"""

import io
import re
import warnings
from collections import defaultdict
from pathlib import PurePosixPath
from xml.etree import ElementTree
from xml.parsers.expat import ParserCreate
from zipfile import BadZipFile, ZipFile

from hushfit.errors import TableError
from hushfit.limits import MAX_UNPACKED_BYTES
from hushfit.tables.sheet import Area, Marks, check_extent

_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)[^<>]*(?<!/)>""")
_HIDDEN = re.compile(rb"""<(?:\w+:)?(?:row|col)\s[^<>]*\bhidden=["'](?:1|true)["'][^<>]*>""")
_ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")
_FORMULA_CELL = re.compile(
    rb"<c\s([^<>]*)>\s*<f\b[^<>]*(?:/>|>[^<]*</f>)\s*(?:<v>([^<]*)</v>|<v\s*/>)?\s*</c>"
)
_PERCENT_STYLE = re.compile(rb"""numFmtId=["'](?:9|10)["']|formatCode=["'][^<>]*%""")
_LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|[\\_*].')


def checked_kind(content: bytes, name: str) -> str:
    """Return "xlsx" or "ods", having refused a workbook that is too large to open."""
    with ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise TableError(
                f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
                "Copy the table to a new workbook, or save it as CSV."
            )
        members = archive.namelist()
        # The checksums fail if a member is larger than it claims to be.
        if archive.testzip() or {"content.xml", "xl/workbook.xml"}.isdisjoint(members):
            raise BadZipFile(name)
        if "content.xml" in members:
            return "ods"
        for member in members:
            if "worksheets/" in member:
                _check_xlsx_extent(archive.read(member), name)
        return "xlsx"


def survey_xlsx(content: bytes, title: str) -> Marks:
    with ZipFile(io.BytesIO(content)) as archive:
        book = archive.read("xl/workbook.xml")
        sheet = archive.read(_sheet_member(archive, book, title))
    marks = Marks(percentages=_xlsx_percentages(content, title))
    for tag in _HIDDEN.findall(sheet) if b"hidden" in sheet else ():
        given = dict(_ATTRIBUTE.findall(tag))
        if b"r" in given:
            marks.hidden_rows.append(range(int(given[b"r"]) - 1, int(given[b"r"])))
        elif b"min" in given:
            marks.hidden_columns.append(range(int(given[b"min"]) - 1, int(given[b"max"])))
    # A program that cannot calculate may store a zero, and ask Excel to do so on opening.
    absent = (b"", b"0") if re.search(rb"""fullCalcOnLoad=["'](?:1|true)""", book) else (b"",)
    for attributes, value in _FORMULA_CELL.findall(sheet):
        place = _FILLED_CELL.match(b"<c " + attributes + b">")
        if place and value in absent and dict(_ATTRIBUTE.findall(attributes)).get(b"t") != b"str":
            marks.uncomputed.append((int(place[2]) - 1, _column_number(place[1]) - 1))
    return marks


def _sheet_member(archive: ZipFile, book: bytes, title: str) -> str:
    sheets = ElementTree.fromstring(book).iterfind(".//{*}sheet")
    (sheet,) = (sheet for sheet in sheets if sheet.get("name") == title)
    (key,) = (value for name, value in sheet.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    (target,) = (link.attrib["Target"] for link in links if link.get("Id") == key)
    return str(PurePosixPath("/xl", target)).lstrip("/")


def _xlsx_percentages(content: bytes, title: str) -> list[Area]:
    """A sheet's cells that show 0.35 as 35%."""
    with ZipFile(io.BytesIO(content)) as archive:
        styles = [archive.read(member) for member in archive.namelist() if "styles" in member]
    # Every workbook may list a Percent style; only those under cellXfs are in use.
    if not _PERCENT_STYLE.search(
        re.sub(rb"(?s)<cellStyleXfs.*</cellStyleXfs>", b"", b"".join(styles))
    ):
        return []
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # About features that it would drop on saving.
        sheet = load_workbook(io.BytesIO(content), read_only=True, data_only=True)[title]
        sheet.reset_dimensions()
        return [
            ((cell.row - 1, cell.column - 1), (cell.row - 1, cell.column - 1))
            for row in sheet.iter_rows()
            for cell in row
            if cell.value and "%" in _LITERAL_IN_FORMAT.sub("", cell.number_format)
        ]


def _check_xlsx_extent(sheet: bytes, name: str) -> None:
    height, columns = 0, set()
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    check_extent(height, max(map(_column_number, columns), default=0), name)


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(reversed(letters[:7].upper())))


class _OdsSurvey:
    """Follows the cells of an ods file, where one element can stand for a million rows."""

    def __init__(self, name: str) -> None:
        self.marks: dict[str, Marks] = defaultdict(Marks)
        self._name = name
        self._title = ""
        self._rows = self._columns = range(0)
        self._height = self._width = self._earlier_rows = 0

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        def count(key: str) -> int:
            return int(attributes.get(f"table:number-{key}", 1))

        is_hidden = attributes.get("table:visibility", "visible") != "visible"
        if tag == "table:table":
            # All sheets are held in memory at once.
            self._earlier_rows = self._height
            self._title, self._rows, self._columns = attributes["table:name"], range(0), range(0)
        elif tag == "table:table-row":
            self._rows = range(self._rows.stop, self._rows.stop + count("rows-repeated"))
            self._columns = range(0)
            if is_hidden:
                self.marks[self._title].hidden_rows.append(self._rows)
        elif tag in ("table:table-column", "table:table-cell", "table:covered-table-cell"):
            self._columns = range(
                self._columns.stop, self._columns.stop + count("columns-repeated")
            )
            if is_hidden:
                self.marks[self._title].hidden_columns.append(self._columns)
            if any(key.startswith(("office:", "table:formula")) for key in attributes):
                self._note_cell(attributes.get("office:value-type"), count("rows-spanned"))

    def _note_cell(self, value_type: str | None, rows_spanned: int) -> None:
        self._height = self._earlier_rows + self._rows.stop
        self._width = max(self._width, self._columns.stop)
        check_extent(self._height, self._width, self._name)
        top, left, marks = self._rows.start, self._columns.start, self.marks[self._title]
        if value_type == "percentage":
            marks.percentages.append(((top, left), (self._rows[-1], self._columns[-1])))
        if rows_spanned > 1:
            marks.merged.append(((top, left), (top + rows_spanned - 1, left)))


def survey_ods(content: bytes, name: str) -> dict[str, Marks]:
    """By the sheet's title."""
    survey = _OdsSurvey(name)
    parser = ParserCreate()
    parser.StartElementHandler = survey.enter
    with ZipFile(io.BytesIO(content)) as archive:
        parser.Parse(archive.read("content.xml"), True)
    return survey.marks
