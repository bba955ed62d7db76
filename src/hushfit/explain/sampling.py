"""Keeping the cost of an explanation or a figure bounded on a large table."""

import numpy as np

from hushfit.arrays import Integers

MOST_ROWS_EXPLAINED = 400


def sample_rows(count: int, most: int, seed: int = 0) -> Integers:
    """The positions of all `count` rows, or of `most` drawn at random, in order."""
    return np.sort(np.random.default_rng(seed).permutation(count)[:most])
