"""What a file says of a test: the window's area, and each specimen's surface mass."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.acoustics.diagnosis import Diagnosis, diagnose
from hushfit.acoustics.physics import USUAL_AREA_M2, Window
from hushfit.acoustics.surface_mass import find_surface_mass, why_no_surface_mass
from hushfit.measurements.fields import AREA, UNITS, field_of, unit_of
from hushfit.measurements.results import RatedSpectra
from hushfit.tables.cells import Notation, to_numbers


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Conditions:
    area_m2: float
    mass_kg_m2: Floats
    """NaN where it is not given."""
    notices: tuple[str, ...]


def read_conditions(labels: Sequence[str], values: Floats, area_m2: float | None) -> Conditions:
    """`values` has a column for each label. The area defaults to theirs, or to 0.8 m²."""
    notices = []
    factors = [UNITS[AREA].get(unit_of(it), 0) * (field_of(it) == AREA) for it in labels]
    areas = values * factors
    stated = np.unique(areas[areas > 0])
    if area_m2 is None:
        area_m2 = float(np.median(stated)) if stated.size else USUAL_AREA_M2
    Window.square(area_m2)
    if others := stated[~np.isclose(stated, area_m2, rtol=0.05)].tolist():
        notices.append(
            f"The mass law is for a window of {area_m2:g} m², but the table gives "
            f"an area of {others[0]:g} m²."
        )
    mass = find_surface_mass(labels)
    if mass is None and (why := why_no_surface_mass(labels)):
        notices.append(f"The surface mass is unknown, so the mass law is not used. {why}")
    masses = mass.of(values) if mass else np.full(len(values), np.nan)
    if mass and (lacking := np.isnan(masses).sum()):
        notices.append(f"Specimens left out of the mass law, for want of a mass: {lacking:,}.")
    return Conditions(area_m2=area_m2, mass_kg_m2=masses, notices=tuple(notices))


def diagnose_spectra(
    rated: RatedSpectra, area_m2: float | None = None
) -> tuple[Diagnosis | None, tuple[str, ...]]:
    """The diagnosis, if the spectra's details give their mass, and notices about it."""
    names, details = rated.spectra.names, rated.spectra.details
    columns = [to_numbers(cells, Notation()) for cells in details.values()]
    test = read_conditions(list(details), np.reshape(columns, (-1, len(names))).T, area_m2)
    rw = rated.numbers["rw_fine"]
    return diagnose(names, test.mass_kg_m2, rw, test.area_m2, rated.rating), test.notices
