"""Which signs a product can take, and whether it can move with or against the directions asked."""

from typing import TypeVar

from hushfit._core.arrays import Integers

POSITIVE, NEGATIVE, WITH, AGAINST = 1, 2, 4, 8

Signs = TypeVar("Signs", int, Integers)


def negated(signs: Signs) -> Signs:
    return (signs & (POSITIVE | WITH)) << 1 | (signs & (NEGATIVE | AGAINST)) >> 1


def times(a: Signs, b: Signs) -> Signs:
    """The product rule, on signs alone."""
    return _scaled(a, b) | _scaled(b, a)


def _scaled(signs: Signs, by: Signs) -> Signs:
    return signs * (by & POSITIVE > 0) | negated(signs) * (by & NEGATIVE > 0)
