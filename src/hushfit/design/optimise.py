"""The best recipe of a problem, in digits that a laboratory can weigh."""

from collections.abc import Iterator
from operator import attrgetter

import numpy as np
from scipy.optimize import OptimizeResult, differential_evolution

from hushfit.arrays import Floats, Integers
from hushfit.design.problem import TIE_BREAK, Problem

_POPULATION = 60
_GENERATIONS = 200
_POCKETS = 6
_SCOUTING = 25


def best_recipe(problem: Problem) -> Floats:
    """Shape (1, inputs): the cheapest that meets the targets, or else the nearest to them."""
    rng = np.random.default_rng(problem.region.seed)
    return _optimum(problem, rng)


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
    return space.rounded(space.recipes(min(ends, key=attrgetter("fun")).x[None]))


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
        lambda positions: problem.scores(
            region.outcomes(region.space.rounded(region.space.recipes(positions.T)))
        ),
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
