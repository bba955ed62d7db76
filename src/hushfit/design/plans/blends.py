"""Mixture designs: on the simplex where all of it is allowed, and on its vertices where not."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.design.plans.optimal import optimal
from hushfit.design.plans.region import Region
from hushfit.design.plans.request import Layout, PlanRequest
from hushfit.errors import HushfitError, Parameter

_MOST_SHARES_BY_VERTICES = 6
_RUNS_A_COEFFICIENT = 2.5


def mixture(region: Region, request: PlanRequest) -> Layout:
    """For Scheffé's quadratic model. Where no standard design fits, the optimal one stands in."""
    space, blend = region.space, region.coding.mixture
    if blend is None:
        raise HushfitError(
            "A mixture design needs a mixture: say which inputs are shares and what they add up "
            "to, such as ",
            Parameter("mixture", "rubber+sand+binder=100"),
            ".",
        )
    free = region.ranges
    is_plain = free == region.varied and set(free) <= set(blend.shares) and len(free) > 1
    if not is_plain or space.constraints:
        return optimal(region, request)
    room = blend.total - space.lower[list(blend.shares)].sum()
    reach = (space.upper - space.lower)[free] / room
    pseudo = _simplex(len(free)) if reach.min() > 1 - 1e-9 else _extreme_vertices(reach)
    replicates, centre = request.replicates or 1, request.centre_points or 1
    if pseudo is None or request.count not in (None, (len(pseudo) - 1) * replicates + centre):
        return optimal(region, request)
    X = np.tile(space.lower, (len(pseudo), 1))
    X[:, free] += room * pseudo
    X = space.rounded(X)
    if not region.model("quadratic").is_estimable(X):
        return optimal(region, request)
    replace(request, centre_points=centre).repeats(len(X) - 1)
    return Layout(
        recipes=X[:-1],
        replicates=replicates,
        centres=np.repeat(X[-1:], centre, axis=0),
        order="quadratic",
        name="" if reach.min() > 1 - 1e-9 else "extreme vertices mixture design",
    )


def _simplex(size: int) -> Floats:
    """Pure and binary blends, a check blend on each axis, and last the centroid."""
    import pydoe

    lattice = pydoe.simplex_lattice_design(size, 2) if size > 2 else np.eye(2)
    return np.r_[lattice, pydoe.mixture_axial_design(size)[::-1]]


def _extreme_vertices(reach: Floats) -> Floats | None:
    """The vertices, the middles of the longest edges, and last the centroid. None if too many."""
    import pydoe

    if (size := len(reach)) > _MOST_SHARES_BY_VERTICES:
        return None
    vertices = pydoe.extreme_vertices_design(np.zeros(size), np.minimum(reach, 1))
    most = int(_RUNS_A_COEFFICIENT * size * (size + 1) / 2)
    limits = np.c_[np.isclose(vertices, 0), np.isclose(vertices, reach)]
    edges = [
        (np.linalg.norm(vertices[a] - vertices[b]), a, b)
        for a, b in combinations(range(len(vertices)), 2)
        if np.sum(limits[a] & limits[b]) >= size - 2 > 0
    ]
    middles = [(vertices[a] + vertices[b]) / 2 for _, a, b in sorted(edges, reverse=True)]
    centroid = vertices.mean(axis=0)
    checks = (vertices + centroid) / 2 if len(vertices) <= size else []
    if len(vertices) + size >= most:
        return None
    return np.array([*[*vertices, *middles, *checks][: most - 1], centroid])
