"""Single-number ratings of airborne sound insulation, for one spectrum or a million."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hushfit._core.arrays import Floats, Integers
from hushfit.acoustics import curves
from hushfit.acoustics.bands import OCTAVES_HZ, bands_between, nominal_frequency
from hushfit.errors import HushfitError

RATINGS = ("rw", *curves.TERMS, "stc", "oitc")
MAX_DECIBELS = 500  # catches placeholders such as 999, and keeps energy sums finite

# 20.15 is a little less in binary, yet a half to the person who typed it.
_HALF = 0.5 + 1e-9
_ROWS_IN_CACHE = 1024

# For one spectrum a Python number, or None; for many an array, with NaN in None's place.
Rated = Any


def _term(name: str) -> property:
    return property(lambda rating: rating._whole(np.floor(rating._x_a(name) + _HALF) - rating._rw))


@dataclass(frozen=True, eq=False, repr=False)
class Rating:
    """The ratings of spectra, in dB. Each is worked out when it is asked for.

    A rating that lacks one of its bands is None, or NaN in an array.
    """

    frequencies_hz: tuple[float, ...]
    values_db: Floats
    in_octaves: bool

    c = _term("c")
    ctr = _term("ctr")
    c_50_3150 = _term("c_50_3150")
    ctr_50_3150 = _term("ctr_50_3150")
    c_50_5000 = _term("c_50_5000")
    ctr_50_5000 = _term("ctr_50_5000")
    c_100_5000 = _term("c_100_5000")
    ctr_100_5000 = _term("ctr_100_5000")

    @property
    def rw(self) -> Rated:
        """The weighted sound reduction index of ISO 717-1."""
        return self._whole(self._rw)

    @property
    def rw_fine(self) -> Rated:
        """Rw in 0.1 dB steps, for statements of uncertainty. Rw is its floor."""
        return _as_number(self._rw_tenths / 10, float)

    @property
    def stc(self) -> Rated:
        """The sound transmission class of ASTM E413."""
        return self._whole(self._over(curves.STC.bands_hz, _stc, self.values_db))

    @property
    def oitc(self) -> Rated:
        """The outdoor-indoor transmission class of ASTM E1332."""
        power = curves.OITC.power
        loss = self._over(curves.OITC.bands_hz, lambda db: _loss(db * 10, power), self.values_db)
        return self._whole(np.floor(loss + _HALF))

    @property
    def contour(self) -> curves.Contour:
        """The reference curve that Rw is read from."""
        return curves.RW_OCTAVES if self.in_octaves else curves.RW

    def rw_plus(self, term: str) -> Rated:
        """Rw plus a term such as `"ctr"`, before it is rounded."""
        return _as_number(self._x_a(term), float)

    def bands_of(self, name: str) -> tuple[float, ...]:
        """The bands that one of `RATINGS` needs."""
        if name in curves.TERMS:
            return self._noise(name).bands_hz
        return {
            "rw": self.contour.bands_hz,
            "stc": curves.STC.bands_hz,
            "oitc": curves.OITC.bands_hz,
        }[name]

    def __repr__(self) -> str:
        return f"Rating(rw={self.rw!r}, c={self.c!r}, ctr={self.ctr!r})"

    @cached_property
    def _tenths(self) -> Floats:
        return round_half_away(self.values_db * 10)

    @cached_property
    def _rw_tenths(self) -> Floats:
        # Whole tenths add up exactly, so a total of exactly 32.0 dB passes, as it must.
        shape, allowed = self.contour.shape_db * 10, self.contour.allowed_db * 10
        highest = self._over(
            self.contour.bands_hz, lambda part: highest_shift(part - shape, allowed), self._tenths
        )
        return np.floor(highest)

    @cached_property
    def _rw(self) -> Floats:
        return np.floor(self._rw_tenths / 10)

    def _noise(self, term: str) -> curves.Noise:
        return (self.in_octaves and curves.OCTAVE_TERMS.get(term)) or curves.TERMS[term]

    def _x_a(self, term: str) -> Floats:
        noise = self._noise(term)
        return self._over(noise.bands_hz, lambda part: _loss(part, noise.power), self._tenths)

    def _over(
        self, bands_hz: tuple[float, ...], rule: Callable[[Floats], Floats], values: Floats
    ) -> Floats:
        """Apply a rule to some bands of each spectrum, a cacheful of spectra at a time."""
        positions = _positions(self.frequencies_hz, bands_hz)
        if positions is None:
            return np.full(values.shape[:-1], np.nan)
        if values.size <= _ROWS_IN_CACHE * values.shape[-1]:
            return rule(values.take(positions, axis=-1))
        parts = np.array_split(values, len(values) // _ROWS_IN_CACHE)
        return np.concatenate([rule(part.take(positions, axis=-1)) for part in parts])

    @staticmethod
    def _whole(values: Floats) -> Rated:
        return _as_number(values, int)


def rate(frequencies_hz: ArrayLike, values_db: ArrayLike) -> Rating:
    """Rate spectra of the sound reduction index R.

    Parameters
    ----------
    frequencies_hz : (bands,)
        Nominal or exact band centres, in any order. If all of them are octave centres,
        the values are taken for octave bands.
    values_db : (bands,) or (n, bands)
        R, with NaN for a band that was not measured.

    Examples
    --------
    >>> hushfit.rate([125, 250, 500, 1000, 2000], [14, 23, 30, 33, 34]).rw
    32
    """
    try:
        frequencies = np.asarray(frequencies_hz, dtype=float)
        values = np.array(values_db, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise HushfitError(f"Frequencies and values must be arrays of numbers: {error}") from error
    if values.ndim > 2 or not frequencies.size or values.shape[-1:] != (frequencies.size,):
        raise HushfitError(
            f"Frequencies of shape {frequencies.shape} do not fit values of shape {values.shape}. "
            "Give one value for each band, and one row for each spectrum."
        )
    if np.count_nonzero(np.abs(values) > MAX_DECIBELS):
        raise HushfitError(
            f"{values[np.abs(values) > MAX_DECIBELS][0]:g} dB is not a sound reduction index. "
            "Mark a band that was not measured with NaN."
        )
    bands, in_octaves = _nominal_bands(frequencies.tobytes())
    return Rating(bands, values, in_octaves)


def title(name: str) -> str:
    """A rating's name as the standards write it: `ctr_50_3150` is Ctr,50–3150."""
    head, *limits = name.split("_")
    symbol = head.capitalize() if head in ("rw", "ctr") else head.upper()
    return symbol + ("," if limits and head == "ctr" else "") + "–".join(limits)


def octave_values(rating: Rating) -> tuple[tuple[float, ...], Floats]:
    """The octaves whose thirds are all given, and R in each: their mean transmitted power."""
    given = rating.frequencies_hz
    if rating.in_octaves:
        return given, rating.values_db
    thirds = {octave: bands_between(octave / 1.4, octave * 1.4) for octave in OCTAVES_HZ}
    whole = {octave: bands for octave, bands in thirds.items() if set(bands) <= set(given)}
    positions = np.array([list(map(given.index, bands)) for bands in whole.values()], dtype=int)
    tenths = rating.values_db[..., positions.reshape(-1, 3)] * 10
    return tuple(whole), _loss(tenths, np.full(3, 1 / 3))


def highest_shift(excess: Floats, allowed: float) -> Floats:
    """The largest t at which the shortfalls max(0, t − excess) add up to `allowed` at most.

    Their total is the largest of k·t − (sum of the k smallest excesses), so each k bounds t.
    """
    counts, running_sums = _running_sums(excess.shape[-1])
    sums = np.dot(running_sums, np.sort(excess).T)
    return np.minimum.reduce(((sums.T + allowed) / counts).T)


def round_half_away(values: Floats) -> Floats:
    """The nearest whole numbers, with halves rounded as people do: away from zero."""
    return np.trunc(values + np.copysign(_HALF, values))


def _stc(values_db: Floats) -> Floats:
    excess = round_half_away(values_db) - curves.STC.shape_db
    by_total = np.floor(highest_shift(excess, curves.STC.allowed_db))
    return np.minimum(by_total, excess.min(axis=-1) + curves.STC_DEEPEST_DIP_DB)


def _loss(tenths: Floats, power: Floats) -> Floats:
    """How many decibels a noise loses in passing the specimen."""
    return -10 * np.log10(np.exp(tenths * (-math.log(10) / 100)).dot(power))


def _as_number(values: Floats, kind: type[int | float]) -> Rated:
    if values.ndim:
        return values
    return None if math.isnan(values) else kind(values)


@cache
def _running_sums(size: int) -> tuple[Floats, Floats]:
    return np.arange(1.0, size + 1), np.tri(size)


@lru_cache
def _nominal_bands(frequencies_hz: bytes) -> tuple[tuple[float, ...], bool]:
    bands: list[float] = []
    for frequency in np.frombuffer(frequencies_hz):
        band = nominal_frequency(frequency)
        if band is None:
            raise HushfitError(
                f"{frequency:g} Hz is not the centre of a third-octave band. "
                "Give centres such as 100, 125 and 160."
            )
        if band in bands:
            raise HushfitError(f"The {band:g} Hz band is given twice. Keep one of the two.")
        bands.append(band)
    return tuple(bands), set(bands) <= set(OCTAVES_HZ)


@lru_cache
def _positions(given_hz: tuple[float, ...], needed_hz: tuple[float, ...]) -> Integers | None:
    if not set(needed_hz) <= set(given_hz):
        return None
    return np.array([given_hz.index(band) for band in needed_hz])
