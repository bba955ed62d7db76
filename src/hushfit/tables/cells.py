"""What the text in a cell means: a number, a gap or a word."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from hushfit.arrays import Floats

MARKS = {".": "point", ",": "comma"}
_MINUS = "-−–‐‑"
_SPACERS = " \u00a0\u2009\u202f'’"
_GAPS = frozenset(
    {"", "-", "--", "---", "–", "—", "−", "?", ".", "/", "n/a", "na", "n.a.", "n.a", "nan", "null"}
    | {"n.d.", "nd", "k.a.", "missing", "not measured", "tbd", "<na>", "#n/a", "#nv", "#div/0!"}
    | {"#value!", "#ref!", "#num!", "#name?"}
)
_PLAUSIBLE_FACTOR = 10


def _grammar(mark: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{_SPACERS}]\d{{3}})+"
    digits = rf"(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+"
    return re.compile(
        rf"(?:[{_MINUS}+] ?)?(?:{digits})(?:[eE][{_MINUS}+]?\d+)?(?:[ \xa0\u202f]?%)?", re.A
    )


def _translation(mark: str, thousands: str) -> dict[int, str | None]:
    dropped = dict.fromkeys(f"{thousands}{_SPACERS}%")
    return str.maketrans({**dropped, **dict.fromkeys(_MINUS, "-"), mark: "."})


_GRAMMAR = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_TO_PYTHON = {".": _translation(".", ","), ",": _translation(",", ".")}


class Stored(str):
    """A number that a workbook holds as a number, so that no notation applies to it."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Notation:
    """A file's decimal mark, if it shows one; `forced` if the user gave it."""

    mark: str | None = None
    forced: bool = False


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return bool(_GRAMMAR["."].fullmatch(cell) or _GRAMMAR[","].fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.casefold() in _GAPS and cell not in ("Na", "Nd")  # Sodium and neodymium.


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
    if isinstance(cell, Stored):
        mark = "."
    if not _GRAMMAR[mark].fullmatch(cell):
        return math.nan
    value = float(cell.translate(_TO_PYTHON[mark]))
    return value if math.isfinite(value) else math.nan


def marks_shown(cells: Collection[str]) -> list[str]:
    """The decimal marks that some cell proves, by being a number under that mark alone."""
    text = "".join(cells)
    return [
        mark
        for mark, other in (".,", ",.")
        if (mark in text or text.count(other) > 1)
        and any(
            not _GRAMMAR[other].fullmatch(cell) and not isinstance(cell, Stored)
            for cell in filter(_GRAMMAR[mark].fullmatch, cells)
        )
    ]


def to_numbers(cells: Sequence[str], notation: Notation) -> Floats:
    """A column's values: NaN for a gap, a word, or a number whose meaning is not certain."""
    marks = [notation.mark] if notation.mark and notation.forced else marks_shown(cells)
    if len(marks) == 1:
        values = _read(cells, marks[0])
    else:
        values = _settle(cells, None if marks else notation.mark)
    if "%" in "".join(cells):
        # Beside 35%, a bare 0.4 may be 40%.
        bare = np.array([not cell.endswith("%") for cell in cells])
        values[bare & (values != 0) & (np.abs(values) <= 1)] = np.nan
    return values


def complaint(cell: str) -> str:
    """Why `to_numbers` gave NaN for a cell that is not a gap, and the remedy."""
    shown = repr(cell if len(cell) <= 40 else f"{cell[:40]}…")
    if is_ambiguous(cell):
        low, high = sorted(to_number(cell, mark) for mark in MARKS)
        return (
            f"{shown} could be {low:g} or {high:g}. Write it without a thousands mark, "
            "or give the decimal mark with --decimal point or --decimal comma."
        )
    if not np.isnan(to_numbers([cell], Notation())[0]):
        return (
            f"{shown} is not written like the other numbers. Use one decimal mark throughout, "
            "and a percent sign in every cell of a column or in none."
        )
    return (
        f"{shown} is not a number. Enter one value, such as 12.5, and put the unit in the header."
    )


def plain(value: float) -> str:
    """The shortest text that reads back as exactly this value."""
    return repr(float(value)).removesuffix(".0")


def folded(text: str) -> str:
    """A level or a specimen's name, without regard to case or repeated spaces."""
    return " ".join(text.casefold().split())


def _read(cells: Iterable[str], mark: str) -> Floats:
    return np.array([to_number(cell, mark) for cell in cells], dtype=np.float64)


def _settle(cells: Sequence[str], file_mark: str | None) -> Floats:
    """Read a column that proves no one mark. The file and the column's sizes must not disagree."""
    values = _read(cells, ".")
    if not any(mark in "".join(cells) for mark in MARKS):
        return values
    readings = {".": values, ",": _read(cells, ",")}
    values = np.fmax(readings["."], readings[","])
    doubtful = np.abs(readings["."] - readings[","]) > 0
    sure = np.abs(values[~doubtful & np.isfinite(values) & (values != 0)])
    plausible = [mark for mark in MARKS if _is_near(np.abs(readings[mark][doubtful]), sure)]
    if file_mark and (file_mark in plausible or not plausible):
        values[doubtful] = readings[file_mark][doubtful]
    elif not file_mark and len(plausible) == 1:
        values[doubtful] = readings[plausible[0]][doubtful]
    else:
        values[doubtful] = np.nan
    return values


def _is_near(sizes: Floats, others: Floats) -> bool:
    return bool(
        others.size
        and np.all(sizes >= others.min() / _PLAUSIBLE_FACTOR)
        and np.all(sizes / _PLAUSIBLE_FACTOR <= others.max())
    )
