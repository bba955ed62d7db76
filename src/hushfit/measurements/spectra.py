"""Named series of band values, with what their file says of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from hushfit._core.arrays import Flags, Floats
from hushfit.acoustics.bands import listed
from hushfit.errors import HushfitError, Parameter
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
    headings: Sequence[str]
    """What stands above each series' values, such as "Panel A L2" or "LZeq". Often nothing."""
    notices: tuple[str, ...]
    naming: tuple[str, ...] = ()
    """The details that the names were taken from."""
    captions: tuple[str, ...] = ()
    """The lines of text above the table."""

    def place(self, series: int) -> str:
        return f"{self.source.name}, {self.places[series]}"

    def cited(self, series: int) -> str:
        """For a message: "column C ('L2 cork')"."""
        place, text = self.places[series], self.headings[series] or self.names[series]
        return place if text == place else f"{place} ({text!r})"

    def bands_where(self, flags: Flags) -> list[float]:
        return [band for band, flag in zip(self.frequencies_hz, flags, strict=True) if flag]

    @property
    def stem(self) -> str:
        """The name of a spectrum that has none of its own."""
        return Path(self.source.name).stem

    @property
    def other_details(self) -> dict[str, Sequence[str]]:
        """Those that are not the names over again."""
        return {label: own for label, own in self.details.items() if label not in self.naming}

    @property
    def summary(self) -> str:
        return (
            f"Read {self.source.name} ({self.source.reading}): "
            f"{len(self.names):,} series at {listed(self.frequencies_hz)}."
        )

    def take(self, series: Sequence[int]) -> "Spectra":
        def of(cells: Sequence[str]) -> list[str]:
            return [cells[at] for at in series]

        return replace(
            self,
            names=of(self.names),
            values=self.values[list(series)],
            at_limit=self.at_limit[list(series)],
            details={label: of(cells) for label, cells in self.details.items()},
            places=of(self.places),
            headings=of(self.headings),
        )

    def named(self, name: str | None) -> "Spectra":
        """A lone spectrum under another name."""
        if not name:
            return self
        if len(self.names) > 1:
            raise HushfitError(
                f"{self.source.name} holds {len(self.names):,} specimens, so ",
                Parameter("name"),
                " cannot be used. Name them in the file.",
            )
        return replace(self, names=[name])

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
        details = self.other_details
        header = ["specimen", *details, *(f"{band:g}" for band in self.frequencies_hz)]
        return header, zip(self.names, *details.values(), *cells.T, strict=True)


def joined(parts: Sequence[Spectra]) -> Spectra:
    """The series of a file's several tables, over all the bands that any of them has."""
    if len(parts) == 1:
        return parts[0]
    bands = tuple(sorted({band for part in parts for band in part.frequencies_hz}))
    ends = np.cumsum([len(part.names) for part in parts])
    values = np.full((ends[-1], len(bands)), np.nan)
    at_limit = np.zeros(values.shape, dtype=np.bool_)
    for part, end in zip(parts, ends, strict=True):
        cells = slice(end - len(part.names), end), np.isin(bands, part.frequencies_hz)
        values[cells], at_limit[cells] = part.values, part.at_limit
    labels = dict.fromkeys(label for part in parts for label in part.details)
    return Spectra(
        source=parts[0].source,
        frequencies_hz=bands,
        names=[name for part in parts for name in part.names],
        values=values,
        at_limit=at_limit,
        details={
            label: [cell for it in parts for cell in it.details.get(label, [""] * len(it.names))]
            for label in labels
        },
        places=[place for part in parts for place in part.places],
        headings=[heading for part in parts for heading in part.headings],
        naming=tuple(label for part in parts for label in part.naming),
        notices=tuple(dict.fromkeys(chain.from_iterable(part.notices for part in parts))),
    )
