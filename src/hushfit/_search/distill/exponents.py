"""Rounding a law's exponents to whole and half numbers, where its rows allow."""

from dataclasses import replace

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._search.distill.canonical import CanonicalTable
from hushfit._search.distill.problems import PRECISION
from hushfit.formula import Formula, Term
from hushfit.formula.features import feature_matrix
from hushfit.formula.tidying import factorise, multiply_out

_NEAR = 0.15
# The rise in chi-squared that each rounding may cause: two standard errors.
_SLACK = 4.0


def with_round_exponents(formula: Formula, table: CanonicalTable, weights: Floats) -> Formula:
    """`weights` are those of the table's rows."""
    if formula.link != "identity":
        return formula
    X, y = table.rows.X, table.rows.y

    def loss(trial: Formula) -> float:
        error = np.average((trial.evaluate(X) - y) ** 2, weights=weights)
        return float(len(y) * np.log(error + PRECISION * y.var()))

    products = [factorise(term.gene, formula.working_range)[1] for term in formula.terms]
    exponents = dict.fromkeys(exponent for powers in products for exponent in powers.values())
    nearest = {exponent: round(2 * exponent) / 2 for exponent in exponents}
    near = {old: new for old, new in nearest.items() if new and 0 < abs(new - old) < _NEAR}
    made: dict[float, float] = {}
    # Exponents err together, so all are rounded at once before each is tried alone.
    for change in (near, *({old: new} for old, new in near.items())):
        if new_changes := len(change.keys() - made.keys()):
            to = made | change
            genes = [multiply_out({b: to.get(p, p) for b, p in each.items()}) for each in products]
            terms = tuple(Term(t.weight, g) for t, g in zip(formula.terms, genes, strict=True))
            trial = _refitted(replace(formula, terms=terms), X, y, np.sqrt(weights))
            # A weight that changed its sign could undo a direction.
            pairs = zip(trial.terms, formula.terms, strict=True)
            keeps_signs = all(a.weight * b.weight > 0 for a, b in pairs)
            if keeps_signs and loss(trial) < loss(formula) + _SLACK * new_changes:
                formula, made = trial, to
    return formula


def _refitted(formula: Formula, X: Floats, y: Floats, roots: Floats) -> Formula:
    genes = [term.gene for term in formula.terms]
    columns = np.c_[np.full(len(y), float(bool(formula.intercept))), feature_matrix(genes, X)]
    scales = np.abs(columns).max(axis=0) + 1e-300
    solution = np.linalg.lstsq(columns / scales * roots[:, None], y * roots)[0] / scales
    intercept, *weights = solution.tolist()
    terms = tuple(map(Term, weights, genes))
    return replace(formula, intercept=intercept * bool(formula.intercept), terms=terms)
