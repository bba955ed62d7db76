"""Users' own names, made fit for a message."""

from collections.abc import Sequence

MOST_LISTED = 8


def printable(text: str) -> str:
    """The text on one line, with control characters spelt out."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def abridged(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - MOST_LISTED:,} more" if names[MOST_LISTED:] else ""
    return ", ".join(names[:MOST_LISTED]) + more
