"""What the messages of the commands and the app share."""

from collections.abc import Sequence

COMPILING = "The first run compiles the search, which takes about half a minute."
_MOST_LISTED = 8


def printable(text: str) -> str:
    """The text on one line, with control characters spelt out."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def abridged(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - _MOST_LISTED:,} more" if names[_MOST_LISTED:] else ""
    return ", ".join(names[:_MOST_LISTED]) + more


def rounded(value: float, digits: int = 3) -> str:
    """To a few significant digits, written out: 1240, where the format "g" gives 1.24e+03."""
    return format(float(f"{value:.{digits}g}"), "g")


def percent(share: float) -> str:
    return "over 99%" if share > 0.99 else f"{share:.0%}"


def p_value(p: float) -> str:
    return "p < 0.0001" if p < 1e-4 else f"p = {p:.2g}"


def chance_text(chance: float) -> str:
    """Rounded down, so that it never seems to reach a level that it misses."""
    if chance < 0.01:
        return "under 1%"
    return percent(chance if chance > 0.99 else int(100 * chance + 1e-9) / 100)


def listed(names: Sequence[str]) -> str:
    """Names as a sentence lists them: "a, b and c"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
