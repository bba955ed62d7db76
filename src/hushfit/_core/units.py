"""Recognising and comparing units. Values are never converted."""

import re
import unicodedata

_SYMBOL = (
    r"(?:[kcdmμunMG]?(?:m|g|l|s|pa|n|hz|w|j|v|mol|ohm|ω)|db\(?a?\)?|[°º] ?[cf]?|deg ?[cf]?|k|t"
    r"|h|hrs?|mins?|secs?|d|days?|hours?|minutes?|seconds?|weeks?|months?|years?|m?bar|atm|[pk]si"
    r"|rpm|rev|ppm|phr|pcf|in|ft|lbs?|eur|usd|cp|mk|mah|eq|equiv|[€$£%‰]|h[vbr][abcw]?[\d.]*"
    r"|shore ?[ad]|(?:wt|vol|mass|mol|at|gew|ma|[mvw])[. -]*%|% ?(?:wt|vol|[mvw]/[mvw])"
    r"|percent|pct)(?:\^?[-−]?[1-4])?"
)
_UNIT = re.compile(rf"(?:[1U]/)?{_SYMBOL}(?:[/·*. ]\(?{_SYMBOL}\)?){{0,3}}", re.IGNORECASE)


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(unicodedata.normalize("NFKC", text)))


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
