"""One precedence-aware renderer. A `Notation` tells it how a language writes each operator."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import reduce

from hushfit.formula.expression import (
    Constant,
    Expression,
    Indicator,
    Input,
    Operation,
    Operator,
    log10,
)
from hushfit.formula.formula import Formula


class Binding(IntEnum):
    """How firmly a piece of text holds together."""

    SUM = 0
    PRODUCT = 1
    POWER = 2
    ATOM = 3


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    binding: Binding = Binding.ATOM
    negative: bool = False
    """Whether a minus leads. It is kept out of `text`, so that `a + -3` can become `a - 3`."""


@dataclass(frozen=True, slots=True)
class Rule:
    """How to write one operator. The defaults suit a function call."""

    template: str
    binding: Binding = Binding.ATOM
    needs: tuple[Binding, Binding] = (Binding.SUM, Binding.SUM)
    """An argument that binds less firmly than this gets brackets."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Notation:
    rules: Mapping[Operator, Rule]
    """For the functions, the powers, `MULTIPLY` and `DIVIDE`."""
    number: Callable[[float], Piece]
    """Writes a number that is not negative."""
    plus: str = " + "
    minus: str = " - "
    negative: str = "-"
    brackets: str = "({})"
    log10: str = ""
    """A template for the common logarithm. Without one, it is written as ln(x)/ln(10)."""
    keeps_order: bool = False
    """Whether `a + (b + c)` keeps its brackets, as code must in order to round as we do."""


@dataclass(frozen=True, slots=True)
class Renderer:
    notation: Notation
    leaf: Callable[[Input | Indicator], str]
    shorten: Callable[[str], str | None] = lambda text: None
    """May store a long operand in a variable or a cell, and return the name to use instead."""

    def expression(self, expression: Expression) -> str:
        return self._signed(self._piece(expression))

    def summands(self, formula: Formula) -> list[str]:
        """The intercept and the terms, each after the first led by its sign."""
        first, *rest = self._terms(formula)
        return [self._signed(first), *map(self._addend, rest)]

    def total(self, formula: Formula) -> str:
        """The right-hand side: the sum, inside its link."""
        total = reduce(self._add, self._terms(formula))
        return self._signed(self._apply(Operator.EXP, total) if formula.link == "exp" else total)

    def _terms(self, formula: Formula) -> list[Piece]:
        pieces = [self._number(formula.intercept)] if formula.intercept or not formula.terms else []
        for term in formula.terms:
            weight, gene = self._number(term.weight), self._piece(term.gene)
            if weight.text == self._number(1.0).text:
                pieces.append(self._negated(gene) if weight.negative else gene)
            elif (beneath := _reciprocal_of(term.gene)) is not None:
                pieces.append(self._apply(Operator.DIVIDE, weight, self._piece(beneath)))
            else:
                pieces.append(self._apply(Operator.MULTIPLY, weight, gene))
        return pieces

    def _piece(self, node: Expression) -> Piece:
        if isinstance(node, Constant):
            return self._number(node.value)
        if not isinstance(node, Operation):
            return Piece(self.leaf(node))
        match node:
            case Operation(Operator.MULTIPLY, (Constant(-1.0), inner)):
                return self._negated(self._piece(inner))
            case Operation(_, (Operation(Operator.LOG, (inner,)), _)) if (
                self.notation.log10 and node == log10(inner)
            ):
                binding = self.notation.rules[Operator.LOG].binding
                return Piece(self.notation.log10.format(self.expression(inner)), binding)
        pieces = [self._piece(argument) for argument in node.arguments]
        match node.operator:
            case Operator.ADD | Operator.ADD3:
                return reduce(self._add, pieces)
            case Operator.SUBTRACT:
                return self._add(pieces[0], self._negated(pieces[1]))
            case Operator.MULTIPLY3:
                return reduce(lambda a, b: self._apply(Operator.MULTIPLY, a, b), pieces)
        return self._apply(node.operator, *pieces)

    def _number(self, value: float) -> Piece:
        return replace(self.notation.number(abs(float(value))), negative=bool(value < 0))

    def _add(self, left: Piece, right: Piece) -> Piece:
        left, right = self._short(left), self._short(right)
        return Piece(left.text + self._addend(right), Binding.SUM, left.negative)

    def _addend(self, piece: Piece) -> str:
        if self.notation.keeps_order and piece.binding == Binding.SUM:
            piece = self._bracketed(piece)
        return (self.notation.minus if piece.negative else self.notation.plus) + piece.text

    def _apply(self, operator: Operator, *arguments: Piece) -> Piece:
        rule = self.notation.rules[operator]
        is_product = operator in (Operator.MULTIPLY, Operator.DIVIDE)
        texts, negative = [], False
        for piece, needed in zip(map(self._short, arguments), rule.needs, strict=False):
            if piece.negative and is_product and piece.binding > Binding.SUM:
                piece, negative = replace(piece, negative=False), not negative
            binding = Binding.SUM if piece.negative else piece.binding
            texts.append(self._bracketed(piece).text if binding < needed else self._signed(piece))
        return Piece(rule.template.format(*texts), rule.binding, negative)

    def _negated(self, piece: Piece) -> Piece:
        whole = self._bracketed(piece) if piece.binding == Binding.SUM else piece
        return replace(whole, negative=not whole.negative)

    def _short(self, piece: Piece) -> Piece:
        name = self.shorten(self._signed(piece))
        return Piece(name) if name else piece

    def _bracketed(self, piece: Piece) -> Piece:
        return Piece(self.notation.brackets.format(self._signed(piece)))

    def _signed(self, piece: Piece) -> str:
        return self.notation.negative * piece.negative + piece.text


def _reciprocal_of(gene: Expression) -> Expression | None:
    match gene:
        case Operation(Operator.DIVIDE, (Constant(1.0), beneath)):
            return beneath
    return None


def powers(template: str, *, two: str = "2", three: str = "3") -> dict[Operator, Rule]:
    """Rules for a raised exponent. A base that is negative, or itself a power, gets brackets."""
    needs = (Binding.ATOM, Binding.SUM)
    exponents = {Operator.SQUARE: two, Operator.CUBE: three, Operator.POWER: "{1}"}
    return {
        operator: Rule(template.replace("{1}", exponent), Binding.POWER, needs)
        for operator, exponent in exponents.items()
    }


def product(sign: str, *, right: Binding = Binding.POWER) -> Rule:
    """The rule for a sign that multiplies or divides, read from left to right."""
    return Rule(f"{{0}}{sign}{{1}}", Binding.PRODUCT, (Binding.PRODUCT, right))
