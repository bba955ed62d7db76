"""Formulas: expression trees that evaluate, bound themselves and print."""

from hushfit.formula.bounds import WorkingRange, bound
from hushfit.formula.expression import (
    Constant,
    Expression,
    Indicator,
    Input,
    Operation,
    Operator,
    evaluate,
)
from hushfit.formula.formula import Derived, Formula, Scale, Term

__all__ = [
    "Constant",
    "Derived",
    "Expression",
    "Formula",
    "Indicator",
    "Input",
    "Operation",
    "Operator",
    "Scale",
    "Term",
    "WorkingRange",
    "bound",
    "evaluate",
]
