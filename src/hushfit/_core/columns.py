"""A column as the user labelled it, and finding one by the name that they type."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache

from hushfit._core.units import is_unit
from hushfit.errors import TableError

_UNIT_IN_BRACKETS = re.compile(
    r"(.*?\S)(\s*)(?:[(（]((?:[^()（）]|\([^()]*\))*)[)）]|\[([^\[\]]*)\])"
)
# What stands before the argument in n(SiO2), c(NaOH), Fe(III) or log(t).
_SYMBOL_AT_END = re.compile(r"(?<![^\W\d_])(?:(?P<function>log\d*|ln|lg|exp|sqrt)|[^\W\d_]{1,2})$")


@dataclass(frozen=True, slots=True)
class Column:
    """A header, and the levels of a category.

    In an array, a category is the position of its level: 0.0, 1.0 and so on.
    """

    label: str
    levels: tuple[str, ...] = ()
    symbol: str = field(default="", compare=False)
    """The user's short name for it, in typed and printed formulas."""

    @staticmethod
    def labelled(name: str, unit: str) -> str:
        """A label such as "RMSE (dB)"."""
        return f"{name} ({unit})" if unit else name

    @property
    def name(self) -> str:
        """The label without its unit."""
        return _name_and_unit(self.label)[0]

    @property
    def unit(self) -> str:
        return _name_and_unit(self.label)[1]

    def show(self, value: float) -> str:
        """One of the column's values, as a person would write it."""
        return self.levels[int(value)] if self.levels else f"{value:.6g}"


@lru_cache(maxsize=4096)
def _name_and_unit(label: str) -> tuple[str, str]:
    if not (match := _UNIT_IN_BRACKETS.fullmatch(label)):
        return label, ""
    name, unit = match[1], (match[3] or match[4] or "").strip()
    symbol = None if match[2] else _SYMBOL_AT_END.search(name)
    is_argument = symbol and name.isascii() and (symbol["function"] or not is_unit(unit))
    return (label, "") if is_argument else (name, unit)


def simplified(text: str) -> str:
    """Text without the case, spacing and punctuation that people type differently."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def find_column(
    query: str, labels: Sequence[str], *, where: str = "the table", kind: str = "column"
) -> int:
    """The position of the label that `query` names, ignoring case, spacing and unit.

    An exact label wins, and an unambiguous beginning is enough.
    """
    wanted = simplified(Column(query).name)
    for matches in (
        lambda label: label == query,
        lambda label: wanted and simplified(label) == simplified(query),
        lambda label: wanted and simplified(Column(label).name) == wanted,
        lambda label: wanted and _begins(simplified(label), wanted),
    ):
        found = [position for position, label in enumerate(labels) if matches(label)]
        if len(found) == 1:
            return found[0]
        if found:
            rivals = " or ".join(repr(labels[position]) for position in found)
            raise TableError(f"In {where}, {query!r} could mean {rivals}. Give the whole name.")
    by_name = {simplified(Column(label).name): label for label in labels}
    close = get_close_matches(wanted, by_name, n=1)
    hint = f" Did you mean {by_name[close[0]]!r}?" if close else ""
    raise TableError(
        f"There is no {kind} {query!r} in {where}.{hint} "
        f"The {kind}s are: {', '.join(map(repr, labels))}."
    )


def _begins(name: str, beginning: str) -> bool:
    """Whether `name` starts so, other than in the middle of a number, as x10 does with x1."""
    cut = len(beginning)
    return name.startswith(beginning) and not (
        beginning[-1].isdigit() and name[cut : cut + 1].isdigit()
    )
