"""Named series of band values, with what their file says of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hushfit.acoustics.bands import listed
from hushfit.arrays import Flags, Floats
from hushfit.tables import Source, table_file, to_csv
from hushfit.tables.writing import Rows


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Spectra:
    """Series of values in the bands from 50 to 5000 Hz that a file has, in rising order."""

    source: Source
    frequencies_hz: tuple[float, ...]
    names: Sequence[str]
    values: Floats
    """Shape (series, bands), with NaN for a gap."""
    at_limit: Flags
    """Where the true value may be higher: the limit of measurement."""
    details: Mapping[str, Sequence[str]]
    """Whatever else the file says of each series, by label."""
    places: Sequence[str]
    """Where each series is in the file: "row 7" or "column C"."""
    notices: tuple[str, ...]

    def place(self, series: int) -> str:
        return f"{self.source.name}, {self.places[series]}"

    def bands_where(self, flags: Flags) -> list[float]:
        return [band for band, flag in zip(self.frequencies_hz, flags, strict=True) if flag]

    @property
    def summary(self) -> str:
        return (
            f"Read {self.source.name} ({self.source.reading}): "
            f"{len(self.names):,} series at {listed(self.frequencies_hz)}."
        )

    def records(self) -> list[dict[str, object]]:
        return [
            {
                "specimen": name,
                "details": {label: cells[series] for label, cells in self.details.items()},
                "frequencies_hz": self.frequencies_hz,
                "r_db": self.values[series].tolist(),
                "at_limit_hz": self.bands_where(self.at_limit[series]),
            }
            for series, name in enumerate(self.names)
        ]

    def to_csv(self) -> str:
        return to_csv(*self._sheet())

    def file(self, name: str | Path) -> bytes:
        """As a workbook or as CSV, whichever the name ends in."""
        return table_file(name, *self._sheet())

    def _sheet(self) -> tuple[list[str], Rows]:
        """One row for each specimen, with >= before a value at the limit of measurement."""
        # Cut off, not rounded: 22.149 must not become 22.15, and then 22.2 when it is rated.
        hundredths = np.trunc(np.round(self.values * 100, 6)) / 100 + 0.0
        cells = hundredths.astype(object)
        limited = self.at_limit & ~np.isnan(hundredths)
        cells[limited] = np.char.mod(">=%.2f", hundredths[limited])
        header = ["specimen", *self.details, *(f"{band:g}" for band in self.frequencies_hz)]
        return header, zip(self.names, *self.details.values(), *cells.T, strict=True)
