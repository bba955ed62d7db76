"""The factorial and response surface designs of the textbooks, inside the given ranges."""

from dataclasses import replace
from itertools import product
from math import prod

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.design.plans.fractions import fewest_runs, fraction
from hushfit.design.plans.region import Region
from hushfit.design.plans.request import Layout, PlanRequest
from hushfit.errors import HushfitError
from hushfit.tables.designs.aliases import base_factors, resolution

_MOST_BOX_BEHNKEN_INPUTS = 12
_MOST_SCREENING_RUNS = 112


def factorial(region: Region, request: PlanRequest) -> Layout:
    """Each range at its two ends, and each list at all its levels."""
    _need(len(region.varied), 2, "inputs that vary", request)
    inputs, allowed = region.space.inputs, region.space.allowed
    counts = [len(allowed[k].levels) or 2 for k in region.varied]
    repeats = request.repeats(prod(counts))
    import pydoe

    coded = 2 * pydoe.fullfact(counts) / (np.array(counts) - 1) - 1
    numbers = (n for k, n in zip(region.varied, counts, strict=True) if not inputs[k].levels)
    order = "quadratic" if max(numbers, default=2) > 2 else "interaction"
    return _layout(region, request, coded, region.varied, repeats, order)


def fractional(region: Region, request: PlanRequest) -> Layout:
    size = len(region.varied)
    _need(size, 3, "inputs that vary", request)
    for k in region.varied:
        if (count := len(region.space.allowed[k].levels)) > 2:
            raise HushfitError(
                f"A {request.title} has two levels of each input, but "
                f"{region.space.inputs[k].label!r} has {count}. Choose the optimal design."
            )
    least = request.resolution or 3
    if request.count is None:
        runs = fewest_runs(size, request.resolution or (4 if size > 3 else 3))
    else:
        runs = (request.count - (request.centre_points or 0)) // (request.replicates or 1) // 4 * 4
        smallest = size // 4 * 4 + 4 if least == 3 else fewest_runs(size, least)
        if least > 3 or runs > min(2**size // 2, _MOST_SCREENING_RUNS):
            runs = 2 ** min(size, max(runs, 1).bit_length() - 1)
        runs = max(runs, smallest)
    repeats = request.repeats(runs)
    coded = fraction(size, runs)
    is_regular = 2 ** base_factors(coded > 0) == runs
    clear = is_regular and (runs == 2**size or resolution(coded > 0) >= 5)
    order = "interaction" if clear else "linear"
    return _layout(region, request, coded, region.varied, repeats, order)


def central_composite(region: Region, request: PlanRequest) -> Layout:
    """The axial runs lie at the ends of the ranges, and the cube inside them."""
    graded = _graded(region)
    size, copies = len(graded), _copies(region, graded)
    _need(size, 2, "inputs with a range", request)
    has_room = (request.count or 0) > (2**size + 2 * size) * copies * (request.replicates or 1)
    corners = 2**size if has_room else fewest_runs(size, 5)
    usual = copies * (6 if size > 2 or request.blocks > 1 else 5)
    replicates, centre = request.repeats(
        (corners + 2 * size) * copies, usual, int(not request.alpha)
    )
    alpha, axial_centres = corners**0.25, 0
    if is_split := request.blocks > 1 and replicates % request.blocks > 0:
        alpha, axial_centres = _orthogonal_blocking(size, corners, centre, replicates * copies)
    alpha = request.alpha or (alpha if set(graded) <= set(region.ranges) else 1.0)
    import pydoe

    coded = np.r_[fraction(size, corners) / alpha, pydoe.star(size)[0]]
    layout = _layout(region, request, coded, graded, (replicates, centre), "quadratic")
    return replace(layout, last_block=(2 * size * copies, axial_centres) if is_split else None)


def _orthogonal_blocking(size: int, corners: int, centre: int, copies: int) -> tuple[float, int]:
    """The α that parts the squares from the blocks, and the axial block's centre points.

    They are shared out so that the design is as nearly rotatable as it can be.
    """
    among_axial = np.arange(centre > 1, max(centre, 1))
    cube_share = corners / (corners + (centre - among_axial) / copies)
    alphas = np.sqrt(cube_share * (size + among_axial / copies / 2))
    best = abs(alphas - corners**0.25).argmin()
    return max(float(alphas[best]), 1.0), int(among_axial[best])


def box_behnken(region: Region, request: PlanRequest) -> Layout:
    graded = _graded(region)
    size, copies = len(graded), _copies(region, graded)
    _need(size, 3, "inputs with a range", request)
    if size > _MOST_BOX_BEHNKEN_INPUTS:
        request.check_size(2 * size * (size - 1))
    import pydoe

    coded = pydoe.bbdesign(size, center=0)
    repeats = request.repeats(len(coded) * copies, copies * (3 if size < 5 else 6), 1)
    return _layout(region, request, coded, graded, repeats, "quadratic")


def _layout(
    region: Region,
    request: PlanRequest,
    coded: Floats,
    positions: list[int],
    repeats: tuple[int, int],
    order: str,
) -> Layout:
    """The coded runs of the inputs at `positions`, made at every level of the other inputs."""
    space, (replicates, centre) = region.space, repeats
    others = [k for k in region.varied if k not in positions]
    combinations = list(product(*(space.allowed[k].levels for k in others)))
    exact = np.repeat(region.settings(coded, positions), len(combinations), axis=0)
    exact[:, others] = combinations * len(coded)
    if space.mixtures or not space.allows(exact).all():
        raise HushfitError(
            f"A {request.title} sets each input freely within its range, which the mixture or the "
            "limits do not allow. Choose the "
            f"{'mixture or the ' * bool(space.mixtures)}optimal design."
        )
    if centre and not _graded(region):
        raise HushfitError(
            f"This {request.title} has {replicates * len(exact)} specimens, and no room for centre "
            "points, since no input has a range. Leave out the count and the centre points."
        )
    recipes, centres = space.rounded(exact), region.centres(centre, _graded(region))
    for k in region.ranges:
        planned = len(np.unique(np.r_[coded[:, positions.index(k)], [0] * centre].round(9)))
        if len(np.unique(np.r_[recipes[:, k], centres[:, k]])) < planned:
            raise HushfitError(
                f"This {request.title} needs {planned} levels of {space.inputs[k].label!r}, "
                "but its step is too coarse for them. Give a finer step, or choose the optimal "
                "design."
            )
    return Layout(recipes=recipes, replicates=replicates, centres=centres, order=order)


def _graded(region: Region) -> list[int]:
    """The inputs that have a middle: those with a range, or with three numbers."""
    inputs, allowed = region.space.inputs, region.space.allowed
    return [k for k in region.varied if len(allowed[k].levels) in (0, 3) and not inputs[k].levels]


def _copies(region: Region, graded: list[int]) -> int:
    return prod(len(region.space.allowed[k].levels) for k in region.varied if k not in graded)


def _need(found: int, least: int, what: str, request: PlanRequest) -> None:
    if found < least:
        raise HushfitError(
            f"A {request.title} needs at least {least} {what}, and here there "
            f"{'is' if found == 1 else 'are'} {found}. Choose the optimal design."
        )
