"""A file of room levels, background levels and reverberation times, reduced to spectra of R."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Flags, Floats
from hushfit._core.wording import abridged
from hushfit.acoustics.bands import listed
from hushfit.acoustics.plausibility import median
from hushfit.acoustics.reduction import SourcePosition, energy_mean, sound_reduction_index
from hushfit.errors import Parameter, TableError
from hushfit.measurements import headers
from hushfit.measurements.contents import AS_GIVEN
from hushfit.measurements.descriptions import quantity_columns
from hushfit.measurements.fields import AREA, VOLUME, WARNINGS, field_of
from hushfit.measurements.grouping import by_specimen
from hushfit.measurements.labels import Quantity
from hushfit.measurements.positions import check_microphones, check_sources, refuse_hidden_groups
from hushfit.measurements.readings import MEASURED, NEEDED, Reading, read_readings
from hushfit.measurements.sizes import doubts_on_sizes, sizes_to_use
from hushfit.measurements.slips import stray_readings, without_placeholders
from hushfit.measurements.spectra import Spectra
from hushfit.tables.cells import plain

_FEWEST = 2, 5, 6  # source positions, microphone positions and decays
_MOST_DOUBTS = 5
_BELOW_BACKGROUND_DB = 3

Taken = dict[Quantity, list[Reading]]
"""The readings for one source position."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class _Reduction:
    index_db: Floats
    at_limit: Flags
    account: list[str]
    """What was taken for what."""
    warnings: list[str]
    doubts: list[str]
    """What stops the reduction, unless the user vouches for the values."""


def reduce_levels(
    levels: Spectra,
    *,
    area_m2: float | None = None,
    volume_m3: float | None = None,
    as_given: bool = False,
) -> Spectra:
    """R of each specimen, with its limit flags, its warnings and the details that its rows share.

    The area and the volume are for specimens to which the file gives none. With `as_given`,
    values that look mistaken are used, and get a warning.
    """
    readings, left_out = read_readings(levels)
    specimens = by_specimen(levels, readings)
    series = {name: [reading.series for reading in own] for name, own in specimens.items()}
    levels, zeros = (levels, {}) if as_given else without_placeholders(levels)
    positions = {
        name: list(_source_positions(levels, name, own)) for name, own in specimens.items()
    }
    areas, volumes = (
        _sizes(levels, field, specimens, typed)
        for field, typed in ((AREA, area_m2), (VOLUME, volume_m3))
    )
    reductions = list(map(_reduce, [levels] * len(areas), positions.values(), areas, volumes))
    doubts = list(dict.fromkeys(doubt for it in reductions for doubt in it.doubts))
    if doubts and not as_given:
        more = f"; and {len(doubts) - _MOST_DOUBTS} more" if doubts[_MOST_DOUBTS:] else ""
        listing = "; ".join(doubts[:_MOST_DOUBTS]) + more
        raise TableError(f"{levels.source.name}: {listing}. Correct that. ", *AS_GIVEN)
    notices, warnings = [*levels.notices, *_left_out(levels, left_out, series)], []
    for name, reduction in zip(specimens, reductions, strict=True):
        own = [f"{levels.cited(at)}: {text}" for at in series[name] for text in zeros.get(at, ())]
        own += [*reduction.warnings, *(f"Taken as given: {doubt}." for doubt in reduction.doubts)]
        warnings.append(" ".join(text[0].upper() + text[1:] for text in own))
        notices += [f"{name!r}: {text}" for text in (*reduction.account, *own)]
    return Spectra(
        source=levels.source,
        frequencies_hz=levels.frequencies_hz,
        names=list(specimens),
        values=np.array([reduction.index_db for reduction in reductions]),
        at_limit=np.array([reduction.at_limit for reduction in reductions]),
        details={
            **_shared_details(levels, list(series.values())),
            AREA: list(map(plain, areas)),
            VOLUME: list(map(plain, volumes)),
            **({WARNINGS: warnings} if any(warnings) else {}),
        },
        places=[levels.places[own[0]] for own in series.values()],
        headings=["R"] * len(specimens),
        notices=tuple(notices),
    )


def _sizes(
    levels: Spectra, field: str, specimens: dict[str, list[Reading]], typed: float | None
) -> list[float]:
    # A source level or a decay that all share says nothing of one specimen's size.
    users = np.bincount([reading.series for own in specimens.values() for reading in own])
    series = {
        name: [it.series for it in own if users[it.series] == 1] for name, own in specimens.items()
    }
    sizes = sizes_to_use(levels, field, series, typed)
    for name, size in zip(specimens, sizes, strict=True):
        if math.isnan(size):
            raise TableError(
                f"Room levels need the test area and the room's volume. {levels.source.name} has "
                f"no {field!r} for {name!r}: add it there, or give ",
                Parameter("area_m2" if field == AREA else "volume_m3"),
                ".",
            )
    return sizes


def _source_positions(
    levels: Spectra, specimen: str, readings: Sequence[Reading]
) -> Iterator[Taken]:
    rooms = [reading for reading in readings if reading.quantity in (Quantity.L1, Quantity.L2)]
    sources = dict.fromkeys(reading.label.source.name for reading in rooms) or {"": None}
    if "" in sources and len(sources) > 1:
        stray = next(reading for reading in rooms if not reading.label.source.name)
        raise TableError(
            f"{levels.place(stray.series)} names no source position, though others do. Enter one."
        )

    def taken(quantity: Quantity, source: str) -> list[Reading]:
        found = [reading for reading in readings if reading.quantity is quantity]
        own = [reading for reading in found if reading.label.source.name == source]
        if quantity is Quantity.T or (quantity is Quantity.BACKGROUND and not own):
            own = found  # these belong to the room
        if not own and quantity is not Quantity.BACKGROUND:
            where = f" at source position {source!r}" if found else ""
            raise TableError(
                f"{levels.source.name} has no {quantity.name} for {specimen!r}{where}. "
                + " ".join([NEEDED, *levels.notices])
            )
        return own

    for source in sources:
        position = {quantity: taken(quantity, source) for quantity in MEASURED}
        refuse_hidden_groups(levels, position[Quantity.L1], position[Quantity.L2])
        _refuse_mixed_forms(levels, position)
        yield position


def _refuse_mixed_forms(levels: Spectra, position: Taken) -> None:
    sounds = [it for quantity in MEASURED[:3] for it in position[quantity]]
    for reading in sounds:
        place = f"In {levels.source.name}, {levels.cited(reading.series)}"
        if reading.label.is_weighted and not all(it.label.is_weighted for it in sounds):
            raise TableError(f"{place} is weighted, and others are not. Give unweighted levels.")
        if reading.label.is_corrected and position[Quantity.BACKGROUND]:
            raise TableError(
                f"{place} seems to be corrected for the background already. Give the level as it "
                "was measured, or delete the background."
            )


def _reduce(levels: Spectra, taken: Sequence[Taken], area: float, volume: float) -> _Reduction:
    def values(readings: Sequence[Reading]) -> Floats:
        return levels.values[[reading.series for reading in readings]]

    positions = [
        SourcePosition(
            source_room_db=values(at[Quantity.L1]),
            receiving_room_db=values(at[Quantity.L2]),
            background_db=values(at[Quantity.BACKGROUND]),
            reverberation_s=values(at[Quantity.T]),
        )
        for at in taken
    ]
    index_db, at_limit = sound_reduction_index(positions, area_m2=area, volume_m3=volume)
    doubts = list(doubts_on_sizes(area, volume))
    groups = {tuple(it.series for it in own): own for at in taken for own in at.values() if own}
    for series, own in groups.items():
        doubts += check_microphones(levels, own)
        doubts += stray_readings(levels, series, own[0].quantity)
    differences = np.array(
        [energy_mean(at.source_room_db) - energy_mean(at.receiving_room_db) for at in positions]
    )
    doubts += check_sources(levels, [at[Quantity.L2][0] for at in taken], differences)
    doubts += _swaps(levels, taken[0], positions[0])
    account = [f"{_account(levels, taken)}; S = {area:g} m², V = {volume:g} m³."]
    warnings, counts = list(_warnings(levels, positions, index_db)), _counts(positions)
    said = "source positions: {}, microphone positions: {}, decays: {}".format(*counts)
    if np.less(counts, _FEWEST).any():
        least = "{}, {} and {}".format(*_FEWEST)
        warnings.append(f"too few readings ({said}): ISO 10140 asks for {least}.")
    else:
        account.append(f"{said}.")
    if at_limit.any():
        limited = listed(levels.bands_where(at_limit))
        account.append(f"limit of measurement at {limited}: R there is a lower bound, marked >=.")
    return _Reduction(
        index_db=index_db, at_limit=at_limit, account=account, warnings=warnings, doubts=doubts
    )


def _swaps(levels: Spectra, taken: Taken, position: SourcePosition) -> Iterator[str]:
    l1, l2 = (levels.cited(taken[room][0].series) for room in (Quantity.L1, Quantity.L2))
    received = energy_mean(position.receiving_room_db)
    if median(energy_mean(position.source_room_db) - received) < 0:
        yield f"{l2} is louder than {l1} in most bands, so the rooms look swapped"
    if median(energy_mean(position.background_db) - received) > _BELOW_BACKGROUND_DB:
        yield f"{l2} is quieter than the background in most bands, so the two look swapped"


def _account(levels: Spectra, taken: Sequence[Taken]) -> str:
    parts = []
    for quantity in MEASURED:
        series = sorted({reading.series for at in taken for reading in at[quantity]})
        symbol = "background" if quantity is Quantity.BACKGROUND else quantity.name
        parts += [f"{symbol} from {_places(levels, series)}"] if series else []
    return "; ".join(parts)


def _places(levels: Spectra, series: Sequence[int]) -> str:
    """One series with its heading, or runs of them: "row 2 to row 6, row 12 to row 16"."""
    if len(series) == 1:
        return levels.cited(series[0]) if levels.headings[series[0]] else levels.places[series[0]]
    runs = np.split(np.array(series), np.flatnonzero(np.diff(series) > 1) + 1)
    ends = (dict.fromkeys(levels.places[at] for at in (run[0], run[-1])) for run in runs)
    return ", ".join(map(" to ".join, ends))


def _left_out(
    levels: Spectra, reasons: dict[int, str], used: dict[str, list[int]]
) -> Iterator[str]:
    filled = np.flatnonzero(~np.isnan(levels.values).all(axis=1)).tolist()
    unused = sorted(set(filled).difference(*used.values()))
    why = {at: reasons.get(at, "no specimen needs it") for at in unused}
    for reason in dict.fromkeys(why.values()):
        which = abridged([levels.cited(at) for at in why if why[at] == reason])
        yield f"Left out {which}: {reason}."


def _counts(positions: Sequence[SourcePosition]) -> tuple[int, int, int]:
    rooms = [room for at in positions for room in (at.source_room_db, at.receiving_room_db)]
    return len(positions), min(map(len, rooms)), len(positions[0].reverberation_s)


def _warnings(
    levels: Spectra, positions: Sequence[SourcePosition], index_db: Floats
) -> Iterator[str]:
    rooms = [room for at in positions for room in (at.source_room_db, at.receiving_room_db)]
    has_index = ~np.isnan(index_db)
    has_gaps = np.isnan(np.vstack([*rooms, positions[0].reverberation_s])).any(axis=0)
    unknown = np.any([np.isnan(at.background_db).all(axis=0) for at in positions], axis=0)
    for flags, warning in (
        (~has_index, "no R at {}: a level or the reverberation time is missing."),
        (has_index & has_gaps, "some cells at {} are empty, so the others were averaged."),
        (has_index & unknown, "no background at {}, so R there is uncorrected and may be too low."),
    ):
        if flags.any():
            yield warning.format(listed(levels.bands_where(flags)))


def _shared_details(levels: Spectra, specimens: Sequence[Sequence[int]]) -> dict[str, list[str]]:
    """The details, such as a recipe, on which the readings of each specimen agree."""
    shared, understood = {}, quantity_columns(levels)
    understood += [it for it in levels.details if headers.is_specimen(it) and it not in understood][
        :1
    ]
    for label, cells in levels.details.items():
        is_position = headers.is_source(label) or headers.is_microphone(label)
        if is_position or label in understood or field_of(label) in (AREA, VOLUME):
            continue
        said = [{cells[series] for series in own} - {""} for own in specimens]
        if max(map(len, said)) == 1:
            shared[label] = [next(iter(texts), "") for texts in said]
    return shared
