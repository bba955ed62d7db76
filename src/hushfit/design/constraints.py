"""Relations among the inputs that every recipe must keep, whether typed or found."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.formula.expression import (
    Constant,
    Expression,
    Input,
    Operation,
    Operator,
    evaluate,
    walk,
)
from hushfit.formula.parsing import Comparison
from hushfit.tables.guessing.ties import Tie
from hushfit.tables.mixtures import Mixture

# Settings come in steps, so a product or a ratio can be kept only this nearly.
_NEARLY = 1e-3
_INVERSES = {
    Operator.ADD: Operator.SUBTRACT,
    Operator.SUBTRACT: Operator.ADD,
    Operator.MULTIPLY: Operator.DIVIDE,
    Operator.DIVIDE: Operator.MULTIPLY,
    Operator.SQUARE: Operator.SQRT,
    Operator.SQRT: Operator.SQUARE,
    Operator.EXP: Operator.LOG,
    Operator.LOG: Operator.EXP,
}


@dataclass(frozen=True, slots=True)
class Constraint:
    comparison: Comparison
    text: str
    derived: int | None = None
    """The input that an equation gives, if nobody sets it and it therefore has no step."""

    @classmethod
    def of_tie(cls, tie: Tie, inputs: Sequence[Column]) -> "Constraint":
        value: Expression = Constant(tie.factor)
        for terms, power in tie.parts:
            for _ in range(abs(power)):
                value = (Operator.MULTIPLY if power > 0 else Operator.DIVIDE)(value, _sum(terms))
        return cls(Comparison(Input(tie.index), "=", value), tie.describe(inputs), tie.index)

    @classmethod
    def of_part_mixture(cls, mixture: Mixture, inputs: Sequence[Column]) -> "Constraint":
        comparison = Comparison(_sum(mixture.shares), "<=", Constant(mixture.total))
        return cls(comparison, mixture.describe(inputs, "≤"))

    @property
    def is_equation(self) -> bool:
        return self.comparison.relation == "="

    @property
    def is_ceiling(self) -> bool:
        """Whether it holds an expression below a number."""
        is_reversed = isinstance(self.comparison.left, Constant)
        return self.comparison.relation == (">=" if is_reversed else "<=")

    @property
    def members(self) -> list[int]:
        """The amounts in it, each as often as it appears."""
        return _amounts(Operator.SUBTRACT(self.comparison.left, self.comparison.right))

    def as_sum(self) -> Mixture | None:
        """Its shares and their total, if it compares a plain sum with a number."""
        for total, terms in (self._sides, self._sides[::-1]):
            shares = _amounts(terms)
            is_plain = all(
                isinstance(node, Input) or getattr(node, "operator", None) is Operator.ADD
                for node in walk(terms)
            )
            is_total = isinstance(total, Constant) and total.value > 0
            if is_total and is_plain and len(set(shares)) == len(shares) > 1:
                return Mixture(tuple(sorted(shares)), float(evaluate(total, np.empty((1, 0)))[0]))
        return None

    def excess(self, X: Floats) -> Floats:
        """By how much each recipe breaks it, and 0 where it does not."""
        left, right = (evaluate(side, X) for side in self._sides)
        with np.errstate(invalid="ignore"):
            gap = {"<=": left - right, ">=": right - left, "=": abs(left - right)}
            is_loose = self.is_equation and not self.as_sum()
            slack = (_NEARLY if is_loose else 1e-12) * np.maximum(abs(left), abs(right)) + 1e-14
            excess = gap[self.comparison.relation] - slack
        return np.where(np.isfinite(excess), excess.clip(0, 1e100), 1e100)

    def solved_for(self, index: int) -> Expression | None:
        """An equation's value for this input, if simple rearranging gives it."""
        if self.members.count(index) != 1:
            return None
        side, value = self._sides if index in _amounts(self._sides[0]) else self._sides[::-1]
        while isinstance(side, Operation):
            operator, (first, *second) = side.operator, side.arguments
            if (inverse := _INVERSES.get(operator)) is None:
                return None
            if index in _amounts(first):
                side, value = first, inverse(value, *second)
            elif operator in (Operator.ADD, Operator.MULTIPLY):
                side, value = second[0], inverse(value, first)
            else:
                side, value = second[0], operator(first, value)
        return value

    @property
    def _sides(self) -> tuple[Expression, Expression]:
        return self.comparison.left, self.comparison.right


def _amounts(expression: Expression) -> list[int]:
    return [node.index for node in walk(expression) if isinstance(node, Input)]


def _sum(positions: Sequence[int]) -> Expression:
    terms: list[Expression] = list(map(Input, positions))
    return reduce(Operator.ADD, terms)
