"""Telling results from inputs: each column's own evidence, weighed with that of its neighbours."""

from collections.abc import Mapping, Sequence

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.errors import Parameter, Parts, TableError
from hushfit.limits import MIN_DISTINCT_ROWS
from hushfit.tables.cells import complaint
from hushfit.tables.guessing.bookkeeping import is_constant
from hushfit.tables.guessing.evidence import Evidence, is_named_as_result
from hushfit.tables.kinds import UNLABELLED, Kind
from hushfit.tables.table import Field

# A column is an input before the results, a result, or an input after one, which is rare.
_INPUT_AFTER_RESULT = -6.0
_STEPS = np.array(
    [[0, 0, -np.inf], [-np.inf, 0, _INPUT_AFTER_RESULT], [-np.inf, 0, 0]], dtype=np.float64
)
# Within these log odds of even, the user is asked.
_DOUBT = 1.0


def find_results(
    fields: Sequence[Field],
    evidence: Sequence[Evidence],
    settled: Mapping[str, bool],
    *,
    asks: bool,
) -> list[Field]:
    """The results in order, those in words among them. It `asks` where the evidence is mixed."""
    odds = np.array([it.total for it in evidence])
    numeric = np.array([field.kind is not Kind.TEXT for field in fields])
    odds[numeric] = _with_neighbours(odds[numeric])
    # Words cannot be fitted, so they do not show where the results begin.
    odds[~numeric] += np.where(np.cumsum((odds > 0) & numeric) > 0, 1.0, -2.0)[~numeric]
    if odds.min() > 0 and len(fields) > 1 and fields[0].label not in settled:
        odds[0] = -np.inf  # Something must explain the rest.
    results = [field for field, own in zip(fields, odds, strict=True) if own > 0]
    doubtful = [field for field, own in zip(fields, odds, strict=True) if abs(own) < _DOUBT]
    if doubtful and asks:
        raise _question(fields, results, doubtful)
    return results


def _with_neighbours(odds: Floats) -> Floats:
    """By how much the likeliest layout with each column as a result beats the likeliest without."""
    own = np.outer(odds, [0, 1, 0])
    forward, backward = np.empty_like(own), np.empty_like(own)
    before, after = np.array([0, -np.inf, -np.inf]), np.array([-np.inf, 0, 0])
    for at in range(len(own)):
        before = forward[at] = (before[:, None] + _STEPS).max(axis=0) + own[at]
        backward[-1 - at] = after
        after = (_STEPS + own[-1 - at] + after).max(axis=1)
    best = forward + backward
    return best[:, 1] - best[:, [0, 2]].max(axis=1)


def _question(
    fields: Sequence[Field], results: Sequence[Field], doubtful: Sequence[Field]
) -> TableError:
    def listed(which: Sequence[Field]) -> str:
        return ",".join(field.label for field in fields if field in which)

    inputs = [field for field in fields if field not in (*results, *doubtful)]
    names, file = " and ".join(repr(field.label) for field in doubtful), doubtful[0].files[0]
    if not any(field.kind is Kind.NUMBER for field in results if field not in doubtful):
        return TableError(
            f"In {file}, the result could be {names}. Name it with ", Parameter("target"), "."
        )
    it = "each" if doubtful[1:] else "it"
    return TableError(
        f"In {file}, {names} could be set, or be measured as a result. If you choose {it}, give ",
        Parameter("inputs", listed([*inputs, *doubtful])),
        f". If {it} is a result, give ",
        Parameter("inputs", listed(inputs)) if inputs else Parameter("ignore", listed(doubtful)),
        ".",
    )


def refuse_to_slide(last: Field, found: Sequence[Evidence], beyond: Sequence[Field]) -> None:
    """Stop if the results that were `found` may be inputs, and the true one stands `beyond`."""
    if any(it.looks_measured for it in found):
        return
    for field in reversed(beyond):
        is_scant = field.kind is Kind.EMPTY or (field.kind is Kind.NUMBER and field.missing.any())
        has_digits = any(map(str.isdigit, "".join(field.cells[:20])))
        is_likely = is_scant or (field.kind is Kind.NAME and has_digits) or found[-1].looks_set
        is_labelled = not field.label.startswith(UNLABELLED) and field.kind is not Kind.NOTE
        if is_labelled and (is_likely or is_named_as_result(field)):
            raise TableError(
                f"In {field.files[0]}, {field.label!r} seems to be the result, but ",
                *_why_not_fitted(field),
                f" To fit {last.label!r}, give it as ",
                Parameter("target"),
                ".",
            )


def _why_not_fitted(field: Field) -> Parts:
    filled = np.flatnonzero(~field.missing)
    to_use_it = ("Name it with ", Parameter("target"), " to use it.")
    if field.aside:
        return f"it is {field.aside}. ", *to_use_it
    if not filled.size:
        return ("it is empty. Enter the measurements.",)
    if np.isnan(field.values[filled]).any():
        row = filled[np.isnan(field.values[filled]).argmax()]
        return "it cannot be read. ", field.place(row), ": ", *complaint(field.cells[row])
    if filled.size < MIN_DISTINCT_ROWS:
        return (f"it has {filled.size} values, and a fit needs {MIN_DISTINCT_ROWS}.",)
    if is_constant(field):
        return (f"it is constant: {field.cells[filled[0]]} in every row.",)
    return f"it is taken for {field.kind.value}. ", *to_use_it
