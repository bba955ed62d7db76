"""Runs that fill the space, and each input's own range too, for a model of any shape."""

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.design.batch import shortage
from hushfit.design.plans.region import Region
from hushfit.design.plans.request import Layout, PlanRequest
from hushfit.design.space import Space
from hushfit.tables.designs import Polynomial

_GENERATED = 4_000
_EXCHANGES = 3
_SPECIMENS_AN_INPUT = 5
_FEWEST_BY_DEFAULT = 12


def space_filling(region: Region, request: PlanRequest) -> Layout:
    space, rng = region.space, np.random.default_rng(request.seed)
    count = request.free_runs(max(_SPECIMENS_AN_INPUT * len(region.varied), _FEWEST_BY_DEFAULT))
    X = space.weighable(_GENERATED, np.empty((0, len(space.inputs))), rng)
    X = X[_spread_out(X, space, min(count, len(X)), rng)]
    has_room = len(Polynomial.of_order("quadratic", region.coding, X)) < len(X)
    return Layout(
        recipes=X,
        replicates=request.replicates or 1,
        centres=region.centres(request.centre_points or 0, region.ranges),
        order="quadratic" if has_room else "linear",
        name="space-filling",
        notices=tuple(shortage(len(X), count)),
    )


def _spread_out(X: Floats, space: Space, count: int, rng: np.random.Generator) -> list[int]:
    """Rows that crowd each other least, by the maximum projection criterion.

    Two rows that are close in even one input count as crowded, so the plan stays useful when
    only some of the inputs turn out to matter.
    """
    scaled = space.scaled(X)
    is_category = [bool(column.levels) for column in space.inputs]
    unavoidable = [1 / (len(allowed.levels) or count) for allowed in space.allowed]

    def crowding(row: int) -> Floats:
        gaps = abs(scaled - scaled[row])
        felt = (np.where(is_category, gaps > 0, gaps) + unavoidable).prod(axis=1) ** -2.0
        felt[row] = np.inf
        return felt

    chosen = rng.choice(len(X), count, replace=False).tolist()
    crowded = np.array([crowding(row) for row in chosen])
    for place in list(range(count)) * _EXCHANGES:
        crowded[place] = 0
        chosen[place] = int(crowded.sum(axis=0).argmin())
        crowded[place] = crowding(chosen[place])
    return chosen
