"""The values that a workbook stores beside its formulas, which openpyxl cannot write."""

import io
import re
from collections.abc import Mapping
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

_FIRST_SHEET = "xl/worksheets/sheet1.xml"
_LIVE_CELL = re.compile(r'(<c r="(?P<place>\w+)"[^>]*)>(<f>[^<]*</f>)<v(?: ?/>|></v>)')


def with_stored_values(workbook: bytes, values: Mapping[str, float | str]) -> bytes:
    """`values` are those of live cells on the first sheet, by place, such as "D2".

    Previews and Excel's Protected View calculate nothing, and show only these.
    """

    def filled(cell: re.Match[str]) -> str:
        if (value := values.get(cell["place"])) is None:
            return cell[0]
        kind = ' t="str"' if isinstance(value, str) else ""
        return f"{cell[1]}{kind}>{cell[3]}<v>{escape(str(value))}</v>"

    content = io.BytesIO()
    with ZipFile(io.BytesIO(workbook)) as old, ZipFile(content, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            part = old.read(name).decode()
            new.writestr(name, _LIVE_CELL.sub(filled, part) if name == _FIRST_SHEET else part)
    return content.getvalue()
