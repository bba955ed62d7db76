"""What every export tells its reader. Users' text is quoted, and fits on one line."""

import math

from hushfit.formula import Formula
from hushfit.formula.symbols import quoted
from hushfit.model import FittedModel, Model
from hushfit.model.safeguard import Safeguard

_WITHOUT_SPECIMENS = (
    "This file holds no specimens, so it cannot tell that a combination is far from all of them,",
    "and gives a number there. `hushfit predict` refuses those, and gives an interval.",
)


def cautions(model: Model) -> list[str]:
    """What a program checks beyond the model's formula, and what it cannot."""
    return [
        "An input beyond its working range is held at the edge, and the result is flagged.",
        *(["The result is held to the single-leaf bound of the mass law."] if model.cap else []),
        *(
            f"{'There is no result' if rule.is_final else 'It is flagged'} where {rule.reason}."
            for rule in model.safeguards
        ),
        *(
            _WITHOUT_SPECIMENS
            if isinstance(model, FittedModel)
            else ["`hushfit predict` also gives an interval, and says which panels it is for."]
        ),
    ]


def verdict(rule: Safeguard) -> str:
    return f"{'No number' if rule.is_final else 'Extrapolated'}: {rule.reason}."


def comparisons(rule: Safeguard, measure: str) -> list[str]:
    """The rule is broken if any of these is true. Every language writes them alike."""
    sides = (("<", rule.lower), (">", rule.upper))
    return [f"{measure} {sign} {edge!r}" for sign, edge in sides if math.isfinite(edge)]


def working_range(formula: Formula) -> list[str]:
    """For each input, its label and the values that it may take."""
    edges = formula.working_range
    return [
        f"{quoted(column.label)}: "
        + (", ".join(map(quoted, column.levels)) or f"{lower:g} to {upper:g}")
        for column, lower, upper in zip(formula.inputs, edges.lower, edges.upper, strict=True)
    ]
