"""The calculator's curves and map as SVG geometry. A figure is too slow to follow a slider.

Every position is a percentage of the plot, from its left or from its top.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from contourpy import contour_generator
from matplotlib.ticker import MaxNLocator

from hushfit._core.arrays import Flags, Floats
from hushfit.design.slices import Effect
from hushfit.report.table import number, spec_near


@dataclass(frozen=True, slots=True)
class Axis:
    """`low` is at 0 and `high` at 100, so an upright axis has them the other way round."""

    low: float
    high: float

    def __call__(self, values: Floats | float) -> Floats:
        return np.round(100 * np.subtract(values, self.low) / (self.high - self.low), 1) + 0.0

    def holds(self, value: float) -> bool:
        return min(self.low, self.high) <= value <= max(self.low, self.high)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        low, high = sorted((self.low, self.high))
        values = filter(self.holds, round_steps(low, high, most))
        return [(float(self(value)), _label(value)) for value in values]


@dataclass(frozen=True, slots=True, kw_only=True)
class Curve:
    line: str
    band: str
    gaps: list[tuple[float, float]]
    """The start and the width of each stretch that gets no number."""


@dataclass(frozen=True, slots=True)
class Band:
    """The part of the map between two round results."""

    lower: str
    upper: str
    outline: str


def round_steps(low: float, high: float, most: int) -> list[float]:
    """Evenly spaced round numbers that enclose the range, with about `most` steps at most."""
    return list(map(float, MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)))


def enclosing(span: tuple[float, float], arrays: Iterable[Floats]) -> tuple[float, float]:
    """The span, widened to hold these values too. Starting from it keeps a scale steady."""
    values = np.concatenate([span, *map(np.ravel, arrays)])
    values = values[np.isfinite(values)]
    low, high = float(values.min()), float(values.max())
    margin = 1e-6 * abs(high) or 1.0
    return (low, high) if high - low > 1e-9 * abs(high) else (low - margin, high + margin)


def curve(effect: Effect, result: Axis) -> Curve:
    x = np.linspace(0, 100, len(effect.values)).round(1)
    return trace(x, *result(np.array([effect.predicted, effect.upper, effect.lower])))


def trace(x: Floats, y: Floats, top: Floats, bottom: Floats) -> Curve:
    known = np.isfinite(y)
    lines = (np.column_stack([x[run], y[run]]) for run in _runs(known))
    bands = (
        np.column_stack([np.append(x[run], x[run][::-1]), np.append(top[run], bottom[run][::-1])])
        for run in _runs(np.isfinite(top - bottom))
    )
    edges = [(x[max(run.start - 1, 0)], x[min(run.stop, len(x) - 1)]) for run in _runs(~known)]
    return Curve(
        line=_path(lines),
        band=_path(bands),
        gaps=[(start, round(end - start, 1)) for start, end in edges],
    )


def bands(surface: Floats, steps: Sequence[float]) -> list[Band]:
    """Filled contours of a grid whose first row is at the bottom. NaN is left bare."""
    rows, columns = surface.shape
    contours = contour_generator(
        np.linspace(0, 100, columns), np.linspace(100, 0, rows), surface, fill_type="OuterOffset"
    )
    found = []
    for lower, upper in pairwise(steps):
        # A band leaves out its lower edge, which the first one must not.
        shapes, offsets = contours.filled(-np.inf if lower == steps[0] else lower, upper)[:2]
        rings = (
            ring.round(1)
            for shape, ends in zip(shapes, offsets, strict=True)
            for ring in np.split(np.asarray(shape), np.asarray(ends)[1:-1])
        )
        found.append(Band(_label(lower), _label(upper), _path(rings)))
    return found


def digits_earned(lower: float, upper: float) -> str:
    """A format that shows two digits of the interval's half-width, as `hushfit predict` does."""
    half_width = (upper - lower) / 2
    return spec_near(10 * half_width) if half_width > 1e-4 else ".6g"


def _label(value: float) -> str:
    return re.sub(r"e\+?(−?)0?", r"e\1", number(value, ".6g"))


def _runs(flags: Flags) -> list[slice]:
    edges = np.flatnonzero(np.diff(np.concatenate([[False], flags, [False]]))).tolist()
    return list(map(slice, edges[::2], edges[1::2]))


def _path(strokes: Iterable[Floats]) -> str:
    return "".join("M" + " ".join(map(str, points.ravel().tolist())) for points in strokes)
