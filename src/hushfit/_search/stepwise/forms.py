"""A form is a set of products of factors, before its weights are fitted. Plain ones cost least."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from math import inf

from hushfit._search.stepwise.factors import Factor
from hushfit._search.stepwise.shapes import Logarithm
from hushfit._search.stepwise.variables import Variable

Product = tuple[Factor, ...]
"""In the order of the variables. A variable has one factor, which a square repeats."""
Form = tuple[Product, ...]

MOST_FACTORS = 4
# In fitted constants: for each factor after a product's first; for a cubic term or a product of
# logarithms; for a product whose parent is not in the form; for each further shape of a variable.
PRODUCT_COST = 0.15
AWKWARD_COST = 0.7
ORPHAN_COST = 0.4
SECOND_SHAPE_COST = 0.5
_FEW_LEVELS = 8


def times(product: Product, *factors: Factor) -> Product:
    return tuple(sorted(product + factors, key=lambda f: f.variable.position))


@lru_cache(maxsize=512)
def parents(product: Product) -> dict[Product, Factor]:
    """The product less each of its factors, and the factor that it lacks."""
    return {product[:k] + product[k + 1 :]: factor for k, factor in enumerate(product)}


def factors_of(form: Form) -> list[Factor]:
    return list(dict.fromkeys(factor for product in form for factor in product))


def replaced(form: Form, new: Mapping[Factor, Factor]) -> Form:
    return tuple(tuple(new.get(factor, factor) for factor in product) for product in form)


def constants(form: Form) -> int:
    """The weights and the factors' own constants, but not the intercept."""
    return len(form) + sum(len(factor.constants) for factor in factors_of(form))


def complexity(form: Form, has_intercept: bool) -> float:
    """Its fitted constants, and fractions of one for all that a reviewer would question.

    It is infinite for a form that the levels measured cannot pin down, or that would be another
    form in other units: `z*ln(x)` needs `z` beside it.
    """
    present = {*form, ()} if has_intercept else set(form)
    total = float(len(present))
    for product in form:
        total += product_cost(product)
        for parent, factor in parents(product).items():
            if parent not in present:
                total += orphan_cost(parent, factor)
    factors = factors_of(form)
    variables = {factor.variable for factor in factors}
    # A product or ratio of inputs stands in for its parts, and is not multiplied by them.
    for x in (x for x in variables if x.parts):
        holding = (p for p in form if any(f.variable is x for f in p))
        if any(f.variable is not x and f.variable.overlaps(x) for p in holding for f in p):
            return inf
    total += sum(f.cost for f in factors) + SECOND_SHAPE_COST * (len(factors) - len(variables))
    return total if _is_pinned_down(form) else inf


def _is_pinned_down(form: Form) -> bool:
    """Whether each curve, the terms that differ only in how they hold one variable, has more
    levels than freedoms."""
    freedoms: Counter[tuple[Variable, Product]] = Counter()
    for product in form:
        for x, rest, own, degree in _curves(product):
            freedoms[x, rest] += own
            if max(degree, freedoms[x, rest]) >= x.levels:
                return False
    return True


@lru_cache(maxsize=512)
def _curves(product: Product) -> list[tuple[Variable, Product, int, int]]:
    """For each variable with few levels: the other factors, its freedoms here, and its degree."""
    return [
        (f.variable, tuple(g for g in product if g is not f), 1 + len(f.constants), degree)
        for f, degree in Counter(product).items()
        if f.variable.levels <= _FEW_LEVELS
    ]


@lru_cache(maxsize=512)
def product_cost(product: Product) -> float:
    logarithms = sum(isinstance(factor.shape, Logarithm) for factor in product)
    is_awkward = logarithms > 1 or (len(product) > 2 and len(set(product)) < len(product))
    return PRODUCT_COST * (len(product) - 1) + AWKWARD_COST * is_awkward


def orphan_cost(parent: Product, factor: Factor) -> float:
    """For holding `parent` times `factor`, but not `parent`."""
    return inf if factor.has_offset else ORPHAN_COST * bool(parent)


def savings(form: Form) -> list[float]:
    """About how much dropping each product would lower the complexity."""
    uses = Counter(factor for product in form for factor in set(product))
    saved = {p: 1 + product_cost(p) + sum(f.cost for f in set(p) if uses[f] == 1) for p in form}
    for product in form:
        for parent, factor in parents(product).items():
            if parent in saved:
                saved[parent] -= orphan_cost(parent, factor)
            elif parent:
                saved[product] += ORPHAN_COST
    return list(saved.values())
