"""A whole formula: weighted genes over named inputs, with the range where it holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from hushfit._core.arrays import Flags, Floats, significant
from hushfit._core.columns import Column
from hushfit.formula.bounds import WorkingRange, bound
from hushfit.formula.counting import fitted_constants
from hushfit.formula.expression import (
    LN_10,
    Constant,
    Expression,
    Input,
    Leaf,
    Operator,
    evaluate,
    size,
    substitute,
    walk,
)

Link = Literal["identity", "exp"]
_MOST_TYPED_DIGITS = 6  # A law keeps its 273.15 and its 8.31446.


@dataclass(frozen=True, slots=True)
class Term:
    weight: float
    gene: Expression


@dataclass(frozen=True, slots=True)
class Scale:
    """The genes see `(value - offset) / span`."""

    offset: float
    span: float

    def of(self, value: Expression) -> Expression:
        shifted = Operator.SUBTRACT(value, self.offset) if self.offset else value
        return shifted if self.span == 1 else Operator.DIVIDE(shifted, self.span)


@dataclass(frozen=True, slots=True)
class Derived:
    """An input that is computed from those that users give."""

    column: Column
    expression: Expression


def with_derived(X: Floats, derived: Sequence[Derived]) -> Floats:
    """`X`, and a further column for each derived input."""
    return np.column_stack([X, *(evaluate(it.expression, X) for it in derived)]) if derived else X


@dataclass(frozen=True, slots=True, kw_only=True)
class Formula:
    """`target = link(intercept + sum(weight * gene))`. It prints as text.

    The genes refer to `columns`. `scaling` is empty, or holds one `Scale` for each of those.
    Indicators are never scaled, and a formula with derived inputs has no scaling.
    """

    inputs: tuple[Column, ...]
    target: Column
    working_range: WorkingRange
    intercept: float
    terms: tuple[Term, ...] = ()
    link: Link = "identity"
    scaling: tuple[Scale, ...] = ()
    derived: tuple[Derived, ...] = ()

    def __str__(self) -> str:
        from hushfit.formula.printing import to_text

        return to_text(self)

    def to_latex(self, digits: int | None = None) -> str:
        """The formula for a LaTeX display, with every digit or with so many."""
        from hushfit.formula.printing import to_latex

        return to_latex(self, digits)

    def _repr_html_(self) -> str:
        """A notebook typesets this."""
        from hushfit.formula.printing import to_mathml

        return to_mathml(self)

    def _repr_latex_(self) -> str:
        return f"$${self.to_latex()}$$"

    @property
    def columns(self) -> tuple[Column, ...]:
        """The inputs, and then the derived ones."""
        return (*self.inputs, *(it.column for it in self.derived))

    @property
    def nodes(self) -> int:
        """Operators, inputs and constants. The weights and the intercept are free."""
        return sum(size(term.gene) for term in self.terms) + (self.link != "identity")

    @property
    def constants(self) -> int:
        """How many numbers were fitted: the intercept, the weights, and those inside the genes."""
        inside = {abs(it.value) for term in self.terms for it in fitted_constants(term.gene)}
        weights = sum(term.weight != 1 for term in self.terms)
        return bool(self.intercept or not self.terms) + weights + len(inside)

    @property
    def complexity(self) -> int:
        """The paper's measure: the sizes of all the genes' subtrees, summed."""
        return sum(size(subtree) for term in self.terms for subtree in walk(term.gene))

    def evaluate(self, X: Floats, *, hold: bool = True) -> Floats:
        """The value on each row of `X`, or NaN where there is no finite one.

        With `hold`, an input beyond the working range is held at its edge.
        """
        empty = np.isnan(X).any(axis=1)
        if hold:
            X = np.clip(X, self.working_range.lower, self.working_range.upper)
        total = np.full(len(X), self.intercept)
        with np.errstate(all="ignore"):
            for term in self.unscaled().terms:
                total += term.weight * evaluate(term.gene, X)
            if self.link == "exp":
                total = np.exp(total)
        return np.where(np.isfinite(total) & ~empty, total, np.nan)

    def outside(self, X: Floats) -> Flags:
        """Which cells of `X` lie beyond the working range."""
        return np.less(X, self.working_range.lower) | np.greater(X, self.working_range.upper)

    def is_provably_finite(self) -> bool:
        """Whether interval arithmetic shows a number everywhere in the working range."""
        highest = self.intercept
        for term in self.unscaled().terms:
            highest += max(term.weight * edge for edge in bound(term.gene, self.working_range))
        with np.errstate(over="ignore"):
            return bool(np.isfinite(np.exp(highest) if self.link == "exp" else highest))

    def over_columns(self) -> "Formula":
        """The same formula, to be given its derived inputs like any others."""
        derived = (bound(it.expression, self.working_range) for it in self.derived)
        lower, upper = np.reshape(list(derived), (-1, 2)).T
        edges = WorkingRange(
            (*self.working_range.lower, *np.fmax(lower, -np.inf).tolist()),
            (*self.working_range.upper, *np.fmin(upper, np.inf).tolist()),
        )
        return replace(self, inputs=self.columns, derived=(), working_range=edges)

    def unscaled(self) -> "Formula":
        """The same formula with its scaling and its derived inputs written into the genes."""
        if not self.scaling and not self.derived:
            return self
        values = [*map(Input, range(len(self.inputs))), *(it.expression for it in self.derived)]

        def in_own_units(leaf: Leaf) -> Expression:
            if not isinstance(leaf, Input):
                return leaf
            value = values[leaf.index]
            return self.scaling[leaf.index].of(value) if self.scaling else value

        terms = tuple(Term(t.weight, substitute(t.gene, in_own_units)) for t in self.terms)
        return replace(self, terms=terms, scaling=(), derived=())

    def rounded(self, X: Floats, tolerance: float) -> "Formula":
        """The fewest digits, from four up, that move no row of `X` by more than `tolerance`."""
        exact = self.evaluate(X)
        for digits in range(4, 17):
            short = self._with_digits(digits)
            is_close = np.allclose(short.evaluate(X), exact, rtol=0, atol=tolerance, equal_nan=True)
            if is_close and short.is_provably_finite() >= self.is_provably_finite():
                return short
        return self

    def _with_digits(self, digits: int) -> "Formula":
        shorten = partial(significant, digits=digits)

        def shorten_leaf(leaf: Leaf) -> Leaf:
            if not isinstance(leaf, Constant) or leaf == LN_10:
                return leaf
            is_typed = significant(leaf.value, _MOST_TYPED_DIGITS) == leaf.value
            return leaf if is_typed else Constant(shorten(leaf.value))

        terms = tuple(Term(shorten(t.weight), substitute(t.gene, shorten_leaf)) for t in self.terms)
        return replace(self, intercept=shorten(self.intercept), terms=terms)
