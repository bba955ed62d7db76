"""What a column holds, judged from its header and its cells."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from hushfit.acoustics.bands import band_frequency
from hushfit.arrays import Floats
from hushfit.columns import Column, simplified
from hushfit.tables.cells import folded, is_number
from hushfit.tables.units import is_unit

UNLABELLED = "unnamed "
_SAMPLE_CELLS = 1_000

_NUMBER = "(?:id|no|nr|num|number|name|code|label|ref|index|idx|br|broj|oznaka)"
_SPECIMEN = re.compile(rf"(?:specimen|sample|probe|uzorak|uzorka){_NUMBER}?|{_NUMBER}|rbr|lfdnr")
_COUNTER = re.compile(
    r"(?:run|test|trial|exp|experiment|mix|mixture|panel|recipe|batch|lot|row|obs|observation|item"
    rf"|case|serial|rep|replicate|rank|record|std|standard|(?=order))(?:{_NUMBER}|order)?"
    r"|unnamed(?:\d+|[a-z]{1,3})"
)
_NOTES = frozenset(
    {"note", "notes", "comment", "comments", "remark", "remarks", "description", "why"}
    | {"napomena", "bemerkung", "bemerkungen", "kommentar"}
)
_DATE_WORDS = frozenset({"date", "datum", "timestamp", "datetime"})
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}[-./] ?\d{{1,2}}[-./] ?\d{{1,4}}\.?|(?:\d{{1,2}}[-. ]+)?{_MONTH}[-, ]+\d[\d, ]*)"
    r"(?:[T ]\d.*)?|\d{1,2}:\d\d(?::[\d.]+)?(?: ?[ap]m)?",
    re.IGNORECASE,
)
_QUALIFIED_NUMBER = re.compile(r"[<>≤≥~≈$€£]?=? ?([-−+]?[\d.,]+) ?(.*)")
_RATING = re.compile(
    r"(?:r ?w|dn ?[te]? ?w|l ?n ?t? ?w|ctr|stc|oitc|iic|c ?(?:tr ?)?(?:50|100) (?:3150|5000))\b"
)


class Kind(Enum):
    """Each value is the reason to give when such a column is not an input."""

    NUMBER = "numbers"
    TEXT = "text"
    NAME = "specimen names"
    COUNTER = "a running number"
    DATE = "dates or times"
    NOTE = "notes"
    EMPTY = "empty"


def classify(label: str, cells: NDArray[np.object_], values: Floats) -> Kind:
    """`cells` and `values` leave out the gaps."""
    if not cells.size:
        return Kind.EMPTY
    sample = cells[:: 1 + cells.size // _SAMPLE_CELLS].tolist()
    column, header = Column(label), words(label)
    name = simplified(column.name)
    if name in _NOTES or (_NOTES.intersection(header) and not _mostly(is_number, sample)):
        return Kind.NOTE
    if not column.unit or not is_unit(column.unit):
        if _DATE_WORDS.intersection(header):
            return Kind.DATE
        if _SPECIMEN.fullmatch(name) or label == "#" or (header[-1:] == ["id"] and _count(values)):
            return Kind.NAME if column.name != "NO" or _count(values) else Kind.NUMBER
        if _COUNTER.fullmatch(name) and _count(values) and _is_running(label, values):
            return Kind.COUNTER
    if _mostly(_is_quantity, sample):
        return Kind.NUMBER
    if _mostly(_DATE.fullmatch, sample):
        return Kind.DATE
    return Kind.NAME if len(set(map(folded, sample))) > max(0.8 * len(sample), 1) else Kind.TEXT


def naming_column(columns: Sequence[tuple[str, Kind]]) -> int | None:
    """Among (label, kind) pairs, the position of the one that best names the specimens."""

    def rank(position: int) -> int:
        label, kind = columns[position]
        name = simplified(label)
        if kind is Kind.NAME and re.match("specimen|sample|probe|uzor", name):
            return 0
        return 1 if kind is Kind.NAME and not re.fullmatch("n[or]|index|", name) else 2

    named = [
        position
        for position, (label, kind) in enumerate(columns)
        if kind is Kind.NAME
        or (kind is Kind.COUNTER and not re.match("batch|lot|rep", folded(label)))
    ]
    return min(named, key=rank, default=None)


def words(label: str) -> list[str]:
    """The words of a label's name, in lower case."""
    name = unicodedata.normalize("NFKC", Column(label).name).casefold()
    return re.findall(r"[^\W_]+", name)


def is_rw(label: str) -> bool:
    """Whether a label names Rw itself, not Rw + Ctr or the scatter of Rw."""
    rest = re.subn(r"\br ?w(?:db)?\b", "", " ".join(words(label)))
    allowed = {"db", "in", "measured", "lab", "value", "weighted", "sound", "reduction", "index"}
    return rest[1] == 1 and set(rest[0].split()) <= allowed | {"insulation"}


def is_acoustic(label: str) -> bool:
    """Whether a label names a frequency band or a single-number rating other than a bare C."""
    text = " ".join(words(label))
    return band_frequency(label) is not None or bool(re.search(rf"\b{_RATING.pattern}", text))


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)


def _is_quantity(cell: str) -> bool:
    """A number, or what was meant as one: <0.1, 12 mm, 30 ± 2."""
    if is_number(cell):
        return True
    match = _QUALIFIED_NUMBER.fullmatch(cell)
    return bool(
        match
        and is_number(match[1])
        and (not match[2] or match[2].startswith(("±", "+/-", "*", "(")) or is_unit(match[2]))
    )


def _count(values: Floats) -> bool:
    """Whether the numbers, if any, are all whole and not negative."""
    numbers = values[np.isfinite(values)]
    return bool(np.all((numbers >= 0) & (numbers == numbers.round())))


def _is_running(label: str, values: Floats) -> bool:
    if label.startswith(UNLABELLED):
        return bool(np.all(np.diff(values) > 0) and np.median(np.diff(values, prepend=0)) <= 1)
    return bool(np.isfinite(values).all())


def is_prediction(label: str, labels: Sequence[str]) -> bool:
    """Whether a column is one that `predict` or `suggest` wrote."""
    return simplified(Column(label).name) in ("predicted", "lower", "upper") and any(
        simplified(Column(other).name) == "predicted" for other in labels
    )
