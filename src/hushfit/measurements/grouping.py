"""Which readings belong to which specimen. Readings with different names are never averaged."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.errors import TableError
from hushfit.measurements.labels import Quantity
from hushfit.measurements.positions import ALIKE_DB, DISTINCT_DB, HOW_TO_LABEL, offsets, widest_gap
from hushfit.measurements.readings import MEASURED, Reading
from hushfit.measurements.spectra import Spectra
from hushfit.tables.cells import folded

_EVERY_SPECIMEN = "all"

Groups = dict[str, list[Reading]]


def by_specimen(levels: Spectra, readings: Sequence[Reading]) -> Groups:
    """Each specimen's own readings, then the room's where it has none of that quantity."""
    return {
        f"{declared} {name}".strip() or levels.stem: own
        for declared, group in _by_declared_specimen(levels, readings).items()
        for name, own in _by_name(levels, group).items()
    }


def _by_declared_specimen(levels: Spectra, readings: Sequence[Reading]) -> Groups:
    groups = defaultdict(list)
    for reading in readings:
        groups[folded(reading.specimen)].append(reading)
    shared = groups.pop(_EVERY_SPECIMEN, []) if len(groups) > 1 else []
    unnamed = groups.pop("", []) if len(groups) > 1 else []
    named = {reading.quantity for group in groups.values() for reading in group}
    for stray in unnamed if len(groups) > 1 else ():
        if stray.quantity in named:
            raise TableError(
                f"{levels.place(stray.series)} names no specimen. Enter one, or "
                f"'{_EVERY_SPECIMEN}' for a background or a reverberation time that all share."
            )
    specimens = {}
    for group in groups.values():
        own = group + unnamed
        measured = {reading.quantity for reading in own}
        specimens[own[0].specimen] = own + [it for it in shared if it.quantity not in measured]
    return specimens


def _by_name(levels: Spectra, readings: Sequence[Reading]) -> Groups:
    """Each receiving room's name, as in "L2 cork", is a specimen, and finds its other readings."""
    named: dict[Quantity, Groups] = {quantity: defaultdict(list) for quantity in MEASURED}
    for reading in readings:
        named[reading.quantity][folded(reading.label.name)].append(reading)
    received = named[Quantity.L2]
    if len(received) > 1:
        _check_are_specimens(levels, named)
    specimens = {}
    for key in list(received) or [""]:
        own = [it for groups in named.values() for it in _of(levels, key, groups, received)]
        label = received[key][0].label if received else None
        is_name = label and (len(received) > 1 or label.is_specimen or key in named[Quantity.L1])
        specimens[label.name if label and is_name else ""] = own
    return specimens


def _of(levels: Spectra, key: str, groups: Groups, received: Groups) -> list[Reading]:
    """One quantity's readings for a specimen: its own, or else those that all share."""
    shared = [name for name in groups if name not in received or not name]
    for reading in groups.get("", ()) if len(received) > 1 else ():
        source, microphone = reading.label.source.name, reading.label.microphone.name
        # Beside specimens 1 and 2, "T 1" may be the first one's, or the first decay of both.
        if received.keys() & {f"s{source}", f"m{microphone}", microphone} - {"s", "m", ""}:
            raise _question(levels, list(received.values()))
    strangers = [name for name in shared if name != key]
    if strangers and (key in groups or len(strangers) > 1) and strangers != [""]:
        raise _question(levels, [groups[name] for name in groups])
    return groups[key] if key in groups else [it for name in shared for it in groups[name]]


def _check_are_specimens(levels: Spectra, named: dict[Quantity, Groups]) -> None:
    """Unknown words may also name positions, or another quantity. The levels can rule that out."""
    received = named[Quantity.L2]
    groups = list(received.values())
    if "" in received:
        raise _question(levels, groups)
    if all(group[0].label.is_specimen for group in groups):
        return
    have_l1, have_t = (received.keys() <= named[it].keys() for it in (Quantity.L1, Quantity.T))
    heights = offsets(np.array([levels.values[group[0].series] for group in groups]))
    are_apart = widest_gap(heights) > (ALIKE_DB if have_l1 else DISTINCT_DB)
    could_be_noise = not (have_l1 or named[Quantity.BACKGROUND])
    are_numbers = all(re.fullmatch(r"\d+( \d+)+", name) for name in received)
    if could_be_noise or are_numbers or (any(_twins(list(received), heights)) and not have_t):
        raise _question(levels, groups)
    if not (are_apart or (have_l1 and have_t)):
        raise _question(levels, groups)


def _twins(names: Sequence[str], heights: Floats) -> Iterator[bool]:
    """Whether two share a word and measure alike, as "cork left" and "cork right" do."""
    for first, second in combinations(range(len(names)), 2):
        is_alike = abs(heights[first] - heights[second]) <= ALIKE_DB
        yield is_alike and not set(names[first].split()).isdisjoint(names[second].split())


def _question(levels: Spectra, groups: Sequence[Sequence[Reading]]) -> TableError:
    first, second = (levels.cited(group[0].series) for group in groups[:2])
    return TableError(
        f"In {levels.source.name}, {first} and {second} differ in their names, so they may be of "
        f"several specimens, source positions or microphones, or be other quantities. "
        + HOW_TO_LABEL
    )
