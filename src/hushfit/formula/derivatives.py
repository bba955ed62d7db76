"""Exact derivatives of an expression, and which of its inputs it is linear in."""

from collections.abc import Collection, Sequence

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.formula.expression import OPERATORS, Expression, Input, Operation, Operator, evaluate

_SUMS = (Operator.ADD, Operator.ADD3, Operator.SUBTRACT)
_PRODUCTS = (Operator.MULTIPLY, Operator.MULTIPLY3)


def differentiate(expression: Expression, X: Floats, by: Sequence[int]) -> tuple[Floats, Floats]:
    """The value on each row, and its derivatives by some columns: shape (rows, len(by))."""
    with np.errstate(all="ignore"):
        value, slopes = _forward(expression, X, set(by))
    jacobian = np.zeros((len(X), len(by)))
    for position, index in enumerate(by):
        jacobian[:, position] = slopes.get(index, 0.0)
    return value, jacobian


def degree(expression: Expression, of: Collection[int]) -> int:
    """0 if it is free of these inputs, 1 if it is linear in them together, or else more."""
    if not isinstance(expression, Operation):
        return int(isinstance(expression, Input) and expression.index in of)
    degrees = [degree(argument, of) for argument in expression.arguments]
    if expression.operator in _SUMS:
        return max(degrees)
    if expression.operator in _PRODUCTS:
        return sum(degrees)
    if expression.operator == Operator.DIVIDE:
        return degrees[0] + 2 * degrees[1]
    return 2 * max(degrees)


def _forward(node: Expression, X: Floats, by: set[int]) -> tuple[Floats, dict[int, Floats | float]]:
    if not isinstance(node, Operation):
        varied = [node.index] if isinstance(node, Input) and node.index in by else []
        return evaluate(node, X), dict.fromkeys(varied, 1.0)
    arguments = [_forward(argument, X, by) for argument in node.arguments]
    values = [value for value, _ in arguments]
    definition = OPERATORS[node.operator]
    result = definition.value(*values)
    slopes: dict[int, Floats | float] = {}
    for slope_of, (_, inner) in zip(definition.slopes, arguments, strict=True):
        if inner and node.operator not in (Operator.ADD, Operator.ADD3):
            outer = slope_of(result, *values)
            # sqrt(a*x) is infinitely steep at x = 0, yet `a` does not move it there.
            inner = {k: np.where(slope == 0, 0.0, outer * slope) for k, slope in inner.items()}
        slopes |= {k: slopes[k] + slope if k in slopes else slope for k, slope in inner.items()}
    return result, slopes
