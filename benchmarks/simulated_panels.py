"""Simulated panels and their spectra, by physics that the spectrum model does not contain.

Sound takes three paths, whose powers add: a stiff damped plate, with coincidence; the pores, as
a rigid layer of finite depth; and a slit at the edge. Each laboratory has its own room modes, and
each measurement its own noise. Nothing is imported from hushfit.

    python benchmarks/simulated_panels.py > src/hushfit/samples/recipes_with_spectra_simulated.csv
"""

import sys
from dataclasses import dataclass

import numpy as np

BANDS_HZ = (
    *(50, 63, 80, 100, 125, 160, 200, 250, 315, 400, 500),
    *(630, 800, 1000, 1250, 1600, 2000, 2500, 3150, 4000, 5000),
)
LABELS = ("Thickness (mm)", "Density (kg/m³)", "Binder (%)", "Fine fraction (%)")
# ISO 12999-1, situation C.
REPEATABILITY_DB = np.array([2.0, 1.8, 1.6, 1.4, 1.2, 1.0, 0.9, 0.8, 0.7, *[0.6] * 12])
AIR_DENSITY, SOUND_SPEED, AREA_M2 = 1.21, 343.0, 0.8

_OMEGA = 2 * np.pi * np.array(BANDS_HZ)[:, None]
_ANGLES = (np.arange(180) + 0.5) * np.pi / 360
# Grazing sound fades gradually, and is not cut off at 78°.
_SHARES = np.sin(2 * _ANGLES) * np.exp(-1.2 * _ANGLES**2)


@dataclass(frozen=True)
class Material:
    modulus_pa: float
    loss_factor: float
    resistivity_pa_s_m2: float
    """Of a middling recipe."""
    slit: float
    """The share of the power that passes the edge."""
    noise: float = 1.0
    """In multiples of the standard's repeatability."""


MATERIALS = {
    "rubber crumb": Material(4e8, 0.12, 2e6, 2e-5),
    "open crumb": Material(5e7, 0.2, 3e5, 1e-4),
    "stiff board": Material(3e9, 0.03, 4e6, 1e-5),
    "sealed board": Material(3e9, 0.03, 1e10, 1e-4),
    "noisy laboratory": Material(4e8, 0.12, 2e6, 2e-5, noise=2.0),
}


def simulate(material, rows=36, seed=0):
    """Recipes in the order of `LABELS`, and R to 0.1 dB in each of `BANDS_HZ`."""
    rng = np.random.default_rng(seed)
    spread = (np.argsort(rng.random((4, rows))) + 0.5) / rows
    X = np.column_stack(
        [
            10 + 5 * np.floor(4 * spread[0]),
            np.round(600 + 500 * spread[1], -1),
            np.round(4 + 12 * spread[2], 1),
            5 * np.round(20 * spread[3]),
        ]
    )
    passed = np.array([_transmission(material, *recipe, rng) for recipe in X])
    room_modes = rng.normal(0, REPEATABILITY_DB / 2)
    noise = rng.normal(0, material.noise * REPEATABILITY_DB, passed.shape)
    return X, np.round(-10 * np.log10(passed) + room_modes + noise, 1)


def to_csv(X, spectra, columns=range(4)):
    header = ["Specimen", *(LABELS[at] for at in columns), *map(str, BANDS_HZ)]
    rows = (
        [f"Sim{row + 1:02}", *(f"{X[row, at]:g}" for at in columns), *map(str, spectra[row])]
        for row in range(len(X))
    )
    return "".join(",".join(cells) + "\n" for cells in (header, *rows))


def _transmission(material, thickness_mm, density, binder, fine, rng):
    thickness = thickness_mm / 1000
    porosity = (1 - density / 1300) * (1 - binder / 40)
    # Kozeny and Carman's law, with the scatter of mixing by hand.
    tightness = ((1 - porosity) / 0.74) ** 2 / (porosity / 0.26) ** 3 / (1.4 - 0.008 * fine) ** 2
    resistivity = material.resistivity_pa_s_m2 * tightness * rng.lognormal(0, 0.08)
    modulus = material.modulus_pa * (density / 850) ** 2 * (binder / 10) ** 0.7
    plate = _plate(density * thickness, modulus * thickness**3 / 11, material.loss_factor)
    slit = material.slit * rng.lognormal(0, 0.2) * (1 + 600 / np.array(BANDS_HZ))
    return plate + _pores(thickness, porosity, resistivity) + slit


def _plate(mass, bending_stiffness, loss_factor):
    """Cremer's thin plate. A small one radiates long waves poorly."""
    trace = _OMEGA / SOUND_SPEED * np.sin(_ANGLES)
    stiffness = bending_stiffness * (1 + 1j * loss_factor) * trace**4 / _OMEGA
    passed = _averaged(1 + 1j * (_OMEGA * mass - stiffness) * _admittance() / 2)
    size = _OMEGA[:, 0] / SOUND_SPEED * np.sqrt(AREA_M2)
    return passed * size / (size + 2.5)


def _pores(thickness, porosity, resistivity):
    """The transfer matrix of the air in a rigid porous layer."""
    density = 2 * AIR_DENSITY / porosity + resistivity / (1j * _OMEGA)
    bulk_modulus = 101_325 / porosity
    phase = _OMEGA * np.sqrt(density / bulk_modulus) * thickness
    phase = phase.real + 1j * np.maximum(phase.imag, -50)
    ratio = np.sqrt(density * bulk_modulus) * _admittance()
    return _averaged(np.cos(phase) + 0.5j * np.sin(phase) * (ratio + 1 / ratio))


def _admittance():
    return np.cos(_ANGLES) / (AIR_DENSITY * SOUND_SPEED)


def _averaged(pressure_ratio):
    return np.abs(pressure_ratio) ** -2 @ _SHARES / _SHARES.sum()


if __name__ == "__main__":
    sys.stdout.buffer.write(to_csv(*simulate(MATERIALS["rubber crumb"], seed=100)).encode())
