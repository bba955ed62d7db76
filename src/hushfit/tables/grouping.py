"""Rows that share their luck, and so must be held out together. Only the inputs count."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Flags, Floats, Integers, spans_decades
from hushfit._core.columns import Column
from hushfit.tables import vocabulary
from hushfit.tables.designs import recognise

_MOST_ROWS = 2_000
_FEWEST_BATCHES, _FEWEST_RECIPES = 3, 5
# The scatter of a measured input, as shares of its range: the widest that is clear is taken.
_SCATTERS = (0.2, 0.12, 0.07, 0.04, 0.02, 0.01)
_DAYS = ("d", "day", "days", "weeks", "months", "years")


@dataclass(frozen=True, slots=True, eq=False)
class Grouping:
    groups: Integers
    reason: str
    """What the rows of a group have in common, in words."""


def linked(*labellings: Integers) -> Integers:
    """Number the rows so that those joined by any chain of equal labels share a number."""
    lowest = np.arange(len(labellings[0]))
    while True:
        before = lowest
        for labels in labellings:
            least = np.full(labels.max() + 1, len(labels))
            np.minimum.at(least, labels, lowest)
            lowest = least[labels]
        lowest = lowest[lowest]
        if np.array_equal(lowest, before):
            return _numbered(lowest[:, None])


def can_be_held_out(X: Floats, batches: Integers) -> bool:
    """Not if the batches are few, or share so many recipes that they cannot be parted."""
    sizes = np.bincount(linked(_numbered(X), batches))
    return len(sizes) >= _FEWEST_BATCHES and sizes.max() <= 0.6 * len(X)


def find_grouping(inputs: Sequence[Column], X: Floats) -> Grouping | None:
    """One mix at several ages, and specimens that differ only by a measured input's scatter."""
    recipes, which = np.unique(X, axis=0, return_inverse=True)
    if not _FEWEST_RECIPES < len(recipes) <= _MOST_ROWS:
        return None
    ages = np.array(list(map(is_age, inputs)))
    for ignored in (ages, np.zeros_like(ages))[not ages.any() :]:
        mixes, mix = np.unique(np.where(ignored, 0, recipes), axis=0, return_inverse=True)
        groups = _near_replicates(inputs, mixes)[mix.ravel()]
        sizes = np.bincount(groups)
        is_usual = np.mean(sizes[groups] > 1) >= (0.6 if ignored.any() else 0.3)
        if is_usual and len(sizes) >= _FEWEST_RECIPES and sizes.max() <= len(recipes) / 3:
            if np.ptp(sizes) and _is_patterned(inputs, X):
                return None
            first = np.unique(groups, return_index=True)[1]
            varies = np.any(recipes != recipes[first[groups]], axis=0)
            names = (
                column.label if age else f"the scatter of {column.label}"
                for column, age, its in zip(inputs, ignored, varies, strict=True)
                if its
            )
            return Grouping(groups[which.ravel()], f"differ only in {' and '.join(names)}")
    return None


def _is_patterned(inputs: Sequence[Column], X: Floats) -> bool:
    """Whether a design's own pattern is why some of its runs differ in one input only."""
    design = recognise(X, inputs)
    return design is not None and design.kind in ("central-composite", "box-behnken", "fractional")


def is_age(column: Column) -> bool:
    is_in_days = column.unit.casefold() in _DAYS or vocabulary.DAYS.occur_in(column.name)
    return is_in_days or vocabulary.AGE.occur_in(column.name)


def _near_replicates(inputs: Sequence[Column], X: Floats) -> Integers:
    """Tight clusters among distinct rows, with a clear moat around them."""
    levels = np.array([len(np.unique(values)) for values in X.T])
    is_measured = (2 * levels > len(X)) & [not column.levels for column in inputs]
    if not is_measured.any():
        return np.arange(len(X))
    settings = _numbered(np.where(is_measured, 0, X))
    distances = np.where(settings[:, None] == settings, 0.0, np.inf)
    for values in X.T[is_measured]:
        scaled = np.log(values) if spans_decades(values) else values
        scaled = (scaled - scaled.min()) / (np.ptp(scaled) or 1)
        np.maximum(distances, np.abs(scaled[:, None] - scaled), out=distances)
    np.fill_diagonal(distances, np.inf)
    pairs = distances[distances <= 2.5 * _SCATTERS[0]]
    for scatter in _SCATTERS:
        # Among recipes that merely lie close, there are more pairs the farther one looks.
        near, within_moat = (np.sum(pairs <= it * scatter) / 2 for it in (1, 2.5))
        moat = within_moat - near
        if near >= max(len(X) / 5, 1.4 * moat + 3 * np.sqrt(moat) + 4):
            groups = _components(distances <= scatter)
            if groups.max() + 1 >= _FEWEST_RECIPES:
                return groups
    return np.arange(len(X))


def _components(adjacent: Flags) -> Integers:
    lowest = np.arange(len(adjacent))
    while True:
        before, lowest = lowest, np.where(adjacent, lowest, lowest[:, None]).min(axis=1)
        if np.array_equal(lowest := np.minimum(lowest[lowest], before), before):
            return _numbered(lowest[:, None])


def _numbered(rows: Floats | Integers) -> Integers:
    return np.unique(rows, axis=0, return_inverse=True)[1].ravel()
