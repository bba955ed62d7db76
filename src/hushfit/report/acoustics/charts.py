"""Spectra over third-octave bands."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hushfit.acoustics.bands import OCTAVES_HZ, THIRD_OCTAVES_HZ
from hushfit.measurements.spectra import Spectra
from hushfit.report import theme
from hushfit.report.chart import Chart
from hushfit.report.table import Table

_MARKERS = "osD"
_MOST_NAMED = len(theme.PALETTE) * len(_MARKERS)
_LIMIT_STYLE: dict[str, Any] = {"marker": "^", "markersize": 6, "linestyle": "", "zorder": 3}


def band_places(frequencies_hz: Sequence[float]) -> list[int]:
    """Where bands go along an axis that `band_axes` has labelled."""
    return list(map(THIRD_OCTAVES_HZ.index, frequencies_hz))


def band_axes(axes: Axes, lowest_hz: float, highest_hz: float) -> None:
    first, last = band_places([lowest_hz, highest_hz])
    axes.set_xticks(band_places(OCTAVES_HZ), [f"{band:g}" for band in OCTAVES_HZ])
    axes.set_xticks(range(first, last + 1), minor=True)
    axes.set(
        xlim=(first - 0.5, last + 0.5),
        xlabel="Frequency (Hz)",
        ylabel="Sound reduction index R (dB)",
    )


def overlay_chart(spectra: Spectra) -> Chart:
    named = len(spectra.names) <= _MOST_NAMED

    def draw(figure: Figure) -> None:
        (axes,) = theme.panels(figure, height=3.6, right=1.9 if named else 0.15)
        x = np.array(band_places(spectra.frequencies_hz))
        lines = []
        for series, (values, at_limit) in enumerate(
            zip(spectra.values, spectra.at_limit, strict=True)
        ):
            turn, colour = divmod(series if named else 0, len(theme.PALETTE))
            style: dict[str, Any] = {"color": theme.PALETTE[colour], "alpha": 1 if named else 0.45}
            marker = _MARKERS[turn] if named else ""
            lines += axes.plot(x, values, marker=marker, markersize=3, linewidth=1.1, **style)
            if at_limit.any():
                axes.plot(x[at_limit], values[at_limit], **_LIMIT_STYLE, **style)
        band_axes(axes, spectra.frequencies_hz[0], spectra.frequencies_hz[-1])
        axes.locator_params(axis="y", nbins=8, steps=[1, 2, 5, 10])
        if named:
            names = [theme.label(name, 22, lines=1) for name in spectra.names]
            axes.legend(lines, names, loc="upper left", bbox_to_anchor=(1.01, 1.02))

    title = "Sound reduction index of every specimen"
    return Chart(
        name="overlay",
        title=title,
        caption="Triangles mark the limit of measurement." if spectra.at_limit.any() else "",
        numbers=Table(
            title=title,
            headers=["Specimen", *(f"{band:g} Hz" for band in spectra.frequencies_hz)],
            rows=[
                [name, *values]
                for name, values in zip(spectra.names, spectra.values.tolist(), strict=True)
            ],
        ),
        draw=draw,
    )
