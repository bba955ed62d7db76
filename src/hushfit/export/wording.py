"""What every export tells its reader. Users' text is quoted, and fits on one line."""

import math
import re
import textwrap

from hushfit.formula import Formula
from hushfit.formula.symbols import quoted
from hushfit.model import Model
from hushfit.model.objections import Safeguard

_WITHOUT_SPECIMENS = (
    "This file holds no specimens, so it tells only roughly that a combination is far from them.",
    "`hushfit predict` judges that exactly, and gives an interval.",
)


def cautions(model: Model) -> list[str]:
    """What the model's test warned of, what a program checks beyond the formula, and what not."""
    return [
        *warnings_of(model),
        "An input beyond its working range is held at the edge, and the result is flagged.",
        *bounds(model),
        *(
            f"{'There is no result' if rule.is_final else 'It is flagged'} where {rule.reason}."
            for rule in model.domain.safeguards
        ),
        *(
            _WITHOUT_SPECIMENS
            if model.specimens
            else ["`hushfit predict` also gives an interval, and says which panels it is for."]
        ),
    ]


def warnings_of(model: Model) -> list[str]:
    """A model file can hold any text, which must neither end a comment nor continue it."""
    plain = (re.sub(r"[^\w .,:;%()'-]", " ", caution) for caution in model.cautions)
    return [line for text in plain for line in textwrap.wrap(f"CAUTION: {text}", 96)]


def bounds(model: Model) -> list[str]:
    ends = {"below": model.bounds.lower, "above": model.bounds.upper}
    clipped = [f"{side} {end:g}" for side, end in ends.items() if math.isfinite(end)]
    lines = [f"The result is clipped: it is never {' or '.join(clipped)}."] if clipped else []
    if model.bounds.cap_expression:
        lines.append("The result is held to the single-leaf bound of the mass law.")
    return lines


def clips(model: Model) -> list[tuple[str, float]]:
    """The calls that keep a value within the constant bounds, such as ("max", 0.0)."""
    ends = (("max", model.bounds.lower), ("min", model.bounds.upper))
    return [(call, float(end)) for call, end in ends if math.isfinite(end)]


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
