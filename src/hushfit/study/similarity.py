"""The four two-sample statistics of the paper's table 2, for many columns at once."""

from typing import Literal

import numpy as np
from scipy.special import kolmogorov, stdtr

from hushfit._core.arrays import Floats

# As a share of the span, spread below this is rounding error.
_LEAST_SPREAD = 1e-7


def compare(a: Floats, b: Floats, *, centre: Literal["mean", "median"] = "mean") -> Floats:
    """The p-values of the Kolmogorov–Smirnov, t and Levene tests, and Cohen's d.

    Samples of shape (..., n) and (..., m) give shape (..., 4).
    Samples that hold one and the same value agree perfectly: p = 1 and d = 0.
    """
    count = a.shape[-1]
    both = np.concatenate([np.broadcast_to(a, (*b.shape[:-1], count)), b], axis=-1)
    span = np.ptp(both, axis=-1, keepdims=True)
    a, b = np.split((both - both[..., :1]) / np.where(span > 0, span, 1.0), [count], axis=-1)
    middle = np.mean if centre == "mean" else np.median
    deviations = [np.abs(x - middle(x, axis=-1, keepdims=True)) for x in (a, b)]
    effect, sizes = _cohens_d(a, b), (count, b.shape[-1])
    return np.stack(
        [
            ks_p(_ks_distance(both, count), *sizes),
            t_test_p(effect, *sizes),
            # For two groups, Levene's F is the square of t on the absolute deviations.
            t_test_p(_cohens_d(*deviations), *sizes),
            effect,
        ],
        axis=-1,
    )


def ks_p(distance: Floats, n: int, m: int) -> Floats:
    """The asymptotic p-value of MATLAB's `kstest2`, which none of SciPy's methods gives."""
    root = np.sqrt(n * m / (n + m))
    return kolmogorov((root + 0.12 + 0.11 / root) * distance)


def t_test_p(cohens_d: Floats, n: int, m: int) -> Floats:
    """The two-sided p-value of the t-test with pooled variance."""
    return 2 * stdtr(n + m - 2, -np.abs(cohens_d) * np.sqrt(n * m / (n + m)))


def _cohens_d(a: Floats, b: Floats) -> Floats:
    n, m = a.shape[-1], b.shape[-1]
    pooled = np.sqrt((n * a.var(axis=-1) + m * b.var(axis=-1)) / (n + m - 2))
    return (a.mean(axis=-1) - b.mean(axis=-1)) / np.maximum(pooled, _LEAST_SPREAD)


def _ks_distance(both: Floats, count: int) -> Floats:
    """The widest gap between the distributions of the first `count` values and of the rest."""
    order = np.argsort(both, axis=-1)
    others = both.shape[-1] - count
    gaps = np.cumsum(np.where(order < count, others, -count), axis=-1)[..., :-1]
    ends_a_tie = np.diff(np.take_along_axis(both, order, axis=-1), axis=-1) > 0
    return np.abs(gaps * ends_a_tie).max(axis=-1) / (count * others)
