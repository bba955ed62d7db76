"""Cross-validation folds. They depend on the inputs and groups, never on the target."""

from collections.abc import Callable, Sequence

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.errors import HushfitError
from hushfit.tables import Dataset
from hushfit.tables.grouping import linked

Predictor = Callable[[Floats], Floats]

_MOST_FOLDS = 64
_FOLDS_OF_A_LARGE_DESIGN = 20
_LARGE_GRID = 12


def replicate_groups(X: Floats, groups: Integers | None = None) -> Integers:
    """Number the rows so that those linked by equal inputs, or by `groups`, share a number."""
    recipes = np.unique(X, axis=0, return_inverse=True)[1].ravel()
    if groups is None:
        return recipes
    return linked(recipes, np.unique(groups, return_inverse=True)[1])


def make_folds(
    X: Floats, groups: Integers | None = None, *, count: int = 5, seed: int = 0
) -> Integers:
    """Each row's fold, from 0. There are fewer than `count` folds only if groups are fewer."""
    together = replicate_groups(X, groups)
    if together.max() == 0:
        raise HushfitError(
            "All rows share their inputs or their group, so none can be held out to test the "
            "model. Add specimens, or group by another column."
        )
    return np.random.default_rng(seed).permutation(together.max() + 1)[together] % count


def folds_of(dataset: Dataset, *, seed: int = 0) -> Integers:
    """The folds in which to test a model of this table."""
    folds = _design_folds(dataset, seed)
    return make_folds(dataset.X, dataset.groups, seed=seed) if folds is None else folds


def _design_folds(dataset: Dataset, seed: int) -> Integers | None:
    """A design needs nearly all its runs, and they are independent, so one goes at a time."""
    if dataset.groups is not None or (design := dataset.design) is None:
        return None
    runs, recipes = np.arange(len(dataset.y)), replicate_groups(dataset.X)
    # A large grid can spare a whole recipe, whose replicates may share more than their settings.
    if design.kind == "factorial" and design.corners is None and recipes.max() >= _LARGE_GRID - 1:
        return recipes if recipes.max() < _MOST_FOLDS else None
    if len(runs) > _MOST_FOLDS:
        return np.random.default_rng(seed).permutation(runs) % _FOLDS_OF_A_LARGE_DESIGN
    return runs


def splits(folds: Integers) -> list[tuple[Integers, Integers]]:
    """The training rows and the held-out rows of each fold."""
    return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in np.unique(folds)]


def shared_folds(datasets: Sequence[Dataset], *, seed: int = 0) -> list[Integers]:
    """Folds for each of a table's results. Two specimens that share one do so for every result."""
    positions = [it.rows for it in datasets if it.rows is not None]
    if len(positions) < 2 or _design_folds(datasets[0], seed) is not None:
        return [folds_of(it, seed=seed) for it in datasets]
    rows, once = np.unique(np.concatenate(positions), return_index=True)
    X = np.vstack([it.X for it in datasets])[once]
    groups = [it.groups for it in datasets if it.groups is not None]
    folds = make_folds(X, np.concatenate(groups)[once] if groups else None, seed=seed)
    own = [np.unique(folds[rows.searchsorted(it)], return_inverse=True)[1] for it in positions]
    # A result that few specimens have may fall mostly into one fold, and then needs its own.
    return [
        its if 2 * np.bincount(its).max() <= len(its) else folds_of(it, seed=seed)
        for it, its in zip(datasets, own, strict=True)
    ]
