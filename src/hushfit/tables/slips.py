"""Values that would stretch a model's range by a power of ten: slipped decimals, other units."""

from collections.abc import Iterator

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.errors import Parameter, Parts, TableError
from hushfit.tables.table import Field

_FEWEST_TO_JUDGE_BY = 6
# Two batches this many times apart, with nothing between them, are in different units.
_OTHER_UNITS = 8


@np.errstate(over="ignore")
def refuse_other_units(field: Field, batches: Integers) -> None:
    sizes = np.abs(field.values)
    for batch in np.unique(batches)[1:]:
        (rows,), earlier = np.nonzero((batches == batch) & (sizes > 0)), sizes[batches < batch]
        if not rows.size or np.count_nonzero(earlier > 0) < 2:
            continue
        least, most = earlier[earlier > 0].min(), np.nanmax(earlier)
        # Between zero and the lowest level is a fair place to try, unless all there are fractions.
        may_be_tried = np.any(earlier == 0) and sizes[rows].max() > 1
        is_below = _OTHER_UNITS * sizes[rows].max() <= 1.5 * least and not may_be_tried
        is_apart = is_below or 1.5 * sizes[rows].min() >= _OTHER_UNITS * most
        if is_apart:
            raise TableError(
                field.place(rows[0]),
                f" has {field.cells[rows[0]]}, but the tables before it have "
                f"{np.nanmin(earlier):g} to {most:g}. Units are not converted: give this batch in "
                "the same unit. ",
                *how_to_confirm(field.label),
            )


@np.errstate(over="ignore", invalid="ignore")
def refuse_slips(field: Field) -> None:
    for row, meant, rest in _slips(field.values):
        raise TableError(
            field.place(row),
            f": {field.cells[row]} is far from the other values, {rest.min():g} to {rest.max():g}"
            f". Is it {meant:g}? Correct it. ",
            *how_to_confirm(field.label),
        )


def how_to_confirm(label: str) -> Parts:
    return "If it is right as it stands, give ", Parameter("confirm", label), "."


def _slips(values: Floats) -> Iterator[tuple[int, float, Floats]]:
    """One or two values far beyond the rest, which another decimal point would bring back."""
    (rows,) = np.nonzero(np.isfinite(values))
    order = rows[np.argsort(np.abs(values[rows]))]
    for count in (1, 2):
        for odd, others in ((order[-count:], order[:-count]), (order[:count], order[count:])):
            rest = values[others]
            if len(rest) < _FEWEST_TO_JUDGE_BY * count or not _stand_apart(values[odd], rest):
                continue
            meant = values[odd, None] * 10.0 ** np.r_[-3:0, 1:4]
            margin = 0.15 * np.ptp(rest) + 0.05 * np.abs(rest).min()
            fits = (meant >= rest.min() - margin) & (meant <= rest.max() + margin)
            if fits.any(axis=1).all():
                nearest = np.abs(meant[0] - np.median(rest)).argmin()
                yield int(odd[0]), float(meant[0, nearest]), rest


def _stand_apart(odd: Floats, rest: Floats) -> bool:
    odd, levels = np.abs(odd), np.unique(np.abs(rest))
    if odd.min() == 0 or len(levels) < 2:
        return False
    if odd.max() < levels[0]:
        return bool(4 * odd.max() < levels[0] and levels[0] - odd.max() > 0.5 * np.ptp(levels))
    # Values that thin out toward the top, as 1, 10 and 100 do, may well go on to 1000.
    is_even = levels[-1] - np.median(levels) <= 3 * (np.median(levels) - levels[0])
    return bool(is_even and odd.min() > 4 * levels[-1])
