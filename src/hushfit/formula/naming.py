"""Names for the fitted constants of a formula that was found."""

from dataclasses import replace
from itertools import count, islice

from hushfit.formula.counting import fitted_constants
from hushfit.formula.expression import Constant, Expression, Input, Operation, Operator, negated
from hushfit.formula.formula import Formula
from hushfit.formula.law import Law, times
from hushfit.formula.symbols import symbols


def with_names(formula: Formula, *, inner: bool, of_logarithm: bool = False) -> Law:
    """The formula as a law in b0, b1 and so on.

    Its intercept and weights were fitted, and with `inner` so were the constants in its genes.
    `of_logarithm` says that an exponential formula was fitted to the logarithm of the target.
    """
    values: list[float] = []
    shared: dict[float, Expression] = {}

    def named(value: float) -> Input:
        values.append(value)
        return Input(len(formula.columns) + len(values) - 1)

    def with_inner_names(node: Expression, fitted: set[Constant]) -> Expression:
        if isinstance(node, Operation):
            return node.operator(*(with_inner_names(it, fitted) for it in node.arguments))
        if not isinstance(node, Constant) or node not in fitted:
            return node
        if node.value not in shared:
            shared[node.value] = named(node.value)
            shared.setdefault(-node.value, negated(shared[node.value]))
        return shared[node.value]

    parts: list[Expression] = []
    if formula.intercept or not formula.terms:
        parts.append(named(formula.intercept))
    for term in formula.over_columns().unscaled().terms:
        weight = None if inner and term.weight == 1 else named(term.weight)
        gene = with_inner_names(term.gene, set(fitted_constants(term.gene) if inner else ()))
        parts.append(times(weight, gene) if weight else gene)
    taken = symbols(formula.columns)
    fresh = (name for number in count() if (name := f"b{number}") not in taken)
    law = Law(
        columns=formula.columns,
        expression=_sum(parts),
        names=tuple(islice(fresh, len(values))),
        values=tuple(values),
    )
    if formula.link == "identity":
        return law
    law = replace(law, response="ln")
    return law if of_logarithm else law.solved()


def _sum(parts: list[Expression]) -> Expression:
    """By halves, since a regression's thousand terms in a chain would pass the recursion limit."""
    half = len(parts) // 2
    return Operator.ADD(_sum(parts[:half]), _sum(parts[half:])) if half else parts[0]
