"""The factors that a term may have: simple shapes of an input, or of a blend of inputs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hushfit._search.stepwise.ways import AGAINST, NEGATIVE, POSITIVE, WITH
from hushfit.arrays import Floats, significant
from hushfit.formula import (
    Constant,
    Expression,
    Indicator,
    Input,
    Operation,
    Operator,
    WorkingRange,
    bound,
)
from hushfit.formula.expression import evaluate, substitute, walk

# Shapes with constants are drawn about this many times in all, shared among the inputs.
_DRAWS = 24


@dataclass(frozen=True, eq=False)
class Domain:
    X: Floats
    within: WorkingRange
    directions: tuple[int, ...]
    """For each input: 1 if the formula must not fall along it, -1 if it must not rise, or 0."""


class Factor:
    """`power` is 1, or -1 for a divisor. Under directions, `base` names one input once."""

    def __init__(self, domain: Domain, base: Expression, power: int = 1) -> None:
        self.domain, self.base, self.power = domain, base, power
        nodes = list(walk(base))
        self.nodes = len(nodes)
        self.constants = [node.value for node in nodes if isinstance(node, Constant)]
        self._low, self._high = bound(self._whole(base), domain.within)
        self.peak = max(-self._low, self._high)
        """Its greatest magnitude over the working range; NaN if it may be undefined there."""

    @property
    def is_usable(self) -> bool:
        # Far beyond this, products would overflow.
        return 1e-35 < self.peak < 1e35

    @property
    def shape(self) -> Expression:
        """Equal for factors that differ only in their constants."""
        return self._whole(self._with([1.0] * len(self.constants)))

    @cached_property
    def values(self) -> Floats:
        return evaluate(self._whole(self.base), self.domain.X)

    @cached_property
    def slopes(self) -> list[Floats]:
        """How the values change with a relative change of each constant."""
        nudges = 1e-6 * np.eye(len(self.constants))
        nudged = (self._whole(self._with(self.constants * (1 + nudge))) for nudge in nudges)
        return [(evaluate(whole, self.domain.X) - self.values) * 1e6 for whole in nudged]

    @cached_property
    def ways(self) -> int:
        """Zero if no direction is asked for, since then nothing needs proving."""
        if not any(self.domain.directions):
            return 0
        signs = POSITIVE * (self._high > 0) | NEGATIVE * (self._low < 0)
        leaf = next(node for node in walk(self.base) if isinstance(node, Input | Indicator))
        direction, within = self.domain.directions[leaf.index], self.domain.within
        if not direction:
            return signs
        first, last = evaluate(self._whole(self.base), np.array([within.lower, within.upper]))
        # No shape turns twice, so one whose extremes lie at the edges does not turn at all.
        if abs(last - first) < (self._high - self._low) * (1 - 1e-12):
            return signs | WITH | AGAINST
        return signs | (WITH if direction * (last - first) > 0 else AGAINST)

    def moved(self, changes: Iterator[float]) -> "Factor":
        """Each constant takes the next relative change, unless that leaves the factor unusable."""
        constants = [_short(constant * (1 + next(changes))) for constant in self.constants]
        if constants == self.constants:
            return self
        factor = Factor(self.domain, self._with(constants), self.power)
        return factor if factor.is_usable else self

    def _whole(self, base: Expression) -> Expression:
        return base if self.power == 1 else Operation(Operator.DIVIDE, (Constant(1.0), base))

    def _with(self, constants: Iterable[float]) -> Expression:
        new = map(Constant, constants)
        return substitute(self.base, lambda leaf: next(new) if isinstance(leaf, Constant) else leaf)


class Vocabulary:
    """The factors on offer: each feature as it is, and each number in many shapes."""

    def __init__(
        self, domain: Domain, features: Sequence[Expression], rng: np.random.Generator
    ) -> None:
        varied = [feature for feature in features if np.ptp(evaluate(feature, domain.X))]
        numbers = [feature for feature in varied if not isinstance(feature, Indicator)]
        shapes = [shape for x in numbers for shape in _fixed_shapes(x)]
        for x in numbers * min(6, max(1, _DRAWS // max(len(numbers), 1))):
            shapes += _drawn_shapes(x, domain, rng)
        self.plain = [f for f in (Factor(domain, feature) for feature in varied) if f.is_usable]
        self.shaped = [f for f in (Factor(domain, *shape) for shape in shapes) if f.is_usable]
        self._appeal = np.array([1 if factor.constants else 4 for factor in self.shaped])

    def sample(self, count: int, rng: np.random.Generator) -> list[Factor]:
        """Every plain feature, and `count` of the shapes."""
        order = np.argsort(rng.exponential(size=len(self.shaped)) / self._appeal)
        return self.plain + [self.shaped[index] for index in order[:count]]


def _fixed_shapes(x: Expression) -> Iterator[tuple[Expression, int]]:
    yield from ((x, -1), (Operator.CUBE(x), 1), (Operator.LOG(x), 1))
    for power in (1, -1):
        yield from ((Operator.SQUARE(x), power), (Operator.SQRT(x), power))


def _drawn_shapes(
    x: Expression, domain: Domain, rng: np.random.Generator
) -> list[tuple[Expression, int]]:
    """Shapes whose constants are drawn to suit the input's own units."""
    values = evaluate(x, domain.X)
    mean, spread, (lower, upper) = values.mean(), values.std(), bound(x, domain.within)

    def less(value: float) -> Expression:
        return Operator.ADD(x, -_short(value))

    def centred(reach: float) -> Expression:
        return less(mean + spread * reach)

    def gap(typical: float) -> float:
        return _short(typical * rng.lognormal())

    pole = lower - gap(spread / 3) if rng.uniform() < 0.7 else upper + gap(spread / 3)
    return [
        (Operator.POWER(x, _short(2.5 * rng.normal())), 1),
        (centred(rng.normal()), 1),
        (centred(np.sinh(1.5 * rng.normal())), 1),
        (Operator.SQUARE(centred(rng.normal())), 1),
        (Operator.CUBE(centred(0.7 * rng.normal())), 1),
        (Operator.EXP(Operator.MULTIPLY(_short(1.5 * rng.normal() / spread), x)), 1),
        (Operator.LOG(less(lower - gap(spread / 7))), 1),
        (less(pole), -1),
        (Operator.ADD(Operator.SQUARE(centred(rng.normal())), gap(0.6 * spread**2)), -1),
    ]


def _short(value: float) -> float:
    """Four significant digits, so that what is proved of a factor also holds of it as printed."""
    return significant(value, 4)
