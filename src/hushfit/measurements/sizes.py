"""The test area and the receiving room's volume: from the file, or as they were typed."""

import math
from collections.abc import Iterator, Mapping, Sequence

from hushfit.errors import HushfitError, Parameter, TableError
from hushfit.measurements.fields import AREA, UNITS, VOLUME, field_of, unit_of
from hushfit.measurements.spectra import Spectra
from hushfit.tables import is_missing
from hushfit.tables.cells import Notation, to_numbers

_WORDS = {
    AREA: ("test area", "m²", Parameter("area_m2")),
    VOLUME: ("receiving room's volume", "m³", Parameter("volume_m3")),
}
_USUAL_AREAS_M2, _USUAL_VOLUMES_M3 = (0.01, 40), (0.05, 1000)
_ROUNDING = 0.005


def stated_sizes(spectra: Spectra, field: str, specimens: Sequence[Sequence[int]]) -> list[float]:
    """`AREA` or `VOLUME` of each specimen, given as its series. NaN where the file is silent."""
    what, unit, _ = _WORDS[field]
    labels = [label for label in spectra.details if field_of(label) == field]
    sizes = []
    for own in specimens:
        said = [item for label in labels for item in _numbers(spectra, field, label, own)]
        for place, size in said[1:]:
            if not _agree(size, said[0][1]):
                raise TableError(
                    f"{said[0][0]} gives the {what} as {said[0][1]:g} {unit}, but {place} gives "
                    f"{size:g} {unit} for the same specimen. Correct one of them."
                )
        sizes.append(said[0][1] if said else math.nan)
    return sizes


def sizes_to_use(
    spectra: Spectra, field: str, specimens: Mapping[str, Sequence[int]], typed: float | None
) -> list[float]:
    """Each specimen's own. The typed one serves those that have none, and overrules nothing."""
    stated = stated_sizes(spectra, field, list(specimens.values()))
    if typed is None:
        return stated
    if not 0 < typed < math.inf:
        raise HushfitError(f"The {_WORDS[field][0]} must be a number above zero, not {typed:g}.")
    refuse_conflict(spectra, field, specimens, typed)
    if any(map(math.isnan, stated)):
        _refuse_rivals(spectra, field, typed)
    return [typed if math.isnan(size) else size for size in stated]


def refuse_conflict(
    spectra: Spectra, field: str, specimens: Mapping[str, Sequence[int]], typed: float
) -> None:
    """A typed size that no specimen needs was meant for them all."""
    what, unit, option = _WORDS[field]
    stated = stated_sizes(spectra, field, list(specimens.values()))
    if any(map(math.isnan, stated)):
        return
    for name, size in zip(specimens, stated, strict=True):
        if not _agree(size, typed):
            raise TableError(
                f"{spectra.source.name} gives {name!r} a {what} of {size:g} {unit}, but ",
                option,
                f" is {typed:g}. Leave that out to use each specimen's own, or correct the file.",
            )


def doubts_on_sizes(area_m2: float, volume_m3: float) -> Iterator[str]:
    def is_usual(area: float, volume: float) -> bool:
        # An opening is part of one wall of the room.
        fits = area <= 2 * volume ** (2 / 3)
        return fits and _within(area, _USUAL_AREAS_M2) and _within(volume, _USUAL_VOLUMES_M3)

    both = f"an area of {area_m2:g} m² and a volume of {volume_m3:g} m³"
    if not is_usual(area_m2, volume_m3) and is_usual(volume_m3, area_m2):
        yield f"{both} look swapped"
    elif not is_usual(area_m2, volume_m3):
        yield f"{both} fit no test room, so one may be in another unit"


def _within(value: float, ends: tuple[float, float]) -> bool:
    return ends[0] <= value <= ends[1]


def _agree(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=_ROUNDING)


def _numbers(
    spectra: Spectra, field: str, label: str, series: Sequence[int]
) -> Iterator[tuple[str, float]]:
    """Each distinct value under a label, in SI units, after its place."""
    cells = {spectra.details[label][at]: at for at in reversed(series)}
    for cell, at in reversed(cells.items()):
        if is_missing(cell):
            continue
        place, (number, _, own_unit) = f"{spectra.place(at)}, {label!r}", cell.partition(" ")
        factor = UNITS[field].get(
            unit_of(own_unit or label) or own_unit or next(iter(UNITS[field]))
        )
        size = float(to_numbers([number], Notation())[0]) * (factor or math.nan)
        if not size > 0:
            what, unit, _ = _WORDS[field]
            raise TableError(f"{place}: {cell!r} is not a {what}. Enter one number, in {unit}.")
        yield place, float(f"{size:.10g}")


def _refuse_rivals(spectra: Spectra, field: str, typed: float) -> None:
    """A column in m² or m³ may be the file's own size, under a name that is not known here."""
    what, unit, option = _WORDS[field]
    for label, cells in spectra.details.items():
        is_rival = (
            unit_of(label) == next(iter(UNITS[field])) or label in ("S", "V")[field == VOLUME]
        )
        if is_rival and not field_of(label):
            for size in to_numbers(list(set(cells)), Notation()).tolist():
                if size > 0 and not _agree(size, typed):
                    raise TableError(
                        f"In {spectra.source.name}, {label!r} is {size:g}, but ",
                        option,
                        f" is {typed:g}. If it is the {what}, call it {field!r}; if not, remove "
                        f"{unit} from its name.",
                    )
