"""The scatter between specimens of one recipe: an error that no model can get below."""

from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.tables import Dataset
from hushfit.validation.folds import replicate_groups


@dataclass(frozen=True, slots=True, kw_only=True)
class ReplicateScatter:
    sd: float
    """The pooled standard deviation within recipes."""
    recipes: int
    """How many recipes were measured more than once."""
    rows: int
    """How many rows those recipes hold."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadingScatter:
    sd: float
    """The pooled standard deviation of a specimen's repeated readings."""
    rows: int
    error_of_mean: float | None
    """What that leaves in the mean that is fitted, where the number of readings is known."""


def reading_scatter(dataset: Dataset) -> ReadingScatter | None:
    """None when the table gives neither repeated readings nor their standard deviation."""
    if dataset.deviations is None or not (known := np.isfinite(dataset.deviations)).any():
        return None
    counts = np.zeros(known.sum()) if dataset.readings is None else dataset.readings[known]
    variance = np.average(dataset.deviations[known] ** 2, weights=np.maximum(counts - 1, 1))
    return ReadingScatter(
        sd=float(np.sqrt(variance)),
        rows=int(known.sum()),
        error_of_mean=float(np.sqrt(variance * np.mean(1 / counts))) if counts.all() else None,
    )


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
