"""Inputs that follow from others, as a surface mass does from a thickness and a density."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats, sample_rows, significant
from hushfit._core.columns import Column

_MOST_ROWS = 200
_MOST_TERMS = 6
# Seeking ratios of sums takes a regression for every pair of inputs.
_MOST_INPUTS_FOR_RATIOS = 20
# With fewer values, as in a fractional factorial, a tie may be the plan's and not the product's.
_FEWEST_VALUES = 5
# How far nine rows in ten may stray, in the input's standard deviations; if by rounding alone.
_SCATTER, _ROUNDED_SCATTER = 0.04, 0.25

Part = tuple[tuple[int, ...], int]
"""The positions of some inputs, and the power of their sum."""


@dataclass(frozen=True, slots=True)
class Tie:
    """The input at `index` is `factor` times the product of the parts."""

    index: int
    factor: float
    parts: tuple[Part, ...]

    def of(self, X: Floats) -> Floats:
        with np.errstate(all="ignore"):
            powers = [X[:, terms].sum(axis=1) ** float(power) for terms, power in self.parts]
            return self.factor * np.prod(powers, axis=0)

    def describe(self, inputs: Sequence[Column]) -> str:
        is_bare = self.factor == 1 and len(self.parts) == 1 and self.parts[0][1] == 1
        text = "" if self.factor == 1 else f"{self.factor:g}"
        for terms, power in sorted(self.parts, key=lambda part: part[1] < 0):
            part = " + ".join(inputs[term].name for term in terms)
            part = f"({part})" if terms[1:] and not is_bare else part
            part += f"^{abs(power)}" if abs(power) > 1 else ""
            text = f"{text or 1} / {part}" if power < 0 else f"{text} × {part}" if text else part
        return f"{inputs[self.index].name} = {text}"


def find_ties(X: Floats, steps: Sequence[float], amounts: Sequence[int]) -> list[Tie]:
    """Products, ratios and sums among the inputs at `amounts`, whose settings have `steps`."""
    X = np.unique(X[sample_rows(len(X), _MOST_ROWS)], axis=0)
    free, ties = [at for at in amounts if len(np.unique(X[:, at])) > 2], []
    while len(free) > 1:
        forms = {*_sums(X, free), *_products(X, free)}
        fits = [fit for form in sorted(forms) if (fit := _fitted(*form, X, steps))]
        if not fits:
            break
        ties.append(min(fits, key=lambda fit: fit[0])[1])
        free.remove(ties[-1].index)
    return ties


def _sums(X: Floats, free: list[int]) -> Iterator[tuple[int, tuple[Part, ...]]]:
    """Forms in which an input is a sum, or a sum times another input."""
    for by in (None, *free) if len(free) <= _MOST_INPUTS_FOR_RATIOS else (None,):
        terms = X[:, free] if by is None else X[:, free] * X[:, [by]]
        for at, weights in _explained(X[:, free], terms):
            total = tuple(free[term] for term in sorted(weights))
            if not total:
                continue
            if by is None:
                yield free[at], ((total, 1),)
            elif by != free[at] and by not in total:
                yield by, (((free[at],), 1), (total, -1))
                if free[at] not in total:
                    yield free[at], tuple(sorted([((by,), 1), (total, 1)]))


def _products(X: Floats, free: list[int]) -> Iterator[tuple[int, tuple[Part, ...]]]:
    positive = [at for at in free if X[:, at].min() > 0]
    logarithms = np.log(X[:, positive])
    for at, weights in _explained(logarithms, logarithms):
        powers = {positive[term]: round(weight) for term, weight in sorted(weights.items())}
        if parts := tuple(((term,), power) for term, power in powers.items() if 0 < abs(power) < 4):
            yield positive[at], parts


def _explained(targets: Floats, terms: Floats) -> Iterator[tuple[int, dict[int, float]]]:
    """Each target that a few terms nearly fix, with their weights, by forward selection.

    A target is not its own term.
    """
    count = targets.shape[1]
    centred = np.hstack([terms, targets])
    centred -= centred.mean(axis=0)
    norms = np.linalg.norm(centred, axis=0)
    centred /= np.where(norms > 0, norms, 1.0)
    correlations = centred.T @ centred
    for at in range(count):
        own = [*range(count), count + at]
        left, chosen = correlations[np.ix_(own, own)], []
        if correlations[at, count + at] > 1 - 1e-12:
            left[at] = left[:, at] = 0
        for _ in range(min(_MOST_TERMS, len(targets) // 2 - 1)):
            gains = left[-1, :-1] ** 2 / np.maximum(left.diagonal()[:-1], 1e-9)
            if gains.max() < 1e-12:
                break
            chosen.append(best := int(gains.argmax()))
            left -= np.outer(left[best], left[best]) / max(left[best, best], 1e-9)
            if left[-1, -1] < _ROUNDED_SCATTER**2 / 4:
                inverse = np.linalg.pinv(correlations[np.ix_(chosen, chosen)])
                weights = inverse @ correlations[chosen, count + at]
                # A term chosen early may be of no use beside the later ones.
                kept = weights**2 / inverse.diagonal() > abs(left[-1, -1]) + 1e-12
                scaled = weights * norms[count + at] / norms[chosen]
                yield at, dict(zip(np.compress(kept, chosen).tolist(), scaled[kept], strict=True))


def _fitted(
    index: int, parts: tuple[Part, ...], X: Floats, steps: Sequence[float]
) -> tuple[tuple[float, ...], Tie] | None:
    """The tie of this form, if the rows keep it, after a rank: the lowest is the likeliest."""
    values, bare = X[:, index], Tie(index, 1.0, parts).of(X)
    usable = np.isfinite(bare) & (bare != 0)
    if len(np.unique(values[usable])) < _FEWEST_VALUES or not np.isfinite(bare).all():
        return None

    def scatter(factor: float) -> float:
        return float(np.quantile(abs(values - factor * bare), 0.9))

    exact, rounding = float(np.median(values[usable] / bare[usable])), 0.501 * steps[index]
    enough = max(1.5 * scatter(exact), rounding, 1e-9 * values.std())
    roundings = (significant(exact, digits) for digits in range(1, 18))
    factor = next(rounded for rounded in roundings if scatter(rounded) <= enough)
    is_rounded = scatter(factor) <= max(rounding, 1e-9 * values.std())
    share = scatter(factor) / values.std()
    if factor <= 0 or share > (_ROUNDED_SCATTER if is_rounded else _SCATTER):
        return None
    # A computed column is right but for its rounding, has more digits, and stands to the right.
    digits = np.ceil(np.log10(abs(values).max() / steps[index])) if steps[index] else np.inf
    terms = sum(len(terms) for terms, _ in parts)
    misfit = 0.0 if is_rounded else share
    return (misfit, terms, -digits, -index), Tie(index, factor, parts)
