"""What measured curves look like, so that others stand out. Arrays have shape (series, bands)."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hushfit._core.arrays import Flags, Floats
from hushfit.acoustics.bands import OCTAVES_HZ
from hushfit.acoustics.curves import RW, RW_OCTAVES, STC

# A resonance can take one band this far from its neighbours, though few do.
ODD_DB, _IMPOSSIBLE_DB = 12, 25
# A value that would fit with its decimal mark moved is wrong from this many usual steps away.
_SLIP_STEPS, _SLIP_DB, _SLIP_TOLERANCE = 6, (4, 10), 0.2
_NEAR_ZERO_DB = 8
_ROUGH_DB = 6
# Below this, the modes of the rooms and of the specimen make neighbouring bands differ more.
_MODAL_BELOW_HZ, _MODAL_FACTOR = 100, 1.5


def median(values: Floats) -> Floats:
    """Along the last axis, without the NaNs. `np.nanmedian` is slow on short rows, and warns."""
    count = np.count_nonzero(~np.isnan(values), axis=-1)[..., None]
    middle = np.concatenate([(count - 1) // 2, count // 2], axis=-1)
    return np.take_along_axis(np.sort(values), middle, axis=-1).mean(axis=-1)


def level_between(values: Floats, bands_hz: Sequence[float], low: float, high: float) -> Floats:
    """Each series' median over some bands; NaN if it has none of them."""
    inside = np.greater_equal(bands_hz, low) & np.less_equal(bands_hz, high)
    return median(np.where(inside, values, np.nan))


def local_trend(values: Floats) -> Floats:
    """The median of each band and the two on either side, which no stray value moves."""
    mirrored = np.pad(values, ((0, 0), (2, 2)), mode="reflect")
    return median(sliding_window_view(mirrored, 5, axis=1))


def placeholders(values: Floats) -> Flags:
    """The zeros that stand for "not measured": three in a row, or with no low band beside them."""
    zeros = values == 0
    if not zeros.any():
        return zeros
    is_low = ~zeros & (np.abs(values) <= _NEAR_ZERO_DB)
    are_reached = _beside(is_low) | _beside(zeros & _beside(is_low))
    middles = zeros & ~_beside(~zeros)
    middles[:, [0, -1]] = False
    has_curve = (np.abs(values) > _SLIP_DB[0]).any(axis=1, keepdims=True)
    return zeros & has_curve & (~are_reached | middles | _beside(middles))


def _beside(flags: Flags) -> Flags:
    padded = np.pad(flags, ((0, 0), (1, 1)))
    return padded[:, :-2] | padded[:, 2:]


def strays(values: Floats, bands_hz: Sequence[float]) -> tuple[Flags, Flags, Floats]:
    """In curves of R: the values that cannot be right, those that are odd, and the trend."""
    thirds = 3 if set(bands_hz) <= set(OCTAVES_HZ) else 1
    trend, step = local_trend(values), median(np.abs(np.diff(values)))[:, None] / thirds
    leeway = np.sqrt(thirds) * np.where(np.less(bands_hz, _MODAL_BELOW_HZ), _MODAL_FACTOR, 1)
    # Where all bands jump, none stands out.
    distance = np.where(step > _ROUGH_DB, 0, np.abs(values - trend) / leeway)
    misfit = np.minimum.reduce([np.abs(values * 10.0**shift - trend) for shift in (-1, 1, 2)])
    has_slipped = misfit < _SLIP_TOLERANCE * np.abs(trend)
    wrong = distance > np.where(has_slipped, np.clip(_SLIP_STEPS * step, *_SLIP_DB), _IMPOSSIBLE_DB)
    return wrong, ~wrong & (distance > ODD_DB), trend


def are_contours(values: Floats, bands_hz: Sequence[float]) -> Flags:
    """Which series are the reference curve of Rw or STC, shifted, and nothing more."""
    found = np.zeros(len(values), dtype=np.bool_)
    for contour in (RW, RW_OCTAVES, STC):
        inside = np.isin(bands_hz, contour.bands_hz)
        if inside.sum() == len(contour.bands_hz):
            fits = np.ptp(values[:, inside] - contour.shape_db, axis=1) < 0.05
            found |= fits & ~np.nan_to_num(values[:, ~inside]).any(axis=1)
    return found
