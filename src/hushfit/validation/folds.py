"""Cross-validation folds. They depend on the inputs and groups, never on the target."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from hushfit.arrays import Floats, Integers
from hushfit.errors import HushfitError

Predictor = Callable[[Floats], Floats]


def replicate_groups(X: Floats, groups: Integers | None = None) -> Integers:
    """Number the rows so that those linked by equal inputs, or by `groups`, share a number."""
    recipes = np.unique(X, axis=0, return_inverse=True)[1].ravel()
    if groups is None:
        return recipes
    given = np.unique(groups, return_inverse=True)[1] + recipes.max() + 1
    links = coo_array((np.ones(len(X)), (recipes, given)), shape=(given.max() + 1,) * 2)
    return connected_components(links, directed=False)[1][recipes].astype(np.intp)


def make_folds(
    X: Floats, groups: Integers | None = None, *, count: int = 5, seed: int = 0
) -> Integers:
    """Each row's fold, from 0. There are fewer than `count` folds only if groups are fewer."""
    together = replicate_groups(X, groups)
    if together.max() == 0:
        raise HushfitError(
            "All rows share their inputs or their group, so none can be held out to test the "
            "model. Add specimens, or group by another column."
        )
    return np.random.default_rng(seed).permutation(together.max() + 1)[together] % count


def splits(folds: Integers) -> list[tuple[Integers, Integers]]:
    """The training rows and the held-out rows of each fold."""
    return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in np.unique(folds)]


def held_out_predictions(predictors: Sequence[Predictor], X: Floats, folds: Integers) -> Floats:
    """Each row's value from its own fold's predictor, in the order of `splits`."""
    predicted = np.empty(len(X))
    for predict, (_, held_out) in zip(predictors, splits(folds), strict=True):
        predicted[held_out] = predict(X[held_out])
    return predicted
