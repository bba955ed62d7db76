"""Readings are averaged only if they are positions of one measurement, by label or by level."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.acoustics.plausibility import median
from hushfit.errors import TableError
from hushfit.measurements import headers
from hushfit.measurements.descriptions import quantity_columns
from hushfit.measurements.labels import Position, Quantity
from hushfit.measurements.readings import Reading
from hushfit.measurements.spectra import Spectra
from hushfit.tables import is_number
from hushfit.tables.kinds import is_notes

# Over a whole spectrum, the positions in a diffuse room agree to about 1 dB.
ALIKE_DB, DISTINCT_DB, _FAULTY_DB = 2.5, 5, 6
# Two reverberation times that are 5 % apart give the same R to 0.1 dB, whichever is meant.
_ROOMS_APART_DB = {Quantity.T: 0.22, Quantity.BACKGROUND: 1.0}
_PAIR_ALIKE_DB, _DECAYS_ALIKE_DB = 1.5, 1.0
HOW_TO_LABEL = (
    "Say which, as in 'L2 specimen A source 1 mic 3', or under the labels Specimen, "
    "Source position and Microphone. Delete any that R does not need."
)


def offsets(values: Floats) -> Floats:
    """How far each series lies above the others, over the spectrum as a whole."""
    return np.nan_to_num(median(values - median(values.T)))


def widest_gap(heights: Floats) -> float:
    return float(np.diff(np.sort(heights)).max(initial=0))


def check_microphones(levels: Spectra, readings: Sequence[Reading]) -> Iterator[str]:
    """Refuse one quantity's readings unless they may be averaged. Yields doubts about them."""
    if len(readings) < 2:
        return
    quantity, series = readings[0].quantity, [reading.series for reading in readings]
    values = levels.values[series]
    heights = offsets(10 * np.log10(values) if quantity is Quantity.T else values)
    positions = [(it.label.source.name, it.label.microphone) for it in readings]
    microphones = [microphone for _, microphone in positions]
    cited = [
        levels.cited(series[at]) for at in sorted({heights.argmin(), heights.argmax()} | {0, 1})
    ]
    first, second = cited[0], cited[-1] if np.ptp(heights) else cited[1]
    is_known = len(set(positions)) == len(positions) and all(
        microphone.is_spelt_out or (source and not microphone.name)
        for source, microphone in positions
    )
    if not is_known:
        if len(readings) == 2 and widest_gap(heights) > _ROOMS_APART_DB.get(quantity, np.inf):
            symbol = "T" if quantity is Quantity.T else "Background"
            raise TableError(
                f"In {levels.source.name}, {first} and {second} differ, and may be of the two "
                f"rooms. Call them '{symbol} source room' and '{symbol} receiving room', or, if "
                f"both are of the receiving room, '{symbol} mic 1' and '{symbol} mic 2'."
            )
        alike = _PAIR_ALIKE_DB if len(readings) == 2 else ALIKE_DB
        alike = _DECAYS_ALIKE_DB if quantity is Quantity.T else alike
        is_repeated = quantity is Quantity.L2 and _have_one_heading(levels, series)
        if widest_gap(heights) > alike or is_repeated or not _count_up(microphones):
            raise _question(levels, f"{first} and {second}")
    if quantity in (Quantity.L1, Quantity.L2):
        yield from _faulty(levels, series, heights, "microphone positions")


def check_sources(levels: Spectra, received: Sequence[Reading], index_db: Floats) -> Iterator[str]:
    """As `check_microphones`, for the R of each source position and one L2 from each."""
    heights, series = offsets(index_db), [reading.series for reading in received]
    if not all(it.label.source.is_spelt_out for it in received) and widest_gap(heights) > ALIKE_DB:
        raise _question(levels, " and ".join(map(levels.cited, series[:2])))
    yield from _faulty(levels, series, heights, "source positions")


def refuse_hidden_groups(levels: Spectra, l1: Sequence[Reading], l2: Sequence[Reading]) -> None:
    """Levels that are about to be averaged must not be split by a column of unknown meaning."""
    understood = quantity_columns(levels)
    are_numbered = len({reading.label.microphone for reading in l2}) == len(l2)
    for label, cells in levels.details.items():
        if is_notes(label) or label in understood or headers.is_source(label):
            continue
        first, second = ([cells[reading.series] for reading in room] for room in (l1, l2))
        is_repeated = len(set(second)) < len(second)
        in_both = set(first) == set(second) and (is_repeated or not are_numbered)
        in_words = not are_numbered and not all(map(_is_serial, second))
        is_microphone = headers.is_microphone(label) and not is_repeated
        if len(set(second)) > 1 and not is_microphone and (in_both or in_words):
            raise TableError(
                f"In {levels.source.name}, the levels differ in {label!r}, so they may be of "
                f"several specimens, source positions or microphones. {HOW_TO_LABEL}"
            )


def _is_serial(cell: str) -> bool:
    """Whether a cell may be a meter's own: a total, a time, or the number of its file."""
    return is_number(cell) or bool(re.search(r"\d{3}|\d:\d", cell))


def _have_one_heading(levels: Spectra, series: Sequence[int]) -> bool:
    """Whether columns are headed alike, as those of two specimens would be."""
    is_down = levels.places[series[0]].startswith("column")
    return is_down and len({levels.headings[at] for at in series}) == 1


def _count_up(microphones: Sequence[Position]) -> bool:
    """Positions are numbered 1, 2, 3, where thicknesses are 10 and 20, and a copy is L2 (2)."""
    numbers = {int(it.name) for it in microphones if it.name.isdecimal() and not it.is_spelt_out}
    are_all_named = len({bool(it.name) for it in microphones}) == 1
    return are_all_named and max(numbers, default=0) - min(numbers, default=0) <= len(numbers)


def _faulty(levels: Spectra, series: Sequence[int], heights: Floats, others: str) -> Iterator[str]:
    # Two positions each lie only half their difference from their median.
    if np.abs(heights).max() * (2 if len(series) == 2 else 1) > _FAULTY_DB:
        worst = len(series) - 1 - int(np.abs(heights[::-1]).argmax())
        apart = np.abs(np.delete(heights, worst) - heights[worst]).min()
        yield f"{levels.cited(series[worst])} is {apart:.0f} dB from the other {others} throughout"


def _question(levels: Spectra, which: str) -> TableError:
    return TableError(
        f"In {levels.source.name}, {which} are not known to be positions of one measurement, so "
        f"they may be of several specimens, source positions or microphones. {HOW_TO_LABEL}"
    )
