"""What a column holds, judged from its header and its cells."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column, simplified
from hushfit._core.units import is_unit
from hushfit.tables import vocabulary
from hushfit.tables.cells import folded
from hushfit.tables.quantities import is_quantity

UNLABELLED = "unnamed "
_SAMPLE_CELLS = 1_000
_FEWEST_NUMBERED = 6

_NUMBER = "(?:id|no|nr|num|number|name|code|label|ref|index|idx|br|broj)"
_THING = (
    "(?:run|test|trial|experiment|mix|mixture|panel|recipe|row|obs|observation|item|case|serial"
    "|rep|replicate|rank|record|std|standard|formulation)"
)
_SPECIMEN = re.compile(
    rf"(?:specimen|sample|probe|uzorak|muestra|[eé]chantillon|campione|amostra){_NUMBER}?"
    "|id|name|code|label|oznaka"
)
_SURELY_COUNTS = re.compile(
    rf"(?:{_THING}|exp)(?:{_NUMBER}|order)|(?:batch|lot){_NUMBER}?|rbr|lfdnr"
)
# NR and BR are rubbers, and a test can last 7 or 28 days, so these must also go up in ones.
_MAY_COUNT = re.compile(rf"{_NUMBER}|{_THING}|order|unnamed(?:\d+|[a-z]{{1,3}})")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}[-./] ?\d{{1,2}}[-./] ?\d{{1,4}}\.?|(?:\d{{1,2}}[-. ]+)?{_MONTH}[-, ]+\d[\d, ]*)"
    r"(?:[T ]\d.*)?|\d{1,2}:\d\d(?::[\d.]+)?(?: ?[ap]m)?",
    re.IGNORECASE | re.DOTALL,
)
_RW = re.compile(r"\br ?w(?:db)?\b")
_BESIDE_RW = frozenset(
    {"db", "in", "measured", "lab", "value"}
    | {"weighted", "sound", "reduction", "insulation", "index"}
)
_RATING = re.compile(
    rf"{_RW.pattern}|\b(?:(?:dn,?[te]?|ln,?t?),? ?w|ctr|stc|oitc|iic)\b"
    r"|\bc(?:tr)?\W*(?:50|100)\W(?:3150|5000)\b"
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
    numeric = 2 * np.isfinite(values).sum() >= values.size or _mostly(is_quantity, sample)
    has_unit = is_unit(Column(label).unit)
    if not has_unit and (kind := _by_header(label, values, numeric=numeric)):
        return kind
    if numeric:
        return Kind.NUMBER
    if _mostly(_DATE.fullmatch, sample):
        return Kind.NUMBER if has_unit else Kind.DATE  # A spreadsheet turns 12.5 into 12 May.
    return Kind.NAME if len(set(map(folded, sample))) > max(0.8 * len(sample), 1) else Kind.TEXT


def _by_header(label: str, values: Floats, *, numeric: bool) -> Kind | None:
    header = words(label)
    name = "".join(header)
    if is_notes(label) or (vocabulary.NOTES.occur_in(Column(label).name) and not numeric):
        return Kind.NOTE
    if vocabulary.DATE.occur_in(Column(label).name):
        return Kind.DATE
    numbers = np.unique(values[np.isfinite(values)])
    whole = np.all((numbers >= 0) & (numbers == numbers.round()))
    if _SPECIMEN.fullmatch(name) or (header[-1:] == ["id"] and whole):
        return Kind.NAME
    in_ones = numbers.size < 2 or np.median(np.diff(numbers)) == 1
    counts = (
        label == "#" or _SURELY_COUNTS.fullmatch(name) or (_MAY_COUNT.fullmatch(name) and in_ones)
    )
    return Kind.COUNTER if counts and numeric and whole else None


def numbers_its_rows(label: str, values: Floats) -> bool:
    """Whether a column counts specimens or recipes, under a header that names no quantity."""
    column, numbers = Column(label), values[np.isfinite(values)]
    distinct = np.unique(numbers)
    if len(distinct) < _FEWEST_NUMBERED or np.any((distinct < 0) | (distinct != distinct.round())):
        return False
    is_numbering = is_named_as_numbering(label)
    is_named = any(it.occur_in(column.name) for it in (vocabulary.SETTING, vocabulary.DATE))
    if is_unit(column.unit) or (is_named and not is_numbering):
        return False
    in_ones = np.mean(np.diff(distinct) == 1)
    rises = bool(np.all(np.diff(numbers) >= 0))
    if len(distinct) == len(numbers):
        return bool(in_ones >= (0.6 if rises else 0.9))
    return bool(is_numbering and rises and in_ones >= 0.6)


def is_named_as_numbering(label: str) -> bool:
    return vocabulary.NUMBERING.name("".join(words(label)[-1:]))


def naming_column(columns: Sequence[tuple[str, Kind]]) -> int | None:
    """Among (label, kind) pairs, the position of the one that best names the specimens."""
    ranks = [
        (not _SPECIMEN.fullmatch(simplified(label)), kind is Kind.COUNTER, position)
        for position, (label, kind) in enumerate(columns)
        if kind is Kind.NAME or (kind is Kind.COUNTER and not _counts_groups(label))
    ]
    return min(ranks)[-1] if ranks else None


def _counts_groups(label: str) -> bool:
    return vocabulary.BATCH.occur_in(label) or folded(label).startswith("rep")


def words(label: str) -> list[str]:
    """The words of a label's name, in lower case."""
    name = unicodedata.normalize("NFKC", Column(label).name).casefold()
    return re.findall(r"[^\W_]+", name)


def is_notes(label: str) -> bool:
    return vocabulary.NOTES.name(Column(label).name)


def is_rw(label: str) -> bool:
    """Whether a label names Rw itself, not Rw + Ctr or the scatter of Rw."""
    rest, count = _RW.subn("", _symbols(label))
    return count == 1 and _BESIDE_RW.issuperset(words(rest))


def is_rating(label: str) -> bool:
    """Whether a label names a single-number acoustic rating other than a bare C."""
    return bool(_RATING.search(_symbols(label)))


def _symbols(label: str) -> str:
    """A name with its punctuation, since R'w is a rating and R/W is a ratio."""
    return re.sub("['′’]", "", folded(Column(label).name)).replace("_", " ")


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)


def is_prediction(label: str, labels: Sequence[str]) -> bool:
    """Whether a column is one that `predict` or `suggest` wrote."""
    name = simplified(Column(label).name).removeprefix("given")
    return name in ("predicted", "lower", "upper") and any(
        simplified(Column(other).name) == "predicted" for other in labels
    )
