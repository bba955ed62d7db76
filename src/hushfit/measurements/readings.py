"""What each series in a file of room levels is: its quantity, specimen and position."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hushfit.acoustics.bands import listed
from hushfit.errors import TableError
from hushfit.measurements import headers
from hushfit.measurements.descriptions import descriptions, said_under, specimen_names
from hushfit.measurements.labels import Label, Position, Quantity, read_label
from hushfit.measurements.spectra import Spectra
from hushfit.tables import is_missing
from hushfit.tables.cells import folded

MEASURED = (Quantity.L1, Quantity.L2, Quantity.BACKGROUND, Quantity.T)
NEEDED = "R needs L1 (source room), L2 (receiving room) and T (reverberation time)."

_LONGEST_REVERBERATION_S = 60


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    series: int
    quantity: Quantity
    specimen: str
    """As a column or a row labelled Specimen gives it."""
    label: Label
    """With the positions that labels of their own give."""
    is_t30: bool


def read_readings(levels: Spectra) -> tuple[list[Reading], dict[int, str]]:
    """The series that R is worked out from, and why each of the others is left out."""
    texts = descriptions(levels)
    names = specimen_names(texts)
    specimens, sources, microphones = (
        said_under(levels, test)
        for test in (headers.is_specimen, headers.is_source, headers.is_microphone)
    )
    readings, unknown, left_out = [], [], {}
    # A series without values is a row of the template that was not needed.
    for series in np.flatnonzero(~np.isnan(levels.values).all(axis=1)).tolist():
        label = read_label(texts[series], names)
        if reason := _why_unused(label, levels, series):
            left_out[series] = reason
        elif label.quantity is None or label.quantity not in MEASURED:
            unknown.append(series)
        else:
            _check_values(levels, series, label.quantity)
            label = replace(
                label,
                source=_position(sources[series]) or label.source,
                microphone=_position(microphones[series]) or label.microphone,
            )
            readings.append(
                Reading(
                    series=series,
                    quantity=label.quantity or Quantity.L1,
                    specimen=specimens[series],
                    label=label,
                    is_t30="t30" in folded(texts[series]).replace(" ", ""),
                )
            )
    for series in unknown:
        if not _is_difference(levels, series, readings):
            raise TableError(
                f"{levels.place(series)} does not say what was measured, or in which room. Name "
                "it L1 (source room), L2 (receiving room), Background or T (reverberation time), "
                "in its header or under the label Quantity; or delete it."
            )
        left_out[series] = Quantity.DIFFERENCE.value
    if not readings:
        what = next(iter(left_out.values()), "no values")
        raise TableError(f"{levels.source.name} holds {what}. {NEEDED}")
    left_out |= _second_best(readings)
    return [reading for reading in readings if reading.series not in left_out], left_out


def _position(cell: str) -> Position | None:
    return None if is_missing(cell) else Position(folded(cell), is_spelt_out=True)


def _why_unused(label: Label, levels: Spectra, series: int) -> str:
    if label.is_spread:
        return "an extreme or the scatter, and no mean level"
    if label.quantity in (Quantity.BACKGROUND, Quantity.T) and label.room == 1:
        return "of the source room, where R needs the receiving room's"
    if label.quantity is Quantity.BACKGROUND and not np.nan_to_num(levels.values[series]).any():
        return "zeros, taken for “not measured”"
    is_other = label.quantity and label.quantity not in (*MEASURED, Quantity.LEVEL)
    return label.quantity.value if label.quantity and is_other else ""


def _is_difference(levels: Spectra, series: int, readings: Sequence[Reading]) -> bool:
    """Whether a series is L1 − L2, whatever it is called."""
    l1, l2 = (
        levels.values[[it.series for it in readings if it.quantity is room]]
        for room in (Quantity.L1, Quantity.L2)
    )
    own = levels.values[series]
    return any((np.fmax.reduce(np.abs(row - l2 - own), axis=1) < 0.11).any() for row in l1)


def _second_best(readings: Sequence[Reading]) -> Iterator[tuple[int, str]]:
    """A series that only repeats others in another form gives way to them."""
    rivals = defaultdict(list)
    for reading in readings:
        rivals[reading.quantity, folded(reading.specimen), reading.label.name].append(reading)
    for group in rivals.values():
        for reason, flags in (
            ("weighted, beside unweighted levels", [it.label.is_weighted for it in group]),
            ("corrected, beside the measured levels", [it.label.is_corrected for it in group]),
            ("a mean of the positions beside it", [it.label.is_mean for it in group]),
            ("T30, beside the T20 that ISO 10140-4 prefers", [it.is_t30 for it in group]),
        ):
            if not all(flags):
                yield from (
                    (it.series, reason) for it, flag in zip(group, flags, strict=True) if flag
                )


def _check_values(levels: Spectra, series: int, quantity: Quantity) -> None:
    values, place = levels.values[series], levels.place(series)
    if marked := levels.bands_where(levels.at_limit[series]):
        raise TableError(
            f"{place}, {listed(marked)}: a limit mark is not a reading. Enter the level as it was "
            "measured, and the background in a series of its own."
        )
    impossible = (values <= 0) | (values > _LONGEST_REVERBERATION_S)
    if quantity is Quantity.T and impossible.any():
        raise TableError(
            f"{place}, {listed(levels.bands_where(impossible))}: {values[impossible][0]:g} is not "
            "a reverberation time. Enter it in seconds, or leave the cell empty."
        )
