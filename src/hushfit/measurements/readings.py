"""What each series in a file of room levels is: its quantity, specimen and source position."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import numpy as np

from hushfit.acoustics.bands import listed
from hushfit.arrays import Floats
from hushfit.errors import TableError
from hushfit.measurements import headers
from hushfit.measurements.spectra import Spectra
from hushfit.tables import is_missing
from hushfit.tables.cells import folded
from hushfit.tables.kinds import is_notes

_LONGEST_REVERBERATION_S = 60
_USUAL_REVERBERATION_S = 3
SEARCHED_SERIES = 100
_EVERY_SPECIMEN = "all"
_SOURCE = re.compile(r"\b(?:s|src|sp|ls|source|(?:loud)?speaker)(?: ?pos[a-z]*)? ?(\d+)")
_MICROPHONE = re.compile(r"(?<![a-z])(?:m|mp|mic[a-z]*|pos[a-z]*) ?(?:\d+|\b[a-z]\b)|\b\d+( db)?$")

Details = Mapping[str, Sequence[str]]


class Quantity(Enum):
    """What a series holds, and how people name it. The first that fits is meant."""

    BACKGROUND = r"background|bgn?|lb|l2 ?b|b2|^b\d?|^noise"
    T = r"^t\d?|t[1236]0|rt(?:60)?|reverb\w*"
    L2 = r"l2|receiv\w*"
    L1 = r"l1|sending|source(?! ?(?:pos|\d))"

    @property
    def pattern(self) -> str:
        return rf"\b(?:{self.value})\b"


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    series: int
    quantity: Quantity
    specimen: str
    source: str
    other_words: str
    """What its name says besides."""


def readings_by_specimen(levels: Spectra) -> dict[str, list[Reading]]:
    """Each specimen's own readings, then the room's where it has none of that quantity."""
    groups = defaultdict(list)
    # A series without values is a row of the template that was not needed.
    for series in np.flatnonzero(~np.isnan(levels.values).all(axis=1)).tolist():
        reading = _reading(levels, series)
        _check_values(levels, reading)
        groups[folded(reading.specimen)].append(reading)
    if not groups:
        raise TableError(f"{levels.source.name} has no values. Fill in the levels and times.")
    shared = groups.pop(_EVERY_SPECIMEN, []) if len(groups) > 1 else []
    if "" in groups and len(groups) > 2:
        raise TableError(
            f"{levels.place(groups[''][0].series)} names no specimen. Enter one, or "
            f"'{_EVERY_SPECIMEN}' for a background or a reverberation time that all share."
        )
    unnamed = groups.pop("", []) if len(groups) > 1 else []
    specimens = {}
    for named in groups.values():
        own = named + unnamed
        measured = {reading.quantity for reading in own}
        name = own[0].specimen or Path(levels.source.name).stem
        specimens[name] = own + [other for other in shared if other.quantity not in measured]
    return specimens


def holds_room_levels(spectra: Spectra) -> bool:
    """Whether a file is one to reduce."""
    return are_room_levels(spectra.names, spectra.details, spectra.values)


def are_room_levels(names: Sequence[str], details: Details, values: Floats) -> bool:
    """`values` has a row for each series. Specimens called L1, L2 and T1 are not enough."""
    found = set()
    for series, own in enumerate(values[:SEARCHED_SERIES]):
        quantity = _quantity(_descriptions(names, details, series))
        if quantity is not Quantity.T or np.fmin.reduce(own) < _USUAL_REVERBERATION_S:
            found.add(quantity)
    return found >= {Quantity.L1, Quantity.L2, Quantity.T}


def not_reduced(name: str, *, then: str) -> TableError:
    return TableError(
        f"{name} holds room levels, not the sound reduction index. "
        f"Turn them into R with `hushfit reduce`, and {then} its output."
    )


def refuse_hidden_groups(levels: Spectra, l1: Sequence[Reading], l2: Sequence[Reading]) -> None:
    """Levels that are about to be averaged must not be of several specimens or sources."""
    splits = {}
    for label, cells in levels.details.items():
        if is_notes(label):
            continue
        first, second = ([cells[reading.series] for reading in room] for room in (l1, l2))
        if not headers.is_microphone(label) or len(set(first)) < len(first):
            splits[repr(label)] = [first, second]
    splits["their names"] = [[reading.other_words for reading in room] for room in (l1, l2)]
    for what, (first, second) in splits.items():
        if set(first) == set(second) and len(set(first)) > 1:
            raise TableError(
                f"In {levels.source.name}, the levels differ in {what}, so they may be of several "
                "specimens, source positions or microphones. Say which, under the labels "
                "Specimen, Source position and Microphone, as in the file from `hushfit example`."
            )


def _reading(levels: Spectra, series: int) -> Reading:
    texts = _descriptions(levels.names, levels.details, series)
    quantity = _quantity(texts)
    if quantity is None:
        raise TableError(
            f"{levels.place(series)} does not say what was measured. Name it L1 (source room), "
            "L2 (receiving room), Background or T (reverberation time), in its header or under "
            "the label Quantity."
        )
    sources = _said(levels.details, series, headers.is_source) or _SOURCE.findall(" ".join(texts))
    source = next(iter(sources), "")
    rest = (re.sub(quantity.pattern, "", _MICROPHONE.sub("", _SOURCE.sub("", t))) for t in texts)
    return Reading(
        series=series,
        quantity=quantity,
        specimen=_specimen(levels.details, series),
        source="" if is_missing(source) else folded(source),
        other_words=" ".join(sorted({*" ".join(rest).split()} - {"room", "level"})),
    )


def _said(details: Details, series: int, is_wanted: Callable[[str], bool]) -> list[str]:
    return [cells[series] for label, cells in details.items() if is_wanted(label)]


def _specimen(details: Details, series: int) -> str:
    return next(iter(_said(details, series, headers.is_specimen)), "")


def _descriptions(names: Sequence[str], details: Details, series: int) -> list[str]:
    # A specimen may well be called T2, so its name says nothing of the quantity.
    own_name = names[series].removeprefix(_specimen(details, series))
    return [_words(text) for text in (*_said(details, series, headers.is_quantity), own_name)]


def _quantity(texts: Sequence[str]) -> Quantity | None:
    fitting = (kind for kind in Quantity for text in texts if re.search(kind.pattern, text))
    return next(fitting, None)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


def _check_values(levels: Spectra, reading: Reading) -> None:
    values, place = levels.values[reading.series], levels.place(reading.series)
    if marked := levels.bands_where(levels.at_limit[reading.series]):
        raise TableError(
            f"{place}, {listed(marked)}: a limit mark is not a reading. Enter the level as it was "
            "measured, and the background in a series of its own."
        )
    impossible = (values <= 0) | (values > _LONGEST_REVERBERATION_S)
    if reading.quantity is Quantity.T and impossible.any():
        raise TableError(
            f"{place}, {listed(levels.bands_where(impossible))}: {values[impossible][0]:g} is not "
            "a reverberation time. Enter it in seconds, or leave the cell empty."
        )
