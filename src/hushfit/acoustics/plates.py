"""The critical frequencies, and the one dip around them, that best explain a family of plates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats, Integers, sample_rows
from hushfit.acoustics.physics import coincidence_dip

OCTAVES = np.arange(-18, 25) / 6
"""Above the critical frequency: where a `Dip` is tabulated."""

_LOSS_FACTORS = np.geomspace(0.003, 0.3, 17)
_STEPS_AN_OCTAVE = 24
_MOST_ROWS = 200
_ROUNDS = 3
# The price of bending Sharp's curve and of leaving it, beside a misfit of the same size.
_BENDING, _LEAVING = 1.0, 0.1


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Dip:
    """What bending waves add to the mass law, in dB, at each of `OCTAVES`."""

    at_unit_mass: Floats
    per_log_mass: Floats
    """A heavier plate loses more to its frame, so its dip is shallower."""

    def at(self, octaves: Floats, log_mass: Floats) -> Floats:
        depth, growth = (
            np.interp(octaves, OCTAVES, it) for it in (self.at_unit_mass, self.per_log_mass)
        )
        return depth + log_mass * growth


def fit_plates(
    bands_hz: Sequence[float], mass_kg_m2: Floats, excess_db: Floats
) -> tuple[Dip, Floats]:
    """The dip, and each plate's critical frequency, from R less the mass law.

    `excess_db` has shape (plates, bands). A dip beyond the bands gets the nearest place that fits.
    """
    bands, log_mass = np.log2(bands_hz), np.log(mass_kg_m2)
    candidates = np.arange(bands[0], bands[-1] + 1, 1 / _STEPS_AN_OCTAVE)
    octaves, rows = bands - candidates[:, None], sample_rows(len(excess_db), _MOST_ROWS)
    sharp = coincidence_dip(2**octaves, _LOSS_FACTORS[:, None, None])
    misfits = (sharp**2).sum(axis=-1, keepdims=True) - 2 * sharp @ excess_db[rows].T
    loss_factor = _LOSS_FACTORS[misfits.min(axis=1).sum(axis=1).argmin()]
    theory = coincidence_dip(2**OCTAVES, loss_factor)
    dip, offsets = Dip(at_unit_mass=theory, per_log_mass=0 * theory), np.zeros(len(bands))
    for _ in range(_ROUNDS):
        places = _places(dip, octaves, log_mass[rows], excess_db[rows] - offsets)
        dip, offsets = _reshaped(theory, octaves[places], log_mass[rows], excess_db[rows])
    return dip, 2 ** candidates[_places(dip, octaves, log_mass, excess_db - offsets)]


def _places(dip: Dip, octaves: Floats, log_mass: Floats, excess_db: Floats) -> Integers:
    """For each plate, the row of `octaves` at which the dip fits best."""
    misfits = [((dip.at(row, log_mass[:, None]) - excess_db) ** 2).sum(axis=1) for row in octaves]
    return np.argmin(misfits, axis=0)


def _reshaped(
    theory: Floats, octaves: Floats, log_mass: Floats, excess_db: Floats
) -> tuple[Dip, Floats]:
    """The dip by penalised least squares, with an offset in each band, which is the room's."""
    inside = np.clip(octaves, OCTAVES[0], OCTAVES[-1])[..., None]
    weights = np.maximum(1 - np.abs(inside - OCTAVES) / (OCTAVES[1] - OCTAVES[0]), 0)
    left_over = excess_db - weights @ theory
    design = np.concatenate([weights, weights * (log_mass - log_mass.mean())[:, None, None]], -1)
    centred = (design - design.mean(axis=0)).reshape(left_over.size, -1)
    bends = np.diff(np.eye(len(OCTAVES)), 2, axis=0)
    penalty = np.kron(
        np.diag([1, 10]), _BENDING * bends.T @ bends + _LEAVING * np.eye(len(OCTAVES))
    )
    change = np.linalg.solve(centred.T @ centred + penalty, centred.T @ left_over.ravel())
    depth, growth = np.split(change, 2)
    dip = Dip(at_unit_mass=theory + depth - growth * log_mass.mean(), per_log_mass=growth)
    return dip, np.mean(left_over - design @ change, axis=0)
