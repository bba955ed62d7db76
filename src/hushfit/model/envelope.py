"""A stand-in for the distance to the specimens, for exports, which must not hold any."""

from functools import reduce

import numpy as np

from hushfit._core.arrays import Floats, significant
from hushfit.formula import Expression, Operator, evaluate
from hushfit.model.objections import Safeguard
from hushfit.model.specimens import Neighbourhood

_SURVEYED = 3_000
_MOST_AXES = 12
# A far recipe that passes unflagged is this many times as bad as a near one that is flagged.
_COST_OF_A_MISS = 2.0


def envelope(neighbourhood: Neighbourhood, reach: float) -> list[Safeguard]:
    """The quadric that best parts the recipes within `reach` from the rest, if it helps."""
    X = _survey(neighbourhood)
    distance = neighbourhood.distance(X)
    if not (is_far := distance > reach).any():
        return []
    measure = _quadric(neighbourhood, X, distance / reach)
    values = evaluate(measure, X)
    order = np.argsort(-values)
    gains = np.cumsum(np.where(is_far[order], _COST_OF_A_MISS, -1.0))
    # No specimen may be flagged.
    edge = max(values[order[gains.argmax()]], evaluate(measure, neighbourhood.X).max())
    if not gains.max() > 0:
        return []
    reason = "the combination of inputs lies outside the cloud of the specimens"
    upper = significant(edge + 1e-3 * max(abs(edge), 1), 6)
    return [Safeguard(measure=measure, upper=upper, reason=reason, is_final=False)]


def _survey(neighbourhood: Neighbourhood) -> Floats:
    """Recipes all over the measured ranges, and others between those and the specimens."""
    rng, known = np.random.default_rng(0), neighbourhood.X
    low, high = known.min(axis=0), known.max(axis=0)
    anywhere = rng.uniform(low, high, (_SURVEYED, len(low)))
    near = rng.choice(known, _SURVEYED // 2)
    X = np.vstack([anywhere, near + rng.random((len(near), 1)) * (anywhere[: len(near)] - near)])
    for at, column in enumerate(neighbourhood.inputs):
        if column.levels:
            X[:, at] = np.r_[rng.choice(known[:, at], _SURVEYED), near[:, at]]
    return X


def _quadric(neighbourhood: Neighbourhood, X: Floats, distance: Floats) -> Expression:
    """A sum of weighted squares that imitates the squared distance, most closely near 1."""
    points = neighbourhood.points(X)[:, :_MOST_AXES]
    lifted = np.column_stack([points, np.ones(len(X))])
    first, second = np.triu_indices(lifted.shape[1])
    weights = 1 / (0.1 + np.abs(distance**2 - 1))
    products = lifted[:, first] * lifted[:, second] * weights[:, None]
    form = np.zeros((lifted.shape[1],) * 2)
    form[first, second] = np.linalg.lstsq(products, distance**2 * weights, rcond=1e-8)[0]
    sizes, axes = np.linalg.eigh((form + form.T) / 2)
    slopes = neighbourhood.whitening[:, :_MOST_AXES] @ axes[:-1]
    offsets = axes[-1] - neighbourhood.centre @ slopes
    squares = (
        Operator.MULTIPLY(significant(size, 6), Operator.SQUARE(_line(neighbourhood, *line)))
        for size, *line in zip(sizes, offsets, slopes.T, strict=True)
    )
    return reduce(Operator.ADD, squares)


def _line(neighbourhood: Neighbourhood, offset: float, slopes: Floats) -> Expression:
    pairs = zip(slopes.tolist(), neighbourhood.features, strict=True)
    terms = [Operator.MULTIPLY(significant(slope, 8), feature) for slope, feature in pairs]
    while terms[1:]:  # In pairs, so that many features make no deep tree.
        terms = [reduce(Operator.ADD, terms[at : at + 2]) for at in range(0, len(terms), 2)]
    return Operator.ADD(terms[0], significant(offset, 8))
