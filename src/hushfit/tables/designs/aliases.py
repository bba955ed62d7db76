"""The effects that a two-level design cannot tell apart."""

from functools import reduce
from itertools import combinations, count
from operator import xor

import numpy as np

from hushfit._core.arrays import Flags
from hushfit.tables.designs.polynomial import Term

# With more inputs than this, the three-way interactions would swamp the list.
_MOST_INPUTS_WITH_TRIPLES = 7


def aliases(high: Flags, positions: list[int]) -> tuple[tuple[Term, ...], ...]:
    """The chains of aliased effects that hold a main effect or a two-way interaction.

    `high` says where each run has the upper level of the inputs at `positions`.
    """
    patterns = dict(zip(positions, _patterns(high), strict=True))
    chains: dict[int, list[Term]] = {}
    for order in range(1, 3 + (len(positions) <= _MOST_INPUTS_WITH_TRIPLES)):
        for term in combinations(positions, order):
            chains.setdefault(reduce(xor, (patterns[k] for k in term)), []).append(term)
    return tuple(tuple(chain) for chain in chains.values() if chain[1:] and len(chain[0]) < 3)


def base_factors(high: Flags) -> int:
    """The runs lie in a regular fraction of 2 to this power."""
    basis: list[int] = []
    for pattern in _patterns(high):
        if rest := reduce(lambda left, known: min(left, left ^ known), basis, pattern):
            basis.append(rest)
    return len(basis)


def resolution(high: Flags) -> int:
    """The length of the shortest word in the defining relation of a regular fraction."""
    patterns = _patterns(high)
    words = (word for length in count(1) for word in combinations(patterns, length))
    return next(len(word) for word in words if not reduce(xor, word))


def _patterns(high: Flags) -> list[int]:
    """Each column as bits, set where it differs from the first run. A product is then an xor."""
    return [int.from_bytes(np.packbits(column).tobytes()) for column in (high ^ high[0]).T]
