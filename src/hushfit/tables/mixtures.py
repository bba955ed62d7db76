"""Inputs that are shares of a whole, and so keep their sum."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats, significant
from hushfit._core.columns import Column

# How much a sum may vary, beside its most varied share, as rounded or weighed shares make it.
_SCATTER = 0.05


@dataclass(frozen=True, slots=True)
class Mixture:
    shares: tuple[int, ...]
    """The positions of the inputs."""
    total: float

    def describe(self, inputs: Sequence[Column], sign: str = "=") -> str:
        return f"{' + '.join(inputs[share].name for share in self.shares)} {sign} {self.total:g}"


def find_mixtures(X: Floats, inputs: Sequence[Column]) -> list[Mixture]:
    """The separate sets of inputs whose sum is the same in every specimen."""
    numeric = np.array([not column.levels for column in inputs])
    free = np.flatnonzero(numeric & (X.min(axis=0) >= 0) & (np.ptp(X, axis=0) > 0))
    centred = X - X.mean(axis=0)
    mixtures = []
    for first in free[np.argsort(-X.std(axis=0)[free], kind="stable")]:
        if first not in free:
            continue
        # What one share loses, each of the others gains one for one.
        others = free[free != first]
        gains = np.linalg.lstsq(centred[:, others], -centred[:, first], rcond=1e-6)[0]
        shares = np.sort([first, *others[np.abs(gains - 1) < 0.25]])
        # An input too small to show in the sum may only seem to belong to it.
        shares = shares[X[:, shares].std(axis=0) > X[:, shares].sum(axis=1).std()]
        sums = X[:, shares].sum(axis=1)
        if first in shares and len(shares) > 1 and sums.std() <= _SCATTER * X[:, first].std():
            mixtures.append(Mixture(tuple(shares.tolist()), _roundest(sums)))
            free = np.setdiff1d(free, shares)
    return mixtures


def largest_mixture(X: Floats, inputs: Sequence[Column]) -> Mixture | None:
    return max(find_mixtures(X, inputs), key=lambda mixture: len(mixture.shares), default=None)


def _roundest(sums: Floats) -> float:
    """The total that was meant: 100, where the sums scatter from 99.8 to 100.1."""
    middle = float(np.median(sums))
    totals = (significant(middle, digits) for digits in range(1, 18))
    return next(total for total in totals if abs(total - middle) <= sums.std() + 1e-9 * middle)
