"""What one specimen's sheet says."""

from collections.abc import Mapping
from dataclasses import dataclass

from hushfit._core.columns import simplified
from hushfit.acoustics.curves import TERMS
from hushfit.acoustics.rating import round_half_away, title
from hushfit.acoustics.uncertainty import (
    ONE_SIDED_95,
    SITUATIONS,
    band_uncertainties,
    rating_uncertainty,
)
from hushfit.measurements.fields import FORM, WARNINGS, field_of
from hushfit.measurements.formats import shown
from hushfit.measurements.results import RatedSpectra
from hushfit.report.acoustics.form import Plot, specimen_plot
from hushfit.report.table import Table, number

_ROOM_FOR_OTHERS = 8
_ROOMY_LINES = 12
_LONGEST_DETAIL = 80
_LETTERS_A_LINE = 45


@dataclass(frozen=True, slots=True, kw_only=True)
class Sheet:
    name: str
    details: list[tuple[str, str]]
    more_details: int
    """How many of the file's details found no room."""
    table: Table
    plot: Plot
    headline: str
    figures: list[str]
    uncertainty: str
    note: str
    is_predicted: bool

    @property
    def is_crowded(self) -> bool:
        """Whether the details need small type, for the sheet to stay on one page."""
        wrapped = sum(len(label + text) // _LETTERS_A_LINE for label, text in self.details)
        note = len(self.note) // (2 * _LETTERS_A_LINE)
        return len(self.details) / 2 + wrapped + note > _ROOMY_LINES


def make_sheet(rated: RatedSpectra, series: int, given: Mapping[str, str]) -> Sheet:
    """`given` holds details that apply wherever the file has none."""
    spectra = rated.spectra
    own = {label: shown(cells[series]) for label, cells in spectra.other_details.items()}
    own.pop(WARNINGS, None)
    is_predicted = bool(rated.are_predicted[series])
    form, others = _fill_form(_without_answers(own) if is_predicted else own, given)
    form = [(label, text) for label, text in form if text or not is_predicted]
    room = max(_ROOM_FOR_OTHERS, sum(not field_of(label) for label in given))
    numbers = rated.numbers_of(series)
    known = [key for key in (*TERMS, "stc", "oitc") if numbers[key] is not None]
    return Sheet(
        name=spectra.names[series],
        details=[(_cut(label), _cut(text)) for label, text in form + others[:room]],
        more_details=len(others[room:]),
        table=_band_table(rated, series),
        plot=specimen_plot(rated, series),
        headline=_headline(rated, series),
        figures=[_figure(rated, series, key) for key in known if key not in ("c", "ctr")],
        uncertainty=_uncertainty(rated, series),
        note=rated.notes[series],
        is_predicted=is_predicted,
    )


def _headline(rated: RatedSpectra, series: int) -> str:
    """The end of "Rw (C; Ctr) = 30 (−2; −3) dB"."""
    rw, c, ctr = (rated.numbers_of(series)[key] for key in ("rw", "c", "ctr"))
    if rw is None:
        return "cannot be given"
    return f"{_relation(rated, series, 'rw')} {number(rw)} ({number(c)}; {number(ctr)}) dB"


def _relation(rated: RatedSpectra, series: int, key: str) -> str:
    return "≥" if key in rated.lower_bounds[series] else "="


def _figure(rated: RatedSpectra, series: int, key: str) -> str:
    value = f"{_relation(rated, series, key)} {number(rated.numbers_of(series)[key])}"
    return f"{title(key)} {value} dB" if key in TERMS else f"{title(key)} (calculated) {value}"


def _uncertainty(rated: RatedSpectra, series: int) -> str:
    numbers = rated.numbers_of(series)
    fine, expanded = numbers["rw_fine"], numbers["rw_uncertainty"]
    if fine is None or expanded is None:
        return ""
    demonstrated = fine - ONE_SIDED_95 * rating_uncertainty("rw", rated.situation)
    return (
        f"In 0.1 dB steps, Rw {_relation(rated, series, 'rw')} {number(fine, '.1f')} ± "
        f"{expanded:.1f} dB (95 %), which demonstrates {number(demonstrated, '.1f')} dB "
        f"(95 %, one-sided). ISO 12999-1, situation {rated.situation}: "
        f"{SITUATIONS[rated.situation]}; u is the standard uncertainty."
    )


def _band_table(rated: RatedSpectra, series: int) -> Table:
    spectra, contour = rated.spectra, rated.rating.contour
    shifted = contour.shape_db + rated.numbers["rw"][series]
    reference = dict(zip(contour.bands_hz, shifted.tolist(), strict=True))
    has_uncertainty = not (rated.rating.in_octaves or rated.are_predicted[series])
    uncertainties = band_uncertainties(rated.situation)
    as_rated = round_half_away(spectra.values[series] * 10) / 10
    at_limit = spectra.at_limit[series]
    return Table(
        title="Band values",
        headers=["f (Hz)", "R (dB)", "Ref. (dB)", *["u (dB)"] * has_uncertainty],
        rows=[
            [
                f"{band:g}",
                "≥ " * bool(limited) + number(value, ".1f"),
                number(reference[band], ".0f") if band in reference else "",
                *[number(uncertainties[band], ".1f")] * has_uncertainty,
            ]
            for band, value, limited in zip(spectra.frequencies_hz, as_rated, at_limit, strict=True)
        ],
        marked=frozenset(at_limit.nonzero()[0].tolist()),
    )


def _without_answers(details: Mapping[str, str]) -> dict[str, str]:
    """The ratings that `predict` wrote are worked out afresh, and its interval gets a name."""
    kept = {label: text for label, text in details.items() if not label.startswith("predicted")}
    if kept.get("lower") and kept.get("upper"):
        kept["Likely range of the model's rating (dB)"] = (
            f"{kept.pop('lower')} to {kept.pop('upper')}"
        )
    return kept


def _fill_form(
    own: Mapping[str, str], given: Mapping[str, str]
) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The form's fields, and the details that belong in none of them.

    A field that nothing fills is left blank, to be written in.
    """
    filled = [(label, text) for label, text in (*given.items(), *own.items()) if text]
    details = {
        field_of(label) or simplified(label) or label: (label, text) for label, text in filled
    }
    return [details.pop(field, (field, "")) for field in FORM], list(details.values())


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_DETAIL else f"{text[: _LONGEST_DETAIL - 1]}…"
