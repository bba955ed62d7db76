"""What each column of an experiment means. It is guessed once, and kept with the model."""

from dataclasses import dataclass
from typing import Any, Literal

from hushfit._core.columns import Column

ANOTHER_RESULT = "another result, which is not among the targets"

Blank = Literal["missing", "zero", "above"]
"""What an empty cell of an input stands for."""
Ends = tuple[float | None, float | None]
"""The least and the most that a result can be, if there is such a value."""


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A row or a column that is not used, and why."""

    what: str
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Variable:
    """A quantity, and the columns that hold it. Columns are named by their labels."""

    column: Column
    form: str = ""
    """How its cells are read, in words, unless they are bare numbers."""
    readings: tuple[str, ...] = ()
    """Repeated readings. Their mean stands in wherever a row states no value."""
    mean: str | None = None
    """The column that states the value, if it has another label."""
    deviation: str | None = None
    """The column of the readings' scatter."""

    @property
    def label(self) -> str:
        return self.column.label

    @property
    def labels(self) -> tuple[str, ...]:
        """Of all its columns."""
        return tuple(filter(None, (*self.readings, self.mean, self.label, self.deviation)))


@dataclass(frozen=True, slots=True, kw_only=True)
class InputColumn(Variable):
    blank: Blank = "missing"
    is_offered: bool = True
    """False where it reaches the formula only through a derived input."""


@dataclass(frozen=True, slots=True, kw_only=True)
class DerivedColumn:
    column: Column
    expression: str
    """Arithmetic on the inputs, by their names."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ResultColumn(Variable):
    bands: tuple[str, ...] = ()
    """The spectrum that it is a rating of."""
    lower: float | None = None
    upper: float | None = None
    """The least and the most that it can be."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Description:
    inputs: tuple[InputColumn, ...]
    results: tuple[ResultColumn, ...]
    """The main one first."""
    derived: tuple[DerivedColumn, ...] = ()
    specimen: str | None = None
    """The column of the specimens' names."""
    group: str | None = None
    """Rows that share its value are held out together."""
    block: str | None = None
    """The blocks in which a designed experiment was run."""
    unused: tuple[LeftOut, ...] = ()

    @classmethod
    def of(cls, inputs: tuple[Column, ...], target: Column, **more: Any) -> "Description":
        """For rows that came from no table. `more` is what else is known of the result."""
        return cls(
            inputs=tuple(InputColumn(column=column) for column in inputs),
            results=(ResultColumn(column=target, **more),),
        )

    def result(self, target: Column) -> ResultColumn:
        own = (it for it in self.results if it.label == target.label)
        return next(own, ResultColumn(column=target))

    @property
    def labels(self) -> tuple[str, ...]:
        """Of the inputs and the results."""
        return tuple(it.label for it in (*self.inputs, *self.results))

    @property
    def measured_labels(self) -> tuple[str, ...]:
        """The columns, besides its name and recipe, that a new specimen needs filled in."""
        results = (label for it in self.results for label in (*it.readings, it.label, *it.bands))
        groups = (
            [self.group] if self.group and self.group not in (*self.labels, self.specimen) else []
        )
        return *groups, *results

    @property
    def columns(self) -> tuple[Column, ...]:
        """Of the inputs, the results and the derived inputs."""
        return (
            *(it.column for it in (*self.inputs, *self.results)),
            *(it.column for it in self.derived),
        )

    def role_of(self, label: str) -> str:
        """A word or two for a column of the table."""
        named = {self.specimen: "Name", self.group: "Group", self.block: "Block"}
        for role, variables in (("Result", self.results), ("Input", self.inputs)):
            for it in variables:
                named |= dict.fromkeys(getattr(it, "bands", ()), "Band")
                named |= dict.fromkeys(it.readings, "Reading") | {it.deviation: "Scatter"}
                named |= {it.mean: role, it.label: role}
        return named.get(label, "Not used")
