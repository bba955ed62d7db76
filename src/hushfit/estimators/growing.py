"""Compiled growing of regression trees, layer by layer. A study grows some 300,000 small ones."""

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit._search.genetic.compiling import Record, entry_point, inlined, kernel
from hushfit._search.genetic.randomness import below
from hushfit._search.genetic.state import Records, record

NODE = record(
    feature="i4",  # LEAF, or the input that is compared with `threshold`.
    left="i4",  # The right child follows it.
    threshold="f8",
    value="f8",
    gain="f8",
    start="i4",  # Its rows lie here in each sorted list, and its left child's before `middle`.
    middle="i4",
    end="i4",
)
GROWTH = record(
    min_leaf=int, min_parent=int, max_splits=int, mtry=int, is_bagged=bool, rate=float, random="u8"
)
LEAF = -1
# Inputs span about 1, and those closer than this differ only by rounding.
_SAME = 1e-9


@entry_point
def grow(
    growth: Record,
    X: Floats,
    order: Integers,
    y: Floats,
    nodes: Records,
    roots: Integers,
    scratch: Integers,
) -> int:
    """Grow a tree at each of `roots`, and return how many `nodes` they took.

    `X` has a row for each input, which `order` sorts. `scratch` has three more rows, and room in
    each for every row or input. A tree that is not bagged is subtracted from `y`.
    """
    inputs, count = X.shape
    lists, repeats, features = scratch[:inputs], scratch[inputs], scratch[inputs + 1, :inputs]
    used = 0
    for tree in range(len(roots)):
        repeats[:] = 0 if growth.is_bagged else 1
        for _ in range(count if growth.is_bagged else 0):
            repeats[below(growth, count)] += 1
        for feature in range(inputs):
            features[feature], drawn = feature, 0
            for row in order[feature]:
                lists[feature, drawn] = row
                drawn += repeats[row] > 0
        roots[tree] = first = used
        nodes[used].start, nodes[used].end = 0, drawn
        used, allowed = used + 1, growth.max_splits
        while first < used:
            layer, first = nodes[first:used], used
            for node in layer:
                _find_split(growth, X, y, node, lists, repeats, features, allowed > 0)
            allowed -= _keep_best(layer, allowed)
            for node in layer:
                if node.feature != LEAF:
                    _divide(X, node, lists, scratch[inputs + 2])
                    node.left, used = used, used + 2
                    nodes[used - 2].start, nodes[used - 2].end = node.start, node.middle
                    nodes[used - 1].start, nodes[used - 1].end = node.middle, node.end
                elif not growth.is_bagged:
                    for row in lists[0, node.start : node.end]:
                        y[row] -= node.value
    return used


@kernel
def _find_split(
    growth: Record,
    X: Floats,
    y: Floats,
    node: Record,
    lists: Integers,
    repeats: Integers,
    features: Integers,
    may_split: bool,
) -> None:
    """Set the node's value, and the split that most lowers its squared error, if it has one."""
    size, total, is_pure = 0, 0.0, True
    for row in lists[0, node.start : node.end]:
        size, total = size + repeats[row], total + repeats[row] * y[row]
        is_pure &= y[row] == y[lists[0, node.start]]
    mean = total / size
    node.feature, node.gain, node.value = LEAF, -1.0, growth.rate * mean
    if is_pure or not may_split or size < max(growth.min_parent, 2 * growth.min_leaf):
        return
    tried = 0
    for turn in range(len(features)):
        pick = turn + below(growth, len(features) - turn)
        feature, features[pick] = features[pick], features[turn]
        features[turn] = feature
        values, rows = X[feature], lists[feature]
        left, excess = 0, 0.0
        for place in range(node.start + 1, node.end):
            last, row = rows[place - 1], rows[place]
            left, excess = left + repeats[last], excess + repeats[last] * (y[last] - mean)
            if min(left, size - left) >= growth.min_leaf and values[row] > values[last] + _SAME:
                gain = excess * excess * size / (left * (size - left))
                if gain > node.gain:
                    node.feature, node.gain, node.middle = feature, gain, place
                    node.threshold = (values[last] + values[row]) / 2
        # An input that is constant here does not count as tried.
        tried += values[rows[node.end - 1]] > values[rows[node.start]] + _SAME
        if tried == growth.mtry:
            return


@inlined
def _keep_best(layer: Records, allowed: int) -> int:
    """Undo the splits that gain least until no more than `allowed` are left, and count them."""
    splits = 0
    for node in layer:
        splits += node.feature != LEAF
    for _ in range(splits - allowed):
        worst, least = 0, np.inf
        for place in range(len(layer)):
            if layer[place].feature != LEAF and layer[place].gain <= least:
                worst, least = place, layer[place].gain
        layer[worst].feature = LEAF
    return min(splits, allowed)


@kernel
def _divide(X: Floats, node: Record, lists: Integers, waiting: Integers) -> None:
    """Put the left child's rows first in each list, and keep both children's rows sorted."""
    for feature in range(len(lists)):
        left, right = node.start, 0
        for place in range(node.start, node.end):
            row = lists[feature, place]
            goes_left = X[node.feature, row] < node.threshold
            lists[feature, left], waiting[right] = row, row
            left, right = left + goes_left, right + (not goes_left)
        for place in range(right):
            lists[feature, left + place] = waiting[place]


@entry_point
def add_values(nodes: Records, roots: Integers, X: Floats, totals: Floats) -> None:
    """Add each tree's predictions to its own row of `totals`, or all to its only row."""
    for tree in range(len(roots)):
        for row in range(X.shape[1]):
            node = nodes[roots[tree]]
            while node.feature != LEAF:
                node = nodes[node.left + (X[node.feature, row] >= node.threshold)]
            totals[tree % len(totals), row] += node.value
