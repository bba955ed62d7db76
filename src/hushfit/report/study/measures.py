"""The paper's four measures, as the study's tables and figures head and format them."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.report.table import Cell, Table, score_headings
from hushfit.report.theme import panels
from hushfit.validation import Scores

MARKERS = "o^sDv"
GAPS = (
    "A dash marks a score that does not exist: the model has no finite value on some row, a "
    "measured value is zero (MAPE), or the measured values are all equal (R²)."
)


def score_table(
    title: str,
    target: Column,
    keys: Sequence[str],
    rows: Iterable[tuple[Sequence[Cell], Scores]],
    *,
    note: str = "",
    marked: Iterable[int] = (),
) -> Table:
    """Each row is its values for `keys`, and then its scores."""
    cells = [(*values, *astuple(scores)) for values, scores in rows]
    has_gaps = any(value != value for row in cells for value in row)
    return Table(
        title=title,
        headers=[*keys, *score_headings(target.unit)],
        rows=cells,
        note=f"{note} {GAPS}".strip() if has_gaps else note,
        marked=frozenset(marked),
    )


def defined_panels(figure: Figure, scores: Floats, **layout: Any) -> dict[int, Axes]:
    """A panel for RMSE, and for each other measure that has a value in `scores`, shape (..., 4)."""
    drawn = [k for k in range(4) if k == 1 or np.isfinite(scores[..., k]).any()]
    return dict(zip(drawn, panels(figure, len(drawn), columns=2, **layout), strict=True))
