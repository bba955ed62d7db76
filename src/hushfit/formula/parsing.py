"""Typed text as an expression tree: laws, derived inputs, costs and limits.

Python's `ast` arranges the tokens, and sees none of the user's text. Nothing is executed.
"""

import ast
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np

from hushfit._core.columns import Column
from hushfit.errors import ExpressionError
from hushfit.formula.expression import (
    Constant,
    Expression,
    Indicator,
    Input,
    Operator,
    evaluate,
    negated,
    walk,
)
from hushfit.formula.formula import Derived
from hushfit.formula.scanning import FUNCTIONS, Scanner, Token
from hushfit.limits import MAX_FORMULA_DEPTH

Relation = Literal["<=", ">=", "="]

_RELATIONS: dict[type, Relation] = {ast.LtE: "<=", ast.GtE: ">=", ast.Eq: "="}
_OPERATORS = {
    ast.Add: Operator.ADD,
    ast.Sub: Operator.SUBTRACT,
    ast.Mult: Operator.MULTIPLY,
    ast.Div: Operator.DIVIDE,
    ast.Pow: Operator.POWER,
}
_POWERS: dict[Expression, Operator] = {Constant(2.0): Operator.SQUARE, Constant(3.0): Operator.CUBE}
# A function becomes up to five levels of the tree, which a model file must be able to hold.
_LEVELS_OF_A_FUNCTION = 5


@dataclass(frozen=True, slots=True)
class Comparison:
    left: Expression
    relation: Relation
    right: Expression


def parse_expression(
    text: str,
    columns: Sequence[Column],
    *,
    derived: Sequence[Derived] = (),
    abbreviations: bool = False,
) -> Expression:
    """Arithmetic on `columns`, such as `0.4*density*(thickness - 2) + 3*[binder = PU]`.

    A column goes by its whole name or its symbol. With `abbreviations`, a beginning is enough.
    A `derived` input is written out in the tree.
    """
    parser = _parser_over(text, columns, derived, abbreviations)
    return parser.expression(parser.root)


def parse_comparisons(
    text: str,
    columns: Sequence[Column],
    *,
    derived: Sequence[Derived] = (),
    abbreviations: bool = False,
) -> tuple[Comparison, ...]:
    """`cork + fibre <= 40` as one comparison, or `10 <= cork + fibre <= 40` as two."""
    parser = _parser_over(text, columns, derived, abbreviations)
    if not isinstance(root := parser.root, ast.Compare):
        raise ExpressionError(text, len(text), "<=, >= or = is missing, as in 'a + b <= 40'.")
    sides = pairwise(parser.expression(side) for side in (root.left, *root.comparators))
    return tuple(
        Comparison(left, _RELATIONS[type(sign)], right)
        for sign, (left, right) in zip(root.ops, sides, strict=True)
    )


def parse_with_constants(
    text: str, columns: Sequence[Column]
) -> tuple[tuple[Expression, ...], tuple[str, ...]]:
    """The one or two sides of an equation, and the names in it that are not columns.

    The constant `names[k]` stands in the trees as `Input(len(columns) + k)`.
    """
    scanner = Scanner(text, columns, "constant")
    parser = _Parser(text, scanner.tokens())
    match parser.root:
        case ast.Compare(left, [ast.Eq()], [right]):
            sides = [left, right]
        case whole:
            sides = [whole]
    return tuple(map(parser.expression, sides)), tuple(scanner.constants)


def _parser_over(
    text: str, columns: Sequence[Column], derived: Sequence[Derived], abbreviations: bool
) -> "_Parser":
    named = [*columns, *(it.column for it in derived)]
    tokens = Scanner(text, named, "abbreviation" if abbreviations else "fault").tokens()
    meanings: dict[Expression | None, Expression] = {
        Input(index): it.expression for index, it in enumerate(derived, start=len(columns))
    }
    return _Parser(text, [replace(it, value=meanings.get(it.value, it.value)) for it in tokens])


class _Parser:
    def __init__(self, text: str, tokens: Sequence[Token]) -> None:
        self._text, self._tokens = text, tokens
        self._offsets = [0, *accumulate(len(token.code) + 1 for token in tokens)]
        self._check_order()
        try:
            self.root = ast.parse(" ".join(token.code for token in tokens), mode="eval").body
        except (SyntaxError, RecursionError, MemoryError):
            raise self._too_deep(0) from None

    def expression(self, node: ast.expr, depth: int = 1) -> Expression:
        token = self._token_at(node.col_offset)
        if depth > MAX_FORMULA_DEPTH - _LEVELS_OF_A_FUNCTION:
            raise self._too_deep(token.position)
        match node:
            case ast.Name() if token.value is not None:
                return token.value
            case ast.UnaryOp(sign, operand):
                inner = self.expression(operand, depth + 1)
                return negated(inner) if isinstance(sign, ast.USub) else inner
            case ast.BinOp(ast.Name("e"), ast.Pow(), exponent):
                built: Expression = Operator.EXP(self.expression(exponent, depth + 1))
            case ast.BinOp(left, sign, right):
                a, b = self.expression(left, depth + 1), self.expression(right, depth + 1)
                is_fixed_power = isinstance(sign, ast.Pow) and b in _POWERS
                built = _POWERS[b](a) if is_fixed_power else _OPERATORS[type(sign)](a, b)
            case ast.Call(ast.Name(name), [argument]):
                built = FUNCTIONS[name](self.expression(argument, depth + _LEVELS_OF_A_FUNCTION))
            case _:
                sign_at = next(t.position for t in self._tokens if t.code in ("<=", ">=", "=="))
                raise ExpressionError(self._text, sign_at, "a comparison has no place here.")
        is_number = not any(isinstance(part, Input | Indicator) for part in walk(built))
        if is_number and not np.isfinite(evaluate(built, np.empty((1, 0)))).all():
            raise ExpressionError(self._text, token.position, "this part has no finite value.")
        return built

    def _check_order(self) -> None:
        """Say what is wrong in plain words, where `ast` would say only "invalid syntax"."""
        opened: list[int] = []
        wants_value = True
        for token in (*self._tokens, Token("", len(self._text))):
            begins_value = token.code == "(" or token.code.isidentifier()
            problem = ""
            if wants_value and not begins_value and token.code not in ("+", "-"):
                problem = "a number or a name is missing."
            elif begins_value and not wants_value:
                problem = "a sign is missing. Write * to multiply."
            elif token.code == ")" and not opened:
                problem = "this bracket closes none."
            if problem:
                raise ExpressionError(self._text, token.position, problem)
            if token.code == "(":
                opened.append(token.position)
            elif token.code == ")":
                opened.pop()
            wants_value = token.value is None and token.code != ")"
        if opened:
            raise ExpressionError(self._text, opened[-1], "this bracket is never closed.")

    def _token_at(self, offset: int) -> Token:
        return self._tokens[bisect_right(self._offsets, offset) - 1]

    def _too_deep(self, position: int) -> ExpressionError:
        problem = f"the expression is nested more than {MAX_FORMULA_DEPTH} deep. Simplify it."
        return ExpressionError(self._text, position, problem)
