"""Recognising and comparing units. Values are never converted."""

import re
import unicodedata

from hushfit.tables.cells import is_number

_SYMBOL = (
    r"(?:[kcdmμunMG]?(?:m|g|l|s|pa|n|hz|w|j|v|mol)|db\(?a?\)?|°[cf]?|deg ?[cf]?|k|t|h|hrs?|min|sec"
    r"|d|days?|hours?|weeks?|years?|bar|psi|rpm|ppm|phr|pcf|in|ft|lbs?|eur|usd|[€$£%‰]"
    r"|(?:wt|vol|mass)[. -]*%|percent|pct)(?:\^?[-−]?[1-4])?"
)
_UNIT = re.compile(rf"(?:1/)?{_SYMBOL}(?:[/·*. ]{_SYMBOL}){{0,3}}", re.IGNORECASE)
_QUALIFIED_NUMBER = re.compile(r"[<>≤≥~≈$€£]?=? ?([-−+]?[\d.,]+) ?(.*)", re.DOTALL)


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(unicodedata.normalize("NFKC", text)))


def is_quantity(cell: str) -> bool:
    """Whether a cell is a number, or was meant as one: <0.1, 12 mm, 30 ± 2."""
    match = _QUALIFIED_NUMBER.fullmatch(cell)
    if not match or not is_number(match[1]):
        return is_number(cell)
    rest = match[2]
    return not rest or rest.startswith(("±", "+/-", "*", "(")) or is_unit(rest) or is_number(cell)


def units_differ(first: str, second: str) -> bool:
    """Whether both units are stated, and are not two spellings of one."""
    first, second = (_spelling(unit) for unit in (first, second))
    if not first or not second:
        return False
    # Case is a matter of typing (KG/M3), except between milli and mega (mPa, MPa).
    milli_and_mega = {first[0], second[0]} == {"m", "M"} and first[1:] == second[1:] != first[
        1:
    ].lower()
    return milli_and_mega or first.casefold() != second.casefold()


def _spelling(unit: str) -> str:
    text = unicodedata.normalize("NFKC", unit).replace("−", "-").replace("μ", "u")
    text = re.sub(r"[\s·*.]\^?([a-z]+)\^?-(\d)", r"/\1\2", text)  # kg m-3 is kg/m3.
    return re.sub(r"[\s^·*.°]|(?<=[a-z])1$", "", text)
