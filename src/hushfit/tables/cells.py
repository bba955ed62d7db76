"""What the text in a cell means: a number, a gap or a word."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.errors import Parameter, Parts

MARKS = {".": "point", ",": "comma"}
_MINUS = "-−–‐‑"
_SPACERS = " \u00a0\u2009\u202f'’"
_GAPS = frozenset(
    {"", "-", "--", "---", "–", "—", "−", "?", ".", "/", "n/a", "na", "n.a.", "n.a", "nan", "null"}
    | {"n.d.", "nd", "k.a.", "n.b.", "n/d", "n.m.", "missing", "not measured", "tbd", "<na>"}
)
# A spreadsheet's errors in any language: #DIV/0!, #WERT!, #¿NOMBRE?, #N/A, #Н/Д, Err:502.
_ERROR = re.compile(
    r"#[¡¿]?[^\W\d_][\w/. ]*[!?]|#\w/\w|#(?:nv|yok|n\.d\.)|#[^\W\d]{6,}|(?:err|fehler):\d{3}",
    re.IGNORECASE,
)
_OTHER_MARK = {".": ",", ",": "."}
# How many times smaller or larger than the rest of its column a reading of 1.100 may be.
_LIKELY, _CREDIBLE = 10, 30


def _grammar(mark: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{_SPACERS}]\d{{3}})+"
    digits = rf"(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+"
    sign = f"[{_MINUS}+]"
    return rf"(?:{sign} ?)?(?:{digits})(?:[eE]{sign}?\d+)?(?:[{_SPACERS}]?%)?"


def _translation(mark: str, thousands: str) -> dict[int, str | None]:
    dropped = dict.fromkeys(f"{thousands}{_SPACERS}%")
    return str.maketrans({**dropped, **dict.fromkeys(_MINUS, "-"), mark: "."})


_NUMBER = {mark: _grammar(mark, other) for mark, other in _OTHER_MARK.items()}
_GRAMMAR = {mark: re.compile(_NUMBER[mark], re.ASCII) for mark in MARKS}
# These search a whole column at once, as `_lines` gives it.
_NO_NUMBER = {mark: re.compile(rf"\n(?!{_NUMBER[mark]}$).*", re.ASCII | re.M) for mark in MARKS}
_PROOF = {
    # "1." is how much of Europe numbers its rows, whatever the decimal mark.
    mark: re.compile(rf"\n(?!{_NUMBER[other]}$){_NUMBER[mark]}(?<![{mark}])$", re.ASCII | re.M)
    for mark, other in _OTHER_MARK.items()
}
_TO_PYTHON = {mark: _translation(mark, other) for mark, other in _OTHER_MARK.items()}


class Stored(str):
    """A number that a workbook holds as a number, so that no notation applies to it."""

    __slots__ = ()


class Uncomputed(str):
    """Stands for a formula that a workbook holds without its value."""

    __slots__ = ()


class Absent(str):
    """The empty cell of a specimen that one of two joined tables lacks."""

    reason: str

    @classmethod
    def because(cls, reason: str) -> "Absent":
        cell = cls()
        cell.reason = reason
        return cell


@dataclass(frozen=True, slots=True)
class Notation:
    """A file's decimal mark, if it shows one; `forced` if the user gave it."""

    mark: str | None = None
    forced: bool = False


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return bool(_GRAMMAR["."].fullmatch(cell) or _GRAMMAR[","].fullmatch(cell))


def is_missing(cell: str) -> bool:
    if cell.casefold() in _GAPS:
        return cell not in ("Na", "Nd")  # Sodium and neodymium.
    return bool(_ERROR.fullmatch(cell))


def is_blank(cell: str) -> bool:
    """Whether a gap is only left open, and does not say that the value is unknown."""
    return cell in ("", "-", "--", "–", "—", "−", "/")


def is_ditto(cell: str) -> bool:
    return cell.casefold() in (
        '"',
        "''",
        "„",
        "”",
        "〃",
        '-"-',
        "-||-",
        "-ii-",
        "ditto",
        "dito",
        "idem",
    )


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def is_ambiguous(cell: str) -> bool:
    """Whether the cell is, like 1.100, a different number under each decimal mark."""
    return (
        ("." in cell or "," in cell)
        and not isinstance(cell, Stored)
        and all(grammar.fullmatch(cell) for grammar in _GRAMMAR.values())
    )


def to_number(cell: str, mark: str) -> float:
    """The cell's value under one decimal mark, or NaN."""
    return float(_read([cell], mark)[0])


def marks_shown(cells: Collection[str]) -> list[str]:
    """The decimal marks that some cell proves, by being a number under that mark alone."""
    text, typed = "".join(cells), _lines([cell for cell in cells if not isinstance(cell, Stored)])
    return [
        mark
        for mark, other in _OTHER_MARK.items()
        if (mark in text or text.count(other) > 1) and _PROOF[mark].search(typed)
    ]


def to_numbers(cells: Sequence[str], notation: Notation) -> Floats:
    """A column's values: NaN for a gap, a word, or a number whose meaning is not certain."""
    text = "".join(cells)
    if notation.mark and notation.forced:
        values = _read(cells, notation.mark)
    elif not any(mark in text for mark in MARKS):
        values = _read(cells, ".")
    elif len(shown := marks_shown(cells)) != 1:
        values = _settle(cells, None if shown else notation.mark)
    elif _OTHER_MARK[shown[0]] in text:
        values = _settle(cells, shown[0])
    else:
        values = _read(cells, shown[0])
    if "%" in text:
        # Beside 35%, a bare 0.4 may be 40%.
        bare = np.array([not cell.endswith("%") for cell in cells])
        values[bare & (values != 0) & (np.abs(values) <= 1)] = np.nan
    return values


def complaint(cell: str) -> Parts:
    """Why `to_numbers` gave NaN for a cell that is not a gap, and the remedy."""
    if isinstance(cell, Uncomputed):
        return (
            "the cell holds a formula whose value was not saved. Open the workbook in Excel or "
            "LibreOffice, and save it again.",
        )
    shown = repr(cell if len(cell) <= 40 else f"{cell[:40]}…")
    if is_ambiguous(cell):
        low, high = sorted(to_number(cell, mark) for mark in MARKS)
        return (
            f"{shown} could be {low:g} or {high:g}. Write it without a thousands mark, or give ",
            Parameter("decimal", "point"),
            " or ",
            Parameter("decimal", "comma"),
            ".",
        )
    if not np.isnan(to_numbers([cell], Notation())[0]):
        return (
            f"{shown} is not written like the other numbers. Use one decimal mark throughout, "
            "and a percent sign in every cell of a column or in none.",
        )
    return (
        f"{shown} is not a number. Enter one value, such as 12.5, and put the unit in the header.",
    )


def plain(value: float) -> str:
    """The shortest text that reads back as exactly this value."""
    return repr(float(value)).removesuffix(".0")


def folded(text: str) -> str:
    """A level or a specimen's name, without regard to case, spacing or a closing full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def _lines(cells: Iterable[str]) -> str:
    """Each cell after a newline. A cell's own newline becomes a sign that no number holds."""
    return "\n".join(["", *[cell.replace("\n", "¶") for cell in cells]])


def _read(cells: Iterable[str], mark: str) -> Floats:
    if mark != ".":
        cells = [cell.replace(".", mark) if isinstance(cell, Stored) else cell for cell in cells]
    numbers = _NO_NUMBER[mark].sub("\nnan", _lines(cells)).translate(_TO_PYTHON[mark])
    values = np.array(numbers.split(), dtype=np.float64)
    return np.where(np.isfinite(values), values, np.nan)


def _settle(cells: Sequence[str], expected: str | None) -> Floats:
    """Read cells like 1.100 by the expected mark or by their neighbours, unless these disagree."""
    readings = {mark: _read(cells, mark) for mark in MARKS}
    values = np.fmax(readings["."], readings[","])
    doubtful = np.array([is_ambiguous(cell) for cell in cells])
    sure = np.abs(values[~doubtful & np.isfinite(values) & (values != 0)])

    def fits(mark: str, factor: int) -> bool:
        sizes = np.abs(readings[mark][doubtful])
        return sure.size > 0 and bool(
            np.all((sizes >= sure.min() / factor) & (sizes / factor <= sure.max()))
        )

    marks = [mark for mark in MARKS if fits(mark, _LIKELY)]
    if expected:
        marks = [expected] if fits(expected, _CREDIBLE) or not marks else []
    values[doubtful] = readings[marks[0]][doubtful] if len(marks) == 1 else np.nan
    return values


def levels_of(cells: Iterable[object]) -> tuple[str, ...]:
    """A category's levels in order, each as it is first spelt: PU and pu are one."""
    spellings = {folded(cell): cell for cell in reversed(list(map(str, cells)))}
    return tuple(spellings[level] for level in sorted(spellings))


def level_positions(levels: Sequence[str]) -> dict[str, float]:
    """By `folded` spelling."""
    return {folded(level): float(position) for position, level in enumerate(levels)}
