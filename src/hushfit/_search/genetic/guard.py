"""What is proved of each node over the working range: its bounds, and which way it can move."""

import numpy as np

from hushfit._search.genetic.compiling import Record, inlined, kernel
from hushfit._search.genetic.state import CONSTANT, INVALID
from hushfit.formula import Operator
from hushfit.formula.bounds import bound_operation

_bound_operation = kernel(bound_operation)


@kernel
def guard(node: Record, a: Record, b: Record, c: Record) -> None:
    """Fill in a new node from its arguments. One that may be undefined is invalid."""
    node.rises = node.falls = 0
    if node.kind == CONSTANT:
        node.low = node.high = node.constant
        return
    node.low, node.high = _bound_operation(node.kind, a.low, a.high, b.low, b.high, c.low, c.high)
    if np.isnan(node.low):
        node.status = INVALID
    elif node.kind == Operator.SQUARE:
        _follow(node, a, a.low, a.high)
    elif node.kind == Operator.MULTIPLY:
        _follow(node, a, b.low, b.high)
        _follow(node, b, a.low, a.high)
    elif node.kind == Operator.DIVIDE:
        _follow(node, a, b.low, b.high)
        _follow(node, b, -a.high, -a.low)
    elif node.kind == Operator.POWER and a.low >= 0:
        _follow(node, a, b.low, b.high)
        _follow(node, b, a.low - 1, a.high - 1)
    elif node.kind == Operator.POWER or node.kind == Operator.MULTIPLY3:
        node.rises = node.falls = a.rises | a.falls | b.rises | b.falls | c.rises | c.falls
    else:
        slope = -1.0 if node.kind == Operator.SUBTRACT else 1.0
        _follow(node, a, 1.0, 1.0)
        _follow(node, b, slope, slope)
        _follow(node, c, 1.0, 1.0)


@inlined
def _follow(node: Record, argument: Record, least_slope: float, greatest_slope: float) -> None:
    """The chain rule on signs: only the signs of the two slopes matter."""
    if greatest_slope > 0:
        node.rises |= argument.rises
        node.falls |= argument.falls
    if least_slope < 0:
        node.rises |= argument.falls
        node.falls |= argument.rises
