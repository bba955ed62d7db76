"""What the user says of a table's columns and rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast, get_args

from hushfit._core.columns import Column, find_column
from hushfit.errors import TableError
from hushfit.limits import MAX_RESULTS
from hushfit.tables.description import Blank, Ends
from hushfit.tables.matching import parse_value
from hushfit.tables.naming import find_columns

NO_GROUPS = "none"


@dataclass(frozen=True, slots=True)
class Roles:
    """The user's choices. An item of a list may hold several names, separated by commas."""

    target: str | tuple[str, ...] | None = None
    """One result, or several with the main one first."""
    inputs: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    group: str | None = None
    """A column, or "none" where the rows are independent whatever they look like."""
    exclude: tuple[str, ...] = ()
    """Specimens, by name or by row: "row 7", or 7."""
    block: str | None = None
    blank: tuple[str, ...] = ()
    """What empty inputs mean: "zero", "above" or "missing", or for one column, "Cork=zero"."""
    confirm: tuple[str, ...] = ()
    """Columns whose values are right, however far they lie from the rest."""
    bounds: tuple[str, ...] = ()
    """What a result can be, as "Yield=0..100". Either end may be left out."""
    derive: tuple[str, ...] = ()
    """Inputs to compute from others, as "m=thickness*density/1000"."""
    symbol: tuple[str, ...] = ()
    """Short names for columns, as "m=Surface mass"."""

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target,) if isinstance(self.target, str) else tuple(self.target or ())

    @property
    def may_group(self) -> bool:
        return (self.group or "").casefold() != NO_GROUPS


AUTOMATIC = Roles()


@dataclass(frozen=True, slots=True, kw_only=True)
class Named:
    """The same choices, as the labels of the columns that they name."""

    results: tuple[str, ...]
    inputs: tuple[str, ...]
    ignored: tuple[str, ...]
    group: str | None
    may_group: bool
    block: str | None
    blanks: dict[str, Blank]
    bounds: dict[str, Ends]

    @classmethod
    def among(cls, labels: Sequence[str], roles: Roles, where: str) -> "Named":
        def find(name: str | None) -> str | None:
            return labels[find_column(name, labels, where=where)] if name else None

        blanks: dict[str, Blank] = {}
        for word in sorted(roles.blank, key=lambda word: "=" in word):
            name, _, meaning = word.rpartition("=")
            columns = find_columns(labels, [name], where) if name else labels
            blanks |= dict.fromkeys(columns, _blank(meaning))
        named = cls(
            results=find_columns(labels, roles.targets, where),
            inputs=find_columns(labels, roles.inputs, where),
            ignored=find_columns(labels, roles.ignore, where),
            group=find(roles.group) if roles.may_group else None,
            may_group=roles.may_group,
            block=find(roles.block),
            blanks=blanks,
            bounds=dict(_bounds(word, labels, where) for word in roles.bounds),
        )
        named._check()
        return named

    def _check(self) -> None:
        # The groups may also be an input, as where a supplier's lot has an effect of its own.
        others = {self.group, self.block}.intersection(self.results)
        for label, count in Counter([*self.results, *self.inputs, *self.ignored, *others]).items():
            if count > 1:
                raise TableError(f"{label!r} is given two roles. Name it only once.")
        if len(self.results) > MAX_RESULTS:
            raise TableError(
                f"{len(self.results)} results are over the limit of {MAX_RESULTS} for one fit. "
                "Fit the others into a second folder."
            )


def _blank(meaning: str) -> Blank:
    if (word := meaning.strip().casefold()) not in get_args(Blank):
        raise TableError(f"An empty cell can mean zero, above or missing, but not {meaning!r}.")
    return cast(Blank, word)


def _bounds(word: str, labels: Sequence[str], where: str) -> tuple[str, Ends]:
    name, _, ends = word.rpartition("=")
    if not name or ends.count("..") != 1:
        raise TableError(f'Write bounds as "Yield=0..100" or "Strength=0..", not as {word!r}.')
    column = Column(labels[find_column(name, labels, where=where)])
    lower, upper = (parse_value(end, column) if end.strip() else None for end in ends.split(".."))
    if lower is not None and upper is not None and lower >= upper:
        raise TableError(f"In {word!r}, the lower bound must come first, and be the smaller.")
    return column.label, (lower, upper)
