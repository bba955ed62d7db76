"""Differential evolution of several populations at once, each towards a goal of its own.

The guard is a yes or a no and inputs come in steps, so there is no gradient to follow. Asking a
model about many rows costs little more than about a few, so all populations share each call.
"""

from collections.abc import Callable, Iterator

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.parallel import checkpoint

_CROSSOVER = 0.9


def generations(
    start: Floats, score: Callable[[Floats], Floats], count: int, rng: np.random.Generator
) -> Iterator[tuple[Floats, Floats]]:
    """The positions and their scores after each generation. Lower is better.

    Positions have shape (populations, members, inputs), and lie in the unit cube.
    """
    positions, scores = start, score(start)
    populations, members, _ = start.shape
    own = np.arange(populations)[:, None]
    for _ in range(count):
        checkpoint()
        a, b, c = positions[own, rng.integers(members, size=(3, populations, members))]
        best = positions[own, scores.argmin(axis=1)[:, None]]
        mutants = a + rng.uniform(0.4, 1.0, (populations, members, 1)) * (best - a + b - c)
        trials = np.where(rng.random(start.shape) < _CROSSOVER, mutants, positions).clip(0, 1)
        tried = score(trials)
        positions = np.where((tried <= scores)[..., None], trials, positions)
        scores = np.minimum(tried, scores)
        yield positions, scores


def pockets(positions: Floats, scores: Floats, count: int, members: int) -> Integers:
    """Shape (count, members): the rows around the best positions that lie well apart.

    The optimum may lie in a pocket of its own, which a search over everything would leave.
    """
    left, found = scores.copy(), []
    for _ in range(count):
        distances = np.linalg.norm(positions - positions[left.argmin()], axis=1)
        nearest = np.argsort(distances, kind="stable")
        left[nearest[: len(nearest) // 10]] = np.inf
        found.append(np.resize(nearest, members))
    return np.array(found)


def fittest(scores: Floats, members: int) -> Integers:
    """For each row of scores, the positions of the lowest."""
    return np.argsort(scores, kind="stable")[:, np.arange(members) % scores.shape[1]]
