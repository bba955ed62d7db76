"""Imagined recipes for the teacher to label: mostly like the specimens, some from far afield."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, ndtri
from scipy.stats import rankdata

from hushfit.arrays import Floats
from hushfit.formula import WorkingRange


def imagine_recipes(
    X: Floats, within: WorkingRange, categories: Sequence[int], count: int, rng: np.random.Generator
) -> Floats:
    rows, inputs = X.shape
    parents = np.resize(rng.permutation(rows), count)

    # Wander from each specimen among normal scores, which keeps each input's skew and their ties.
    scores = ndtri((rankdata(X, axis=0) - 0.5) / rows)
    scores = (scores - scores.mean(axis=0)) / (scores.std(axis=0) + 1e-12)
    wander = rng.normal(size=(count, rows)) @ scores / np.sqrt(rows)
    share = rng.uniform(size=(count, 1))
    quantiles = ndtr(np.sqrt(1 - share) * scores[parents] + np.sqrt(share) * wander)
    ranks = (np.arange(rows) + 0.5) / rows
    recipes = np.transpose(
        [np.interp(at, ranks, np.sort(values)) for at, values in zip(quantiles.T, X.T, strict=True)]
    )
    is_jittered = rng.uniform(size=(count, 1)) < 0.5
    recipes += is_jittered * 0.3 * X.std(axis=0) * rng.normal(size=recipes.shape)
    recipes = recipes.clip(X.min(axis=0), X.max(axis=0))

    # Redraw one input, or now and then all, so that the formula is sane over the whole range.
    draw = rng.uniform(size=(count, 1))
    is_chosen = np.arange(inputs) == rng.integers(inputs, size=(count, 1))
    is_redrawn = is_chosen & (draw < 0.4) | (draw < 0.03)
    anywhere = rng.uniform(within.lower, within.upper, recipes.shape)
    for index in categories:
        recipes[:, index], anywhere[:, index] = X[parents, index], rng.choice(X[:, index], count)
    return np.clip(np.where(is_redrawn, anywhere, recipes), within.lower, within.upper)
