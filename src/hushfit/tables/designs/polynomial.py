"""The polynomial models of designed experiments, in coded units or the inputs' own."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from hushfit._core.arrays import Flags, Floats, Integers
from hushfit._core.columns import Column
from hushfit.tables.mixtures import Mixture

Term = tuple[int, ...]
"""The positions of the inputs that are multiplied: () is the intercept, and (0, 0) a square."""

BLEND = -1
"""In a term, all the shares of a mixture. They are tested together, as a category's levels are."""

ORDERS = ("linear", "interaction", "quadratic")
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# A column is aliased if less than this share of its length lies outside those before it.
_ALIASED = 1e-6


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Coding:
    """A coded value is `(value - centre) / unit`. A mixture's shares become pseudo-components."""

    inputs: tuple[Column, ...]
    centre: Floats
    unit: Floats
    logarithms: Mapping[int, float] = field(default_factory=dict)
    """The inputs whose logarithm is the value, each with what is added to it first."""
    mixture: Mixture | None = None
    contrasts: bool = True
    """Whether a category's first level is coded -1, so that its effects sum to zero, or 0."""

    @classmethod
    def spanning(
        cls,
        X: Floats,
        inputs: Sequence[Column],
        logarithms: Mapping[int, float] | None = None,
        mixture: Mixture | None = None,
    ) -> "Coding":
        """Each input runs from -1 to 1 over `X`, and each share from 0."""
        centre, unit = np.zeros(len(inputs)), np.ones(len(inputs))
        plain = cls(inputs=tuple(inputs), centre=centre, unit=unit, logarithms=logarithms or {})
        values = plain.code(X)
        lowest, highest = values.min(axis=0), values.max(axis=0)
        varies = np.array([not column.levels for column in inputs]) & (highest > lowest)
        centre = np.where(varies, (lowest + highest) / 2, 0.0)
        unit = np.where(varies, (highest - lowest) / 2, 1.0)
        if mixture:
            shares = list(mixture.shares)
            centre[shares], unit[shares] = lowest[shares], mixture.total - lowest[shares].sum()
        return replace(plain, centre=centre, unit=unit, mixture=mixture)

    @property
    def shares(self) -> tuple[int, ...]:
        return self.mixture.shares if self.mixture else ()

    def code(self, X: Floats) -> Floats:
        values = np.array(X, dtype=np.float64)
        for index, offset in self.logarithms.items():
            values[:, index] = np.log(values[:, index] + offset)
        return (values - self.centre) / self.unit

    def decode(self, coded: Floats) -> Floats:
        X = coded * self.unit + self.centre
        for index, offset in self.logarithms.items():
            X[:, index] = np.exp(X[:, index]) - offset
        return X

    def name(self, index: int) -> str:
        name = "Linear mixture" if index == BLEND else self.inputs[index].name
        return f"ln {name}" if index in self.logarithms else name


class Monomial(NamedTuple):
    """One column of a model matrix. A term with a category or a blend has several."""

    term: Term
    factors: tuple[tuple[int, int | None], ...]
    """Each input that is multiplied, with its level if it is a category."""


@dataclass(frozen=True, slots=True, eq=False)
class Polynomial:
    """With a mixture it takes Scheffé's form, in which the shares stand in for the intercept."""

    coding: Coding
    monomials: tuple[Monomial, ...]

    @classmethod
    def of(cls, coding: Coding, terms: Iterable[Term]) -> "Polynomial":
        """These terms, after the intercept or the linear blend."""
        every = [(BLEND,) if coding.mixture else (), *terms]
        return cls(coding, tuple(m for term in every for m in _monomials(coding, term)))

    @classmethod
    def of_order(cls, order: str, coding: Coding, X: Floats) -> "Polynomial":
        """One of `ORDERS`, or a mixture's "special cubic". Two levels in `X` get no square."""
        shares, counts = coding.shares, level_counts(X)
        free = [k for k in range(len(counts)) if counts[k] > 1 and k not in shares]
        terms: list[Term] = [(k,) for k in free]
        if order != "linear":
            terms += [*combinations(shares, 2), *((BLEND, k) for k in free if shares)]
            terms += combinations(free, 2)
        if order not in ("linear", "interaction"):
            terms += [(k, k) for k in free if counts[k] > 2 and not coding.inputs[k].levels]
        if order == "special cubic":
            terms += combinations(shares, 3)
        return cls.of(coding, terms)

    def __len__(self) -> int:
        return len(self.monomials)

    @property
    def terms(self) -> dict[Term, list[int]]:
        """The columns of each, the intercept or the linear blend first."""
        columns: dict[Term, list[int]] = {}
        for position, monomial in enumerate(self.monomials):
            columns.setdefault(monomial.term, []).append(position)
        return columns

    @property
    def base(self) -> list[int]:
        """The columns of the intercept or the linear blend."""
        return next(iter(self.terms.values()))

    @property
    def names(self) -> list[str]:
        """Of the columns."""
        inputs, name = self.coding.inputs, self.coding.name
        return [
            _product(name(k) if at is None else f"{name(k)} [{inputs[k].show(at)}]" for k, at in it)
            for _, it in self.monomials
        ]

    def name(self, term: Term) -> str:
        return _product(map(self.coding.name, term))

    def matrix(self, X: Floats) -> Floats:
        """Shape (rows, columns). A category that is NaN is averaged over its levels."""
        coded = np.asfortranarray(self.coding.code(X))
        matrix = np.ones((len(X), len(self)), order="F")
        for column, (_, factors) in zip(matrix.T, self.monomials, strict=True):
            for index, level in factors:
                values = coded[:, index]
                first = (values == 0) * float(self.coding.contrasts) if level else 0.0
                column *= (values == level) - first if level else values
        return matrix

    def in_own_units(self) -> "Polynomial":
        """The same model, provided that it keeps its hierarchy."""
        zeros = np.zeros_like(self.coding.centre)
        return replace(
            self, coding=replace(self.coding, centre=zeros, unit=zeros + 1, contrasts=False)
        )

    def keeping(self, terms: Collection[Term]) -> "Polynomial":
        return replace(self, monomials=tuple(m for m in self.monomials if m.term in terms))

    def estimable(self, X: Floats, blocks: Integers | None = None) -> "Polynomial":
        """Without the columns that these runs cannot tell from the blocks or an earlier column."""
        base, nuisance = len(self.base), block_columns(blocks, len(X))
        matrix = self.matrix(X)
        kept = independent(np.c_[matrix[:, :base], nuisance, matrix[:, base:]])
        kept = np.delete(kept, np.arange(base, base + nuisance.shape[1]))
        return replace(self, monomials=tuple(self.monomials[k] for k in np.flatnonzero(kept)))

    def missing_from(self, smaller: "Polynomial") -> tuple[str, ...]:
        """The names of the terms that `smaller` lacks, wholly or in part."""
        kept = smaller.terms
        return tuple(
            self.name(term) + " (in part)" * (term in kept)
            for term, columns in self.terms.items()
            if len(kept.get(term, ())) < len(columns)
        )

    def is_estimable(self, X: Floats, spare: int = 0) -> bool:
        """Whether these runs fix every coefficient, with `spare` runs left to test them."""
        return len(self) + spare <= len(X) and len(self.estimable(X)) == len(self)


def model_name(order: str, coding: Coding) -> str:
    name = {
        "linear": "a model of main effects",
        "interaction": "a model of main effects and two-way interactions",
        "quadratic": "a quadratic model",
    }[order]
    if coding.mixture:
        name = f"Scheffé's {'quadratic' if order == 'interaction' else order} model"
    logarithms = " and ".join(map(coding.name, coding.logarithms))
    return f"{name} (in {logarithms})" if logarithms else name


def contains(term: Term, other: Term) -> bool:
    """Whether a model with `term` needs `other` to keep its hierarchy."""
    return term != other and all(term.count(k) >= other.count(k) for k in other)


def level_counts(X: Floats) -> Integers:
    return 1 + np.count_nonzero(np.diff(np.sort(X, axis=0), axis=0), axis=0)


def block_columns(blocks: Integers | None, rows: int) -> Floats:
    """Contrasts that sum to zero, so that the model describes the average block."""
    if blocks is None:
        return np.empty((rows, 0))
    indicators = (blocks[:, None] == np.unique(blocks)).astype(np.float64)
    return indicators[:, 1:] - indicators[:, :1]


def independent(matrix: Floats) -> Flags:
    """Which columns add a direction to those before them."""
    if len(matrix) > matrix.shape[1]:
        matrix = np.asarray(np.linalg.qr(matrix, mode="r"))
    basis, found = np.empty((len(matrix), len(matrix))), 0
    kept = np.zeros(matrix.shape[1], dtype=np.bool_)
    negligible = 1e-12 * np.abs(matrix).max()
    for position, column in enumerate(matrix.T):
        rest = column - (basis[:found] @ column) @ basis[:found]
        if (length := np.linalg.norm(rest)) > _ALIASED * np.linalg.norm(column) + negligible:
            basis[found], kept[position], found = rest / length, True, found + 1
        if found == len(matrix):
            break
    return kept


def _monomials(coding: Coding, term: Term) -> Iterator[Monomial]:
    def choices(index: int) -> list[tuple[int, int | None]]:
        if index == BLEND:
            # Beside an input's own effect, one share's product with it says nothing new.
            return [(share, None) for share in coding.shares[len(term) > 1 :]]
        levels = range(1, len(coding.inputs[index].levels))
        return [(index, level) for level in levels] or [(index, None)]

    return (Monomial(term, factors) for factors in product(*map(choices, term)))


def _product(names: Iterable[str]) -> str:
    powers = Counter(names).items()
    factors = (name + str(power).translate(_POWERS) * (power > 1) for name, power in powers)
    return " × ".join(factors) or "Intercept"
