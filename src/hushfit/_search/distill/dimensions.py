"""What the headers' units suggest: products and ratios of inputs, and absolute temperature."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import permutations

from hushfit._core.columns import Column
from hushfit.formula.counting import ABSOLUTE_ZEROS

Dimension = tuple[int, ...]
"""The powers of mass, length, time and amount of substance."""

_SYMBOLS: dict[str, Dimension] = {
    r"[kmμu]?g|t|lbs?": (1, 0, 0, 0),
    r"[kdcmμun]?m|in|inch|ft": (0, 1, 0, 0),
    r"[mμu]?s|sec|min|h|hrs?|hours?|d|days?|weeks?|years?": (0, 0, 1, 0),
    r"[kmμu]?mol": (0, 0, 0, 1),
    r"[dcmμu]?l|cc": (0, 3, 0, 0),
    r"[km]?hz|rpm": (0, 0, -1, 0),
    r"kn|n|lbf": (1, 1, -2, 0),
    r"[hkmg]?pa|m?bar|[pk]si|atm": (1, -1, -2, 0),
    r"[km]?j|k?wh": (1, 2, -2, 0),
    r"[km]?w": (1, 2, -3, 0),
    r"gsm|psf": (1, -2, 0, 0),
    r"pcf": (1, -3, 0, 0),
}
_FAMILIAR = {
    "a pure number": (0, 0, 0, 0),
    "mass": (1, 0, 0, 0),
    "surface mass": (1, -2, 0, 0),
    "density": (1, -3, 0, 0),
    "length": (0, 1, 0, 0),
    "area": (0, 2, 0, 0),
    "volume": (0, 3, 0, 0),
    "time": (0, 0, 1, 0),
    "speed": (0, 1, -1, 0),
    "stress": (1, -1, -2, 0),
    "energy": (1, 2, -2, 0),
    "amount": (0, 0, 0, 1),
    "concentration": (0, -3, 0, 1),
}
_TEMPERATURE = re.compile(r"(?:[°o] ?|deg(?:rees?)?\.? ?)?([cfk])")
_DIFFERENCE = re.compile(r"δ|∆|delta|diff|rise|drop|change|gradient|super|subcool|\bdt\b")


def compounds(inputs: Sequence[Column], target: Column) -> Iterator[tuple[int, int, int]]:
    """Each `j, k, power` for which `inputs[j] * inputs[k]**power` is a familiar quantity, or one
    of the target's kind."""
    known = {k: found for k, column in enumerate(inputs) if (found := dimension(column))}
    wanted = {*_FAMILIAR.values(), dimension(target)}
    for (j, a), (k, b) in permutations(known.items(), 2):
        for power in (1, -1) if j < k else (-1,):
            if tuple(p + power * q for p, q in zip(a, b, strict=True)) in wanted:
                yield j, k, power


def dimension(column: Column) -> Dimension | None:
    """Of a unit such as `kg/m³` or `kg m-3`, or of the end of a name such as `density_kg_m3`."""
    if column.unit:
        return _parsed(column.unit)
    words = column.label.split("_")
    endings = (_parsed("/".join(words[start:])) for start in range(1, len(words)))
    return next(filter(None, endings), None)


def absolute_zero(column: Column) -> float | None:
    """What turns a temperature into an absolute one. None for a difference, or anything else."""
    name, unit = _folded(column.name), _folded(column.unit)
    if not unit and "temp" in name:
        unit = name.rpartition("_")[2]
    scale = _TEMPERATURE.fullmatch(unit)
    # Alone, these letters are also coulombs, farads and thousands.
    if not scale or (unit == scale[1] and not re.search(r"temp|^t\d?$", name) and unit != "k"):
        return None
    return None if _DIFFERENCE.search(name.replace("_", " ")) else ABSOLUTE_ZEROS[scale[1]]


def _parsed(unit: str) -> Dimension | None:
    total: Dimension = (0, 0, 0, 0)
    for place, part in enumerate(_folded(unit).replace("−", "-").split("/")):
        for word in re.split(r"[\s·⋅*.()]+", part.strip("() ")):
            if word == "1":
                continue
            match = re.fullmatch(r"(\D+?)\^?(-?\d)?", word)
            symbol = match and next((s for s in _SYMBOLS if re.fullmatch(s, match[1])), None)
            if not match or not symbol:
                return None
            power = int(match[2] or 1) * (-1 if place else 1)
            total = tuple(p + power * q for p, q in zip(total, _SYMBOLS[symbol], strict=True))
    return total if any(total) else None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
