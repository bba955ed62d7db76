"""Single values that were mistyped, or that stand for a band which was not measured."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.acoustics.bands import OCTAVES_HZ, listed
from hushfit.acoustics.plausibility import (
    ODD_DB,
    local_trend,
    median,
    placeholders,
    strays,
)
from hushfit.measurements.labels import Quantity
from hushfit.measurements.spectra import Spectra

Remarks = dict[int, list[str]]
"""Sentences, by series."""

# Below this, a room's modes make its positions and its bands differ widely.
_DIFFUSE_FROM_HZ = 200
_APART_DB, _MODAL_FACTOR = 8, 2
_DECAYS_APART = 2.5


def without_placeholders(spectra: Spectra) -> tuple[Spectra, Remarks]:
    zeros, remarks = placeholders(spectra.values), defaultdict(list)
    for series in np.flatnonzero(zeros.any(axis=1)).tolist():
        bands = listed(spectra.bands_where(zeros[series]))
        remarks[series].append(f"The zeros at {bands} are taken for “not measured”.")
    return replace(spectra, values=np.where(zeros, np.nan, spectra.values)), remarks


def without_slips(spectra: Spectra, *, as_given: bool) -> tuple[Spectra, Remarks]:
    """Curves of R with a gap for each value that cannot be right, and remarks on odd ones too."""
    spectra, remarks = (spectra, defaultdict(list)) if as_given else without_placeholders(spectra)
    values = spectra.values
    wrong, odd, trend = strays(values, spectra.frequencies_hz)
    left_out = wrong & (not as_given)
    for series, band in np.argwhere(wrong | odd).tolist():
        then = ", and is left out: check its decimal mark" if left_out[series, band] else ""
        remarks[series].append(f"{_far(spectra, series, band, trend)}{then}.")
    for series in np.flatnonzero(np.fmax.reduce(values, axis=1) <= 0).tolist():
        remarks[series].append("No band is above 0 dB: an open window, or nothing was measured.")
    return replace(spectra, values=np.where(left_out, np.nan, values)), remarks


def mistakes(spectra: Spectra) -> Iterator[tuple[int, int, str]]:
    """The series, band and description of each value that `without_slips` leaves out."""
    zeros = placeholders(spectra.values)
    for series, band in np.argwhere(zeros).tolist():
        yield series, band, f"0 at {spectra.frequencies_hz[band]:g} Hz seems to mean “not measured”"
    wrong, _, trend = strays(np.where(zeros, np.nan, spectra.values), spectra.frequencies_hz)
    for series, band in np.argwhere(wrong).tolist():
        yield series, band, _far(spectra, series, band, trend)


def _far(spectra: Spectra, series: int, band: int, trend: Floats) -> str:
    return (
        f"{spectra.values[series, band]:g} dB at {spectra.frequencies_hz[band]:g} Hz is far from "
        f"the neighbouring bands, near {trend[series, band]:.0f} dB"
    )


def stray_readings(levels: Spectra, series: Sequence[int], quantity: Quantity) -> Iterator[str]:
    """Among the positions of one quantity, each reading that is far from its neighbours."""
    values, is_time = levels.values[list(series)], quantity is Quantity.T
    # Times differ by factors, as levels do by decibels.
    scaled = np.log(values) if is_time else values
    if len(series) > 2:
        neighbours, usual = "other positions", median(scaled.T)
        trend = usual + median(scaled - usual)[:, None]
    else:
        neighbours, trend = "neighbouring bands", local_trend(scaled)
    apart = np.log(_DECAYS_APART) if is_time else _APART_DB if len(series) > 2 else ODD_DB
    is_modal = np.less(levels.frequencies_hz, _DIFFUSE_FROM_HZ)
    is_coarse = len(series) <= 2 and set(levels.frequencies_hz) <= set(OCTAVES_HZ)
    # Hum and whistles give a background its tones.
    is_wide = is_modal | is_coarse | (quantity is Quantity.BACKGROUND)
    far = np.abs(scaled - trend) > apart * np.where(is_wide, _MODAL_FACTOR, 1)
    expected, unit = (np.exp(trend), "s") if is_time else (trend, "dB")
    for row, band in np.argwhere(far).tolist():
        yield (
            f"in {levels.cited(series[row])}, {values[row, band]:g} {unit} at "
            f"{levels.frequencies_hz[band]:g} Hz is far from the {neighbours}, near "
            f"{expected[row, band]:.1f} {unit}"
        )
