"""A short formula fitted to the rows themselves. On precise data it can beat any teacher."""

from dataclasses import dataclass, replace

import numpy as np

from hushfit._search.distill.copying import copies
from hushfit._search.distill.lessons import Lesson
from hushfit._search.distill.searching import GUARDED, PRECISION, Searcher
from hushfit.arrays import Floats
from hushfit.formula import Constant, Formula, Input
from hushfit.formula.expression import walk

# Stating one node costs about this much log evidence: it is one choice among seven or so.
_NODE_COST = 2.0
# Short runs with few genes find the simple laws that a richer run would paper over.
_GENES_BY_RUN = (1, 1, 2, 3, 4, 6)
_MOST_NODES = 25
_WIDEST_SWING = 200
# Rows that no formula fits to within this share of their variance hold no law to be found.
_PROMISING = 0.02


@dataclass(frozen=True, slots=True)
class Law:
    formula: Formula
    error: float
    """The mean squared error on the rows."""
    log_evidence: float
    """On the teacher's footing: the likelihood, less the cost of stating the formula."""


def best_law(searcher: Searcher, X: Floats, y: Floats) -> Law:
    cost = 2 * _NODE_COST / len(y)
    settings = replace(
        GUARDED,
        generations=300,
        front_nodes=_MOST_NODES,
        node_cost=cost,
        gene_cost=2 * cost,
        error_floor=PRECISION,
        widest_swing=_WIDEST_SWING,
    )
    formulas = [searcher.blank]
    for genes in _GENES_BY_RUN:
        for link in searcher.links:
            formulas += searcher.run(X, y, link, replace(settings, max_genes=genes))
    law = _likeliest(formulas, X, y)
    if law.error > _PROMISING * y.var():
        return law

    # The engine finds nested forms; the stepwise search tunes constants and weighs the rows.
    formulas = [law.formula]
    for weights in [np.ones(len(y)), y**-2.0] if searcher.least_target > 0 else [np.ones(len(y))]:
        rows = Lesson(
            X=X,
            y=y,
            weights=weights,
            floor=PRECISION * y.var(),
            rows_searched=len(y),
            node_cost=cost,
            widest_swing=_WIDEST_SWING,
        )
        formulas += copies(searcher, rows, law.formula, _MOST_NODES)
    return _likeliest(formulas, X, y)


def _likeliest(formulas: list[Formula], X: Floats, y: Floats) -> Law:
    return max((_weigh(formula, X, y) for formula in formulas), key=lambda law: law.log_evidence)


def _weigh(formula: Formula, X: Floats, y: Floats) -> Law:
    predicted = formula.evaluate(X)
    if not np.isfinite(predicted).all():
        return Law(formula, np.inf, -np.inf)
    nodes = [node for term in formula.terms for node in walk(term.gene)]
    constants = sum(isinstance(node, Constant) and node.value != 1 for node in nodes)
    fitted = 1 + len(formula.terms) + constants
    # The noise may be of one size everywhere, or in proportion to the value.
    evidence = _log_evidence(y, predicted, fitted)
    if min(y.min(), predicted.min()) > 0:
        in_proportion = _log_evidence(np.log(y), np.log(predicted), fitted) - np.log(y).sum()
        evidence = max(evidence, in_proportion)
    error = float(np.mean((y - predicted) ** 2))
    # Of two ways to write one function, the one that names the inputs less often is plainer.
    mentions = sum(isinstance(node, Input) for node in nodes)
    # The 1 of a reciprocal is no choice, and so costs nothing.
    choices = formula.nodes - nodes.count(Constant(1.0))
    return Law(formula, error, evidence - _NODE_COST * choices - 0.5 * mentions)


def _log_evidence(measured: Floats, predicted: Floats, fitted: int) -> float:
    rows, spread = len(measured), measured.var() or 1.0
    error = np.mean((measured - predicted) ** 2) + PRECISION * spread
    digits_stated = fitted * np.log(max(rows * spread / error, 1)) / 2
    return float(-rows * (np.log(error) + 1) / 2 - digits_stated)
