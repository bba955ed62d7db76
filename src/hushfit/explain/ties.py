"""Inputs that move together in a table, and terms that cancel: effects that cannot be parted."""

from collections.abc import Sequence

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit._core.columns import Column
from hushfit.formula import Formula, evaluate
from hushfit.formula.features import feature_matrix, features_of

# For a pair, this is a correlation of 0.9.
_UNEXPLAINED_SHARE = 0.19


def tied_inputs(X: Floats, inputs: Sequence[Column]) -> tuple[tuple[int, ...], ...]:
    """Sets of positions in which a straight-line fit to the others nearly fixes a member.

    This finds correlated pairs, and larger sets such as shares that add up to 100.
    """
    features = features_of(inputs)
    values = feature_matrix(features, X)
    varies = np.ptp(values, axis=0) > 0
    owners = np.array([feature.index for feature in features], dtype=np.intp)[varies]
    standard = (values - values.mean(axis=0))[:, varies] / values.std(axis=0)[varies]
    correlations = standard.T @ standard / len(X)
    ties: list[set[int]] = []
    for feature in range(len(owners)):
        if tie := _tie_of(feature, correlations, owners, len(X)):
            touched = [other for other in ties if other & tie]
            ties = [other for other in ties if not other & tie] + [tie.union(*touched)]
    return tuple(sorted(tuple(sorted(tie)) for tie in ties))


def cancellation(formula: Formula, X: Floats) -> float:
    """How many times as much the widest-ranging term varies over the rows as the terms' sum."""
    terms = np.array([it.weight * evaluate(it.gene, X) for it in formula.unscaled().terms])
    if not terms.size or not np.isfinite(terms).all() or not np.ptp(terms.sum(axis=0)):
        return 1.0
    return float(terms.std(axis=1).max() / terms.sum(axis=0).std())


def _tie_of(feature: int, correlations: Floats, owners: Integers, rows: int) -> set[int]:
    """Add other inputs, the most telling first, until they fix this feature; else none."""
    unexplained = correlations.copy()
    tie = {int(owners[feature])}
    # With more regressors than half the rows, chance alone would explain anything.
    for used in range(1, rows // 2):
        usable = np.flatnonzero((owners != owners[feature]) & (unexplained.diagonal() > 1e-9))
        if not usable.size:
            break
        best = usable[np.argmax(unexplained[feature, usable] ** 2 / unexplained[usable, usable])]
        unexplained -= np.outer(unexplained[best], unexplained[best]) / unexplained[best, best]
        tie.add(int(owners[best]))
        if unexplained[feature, feature] * (rows - 2) / (rows - 1 - used) <= _UNEXPLAINED_SHARE:
            return tie
    return set()
