"""What a result can be: no strength is negative, and no conversion passes 100%."""

import re

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit._core.units import is_unit
from hushfit.tables import vocabulary
from hushfit.tables.description import Ends

# Scales whose zero is a convention, or a direction.
_SIGNED_UNIT = re.compile(r"dB.*|[°º].*|deg.*|[CFK]|[mk]?V|k?J/mol|kcal/mol|eV", re.IGNORECASE)
_PERCENT = vocabulary.Terms("percent pct perc prozent")


def guess_bounds(column: Column, values: Floats) -> Ends:
    """The name and the unit propose a bound, and a measurement beyond it refutes it."""
    name, measured = column.name, values[np.isfinite(values)]
    *others, last = vocabulary.words(name) or ("",)
    unit = column.unit or (last if others and is_unit(last) else "")
    is_percentage = "%" in column.label or _PERCENT.occur_in(name)
    is_share = vocabulary.SHARE.occur_in(name) and (is_percentage or not unit)
    is_amount = bool(unit) or is_percentage or is_share or vocabulary.AMOUNT.occur_in(name)
    is_signed = _SIGNED_UNIT.fullmatch(unit) or vocabulary.SIGNED.occur_in(name)
    if is_signed or not is_amount or not measured.size or measured.min() < 0:
        return None, None
    if is_share and not is_percentage and measured.max() <= 1:
        return 0.0, 1.0
    is_part = is_share or (is_percentage and not vocabulary.BEYOND_WHOLE.occur_in(name))
    return 0.0, 100.0 if is_part and measured.max() <= 100 else None
