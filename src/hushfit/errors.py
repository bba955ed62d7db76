"""Faults in what a user gave us. Each names the place and the remedy, and carries both as data."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Place:
    """A cell of a user's file."""

    file: str
    row: int | str
    """As a spreadsheet counts; or its label, where each specimen is a column."""
    column: str
    """Its label; or its letters, where each specimen is a column."""

    def __str__(self) -> str:
        return f"{self.file}, row {self.row!r}, column {self.column!r}"


@dataclass(frozen=True, slots=True)
class Parameter:
    """A choice that the user can make, by its name in Python, and perhaps a value to give it."""

    name: str
    value: str | bool | None = None

    def __str__(self) -> str:
        return f"“{self.name}”" if self.value is None else f"“{self.name}: {self.value}”"


@dataclass(frozen=True, slots=True)
class Step:
    """One of hushfit's jobs, such as "reduce"."""

    name: str

    def __str__(self) -> str:
        return f"“{self.name}”"


Part = str | Place | Parameter | Step
Parts = tuple[Part, ...]
Naming = Callable[[Parameter | Step], str]
"""How a front end calls its own options, fields and pages."""


def worded(parts: Iterable[Part], naming: Naming = str) -> str:
    return "".join(naming(it) if isinstance(it, Parameter | Step) else str(it) for it in parts)


class HushfitError(ValueError):
    """Bad input. Its `args` are the parts of one message, which `worded` joins.

    Commands print that, without a traceback, and exit with 2.
    """

    args: Parts

    def __init__(self, *parts: Part) -> None:
        super().__init__(*parts)

    def __str__(self) -> str:
        return self.worded(str)

    def worded(self, naming: Naming) -> str:
        return worded(self.args, naming)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of those that could mend it."""
        return tuple(it.name for it in self.args if isinstance(it, Parameter))

    @property
    def place(self) -> Place | None:
        """The cell at fault, if it is one cell."""
        return next((it for it in self.args if isinstance(it, Place)), None)


class TableError(HushfitError):
    """A table cannot be read, or does not hold what the job needs."""


class ModelFileError(HushfitError):
    """A model file is missing, damaged or from a later release."""


class ExpressionError(HushfitError):
    """Typed arithmetic cannot be read. `position` counts its characters from 0."""

    def __init__(self, text: str, position: int, problem: str) -> None:
        shown = text if len(text) <= 200 else text[:200] + "…"
        place = f"character {position + 1}" if text[position:] else "the end"
        super().__init__(f"In {shown!r}, at {place}: {problem}")
        self.text, self.position, self.problem = text, position, problem

    def __reduce__(self) -> tuple[type, tuple[str, int, str]]:
        return type(self), (self.text, self.position, self.problem)


class NoSkillError(HushfitError):
    """A recipe would rest on a model that is not clearly better than the mean. The status is 1."""


class ExtrapolationWarning(UserWarning):
    """A prediction was asked for where the model has no support."""
