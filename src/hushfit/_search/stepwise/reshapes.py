"""The forms in which one variable takes another shape, in every product at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._search.stepwise import forms
from hushfit._search.stepwise.factors import Factor
from hushfit._search.stepwise.fits import JITTER, Fit, unmixing
from hushfit._search.stepwise.forms import Form, Product
from hushfit._search.stepwise.variables import Variable

Slot = tuple[Product, int]
"""A product less the factor that is to change, and how often the new one enters it."""


class Reshape(NamedTuple):
    error: float
    """Before any tuning."""
    extra: float
    """About what it adds to the complexity."""
    kept: Form
    slots: list[Slot]
    new: Factor

    @property
    def form(self) -> Form:
        filled = (forms.times(rest, *[self.new] * count) for rest, count in self.slots)
        return tuple(dict.fromkeys((*self.kept, *filled)))


def reshapes(fit: Fit, variable: Variable, offered: list[Factor]) -> Iterator[Reshape]:
    """For each change, the best seed of each shape on offer."""
    if not offered:
        return
    values = np.array([factor.values for factor in offered])
    for kept, slots in _changes(fit.form, variable, adding=bool(offered[0].constants)):
        errors = _errors(fit, kept, slots, values)
        repeats = max(count for _, count in slots)
        gone = {f for p in fit.form for f in p if f.variable is variable}.difference(*kept)
        extra = len(kept) + len(slots) - len(fit.form) - sum(factor.cost for factor in gone)
        extra += forms.SECOND_SHAPE_COST * (1 - len(gone))
        seen = set()
        for place in np.argsort(errors).tolist():
            new = offered[place]
            if new.shape not in seen and repeats <= new.shape.repeats and errors[place] >= 0:
                seen.add(new.shape)
                yield Reshape(errors[place], extra + new.cost, kept, slots, new)


def _changes(form: Form, variable: Variable, adding: bool) -> Iterator[tuple[Form, list[Slot]]]:
    """Replace one of its factors; replace all its curves with one; or add it as a new term."""
    own = [factor for factor in forms.factors_of(form) if factor.variable is variable]

    def without(product: Product) -> Product:
        return tuple(factor for factor in product if factor.variable is not variable)

    for old in own:
        slots = [(without(product), product.count(old)) for product in form if old in product]
        yield tuple(product for product in form if old not in product), slots
    holding = [product for product in form if without(product) != product]
    if len(own) > 1 or any(len(product) - len(without(product)) > 1 for product in holding):
        kept = tuple(product for product in form if product not in holding)
        yield kept, [(rest, 1) for rest in dict.fromkeys(map(without, holding))]
    if adding:
        yield form, [((), 1)]


def _errors(fit: Fit, kept: Form, slots: list[Slot], values: Floats) -> Floats:
    """The least-squares error with each row of `values` in the slots."""
    objective = fit.objective
    places = [fit.form.index(product) for product in kept]
    directions, correlations = fit.directions[places], fit.correlations[places][:, places]
    basis = np.concatenate([[objective.centring], unmixing(correlations) @ directions])
    residuals = objective.target - (basis @ objective.target) @ basis
    new = np.empty((len(values), len(slots), len(residuals)))
    for k, (rest, count) in enumerate(slots):
        new[:, k] = objective.weighted(rest) * (values if count == 1 else values**count)
    flat = new.reshape(-1, len(residuals))
    overlap, products = (flat @ basis.T).reshape(*new.shape[:2], -1), new @ new.swapaxes(1, 2)
    novelty = products * (1 + JITTER * np.eye(len(slots))) - overlap @ overlap.swapaxes(1, 2)
    pull = (flat @ residuals).reshape(new.shape[:2])
    weights = np.linalg.solve(novelty + 1e-300 * np.eye(len(slots)), pull[..., None])[..., 0]
    return np.maximum(residuals @ residuals - (pull * weights).sum(axis=1), 0)
