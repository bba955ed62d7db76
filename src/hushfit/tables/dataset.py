"""The rows and columns that a model is fitted to."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hushfit._core.arrays import Flags, Floats, Integers
from hushfit._core.columns import Column
from hushfit.formula import Derived
from hushfit.formula.formula import with_derived
from hushfit.formula.parsing import parse_expression
from hushfit.tables.bounds import guess_bounds
from hushfit.tables.description import (
    ANOTHER_RESULT,
    Description,
    InputColumn,
    LeftOut,
    ResultColumn,
)
from hushfit.tables.designs import Design, recognise


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """A file that was read."""

    name: str
    sha256: str
    reading: str
    """How it was read, in words: the sheet, or the encoding, separator and decimal mark."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Unmeasured:
    """The specimens of a table that are not fitted: awaited, failed or excluded."""

    names: tuple[str, ...]
    recipes: Floats
    """Of those that have every input."""
    failed: Flags
    """For each recipe, whether its row says that it failed. Any other is awaited."""

    @classmethod
    def none(cls, inputs: int) -> "Unmeasured":
        return cls(names=(), recipes=np.empty((0, inputs)), failed=np.empty(0, dtype=np.bool_))


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Dataset:
    """Complete rows: `X` has shape (rows, inputs) and `y` has shape (rows,)."""

    inputs: tuple[Column, ...]
    target: Column
    X: Floats
    y: Floats
    specimens: tuple[str, ...]
    """Each row's name: the user's own, or else "row 7" as a spreadsheet counts."""
    rows: Integers | None = None
    """Each row's position in the table that the dataset was made from, if there was one."""
    groups: Integers | None = None
    """Rows that share a number are held out together."""
    grouping: str = ""
    """What the rows of a group have in common, in words."""
    blocks: Integers | None = None
    """Of a designed experiment. They are no groups."""
    deviations: Floats | None = None
    """The standard deviation of each row's readings, NaN where it is unknown."""
    readings: Integers | None = None
    """How many readings each row's value is the mean of; 0 where that is unknown."""
    others: tuple["Dataset", ...] = ()
    """The table's further results, each with the rows that have it."""
    description: Description | None = None
    unmeasured: Unmeasured | None = None
    sources: tuple[Source, ...] = ()
    rows_left_out: tuple[LeftOut, ...] = ()
    notices: tuple[str, ...] = ()
    """Choices that the user should check."""

    @property
    def results(self) -> tuple["Dataset", ...]:
        """This one, and then the `others`."""
        return self, *self.others

    @property
    def described(self) -> Description:
        """Its table's description, or a plain one if it came from none."""
        if self.description:
            return self.description
        lower, upper = guess_bounds(self.target, self.y)
        return Description.of(self.inputs, self.target, lower=lower, upper=upper)

    @property
    def result(self) -> ResultColumn:
        return self.described.result(self.target)

    @property
    def derived(self) -> tuple[Derived, ...]:
        inputs = [replace(column, symbol="") for column in self.inputs]
        described = self.description.derived if self.description else ()
        return tuple(
            Derived(it.column, parse_expression(it.expression, inputs)) for it in described
        )

    @property
    def columns(self) -> tuple[Column, ...]:
        """The inputs, and then the derived ones."""
        return (*self.inputs, *(it.column for it in self.described.derived))

    @property
    def columns_left_out(self) -> tuple[LeftOut, ...]:
        return self.described.unused

    @property
    def categories(self) -> tuple[int, ...]:
        """The positions of the inputs that are categories."""
        return tuple(index for index, column in enumerate(self.inputs) if column.levels)

    @property
    def design(self) -> Design | None:
        """The designed experiment that the rows make, if they make one."""
        return recognise(self.X, self.inputs)

    @property
    def is_simulated(self) -> bool:
        """Whether the name of one of its files says so."""
        return any("simulated" in source.name.casefold() for source in self.sources)

    def offered(self) -> "Dataset":
        """What a search sees: derived inputs like any others, and none that is withheld."""
        if not (derived := self.derived):
            return self
        inputs = (*self.described.inputs, *(InputColumn(column=it.column) for it in derived))
        kept = tuple(it for it in inputs if it.is_offered)
        return replace(
            self.take(np.arange(len(self.y))),
            inputs=tuple(it.column for it in kept),
            X=with_derived(self.X, derived)[:, [it.is_offered for it in inputs]],
            description=replace(self.described, inputs=kept, derived=()),
            unmeasured=None,
        )

    def alone(self) -> Self:
        """For a job that takes one result. The others are listed as left out."""
        others = (LeftOut(it.target.label, ANOTHER_RESULT) for it in self.others)
        unused = (*self.described.unused, *others)
        description = replace(self.described, results=(self.result,), unused=unused)
        return replace(self, others=(), description=description)

    def take(self, rows: Integers) -> "Dataset":
        """This result alone, with only these rows."""
        optional = {
            name: getattr(self, name)
            for name in ("rows", "groups", "blocks", "deviations", "readings")
        }
        return replace(
            self,
            X=self.X[rows],
            y=self.y[rows],
            specimens=tuple(self.specimens[row] for row in rows),
            others=(),
            **{name: values[rows] for name, values in optional.items() if values is not None},
        )
