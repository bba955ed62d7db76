"""What is sure about a formula: its constants, its terms, and each input's effect."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.explain.constants import Constants
from hushfit.explain.curves import Curve, effect_curves
from hushfit.formula import Constant, Expression, Formula
from hushfit.formula.counting import fitted_constants
from hushfit.formula.expression import Leaf, substitute
from hushfit.formula.printing import gene_text
from hushfit.formula.tidying import factorise, multiply_out


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Certainty:
    equation: str
    """With the constants by name."""
    constants: Constants
    curves: tuple[Curve, ...]
    terms: dict[str, int]
    """For each term that a search chose, how many refits have it with the same sign."""
    refits: int

    def record(self) -> dict[str, Any]:
        return {
            "equation": self.equation,
            "constants": list(map(asdict, self.constants.estimates)),
            "tied_constants": self.constants.tied,
            "recurrence": {
                "refits": self.refits,
                "terms": self.terms,
                "directions": {
                    it.column.label: {"direction": it.direction, "refits": it.agreeing}
                    for it in self.curves
                },
            },
        }


def certainty(
    formula: Formula,
    constants: Constants,
    refits: Sequence[Formula],
    X: Floats,
    y: Floats,
    *,
    given: Formula | None,
) -> Certainty:
    """Each of the `refits` lacks one fold. `given` holds the terms that no search chose."""
    forms = [set(_forms(refit).values()) for refit in refits]
    fixed = set(_forms(given).values()) if given else set()
    terms = [(gene, form) for gene, form in _forms(formula).items() if form not in fixed]
    return Certainty(
        equation=constants.law.text(formula.target),
        constants=constants,
        curves=effect_curves(formula, refits, constants, X, y),
        terms={
            gene_text(gene, formula.columns, digits=4): sum(form in others for others in forms)
            for gene, form in terms
        },
        refits=len(refits),
    )


def _forms(formula: Formula) -> dict[Expression, tuple[bool, Expression]]:
    """Each term, or each factor of a lone product, with its sign and its shape."""
    parts = [(term.weight, term.gene) for term in formula.terms]
    if len(parts) == 1 and not formula.intercept:
        powers = factorise(parts[0][1], formula.over_columns().working_range)[1]
        parts = [(parts[0][0], multiply_out({base: power})) for base, power in powers.items()]
    return {gene: (weight > 0, _shape(gene)) for weight, gene in parts}


def _shape(gene: Expression) -> Expression:
    """With only the sign of each fitted constant."""
    fitted = fitted_constants(gene)
    signs: dict[Leaf, Leaf] = {it: Constant(np.copysign(np.inf, it.value)) for it in fitted}
    return substitute(gene, lambda leaf: signs.get(leaf, leaf))
