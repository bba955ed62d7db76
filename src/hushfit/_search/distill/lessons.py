"""Labelled rows that a formula should match, and the adjustments that bring it closer."""

from dataclasses import dataclass, replace

import numpy as np

from hushfit.arrays import Floats, Integers
from hushfit.formula import Formula, Term
from hushfit.formula.features import feature_matrix
from hushfit.formula.tidying import factorise, multiply_out

# A formula must be clearly more accurate to claim any effect, and again to outgrow one line.
_HURDLES = {0: 0.1, 20: 0.05}


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Lesson:
    X: Floats
    y: Floats
    weights: Floats
    floor: float
    """The labels' own mean squared error. Matching them much better than this gains nothing."""
    rows_searched: int
    """A search sees this many of the rows; all of them judge what it finds."""
    node_cost: float = 0.0
    widest_swing: float = 25.0

    def size_cost(self, size: Integers | int) -> Floats:
        """Each node costs less than the last: one more does not spoil what is already long."""
        return 0.05 * np.sqrt(size) + self.node_cost * size

    def merit(self, formula: Formula) -> float:
        """Expected error and size in one figure; lower is better."""
        nodes = formula.nodes
        hurdles = sum(cost for passed, cost in _HURDLES.items() if nodes > passed)
        return self.loss(formula) + float(self.size_cost(nodes + len(formula.terms))) + hurdles

    def loss(self, formula: Formula) -> float:
        """The logarithm of the mean squared error to expect of the formula on new specimens."""
        with np.errstate(over="ignore"):
            error = np.average((formula.evaluate(self.X) - self.y) ** 2, weights=self.weights)
        return float(np.log(error + self.floor)) if np.isfinite(error) else np.inf

    def refit(self, formula: Formula, *, ridge: float = 0.0, intercept: bool = True) -> Formula:
        """The best weights for these genes, by Gauss-Newton steps on the target's own scale."""
        genes = [term.gene for term in formula.terms]
        columns = np.c_[np.full(len(self.y), float(intercept)), feature_matrix(genes, self.X)]
        if not np.isfinite(columns).all():
            return formula
        unit = np.abs(columns).max(axis=0) + 1e-300
        columns /= unit
        root = np.sqrt(self.weights / self.weights.sum())
        is_exp = formula.link == "exp"
        brake = np.diag(columns.std(axis=0)) * np.sqrt(ridge) * (self.y.mean() if is_exp else 1)
        solution = np.r_[formula.intercept * intercept, [t.weight for t in formula.terms]] * unit
        for _ in range(3 if is_exp else 1):
            value = np.exp((columns @ solution).clip(max=300)) if is_exp else columns @ solution
            slopes = columns * (root * value if is_exp else root)[:, None]
            misses = np.r_[root * (self.y - value), -brake @ solution]
            solution += np.linalg.lstsq(np.r_[slopes, brake], misses)[0]
        constant, *weights = (solution / unit).tolist()
        return replace(
            formula, intercept=constant * intercept, terms=tuple(map(Term, weights, genes))
        )

    def simplify(self, formula: Formula, slack: float) -> Formula:
        """Round a lone term's exponents and drop its intercept, at a loss of up to `slack`."""
        if len(formula.terms) != 1 or formula.link != "identity":
            return formula
        powers = factorise(formula.terms[0].gene, formula.working_range)[1]
        # Exponents err together, so all are rounded at once before each is tried alone.
        near = {b: round(2 * p) / 2 for b, p in powers.items() if abs(round(2 * p) / 2 - p) < 0.08}
        limit = self.loss(formula) + slack
        for change in (near, *({base: near[base]} for base in near)):
            gene = multiply_out(powers | change)
            for intercept in (False, True):
                trial = self.refit(replace(formula, terms=(Term(0.0, gene),)), intercept=intercept)
                if self.loss(trial) <= limit and trial.is_provably_finite():
                    formula, powers = trial, powers | change
                    break
        return formula
