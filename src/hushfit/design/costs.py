"""What a recipe costs: an input, a product of inputs, or a sum of these at their prices."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hushfit.arrays import Floats
from hushfit.columns import Column, find_column
from hushfit.errors import HushfitError
from hushfit.tables import is_number, parse_value

_WITH_EXPONENT = r"[-−]?[\d.,]+e\+\d+"  # Its + joins nothing.


@dataclass(frozen=True, slots=True)
class Priced:
    """A price times the product of some columns, given by position."""

    price: float
    factors: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Cost:
    label: str
    terms: tuple[Priced, ...]
    maximize: bool = False

    def of(self, X: Floats) -> Floats:
        return np.sum([term.price * X[:, term.factors].prod(axis=1) for term in self.terms], axis=0)


def parse_cost(text: str, columns: Sequence[Column], *, maximize: bool = False) -> Cost:
    terms = parse_sum(text, columns)
    if not any(term.price and term.factors for term in terms):
        raise HushfitError(f"{text!r} is the same for every recipe. Name an input.")
    label = " + ".join(_written(term, columns) for term in terms)
    return Cost(label=label, terms=terms, maximize=maximize)


def parse_sum(text: str, columns: Sequence[Column]) -> tuple[Priced, ...]:
    """Names and numbers joined by * and +, such as "0.4*density*thickness + 2*adhesive"."""
    labels = [column.label for column in columns]
    # A whole name may itself hold a * or a +.
    names = sorted({*labels, *(column.name for column in columns)}, key=len, reverse=True)
    known = "|".join(map(re.escape, names))
    factor = re.compile(rf"\s*({known}|{_WITH_EXPONENT}|[^*×+]*?)\s*([*×+]|\Z)", re.IGNORECASE)
    terms, price, factors = [], 1.0, list[int]()
    for word, operator in factor.findall(text):
        if not word:
            raise HushfitError(f"{text!r} lacks a name. Write it like 'density*thickness + 2*pu'.")
        if is_number(word) and word not in labels:
            price *= parse_value(word, Column("A price"))
        else:
            factors.append(_quantity(word, columns))
        if operator in ("+", ""):
            terms.append(Priced(price, tuple(factors)))
            price, factors = 1.0, []
        if not operator:
            break
    return tuple(terms)


def _quantity(name: str, columns: Sequence[Column]) -> int:
    # Names are matched without their punctuation, so -x would pass for x, and x^2 for x2.
    spelt_out = {text.casefold() for column in columns for text in (column.label, column.name)}
    if re.search(r"^[-−]|[/^]", Column(name).name) and name.casefold() not in spelt_out:
        raise HushfitError(f"{name!r}: only * and + can join names, as in '0.5*density'.")
    index = find_column(name, [column.label for column in columns], where="the model")
    if columns[index].levels:
        raise HushfitError(
            f"{columns[index].label!r} is a category, and has no amount. Fix it at each level "
            "in turn, and compare the recipes."
        )
    return index


def _written(term: Priced, columns: Sequence[Column]) -> str:
    price = [f"{term.price:g}"] if term.price != 1 or not term.factors else []
    return " × ".join([*price, *(columns[factor].label for factor in term.factors)])
