"""Writing a formula as an engineer would: one power for each factor, and no idle constants."""

import re
from dataclasses import replace
from functools import reduce
from math import exp, log

from hushfit.formula.bounds import WorkingRange, bound
from hushfit.formula.expression import (
    Constant,
    Expression,
    Indicator,
    Input,
    Operation,
    Operator,
    size,
    walk,
)
from hushfit.formula.formula import Formula, Term

Powers = dict[Expression, float]
"""A product: each factor with its exponent."""

_FIXED_POWERS = {Operator.SQUARE: 2.0, Operator.CUBE: 3.0, Operator.SQRT: 0.5}
# A greater one only cancels another term, and would bring a coefficient such as 1e-61.
_GREATEST_EXPONENT = 12
_GREATEST_LOGARITHM = 200
_OPERATOR_FOR = {exponent: operator for operator, exponent in _FIXED_POWERS.items()}


def tidy(formula: Formula) -> Formula:
    """The same function over the working range, in the order of the inputs' names.

    `exp` of logarithms becomes a product of powers.
    """
    terms = (_tidy_term(term, formula) for term in formula.terms)
    formula = replace(formula, terms=tuple(sorted(terms, key=lambda t: _place(t.gene, formula))))
    powers = {base: term.weight for term in formula.terms if (base := _logged(term.gene))}
    if formula.link != "exp" or not powers or max(map(abs, powers.values())) > _GREATEST_EXPONENT:
        return formula
    if rest := [as_expression(term) for term in formula.terms if not _logged(term.gene)]:
        powers[Operator.EXP(reduce(Operator.ADD, rest))] = 1.0
    if abs(formula.intercept) > _GREATEST_LOGARITHM:
        return formula
    product = Term(exp(formula.intercept), multiply_out(powers))
    return replace(formula, intercept=0.0, terms=(product,), link="identity")


def factorise(gene: Expression, within: WorkingRange) -> tuple[float, Powers]:
    """A gene as a coefficient times a product of powers."""
    coefficient = 1.0
    powers: Powers = {}
    waiting = [(gene, 1.0)]
    while waiting:
        node, exponent = waiting.pop()
        parts = [(part, exponent * power) for part, power in _parts(node)]
        # Only a whole power may be spread over factors that can be negative.
        if parts and (exponent.is_integer() or all(bound(p, within)[0] >= 0 for p, _ in parts)):
            waiting += reversed(parts)
        elif isinstance(node, Constant) and _is_tame(node.value, exponent):
            coefficient *= node.value**exponent
        else:
            powers[node] = powers.get(node, 0.0) + exponent
    return coefficient, powers


def multiply_out(powers: Powers) -> Expression:
    """The product, with its factors in the order given."""
    factors = powers.items()
    above = [_raised(base, exponent) for base, exponent in factors if exponent > 0]
    below = [_raised(base, -exponent) for base, exponent in factors if exponent < 0]
    product: Expression = reduce(Operator.MULTIPLY, above or [Constant(1.0)])
    return Operator.DIVIDE(product, reduce(Operator.MULTIPLY, below)) if below else product


def _tidy_term(term: Term, formula: Formula) -> Term:
    coefficient, powers = factorise(term.gene, formula.working_range)
    bases = sorted(powers, key=lambda base: (size(base) > 2, _place(base, formula)))
    gene = multiply_out({base: powers[base] for base in bases})
    return Term(term.weight * coefficient, gene) if size(gene) <= size(term.gene) else term


def _place(gene: Expression, formula: Formula) -> tuple[int, list[str], int]:
    """Those of one input come first, and x2 before x10."""
    used = {node.index for node in walk(gene) if isinstance(node, Input | Indicator)}
    names = (formula.columns[index].name.casefold() for index in used)
    padded = sorted(re.sub(r"\d+", lambda digits: digits[0].zfill(9), name) for name in names)
    return len(used), padded, size(gene)


def as_expression(term: Term) -> Expression:
    """The weight times the gene."""
    match term.gene:
        case Operation(Operator.DIVIDE, (Constant(1.0), beneath)):
            return Operator.DIVIDE(term.weight, beneath)
    return Operator.MULTIPLY(term.weight, term.gene)


def _is_tame(base: float, exponent: float) -> bool:
    """Whether the power is a real number, far from overflow."""
    is_real = base > 0 or (base < 0 and exponent.is_integer())
    return is_real and abs(exponent * log(abs(base))) < 99


def _parts(node: Expression) -> list[tuple[Expression, float]]:
    match node:
        case Operation(Operator.MULTIPLY | Operator.MULTIPLY3, factors):
            return [(factor, 1.0) for factor in factors]
        case Operation(Operator.DIVIDE, (above, below)):
            return [(above, 1.0), (below, -1.0)]
        case Operation(Operator.POWER, (base, Constant(exponent))):
            return [(base, exponent)]
        case Operation(operator, (base,)) if operator in _FIXED_POWERS:
            return [(base, _FIXED_POWERS[operator])]
    return []


def _raised(base: Expression, exponent: float) -> Expression:
    if exponent in _OPERATOR_FOR:
        return _OPERATOR_FOR[exponent](base)
    return base if exponent == 1 else Operator.POWER(base, exponent)


def _logged(gene: Expression) -> Expression | None:
    match gene:
        case Operation(Operator.LOG, (argument,)):
            return argument
    return None
