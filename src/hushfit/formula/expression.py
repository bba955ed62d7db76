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
        return len(OPERATORS[self].slopes)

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


@dataclass(frozen=True, slots=True)
class Definition:
    sign: str
    """As a drawing of the tree shows it."""
    value: Callable[..., Floats]
    slopes: tuple[Callable[..., Floats | float], ...]
    """The derivative by each argument, from the value and then the arguments."""


OPERATORS = {
    Operator.SQUARE: Definition("( )²", np.square, (lambda _, a: 2 * a,)),
    Operator.CUBE: Definition("( )³", lambda a: a * a * a, (lambda _, a: 3 * a * a,)),
    Operator.SQRT: Definition("√", np.sqrt, (lambda y, _: 0.5 / y,)),
    Operator.EXP: Definition("exp", np.exp, (lambda y, _: y,)),
    Operator.LOG: Definition("ln", np.log, (lambda _, a: 1 / a,)),
    Operator.ADD: Definition("+", np.add, (lambda *_: 1.0,) * 2),
    Operator.SUBTRACT: Definition("−", np.subtract, (lambda *_: 1.0, lambda *_: -1.0)),
    Operator.MULTIPLY: Definition("×", np.multiply, (lambda _, a, b: b, lambda _, a, b: a)),
    Operator.DIVIDE: Definition("÷", np.divide, (lambda _, a, b: 1 / b, lambda y, a, b: -y / b)),
    Operator.POWER: Definition(
        "^",
        np.power,
        (lambda _, a, b: b * a ** (b - 1), lambda y, a, b: np.where(a == 0, 0.0, y * np.log(a))),
    ),
    Operator.ADD3: Definition("+", lambda a, b, c: a + b + c, (lambda *_: 1.0,) * 3),
    Operator.MULTIPLY3: Definition(
        "×",
        lambda a, b, c: a * b * c,
        (lambda _, a, b, c: b * c, lambda _, a, b, c: a * c, lambda _, a, b, c: a * b),
    ),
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
            return OPERATORS[node.operator].value(*[_value(a, X) for a in node.arguments])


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
