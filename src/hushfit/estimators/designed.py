"""The model that an experiment was designed for, as a rival to the formula that a search finds.

A design has barely more runs than its model has terms, which is too few for a teacher that must
also learn the shape. Only the training rows decide between the two.
"""

from dataclasses import replace

from hushfit.estimators.polynomials import as_formula
from hushfit.explain.regression import Regression
from hushfit.explain.regression.reduction import backward_elimination
from hushfit.formula import Formula
from hushfit.formula.tidying import tidy
from hushfit.limits import MAX_ANOVA_TERMS
from hushfit.tables import Dataset
from hushfit.tables.designs import Polynomial

# For prediction, a real term that is dropped costs more than a doubtful one that is kept.
_P_TO_PREDICT = 0.25
_FEWEST_SPARE_RUNS = 2
# Dropping digits may move a prediction by this share of its error.
_ROUNDING = 0.01


def with_designed_model(
    front: list[Formula], dataset: Dataset, teacher_error: float
) -> list[Formula]:
    """The front, ending in the design's own model if that beats the teacher and the formula.

    `teacher_error` is the mean square of its errors on rows left out one at a time.
    """
    X, y, blocks = dataset.X, dataset.y, dataset.blocks
    if not teacher_error or not (design := dataset.design) or len(design.model) > MAX_ANOVA_TERMS:
        return front
    full = Regression(design.model.estimable(X, blocks), X, y, blocks)
    if full.error.df < _FEWEST_SPARE_RUNS:
        return front
    # The teacher's settings were chosen on these rows, so it meets a model that was chosen too.
    if not backward_elimination(full).press / len(y) < teacher_error:
        return front
    own = backward_elimination(full, _P_TO_PREDICT).in_own_units
    # Mallows' Cp: each constant must earn twice the variance of a run.
    offsets = Polynomial.of(replace(full.model.coding, mixture=None), ())
    misses = Regression(offsets, X, y - front[-1].evaluate(X), blocks).residuals
    gain, extra = misses @ misses - own.error.ss, len(own.model) - front[-1].constants
    if gain <= 2 * extra * full.error.ms or len(own.model.terms) == 1:
        return front
    weights = own.estimates[: len(own.model)]
    intercept, weights = (0.0, weights) if own.model.coding.mixture else (weights[0], weights[1:])
    formula = tidy(as_formula(own.model, float(intercept), weights, dataset))
    if not formula.is_provably_finite():
        return front
    shorter = (it for it in front if it.nodes < formula.nodes and it.constants < formula.constants)
    return [*shorter, formula.rounded(X, _ROUNDING * own.sd)]
