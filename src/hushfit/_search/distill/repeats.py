"""Specimens of one batch and one recipe share their luck, so together they are one measurement."""

from dataclasses import replace

import numpy as np

from hushfit.tables import Dataset

# Rows of a group repeat one recipe if no input differs among them by more of its span than this.
_SCATTER = 0.1


def with_repeats_averaged(dataset: Dataset) -> Dataset:
    """Other groups, such as one mix at several ages, keep their rows."""
    if dataset.groups is None:
        return dataset
    _, firsts, groups, sizes = np.unique(
        dataset.groups, return_index=True, return_inverse=True, return_counts=True
    )
    rows = np.c_[dataset.X, dataset.y]
    in_order, starts = rows[np.argsort(groups)], np.cumsum(sizes) - sizes
    spans = np.maximum.reduceat(in_order, starts) - np.minimum.reduceat(in_order, starts)
    limits = _SCATTER * np.ptp(dataset.X, axis=0)
    limits[list(dataset.categories)] = 0
    is_repeat = (spans[:, :-1] <= limits).all(axis=1)
    # Means of the differences leave equal values exactly equal.
    differences = in_order - np.repeat(rows[firsts], sizes, axis=0)
    means = rows[firsts] + np.add.reduceat(differences, starts) / sizes[:, None]
    rows[firsts[is_repeat]] = means[is_repeat]
    kept = np.union1d(firsts, np.flatnonzero(~is_repeat[groups]))
    return replace(dataset.take(kept), X=rows[kept, :-1], y=rows[kept, -1])
