"""The curves that a variable may pass through, and what each costs a reader.

Costs are in fitted constants, and come on top of the shape's own.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, log, nan
from typing import NamedTuple

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._search.stepwise.variables import Variable
from hushfit.formula import Expression, Operator

Constants = tuple[float, ...]

# Beyond these, a weight would be too large or too small to print with a straight face.
_GREATEST_EXPONENT = 9
_GREATEST_GROWTH = 40


class Written(NamedTuple):
    """A curve in the user's units: `scale * base**power + offset`."""

    base: Expression
    power: float = 1.0
    scale: float = 1.0
    offset: float = 0.0


@dataclass(eq=False)
class Shape(ABC):
    cost: float
    nodes: int
    repeats: int = 1
    """How often one term may hold it."""
    turns: bool = False

    @abstractmethod
    def curve(self, x: Floats, constants: Constants) -> Floats: ...

    @abstractmethod
    def write(self, x: Variable, constants: Constants) -> Written: ...

    def seeds(self, x: Variable) -> Iterable[Constants]:
        """The constants from which tuning may start."""
        return [()]

    def ends(self, x: Variable, constants: Constants) -> Iterable[float]:
        """Its values at the ends of the range, which bound it. NaN if it fails in between."""
        return self.curve(np.array([x.lower, x.upper]), constants).tolist()

    def has_offset(self, x: Variable) -> bool:
        """Whether other units would add a constant to it."""
        return False


class Linear(Shape):
    def curve(self, x: Floats, constants: Constants) -> Floats:
        return x

    def write(self, x: Variable, constants: Constants) -> Written:
        return Written(x.expression, scale=1 / x.unit, offset=(x.origin or 0.0) / x.unit)

    def has_offset(self, x: Variable) -> bool:
        return x.origin is not None


@dataclass(eq=False)
class Power(Shape):
    """Without an `exponent`, the exponent is fitted."""

    exponent: float | None = None

    def curve(self, x: Floats, constants: Constants) -> Floats:
        return x ** (self.exponent or constants[0])

    def write(self, x: Variable, constants: Constants) -> Written:
        exponent = self.exponent or constants[0]
        return Written(x.shifted(), exponent, scale=x.unit**-exponent)

    def seeds(self, x: Variable) -> Iterable[Constants]:
        return [()] if self.exponent else [(a,) for a in (-3, -1.5, -0.4, 0.3, 0.7, 1.5, 3, 5)]

    def ends(self, x: Variable, constants: Constants) -> Iterable[float]:
        is_sound = x.lower >= 0 and abs(self.exponent or constants[0]) < _GREATEST_EXPONENT
        return super().ends(x, constants) if is_sound else (nan, nan)


class Logarithm(Shape):
    def curve(self, x: Floats, constants: Constants) -> Floats:
        return np.log(x + sum(constants))

    def write(self, x: Variable, constants: Constants) -> Written:
        return Written(Operator.LOG(x.shifted(sum(constants))), offset=-log(x.unit))

    def has_offset(self, x: Variable) -> bool:
        return True


class ShiftedLogarithm(Logarithm):
    def seeds(self, x: Variable) -> Iterable[Constants]:
        return [(gap - x.lower,) for gap in _gaps(x)]


class Exponential(Shape):
    def curve(self, x: Floats, constants: Constants) -> Floats:
        return np.exp(constants[0] * x)

    def write(self, x: Variable, constants: Constants) -> Written:
        rate = constants[0] / x.unit
        growth = Operator.EXP(Operator.MULTIPLY(rate, x.expression))
        return Written(growth, scale=exp(rate * (x.origin or 0.0)))

    def seeds(self, x: Variable) -> Iterable[Constants]:
        return [(rate / (x.upper - x.lower),) for rate in (-25, -12, -6, -3, -1, 1, 3, 6, 12)]

    def ends(self, x: Variable, constants: Constants) -> Iterable[float]:
        is_sound = abs(constants[0]) * max(x.upper, -x.lower) < _GREATEST_GROWTH
        return super().ends(x, constants) if is_sound else (nan, nan)


class Hyperbola(Shape):
    """`1/(x + a)`, with its pole on either side of the range."""

    def curve(self, x: Floats, constants: Constants) -> Floats:
        return 1 / (x + constants[0])

    def write(self, x: Variable, constants: Constants) -> Written:
        return Written(x.shifted(constants[0]), -1.0, scale=x.unit)

    def seeds(self, x: Variable) -> Iterable[Constants]:
        return [(a,) for gap in _gaps(x) for a in (gap - x.lower, -gap - x.upper)]

    def ends(self, x: Variable, constants: Constants) -> Iterable[float]:
        return (nan, nan) if x.lower <= -constants[0] <= x.upper else super().ends(x, constants)


class Saturation(Hyperbola):
    """`x/(x + a)`, as in the laws of Michaelis and Menten, and of Langmuir."""

    def curve(self, x: Floats, constants: Constants) -> Floats:
        return x / (x + constants[0])

    def write(self, x: Variable, constants: Constants) -> Written:
        return Written(Operator.DIVIDE(x.shifted(), x.shifted(constants[0])))

    def seeds(self, x: Variable) -> Iterable[Constants]:
        return [(gap,) for gap in _gaps(x) if x.lower >= 0]


class Peak(Shape):
    """`1/((x - a)² + b²)`."""

    def curve(self, x: Floats, constants: Constants) -> Floats:
        return 1 / ((x - constants[0]) ** 2 + constants[1] ** 2)

    def write(self, x: Variable, constants: Constants) -> Written:
        distance = Operator.SQUARE(x.shifted(-constants[0]))
        return Written(Operator.ADD(distance, (constants[1] * x.unit) ** 2), -1.0, x.unit**2)

    def seeds(self, x: Variable) -> Iterable[Constants]:
        centres = np.linspace(x.lower, x.upper, 11)[2:-2].tolist()
        return [(centre, (x.upper - x.lower) / 8) for centre in centres]

    def ends(self, x: Variable, constants: Constants) -> Iterable[float]:
        is_wide = abs(constants[1]) > (x.upper - x.lower) / (2 * min(x.levels, 50))
        return (0.0, constants[1] ** -2) if is_wide else (nan, nan)


def _gaps(x: Variable) -> list[float]:
    return [share * (x.upper - x.lower) for share in (0.01, 0.04, 0.15, 0.6)]


LINEAR = Linear(cost=0.0, nodes=1, repeats=3)
LOGARITHM = Logarithm(cost=0.2, nodes=2, repeats=2)
PLAIN = (
    LINEAR,
    LOGARITHM,
    Power(cost=0.5, nodes=2, exponent=0.5),
    Power(cost=0.5, nodes=2, exponent=-1.0),
    Power(cost=0.5, nodes=2, exponent=2.0),
)
"""These leave a formula linear in its constants."""
RICH = (
    Power(cost=0.6, nodes=3),
    Power(cost=0.9, nodes=3, exponent=-0.5),
    Exponential(cost=0.6, nodes=4),
    ShiftedLogarithm(cost=0.9, nodes=4),
    Hyperbola(cost=2.5, nodes=4),
    Saturation(cost=1.5, nodes=5),
    Peak(cost=4.0, nodes=7, turns=True),
)
