"""A table in a form that does not depend on its units, or on the order of its rows and columns.

The search sees only this, and so finds the same formula however the table was written down.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import fsum

import numpy as np

from hushfit._core.arrays import Floats, sample_rows
from hushfit._core.columns import Column
from hushfit._search.distill.dimensions import absolute_zero, compounds
from hushfit._search.distill.repeats import with_repeats_averaged
from hushfit._search.stepwise import Variable
from hushfit._search.stepwise.signs import AGAINST, WITH, negated
from hushfit.formula import Formula, Indicator, Input, Operator, WorkingRange
from hushfit.tables import Dataset

# Converting units leaves errors in the last few of a number's 53 bits. Rounding removes them.
_BITS = 36
_MOST_COMPOUNDS = 4
_MOST_ROWS = 3000


@dataclass(frozen=True, slots=True)
class _Input:
    """One of the user's inputs. Its canonical values are `(value + origin) / unit`."""

    index: int
    column: Column
    direction: int
    origin: float | None
    unit: float

    def span(self, X: Floats) -> Floats:
        """Its least and greatest canonical value."""
        values = X[:, self.index] + (self.origin or 0.0)
        return _rounded(np.array([values.min(), values.max()]) / self.unit, _BITS)


class CanonicalTable:
    """`X` and `y` are scaled and sorted. `rows` are the same rows as the user gave them."""

    def __init__(self, dataset: Dataset, directions: Sequence[int]) -> None:
        self.blank = Formula(
            inputs=dataset.inputs,
            target=dataset.target,
            working_range=WorkingRange.around(dataset.X, dataset.inputs),
            intercept=fsum(dataset.y) / len(dataset.y),
        )
        every_row, dataset = dataset.X, with_repeats_averaged(dataset)
        self.target_origin = absolute_zero(dataset.target)
        y, self.target_unit = _scaled(dataset.y + (self.target_origin or 0.0))
        found = []
        for index, (column, values) in enumerate(zip(dataset.inputs, dataset.X.T, strict=True)):
            origin = None if column.levels else absolute_zero(column)
            if column.levels:
                values, unit = np.argsort(_level_order(column))[values.astype(np.intp)], 1.0
            else:
                values, unit = _scaled(values + (origin or 0.0))
            if np.ptp(values):
                found.append((_Input(index, column, directions[index], origin, unit), values))
        found.sort(key=lambda pair: (*_signature(pair[1], y), pair[0].column.name))
        self._inputs = [source for source, _ in found]
        X = np.array([values for _, values in found], dtype=float).reshape(-1, len(y)).T
        order = np.lexsort([y, *X.T[::-1]])
        order = order[sample_rows(len(y), _MOST_ROWS)]
        self.X, self.y, self.rows = np.ascontiguousarray(X[order]), y[order], dataset.take(order)
        self.columns = tuple(Column("", source.column.levels) for source in self._inputs)
        spanned = np.array([source.span(every_row) for source in self._inputs]).reshape(-1, 2).T
        self.working_range = WorkingRange.around(spanned, self.columns)
        self.levels = [len(np.unique(values)) for values in self.X.T]
        self._compounds = self._likeliest_compounds()

    @property
    def varies(self) -> bool:
        return bool(self._inputs and np.ptp(self.y))

    @property
    def has_positive_target(self) -> bool:
        """Whether it has a logarithm and a reciprocal that mean the same in any units."""
        return self.target_origin is None and bool(self.y.min() > 0)

    @property
    def discrete(self) -> list[int]:
        """The inputs of which nothing is known between their levels."""
        return [k for k, column in enumerate(self.columns) if column.levels or self.levels[k] == 2]

    def variables(self, X: Floats) -> list[Variable]:
        """What a formula may be made from, on these canonical rows."""
        variables: list[Variable] = []
        for k, source in enumerate(self._inputs):
            variables += self._indicators(k, X) if source.column.levels else [self._number(k, X)]
        variables += [self._compound(*parts, X) for parts in self._compounds]
        return [replace(variable, position=k) for k, variable in enumerate(variables)]

    def _indicators(self, k: int, X: Floats) -> list[Variable]:
        source, ranks = self._inputs[k], np.unique(self.X[:, k]).astype(int)
        levels = _level_order(source.column)
        # Of two levels, the first is only the absence of the second.
        return [
            Variable(
                expression=Indicator(source.index, levels[rank]),
                values=(X[:, k] == rank).astype(float),
                lower=0.0,
                upper=1.0,
                levels=2,
            )
            for rank in ranks[len(ranks) == 2 :]
        ]

    def _number(self, k: int, X: Floats) -> Variable:
        source = self._inputs[k]
        return Variable(
            expression=Input(source.index),
            unit=source.unit,
            origin=source.origin,
            values=np.ascontiguousarray(X[:, k]),
            lower=self.working_range.lower[k],
            upper=self.working_range.upper[k],
            levels=self.levels[k],
            signs=_signs(source.direction),
        )

    def _compound(self, j: int, k: int, power: int, X: Floats) -> Variable:
        a, b = self._number(j, X), self._number(k, X)
        if power == 1 and self._inputs[j].column.name > self._inputs[k].column.name:
            a, b = b, a
        operator = Operator.MULTIPLY if power == 1 else Operator.DIVIDE
        least, greatest = sorted([b.lower**power, b.upper**power])
        return Variable(
            expression=operator(a.expression, b.expression),
            unit=a.unit * b.unit**power,
            values=a.values * b.values**power,
            lower=a.lower * least,
            upper=a.upper * greatest,
            levels=len(np.unique(_rounded(self.X[:, j] * self.X[:, k] ** power, 24))),
            signs=a.signs | (b.signs if power == 1 else negated(b.signs)),
            parts=frozenset({a.expression, b.expression}),
        )

    def _likeliest_compounds(self) -> list[tuple[int, int, int]]:
        """Of those that the units suggest, the few that gain most on their parts."""
        least = self.working_range.lower
        columns = [source.column for source in self._inputs]
        alone = [abs(_correlation(values, self.y)) for values in self.X.T]
        gains = {}
        for j, k, power in compounds(columns, self.blank.target):
            is_defined = min(least[j], least[k]) >= 0 and (power == 1 or least[k] > 0)
            if is_defined and not (columns[j].levels or columns[k].levels):
                together = abs(_correlation(self.X[:, j] * self.X[:, k] ** power, self.y))
                gains[j, k, power] = together - max(alone[j], alone[k])
        return sorted(gains, key=gains.__getitem__, reverse=True)[:_MOST_COMPOUNDS]


def _scaled(values: Floats) -> tuple[Floats, float]:
    unit = float(np.abs(values).max()) or 1.0
    return _rounded(values / unit, _BITS), unit


def _rounded(values: Floats, bits: int) -> Floats:
    mantissas, exponents = np.frexp(values)
    return np.ldexp(np.rint(mantissas * 2.0**bits), exponents - bits)


def _level_order(column: Column) -> list[int]:
    return sorted(range(len(column.levels)), key=column.levels.__getitem__)


def _signature(values: Floats, y: Floats) -> tuple[float, bytes]:
    """What places a column among the others: how closely the target follows it."""
    order = np.lexsort([values, y])
    return -abs(_correlation(values[order], y[order])), values[order].tobytes()


def _correlation(a: Floats, b: Floats) -> float:
    a, b = a - a.mean(), b - b.mean()
    return float(a @ b / (np.sqrt((a @ a) * (b @ b)) or 1.0))


def _signs(direction: int) -> int:
    return WITH if direction > 0 else AGAINST if direction < 0 else 0
