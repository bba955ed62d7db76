"""What a recipe should have least or most of: a cost, or one of the results."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.design.limits import Value, named, value_of
from hushfit.design.request import Specification
from hushfit.errors import ExpressionError, HushfitError
from hushfit.formula import Derived
from hushfit.formula.expression import Expression, Indicator, Input, Operator, evaluate, walk
from hushfit.formula.parsing import parse_expression
from hushfit.tables import parse_assignments

_PRICE = "NAME=PRICE, such as density=0.4, or binder=PU=3 for one level of a category"


@dataclass(frozen=True, slots=True, kw_only=True)
class Cost:
    """An expression of the inputs, which is known exactly."""

    label: str
    expression: Expression
    maximize: bool = False

    @property
    def heading(self) -> str:
        return self.label

    def of(self, X: Floats) -> Floats:
        return evaluate(self.expression, X)

    def signed(self, X: Floats) -> Floats:
        """Lower is better, and infinite where the expression has no value."""
        values = -self.of(X) if self.maximize else self.of(X)
        return np.where(np.isfinite(values), values, np.inf)

    def finite(self, X: Floats) -> Floats:
        """Those of the `signed` costs that have a value."""
        values = self.signed(X)
        if np.isinf(values).all():
            raise HushfitError(f"{self.label} has no finite value for any recipe. Correct it.")
        return values[np.isfinite(values)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Extreme:
    """The highest or the lowest value of the result at `index`."""

    label: str
    index: int
    maximize: bool

    @property
    def heading(self) -> str:
        return f"{self.label}, safe to expect"


Objective = Cost | Extreme


def objective_of(
    wish: Specification,
    inputs: Sequence[Column],
    results: Sequence[Column],
    derived: Sequence[Derived],
) -> Objective | None:
    has_cost = wish.cost is not None or bool(wish.prices)
    aims = [aim for aim in (wish.minimize, wish.maximize) if aim not in (None, False)]
    if len(aims) + has_cost > 1:
        raise HushfitError("Give only one aim: a cost, something to minimize or one to maximize.")
    if has_cost:
        parts = (
            []
            if wish.cost is None
            else [parse_cost(wish.cost, inputs, results, derived).expression]
        )
        parts += [_priced(*price, inputs, results, derived) for price in named(wish.prices, _PRICE)]
        return Cost(label="Cost", expression=reduce(Operator.ADD, parts))
    if not aims:
        return None
    maximize = aims[0] is wish.maximize
    tree = (
        _parsed(aims[0], inputs, results, derived)
        if isinstance(aims[0], str)
        else Input(len(inputs))
    )
    if isinstance(tree, Input) and (index := tree.index - len(inputs)) >= 0:
        return Extreme(label=results[index].label, index=index, maximize=maximize)
    return parse_cost(str(aims[0]), inputs, results, derived, maximize=maximize)


def parse_cost(
    text: str,
    inputs: Sequence[Column],
    results: Sequence[Column] = (),
    derived: Sequence[Derived] = (),
    *,
    maximize: bool = False,
) -> Cost:
    tree = _parsed(text, inputs, results, derived)
    used = [node.index for node in walk(tree) if isinstance(node, Input | Indicator)]
    if not used:
        raise HushfitError(f"{text!r} is the same for every recipe. Name an input.")
    if max(used) >= len(inputs):
        raise HushfitError(
            f"{results[max(used) - len(inputs)].label!r} is a result, and cannot be part of a "
            "cost. Write the cost from the inputs, and give the result a limit."
        )
    label = inputs[tree.index].label if isinstance(tree, Input) else " ".join(text.split())
    return Cost(label=label, expression=tree, maximize=maximize)


def _parsed(
    text: str, inputs: Sequence[Column], results: Sequence[Column], derived: Sequence[Derived]
) -> Expression:
    """An input's abbreviation stays clear even where a result begins in the same way."""
    try:
        return parse_expression(text, [*inputs, *results], derived=derived, abbreviations=True)
    except ExpressionError as error:
        try:
            return parse_expression(text, inputs, derived=derived, abbreviations=True)
        except ExpressionError:
            raise error from None


def _priced(
    name: str,
    given: Value,
    inputs: Sequence[Column],
    results: Sequence[Column],
    derived: Sequence[Derived],
) -> Expression:
    price = value_of(given, Column(f"The price of {name}"))
    is_label = name in (column.label for column in inputs)
    if not is_label and (level := re.fullmatch(r"([^\[]+?)\s*[=:]\s*(.+)", name)):
        ((index, position),) = parse_assignments([f"{level[1]}={level[2]}"], inputs).items()
        if not inputs[index].levels:
            raise HushfitError(f"{inputs[index].label} has no levels. Write {_PRICE}.")
        return Operator.MULTIPLY(price, Indicator(index, int(position)))
    return Operator.MULTIPLY(price, parse_cost(name, inputs, results, derived).expression)
