"""The standard uncertainties that ISO 12999-1:2020 gives for airborne sound insulation, in dB."""

from hushfit.acoustics.curves import RATED_BANDS_HZ

SITUATIONS = {
    "A": "between laboratories",
    "B": "same site, different teams",
    "C": "repeatability",
}
TWO_SIDED_95 = 1.96
ONE_SIDED_95 = 1.65  # for showing that a requirement is met

_OF_RATINGS = {
    "rw": (1.2, 0.9, 0.4),
    "c": (1.3, 0.9, 0.5),
    "ctr": (1.5, 1.1, 0.7),
    "c_50_3150": (1.3, 1.0, 0.7),
    "ctr_50_3150": (1.5, 1.3, 1.0),
    "c_50_5000": (1.3, 1.1, 0.7),
    "ctr_50_5000": (1.5, 1.0, 1.0),
    "c_100_5000": (1.3, 1.1, 0.5),
    "ctr_100_5000": (1.5, 1.1, 0.7),
}
_OF_BANDS = {
    "A": "6.8 4.6 3.8 3.0 2.7 2.4 2.1 1.8 1.8 1.8 1.8 1.8 1.8 1.8 1.8 1.8 1.8 1.9 2.0 2.4 2.8",
    "B": "4.0 3.6 3.2 2.8 2.4 2.0 1.8 1.6 1.4 1.2 1.1 1.0 1.0 1.0 1.0 1.0 1.0 1.3 1.6 1.9 2.2",
    "C": "2.0 1.8 1.6 1.4 1.2 1.0 0.9 0.8 0.7 0.6 0.6 0.6 0.6 0.6 0.6 0.6 0.6 0.6 0.6 0.6 0.6",
}


def rating_uncertainty(name: str = "rw", situation: str = "A") -> float:
    """Of Rw, or of Rw plus the term that is named."""
    return dict(zip(SITUATIONS, _OF_RATINGS[name], strict=True))[situation]


def band_uncertainties(situation: str = "A") -> dict[float, float]:
    """Of R, for each third-octave band from 50 to 5000 Hz."""
    return dict(zip(RATED_BANDS_HZ, map(float, _OF_BANDS[situation].split()), strict=True))
