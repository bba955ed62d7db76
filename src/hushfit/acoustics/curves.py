"""The reference contours and source spectra of ISO 717-1, ASTM E413 and ASTM E1332."""

from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.acoustics.bands import bands_between


@dataclass(frozen=True, slots=True, eq=False)
class Contour:
    """A curve that is raised until the spectrum falls short of it by an allowed total."""

    bands_hz: tuple[float, ...]
    shape_db: Floats  # 0 at 500 Hz, where the rating is read
    allowed_db: float


@dataclass(frozen=True, slots=True, eq=False)
class Noise:
    """An A-weighted source spectrum, as each band's share of the power."""

    bands_hz: tuple[float, ...]
    power: Floats


def _decibels(row: str) -> Floats:
    return np.array(row.split(), dtype=float)


def _noise(levels_db: Floats, lowest_hz: float, highest_hz: float) -> Noise:
    """Part of a spectrum that is tabulated from 50 Hz."""
    bands = bands_between(lowest_hz, highest_hz)
    first = RATED_BANDS_HZ.index(lowest_hz)
    return Noise(bands, 10 ** (levels_db[first : first + len(bands)] / 10))


RATED_BANDS_HZ = bands_between(50, 5000)
_OCTAVES = bands_between(125, 2000)[::3]

_REFERENCE = _decibels("33 36 39 42 45 48 51 52 53 54 55 56 56 56 56 56")
_STC = _decibels("-16 -13 -10 -7 -4 -1 0 1 2 3 4 4 4 4 4 4")
_PINK_TO_3150 = _decibels("-40 -36 -33 -29 -26 -23 -21 -19 -17 -15 -13 -12 -11 -10 -9 -9 -9 -9 -9")
_PINK_TO_5000 = np.append(_PINK_TO_3150 - 1, [-10, -10])
_TRAFFIC = _decibels(
    "-25 -23 -21 -20 -20 -18 -16 -15 -14 -13 -12 -11 -9 -8 -9 -10 -11 -13 -15 -16 -18"
)
_OUTDOOR = _decibels(
    "80.5 82.9 84.9 84.6 86.1 86.4 87.4 88.2 89.8 89.1 89.2 89.0 89.6 89.0 89.2 88.3 86.2 85.0"
)
_OUTDOOR_TOTAL_DB = 100.13

RW = Contour(bands_between(100, 3150), _REFERENCE - 52, 32)
RW_OCTAVES = Contour(_OCTAVES, _decibels("36 45 52 55 56") - 52, 10)
STC = Contour(bands_between(125, 4000), _STC, 32)
STC_DEEPEST_DIP_DB = 8
OITC = Noise(bands_between(80, 4000), 10 ** ((_OUTDOOR - _OUTDOOR_TOTAL_DB) / 10))

TERMS = {
    "c": _noise(_PINK_TO_3150, 100, 3150),
    "ctr": _noise(_TRAFFIC, 100, 3150),
    "c_50_3150": _noise(_PINK_TO_3150, 50, 3150),
    "ctr_50_3150": _noise(_TRAFFIC, 50, 3150),
    "c_50_5000": _noise(_PINK_TO_5000, 50, 5000),
    "ctr_50_5000": _noise(_TRAFFIC, 50, 5000),
    "c_100_5000": _noise(_PINK_TO_5000, 100, 5000),
    "ctr_100_5000": _noise(_TRAFFIC, 100, 5000),
}
OCTAVE_TERMS = {
    "c": Noise(_OCTAVES, 10 ** (_decibels("-21 -14 -8 -5 -4") / 10)),
    "ctr": Noise(_OCTAVES, 10 ** (_decibels("-14 -10 -7 -4 -6") / 10)),
}
