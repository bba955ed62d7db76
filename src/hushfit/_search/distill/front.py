"""Candidates as formulas to print: the best, and a chain of ever shorter ones."""

from dataclasses import replace
from functools import reduce
from math import log, sqrt

from hushfit._core.arrays import Floats
from hushfit._search.distill.canonical import CanonicalTable
from hushfit._search.distill.exponents import with_round_exponents
from hushfit._search.distill.links import LOGARITHM, RECIPROCAL, Candidate
from hushfit._search.stepwise import write
from hushfit.formula import Constant, Formula, Operator, Term
from hushfit.formula.tidying import as_expression, tidy

# In the logarithm of the mean squared error: to claim any effect at all, a formula must gain this.
_HURDLE = 0.1
# The share of its differences from the teacher that a formula answers for, however well it fits.
_UNEXCUSED = 0.5
_ROWS_SAY = 0.4
# On a small table, a formula with more constants than this must have a fifth less error.
_LONG, _SMALL_TABLE, _FIFTH_LESS = 20, 100, 2 * log(5 / 4)
# Each formula offered has under this share of the constants of the one before.
_NEXT_SHORTER = 0.91
# Dropping digits may move a prediction by this share of its error.
_ROUNDING = 0.01


def front(table: CanonicalTable, found: list[Candidate]) -> list[Formula]:
    """From the constant up to the best. Each has more constants and more nodes than the last."""
    chain: list[Formula] = []
    for candidate in _ranked(table, found):
        if not candidate.fit.form:
            break
        if chain and candidate.fit.constants >= _NEXT_SHORTER * chain[-1].constants:
            continue
        formula = tidy(_written(table, candidate))
        if candidate.is_fitted_to(table.y):
            formula = with_round_exponents(formula, table, candidate.objective.weights)
        if (not chain or formula.nodes < chain[-1].nodes) and formula.is_provably_finite():
            misses = candidate.values - candidate.objective.y
            error = sqrt(misses.var() + candidate.objective.floor) * table.target_unit
            chain.append(formula.rounded(table.rows.X, _ROUNDING * error))
    mean = table.blank.rounded(table.rows.X, _ROUNDING * table.rows.y.std())
    return [mean, *reversed(chain)]


def _ranked(table: CanonicalTable, found: list[Candidate]) -> list[Candidate]:
    ranked = sorted(found, key=lambda candidate: _cost(candidate, table.y))
    if len(table.y) > _SMALL_TABLE:
        return ranked
    limit = next(c for c in ranked if c.fit.constants <= _LONG).loss - _FIFTH_LESS
    return [c for c in ranked if c.fit.constants <= _LONG or c.loss < limit]


def _cost(candidate: Candidate, measured: Floats) -> float:
    """The search's cost, with a say for the measured rows where it copied a teacher."""
    objective, rows, constants = candidate.objective, len(measured), candidate.fit.constants
    error = candidate.error
    if not candidate.is_fitted_to(measured):
        variance = candidate.mean_square(measured) * rows / max(rows - constants, 1)
        # A formula that would predict as well as its teacher need not copy the teacher's whims.
        held_out = variance * (1 + 1.5 * constants / rows)
        error = min(error, _UNEXCUSED * error + max(held_out - objective.floor, 0.0))
        error += _ROWS_SAY * variance
    return objective.cost(error, candidate.complexity) + _HURDLE * bool(candidate.fit.form)


def _written(table: CanonicalTable, candidate: Candidate) -> Formula:
    """In the user's own units."""
    intercept, terms = write(candidate.fit)
    unit = table.target_unit
    if candidate.link is LOGARITHM:
        return replace(table.blank, intercept=intercept + log(unit), terms=terms, link="exp")
    scale = -1 / unit if candidate.link is RECIPROCAL else unit
    intercept, terms = intercept * scale, tuple(Term(t.weight * scale, t.gene) for t in terms)
    if candidate.link is RECIPROCAL:
        parts = [Constant(intercept)] * bool(intercept) + [*map(as_expression, terms)]
        intercept, terms = 0.0, (Term(1.0, Operator.DIVIDE(1, reduce(Operator.ADD, parts))),)
    return replace(table.blank, intercept=intercept - (table.target_origin or 0.0), terms=terms)
