"""How much a column looks like a result, in natural logarithms of the odds.

Inputs are set: they have few levels and round values, and stand to the left. Results are
measured: they seldom repeat, and they follow from the inputs.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from hushfit._core.arrays import Floats, deviations, sample_rows
from hushfit._core.columns import Column
from hushfit._core.units import is_unit
from hushfit.limits import MIN_DISTINCT_ROWS
from hushfit.tables import vocabulary
from hushfit.tables.cells import folded
from hushfit.tables.kinds import Kind
from hushfit.tables.table import Field

SURE = 100.0
_SAMPLE_ROWS = 300
_PRIOR = -2.0
_NAMED = 4.5
_RESULT_UNIT = re.compile(
    r"[MG]Pa|N/mm[2²]|k?N(?:/\w+)?|k?J/\w+|W/\(?m.?K\)?|m?S/c?m|dB.*|H[VBR].*|Shore.*|m?Pa.?s|ksi"
)
_SETTING_UNIT = re.compile(
    r"[°º]?[CFK]|h|min|d|days?|rpm|phr|bar|(?:wt|vol|mol|gew|ma)\W*%|m?M|mol/l|eq\w*", re.IGNORECASE
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    by_name: float
    by_levels: float
    following: float
    """From 0 to 1: how surely and closely it follows from the inputs."""
    total: float

    @property
    def looks_set(self) -> bool:
        return self.by_levels <= -3 and self.following < 0.3

    @property
    def looks_measured(self) -> bool:
        return self.following > 0.3 or self.total > 0


def weigh(fields: Sequence[Field], settled: Mapping[str, bool]) -> list[Evidence]:
    """For each column in order. `settled` says of some, by label, whether they are results."""
    rows = sample_rows(len(fields[0].cells), _SAMPLE_ROWS)
    fields = [field.take(rows) for field in fields]
    names, levels = list(map(_by_name, fields)), list(map(_by_levels, fields))
    columns = list(map(_as_numbers, fields))
    design = [_by_design(*pair) for pair in zip(fields, levels, strict=True)]
    last = max(at for at, field in enumerate(fields) if field.kind is not Kind.TEXT)
    # Whatever is set for a recipe follows from the recipe's name.
    may_name_recipes = [it.shape[1] >= max(6, len(rows) / 6) for it in columns]
    found: list[Evidence] = []
    for at, field in enumerate(fields):
        left = [k for k in range(at) if found[k].total < 0]
        right = [k for k in range(at + 1, len(fields)) if levels[k] <= -3 and names[k] <= 0]
        left = [k for k in left if not may_name_recipes[k]] or left
        causes = left + (right if 2 * len(right) >= len(fields) - at else [])
        following, is_tied = _following(columns[at], [columns[k] for k in causes])
        # Among records that nobody planned, one input may well follow from the others.
        trust = _trust([design[k] for k in causes], [found[k].following for k in left])
        # Nor does a measurement fall on a few balanced levels, whatever it follows from.
        by_following = -2.0 if is_tied else trust * (6 * following * (levels[at] > -6) - 1)
        if following == 1 and not is_tied and len(causes) > 1 and levels[at] >= 0:
            by_following = max(by_following, -_PRIOR)  # So close a fit is worth a question.
        if found and found[-1].total > 1 and names[at - 1] > 2 and levels[at] > -3:
            by_following = max(by_following, 5 * _following(columns[at], [columns[at - 1]])[0] - 1)
        is_odd_one = levels[at] >= 0 and bool(causes) and all(levels[k] < 0 for k in causes)
        has_gaps = levels[at] >= 0 and field.missing.sum() > max(1, 0.1 * len(rows))
        # The last numbers are the usual result, unless they follow from nothing and have a rival.
        is_usual = at == last and (following > 0.3 or max(names[:at], default=0) < _NAMED)
        total = (
            names[at] + levels[at] + by_following + _by_likeness(field, [fields[k] for k in left])
        )
        total += _PRIOR * (not is_usual) + 1.0 * is_odd_one + 1.5 * has_gaps
        if field.label in settled:
            total = SURE if settled[field.label] else -SURE
        found.append(
            Evidence(by_name=names[at], by_levels=levels[at], following=following, total=total)
        )
    return found


def is_needed(field: Field, fields: Sequence[Field]) -> bool:
    """Whether the last numbers follow from this column, and not from the others without it."""
    rows = sample_rows(len(field.cells), _SAMPLE_ROWS)
    others = [it for it in fields if it.kind in (Kind.NUMBER, Kind.TEXT)]
    while others and others[-1].kind is Kind.TEXT:
        others.pop()
    own, *causes = (_as_numbers(it.take(rows)) for it in (field, *others))
    if not causes:
        return False
    last = causes.pop()
    return _following(last, [*causes, own])[0] > _following(last, causes)[0] + 0.5


def is_named_as_result(field: Field) -> bool:
    return _by_name(field) >= 2


def is_named_as_setting(field: Field) -> bool:
    return _by_name(field) <= -2


def _by_name(field: Field) -> float:
    column = Column(field.label)
    heading = 6.0 * vocabulary.RESULTS_HEADING.occur_in(field.heading)
    heading -= 6.0 * vocabulary.INPUTS_HEADING.occur_in(field.heading)
    if field.kind is Kind.TEXT:
        is_outcome = vocabulary.OUTCOME.occur_in(column.name)
        is_outcome |= any(map(vocabulary.OUTCOME_LEVEL.occur_in, set(field.cells)))
        return heading + (5.0 if is_outcome else -2.0 * vocabulary.SETTING.occur_in(column.name))
    unit = 2.0 * bool(_RESULT_UNIT.fullmatch(column.unit))
    if vocabulary.RESULT.occur_in(column.name) or vocabulary.RESULT.occur_in(field.heading):
        return heading + _NAMED + unit
    unit -= 1.0 * bool(_SETTING_UNIT.fullmatch(column.unit))
    is_setting = vocabulary.SETTING.occur_in(column.name)
    return heading + unit + 1.5 * vocabulary.PROPERTY.occur_in(column.name) - 2.5 * is_setting


def _by_likeness(field: Field, inputs: Sequence[Field]) -> float:
    """Inputs come in families: x1 and x2, coarse and fine aggregate, all in percent or in none."""
    own, others = (
        Column(field.label),
        [Column(it.label) for it in inputs if it.kind is not Kind.TEXT],
    )
    is_kin = any(_ends(own) & _ends(other) for other in others)
    units = {other.unit for other in others}
    by_unit = -1.0 if own.unit in units else 1.0 if units == {""} and len(others) > 2 else 0.0
    return -2.5 * is_kin + by_unit * bool(own.unit)


def _ends(column: Column) -> set[tuple[int, str]]:
    """The first and the last word of its name."""
    words = [it for it in vocabulary.words(column.name) if it.isalpha() and not is_unit(it)]
    return {(0, words[0]), (-1, words[-1])} if words else set()


def _by_design(field: Field, by_levels: float) -> float:
    """From 0 to 1: how surely its values were chosen, as a few levels or to fill a range evenly."""
    values = np.sort(field.values[np.isfinite(field.values)])
    if by_levels < 0 or field.kind is Kind.TEXT or len(values) < 2 or not np.ptp(values):
        return 1.0
    unevenness = np.abs(
        (values - values[0]) / np.ptp(values) - np.linspace(0, 1, len(values))
    ).max()
    # Kolmogorov's statistic is below 1 for three in four uniform samples.
    return float(np.interp(unevenness * np.sqrt(len(values)), [1.0, 1.5], [0.9, 0.15]))


def _trust(by_design: Sequence[float], following: Sequence[float]) -> float:
    if not by_design:
        return 0.0
    # One column alone cannot show that it varies independently.
    is_lone = len(by_design) == 1 and by_design[0] < 1
    planned = float(np.exp(np.mean(np.log(by_design)))) * (0.4 if is_lone else 1)
    return planned * (1 - 0.75 * max(following, default=0))


def _by_levels(field: Field) -> float:
    """Zero for values that seldom repeat, and down to -6 for a factor of a designed experiment."""
    if field.kind is Kind.TEXT:
        counts = np.unique(list(map(folded, field.cells[~field.missing])), return_counts=True)[1]
        return -3.0 * (np.ptp(counts) == 0)
    values = field.values[np.isfinite(field.values)]
    levels, counts = np.unique(values, return_counts=True)
    if len(values) < MIN_DISTINCT_ROWS or len(levels) < 2:
        return -3.0 * (len(values) > 0)
    is_round = bool(np.all(levels % 5 == 0))
    if 2 * len(levels) > len(values):
        return -1.5 * is_round
    is_balanced = counts.min() > 1 and counts.max() <= 1.5 * counts.min()
    # A coarse measurement repeats too, but fills the steps between its ends.
    is_sparse = np.ptp(levels) > 3 * len(levels) * _resolution(values)
    is_few = len(levels) <= min(7, len(values) / 2.5)
    return -(3.0 if is_few else 2.0 * is_sparse) - 2.0 * is_balanced - 1.0 * is_round


def _resolution(values: Floats) -> float:
    """The last decimal place that most of the values use."""
    is_enough = (np.isclose(values, values.round(k), 0, 1e-9).mean() > 0.6 for k in range(6))
    return next((0.1**places for places, enough in enumerate(is_enough) if enough), 1e-6)


def _as_numbers(field: Field) -> Floats:
    """Shape (rows, columns): the values, or an indicator for each level. NaN marks a gap."""
    if field.kind is not Kind.TEXT:
        return np.clip(field.values, -1e100, 1e100)[:, None]
    cells = np.array(list(map(folded, field.cells)))
    indicators = cells[:, None] == np.unique(cells[~field.missing])[: _SAMPLE_ROWS // 10]
    return np.where(field.missing[:, None], np.nan, indicators)


def _following(column: Floats, causes: Sequence[Floats]) -> tuple[float, bool]:
    """How well a regression on the causes gives the column, and whether it is only a tie.

    A tie is a share that makes up the rest, or a quantity worked out from others.
    """
    known = np.isfinite(column[:, 0])
    if not causes or known.sum() < MIN_DISTINCT_ROWS or not np.ptp(column[known], axis=0).any():
        return 0.0, False
    X = np.hstack(causes)[known]
    gaps = np.isnan(X)
    X = np.where(gaps, np.ma.filled(np.ma.masked_invalid(X).mean(axis=0), 0), X)
    X, Y = _without_replicates(np.hstack([X, gaps[:, gaps.any(axis=0)]]), column[known])
    linear = _standardised(X)
    trials = [(linear, y) for y in Y.T]
    width = X.shape[1]
    if width * (width + 3) <= len(X):
        pairs = combinations_with_replacement(linear.T, 2)
        curved = np.column_stack([linear, *(a * b for a, b in pairs)])
        trials += [(curved, y) for y in Y.T]
    is_tied = False
    if Y.shape[1] == 1:
        y = Y[:, 0]
        weights, r2 = _regress(X, y)[:2]
        rests = weights * X.std(axis=0) < 0.1 * y.std()
        is_tied = r2 > 0.99999 or (r2 > 0.98 and bool(rests.all()) and _are_alike(weights, X, y))
        if y.min() > 0 and (positive := X.min(axis=0) > 0).any():
            powers, r2 = _regress(np.log(X[:, positive]), np.log(y))[:2]
            is_tied |= r2 > 0.998 and bool(np.allclose(powers, powers.round(), atol=0.02))
            trials.append((np.log(X[:, positive]), np.log(y)))
    return max(_credit(*trial) for trial in trials), is_tied


def _without_replicates(X: Floats, Y: Floats) -> tuple[Floats, Floats]:
    """Each recipe once, with its mean: replicates share their luck, and are no further evidence."""
    recipes, which, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    if len(recipes) < X.shape[1] + 4:
        return X, Y
    return recipes, np.column_stack([np.bincount(which.ravel(), y) / counts for y in Y.T])


def _are_alike(weights: Floats, X: Floats, y: Floats) -> bool:
    """Whether the column loses about as much as each cause that matters gains."""
    matter = weights[np.abs(weights) * X.std(axis=0) > 0.1 * y.std()]
    return bool(matter.size and np.all((matter < -0.3) & (matter > -3.5)))


def _standardised(X: Floats) -> Floats:
    return (X - X.mean(axis=0)) / deviations(X, if_constant=np.inf)


def _regress(X: Floats, y: Floats) -> tuple[Floats, float, int]:
    """The weights, R² and the rank."""
    centred = y - y.mean()
    weights, _, rank, _ = np.linalg.lstsq(_standardised(X), centred, rcond=1e-8)
    residuals = centred - _standardised(X) @ weights
    r2 = 1 - residuals @ residuals / (centred @ centred) if centred.any() else 0.0
    return weights / deviations(X, if_constant=np.inf), float(r2), int(rank)


def _credit(X: Floats, y: Floats) -> float:
    """Adjusted R², from 0 at 0.3 to 1 at 0.9, and less where chance could give as much."""
    _, r2, rank = _regress(X, y)
    free = len(y) - rank - 1
    if free < 3 or not rank:
        return 0.0
    adjusted = 1 - (1 - r2) * (len(y) - 1) / free
    # Fisher's z over its standard error.
    z = np.log(max(r2 / rank / (max(1 - r2, 1e-12) / free), 1)) / np.sqrt(2 / rank + 2 / free)
    return float(np.clip((adjusted - 0.3) / 0.6, 0, 1) * np.clip((z - 1.5) / 1.5, 0, 1))
