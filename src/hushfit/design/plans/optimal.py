"""The I-optimal design: the runs whose model predicts best, on average over what is allowed."""

from collections.abc import Callable
from math import prod

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.design.plans.exchange import Exchange
from hushfit.design.plans.region import Region
from hushfit.design.plans.request import Layout, PlanRequest
from hushfit.errors import HushfitError
from hushfit.limits import MAX_BATCH, MIN_DISTINCT_ROWS

_MOST_CANDIDATES = 2200
# The search's effort is counted, not timed, so that a seed always gives the same plan.
_VISITS_A_RUN = 100
_MOST_WORK = 1e9
_PATIENCE = 8
_ROUNDS_WITH_BORDERS = 3
_FINE_LEVELS = np.linspace(-1, 1, 21)
_MOST_POLISHES = 8
# An odd setting is worth having only if it lowers the variance by this share.
_WORTH_A_MOVE = 2e-4
_HALVINGS = 8


def optimal(region: Region, request: PlanRequest) -> Layout:
    order, rng = request.model or "quadratic", np.random.default_rng(request.seed)
    replicates = request.replicates or 1
    model = region.model(order)
    needed = len(model) + request.blocks - 1
    count = request.free_runs(max(needed + max(4, needed // 3), MIN_DISTINCT_ROWS))
    if count + bool(request.centre_points) < needed:
        raise _too_few(order, len(model), needed, request)
    centres = region.centres(request.centre_points or 0, region.ranges)

    basis = model.matrix(region.sample)
    whitening = np.linalg.inv(np.linalg.cholesky(basis.T @ basis / len(basis))).T
    fixed = model.matrix(centres) @ whitening / np.sqrt(replicates)

    def exchange(X: Floats, least_gain: float) -> Exchange:
        return Exchange(model.matrix(X) @ whitening, fixed, least_gain)

    candidates = _candidates(region, order, len(model), rng)
    visits = min(_VISITS_A_RUN * count, int(_MOST_WORK / len(candidates) / len(model)))
    plans = []
    # The best settings on a border are seldom among the first candidates, so each round adds some.
    for _ in range(_ROUNDS_WITH_BORDERS if region.is_cut else 1):
        chosen = _search(exchange(candidates, 1e-6), len(candidates), count, visits, rng)
        plans.append(_polished(candidates[chosen], region, exchange, rng))
        candidates = np.r_[candidates, plans[-1]]
    recipes = min(plans, key=lambda X: exchange(X, 0).variance(np.arange(count)))
    name = "I-optimal mixture design" if region.coding.mixture else "I-optimal design"
    return Layout(recipes=recipes, replicates=replicates, centres=centres, order=order, name=name)


def _too_few(order: str, coefficients: int, needed: int, request: PlanRequest) -> HushfitError:
    least = (needed - bool(request.centre_points)) * (request.replicates or 1)
    least += request.centre_points or 0
    remedy = "Raise the count" if least <= MAX_BATCH else "Vary fewer inputs"
    return HushfitError(
        f"The {order} model of these inputs has {coefficients:,} coefficients, so this plan needs "
        f"at least {least:,} specimens, not {request.count or f'the {MAX_BATCH} allowed'}. "
        f"{remedy}{', or choose a simpler model' * (order != 'linear')}."
    )


def _candidates(region: Region, order: str, columns: int, rng: np.random.Generator) -> Floats:
    """The ends and the middle of each range, and the borders that limits draw across them."""
    space, steps = region.space, 3 if order == "quadratic" else 2
    counts = [len(space.allowed[k].levels) or steps for k in region.varied]
    if prod(counts) <= _MOST_CANDIDATES:
        grid = np.indices(counts).reshape(len(counts), -1).T
        grid = np.tile(grid, (max(1, _MOST_CANDIDATES // len(grid)) if region.is_cut else 1, 1))
    else:
        grid = rng.integers(counts, size=(_MOST_CANDIDATES, len(counts)))
    X = region.settings(2 * grid / (np.array(counts) - 1) - 1, region.varied)
    if not region.is_cut:
        return np.unique(region.feasible(X), axis=0)
    inner = region.sample[: 5 * columns]
    starts = rng.choice(inner, len(X))
    if not space.mixtures:
        # Coming along a line of the grid, a run meets a border with its other settings intact.
        is_moved = np.eye(X.shape[1], dtype=np.bool_)[rng.choice(region.varied, len(X))]
        beside = np.where(is_moved, rng.permutation(X), X)
        starts = np.where(space.allows(beside)[:, None], beside, starts)
        on_grid_first = np.argsort(~(space.allows(beside) | space.allows(X)), kind="stable")
        starts, X = starts[on_grid_first], X[on_grid_first]
    outer = _within_limits(starts, _balanced(X, region, rng), region)
    first = np.sort(np.unique(outer, axis=0, return_index=True)[1])
    return np.r_[outer[first[: 25 * columns]], inner]


def _search(
    exchange: Exchange, offered: int, count: int, visits: int, rng: np.random.Generator
) -> Integers:
    """Iterated local search: replace a few runs at random and descend, or start afresh."""
    found: list[tuple[float, Integers]] = []
    while exchange.visits < visits or not found:
        best, least, failures = rng.integers(offered, size=count), np.inf, 0
        while failures < _PATIENCE and (exchange.visits < visits or least == np.inf):
            trial, places = rng.permutation(best), rng.permutation(count)[: 2 + count // 8]
            trial[places] = rng.integers(offered, size=len(places))
            variance = exchange.variance(trial := exchange.descend(trial))
            failures = 0 if variance < least * (1 - 1e-4) else failures + 1
            if variance < least:
                best, least = trial, variance
        found.append((least, best))
    return min(found, key=lambda it: it[0])[1]


def _polished(
    X: Floats,
    region: Region,
    exchange: Callable[[Floats, float], Exchange],
    rng: np.random.Generator,
) -> Floats:
    """Let the runs leave the candidates for finer settings nearby."""
    for _ in range(_MOST_POLISHES):
        offered = np.r_[X, _neighbours(X, region, rng)]
        before = np.arange(len(X))
        after = exchange(offered, _WORTH_A_MOVE).descend(before)
        X = offered[after]
        if (after == before).all():
            break
    return X


def _neighbours(X: Floats, region: Region, rng: np.random.Generator) -> Floats:
    """Each run with one input changed. A limit may then move a second one."""
    space, moves = region.space, []
    for k in region.varied:
        levels = space.allowed[k].levels or region.settings(_FINE_LEVELS[:, None], [k])[:, k]
        moved = np.repeat(X, len(levels), axis=0)
        moved[:, k] = np.tile(levels, len(X))
        moves.append(np.c_[np.repeat(X, len(levels), axis=0), moved])
    starts, ends = np.hsplit(rng.permutation(np.concatenate(moves))[: 3 * _MOST_CANDIDATES], 2)
    if space.constraints and region.ranges:
        # To slide along a border, a run steps back from it and then moves until it meets it again.
        ends = np.r_[ends, ends]
        starts, back = np.r_[starts, starts], np.arange(len(starts))
        at, shares = rng.choice(region.ranges, len(back)), rng.uniform(-0.1, 0.1, len(back))
        stepped = starts[back, at] + shares * (space.upper - space.lower)[at]
        starts[back, at] = ends[back, at] = stepped.clip(space.lower[at], space.upper[at])
    return _within_limits(starts, _balanced(ends, region, rng), region)


def _balanced(X: Floats, region: Region, rng: np.random.Generator) -> Floats:
    """In each mixture, one share at random makes up the sum, even if that takes it out of range."""
    X = X.copy()
    for mixture in region.space.mixtures:
        takers = rng.choice([k for k in mixture.shares if k in region.ranges] or [0], len(X))
        X[np.arange(len(X)), takers] += mixture.total - X[:, mixture.shares].sum(axis=1)
    return X


def _within_limits(starts: Floats, ends: Floats, region: Region) -> Floats:
    """The ends that are allowed, and for the others the last allowed point on the way to them."""
    space = region.space
    if not region.is_cut:
        return region.feasible(ends)
    starts = np.where(space.continuous, starts, ends)
    way = ends - starts
    with np.errstate(divide="ignore", invalid="ignore"):
        room = np.where(way > 0, space.upper - starts, space.lower - starts) / way
    far = np.where(way == 0, 1.0, room).min(axis=1).clip(0, 1)[:, None]
    ends = starts + far * way
    blocked = np.flatnonzero(~space.allows(space.rounded(ends)))
    near, beyond = starts[blocked], ends[blocked]
    for _ in range(_HALVINGS * bool(blocked.size)):
        middle = (near + beyond) / 2
        is_allowed = space.allows(space.rounded(middle))[:, None]
        near, beyond = np.where(is_allowed, middle, near), np.where(is_allowed, beyond, middle)
    ends[blocked] = near
    return region.feasible(ends)
