"""The forms one step from a fit: with a product added, dropped, or swapped for another.

A new product is a stem times one more factor. One matrix product scores every such pair against
every product that it might replace, as if all other weights and constants were then fitted again.
"""

from collections.abc import Iterator
from functools import reduce
from math import prod

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._search.stepwise import forms, signs
from hushfit._search.stepwise.factors import Factor, Vocabulary
from hushfit._search.stepwise.fits import Fit, correlations_of, unmixing
from hushfit._search.stepwise.forms import Form, Product

_MOST_UNUSED_STEMS = 8
_LEAST_NOVELTY = 1e-9
# Complexity is forecast only roughly, so this many moves are priced exactly.
_SHORTLIST = 6
_SLACK = 0.3
# Poles and peaks cost more than this, and come in only by reshaping.
_DEAR = 2.0


class Exchanges:
    """With `rich`, the variables in use are also offered in some shapes that have constants."""

    def __init__(self, fit: Fit, vocabulary: Vocabulary, rich: bool) -> None:
        self.fit, self.rich, objective, form = fit, rich, fit.objective, fit.form
        used = forms.factors_of(form)
        self._factors = factors = [*(f for some in vocabulary.plain.values() for f in some)]
        factors += fit.tunable
        for x in dict.fromkeys(factor.variable for factor in used) if rich else ():
            factors += [factor for factor in vocabulary.rich(x)[::2] if factor.cost < _DEAR]
        self._stems = stems = _stems(fit, used, vocabulary)

        tangent = fit.tangent[0]
        inverse = unmixing(correlations_of(tangent))
        basis = inverse @ tangent
        fitted = basis @ objective.target
        residuals = objective.target - fitted @ basis
        left = np.array([objective.weighted(stem) for stem in stems])
        right = np.array([factor.values for factor in factors])
        probes = np.concatenate([[residuals, objective.centring], basis])
        dots = (probes[:, None] * left).reshape(-1, len(residuals)) @ right.T
        dots = dots.reshape(len(probes), -1)
        pull, mean, overlap = dots[0], dots[1], dots[2:]
        variance = ((left * left) @ (right * right).T).ravel() - mean * mean
        novelty = variance - np.einsum("ij,ij->j", overlap, overlap)

        # One row for each product that may go, and a last one for keeping them all.
        own = np.zeros((len(form) + 1, len(basis)))
        own[:-1] = (inverse / np.sqrt(np.einsum("ij,ij->j", inverse, inverse))).T[: len(form)]
        lost, shared = own @ fitted, own @ overlap
        self._kept = [form[:k] + form[k + 1 :] for k in range(len(form) + 1)]
        self._kept_errors = residuals @ residuals + lost * lost
        self._kept_complexities = fit.complexity - np.array([*forms.savings(form), 0.0])
        pulls, novelties = pull + lost[:, None] * shared, novelty + shared * shared
        errors = np.maximum(self._kept_errors[:, None] - pulls * pulls / novelties, 0)

        peak = np.outer([prod(f.peak for f in stem) for stem in stems], [f.peak for f in factors])
        is_allowed = objective.admits(mean, np.sqrt(variance), peak.ravel())
        is_allowed = is_allowed & (novelties > _LEAST_NOVELTY * variance)
        if any(x.signs for x in vocabulary.variables):
            is_allowed &= (
                _signs(stems, factors) & np.where(pulls > 0, signs.AGAINST, signs.WITH) == 0
            )
        self._errors = np.where(is_allowed, errors, np.inf)
        self._complexities = self._kept_complexities[:, None] + _extra(form, used, stems, factors)

    def promising(self, strictness: float) -> Iterator[Form]:
        """The forms forecast to cost less than the fit does, the cheapest first."""
        objective, now = self.fit.objective, self.fit.cost(strictness)
        drops = objective.cost(self._kept_errors, self._kept_complexities, strictness)
        found = {self._kept[k]: drops[k] for k in np.flatnonzero(drops[:-1] < now)}
        hopes = objective.cost(self._errors, self._complexities - _SLACK, strictness).ravel()
        hopeful = np.flatnonzero(hopes < now)
        priced = 0
        for move in hopeful[np.argsort(hopes[hopeful])[: 10 * _SHORTLIST]].tolist():
            place, pair = divmod(move, self._errors.shape[1])
            stem, factor = divmod(pair, len(self._factors))
            new = forms.times(self._stems[stem], self._factors[factor])
            form = (*self._kept[place], new)
            if new in self.fit.form or form in found:
                continue
            complexity = forms.complexity(form, objective.has_intercept)
            found[form] = objective.cost(self._errors[place, pair], complexity, strictness)
            priced += complexity < np.inf
            if priced == _SHORTLIST:
                break
        return (form for form in sorted(found, key=found.__getitem__) if found[form] < now)


def _stems(fit: Fit, used: list[Factor], vocabulary: Vocabulary) -> list[Product]:
    """The constant, the products and their parents, and lone factors."""
    variables = {factor.variable for factor in used}
    unused = [factor for factor in vocabulary.linear if factor.variable not in variables]
    if len(unused) > _MOST_UNUSED_STEMS:
        unused = _likeliest_to_interact(fit, unused)
    stems: list[Product] = [(), *((factor,) for factor in used + unused), *fit.form]
    stems += [parent for product in fit.form for parent in forms.parents(product)]
    return [stem for stem in dict.fromkeys(stems) if len(stem) < forms.MOST_FACTORS]


def _likeliest_to_interact(fit: Fit, factors: list[Factor]) -> list[Factor]:
    directions = np.array([fit.objective.column((factor,)).direction for factor in factors])
    pulls = np.abs((directions * (fit.residuals / fit.objective.roots)) @ directions.T).max(axis=1)
    return [factors[k] for k in np.sort(np.argsort(-pulls)[:_MOST_UNUSED_STEMS])]


def _signs(stems: list[Product], factors: list[Factor]) -> np.ndarray:
    of_stems = [[reduce(signs.times, (f.signs for f in stem), signs.POSITIVE)] for stem in stems]
    return signs.times(np.array(of_stems), np.array([f.signs for f in factors])).ravel()


def _extra(form: Form, used: list[Factor], stems: list[Product], factors: list[Factor]) -> Floats:
    """What each stem times each factor would add to the complexity: exactly, for two factors."""
    present, variables = {*form, ()}, {factor.variable for factor in used}
    entry = [
        0.0 if f in used else f.cost + forms.SECOND_SHAPE_COST * (f.variable in variables)
        for f in factors
    ]
    extra = np.add.outer([1 + forms.PRODUCT_COST * len(stem) for stem in stems], entry)
    lacks_stem = np.array([stem not in present for stem in stems])
    lacks_factor = np.array([(factor,) not in present for factor in factors])
    extra[lacks_stem] += [np.inf if f.has_offset else forms.ORPHAN_COST for f in factors]
    without = [[np.inf if any(f.has_offset for f in s) else forms.ORPHAN_COST] for s in stems[1:]]
    extra[1:, lacks_factor] += np.reshape(without, (-1, 1))
    places: dict[object, list[int]] = {}
    for place, factor in enumerate(factors):
        places.setdefault(factor.variable, []).append(place)
    for row, stem in zip(extra, stems, strict=True):
        for factor in stem:
            for place in places[factor.variable]:
                if factors[place] is not factor or stem.count(factor) >= factor.shape.repeats:
                    row[place] = np.inf
    return extra.ravel()
