"""What theory expects of a single leaf.

Properties of panels may be arrays, and broadcast against each other. A spectrum adds the bands
as a last axis: n panels give shape (n, bands).
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from hushfit._core.arrays import Floats
from hushfit.acoustics.curves import RW
from hushfit.acoustics.rating import highest_shift
from hushfit.errors import HushfitError

SOUND_SPEED_M_S = 343.0
AIR_IMPEDANCE_PA_S_M = 415.0
USUAL_AREA_M2 = 0.8
AREAS_M2 = (0.001, 1000.0)

_FIELD_INCIDENCE_DB = 5
_STEEPEST_ANGLE = np.radians(78)
_ANGLES = 16  # Gauss–Legendre points
_PISTON_BELOW = 1.3  # wavenumber times the shorter side


@dataclass(frozen=True, slots=True)
class Window:
    """The rectangular opening in which a specimen is tested."""

    width_m: float
    height_m: float

    @classmethod
    def square(cls, area_m2: float) -> "Window":
        if not AREAS_M2[0] <= area_m2 <= AREAS_M2[1]:
            raise HushfitError(f"{area_m2:g} cannot be a panel's area. Give it in m², such as 0.8.")
        return cls(area_m2**0.5, area_m2**0.5)

    def radiation_efficiency(self, frequencies_hz: ArrayLike) -> Floats:
        """σ of forced waves, well below coincidence (ISO 12354-1, Annex B)."""
        b, a = sorted((self.width_m, self.height_m))
        wavenumber = 2 * np.pi * _floats(frequencies_hz) / SOUND_SPEED_M_S
        # For long waves the standard's formula falls too fast, and then below zero.
        # There the panel radiates as a piston does, with the square of the frequency.
        k = np.maximum(wavenumber, _PISTON_BELOW / b)
        shape = -0.964 - (0.5 + b / (np.pi * a)) * np.log(b / a) + 5 * b / (2 * np.pi * a)
        efficiency = (np.log(k * np.sqrt(a * b)) - shape + 1 / (4 * np.pi * a * b * k**2)) / 2
        return np.minimum(2, efficiency) * (wavenumber / k) ** 2


def mass_law(
    surface_mass_kg_m2: ArrayLike, frequencies_hz: ArrayLike, window: Window | None = None
) -> Floats:
    """R of a limp airtight leaf: at field incidence, or in a window of finite size."""
    mass_times_frequency = _per_band(surface_mass_kg_m2) * _floats(frequencies_hz)
    head_on = 20 * np.log10(np.pi * mass_times_frequency / AIR_IMPEDANCE_PA_S_M)
    if window is None:
        return head_on - _FIELD_INCIDENCE_DB
    return head_on - 10 * np.log10(2 * window.radiation_efficiency(frequencies_hz))


def single_leaf_bound(surface_mass_kg_m2: ArrayLike, window: Window | None = None) -> Floats:
    """The mass law's Rw, unrounded. Double leaves and very stiff specimens can exceed it."""
    at_unit_mass = mass_law(1, RW.bands_hz, window) - RW.shape_db
    return 20 * np.log10(_floats(surface_mass_kg_m2)) + highest_shift(at_unit_mass, RW.allowed_db)


def coincidence_frequency(
    *,
    thickness_m: ArrayLike,
    density_kg_m3: ArrayLike,
    youngs_modulus_pa: ArrayLike,
    poisson_ratio: ArrayLike,
) -> Floats:
    """Where bending waves become as fast as sound in air, and R dips. In Hz."""
    thickness, poisson = _floats(thickness_m), _floats(poisson_ratio)
    bending_stiffness = _floats(youngs_modulus_pa) * thickness**3 / (12 * (1 - poisson**2))
    surface_mass = _floats(density_kg_m3) * thickness
    return SOUND_SPEED_M_S**2 / (2 * np.pi) * np.sqrt(surface_mass / bending_stiffness)


def coincidence_dip(ratio: ArrayLike, loss_factor: ArrayLike) -> Floats:
    """What bending waves add to the mass law, in dB, at `ratio` times the critical frequency.

    This is Sharp's approximation: nothing up to half that frequency, Cremer's 10 lg(2ηf/πfc)
    from there up until the mass law is regained, and a straight line in between.
    """
    octaves = np.log2(_floats(ratio))
    depth = 10 * np.log10(2 / np.pi * _floats(loss_factor)) + _FIELD_INCIDENCE_DB
    recovery = 10 * np.log10(2) * np.maximum(octaves, 0)
    return np.minimum(np.clip(octaves + 1, 0, 1) * depth + recovery, 0)


def permeable_sheet(
    surface_mass_kg_m2: ArrayLike,
    flow_resistance_pa_s_m: ArrayLike,
    frequencies_hz: ArrayLike,
    window: Window | None = None,
) -> Floats:
    """R of a limp sheet that air leaks through, at field incidence. `inf` is airtight.

    Above resistance / (2π·mass) the leak takes over: R flattens, and mass stops mattering.
    A `window` makes the mass count for more or less, as in `mass_law`, and leaves the leak alone.
    """
    size_gain = 10 ** ((mass_law(1, frequencies_hz, window) - mass_law(1, frequencies_hz)) / 20)
    reactance = 2j * np.pi * _floats(frequencies_hz) * _per_band(surface_mass_kg_m2) * size_gain
    loading = 1 / (1 / _per_band(flow_resistance_pa_s_m) + 1 / reactance) / AIR_IMPEDANCE_PA_S_M / 2
    linear, square = 2 * loading.real, np.abs(loading) ** 2
    passed = sum(
        weight / (1 + cosine * (linear + cosine * square))
        for cosine, weight in zip(*_incidence(), strict=True)
    )
    return -10 * np.log10(passed)


def resized(
    values_db: Floats,
    frequencies_hz: ArrayLike,
    tested: Window,
    wanted: Window,
    surface_mass_kg_m2: Floats | None = None,
) -> Floats:
    """Spectra as theory expects them of panels of another size.

    Only the sound that the moving mass passes depends on size; what leaks through does not.
    An unknown mass is taken to be the lightest that could give the spectrum.
    """
    at_unit_mass = mass_law(1, frequencies_hz, tested)
    if surface_mass_kg_m2 is None:
        surface_mass_kg_m2 = 10 ** ((values_db - at_unit_mass).max(axis=-1) / 20)
    excess_db = values_db - mass_law(surface_mass_kg_m2, frequencies_hz, tested)
    share = 10 ** (np.minimum(excess_db, 0) / 10)
    growth = 10 ** ((at_unit_mass - mass_law(1, frequencies_hz, wanted)) / 10)
    return values_db - 10 * np.log10(1 + share * (growth - 1))


@cache
def _incidence() -> tuple[Floats, Floats]:
    """The cosines of the angles at which sound arrives, and each one's share of the power."""
    points, weights = np.polynomial.legendre.leggauss(_ANGLES)
    angles = (points + 1) / 2 * _STEEPEST_ANGLE
    weights = weights * np.sin(angles) * np.cos(angles)
    return np.cos(angles), weights / weights.sum()


def _floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=float)


def _per_band(values: ArrayLike) -> Floats:
    return _floats(values)[..., None]
