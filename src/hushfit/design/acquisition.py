"""Choosing which of many candidates are worth making."""

import math

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtri

from hushfit._search.gaussian_process import GaussianProcess
from hushfit.arrays import Floats
from hushfit.parallel import checkpoint

Aim = tuple[float, float]
"""The least and the greatest result that is wanted."""
HIGHEST: Aim = (math.inf, math.inf)
LOWEST: Aim = (-math.inf, -math.inf)

# The Gaussian process costs the cube of its rows, for each specimen of the batch.
_MOST_ROWS = 250
# A step forward is at least this many standard deviations of the results.
_WORTHWHILE = 0.1


def choose(
    measured: Floats,
    y: Floats,
    candidates: Floats,
    *,
    aim: Aim | None,
    count: int,
    rng: np.random.Generator,
) -> list[int]:
    """The positions of up to `count` distinct candidates, the most useful first.

    Both tables are numeric features. Without an aim, useful means least known.
    """
    span = np.ptp(np.vstack([measured, candidates]), axis=0)
    scaled = candidates / np.where(span > 0, span, 1.0)
    count = min(count, len(candidates))
    apart = _spacing(scaled, count, rng) / 2
    if aim and y.min() > aim[1]:
        y, aim = -y, (-aim[1], -aim[0])
    if len(y) > _MOST_ROWS:
        rows = _telling_rows(y, aim, rng)
        measured, y = measured[rows], y[rows]
    if aim and y.max() < aim[0]:
        y = _failures_drawn_in(y)
    process, step = GaussianProcess(), _WORTHWHILE * y.std()
    chosen: list[int] = []
    nearest = np.full(len(candidates), np.inf)
    while len(chosen) < count:
        checkpoint()
        mean, deviation = process.fit(measured, y).posterior(candidates)
        merit = _promise(mean, deviation, aim, y.max() + step) if aim else deviation
        pick = int(np.lexsort((merit, np.minimum(nearest, apart)))[-1])
        chosen.append(pick)
        nearest = np.minimum(nearest, cdist(scaled, scaled[[pick]])[:, 0])
        # Supposing that it comes out as expected makes its like less worth making.
        measured, y = np.vstack([measured, candidates[pick]]), np.append(y, mean[pick])
    return chosen


def _promise(mean: Floats, deviation: Floats, aim: Aim, next_step: float) -> Floats:
    """The chance, in standard deviations, of reaching the aim, or a step towards a far one."""
    margin = np.minimum(mean - min(aim[0], next_step), aim[1] - mean)
    return margin / np.maximum(deviation, 1e-9 * deviation.max() + 1e-100)


def _failures_drawn_in(y: Floats) -> Floats:
    """The poorer half, spread no wider than the better half: how badly they failed is no guide."""
    middle = np.median(y)
    spread = np.sqrt(np.mean((y[y >= middle] - middle) ** 2)) or y.std()
    ordered = np.sort(y)
    shares = (ordered.searchsorted(y, "left") + ordered.searchsorted(y, "right")) / (2 * len(y))
    return np.where(y < middle, np.maximum(y, middle + spread * ndtri(shares)), y)


def _telling_rows(y: Floats, aim: Aim | None, rng: np.random.Generator) -> list[int]:
    """Of a large table, a random sample; given an aim, half are the rows nearest to it."""
    misses = abs(y - np.clip(y, *np.clip(aim, y.min(), y.max()))) if aim else np.empty(0)
    nearest = np.argsort(misses, kind="stable")[: _MOST_ROWS // 2]
    return list(dict.fromkeys([*nearest, *rng.permutation(len(y))]))[:_MOST_ROWS]


def _spacing(points: Floats, count: int, rng: np.random.Generator) -> float:
    """How far a point usually is from the nearest of `count` others. Never zero."""
    distances = cdist(points, rng.choice(points, count, replace=False)).min(axis=1)
    return float(np.median(distances[distances > 0])) if distances.any() else 1.0
