"""The rows of a table that are no specimens: means, deviations, totals and targets.

A row's name is one piece of evidence. The other is whether its numbers follow from those above.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from hushfit._core.arrays import Flags, Floats
from hushfit._core.columns import Column
from hushfit.limits import MIN_DISTINCT_ROWS
from hushfit.tables import vocabulary
from hushfit.tables.cells import is_word, plain
from hushfit.tables.layout import first_filled

SUMMARY = "a summary"
_GOAL = "a target, not a specimen"
_STATISTICS = (
    vocabulary.MEAN,
    vocabulary.TOTAL,
    vocabulary.DEVIATION,
    vocabulary.MAYBE_DEVIATION,
    vocabulary.OTHER_STATISTIC,
)
_DIGIT = re.compile(r"\d")
_ROWS_TO_TEST = 20
_FOOT_ROWS = 6

Statistic = Callable[[Floats], float]
CENTRES: tuple[Statistic, ...] = (np.mean, np.sum)
SPREADS: tuple[Statistic, ...] = (
    lambda x: x.std(ddof=1),
    np.std,
    lambda x: x.std(ddof=1) / np.sqrt(len(x)),
    lambda x: 100 * x.std(ddof=1) / x.mean(),
    lambda x: x.std(ddof=1) / x.mean(),
)
_OTHERS: tuple[Statistic, ...] = (np.min, np.max, np.median, np.ptp, len)


def find_summaries(cells: NDArray[np.object_], values: Floats) -> dict[int, str]:
    """Such rows by position, each with its reason. Both arrays have shape (rows, columns)."""
    values = values[:, 2 * np.isfinite(values).sum(axis=0) >= len(values)]
    names = _row_names(cells)
    counts = Counter(names)
    odd = _odd_names(counts)
    suspects: dict[str, list[int]] = {name: [] for name in counts if name in odd or _is_known(name)}
    for row, name in enumerate(names):
        if name in suspects:
            suspects[name].append(row)
    is_plain = np.array([name not in suspects for name in names])
    foot = 1 + max(np.flatnonzero(is_plain), default=-1)
    is_specimen = is_plain | np.array([counts[name] == 1 for name in names])
    found: dict[int, str] = {}
    for name, rows in suspects.items():
        is_known, is_lone = _is_known(name), len(rows) == 1
        at_foot = is_lone and rows[0] >= foot
        follows_one = all(found.get(row - 1) == SUMMARY for row in rows)
        tests = (_sums_up(values, row, is_specimen, is_known) for row in rows[:_ROWS_TO_TEST])
        if is_lone and (_is_goal(name) or (name in odd and vocabulary.GOAL.occur_in(name))):
            found[rows[0]] = _GOAL
        elif (
            # Where few names differ, "Average" is a level.
            (_is_telling(name) and (is_lone or 3 * len(counts) > len(names)))
            or (follows_one and (is_known or at_foot))
            # After specimens A to M, N is a specimen too.
            or (is_known and at_foot and (len(name) > 1 or not name.isascii()))
            or 2 * sum(tests) > len(rows[:_ROWS_TO_TEST])
        ):
            found |= dict.fromkeys(rows, SUMMARY)
        is_specimen[rows] = rows[0] not in found
    last = len(cells) - 1
    if last not in found and _is_unnamed_summary(cells[last], values, is_specimen):
        found[last] = "the sum or the mean of the rows above"
    return found


def _row_names(cells: NDArray[np.object_]) -> list[str]:
    """Each row's first cell; at the foot, any cell that alone says Mean or Total."""
    names = list(map(first_filled, cells))
    for row in range(len(cells))[-_FOOT_ROWS:]:
        stated = (cell for cell in cells[row] if _is_telling(cell) and " " not in cell)
        names[row] = next((it for it in stated if np.count_nonzero(cells == it) == 1), names[row])
    return names


def _odd_names(counts: Counter[str]) -> set[str]:
    """Names without a number stand out. Where that is the rule, the few that recur do."""
    bare = {name for name in counts if not _DIGIT.search(name) and is_word(name)}
    if len(bare) <= max(_FOOT_ROWS, len(counts) / 3) and 2 * len(bare) < len(counts):
        return bare
    most_are_lone = 3 * sum(count == 1 for count in counts.values()) >= counts.total()
    return {name for name in bare if counts[name] > 1 and most_are_lone}


def _is_known(name: str) -> bool:
    if name[-1].isdigit() and " " not in name:
        return False  # Nearly every name is recognised this cheaply.
    is_statistic = any(terms.name(_bare(name)) for terms in _STATISTICS)
    return is_statistic or _is_telling(name) or _is_goal(name)


def _is_telling(name: str) -> bool:
    """Such as "Mix A mean" or "Total"; but "Total replacement" and "Std" can be mixes."""
    return vocabulary.MEAN_AMONG_WORDS.occur_in(name) or vocabulary.TOTAL.name(_bare(name))


def _is_goal(name: str) -> bool:
    return vocabulary.GOAL.name(_bare(name))


def _bare(name: str) -> str:
    return Column(name).name.partition(" of ")[0]


def _sums_up(values: Floats, row: int, is_specimen: Flags, is_named: bool) -> bool:
    """Whether the row is a statistic of the specimens just above it, or of all above it."""
    (above,) = np.nonzero(is_specimen[:row])
    filled = np.flatnonzero(np.isfinite(values[row]))
    if len(above) < 2 or not filled.size:
        return False
    run = np.split(above, np.flatnonzero(np.diff(above) > 1) + 1)[-1]
    statistics = (*CENTRES, *SPREADS, *(_OTHERS if is_named else ()))
    for block in (values[run], values[above]):
        # Settings that the rows share may be repeated beside any statistic.
        varying = [at for at in filled if not np.all(block[:, at] == values[row, at])]
        pairs = [(values[row, at], block[:, at]) for at in varying or filled[-1:]]
        if any(all(equals(x, own, stat) for x, own in pairs) for stat in statistics):
            return True
    return False


@np.errstate(all="ignore")
def equals(stated: float, values: Floats, statistic: Statistic) -> bool:
    """Whether a number is that statistic of the values, to the digits that it shows."""
    values = values[np.isfinite(values)]
    if len(values) < 2:
        return False
    exact = float(statistic(values))
    rounding = min(0.501 * 0.1 ** _decimals(stated), 0.05 * abs(exact) + 0.005)
    return abs(stated - exact) <= rounding + 1e-9 * abs(exact)


def _decimals(value: float) -> int:
    return len(plain(value).partition(".")[2])


@np.errstate(over="ignore", invalid="ignore")
def _is_unnamed_summary(cells: Sequence[str], values: Floats, is_specimen: Flags) -> bool:
    """Whether the last row is the sum of those above, or is their mean and not a specimen."""
    filled = np.isfinite(values[-1])
    if filled.sum() < 2 or len(values) < MIN_DISTINCT_ROWS:
        return False
    last = values[-1, filled]
    above = np.ma.masked_invalid(values[:-1][is_specimen[:-1]][:, filled])
    if np.ma.allclose(last, above.sum(axis=0), rtol=0.001, atol=0):
        return True
    if not np.ma.allclose(last, above.mean(axis=0), rtol=0.02, atol=0.5 * 0.1**6):
        return False
    # The centre point of a design is the mean of the rest too, but has a name and no more digits.
    columns = [(x, own.compressed()) for x, own in zip(last, above.T, strict=True)]
    has_more_digits = any(
        _decimals(x) and np.array_equal(own.round(_decimals(x) - 1), own) for x, own in columns
    )
    is_exact = all(equals(x, own, np.mean) for x, own in columns)
    return not cells[0] or (is_exact and has_more_digits)
