"""Interval arithmetic: proof that an expression is finite over a range of its inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.formula.expression import Constant, Expression, Input, Operation, Operator

Interval = tuple[float, float]


@dataclass(frozen=True, slots=True)
class WorkingRange:
    """For each input, the least and the greatest value at which a formula is used."""

    lower: tuple[float, ...]
    upper: tuple[float, ...]

    @classmethod
    def around(cls, X: Floats, inputs: Sequence[Column], *, margin: float = 0.25) -> "WorkingRange":
        """The observed range, widened on both sides by `margin` of its span.

        An edge moves at most half way to zero, which keeps ratios and logarithms finite. A share
        in percent stops at 100.
        """
        least, greatest = X.min(axis=0), X.max(axis=0)
        reach = margin * (greatest - least)
        lower = np.where(least >= 0, np.maximum(least - reach, least / 2), least - reach)
        upper = np.where(
            greatest <= 0, np.minimum(greatest + reach, greatest / 2), greatest + reach
        )
        for index, column in enumerate(inputs):
            if column.levels:
                lower[index], upper[index] = 0, len(column.levels) - 1
            elif column.unit.endswith("%") and greatest[index] <= 100:
                upper[index] = min(upper[index], 100)
        return cls(tuple(lower.tolist()), tuple(upper.tolist()))


def bound(expression: Expression, within: WorkingRange) -> Interval:
    """Limits that the expression cannot pass; NaN if it may be undefined somewhere."""
    with np.errstate(all="ignore"):
        low, high = _limits(expression, within)
    return float(low), float(high)


def _limits(node: Expression, within: WorkingRange) -> Interval:
    match node:
        case Operation():
            a, b, c, *_ = [_limits(argument, within) for argument in node.arguments] * 3
            # NumPy's scalars overflow to infinity, where Python's floats would raise.
            return _bound_operation(node.operator, *map(np.float64, a + b + c))
        case Constant():
            return node.value, node.value
        case Input():
            return within.lower[node.index], within.upper[node.index]
    return 0.0, 1.0


def _bound_operation(
    operator: int, a0: float, a1: float, b0: float, b1: float, c0: float, c1: float
) -> Interval:
    """The range of an operator on arguments in [a0, a1], [b0, b1] and [c0, c1]."""
    low = high = np.nan
    if operator == Operator.SQUARE or operator == Operator.CUBE:
        b0 = b1 = 2.0 if operator == Operator.SQUARE else 3.0
    if not isfinite(a0 + b0 + c0):
        return low, high
    if operator == Operator.SQRT:
        low, high = np.sqrt(a0), np.sqrt(a1)
    elif operator == Operator.EXP:
        low, high = np.exp(a0), np.exp(a1)
    elif operator == Operator.LOG:
        low, high = np.log(a0), np.log(a1)
    elif operator == Operator.ADD:
        low, high = a0 + b0, a1 + b1
    elif operator == Operator.ADD3:
        low, high = a0 + b0 + c0, a1 + b1 + c1
    elif operator == Operator.SUBTRACT:
        low, high = a0 - b1, a1 - b0
    elif operator == Operator.MULTIPLY or operator == Operator.MULTIPLY3:
        corners = (a0 * b0, a0 * b1, a1 * b0, a1 * b1)
        low, high = min(corners), max(corners)
        if operator == Operator.MULTIPLY3:
            corners = (low * c0, low * c1, high * c0, high * c1)
            low, high = min(corners), max(corners)
    elif operator == Operator.DIVIDE:
        if b0 > 0 or b1 < 0:
            corners = (a0 / b0, a0 / b1, a1 / b0, a1 / b1)
            low, high = min(corners), max(corners)
    elif operator == Operator.POWER or operator == Operator.SQUARE or operator == Operator.CUBE:
        whole = b0 == b1 and b0 == np.floor(b0)
        spans_zero = a0 <= 0 <= a1
        if (a0 >= 0 or whole) and (b0 > 0 or not spans_zero):
            corners = (a0**b0, a0**b1, a1**b0, a1**b1)
            low, high = min(corners), max(corners)
            if spans_zero:
                low = min(low, 0.0)
    return (low, high) if isfinite(low + high) else (np.nan, np.nan)
