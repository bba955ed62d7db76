"""The first specimens, before there is any measurement."""

from dataclasses import dataclass

import numpy as np

from hushfit.arrays import Floats
from hushfit.columns import Column, simplified
from hushfit.design.allowed import Allowed
from hushfit.design.batch import Batch, Suggestion, checked_count, fresh_names, shortage
from hushfit.design.limits import Limits, limited, split_levels, split_name, split_range
from hushfit.design.proposal import Recipe
from hushfit.design.space import Space
from hushfit.errors import HushfitError
from hushfit.limits import MAX_INPUTS, MIN_DISTINCT_ROWS
from hushfit.tables import is_number
from hushfit.tables.quantities import is_quantity

_GENERATED = 4_000
_EXCHANGES = 3
_SPECIMENS_AN_INPUT = 5
_FEWEST_BY_DEFAULT = 12


@dataclass(frozen=True, slots=True, kw_only=True)
class PlanRequest:
    limits: Limits
    """Each range, list of levels and fixed value names a column of the sheet."""
    count: int | None = None
    """By default, five for each input that varies, and at least twelve."""
    target: str | None = None
    """The header of the empty column; "Result" by default."""
    seed: int = 0


def first_plan(request: PlanRequest) -> Batch:
    """Specimens that fill the space, and each input's own range too, in random order."""
    target = Column(request.target or "Result")
    space, rng = _space(request.limits, target), np.random.default_rng(request.seed)
    usual = max(_SPECIMENS_AN_INPUT * int((space.upper > space.lower).sum()), _FEWEST_BY_DEFAULT)
    count = checked_count(request.count, usual)
    X = space.weighable(_GENERATED, np.empty((0, len(space.inputs))), rng)
    # A random order keeps a drift in the laboratory from passing for an input's effect.
    X = rng.permutation(X[_spread_out(X, space, min(count, len(X)), rng)])
    notices = [*space.notices, *shortage(len(X), count)]
    if len(X) < MIN_DISTINCT_ROWS:
        notices.append(f"A fit needs at least {MIN_DISTINCT_ROWS} specimens.")
    return Batch(
        target=target,
        suggestions=tuple(
            Suggestion(specimen=name, recipe=Recipe(space.inputs, tuple(values)))
            for name, values in zip(fresh_names(len(X)), X.tolist(), strict=True)
        ),
        notices=tuple(notices),
    )


def _space(limits: Limits, target: Column) -> Space:
    fixed = (split_name(word, "NAME=VALUE, such as thickness=15") for word in limits.fix)
    ranges = list(map(split_range, limits.ranges))
    inputs = (
        *(Column(name) for name, _ in ranges),
        *(_column(*split_levels(word)) for word in limits.levels),
        *(_column(name, [value]) for name, value in fixed),
    )
    if not (limits.ranges or limits.levels) or not all(all(ends) for _, ends in ranges):
        raise HushfitError(
            "Give a MODEL, or, to plan the first specimens, both ends of each input's range, "
            "such as --range 'Density (kg/m³)=600..1100'."
        )
    if len(inputs) > MAX_INPUTS:
        raise HushfitError(f"{len(inputs)} inputs are over the limit of {MAX_INPUTS}.")
    labels = ["Specimen", *(column.label for column in inputs), target.label]
    if len(set(map(simplified, labels))) < len(labels):
        raise HushfitError(f"The sheet's columns would be {labels}. Give each its own name.")
    return limited(Space(inputs=inputs, allowed=(Allowed(0, 0),) * len(inputs)), limits)


def _column(label: str, values: list[str]) -> Column:
    """A category, unless the values were meant as numbers."""
    are_numbers = any(map(is_number, values)) or all(map(is_quantity, values))
    return Column(label) if are_numbers else Column(label, tuple(dict.fromkeys(values)))


def _spread_out(X: Floats, space: Space, count: int, rng: np.random.Generator) -> list[int]:
    """Rows that crowd each other least, by the maximum projection criterion.

    Two rows that are close in even one input count as crowded, so the plan stays useful when
    only some of the inputs turn out to matter.
    """
    scaled = space.scaled(X)
    is_category = [bool(column.levels) for column in space.inputs]
    unavoidable = [1 / (len(allowed.levels) or count) for allowed in space.allowed]

    def crowding(row: int) -> Floats:
        gaps = abs(scaled - scaled[row])
        felt = (np.where(is_category, gaps > 0, gaps) + unavoidable).prod(axis=1) ** -2.0
        felt[row] = np.inf
        return felt

    chosen = rng.choice(len(X), count, replace=False).tolist()
    crowded = np.array([crowding(row) for row in chosen])
    for place in list(range(count)) * _EXCHANGES:
        crowded[place] = 0
        chosen[place] = int(crowded.sum(axis=0).argmin())
        crowded[place] = crowding(chosen[place])
    return chosen
