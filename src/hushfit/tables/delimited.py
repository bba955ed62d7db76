"""Reading CSV and other delimited text."""

import csv
import io
import math
import re
from codecs import BOM_UTF8, BOM_UTF16_LE
from collections.abc import Iterator, Sequence

from hushfit._core.units import is_unit
from hushfit.errors import Parameter, TableError
from hushfit.limits import MAX_CELLS
from hushfit.tables.cells import is_number
from hushfit.tables.sheet import Row, Sheet, filled_rows

DELIMITERS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
# The first that fits is taken. The library's own favourite often reads kg/m³ as kg/mł.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1250"]
_SAMPLE_CHARACTERS = 4_000
_NUMBER_AFTER_COMMA = re.compile(r',"?[-−]?\d')
_NUMBER_AFTER_SEMICOLON = re.compile(r'(?<!,)[;\t] *"?[-−]?[\d.]+(?:,\d+)?"? *(?:[;\t]|$)')
_UNIT_AFTER_COMMA = re.compile(r"[^,\n]+, ([^,\n]+)(?:\n-?\d+(?:,\d+)?)+\s*")
FORMULA_START = re.compile(r"'*\s*[-=+@].", re.DOTALL)


def read_delimited(
    content: bytes, name: str, encoding: str | None, delimiter: str | None, *, insist: bool
) -> Sheet:
    if not encoding or (content.startswith((BOM_UTF8, BOM_UTF16_LE)) and not insist):
        encoding = _detect_encoding(content)
    text = _decode(content, name, encoding)
    if not delimiter or (text.count(delimiter) < text.count("\n") / 2 and not insist):
        delimiter = _detect_delimiter(text, name)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise TableError(f"{delimiter!r} cannot be the delimiter. Give one character, such as ';'.")
    if text.count(delimiter) > MAX_CELLS:
        raise TableError(f"{name} is over the limit of {MAX_CELLS:,} cells. Split it.")
    rows, numbers = filled_rows(_split(text, name, delimiter), name)
    separator = DELIMITERS.get(delimiter, repr(delimiter))
    reading = f"{encoding.replace('_', '-')}, {separator}-separated"
    return Sheet(rows=rows, row_numbers=numbers, reading=reading, delimiter=delimiter)


def _unprotected(cell: str) -> str:
    """Undo the apostrophe that marks a cell as text."""
    return (
        cell[1:] if cell[:1] == "'" and (FORMULA_START.match(cell) or is_number(cell[1:])) else cell
    )


def _detect_encoding(content: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)
    return min((match.encoding for match in matches), key=_ENCODINGS.index, default="utf_8")


def _decode(content: bytes, name: str, encoding: str) -> str:
    try:
        text = content.decode(encoding)
    except LookupError as error:
        raise TableError(f"{encoding!r} is not an encoding. Try utf-8 or cp1252.") from error
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise TableError(
            f"{name} is neither a workbook nor text in {encoding}. Save it as xlsx or as CSV "
            "UTF-8, or give its ",
            Parameter("encoding"),
            ".",
        )
    # Files that were concatenated have byte-order marks inside, and DOS ones an end mark.
    return text.replace("\ufeff", "").replace("\u200b", "").rstrip("\x1a")


def _detect_delimiter(text: str, name: str) -> str:
    lines = text[:_SAMPLE_CHARACTERS].splitlines()
    if len(text) > _SAMPLE_CHARACTERS:
        lines = lines[:-1] or lines
    sample = "\n".join(lines)
    if (header := _UNIT_AFTER_COMMA.fullmatch(sample)) and is_unit(header[1]):
        raise TableError(
            f"{name} could be two columns, or one with decimal commas. Give ",
            Parameter("delimiter", "comma"),
            " for two, or ",
            Parameter("delimiter", "semicolon"),
            " for one.",
        )
    candidates = [mark for mark in DELIMITERS if mark in sample]
    if _semicolons_or_tabs_separate(lines):
        candidates = [mark for mark in candidates if mark != ","]
    if len(candidates) > 1:  # Importing the sniffer takes a third of a small prediction's time.
        from clevercsv import Sniffer

        dialect = Sniffer().sniff(sample, candidates)
        if dialect and dialect.delimiter:
            return dialect.delimiter
    return max(candidates, key=sample.count, default=",")


def _semicolons_or_tabs_separate(lines: Sequence[str]) -> bool:
    """If so, the commas are decimal marks, though the sniffer may well prefer them."""
    with_commas = sum(bool(_NUMBER_AFTER_COMMA.search(line)) for line in lines)
    return 2 * sum(bool(_NUMBER_AFTER_SEMICOLON.search(line)) for line in lines) > with_commas


def _split(text: str, name: str, delimiter: str) -> Iterator[Row]:
    # A strict reader notices a quote that is never closed, but allows no padding after one.
    text = re.sub(rf'" +(?=[{re.escape(delimiter)}\r\n]|\Z)', '"', text)
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    has_apostrophes = "'" in text
    number = lines_read = 0
    try:
        for cells in reader:
            if reader.line_num > lines_read + 1 and _swallows_a_row(cells, delimiter):
                raise csv.Error("a quoted cell holds whole rows")
            number, lines_read = number + 1, reader.line_num
            row = tuple(map(str.strip, cells))
            yield tuple(map(_unprotected, row)) if has_apostrophes else row
    except csv.Error as error:
        raise TableError(
            f"{name}, row {number + 1} cannot be split into cells ({error}). Remove any stray "
            'quotation mark ("), or give the ',
            Parameter("delimiter"),
            ".",
        ) from error


def _swallows_a_row(cells: list[str], delimiter: str) -> bool:
    """Two stray quotes, such as ditto marks, make one cell of everything between them."""
    quoted = (cell.split(delimiter) for cell in cells if "\n" in cell)
    return any(len(parts) >= len(cells) > 1 and any(map(is_number, parts)) for parts in quoted)
