"""The best recipe of a problem, in digits that a laboratory can weigh."""

from collections.abc import Iterator
from operator import attrgetter

import numpy as np
from scipy.optimize import OptimizeResult, differential_evolution

from hushfit.arrays import Floats, Integers
from hushfit.design.problem import MISSED, TIE_BREAK, Problem

_POPULATION = 60
_GENERATIONS = 200
_POCKETS = 6
_SCOUTING = 25
_ROUNDINGS = 4_000
_MOST_EXTRA_DECIMALS = 4
# The share of the cost that is given up for shorter numbers.
_PRICE_OF_ROUNDING = 0.003


def best_recipe(problem: Problem) -> Floats:
    """Shape (1, inputs): the cheapest that meets the targets, or else the nearest to them."""
    rng = np.random.default_rng(problem.region.seed)
    return _shortened(problem, _optimum(problem, rng), rng)


def _optimum(problem: Problem, rng: np.random.Generator) -> Floats:
    space, survey = problem.region.space, problem.region.survey
    positions, scores = space.positions(survey.X), problem.scores(survey)
    # The best recipe may lie in a pocket of its own, which a search over everything would leave.
    scouts = [
        _evolve(problem, positions[pocket], _SCOUTING, rng)
        for pocket in _pockets(positions, problem.promise(survey))
    ]
    fittest = np.resize(np.argsort(scores, kind="stable"), _POPULATION)
    starts = positions[fittest], min(scouts, key=attrgetter("fun")).population
    ends = (_evolve(problem, start, _GENERATIONS, rng) for start in starts)
    return space.recipes(min(ends, key=attrgetter("fun")).x[None])


def _pockets(positions: Floats, promise: Floats) -> Iterator[Integers]:
    """The rows around each of the most promising positions that lie well apart."""
    left = promise.copy()
    for _ in range(_POCKETS):
        distances = np.linalg.norm(positions - positions[left.argmin()], axis=1)
        nearest = np.argsort(distances, kind="stable")
        left[nearest[: len(nearest) // 10]] = np.inf
        yield np.resize(nearest, _POPULATION)


def _evolve(
    problem: Problem, start: Floats, generations: int, rng: np.random.Generator
) -> OptimizeResult:
    # The guard is a yes or a no and some inputs have levels, so there is no gradient to follow.
    region = problem.region
    return differential_evolution(
        lambda positions: problem.scores(region.outcomes(region.space.recipes(positions.T))),
        bounds=[(0, 1)] * start.shape[1],
        init=start,
        strategy="randtobest1bin",
        recombination=0.9,
        maxiter=generations,
        tol=0,
        atol=TIE_BREAK / 100,
        polish=False,
        vectorized=True,
        updating="deferred",
        seed=rng,
    )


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
