"""A sheet's curve as SVG geometry, since a Matplotlib figure for each of 500 sheets is too slow.

Every position is in millimetres from the top left of the plot.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from hushfit._core.arrays import Floats
from hushfit.acoustics.bands import OCTAVES_HZ
from hushfit.acoustics.curves import RATED_BANDS_HZ
from hushfit.measurements.results import RatedSpectra

_MM_PER_BAND, _HEIGHT_MM, _SPAN_DB = 5, 120, 60
_MOST_STEPS = 9
_BANDS = {band: _MM_PER_BAND * (place + 0.5) for place, band in enumerate(RATED_BANDS_HZ)}

Point = tuple[float, float]


@dataclass(frozen=True, slots=True, kw_only=True)
class Plot:
    """A line is a list of strokes, with a break wherever a band has no value."""

    measured: list[list[Point]]
    reference: list[list[Point]]
    at_limit: list[list[Point]]
    levels: dict[int, float]
    """The place of each labelled level, by its value in dB."""

    width, height = _MM_PER_BAND * len(_BANDS), _HEIGHT_MM
    bands = _BANDS
    octaves = tuple(band for band in OCTAVES_HZ if band in _BANDS)


def specimen_plot(rated: RatedSpectra, series: int) -> Plot:
    """R and the shifted reference, at the scale of the standard's form if 60 dB hold them."""
    spectra, contour = rated.spectra, rated.rating.contour
    values = spectra.values[series]
    reference = contour.shape_db + rated.numbers["rw"][series]
    shown = [value for value in (*values, *reference) if math.isfinite(value)] or [0]
    highest = 10 * math.ceil(max(shown) / 10)
    lowest = min(10 * math.floor(min(shown) / 10), max(0, highest - _SPAN_DB))
    highest = max(highest, lowest + _SPAN_DB)
    step = 10 * math.ceil((highest - lowest) / (10 * _MOST_STEPS))

    def place(level: float) -> float:
        return round(_HEIGHT_MM * (highest - level) / (highest - lowest), 2)

    def line(bands_hz: Sequence[float], levels: Floats) -> list[list[Point]]:
        pairs = zip(bands_hz, levels.tolist(), strict=True)
        points = [(_BANDS[band], place(level)) for band, level in pairs]
        runs = groupby(points, lambda point: math.isfinite(point[1]))
        return [list(stroke) for is_known, stroke in runs if is_known]

    flagged = spectra.at_limit[series]
    return Plot(
        measured=line(spectra.frequencies_hz, values),
        reference=line(contour.bands_hz, reference),
        at_limit=line(spectra.bands_where(flagged), values[flagged]),
        levels={level: place(level) for level in range(lowest, highest + 1, step)},
    )
