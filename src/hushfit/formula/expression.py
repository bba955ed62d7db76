"""The expression tree that serves prediction, printing and every export."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from hushfit._core.arrays import Floats


class Operator(IntEnum):
    """The paper's twelve operators. None is protected: log(-1) is not a number."""

    SQUARE = 0
    CUBE = 1
    SQRT = 2
    EXP = 3
    LOG = 4
    ADD = 5
    SUBTRACT = 6
    MULTIPLY = 7
    DIVIDE = 8
    POWER = 9
    ADD3 = 10
    MULTIPLY3 = 11

    @property
    def arity(self) -> int:
        return 1 + (self >= Operator.ADD) + (self >= Operator.ADD3)

    def __call__(self, *arguments: "Expression | float") -> "Operation":
        """Build a node, as in `Operator.DIVIDE(Input(0), 2.0)`."""
        nodes = (a if isinstance(a, Expression) else Constant(float(a)) for a in arguments)
        return Operation(self, tuple(nodes))


@dataclass(frozen=True, slots=True)
class Constant:
    value: float


@dataclass(frozen=True, slots=True)
class Input:
    """The value in one column."""

    index: int


@dataclass(frozen=True, slots=True)
class Indicator:
    """1 where a category has this level, and 0 elsewhere."""

    index: int
    level: int


@dataclass(frozen=True, slots=True)
class Operation:
    operator: Operator
    arguments: tuple["Expression", ...]


Leaf = Constant | Input | Indicator
Expression = Leaf | Operation

FUNCTIONS: dict[Operator, Callable[..., Floats]] = {
    Operator.SQUARE: np.square,
    Operator.CUBE: lambda a: a * a * a,
    Operator.SQRT: np.sqrt,
    Operator.EXP: np.exp,
    Operator.LOG: np.log,
    Operator.ADD: np.add,
    Operator.SUBTRACT: np.subtract,
    Operator.MULTIPLY: np.multiply,
    Operator.DIVIDE: np.divide,
    Operator.POWER: np.power,
    Operator.ADD3: lambda a, b, c: a + b + c,
    Operator.MULTIPLY3: lambda a, b, c: a * b * c,
}


LN_10 = Constant(float(np.log(10)))


def log10(argument: Expression) -> Operation:
    return Operator.DIVIDE(Operator.LOG(argument), LN_10)


def negated(expression: Expression) -> Expression:
    if isinstance(expression, Constant):
        return Constant(-expression.value)
    return Operator.MULTIPLY(-1, expression)


def evaluate(expression: Expression, X: Floats) -> Floats:
    """The value on each row of `X`; infinite or NaN where the expression is undefined."""
    with np.errstate(all="ignore"):
        return _value(expression, X)


# A recursive closure would be a reference cycle, and keep `X` until the next garbage collection.
def _value(node: Expression, X: Floats) -> Floats:
    match node:
        case Constant():
            return np.full(len(X), node.value)
        case Input():
            return X[:, node.index]
        case Indicator():
            return (X[:, node.index] == node.level).astype(np.float64)
        case Operation():
            return FUNCTIONS[node.operator](*[_value(a, X) for a in node.arguments])


def walk(expression: Expression) -> Iterator[Expression]:
    """Every subtree, parents first."""
    yield expression
    if isinstance(expression, Operation):
        for argument in expression.arguments:
            yield from walk(argument)


def columns_in(expression: Expression) -> list[int]:
    """The positions of the columns that it uses, in order."""
    return sorted({node.index for node in walk(expression) if isinstance(node, Input | Indicator)})


def size(expression: Expression) -> int:
    return sum(1 for _ in walk(expression))


def substitute(expression: Expression, replace: Callable[[Leaf], Expression]) -> Expression:
    """The same tree with each leaf replaced."""
    if isinstance(expression, Operation):
        arguments = [substitute(argument, replace) for argument in expression.arguments]
        return Operation(expression.operator, tuple(arguments))
    return replace(expression)
