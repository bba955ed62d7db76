"""A formula with names for its constants: one that a user typed, or one that was found."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Literal

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column, simplified
from hushfit._core.wording import abridged
from hushfit.errors import HushfitError
from hushfit.formula.derivatives import degree, differentiate
from hushfit.formula.expression import (
    Constant,
    Expression,
    Input,
    Leaf,
    Operation,
    Operator,
    columns_in,
    evaluate,
    log10,
    substitute,
    walk,
)
from hushfit.formula.formula import Formula, Term
from hushfit.formula.parsing import parse_with_constants
from hushfit.formula.printing import gene_text, gene_texts
from hushfit.formula.symbols import symbols
from hushfit.limits import MAX_LAW_CONSTANTS

Response = Literal["identity", "ln", "lg"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Law:
    """`response(target) = expression`, whose inputs are the `columns` and then the constants."""

    columns: tuple[Column, ...]
    expression: Expression
    names: tuple[str, ...]
    values: tuple[float, ...]
    """NaN where a constant is yet to be fitted."""
    response: Response = "identity"

    @property
    def indices(self) -> range:
        """Of the constants, among the expression's inputs."""
        return range(len(self.columns), len(self.columns) + len(self.names))

    def with_values(self, values: Sequence[float] | Floats) -> "Law":
        return replace(self, values=tuple(map(float, values)))

    def evaluate(self, X: Floats) -> Floats:
        """The right-hand side, on rows of the `columns`."""
        return evaluate(self.expression, self.beside(X))

    def jacobian(self, X: Floats) -> Floats:
        """Shape (rows, constants): the derivatives of the right-hand side."""
        return differentiate(self.expression, self.beside(X), self.indices)[1]

    def beside(self, X: Floats) -> Floats:
        """The rows, each followed by the constants."""
        return np.hstack([X, np.tile(self.values, (len(X), 1))])

    def left_side(self, y: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return {"identity": y, "ln": np.log(y), "lg": np.log10(y)}[self.response]

    def solved(self) -> "Law":
        """The same law, with the target alone on its left."""
        right = self.expression
        sides = {"identity": right, "ln": Operator.EXP(right), "lg": Operator.POWER(10, right)}
        return replace(self, expression=sides[self.response], response="identity")

    def plus(self, genes: Sequence[Expression]) -> "Law":
        """With a further term for each gene. Their weights, c1, c2 and so on, start at zero."""
        taken = {*self.names, *symbols(self.columns)}
        fresh = (name for number in count(1) if (name := f"c{number}") not in taken)
        expression = self.expression
        for index, gene in enumerate(genes, start=self.indices.stop):
            expression = Operator.ADD(expression, times(Input(index), gene))
        return replace(
            self,
            expression=expression,
            names=(*self.names, *islice(fresh, len(genes))),
            values=self.values + (0.0,) * len(genes),
        )

    def text(self, target: Column) -> str:
        """The equation, with the constants by name."""
        left = gene_text(_left_sides(Input(0))[self.response], [target])
        return f"{left} = {self.texts([self.expression])[0]}"

    def texts(self, parts: Sequence[Expression]) -> list[str]:
        """Parts of the expression, with the constants by name."""
        return gene_texts(parts, [*self.columns, *map(Column, self.names)], digits=6)

    def as_formula(self, blank: Formula) -> Formula:
        """`blank`, a formula over the same columns, with this law's terms and values."""
        law = self.solved() if self.response == "lg" else self
        intercept, terms = 0.0, []
        for sign, summand in summands(law._filled_in(law.expression)):
            weight, gene = _weighed(summand)
            if gene is None:
                intercept += sign * weight
            else:
                terms.append(Term(sign * weight, gene))
        link: Literal["exp", "identity"] = "exp" if law.response == "ln" else "identity"
        return replace(blank, intercept=intercept, terms=tuple(terms), link=link, scaling=())

    def _filled_in(self, node: Expression) -> Expression:
        """With a number for each part that holds constants and no column."""
        if degree(node, self.indices) and not _uses_a_column(node, len(self.columns)):
            row = self.beside(np.zeros((1, len(self.columns))))
            return Constant(float(evaluate(node, row)[0]))
        if isinstance(node, Operation):
            return node.operator(*map(self._filled_in, node.arguments))
        return node


def parse_law(
    text: str, columns: Sequence[Column], target: Column, *, others: Sequence[str] = ()
) -> Law:
    """`a*lg(m) + b`, or an equation such as `ln(rate) = a - b/T`.

    `others` are the labels of the table's remaining columns, which are no constants either.
    """
    has_left = "=" in re.sub(r"\[[^\]]*\]", "", text)
    # Without a left side, V is a constant even though the result is called v.
    place = target if has_left else Column("")
    (*left, right), names = parse_with_constants(text, [*columns, place])
    width = len(columns)
    if Input(width) in walk(right):
        raise _not_an_input(text, target.label)
    for name in names:
        for label in (target.label, *others):
            own = Column(label).name
            if name == own or (len(name) > 2 and simplified(name) == simplified(own)):
                raise _not_an_input(text, label)
    if not _uses_a_column(right, width):
        raise HushfitError(
            f"The formula {text!r} uses no input. Write an input's whole name, or give it a "
            f"symbol. The inputs are: {abridged([column.label for column in columns])}."
        )
    free = [k for k in range(len(names)) if Input(width + 1 + k) in walk(right)]
    if len(free) > MAX_LAW_CONSTANTS:
        raise HushfitError(f"A formula may have {MAX_LAW_CONSTANTS} constants to fit, at most.")
    # A name that stands only on the left, as in "y = a*x", is the result too.
    results = [width, *(width + 1 + k for k in range(len(names)) if k not in free)]
    responses = {side: name for k in results for name, side in _left_sides(Input(k)).items()}
    if left and left[0] not in responses:
        raise HushfitError(
            f"In {text!r}, the left side must be {target.name!r} alone, or its ln or lg."
        )
    moved: dict[Leaf, Expression] = {
        Input(width + 1 + k): Input(width + position) for position, k in enumerate(free)
    }
    return Law(
        columns=tuple(columns),
        expression=substitute(right, lambda leaf: moved.get(leaf, leaf)),
        names=tuple(names[k] for k in free),
        values=(np.nan,) * len(free),
        response=responses[left[0]] if left else "identity",
    )


def summands(expression: Expression, sign: int = 1) -> Iterator[tuple[int, Expression]]:
    """The parts of a sum, each with its sign."""
    match expression:
        case Operation(Operator.ADD | Operator.SUBTRACT as operator, (left, right)):
            yield from summands(left, sign)
            yield from summands(right, sign if operator == Operator.ADD else -sign)
        case _:
            yield sign, expression


def times(weight: Expression, gene: Expression) -> Expression:
    """Their product, without the 1 of a bare constant or of a reciprocal."""
    match gene:
        case Constant(1.0):
            return weight
        case Operation(Operator.DIVIDE, (Constant(1.0), below)):
            return Operator.DIVIDE(weight, below)
    return Operator.MULTIPLY(weight, gene)


def _left_sides(result: Input) -> dict[Response, Expression]:
    return {"identity": result, "ln": Operator.LOG(result), "lg": log10(result)}


def _uses_a_column(expression: Expression, width: int) -> bool:
    return any(index < width for index in columns_in(expression))


def _weighed(product: Expression) -> tuple[float, Expression | None]:
    """The numbers that multiply a product, and what is left of it."""
    match product:
        case Constant(value):
            return value, None
        case Operation(Operator.MULTIPLY, factors):
            (a, first), (b, second) = map(_weighed, factors)
            return a * b, Operator.MULTIPLY(first, second) if first and second else first or second
        case Operation(Operator.DIVIDE, (above, below)):
            weight, rest = _weighed(above)
            if rest or not isinstance(below, Constant):
                return weight, Operator.DIVIDE(rest or 1, below)
            return weight / below.value, None
    return 1.0, product


def _not_an_input(text: str, label: str) -> HushfitError:
    return HushfitError(
        f"The formula {text!r} uses the column {label!r}, which is not an input. "
        "Make it one, or if you mean a constant, call that something else."
    )
