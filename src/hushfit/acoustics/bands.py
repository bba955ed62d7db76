"""Third-octave bands, and the labels that analysers and people give them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby

# fmt: off
THIRD_OCTAVES_HZ = (
    6.3, 8.0, 10.0, 12.5, 16.0, 20.0, 25.0, 31.5, 40.0, 50.0, 63.0, 80.0,
    100.0, 125.0, 160.0, 200.0, 250.0, 315.0, 400.0, 500.0, 630.0, 800.0,
    1000.0, 1250.0, 1600.0, 2000.0, 2500.0, 3150.0, 4000.0, 5000.0, 6300.0, 8000.0,
    10000.0, 12500.0, 16000.0, 20000.0,
)
# fmt: on
OCTAVES_HZ = THIRD_OCTAVES_HZ[1::3]
_TOLERANCE = 0.03  # exact centres lie within 1 % of nominal ones, and neighbours 25 % apart
_LONGEST_LABEL = 60

_LABEL = re.compile(
    r"""
    (?:1/[13]\ ?(?:oct(?:ave)?\.?\ ?)?)?
    (?:
        (?P<quantity>r'?|s?tl|sri|l[abcz]?[fsi]?eq|l[12bpz]|spl|t[23]0|rt(?:60)?|t|f|band|hz)
        \ ?(?:db\ )?(?:(?:at|@|-|:|=)\ ?)?
    )??
    (?P<whole>\d+)
    (?:
        k(?P<after_k>\d+)
        | (?:(?P<mark>[ .,'])(?P<after_mark>\d+))? (?P<exponent>e\+\d{1,3})? \ ?(?P<kilo>k)?
    )
    \ ?(?P<hertz>hz)?
    (?:[ ,/]*(?:r\ )?db)?
    """,
    re.VERBOSE | re.ASCII,
)
# With no unit, "T20" or "f100" is more likely a test's or a material's name than a band.
_NEEDS_NO_UNIT = re.compile(r"r'?|s?tl|sri|l\w*eq|spl|band|hz")


def bands_between(lowest_hz: float, highest_hz: float) -> tuple[float, ...]:
    return tuple(band for band in THIRD_OCTAVES_HZ if lowest_hz <= band <= highest_hz)


def nominal_frequency(frequency_hz: float) -> float | None:
    """The name of the band with this centre, such as 1250 for 1259."""
    return next(
        (band for band in THIRD_OCTAVES_HZ if math.isclose(frequency_hz, band, rel_tol=_TOLERANCE)),
        None,
    )


def band_frequency(label: str) -> float | None:
    """The nominal frequency that a header names, as `1k25` or `LZeq 1250 Hz` do, or None."""
    if len(label) > _LONGEST_LABEL:
        return None
    text = unicodedata.normalize("NFKC", label).casefold().replace("′", "'").replace("’", "'")
    match = _LABEL.fullmatch(" ".join(re.sub(r"[_()\[\]]", " ", text).split()))
    if not match:
        return None
    band = next(filter(None, map(nominal_frequency, _readings(match))), None)
    quantity = match["quantity"]
    if band and quantity and not match["hertz"]:
        # "R10" and "R 20" are replicates; ratings begin at 50 Hz.
        too_low = band < 50 and not quantity.endswith("eq")
        if too_low or not _NEEDS_NO_UNIT.fullmatch(quantity):
            return None
    return band


def listed(bands_hz: Iterable[float]) -> str:
    """Bands for a message, with runs joined: "50–100, 4000 Hz"."""
    steps = enumerate(sorted(map(THIRD_OCTAVES_HZ.index, bands_hz)))
    runs = [
        [f"{THIRD_OCTAVES_HZ[position]:g}" for _, position in run]
        for _, run in groupby(steps, key=lambda step: step[1] - step[0])
    ]
    parts = (f"{run[0]}–{run[-1]}" if len(run) > 3 else ", ".join(run) for run in runs)
    return f"{', '.join(parts)} Hz"


def _readings(label: re.Match[str]) -> Iterator[float]:
    """What the digits may mean, the likeliest first: 1.250 is 1250, but 63.096 is 63."""
    whole, fraction = label["whole"], label["after_k"] or label["after_mark"] or ""
    scale = "e3" if label["kilo"] or label["after_k"] else label["exponent"] or ""
    if len(fraction) == 3 and len(whole) <= 2 and int(whole) and not scale:
        yield float(whole + fraction)
    if label["mark"] not in (" ", "'"):
        yield float(f"{whole}.{fraction}{scale}")
