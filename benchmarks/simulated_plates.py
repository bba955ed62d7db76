"""Simulated airtight plates, by three theories that differ around the critical frequency.

Nothing is imported from hushfit. Each theory gives R in `BANDS_HZ` for one plate.
"""

import numpy as np

BANDS_HZ = np.array(
    [100, 125, 160, 200, 250, 315, 400, 500, 630, 800, 1000, 1250, 1600, 2000, 2500, 3150]
)
LABELS = ("Thickness (mm)", "Density (kg/m³)", "Modulus (GPa)")
NOISE_DB, SOUND_SPEED, AIR_IMPEDANCE = 0.7, 343.0, 415.0


def sharp(mass, critical_hz, loss_factor=0.03):
    """The mass law up to half the critical frequency, Cremer's line above it, and a bridge."""

    def limp(frequency):
        return 20 * np.log10(mass * frequency) - 47

    def stiff(frequency):
        return (
            limp(frequency) + 5 + 10 * np.log10(2 * loss_factor * frequency / np.pi / critical_hz)
        )

    ends = [limp(critical_hz / 2), stiff(critical_hz)]
    bridge = np.interp(np.log2(BANDS_HZ / critical_hz), [-1, 0], ends)
    below, above = critical_hz / 2 > BANDS_HZ, critical_hz < BANDS_HZ
    return np.select([below, above], [limp(BANDS_HZ), stiff(BANDS_HZ)], bridge)


def cremer(mass, critical_hz, loss_factor=0.02):
    """An infinite plate, integrated over the angles up to 78° and over each band."""
    angles = (np.arange(600) + 0.5) * np.radians(78) / 600
    frequency = BANDS_HZ[:, None, None] * 2 ** (np.linspace(-2, 2, 5)[:, None] / 15)
    bending = (frequency / critical_hz) ** 2 * np.sin(angles) ** 4
    inertia = np.pi * frequency * mass * np.cos(angles) / AIR_IMPEDANCE
    passed = np.abs(1 + inertia * (loss_factor * bending + 1j * (1 - bending))) ** -2
    return -10 * np.log10(np.average(passed, axis=2, weights=np.sin(2 * angles)).mean(axis=1))


def finite(mass, critical_hz, side_m=1.2):
    """Forced and resonant waves in a square plate, whose edges add to its damping."""
    ratio = BANDS_HZ / critical_hz
    loss_factor = 0.01 + mass / (485 * np.sqrt(BANDS_HZ))
    forced = 0.5 * (np.log(2 * np.pi * BANDS_HZ / SOUND_SPEED * side_m) + 0.16)
    edges = 4 * SOUND_SPEED / (np.pi**2 * side_m * critical_hz) * np.sqrt(ratio)
    free = np.where(ratio < 1, edges, 1) / np.sqrt(np.abs(1 - np.minimum(ratio, 1 / ratio)) + 1e-9)
    resonant = np.pi * np.minimum(free, 1.5) ** 2 / (2 * loss_factor * ratio)
    passed = 2 * forced * (ratio < 1) + resonant
    return 20 * np.log10(np.pi * BANDS_HZ * mass / AIR_IMPEDANCE) - 10 * np.log10(passed)


THEORIES = {"Sharp": sharp, "Cremer": cremer, "finite": finite}


def simulate(theory, rows=36, seed=0):
    """Recipes in the order of `LABELS`, R to 0.1 dB, and the true critical frequencies."""
    rng = np.random.default_rng(seed)
    X = np.exp(rng.uniform(np.log([10, 500, 1.5]), np.log([50, 2000, 15]), (rows, 3))).round(1)
    thickness, density, modulus = X[:, 0] / 1000, X[:, 1], X[:, 2] * 1e9
    critical = SOUND_SPEED**2 / (2 * np.pi * thickness) * np.sqrt(11 * density / modulus)
    spectra = np.array(list(map(theory, thickness * density, critical)))
    return X, np.round(spectra + rng.normal(0, NOISE_DB, spectra.shape), 1), critical


def to_csv(X, spectra):
    rows = ([f"Sim{at + 1:02}", *row] for at, row in enumerate(np.hstack([X, spectra]).tolist()))
    header = ["Specimen", *LABELS, *BANDS_HZ]
    return "".join(",".join(map(str, cells)) + "\n" for cells in (header, *rows))
