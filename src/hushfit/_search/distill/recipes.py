"""Imagined recipes for the teacher to label: mostly like the specimens, some from far afield."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, ndtri
from scipy.stats import rankdata

from hushfit._core.arrays import Floats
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
    share = rng.uniform(size=(count, 1)) ** 0.7
    quantiles = ndtr(np.sqrt(1 - share) * scores[parents] + np.sqrt(share) * wander)
    ranks = (np.arange(rows) + 0.5) / rows
    recipes = np.transpose(
        [np.interp(at, ranks, np.sort(values)) for at, values in zip(quantiles.T, X.T, strict=True)]
    )
    is_jittered = rng.uniform(size=(count, 1)) < 0.7
    recipes += is_jittered * 0.3 * X.std(axis=0) * rng.normal(size=recipes.shape)
    least, greatest = X.min(axis=0), X.max(axis=0)
    recipes = recipes.clip(least, greatest)

    # The fewer the rows, the more often a new specimen passes them. Many are then held at an edge.
    is_beyond = rng.uniform(size=recipes.shape) < min(4 / (rows + 1), 0.5 / inputs)
    reach = rng.uniform(-1.5, 1.5, recipes.shape)
    below = least + reach * (least - within.lower)
    above = greatest + reach * (within.upper - greatest)
    recipes = np.where(is_beyond, np.where(reach < 0, below, above), recipes)

    # Redraw one input, or now and then all, so that the formula is sane over the whole range.
    draw = rng.uniform(size=(count, 1))
    is_chosen = np.arange(inputs) == rng.integers(inputs, size=(count, 1))
    is_redrawn = is_chosen & (draw < 0.15) | (draw < 0.015)
    anywhere = rng.uniform(within.lower, within.upper, recipes.shape)
    for index in categories:
        recipes[:, index], anywhere[:, index] = X[parents, index], rng.choice(X[:, index], count)
    return np.clip(np.where(is_redrawn, anywhere, recipes), within.lower, within.upper)
