"""From the levels in two rooms to the sound reduction index R (ISO 10140-2 and -4).

Arrays hold one row for each position or decay and one column for each band. NaN is a reading
that was not taken.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Flags, Floats

_SABINE_S_PER_M = 0.16
_CLEAR_MARGIN_DB = 15
_LEAST_MARGIN_DB = 6
_LARGEST_CORRECTION_DB = 1.3


@dataclass(frozen=True, slots=True, kw_only=True)
class SourcePosition:
    """What was measured with the loudspeaker in one place."""

    source_room_db: Floats
    receiving_room_db: Floats
    background_db: Floats
    reverberation_s: Floats


def energy_mean(levels_db: Floats) -> Floats:
    return 10 * np.log10(_mean_of_readings(10 ** (levels_db / 10)))


def without_background(level_db: Floats, background_db: Floats) -> tuple[Floats, Flags]:
    """The level of the signal alone, and where it is at the limit of measurement."""
    margin = np.round(level_db - background_db, 6)  # in binary, 36.2 − 30.2 exceeds 6
    at_limit = margin <= _LEAST_MARGIN_DB
    subtracted = -10 * np.log10(1 - 10 ** (-np.maximum(margin, _LEAST_MARGIN_DB) / 10))
    correction = np.select(
        [at_limit, margin < _CLEAR_MARGIN_DB], [_LARGEST_CORRECTION_DB, subtracted], 0
    )
    return level_db - correction, at_limit


def sound_reduction_index(
    positions: Sequence[SourcePosition], *, area_m2: float, volume_m3: float
) -> tuple[Floats, Flags]:
    """R in each band, and the bands in which it is only a lower bound."""
    indices, limits = [], []
    for position in positions:
        received, at_limit = without_background(
            energy_mean(position.receiving_room_db), energy_mean(position.background_db)
        )
        absorption_m2 = _SABINE_S_PER_M * volume_m3 / _mean_of_readings(position.reverberation_s)
        difference = energy_mean(position.source_room_db) - received
        indices.append(difference + 10 * np.log10(area_m2 / absorption_m2))
        limits.append(at_limit)
    # Averaging the transmitted power, not the levels of all positions pooled.
    index_db = -energy_mean(-np.array(indices))
    return index_db, np.any(limits, axis=0) & ~np.isnan(index_db)


def _mean_of_readings(readings: Floats) -> Floats:
    taken = np.count_nonzero(~np.isnan(readings), axis=0)
    return np.nansum(readings, axis=0) / np.where(taken, taken, np.nan)
