"""The best recipe of a problem, in digits that a laboratory can weigh."""

import numpy as np
from scipy.optimize import differential_evolution

from hushfit.arrays import Floats
from hushfit.design.problem import MISSED, TIE_BREAK, Problem

_POPULATION = 60
_GENERATIONS = 200
_ROUNDINGS = 4_000
_MOST_EXTRA_DECIMALS = 4
# The share of the cost that is given up for shorter numbers.
_PRICE_OF_ROUNDING = 0.003


def best_recipe(problem: Problem) -> Floats:
    """Shape (1, inputs): the cheapest that meets the targets, or else the nearest to them."""
    rng = np.random.default_rng(problem.region.seed)
    return _shortened(problem, _optimum(problem, rng), rng)


def _optimum(problem: Problem, rng: np.random.Generator) -> Floats:
    # The guard is a yes or a no and some inputs have levels, so there is no gradient to follow.
    region, space = problem.region, problem.region.space
    fittest = np.resize(np.argsort(problem.scores(region.survey), kind="stable"), _POPULATION)
    result = differential_evolution(
        lambda positions: problem.scores(region.outcomes(space.recipes(positions.T))),
        bounds=[(0, 1)] * len(space.inputs),
        init=space.positions(region.survey.X[fittest]),
        strategy="randtobest1bin",
        recombination=0.9,
        maxiter=_GENERATIONS,
        tol=0,
        atol=TIE_BREAK / 100,
        polish=False,
        vectorized=True,
        updating="deferred",
        seed=rng,
    )
    return space.recipes(result.x[None])


def _shortened(problem: Problem, optimum: Floats, rng: np.random.Generator) -> Floats:
    """Of many roundings that are about as good as the optimum, the one with the fewest digits."""
    space = problem.region.space
    shape = (_ROUNDINGS, len(space.inputs))
    fineness, boldness = rng.random((2, _ROUNDINGS, 1)) ** 2
    extra = rng.binomial(_MOST_EXTRA_DECIMALS, fineness, shape)
    nudges = 3 * boldness * rng.normal(size=shape) * space.continuous
    X = np.vstack(
        [space.rounded(optimum + nudges / 10.0 ** (space.decimals + extra), extra), optimum]
    )
    outcomes = problem.region.outcomes(X)
    scores = problem.scores(outcomes)
    best = scores.argmin()
    slack = _PRICE_OF_ROUNDING
    if problem.cost and scores[best] < MISSED:
        slack *= min(abs(problem.cost_of(outcomes)[best]) / problem.cost_range[1], 1)
    digits = np.sum([space.rounded(X, k) != X for k in range(_MOST_EXTRA_DECIMALS + 1)], (0, 2))
    too_costly = scores > scores[best] + slack + TIE_BREAK
    return X[np.lexsort((scores, digits, too_costly))[:1]]
