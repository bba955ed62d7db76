"""Regression trees, grown and combined as MATLAB's TreeBagger and LSBoost do."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from hushfit._core.arrays import Floats
from hushfit.errors import HushfitError
from hushfit.estimators.growing import GROWTH, NODE, add_values, grow
from hushfit.parallel import checkpoint

# Trees times cells between checks for Ctrl-C: about a tenth of a second.
_WORK_AT_ONCE = 1_000_000


class _TreeSum(RegressorMixin, BaseEstimator):
    """A sum of trees. `batches_` holds the nodes and the roots of those that were grown at once."""

    min_leaf: int
    random_state: int | None

    def _fit(self, X: ArrayLike, y: ArrayLike, trees: int, **rules: float | None) -> Self:
        inputs, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        (rows, width), self.origin_, self.unit_ = inputs.shape, inputs.min(0), _binary_unit(inputs)
        seed = check_random_state(self.random_state).randint(2**63, dtype=np.int64)
        growth = np.zeros(1, GROWTH)[0]
        usual = {"min_leaf": self.min_leaf, "max_splits": rows, "mtry": width, "rate": 1.0}
        given = {name: value for name, value in rules.items() if value is not None}
        for name, value in (usual | given).items():
            if not min(value, trees) > 0:
                raise HushfitError(f"trees and {name} must be above zero.")
            growth[name] = value
        growth["random"] = seed

        scaled, residuals = self._scaled(inputs), np.array(target, dtype=np.float64)
        order = np.argsort(scaled, axis=1, kind="stable")
        scratch = np.empty((width + 3, max(rows + 1, width)), np.intp)
        at_once = int(np.clip(_WORK_AT_ONCE // inputs.size, 1, trees))
        nodes = np.zeros(at_once * 2 * min(rows, growth["max_splits"] + 1), NODE)
        self.batches_ = []
        for grown in range(0, trees, at_once):
            checkpoint()
            roots = np.empty(min(at_once, trees - grown), np.intp)
            used = grow(growth, scaled, order, residuals, nodes, roots, scratch)
            self.batches_.append((nodes[:used].copy(), roots))
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return np.asarray(sum(self._contributions(X, apart=False)))[0]

    def _contributions(self, X: ArrayLike, *, apart: bool) -> Iterator[Floats]:
        """For each batch, a row for each tree or one for their sum."""
        check_is_fitted(self)
        scaled = self._scaled(validate_data(self, X, dtype=np.float64, reset=False))
        for nodes, roots in self.batches_:
            totals = np.zeros((len(roots) if apart else 1, scaled.shape[1]))
            add_values(nodes, roots, scaled, totals)
            yield totals

    def _scaled(self, X: Floats) -> Floats:
        return np.ascontiguousarray(((X - self.origin_) / self.unit_).T)


class RegressionTree(_TreeSum):
    """One tree, with the defaults of MATLAB's `fitrtree`."""

    def __init__(
        self, *, min_leaf: int = 1, min_parent: int = 10, random_state: int | None = 0
    ) -> None:
        self.min_leaf = min_leaf
        self.min_parent = min_parent
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        return self._fit(X, y, 1, min_parent=self.min_parent)


class BaggedTrees(_TreeSum):
    """TreeBagger; with `mtry` below the number of inputs, a random forest.

    A row that is drawn twice counts twice toward `min_leaf`.
    """

    def __init__(
        self,
        *,
        trees: int = 500,
        min_leaf: int = 5,
        mtry: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.trees = trees
        self.min_leaf = min_leaf
        self.mtry = mtry
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        share = 1 / max(self.trees, 1)
        return self._fit(X, y, self.trees, is_bagged=True, mtry=self.mtry, rate=share)


class LSBoost(_TreeSum):
    """Least-squares boosting that starts from zero and grows each tree layer by layer."""

    def __init__(
        self,
        *,
        trees: int = 100,
        rate: float = 1.0,
        max_splits: int = 10,
        min_leaf: int = 5,
        min_parent: int = 10,
        random_state: int | None = 0,
    ) -> None:
        self.trees = trees
        self.rate = rate
        self.max_splits = max_splits
        self.min_leaf = min_leaf
        self.min_parent = min_parent
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rules = {"max_splits": self.max_splits, "min_parent": self.min_parent}
        return self._fit(X, y, self.trees, rate=self.rate, **rules)

    def staged_predict(self, X: ArrayLike) -> Floats:
        """Shape (trees, rows): the prediction after each tree."""
        return np.cumsum(np.concatenate(list(self._contributions(X, apart=True))), axis=0)


def _binary_unit(values: Floats) -> Floats:
    """A power of two just above each column's span. Dividing by it rounds nothing."""
    return np.ldexp(1.0, np.frexp(np.ptp(values, axis=0))[1])
