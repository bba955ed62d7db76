"""The scatter between specimens of one recipe: an error that no model can get below."""

from dataclasses import dataclass

import numpy as np

from hushfit.arrays import Floats
from hushfit.validation.folds import replicate_groups


@dataclass(frozen=True, slots=True, kw_only=True)
class ReplicateScatter:
    sd: float
    """The pooled standard deviation within recipes."""
    recipes: int
    """How many recipes were measured more than once."""
    rows: int
    """How many rows those recipes hold."""


def replicate_scatter(X: Floats, y: Floats) -> ReplicateScatter | None:
    """None when no two rows have the same inputs."""
    recipe = replicate_groups(X)
    sizes = np.bincount(recipe)
    if sizes.max() == 1:
        return None
    deviations = y - (np.bincount(recipe, y) / sizes)[recipe]
    return ReplicateScatter(
        sd=float(np.sqrt(np.sum(deviations**2) / (len(y) - len(sizes)))),
        recipes=int(np.sum(sizes > 1)),
        rows=int(sizes[sizes > 1].sum()),
    )
