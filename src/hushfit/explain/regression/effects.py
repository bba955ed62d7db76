"""Telling real effects from noise without replicates, by Lenth's method (1989)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement, islice

import numpy as np
from scipy.special import ndtri, stdtrit

from hushfit._core.arrays import Flags, Floats, Integers
from hushfit.tables.designs import Coding, Polynomial, Term
from hushfit.tables.designs.polynomial import block_columns, level_counts

_MOST_TERMS_TRIED = 1500
_FEWEST_EFFECTS = 6


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Effects:
    """As many independent contrasts as the runs allow.

    In a two-level design each is the mean at the upper level minus that at the lower. Elsewhere
    they are made orthogonal in their order, and scaled to have that same variance.
    """

    terms: tuple[Term, ...]
    names: tuple[str, ...]
    values: Floats

    @property
    def pseudo_standard_error(self) -> float:
        sizes = abs(self.values)
        return 1.5 * float(np.median(sizes[sizes <= 2.5 * 1.5 * np.median(sizes)]))

    @property
    def margin_of_error(self) -> float:
        """What one effect of pure noise stays within, at 95%."""
        return float(stdtrit(len(self.values) / 3, 0.975)) * self.pseudo_standard_error

    @property
    def active(self) -> Flags:
        return abs(self.values) > max(self.margin_of_error, 1e-9 * abs(self.values).max())

    @property
    def quantiles(self) -> Floats:
        """Where each effect's size would lie in a half-normal distribution."""
        ranks = abs(self.values).argsort().argsort()
        return ndtri(0.5 + 0.5 * (ranks + 0.5) / len(ranks))

    def model(self, coding: Coding) -> Polynomial:
        """The active effects, and the terms that their hierarchy needs."""
        active = [term for term, chosen in zip(self.terms, self.active, strict=True) if chosen]
        terms = {part for term in active for part in _parts(term)}
        return Polynomial.of(coding, sorted(terms, key=lambda term: (len(term), term)))


def effects(coding: Coding, X: Floats, y: Floats, blocks: Integers | None) -> Effects | None:
    """None where the runs give too few contrasts to judge."""
    terms = islice(_terms(coding, X), _MOST_TERMS_TRIED)
    model = Polynomial.of(coding, terms).estimable(X, blocks)
    if (count := len(model) - 1) < _FEWEST_EFFECTS:
        return None
    basis, triangle = np.linalg.qr(np.c_[block_columns(blocks, len(y)), model.matrix(X)])
    values = np.sign(triangle.diagonal()) * (basis.T @ y) * 2 / np.sqrt(len(y))
    return Effects(
        terms=tuple(monomial.term for monomial in model.monomials[1:]),
        names=tuple(model.names[1:]),
        values=values[-count:],
    )


def _terms(coding: Coding, X: Floats) -> Iterator[Term]:
    """Every product and power that the levels allow, lowest degree first."""
    most = level_counts(X) - 1
    most = np.where([bool(column.levels) for column in coding.inputs], np.minimum(most, 1), most)
    varied = np.flatnonzero(most).tolist()
    for degree in range(1, min(int(most.sum()), 8) + 1):
        yield from combinations(varied, degree)
        for term in combinations_with_replacement(varied * bool(most.max() > 1), degree):
            if len(set(term)) < degree and all(term.count(k) <= most[k] for k in term):
                yield term


def _parts(term: Term) -> Iterator[Term]:
    for degree in range(1, len(term) + 1):
        yield from combinations(term, degree)
