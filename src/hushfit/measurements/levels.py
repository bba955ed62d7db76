"""A file of room levels, background levels and reverberation times, reduced to spectra of R."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from hushfit.acoustics.bands import listed
from hushfit.acoustics.reduction import SourcePosition, sound_reduction_index
from hushfit.arrays import Flags, Floats
from hushfit.errors import HushfitError, TableError
from hushfit.measurements import headers
from hushfit.measurements.readings import (
    Quantity,
    Reading,
    readings_by_specimen,
    refuse_hidden_groups,
)
from hushfit.measurements.spectra import Spectra
from hushfit.tables.cells import plain

AREA = "Test area (m²)"
VOLUME = "Receiving room volume (m³)"

_FEWEST_SOURCES, _FEWEST_MICROPHONES, _FEWEST_DECAYS = 2, 5, 6


def reduce_levels(levels: Spectra, *, area_m2: float, volume_m3: float) -> Spectra:
    """R of each specimen, with its limit flags and the details that all its rows share."""
    for name, size in (("area", area_m2), ("volume", volume_m3)):
        if not 0 < size < math.inf:
            raise HushfitError(f"The {name} must be a number above zero, not {size:g}.")
    specimens = readings_by_specimen(levels)
    results, notices = [], list(levels.notices)
    for name, readings in specimens.items():
        positions = list(_source_positions(levels, name, readings))
        result = sound_reduction_index(positions, area_m2=area_m2, volume_m3=volume_m3)
        results.append(result)
        notices += [f"{name!r}: {remark}" for remark in _remarks(levels, positions, *result)]
    return Spectra(
        source=levels.source,
        frequencies_hz=levels.frequencies_hz,
        names=list(specimens),
        values=np.array([index_db for index_db, _ in results]),
        at_limit=np.array([at_limit for _, at_limit in results]),
        details={
            **_shared_details(levels, list(specimens.values())),
            AREA: [plain(area_m2)] * len(specimens),
            VOLUME: [plain(volume_m3)] * len(specimens),
        },
        places=[levels.places[readings[0].series] for readings in specimens.values()],
        notices=tuple(notices),
    )


def _source_positions(
    levels: Spectra, specimen: str, readings: Sequence[Reading]
) -> Iterator[SourcePosition]:
    rooms = [reading for reading in readings if reading.quantity in (Quantity.L1, Quantity.L2)]
    sources = dict.fromkeys(reading.source for reading in rooms) or {"": None}
    if "" in sources and len(sources) > 1:
        stray = next(reading for reading in rooms if not reading.source)
        raise TableError(
            f"{levels.place(stray.series)} names no source position, though others do. Enter one."
        )

    def taken(quantity: Quantity, source: str) -> list[Reading]:
        found = [reading for reading in readings if reading.quantity is quantity]
        own = [reading for reading in found if reading.source == source]
        if quantity is Quantity.T or (quantity is Quantity.BACKGROUND and not own):
            own = found  # these belong to the room
        if not own and quantity is not Quantity.BACKGROUND:
            where = f" at source position {source!r}" if found else ""
            raise TableError(
                f"{levels.source.name} has no {quantity.name} for {specimen!r}{where}. "
                "R needs L1 (source room), L2 (receiving room) and T (reverberation time)."
            )
        return own

    def values(quantity: Quantity, source: str) -> Floats:
        return levels.values[[reading.series for reading in taken(quantity, source)]]

    for source in sources:
        refuse_hidden_groups(levels, taken(Quantity.L1, source), taken(Quantity.L2, source))
        yield SourcePosition(
            source_room_db=values(Quantity.L1, source),
            receiving_room_db=values(Quantity.L2, source),
            background_db=values(Quantity.BACKGROUND, source),
            reverberation_s=values(Quantity.T, source),
        )


def _remarks(
    levels: Spectra, positions: Sequence[SourcePosition], index_db: Floats, at_limit: Flags
) -> Iterator[str]:
    rooms = [room for at in positions for room in (at.source_room_db, at.receiving_room_db)]
    decays = positions[0].reverberation_s
    counts = (len(positions), min(map(len, rooms)), len(decays))
    least = (_FEWEST_SOURCES, _FEWEST_MICROPHONES, _FEWEST_DECAYS)
    yield "source positions: {}, microphone positions: {}, decays: {}.".format(*counts) + (
        " ISO 10140 asks for {}, {} and {}.".format(*least) if np.less(counts, least).any() else ""
    )
    has_index = ~np.isnan(index_db)
    has_gaps = np.isnan(np.vstack([*rooms, decays])).any(axis=0)
    unknown = np.any([np.isnan(at.background_db).all(axis=0) for at in positions], axis=0)
    for flags, remark in (
        (~has_index, "no R at {}: a level or the reverberation time is missing."),
        (has_index & has_gaps, "some cells at {} are empty, so the others were averaged."),
        (has_index & unknown, "no background at {}, so R there is uncorrected and may be too low."),
        (at_limit, "limit of measurement at {}: R there is a lower bound, marked >=."),
    ):
        if flags.any():
            yield remark.format(listed(levels.bands_where(flags)))
    if has_index.any() and np.median(index_db[has_index]) < 0:
        yield "R is negative in most bands. Check that L1 and L2 are not swapped."


def _shared_details(
    levels: Spectra, specimens: Sequence[Sequence[Reading]]
) -> dict[str, list[str]]:
    """The details, such as a recipe, on which the readings of each specimen agree."""
    shared = {}
    for label, cells in levels.details.items():
        if headers.is_key(label):
            continue
        said = [{cells[reading.series] for reading in own} - {""} for own in specimens]
        if max(map(len, said)) == 1:
            shared[label] = ["".join(texts) for texts in said]
    return shared
