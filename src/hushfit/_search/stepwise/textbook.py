"""Where a search starts: the forms that a textbook would try, less what the rows do not need."""

from itertools import combinations_with_replacement

import numpy as np

from hushfit._search.stepwise import forms
from hushfit._search.stepwise.factors import Factor, Vocabulary
from hushfit._search.stepwise.fits import Fit, Objective
from hushfit._search.stepwise.forms import Form
from hushfit._search.stepwise.shapes import LOGARITHM

_MOST_QUADRATIC_INPUTS = 9


def textbook_fits(objective: Objective, vocabulary: Vocabulary) -> list[Fit]:
    """A line and a quadratic, in the inputs and in their logarithms.

    Fitted to the logarithm of the target, these are exponential growth and power laws.
    """
    linear = [factor for factor in vocabulary.linear if not factor.variable.parts]
    logged = [
        next((f for f in vocabulary.plain[factor.variable] if f.shape is LOGARITHM), factor)
        for factor in linear
    ]
    full: list[Form] = []
    for factors in (linear, logged):
        full.append(line := tuple((factor,) for factor in factors))
        if len(factors) <= _MOST_QUADRATIC_INPUTS:
            full.append(line + _second_order(factors))
    return [_reduced(objective, form) for form in dict.fromkeys(full)]


def _second_order(factors: list[Factor]) -> Form:
    pairs = combinations_with_replacement(factors, 2)
    return tuple((a, b) for a, b in pairs if a is not b or a.variable.levels > 2)


def _reduced(objective: Objective, form: Form) -> Fit:
    """The best fit on the path of backward elimination, which drops no term before its products."""
    full = Fit(objective, tuple(p for p in form if objective.column(p).is_admitted))
    form, size = full.form, len(full.form)
    is_parent = np.array([[p in forms.parents(q) for q in form] for p in form]).reshape(size, size)
    inverse = np.linalg.inv(full.directions @ full.directions.T + 1e-8 * np.eye(size))
    weights = inverse @ (full.directions @ objective.target)
    error = float(np.sum((objective.target - weights @ full.directions) ** 2))
    is_in = np.ones(size, dtype=bool)
    path = [(objective.cost(error, size + 1.0), is_in.copy())]
    for left in range(size, 0, -1):
        losses = np.where(is_in & ~(is_parent @ is_in), weights**2 / inverse.diagonal(), np.inf)
        gone = int(losses.argmin())
        error, is_in[gone], share = error + losses[gone], False, inverse[gone] / inverse[gone, gone]
        weights, inverse = weights - share * weights[gone], inverse - np.outer(share, inverse[gone])
        path.append((objective.cost(error, float(left)), is_in.copy()))
    _, is_kept = min(path[-objective.most_constants :], key=lambda step: step[0])
    fit = Fit(objective, tuple(p for p, keep in zip(form, is_kept, strict=True) if keep))
    while fit.complexity == np.inf:
        fit = Fit(objective, tuple(p for p in fit.form if p != (fit.faults or fit.form)[-1]))
    return fit
