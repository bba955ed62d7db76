"""A variable in one shape, and all such factors that a search is offered."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._search.stepwise.shapes import LINEAR, PLAIN, RICH, Constants, Shape
from hushfit._search.stepwise.signs import AGAINST, NEGATIVE, POSITIVE, WITH, negated
from hushfit._search.stepwise.variables import Variable

_NUDGE = 1e-7
_COMPOUND_COST = 0.3


class Factor:
    def __init__(self, variable: Variable, shape: Shape, constants: Constants = ()) -> None:
        self.variable, self.shape, self.constants = variable, shape, constants
        self.kind = (variable.position, shape)
        """Equal for factors that differ only in their constants."""
        self.cost = len(constants) + shape.cost + _COMPOUND_COST * bool(variable.parts)
        self.has_offset = shape.has_offset(variable)
        first, last = shape.ends(variable, constants)
        # Far beyond this, products would overflow. NaN fails too.
        self.is_usable = 1e-30 < abs(first) + abs(last) < 1e30
        self.peak = max(abs(first), abs(last))
        """Its greatest magnitude over the working range."""
        # Where other units would change the sign, no proof may rest on it.
        self.signs = POSITIVE * (self.has_offset or max(first, last) > 0)
        self.signs |= NEGATIVE * (self.has_offset or min(first, last) < 0)
        if variable.signs and shape.turns:
            self.signs |= WITH | AGAINST
        else:
            self.signs |= variable.signs if last > first else negated(variable.signs)

    @cached_property
    def values(self) -> Floats:
        return self.shape.curve(self.variable.values, self.constants)

    @cached_property
    def slopes(self) -> list[Floats]:
        """How the values change with each constant."""
        slopes = []
        for place, constant in enumerate(self.constants):
            nudge = _NUDGE * (abs(constant) + 1e-3)
            nudged = (*self.constants[:place], constant + nudge, *self.constants[place + 1 :])
            slopes.append((self.shape.curve(self.variable.values, nudged) - self.values) / nudge)
        return slopes


class Vocabulary:
    """Each variable that varies, in each shape that its range and its levels allow."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        self.variables = [x for x in variables if x.levels > 1]
        self.linear = [Factor(x, LINEAR) for x in self.variables]
        self.plain = {f.variable: [f, *_factors(f.variable, PLAIN[1:])] for f in self.linear}
        self._rich: dict[Variable, list[Factor]] = {}

    def rich(self, x: Variable) -> list[Factor]:
        """The shapes that have constants, at each of their seeds."""
        if x not in self._rich:
            self._rich[x] = _factors(x, RICH)
        return self._rich[x]


@np.errstate(all="ignore")
def _factors(x: Variable, shapes: Iterable[Shape]) -> list[Factor]:
    # Two levels show nothing of a curve, and each constant of a curve takes one more.
    seeded = ((shape, seed) for shape in shapes for seed in shape.seeds(x))
    factors = (Factor(x, *pair) for pair in seeded if x.levels > max(2, 1 + len(pair[1])))
    return [factor for factor in factors if factor.is_usable]
