"""Growing and pruning a sum, one move at a time."""

from collections.abc import Sequence

import numpy as np

from hushfit._search.stepwise.factors import Vocabulary
from hushfit._search.stepwise.moves import promising
from hushfit._search.stepwise.sums import Goal, Product, Sum
from hushfit.formula import Expression
from hushfit.parallel import checkpoint

_MOST_FACTORS = 4
# Each step scores a fresh sample of parents and shapes, so it may miss what the next one finds.
_PARENTS = 16
_SHAPES = 50
_MISSES = 2
_LONE_FACTORS = 12


class Stepwise:
    """A search that can be taken further. It keeps the best sum that it has met of each size."""

    def __init__(
        self, goal: Goal, vocabulary: Vocabulary, most_size: int, rng: np.random.Generator
    ) -> None:
        self._vocabulary, self._most_size, self._rng = vocabulary, most_size, rng
        self._current = Sum(goal, [])
        self._by_size = {0: self._current}
        self._steps = 0

    @property
    def best(self) -> Sum:
        return min(self._by_size.values(), key=Sum.cost)

    def front(self) -> list[Sum]:
        """Sums of growing size, each of lower cost than the one before."""
        front = [self._by_size[0]]
        for _, found in sorted(self._by_size.items()):
            if found.cost() < front[-1].cost():
                front.append(found)
        return front[1:]

    @np.errstate(all="ignore")
    def try_lone_factors(self) -> None:
        """Tune the likeliest factors, each alone. Steps would patch a near miss with more terms."""
        goal = self._current.goal
        products = [Product(goal, (factor,)) for factor in self._vocabulary.shaped]
        products.sort(key=lambda p: -abs(p.column @ goal.target) if p.is_admitted else 0)
        best_of_shape: dict[Expression, Product] = {}
        for product in products:
            best_of_shape.setdefault(product.factors[0].shape, product)
        for product in list(best_of_shape.values())[:_LONE_FACTORS]:
            self._record(Sum(goal, [product]).tuned(10))

    @np.errstate(all="ignore")
    def sweep(self, strictnesses: Sequence[float], most_steps: int) -> None:
        """Move until nothing helps, under each multiple of the cost of size in turn.

        A sum that is let grow and is then cut back often ends better than it began.
        """
        for strictness in strictnesses:
            misses = 0
            while misses < _MISSES and self._steps < most_steps:
                checkpoint()
                self._steps += 1
                misses = 0 if self._improve(strictness) else misses + 1

    def _improve(self, strictness: float) -> bool:
        current = self._current
        factors = self._vocabulary.sample(_SHAPES, self._rng)
        factors += [f for product in current.products for f in product.factors if f.constants]
        for products in promising(current, self._parents(), factors, strictness, self._most_size):
            trial = Sum(current.goal, products).tuned(3)
            self._record(trial)
            if trial.cost(strictness) < current.cost(strictness) - 1e-3:
                self._current = trial
                return True
        return False

    def _record(self, found: Sum) -> None:
        if found.error < self._by_size.setdefault(found.size, found).error:
            self._by_size[found.size] = found

    def _parents(self) -> list[Product]:
        """The constant, and a sample of lone factors, the terms, and the terms less one factor."""
        goal = self._current.goal
        terms = [product.factors for product in self._current.products]
        parts = [term[:k] + term[k + 1 :] for term in terms for k in range(len(term) + 1)]
        parts += [(factor,) for factor in self._vocabulary.sample(_PARENTS // 2, self._rng)]
        offered = [part for part in dict.fromkeys(parts) if 0 < len(part) < _MOST_FACTORS]
        chosen = [offered[k] for k in self._rng.permutation(len(offered))[:_PARENTS]]
        return [Product(goal, part) for part in [(), *chosen]]
