"""What limits each specimen, judged by how far it falls short of the mass law."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from hushfit.acoustics.physics import Window, single_leaf_bound
from hushfit.acoustics.rating import Rating
from hushfit.arrays import Flags, Floats

# Farther below the bound than this, other paths carry more sound than the moving mass does.
NEAR_DB = 3.0
# A leak flattens a curve; only bending waves make it fall. Below 315 Hz the rooms' modes do too.
_DIP_DB, _DIPS_FROM_HZ = 3.0, 315


class Limit(Enum):
    """A diagnosis, and what to do about it."""

    MASS = "Mass", "add weight"
    LEAK = "Leaking air", "add binder"
    STIFFNESS = "Coincidence", "soften or damp it"
    ABOVE = "Above the bound", "check it"

    def __init__(self, title: str, advice: str) -> None:
        self.title, self.advice = title, advice


@dataclass(frozen=True, kw_only=True, eq=False)
class Diagnosis:
    """The specimens that have both a surface mass and an Rw."""

    names: tuple[str, ...]
    mass_kg_m2: Floats
    rw_db: Floats
    area_m2: float
    dips: Flags | None
    """Whose curve falls as it does at coincidence. None where there are no curves to look at."""

    @cached_property
    def bound_db(self) -> Floats:
        return single_leaf_bound(self.mass_kg_m2, Window.square(self.area_m2))

    @cached_property
    def shortfall_db(self) -> Floats:
        """Rounded as it is shown, so that no specimen is flagged for 0.0 dB."""
        return np.round(self.bound_db - self.rw_db, 1)

    @cached_property
    def limits(self) -> list[Limit]:
        dips = np.zeros(len(self.names), dtype=bool) if self.dips is None else self.dips
        return list(map(_limit, self.shortfall_db, dips))

    def named(self, limit: Limit) -> list[str]:
        return [name for name, its in zip(self.names, self.limits, strict=True) if its is limit]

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
    known = np.flatnonzero(np.isfinite(mass_kg_m2) & np.isfinite(rw_db))
    if not known.size:
        return None
    return Diagnosis(
        names=tuple(names[row] for row in known.tolist()),
        mass_kg_m2=mass_kg_m2[known],
        rw_db=rw_db[known],
        area_m2=area_m2,
        dips=None if curves is None else _dips(curves)[known],
    )


def _limit(shortfall_db: float, dips: bool) -> Limit:
    if shortfall_db < 0:
        return Limit.ABOVE
    if shortfall_db <= NEAR_DB:
        return Limit.MASS
    return Limit.STIFFNESS if dips else Limit.LEAK


def _dips(curves: Rating) -> Flags:
    values = curves.values_db[:, np.greater_equal(curves.frequencies_hz, _DIPS_FROM_HZ)]
    # Pairs of bands are averaged, so that one noisy band makes no dip.
    smooth = (values[:, 1:] + values[:, :-1]) / 2
    return np.logical_or.reduce(np.fmax.accumulate(smooth, axis=1) - smooth > _DIP_DB, axis=1)
