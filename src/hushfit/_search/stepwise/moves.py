"""The most promising changes to a sum: add a term, drop one, or swap one for another.

A new term is a parent times one more factor. Every pair is scored at once, against every term that
it might replace, as if all the other weights and constants were then tuned again.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from hushfit._search.stepwise.factors import Factor
from hushfit._search.stepwise.sums import Product, Sum
from hushfit._search.stepwise.ways import AGAINST, WITH, times
from hushfit.arrays import Floats, Integers

# Keeps the forecast from counting on constants moving farther than a straight line can tell.
_DAMPING = 1e-5
_TRIES = 2


def promising(
    current: Sum,
    parents: Sequence[Product],
    factors: Sequence[Factor],
    strictness: float,
    most_size: int,
) -> list[list[Product]]:
    """A few lists of products, the one of lowest forecast cost first."""
    goal, products = current.goal, current.products
    basis, owned = _orthonormal(current)
    fitted = basis @ goal.target
    error = goal.target @ goal.target - fitted @ fitted

    left, right = np.array([p.values for p in parents]), np.array([f.values for f in factors])
    probes = np.concatenate([[goal.target - fitted @ basis, goal.roots], basis])
    dots = ((probes[:, None] * left).reshape(-1, len(goal.y)) @ right.T).reshape(len(probes), -1)
    pull, mean, overlap = dots[0], dots[1], dots[2:]
    variance = (left**2 @ (right**2).T).ravel() - mean**2
    novelty = variance * (1 + goal.ridge) - np.einsum("ij,ij->j", overlap, overlap)

    # One row for each term that may go, and a last one for keeping them all.
    lost = np.zeros(len(owned) + 1)
    pulls, novelties = np.tile(pull, (len(lost), 1)), np.tile(novelty, (len(lost), 1))
    for place, own in enumerate(owned):
        alone, shared = own @ fitted, own @ overlap
        lost[place] = alone @ alone
        pulls[place] += alone @ shared
        novelties[place] += np.einsum("ij,ij->j", shared, shared)
    kept_size = current.size - np.array([*(product.size for product in products), 0])
    size, peak, ways = _pairs(parents, factors)
    size = kept_size[:, None] + size
    costs = goal.cost((error + lost)[:, None] - pulls**2 / novelties, size, strictness)
    drops = goal.cost(error + lost, kept_size, strictness)
    is_allowed = goal.admits(mean, np.sqrt(variance), peak) & (size <= most_size) & (novelties > 0)
    is_allowed &= ways & np.where(pulls > 0, AGAINST, WITH) == 0
    # A term swapped for itself changes nothing.
    costs = np.where(is_allowed & (abs(costs - drops[-1]) > 1e-4), costs, np.inf)

    by_parent = costs.reshape(len(costs), len(parents), len(factors)).swapaxes(0, 1)
    least = by_parent.min(axis=(1, 2))
    moves = []
    for parent in np.argsort(least)[:_TRIES]:
        if least[parent] < drops[-1] + 0.01:
            place, factor = divmod(int(by_parent[parent].argmin()), len(factors))
            new = Product(goal, (*parents[parent].factors, factors[factor]))
            moves.append((least[parent], [*products[:place], *products[place + 1 :], new]))
    if drops[place := int(drops.argmin())] < drops[-1]:
        moves.append((drops[place], [*products[:place], *products[place + 1 :]]))
    return [move for _, move in sorted(moves, key=lambda move: move[0])]


def _orthonormal(current: Sum) -> tuple[Floats, list[Floats]]:
    """A basis of the sum's tangent; and in its terms, the part that only each product reaches."""
    directions, owners = current.tangent
    if not len(directions):
        return directions, []
    unmixing = _unmixing(directions @ directions.T + np.diag(current.brakes(_DAMPING)))
    owned = (unmixing.T[owners == place] for place in range(len(current.products)))
    return unmixing @ directions, [_unmixing(own @ own.T) @ own for own in owned]


def _unmixing(products: Floats) -> Floats:
    """The matrix that makes rows with these dot products orthonormal."""
    return dtrtri(dpotrf(products, lower=True)[0], lower=True)[0]


def _pairs(
    parents: Sequence[Product], factors: Sequence[Factor]
) -> tuple[Integers, Floats, Integers]:
    """The size, peak and ways of each parent times each factor."""
    size = np.add.outer([p.factor_size for p in parents], [f.nodes + 1 for f in factors])
    size += 2 * np.outer([p.only_divides for p in parents], [f.power < 0 for f in factors])
    peak = np.outer([p.peak for p in parents], [f.peak for f in factors])
    ways = times(np.array([[p.ways] for p in parents]), np.array([f.ways for f in factors]))
    return size.ravel(), peak.ravel(), np.ravel(ways)
