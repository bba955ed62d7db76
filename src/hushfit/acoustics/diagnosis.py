"""How far each specimen falls short of the mass law, and why, where the measurements show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from hushfit._core.arrays import Flags, Floats
from hushfit.acoustics.physics import Window, single_leaf_bound
from hushfit.acoustics.rating import Rating

# Farther below the bound than this, other paths carry more sound than the moving mass does.
NEAR_DB = 3.0
# A leak flattens a curve; only bending waves make it fall. Below 315 Hz the rooms' modes do too.
_DIP_DB, _DIPS_FROM_HZ = 3.0, 315
# In dB an octave. Mass gives 6, and a stiff plate 9 above its critical frequency.
_FLAT_SLOPE, _RECOVERY_SLOPE = 3.0, 6.0
_SLOPES_HZ = (200, 3150)
# In dB for twice the mass. Plates that gain their mass by thickness still get 2 or 3.
_FLAT_GAIN = 1.5
_FEWEST_FOR_A_TREND, _LEAST_DOUBLINGS = 6, 0.7
_STANDARD_ERRORS = 2.5


class Limit(Enum):
    """A diagnosis, and what to do about it."""

    MASS = "Mass", "add weight"
    LEAK = "Leaking air", "seal it"
    STIFFNESS = "Coincidence", "soften or damp it"
    UNKNOWN = "Not shown", "find the cause"
    ABOVE = "Above the bound", "check it"

    def __init__(self, title: str, advice: str) -> None:
        self.title, self.advice = title, advice


@dataclass(frozen=True, slots=True)
class Gain:
    """The change in Rw for twice the mass, in dB, with limits of about 95 %."""

    value: float
    lower: float
    upper: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Diagnosis:
    """The specimens that have both a surface mass and an Rw."""

    names: tuple[str, ...]
    mass_kg_m2: Floats
    rw_db: Floats
    area_m2: float
    shapes: Sequence[Limit | None]
    """What each curve's shape shows. None for a specimen without a curve."""

    @cached_property
    def bound_db(self) -> Floats:
        return single_leaf_bound(self.mass_kg_m2, Window.square(self.area_m2))

    @cached_property
    def shortfall_db(self) -> Floats:
        """Rounded as it is shown, so that no specimen is flagged for 0.0 dB."""
        return np.round(self.bound_db - self.rw_db, 1)

    @cached_property
    def gain(self) -> Gain | None:
        """Over the specimens that are not above the bound, if their masses differ enough."""
        rows = self.shortfall_db >= 0
        doublings, rw = np.log2(self.mass_kg_m2[rows]), self.rw_db[rows]
        if len(rw) < _FEWEST_FOR_A_TREND or np.ptp(doublings) < _LEAST_DOUBLINGS:
            return None
        (slope, _), covariance = np.polyfit(doublings, rw, 1, cov=True)
        margin = _STANDARD_ERRORS * np.sqrt(covariance[0, 0])
        return Gain(slope, slope - margin, slope + margin)

    @cached_property
    def limits(self) -> list[Limit]:
        is_flat = self.gain and self.gain.upper < _FLAT_GAIN
        by_trend = Limit.LEAK if is_flat else Limit.UNKNOWN
        return [
            Limit.ABOVE if short < 0 else Limit.MASS if short <= NEAR_DB else shape or by_trend
            for short, shape in zip(self.shortfall_db, self.shapes, strict=True)
        ]

    def rows(self, limit: Limit) -> list[int]:
        return [row for row, its in enumerate(self.limits) if its is limit]

    def records(self) -> list[dict[str, object]]:
        keys = ("specimen", "surface_mass_kg_m2", "rw", "bound", "limited_by")
        numbers = (values.tolist() for values in (self.mass_kg_m2, self.rw_db, self.bound_db))
        limits = (limit.name.lower() for limit in self.limits)
        rows = zip(self.names, *numbers, limits, strict=True)
        return [dict(zip(keys, row, strict=True)) for row in rows]


def diagnose(
    names: Sequence[str],
    mass_kg_m2: Floats,
    rw_db: Floats,
    area_m2: float,
    curves: Rating | None = None,
) -> Diagnosis | None:
    """None if no specimen has both numbers."""
    known = np.flatnonzero(np.isfinite(mass_kg_m2) & np.isfinite(rw_db)).tolist()
    if not known:
        return None
    shapes = [None] * len(names) if curves is None else curve_shapes(curves)
    return Diagnosis(
        names=tuple(names[row] for row in known),
        mass_kg_m2=mass_kg_m2[known],
        rw_db=rw_db[known],
        area_m2=area_m2,
        shapes=[shapes[row] for row in known],
    )


def curve_shapes(curves: Rating) -> list[Limit | None]:
    """What each curve shows by itself: a dip, a leak or neither. None if it has no Rw."""
    return [
        None if is_lacking else Limit.STIFFNESS if dips else Limit.LEAK if flat else Limit.UNKNOWN
        for is_lacking, dips, flat in zip(
            np.isnan(curves.rw_fine), _dips(curves), _are_flat(curves), strict=True
        )
    ]


def _dips(curves: Rating) -> Flags:
    values = curves.values_db[:, np.greater_equal(curves.frequencies_hz, _DIPS_FROM_HZ)]
    # Pairs of bands are averaged, so that one noisy band makes no dip.
    smooth = (values[:, 1:] + values[:, :-1]) / 2
    return np.logical_or.reduce(np.fmax.accumulate(smooth, axis=1) - smooth > _DIP_DB, axis=1)


def _are_flat(curves: Rating) -> Flags:
    """Flat throughout: the plateau of a damped plate lasts an octave or two, then climbs."""
    bands = np.array(curves.frequencies_hz)
    inside = (bands >= _SLOPES_HZ[0]) & (bands <= _SLOPES_HZ[1])
    if inside.sum() < 2:
        return np.zeros(len(curves.values_db), dtype=np.bool_)
    octaves, values = np.log2(bands[inside]), curves.values_db[:, inside]

    def slopes(first: int, last: int) -> Floats:
        centred = octaves[first:last] - octaves[first:last].mean()
        return values[:, first:last] @ centred / (centred @ centred)

    span = 2 if curves.in_octaves else min(5, len(octaves))
    steepest = np.max([slopes(at, at + span) for at in range(len(octaves) - span + 1)], axis=0)
    return (slopes(0, len(octaves)) < _FLAT_SLOPE) & (steepest < _RECOVERY_SLOPE)
