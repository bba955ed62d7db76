"""Columns of more than bare numbers: 12 mm, 12.3 ± 0.4, 8.1ab, 10:90 and 1:30:00.

Each form is read only where most of a column has it. One such cell among numbers is a slip.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit._core.units import is_unit, units_differ
from hushfit.tables.cells import Notation, Uncomputed, is_missing, is_number, to_numbers
from hushfit.tables.vocabulary import SETTING, Terms, words

_SAMPLE_CELLS = 200
_DIGITS = r"[-−+]?[\d.,]*\d"
_QUALIFIED_NUMBER = re.compile(rf"(?:[<>≤≥~≈$€£]=?|ca\.)? ?({_DIGITS}\.?) ?(.*)", re.DOTALL)
_ANNOTATED = re.compile(
    rf"(?P<value>{_DIGITS})(?P<mark>[a-h]{{1,4}}(?= ?±))?"
    rf"(?:\s*(?:\(?(?:±|\+/?-)\s*(?P<plus_minus>{_DIGITS})\)?|\((?P<bracketed>{_DIGITS})\)))?"
    r"\s*(?P<suffix>.*)"
)
# Letters or stars that say which means differ significantly.
_SIGNIFICANCE = re.compile(r"\^?\(?(?:[a-hA-Hᵃᵇᶜᵈᵉᶠᵍʰ],?){1,5}\)?|\*{1,3}|ns")
_UNKNOWN_UNIT = re.compile(r"[^\W\d_]{1,8}\.?(?:/\w{1,5})?")
_RATIO = re.compile(r"(\d[\d.,]*) ?[:/] ?(\d[\d.,]*)")
_CLOCK = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_SECONDS_IN = {"d": 86_400, "days": 86_400, "h": 3_600, "hours": 3_600, "min": 60, "s": 1}
_A_RATIO = Terms("~ratio ~blend ~verhältnis ~rapport ~relación ~proporci ~omjer")
_A_MOMENT = Terms("start end at clock ~beginn ende uhr heure hora ~inicio début fin")

SHARE = "ratios, read as the first part's share in percent: 10:90 is 10"


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Quantities:
    values: Floats
    """NaN wherever the cell is not a number."""
    deviations: Floats | None = None
    """What follows ±."""
    unit: str = ""
    """One that the cells state and the header does not."""
    form: str = ""
    """How the cells were read, in words, unless they are bare numbers."""


def is_quantity(cell: str) -> bool:
    """Whether a cell is a number, or was meant as one: <0.1, 12 mm, 30 ± 2, 8.1-8.5."""
    match = _QUALIFIED_NUMBER.fullmatch(cell)
    if not match or not is_number(match[1]):
        return is_number(cell) or isinstance(cell, Uncomputed)
    rest = match[2]
    # A date has two marks, and a name such as 1-2 or 3a has no decimals.
    has_decimals = bool(re.fullmatch(r"\d+[.,]\d+", match[1])) and not re.match(r"[.A-Z]", rest)
    is_qualified = rest.startswith(("±", "+/-", "*", "(")) or is_unit(rest)
    return not rest or has_decimals or is_qualified or is_number(cell)


def read_quantities(label: str, cells: Sequence[str], notation: Notation) -> Quantities:
    plain = Quantities(values=to_numbers(cells, notation))
    sampled = range(0, len(cells), 1 + len(cells) // _SAMPLE_CELLS)
    unread = [cells[at] for at in sampled if np.isnan(plain.values[at])]
    filled = [cell for cell in unread if not is_missing(cell)]
    if 2 * len(filled) <= len(sampled) - len(unread):
        return plain
    for read in (_ratios, _durations, _annotated):
        if found := read(label, cells, filled, notation):
            return found
    return plain


def share_of(text: str) -> float:
    """The first part of a ratio such as 10:90, in percent; NaN for any other text."""
    if not (match := _RATIO.fullmatch(text)):
        return np.nan
    first, second = to_numbers(match.groups(), Notation(".")).tolist()
    return float(f"{100 * first / (first + second):.12g}") if first + second else np.nan


def _ratios(
    label: str, cells: Sequence[str], sample: Sequence[str], notation: Notation
) -> Quantities | None:
    matches = list(filter(None, map(_RATIO.fullmatch, sample)))
    if 2 * len(matches) <= len(sample):
        return None
    parts = to_numbers([part for match in matches for part in match.groups()], Notation("."))
    has_one_sum = len(set(parts.reshape(-1, 2).sum(axis=1).round(6))) == 1 < len(set(sample))
    name = Column(label).name
    is_no_time = any(":" in cell and not _CLOCK.fullmatch(cell) for cell in sample)
    if not (
        has_one_sum or is_no_time or _A_RATIO.occur_in(name) or re.search(r"\w ?[:/] ?\w", name)
    ):
        return None
    # Beside ratios, only a pure part can be written as one number.
    shares = [float(cell) if cell in ("0", "100") else share_of(cell) for cell in cells]
    return Quantities(values=np.array(shares), form=SHARE)


def _durations(
    label: str, cells: Sequence[str], sample: Sequence[str], notation: Notation
) -> Quantities | None:
    matches = list(filter(None, map(_CLOCK.fullmatch, sample)))
    if 2 * len(matches) <= len(sample):
        return None
    column = Column(label)
    is_named = len(words(column.name)) > 1 and SETTING.occur_in(column.name)
    recurs, is_long = 2 * len(set(sample)) <= len(sample), max(int(m[1]) for m in matches) > 23
    if _A_MOMENT.occur_in(column.name) or not (column.unit or is_named or recurs or is_long):
        return None
    unit = column.unit or "h"
    in_minutes = unit == "min" or unit.startswith(("m:", "mm:", "min:"))

    def seconds(cell: str) -> float:
        if not (match := _CLOCK.fullmatch(cell)):
            return np.nan
        first, second = int(match[1]), int(match[2])
        if match[3] is None and (in_minutes or unit == "s"):
            return 60 * first + second
        return 3_600 * first + 60 * second + float(match[3] or 0)

    read_in = unit if unit in _SECONDS_IN else "min" if in_minutes else "h"
    return Quantities(
        values=np.array(list(map(seconds, cells))) / _SECONDS_IN[read_in],
        unit="" if column.unit else unit,
        form=f"durations, read in {read_in}",
    )


def _annotated(
    label: str, cells: Sequence[str], sample: Sequence[str], notation: Notation
) -> Quantities | None:
    """Numbers with a deviation, and then with one unit or with letters of significance."""
    known = list(filter(None, map(_ANNOTATED.fullmatch, sample)))
    if 2 * len(known) <= len(sample):
        return None
    suffixes = Counter(match["suffix"] for match in known)
    unit, stated = suffixes.most_common(1)[0][0], Column(label).unit
    letters = {suffix for suffix in suffixes if _SIGNIFICANCE.fullmatch(suffix)}
    # 1a, 1b, 2a and 2b are names.
    are_measured = len({match["value"] for match in known}) > 0.7 * len(known)
    has_letters = are_measured and bool(letters) and not all(map(is_unit, letters))
    has_letters &= len(suffixes) > 1
    is_any_unit = len(suffixes) == 1 < len(unit) and _UNKNOWN_UNIT.fullmatch(unit)
    if has_letters or not (is_unit(unit) or is_any_unit) or units_differ(unit, stated):
        unit = ""

    def parts(cell: str) -> tuple[str, str]:
        if match := _ANNOTATED.fullmatch(cell):
            suffix = match["suffix"]
            is_the_unit = unit and not units_differ(suffix, unit)
            if not suffix or is_the_unit or (has_letters and _SIGNIFICANCE.fullmatch(suffix)):
                return match["value"], match["plus_minus"] or match["bracketed"] or ""
        return cell, ""

    numbers, deviations = zip(*map(parts, cells), strict=True)
    forms = {
        "each with its deviation": any(deviations),
        "with letters of significance": has_letters,
        f"with {unit} in the cells": unit,
    }
    if not any(forms.values()):
        return None
    return Quantities(
        values=to_numbers(numbers, notation),
        deviations=to_numbers(deviations, notation) if any(deviations) else None,
        unit="" if stated else unit,
        form=", ".join(form for form, applies in forms.items() if applies),
    )
