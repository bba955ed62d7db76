"""Which signs a product can take, and whether it can move with or against the directions asked."""

from typing import TypeVar

from hushfit._core.arrays import Integers

POSITIVE, NEGATIVE, WITH, AGAINST = 1, 2, 4, 8

Ways = TypeVar("Ways", int, Integers)


def negated(ways: Ways) -> Ways:
    return (ways & (POSITIVE | WITH)) << 1 | (ways & (NEGATIVE | AGAINST)) >> 1


def times(a: Ways, b: Ways) -> Ways:
    """The product rule, on signs alone."""
    return _scaled(a, b) | _scaled(b, a)


def _scaled(ways: Ways, by: Ways) -> Ways:
    return ways * (by & POSITIVE > 0) | negated(ways) * (by & NEGATIVE > 0)
