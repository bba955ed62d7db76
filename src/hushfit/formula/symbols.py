"""The names under which columns appear in a printed formula."""

import re
from collections import Counter
from collections.abc import Sequence

from hushfit._core.columns import Column
from hushfit._core.wording import printable

_PLAIN = re.compile(r"[^\W\d]\w*( \w+)*")
_RESERVED = frozenset({"exp", "lg", "ln", "log", "sqrt", "where"})


def symbols(columns: Sequence[Column]) -> list[str]:
    """One distinct symbol per column: the user's, its name, or its label if that would mislead."""
    names = Counter(column.name for column in columns)
    chosen: list[str] = []
    for position, column in enumerate(columns, start=1):
        misleads = names[column.name] > 1 or column.name in _RESERVED
        text = column.symbol or (column.label if misleads else column.name)
        symbol = text if _PLAIN.fullmatch(text) and text not in _RESERVED else quoted(text)
        chosen.append(f"{symbol}#{position}" if symbol in chosen else symbol)
    return chosen


def level_symbol(level: str) -> str:
    return level if re.fullmatch(r"[\w.-]+( [\w.-]+)*", level) else quoted(level)


def quoted(text: str) -> str:
    return '"' + printable(re.sub(r'(["\\])', r"\\\1", text)) + '"'
