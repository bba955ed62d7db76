"""The rows and columns that a model is fitted to."""

from dataclasses import dataclass, replace

from hushfit.arrays import Floats, Integers
from hushfit.columns import Column


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """A file that was read."""

    name: str
    sha256: str
    reading: str
    """How it was read, in words: the sheet, or the encoding, separator and decimal mark."""


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A row or a column that is not used, and why."""

    what: str
    reason: str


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
    """The user's `--group` column, numbered from 0."""
    sources: tuple[Source, ...] = ()
    columns_left_out: tuple[LeftOut, ...] = ()
    rows_left_out: tuple[LeftOut, ...] = ()
    notices: tuple[str, ...] = ()
    """Choices that the user should check."""

    @property
    def categories(self) -> tuple[int, ...]:
        """The positions of the inputs that are categories."""
        return tuple(index for index, column in enumerate(self.inputs) if column.levels)

    @property
    def is_simulated(self) -> bool:
        """Whether the name of one of its files says so."""
        return any("simulated" in source.name.casefold() for source in self.sources)

    def take(self, rows: Integers) -> "Dataset":
        """The same dataset with only these rows."""
        return replace(
            self,
            X=self.X[rows],
            y=self.y[rows],
            specimens=tuple(self.specimens[row] for row in rows),
            rows=None if self.rows is None else self.rows[rows],
            groups=None if self.groups is None else self.groups[rows],
        )
