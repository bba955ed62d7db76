"""scikit-learn's regression trees, grown and combined as MATLAB's TreeBagger and LSBoost do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from hushfit.arrays import Floats
from hushfit.parallel import checkpoint

Singles = NDArray[np.float32]
Member = tuple[Any, Floats]
"""A tree's structure, and what each of its nodes adds to the prediction."""


class _Grower(DecisionTreeRegressor):
    """scikit-learn's tree, which would otherwise build its tags anew for each of 30,000 fits."""

    _TAGS = DecisionTreeRegressor().__sklearn_tags__()

    def __sklearn_tags__(self) -> Tags:
        return self._TAGS


class _TreeSum(RegressorMixin, BaseEstimator, ABC):
    """A sum of trees. The data is checked once, since on small tables checks outweigh growing."""

    random_state: int | None

    @abstractmethod
    def _grow(self, X: Singles, y: Floats, rng: np.random.RandomState) -> Iterator[Member]: ...

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        # scikit-learn's thresholds are absolute, so it cannot split values in very small units.
        self.origin_, self.unit_ = inputs.min(axis=0), _binary_unit(inputs)
        target_unit = _binary_unit(target)
        rng = check_random_state(self.random_state)
        self.members_: list[Member] = []
        with config_context(skip_parameter_validation=True):
            for tree, values in self._grow(self._singles(inputs), target / target_unit, rng):
                checkpoint()
                self.members_.append((tree, values * target_unit))
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return np.asarray(sum(self._contributions(X)))

    def _contributions(self, X: ArrayLike) -> Iterator[Floats]:
        check_is_fitted(self)
        inputs = self._singles(validate_data(self, X, dtype=np.float64, reset=False))
        return (values[tree.apply(inputs)] for tree, values in self.members_)

    def _singles(self, X: Floats) -> Singles:
        return np.clip((X - self.origin_) / self.unit_, -2, 2).astype(np.float32)


class RegressionTree(_TreeSum):
    """One tree, with the defaults of MATLAB's `fitrtree`."""

    def __init__(
        self, *, min_leaf: int = 1, min_parent: int = 10, random_state: int | None = 0
    ) -> None:
        self.min_leaf = min_leaf
        self.min_parent = min_parent
        self.random_state = random_state

    def _grow(self, X: Singles, y: Floats, rng: np.random.RandomState) -> Iterator[Member]:
        grower = _Grower(
            min_samples_leaf=self.min_leaf, min_samples_split=self.min_parent, random_state=rng
        )
        tree = grower.fit(X, y, check_input=False).tree_
        yield tree, tree.value.ravel()


class BaggedTrees(_TreeSum):
    """TreeBagger; with `mtry` below the number of inputs, a random forest.

    Each tree sees its bootstrap rows written out, so that repeats count toward `min_leaf`.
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

    def _grow(self, X: Singles, y: Floats, rng: np.random.RandomState) -> Iterator[Member]:
        grower = _Grower(min_samples_leaf=self.min_leaf, max_features=self.mtry, random_state=rng)
        for _ in range(self.trees):
            rows = rng.randint(len(y), size=len(y))
            tree = grower.fit(X.take(rows, axis=0), y[rows], check_input=False).tree_
            yield tree, tree.value.ravel() / self.trees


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

    def staged_predict(self, X: ArrayLike) -> Floats:
        """Shape (trees, rows): the prediction after each tree."""
        return np.cumsum(list(self._contributions(X)), axis=0)

    def _grow(self, X: Singles, y: Floats, rng: np.random.RandomState) -> Iterator[Member]:
        grower = _Grower(
            max_depth=self.max_splits,
            min_samples_leaf=self.min_leaf,
            min_samples_split=self.min_parent,
            random_state=rng,
        )
        residuals = y.copy()
        for _ in range(self.trees):
            tree = grower.fit(X, residuals, check_input=False).tree_
            values = self.rate * _values_within(tree, self.max_splits)
            residuals -= values[tree.apply(X)]
            yield tree, values


def _values_within(tree: Any, max_splits: int) -> Floats:
    """Each node's value when only `max_splits` splits are kept: by layer, then by gain.

    scikit-learn's own limit, `max_leaf_nodes`, goes by gain alone and so keeps other splits.
    """
    if tree.node_count // 2 <= max_splits:
        return tree.value.ravel()
    values = tree.value.ravel().copy()
    left, right = tree.children_left.tolist(), tree.children_right.tolist()
    error = (tree.impurity * tree.n_node_samples).tolist()
    layer, allowed = [0], max_splits
    while layer := [node for node in layer if left[node] > 0]:
        layer.sort(key=lambda node: error[left[node]] + error[right[node]] - error[node])
        for node in layer[allowed:]:
            last = node
            while right[last] > 0:
                last = right[last]
            # Nodes are numbered depth first, so a branch is one run of numbers.
            values[node : last + 1] = values[node]
        layer = [child for node in layer[:allowed] for child in (left[node], right[node])]
        allowed -= len(layer) // 2
    return values


def _binary_unit(values: Floats) -> Floats:
    """A power of two just above each column's span. Dividing by it rounds nothing."""
    return np.ldexp(1.0, np.frexp(np.ptp(values, axis=0))[1])
