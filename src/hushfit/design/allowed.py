"""The values that one input may take, as the image of the positions from 0 to 1."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from hushfit._core.arrays import Flags, Floats, significant

# This much of the positions, on each side, maps to the very end of a range, where optima often lie.
_RIM = 0.08
_STEPS_IN_A_RANGE = 100
_DIGITS_ON_A_LOGARITHM = 3


@dataclass(frozen=True)
class Allowed:
    """Anything from `lower` to `upper`, or only `levels` if there are any."""

    lower: float
    upper: float
    levels: tuple[float, ...] = ()
    setting: float = 0.0
    """The finest that the laboratory can make; 0 if that is not known."""
    logarithmic: bool = False

    @classmethod
    def only(cls, levels: Iterable[float]) -> "Allowed":
        ordered = tuple(sorted(set(map(float, levels))))
        return cls(ordered[0], ordered[-1], ordered)

    def between(self, lower: float, upper: float) -> "Allowed":
        """The same kind of input over another range."""
        if lower == upper:
            return self.only([lower])
        ends = {"lower": float(lower), "upper": float(upper)}
        return replace(self, **ends, levels=(), logarithmic=self.logarithmic and lower > 0)

    @cached_property
    def step(self) -> float:
        """The finest setting, or else a power of ten that cuts the range into 100 to 1000."""
        span = min(self.upper - self.lower, self.lower if self.logarithmic else math.inf) or 1.0
        power = math.floor(math.log10(span / _STEPS_IN_A_RANGE) + 1e-9)
        return self.setting or significant(10.0**power, 1)

    @cached_property
    def ends_in_steps(self) -> tuple[int, int]:
        """The first and the last multiple of the step that lie in the range."""
        return math.ceil(self.lower / self.step - 1e-6), math.floor(self.upper / self.step + 1e-6)

    def value(self, position: Floats) -> Floats:
        if count := len(self.levels):
            return np.take(self.levels, (position * count).astype(np.intp), mode="clip")
        if self.logarithmic:
            return np.exp(np.interp(position, (_RIM, 1 - _RIM), np.log([self.lower, self.upper])))
        return np.interp(position, (_RIM, 1 - _RIM), (self.lower, self.upper))

    def position(self, value: Floats) -> Floats:
        if count := len(self.levels):
            return np.interp(value, self.levels, (np.arange(count) + 0.5) / count)
        return _RIM + (1 - 2 * _RIM) * self.scaled(value).clip(0, 1)

    def scaled(self, value: Floats) -> Floats:
        """As a share of the range."""
        if self.logarithmic:
            return np.log(np.maximum(value / self.lower, 1e-3)) / np.log(self.upper / self.lower)
        return (value - self.lower) / (self.upper - self.lower or 1.0)

    def rounded(self, value: Floats) -> Floats:
        """The nearest value that can be made."""
        if self.levels:
            return value
        if self.logarithmic:
            value = to_digits(value, _DIGITS_ON_A_LOGARITHM)
        # Only whole numbers are exact, and so give the float that the printed digits read as.
        above, below = map(float, self._step_as_ratio)
        return np.rint(value * below / above).clip(*self.ends_in_steps) * above / below

    def holds(self, value: Floats) -> Flags:
        if self.levels:
            return np.isin(value, self.levels)
        return (value >= self.lower) & (value <= self.upper)

    @cached_property
    def _step_as_ratio(self) -> tuple[int, int]:
        return Fraction(str(self.step)).as_integer_ratio()


def to_digits(values: Floats, digits: int) -> Floats:
    """Rounded to this many significant digits."""
    decimals = digits - 1 - np.floor(np.log10(np.where(values == 0, 1.0, abs(values))))
    up, down = 10.0 ** decimals.clip(0, 300), 10.0 ** (-decimals).clip(0, 300)
    return np.rint(values * up / down) * down / up
