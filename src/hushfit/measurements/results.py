"""The ratings of a file's specimens, each with what limits it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hushfit._core.arrays import Flags, Floats
from hushfit.acoustics.bands import listed
from hushfit.acoustics.rating import RATINGS, Rating, octave_values, rate, title
from hushfit.acoustics.uncertainty import TWO_SIDED_95, rating_uncertainty
from hushfit.measurements.contents import are_predicted, only_r
from hushfit.measurements.fields import WARNINGS
from hushfit.measurements.slips import without_slips
from hushfit.measurements.spectra import Spectra
from hushfit.tables import table_file, to_csv
from hushfit.tables.writing import Rows

_MAIN = ("rw", "stc", "oitc")
_MOST_WARNED = 10


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class RatedSpectra:
    spectra: Spectra
    rating: Rating
    situation: str
    """Of ISO 12999-1: A, B or C."""
    numbers: dict[str, Floats]
    """Each of `RATINGS`, then `rw_fine` and `rw_uncertainty` (95 %, two-sided)."""
    lower_bounds: list[tuple[str, ...]]
    """For each specimen, the ratings that the limit of measurement may hold down."""
    notes: list[str]
    """For each specimen, its `warnings` and the bands that are missing or at the limit."""
    warnings: list[str]
    """For each specimen, its doubtful values and what its reduction warned of."""
    are_predicted: Flags

    def to_csv(self) -> str:
        return to_csv(*self._sheet())

    def file(self, name: str | Path) -> bytes:
        """As a workbook or as CSV, whichever the name ends in."""
        return table_file(name, *self._sheet())

    def _sheet(self) -> tuple[list[str], Rows]:
        columns = [column.tolist() for column in self.numbers.values()]
        bounds = map(" ".join, self.lower_bounds)
        return (
            ["specimen", *self.numbers, "lower_bounds", "note"],
            zip(self.spectra.names, *columns, bounds, self.notes, strict=True),
        )

    def records(self) -> list[dict[str, object]]:
        octaves_hz, octaves_db = octave_values(self.rating)
        return [
            {
                "specimen": name,
                **self.numbers_of(series),
                "lower_bounds": self.lower_bounds[series],
                "note": self.notes[series],
                "at_limit_hz": self.spectra.bands_where(self.spectra.at_limit[series]),
                "octaves_hz": octaves_hz,
                "octaves_db": octaves_db[series].round(1).tolist(),
            }
            for series, name in enumerate(self.spectra.names)
        ]

    def numbers_of(self, series: int) -> dict[str, float | None]:
        found = {name: float(column[series]) for name, column in self.numbers.items()}
        return {
            name: None if np.isnan(value) else int(value) if name in RATINGS else value
            for name, value in found.items()
        }

    def notices(self) -> Iterator[str]:
        """What a reader who skips the notes must still be told."""
        names = self.spectra.names
        unrated = np.flatnonzero(np.isnan(self.numbers["rw"]))
        limited = np.flatnonzero([bool(bounds) for bounds in self.lower_bounds])
        warned = [series for series, warning in enumerate(self.warnings) if warning]
        for series in warned[:_MOST_WARNED]:
            yield f"{names[series]!r}: {self.warnings[series]}"
        if warned[_MOST_WARNED:]:
            yield f"{len(warned) - _MOST_WARNED:,} more specimens have warnings in their notes."
        for found, what in ((unrated, "No Rw"), (limited, "Lower bounds")):
            if found.size:
                note = self.notes[found[0]].removeprefix(self.warnings[found[0]]).strip()
                yield (
                    f"{what} for {found.size:,} of {len(names):,} specimens. "
                    f"{names[found[0]]!r}: {note}"
                )


def rate_spectra(
    spectra: Spectra, situation: str = "A", *, name: str | None = None, as_given: bool = False
) -> RatedSpectra:
    """Rate the series that are R. `name` is for a lone one.

    With `as_given`, values that look mistaken are rated as they stand.
    """
    spectra, slips = without_slips(only_r(spectra, as_given=as_given), as_given=as_given)
    predicted = are_predicted(spectra)
    spectra = spectra.named(name and name + " (predicted)" * bool(predicted[0]))
    warnings = list(spectra.details.get(WARNINGS, [""] * len(spectra.names)))
    for series, sentences in slips.items():
        warnings[series] = " ".join([warnings[series], *sentences]).strip()
    rating = rate(spectra.frequencies_hz, spectra.values)
    # Adding zero turns −0 into 0.
    numbers = {name: getattr(rating, name) + 0.0 for name in (*RATINGS, "rw_fine")}
    expanded = np.nan if rating.in_octaves else TWO_SIDED_95 * rating_uncertainty("rw", situation)
    # The standard's uncertainty is that of a measurement.
    is_measured = ~np.isnan(numbers["rw"]) & ~predicted
    numbers["rw_uncertainty"] = np.where(is_measured, round(expanded, 1), np.nan)

    # Specimens with the same gaps and marks share a note.
    states = np.packbits(np.hstack([np.isnan(spectra.values), spectra.at_limit]), axis=1)
    keys = states.view(f"V{states.shape[1]}").ravel()
    _, examples, alike = np.unique(keys, return_index=True, return_inverse=True)
    remarks = [
        _remarks(spectra, rating, ~np.isnan(spectra.values[series]), spectra.at_limit[series])
        for series in examples
    ]
    return RatedSpectra(
        spectra=spectra,
        rating=rating,
        situation=situation,
        numbers=numbers,
        lower_bounds=[remarks[kind][0] for kind in alike],
        notes=[
            f"{own} {remarks[kind][1]}".strip() for own, kind in zip(warnings, alike, strict=True)
        ],
        warnings=warnings,
        are_predicted=predicted,
    )


def _remarks(
    spectra: Spectra, rating: Rating, measured: Flags, at_limit: Flags
) -> tuple[tuple[str, ...], str]:
    given, limited = set(spectra.bands_where(measured)), set(spectra.bands_where(at_limit))
    names = RATINGS[:3] if rating.in_octaves else RATINGS
    needs = {name: set(rating.bands_of(name)) for name in names}
    # Without Rw there are no terms, and with Rw a bound they could move either way.
    if needs["rw"] - given:
        needs = {name: bands for name, bands in needs.items() if name in _MAIN}
    bounds = [name for name, bands in needs.items() if bands <= given and bands & limited]
    if "rw" in bounds:
        bounds = [name for name in bounds if name in _MAIN]
    lacking = defaultdict(list)
    for name, bands in needs.items():
        if bands - given:
            lacking[listed(bands - given)].append(title(name))
    sentences = [f"No {' or '.join(lost)} without {bands}." for bands, lost in lacking.items()]
    if limited:
        so = f": only a lower bound for {'; '.join(map(title, bounds))}" if bounds else ""
        sentences.insert(0, f"Limit of measurement at {listed(limited)}{so}.")
    if rating.in_octaves:
        sentences.append("Octave bands: a laboratory rating and the other figures need thirds.")
    return tuple(bounds), " ".join(sentences)
