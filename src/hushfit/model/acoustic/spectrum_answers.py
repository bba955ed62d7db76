"""Predicted spectra, as columns, records and lines of text."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.acoustics.rating import RATINGS, rate, title


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class SpectrumAnswers:
    """R and each band's own interval, of shape (rows, bands). NaN where there is no number."""

    bands_hz: tuple[float, ...]
    predicted: Floats
    lower: Floats
    upper: Floats

    def ratings(self) -> dict[str, Floats]:
        """Those of `RATINGS` that the bands allow, for the predicted curves."""
        rating = rate(self.bands_hz, self.predicted)
        allowed = (name for name in RATINGS if set(rating.bands_of(name)) <= set(self.bands_hz))
        return {name: getattr(rating, name) + 0.0 for name in allowed}

    def columns(self) -> dict[str, Iterable[object]]:
        """With labels such as "lower (500 Hz)", which a later fit cannot take for measurements."""
        columns = {f"predicted ({title(name)})": values for name, values in self.ratings().items()}
        for part in ("predicted", "lower", "upper"):
            labels = (f"{part} ({band:g} Hz)" for band in self.bands_hz)
            columns |= zip(labels, getattr(self, part).T, strict=True)
        return {label: values.tolist() for label, values in columns.items()}

    def records(self) -> list[dict[str, object]]:
        ratings = self.ratings()
        return [
            {
                "ratings": {name: _whole(values[row]) for name, values in ratings.items()},
                "frequencies_hz": self.bands_hz,
                "r_db": self.predicted[row].tolist(),
                "r_lower_db": self.lower[row].tolist(),
                "r_upper_db": self.upper[row].tolist(),
            }
            for row in range(len(self.predicted))
        ]

    def lines(self, row: int) -> list[str]:
        """One recipe's ratings, and a table of its bands."""
        ratings = {title(name): values[row] for name, values in self.ratings().items()}
        main = [
            f"{name} {ratings[name]:g}"
            for name in ("Rw", "C", "Ctr", "STC", "OITC")
            if name in ratings
        ]
        lines = [f"Ratings of the curve: {', '.join(main)}", "", "     Hz   R (dB)   Interval"]
        curves = (self.predicted[row], self.lower[row], self.upper[row])
        for band, value, lower, upper in zip(self.bands_hz, *curves, strict=True):
            interval = "" if math.isnan(lower) else f"   {lower:.1f} to {upper:.1f}"
            lines.append(f"{band:7g}{value:9.1f}{interval}")
        return lines

    def rmse(self, bands_hz: Sequence[float], measured_db: Floats) -> float:
        """Over the values that both have. Both sets of bands rise."""
        ours, theirs = np.isin(self.bands_hz, bands_hz), np.isin(bands_hz, self.bands_hz)
        errors = self.predicted[:, ours] - measured_db[:, theirs]
        known = errors[np.isfinite(errors)]
        return float(np.sqrt(np.mean(known**2))) if known.size else math.nan


def _whole(value: float) -> int | None:
    return None if math.isnan(value) else int(value)
