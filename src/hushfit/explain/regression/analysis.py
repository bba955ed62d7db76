"""All that is reported of a designed experiment, or of a regression that a user asked for."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.explain.regression.box_cox import BoxCox, box_cox
from hushfit.explain.regression.effects import Effects, effects
from hushfit.explain.regression.least_squares import Regression, Source
from hushfit.explain.regression.reduction import backward_elimination
from hushfit.explain.regression.stationary import StationaryPoint, stationary_point
from hushfit.limits import MAX_ANOVA_TERMS
from hushfit.tables.designs import Design, Polynomial
from hushfit.tables.designs.polynomial import ORDERS, model_name

_CUBIC = "special cubic"


@dataclass(frozen=True, slots=True)
class Order:
    """A model of one order, and what it adds to the order before it."""

    gain: Source
    regression: Regression


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Analysis:
    name: str
    """Of the model: its order, or a regression family."""
    design: Design | None
    full: Regression
    of_logarithm: bool
    """Whether the regressions are of the natural logarithm of the result."""
    inestimable: tuple[str, ...]
    """The terms that the runs cannot tell from others, and that are therefore left out."""
    reduced: Regression
    reduced_by_effects: bool
    """Whether the half-normal plot chose its terms, rather than backward elimination."""
    orders: tuple[Order, ...]
    effects: Effects | None
    box_cox: BoxCox | None
    stationary_point: StationaryPoint | None

    @property
    def title(self) -> str:
        """Such as "a quadratic model"."""
        if self.name in ORDERS:
            return model_name(self.name, self.full.model.coding)
        return f"the {self.name} model"

    @property
    def finds_effects(self) -> bool:
        """Whether a model of some order passes its F test at 5%, shared among the orders."""
        fits = [order.regression for order in self.orders] or [self.full]
        return any(fit.p < 0.05 / len(fits) for fit in fits)


def analyse(
    model: Polynomial,
    X: Floats,
    y: Floats,
    blocks: Integers | None = None,
    design: Design | None = None,
    *,
    name: str,
    of_logarithm: bool = False,
) -> Analysis:
    """`design` is what the runs make, if anything. `model` need not be the one that it suits."""
    response = np.log(y) if of_logarithm else y
    corners = design.corners if design else None
    full = Regression(model.estimable(X, blocks), X, response, blocks, corners)
    contrasts = _unreplicated_effects(full) if design and not model.coding.mixture else None
    orders = _orders(full) if design else ()
    # A two-level design spends nearly every run on an effect, which leaves too little to test by.
    judge = contrasts if contrasts and corners is not None and len(contrasts.values) > 7 else None
    if judge:
        reduced = replace(full, model=judge.model(model.coding).estimable(X, blocks))
    else:
        cubic = [it.regression for it in orders if it.gain.source == _CUBIC and it.gain.p < 0.05]
        reduced = backward_elimination([full, *cubic][-1])
    return Analysis(
        name=name,
        design=design,
        full=full,
        of_logarithm=of_logarithm,
        inestimable=model.missing_from(full.model),
        reduced=reduced,
        reduced_by_effects=bool(judge),
        orders=orders,
        effects=contrasts,
        box_cox=box_cox(full, y),
        stationary_point=stationary_point(full),
    )


def _unreplicated_effects(full: Regression) -> Effects | None:
    """Of the corners alone in a two-level design, whose centre points say nothing of effects."""
    rows = np.arange(len(full.y)) if full.corners is None else np.flatnonzero(full.corners)
    X, blocks = full.X[rows], None if full.blocks is None else full.blocks[rows]
    if len(np.unique(X, axis=0)) < len(X) or len(X) > MAX_ANOVA_TERMS:
        return None
    return effects(full.model.coding, X, full.y[rows], blocks)


def _orders(full: Regression) -> tuple[Order, ...]:
    """Each order that the runs can fit in full, and that adds something."""
    coding, X = full.model.coding, full.X
    fits = {"mean": replace(full, model=Polynomial.of(replace(coding, mixture=None), ()))}
    for order in ("linear", "quadratic", _CUBIC) if coding.mixture else ORDERS:
        model, last = Polynomial.of_order(order, coding, X), [*fits.values()][-1]
        is_new = len(last.model) < len(model) <= min(MAX_ANOVA_TERMS, len(X) - 1)
        if is_new and len(model.estimable(X, full.blocks)) == len(model):
            fits[order] = replace(full, model=model)
    return tuple(
        Order(_gain(order, before.error, fit.error), fit)
        for (_, before), (order, fit) in pairwise(fits.items())
    )


def _gain(name: str, before: Source, after: Source) -> Source:
    return Source(name, before.df - after.df, max(before.ss - after.ss, 0.0)).against(after)
