"""The tables and sentences on what is sure about a formula."""

import math
import re

from hushfit._core.wording import listed
from hushfit.explain.certainty import Certainty
from hushfit.explain.constants import CONFIDENCE, Estimate
from hushfit.fitting import FitResult
from hushfit.report.table import NO_NUMBER, Cell, Table, number

_MOST_DIGITS = 10
_USUALLY = 0.75
_SELECTED = (
    "The terms were chosen because they fit these rows, so the intervals are too narrow and weak "
    "terms look stronger than they are. Trust a constant only as far as its term recurs."
)


def constant_table(result: FitResult, *, exact: bool = False) -> Table:
    """Each number is rounded to suit its standard error, unless the table is to be `exact`."""
    constants, grouped = result.certainty.constants, result.dataset.groups is not None
    # The terms tell nothing where the constants all stand in one, or their names are the user's.
    by_equation = result.found or result.formula.link == "exp" or len(result.formula.terms) == 1

    def cells(it: Estimate) -> list[Cell]:
        numbers = [it.value, it.se, it.lower, it.upper]
        shown = [x if exact else _rounded(x, it) for x in numbers]
        return [it.name, *([] if by_equation else [it.term]), *shown]

    notes = [
        f"From the measured rows, with {constants.degrees_of_freedom:,} degrees of freedom, "
        "taking the form as right and the errors as independent and equal in size.",
        "Rows of one group share errors, which makes the intervals too narrow." * grouped,
        _SELECTED * result.settings.chooses_terms,
    ]
    ends = [f"{end} {CONFIDENCE:.0%}" for end in ("Lower", "Upper")]
    return Table(
        title=f"Constants of {result.certainty.equation}" if by_equation else "Constants",
        headers=[
            "Constant",
            *([] if by_equation else ["In the term"]),
            "Value",
            "Standard error",
            *ends,
        ],
        rows=[cells(estimate) for estimate in constants.estimates],
        note=" ".join(filter(None, notes)),
    )


def recurrence_table(certainty: Certainty) -> Table:
    found = [(f"The term {text}", count) for text, count in certainty.terms.items()]
    found += [
        (f"With {it.column.name}, the result {it.direction}", it.agreeing)
        for it in certainty.curves
    ]
    return Table(
        title="What recurs when specimens are left out",
        headers=["Finding", f"Refits, of {certainty.refits}"],
        rows=found,
        note=(
            "Each refit lacks one fold. They share most of their rows, so agreement among them is "
            "the least to ask of a finding. A term can change while the direction stays, since "
            "other shapes draw nearly the same curve."
        ),
    )


def recurrence_sentence(certainty: Certainty) -> str:
    """Empty for a formula with no input."""
    least = _USUALLY * certainty.refits
    unsure = [it.column.name for it in certainty.curves if it.agreeing < least]
    sure_terms = sum(count >= least for count in certainty.terms.values())
    if not certainty.curves:
        return ""
    sentence = (
        f"The effect of {listed(unsure)} changes direction or vanishes in refits: it is not sure."
        if unsure
        else "The direction of each input's effect holds in most refits."
    )
    if sure_terms == len(certainty.terms):
        return sentence + " The terms recur too." * bool(sure_terms)
    return (
        f"{sentence} Terms that recur in {_USUALLY:.0%} of the refits or more: {sure_terms} of "
        f"{len(certainty.terms)}, so read the form as one of several that fit."
    )


def _rounded(value: float, estimate: Estimate) -> str:
    """To the place of the standard error's second digit."""
    if not math.isfinite(value):
        return NO_NUMBER
    if not estimate.se > 0 or not value:
        return number(value, ".6g")
    digits = 2 + math.floor(math.log10(abs(value))) - math.floor(math.log10(estimate.se))
    digits = min(max(digits, 1), _MOST_DIGITS)
    text = format(value, f"#.{digits}g")
    if "e" in text and 1 <= abs(value) < 1e6:
        text = f"{float(text):.0f}"
    return re.sub(r"\.?e\+?(-?)0?", r"e\1", text).removesuffix(".").replace("-", "−")
