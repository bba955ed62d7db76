"""Keeping the cost of an explanation bounded on a large table."""

from hushfit._core.arrays import Floats, Integers, sample_rows

_MOST_ROWS = 400


def rows_to_explain(X: Floats, seed: int) -> Integers:
    return sample_rows(len(X), _MOST_ROWS, seed)
