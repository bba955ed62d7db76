"""Where a quadratic surface is level, and its shape there: the canonical analysis."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.explain.regression.least_squares import Regression

# A direction that bends less than this share of the sharpest one is a ridge.
_FLAT = 0.05


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class StationaryPoint:
    """Inputs without a square stay at their centre, and a category is averaged over its levels."""

    free: tuple[int, ...]
    """The positions of the inputs that were free to move."""
    recipe: Floats
    coded: Floats
    value: float
    eigenvalues: Floats
    """The curvature along each principal axis, in coded units, from the highest."""
    inside: bool
    """Whether it lies in the region that the runs cover."""

    @property
    def nature(self) -> Literal["maximum", "minimum", "saddle"]:
        if self.eigenvalues.max() < 0:
            return "maximum"
        return "minimum" if self.eigenvalues.min() > 0 else "saddle"

    @property
    def is_ridge(self) -> bool:
        return bool(abs(self.eigenvalues).min() < _FLAT * abs(self.eigenvalues).max())


def centre_of(regression: Regression) -> Floats:
    """In coded units: the middle of each range, the mean blend, and NaN for a category."""
    coding = regression.model.coding
    centre = np.where([bool(column.levels) for column in coding.inputs], np.nan, 0.0)
    centre[list(coding.shares)] = coding.code(regression.X)[:, coding.shares].mean(axis=0)
    return centre


def stationary_point(regression: Regression) -> StationaryPoint | None:
    """None for a surface that is not quadratic, or that is straight in some direction."""
    coding, terms = regression.model.coding, regression.model.terms
    axes, centre = np.eye(len(coding.inputs)), centre_of(regression)
    squared = [term[0] for term in terms if len(term) == 2 and term[0] == term[1]]
    # The directions in which shares can move and keep their sum.
    blend = axes[list(coding.shares)]
    moves = np.linalg.svd(np.ones((1, len(blend))))[2][1:] @ blend if len(blend) else blend
    directions = np.r_[axes[squared], moves]
    if not len(directions) or max(map(len, terms)) != 2:
        return None

    def at(steps: Floats) -> Floats:
        return regression.predict(coding.decode(centre + steps.reshape(-1, len(centre))))

    # Differences over whole steps are exact for a quadratic.
    ahead, middle = at(directions), at(np.zeros_like(centre))
    pairs = at(directions[:, None] + directions).reshape(len(directions), -1)
    hessian = pairs - ahead[:, None] - ahead + middle
    eigenvalues = np.linalg.eigvalsh(hessian / 2)[::-1]
    if abs(eigenvalues).min() < 1e-8 * regression.y.std():
        return None
    step = -np.linalg.solve(hessian, (ahead - at(-directions)) / 2) @ directions
    free = sorted([*squared, *coding.shares])
    runs, point = (coding.code(regression.X) - centre)[:, free], step[free]
    is_in_ranges = ((runs.min(axis=0) <= point) & (point <= runs.max(axis=0))).all()
    with np.errstate(over="ignore", invalid="ignore"):
        return StationaryPoint(
            free=tuple(free),
            recipe=coding.decode((centre + step)[None])[0],
            coded=centre + step,
            value=float(at(step)[0]),
            eigenvalues=eigenvalues.astype(np.float64),
            inside=bool(is_in_ranges and point @ point <= np.square(runs).sum(axis=1).max()),
        )
