"""What the empty cells of an input mean: none of it, the same as above, or not recorded."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from hushfit._core.arrays import Flags
from hushfit.errors import Parameter, TableError
from hushfit.tables.cells import is_blank
from hushfit.tables.description import Blank
from hushfit.tables.kinds import Kind
from hushfit.tables.table import Field


def guess_blank(field: Field, others: Sequence[Field]) -> Blank:
    """The columns hold the measured rows. Only the layout counts, and never the results."""
    blank = _blanks(field)
    if not blank.any() or blank.all() or _completes_a_mixture(field, others):
        return "zero" if 0 < blank.mean() < 1 else "missing"
    if blank.sum() <= max(2, 0.1 * len(blank)):
        return "missing"
    may_be_zero, may_be_above = _may_be_zero(field, blank), _heads_runs(field, blank)
    if may_be_zero and not may_be_above and _is_a_level(field, blank, others):
        return "zero"
    if may_be_above and not may_be_zero:
        return "above"
    if not may_be_zero and not 0.3 < blank.mean() <= 0.5:
        return "missing"
    raise TableError(
        field.place(int(blank.argmax())),
        f" is empty, as are {blank.sum() - 1:,} more of its cells. If that means none, give ",
        Parameter("blank", "zero"),
        "; if it means the same as above, ",
        Parameter("blank", "above"),
        "; if the values are unknown, ",
        Parameter("blank", "missing"),
        ", which leaves those rows out.",
    )


def _blanks(field: Field) -> Flags:
    blank = field.missing.copy()
    blank[blank] = list(map(is_blank, field.cells[blank]))
    return blank


def _completes_a_mixture(field: Field, others: Sequence[Field]) -> bool:
    """Whether it and some columns beside it add up to 100, or to 1, with blanks as zeros."""
    fields = [it for it in others if it.kind is Kind.NUMBER]
    if field not in fields:
        return False
    shares = np.nan_to_num(np.column_stack([it.values for it in fields])[:1000])
    totals, at = np.cumsum(np.pad(shares, ((0, 0), (1, 0))), axis=1), fields.index(field)
    sums = totals[:, None, at + 1 :] - totals[:, : at + 1, None]
    return any(np.isclose(sums, whole, rtol=0.005).all(axis=0).any() for whole in (1, 100))


def _may_be_zero(field: Field, blank: Flags) -> bool:
    """Whether zero is never written, and would be a natural step below the other values."""
    levels = np.unique(field.values[np.isfinite(field.values)])
    if field.kind is not Kind.NUMBER or not levels.size or levels[0] <= 0 or (~blank).sum() < 2:
        return False
    return len(levels) == 1 or bool(levels[0] <= 1.1 * np.ptp(levels))


def _heads_runs(field: Field, blank: Flags) -> bool:
    """Whether each value is written only where it changes."""
    (heads,) = np.nonzero(~blank)
    runs = np.diff(heads, append=len(blank))
    if blank[0] or np.mean(runs > 1) < 0.7:
        return False
    changes = field.cells[heads[1:]] != field.cells[heads[:-1]]
    return bool(np.all(changes | (runs[:-1] > 1)) and (field.kind is Kind.NUMBER or changes.any()))


def _is_a_level(field: Field, blank: Flags, others: Sequence[Field]) -> bool:
    """Whether the blanks, like each level, meet all the other settings equally often.

    Values that were merely not recorded leave holes in such a design.
    """
    whole = [it.cells for it in others if it is not field and not it.missing.any()]
    settings = list(zip(*whole, strict=True))
    cells = np.where(blank, "", field.cells)
    counts = Counter(zip(cells, settings, strict=False))
    is_crossed = len(counts) == len(set(cells)) * len(set(settings)) and len(set(settings)) > 1
    return is_crossed and len({(cell, n) for (cell, _), n in counts.items()}) == len(set(cells))
