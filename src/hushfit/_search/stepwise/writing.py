"""A fit as the terms of a formula, in the user's own units."""

from collections import defaultdict

from hushfit._search.stepwise.fits import Fit
from hushfit._search.stepwise.forms import Product
from hushfit.formula import Expression, Term
from hushfit.formula.tidying import Powers, multiply_out


def write(fit: Fit) -> tuple[float, tuple[Term, ...]]:
    """The intercept and the terms."""
    objective = fit.objective
    weights: dict[Product, float] = defaultdict(float)
    weights[()] = float(objective.centring @ (objective.y * objective.roots))
    for product, column, weight in zip(fit.form, fit.columns, fit.weights.tolist(), strict=True):
        weights[()] -= weight * column.mean / column.deviation
        # Multiplied out, each offset adds to a parent, which the form is sure to hold.
        parts: list[tuple[Product, float]] = [((), weight / column.deviation)]
        for factor in product:
            written = factor.shape.write(factor.variable, factor.constants)
            shifted = [(part, w * written.offset) for part, w in parts if factor.has_offset]
            parts = [((*part, factor), w * written.scale) for part, w in parts] + shifted
        for part, share in parts:
            weights[part] += share
    return weights.pop(()), tuple(Term(weight, _gene(p)) for p, weight in weights.items())


def _gene(product: Product) -> Expression:
    powers: Powers = defaultdict(float)
    for factor in product:
        written = factor.shape.write(factor.variable, factor.constants)
        powers[written.base] += written.power
    return multiply_out(powers)
