"""Choosing rows so that a model's mean variance of prediction is least, by exchanging them.

The rows are whitened by the region's moments, so that this mean is the trace of the inverse of
the information matrix.
"""

import numpy as np

from hushfit._core.arrays import Floats, Integers

# It keeps a start invertible while it still cannot estimate the model.
_RIDGE = 1e-5
_MOST_SWEEPS = 30


class Exchange:
    """`offered` holds the rows to choose from, and `fixed` the rows that are there in any case."""

    def __init__(self, offered: Floats, fixed: Floats, least_gain: float = 1e-6) -> None:
        self._offered = np.ascontiguousarray(offered.T)
        self._prior = fixed.T @ fixed + _RIDGE * np.eye(offered.shape[1])
        self._least_gain = least_gain
        self.visits = 0
        """How many times the best replacement for a row has been sought: the work done."""

    def variance(self, chosen: Integers) -> float:
        return float(self._inverse(chosen).trace())

    def descend(self, chosen: Integers) -> Integers:
        """Replace each row in turn by the best on offer, until none gains."""
        chosen, settled = chosen.copy(), 0
        for visit in range(_MOST_SWEEPS * len(chosen)):
            if (place := visit % len(chosen)) == 0 and (visit == 0 or self._is_stale):
                self._refresh(chosen)
            best = self._best_replacement(chosen[place])
            settled = settled + 1 if best == chosen[place] else 1
            if best != chosen[place]:
                self._update(best, 1.0)
                self._update(chosen[place], -1.0)
                chosen[place] = best
            if settled == len(chosen):
                break
        return chosen

    def _inverse(self, chosen: Integers) -> Floats:
        rows = self._offered[:, chosen]
        return np.linalg.inv(self._prior + rows @ rows.T).astype(np.float64)

    def _refresh(self, chosen: Integers) -> None:
        self._dispersion = self._inverse(chosen)
        solved = self._dispersion @ self._offered
        self._leverage = np.einsum("ij,ij->j", solved, self._offered)
        self._reach = np.einsum("ij,ij->j", solved, solved)
        # Updates lose digits when they start from a matrix that is nearly singular.
        self._is_stale = self._dispersion.trace() > 100

    def _products(self, row: int) -> tuple[Floats, Floats, Floats]:
        solved = self._dispersion @ self._offered[:, row]
        return solved, solved @ self._offered, solved @ self._dispersion @ self._offered

    def _best_replacement(self, row: int) -> int:
        self.visits += 1
        _, shared, shared_reach = self._products(row)
        kept, added = 1 - self._leverage[row], 1 + self._leverage
        gains = kept * self._reach + 2 * shared * shared_reach - added * self._reach[row]
        gains /= np.maximum(added * kept + shared * shared, 1e-9)
        best = int(gains.argmax())
        return best if gains[best] > self._least_gain * self._dispersion.trace() else row

    def _update(self, row: int, sign: float) -> None:
        """Add or remove a row, by the Sherman-Morrison formula."""
        solved, shared, shared_reach = self._products(row)
        weight = sign / (1 + sign * shared[row])
        scaled = weight * shared
        self._dispersion -= weight * solved[:, None] * solved
        self._leverage -= scaled * shared
        self._reach += scaled * (scaled * (solved @ solved) - 2 * shared_reach)
