"""Dividing runs into blocks, so that a difference between blocks passes for no effect."""

from itertools import combinations

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.design.plans.request import Layout
from hushfit.errors import HushfitError
from hushfit.tables.designs import Polynomial
from hushfit.tables.designs.polynomial import level_counts

# Confounding an effect costs this many times as much as confounding one of the next degree.
_COST_OF_A_DEGREE = 30.0
_STARTS = 60
_SCHEMES = 600
_MOST_SCREENED = 8


def in_blocks(layout: Layout, model: Polynomial, count: int, rng: np.random.Generator) -> Integers:
    """The block of each replicate of the recipes, and then of each centre point, from 0."""
    recipes, replicates = layout.recipes, layout.replicates
    if 2 * count > (runs := len(recipes) * replicates):
        raise HushfitError(f"{runs} runs are too few for {count} blocks. Ask for fewer blocks.")
    centres = np.arange(len(layout.centres)) % count
    if replicates % count == 0:
        return np.r_[np.repeat(np.arange(replicates) % count, len(recipes)), centres]
    if layout.last_block is None and count % replicates == 0:
        parts = _divided(recipes, model, count // replicates, rng)
        return np.r_[*(parts + k * (count // replicates) for k in range(replicates)), centres]
    own, own_centres = layout.last_block or (0, 0)
    free, blocks = (
        np.tile(np.arange(len(recipes)) < len(recipes) - own, replicates),
        count - bool(own),
    )
    parts = np.full(runs, blocks)
    parts[free] = _divided(np.tile(recipes, (replicates, 1))[free], model, blocks, rng)
    centres = np.r_[np.arange(len(centres) - own_centres) % blocks, [blocks] * own_centres]
    return np.r_[parts, centres].astype(np.intp)


def _divided(X: Floats, model: Polynomial, count: int, rng: np.random.Generator) -> Integers:
    """Blocks of equal size, as nearly orthogonal to the model as swapping runs can make them."""
    if count == 1:
        return np.zeros(len(X), dtype=np.intp)
    overlap = _overlap(X, model)

    def confounding(blocks: Integers) -> float:
        return round(float(overlap[blocks[:, None] == blocks].sum()), 9)

    starts = [rng.permutation(len(X)) % count for _ in range(_STARTS)]
    # The textbook's blocks come first among equals.
    schemes = sorted(_textbook_schemes(X, model, count, rng), key=confounding)[:1]
    return min((_swapped(blocks, overlap) for blocks in [*schemes, *starts]), key=confounding)


def _overlap(X: Floats, model: Polynomial) -> Floats:
    """The matrix whose sum within blocks is the weighted confounding."""
    terms, counts = list(model.terms)[1:], level_counts(X)
    if counts.max() == 2 and len(varied := np.flatnonzero(counts > 1).tolist()) <= _MOST_SCREENED:
        terms = [term for degree in range(1, 5) for term in combinations(varied, degree)]
    wider = Polynomial.of(model.coding, terms).estimable(X)
    degrees = np.array([len(monomial.term) for monomial in wider.monomials])
    basis = np.linalg.qr(wider.matrix(X))[0]
    return basis * _COST_OF_A_DEGREE ** (2.0 - degrees.clip(min=1)) @ basis.T


def _textbook_schemes(
    X: Floats, model: Polynomial, count: int, rng: np.random.Generator
) -> list[Integers]:
    """Blocks by the signs of some interactions, or, as in Box-Behnken's, by the inputs moved."""
    if level_counts(X).max() == 2:
        high, bits = (X[0] != X).astype(np.intp), count.bit_length() - 1
        words = rng.integers(2, size=(_SCHEMES, X.shape[1], bits))
        schemes = (high @ words % 2) @ (1 << np.arange(bits))
    else:
        moved = np.unique(abs(model.coding.code(X)) > 0.5, axis=0, return_inverse=True)[1].ravel()
        schemes = rng.random((_SCHEMES, moved.max() + 1)).argsort()[:, moved] % count
    return [blocks for blocks in schemes if not np.ptp(np.bincount(blocks, minlength=count))]


def _swapped(blocks: Integers, overlap: Floats) -> Integers:
    blocks, own = blocks.copy(), overlap.diagonal()
    distance = own[:, None] + own - 2 * overlap
    while True:
        # How much more each run overlaps with each other run's block than with its own.
        pull = (overlap @ np.eye(blocks.max() + 1)[blocks])[:, blocks]
        pull -= pull.diagonal()[:, None].copy()
        change = np.where(blocks[:, None] == blocks, 0, pull + pull.T + distance)
        first, second = np.unravel_index(change.argmin(), change.shape)
        if change[first, second] > -1e-10:
            return blocks
        blocks[[first, second]] = blocks[[second, first]]
