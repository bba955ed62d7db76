"""exp, log and power without branches or library calls, so that loops over rows vectorise.

They agree with NumPy to about 1e-15, also on what is infinite or undefined. Only results and
arguments smaller than 1e-307 differ: they count as zero.
"""

from math import factorial

import numpy as np

from hushfit._search.genetic.compiling import inlined

# ln 2 in two parts; the first has so few bits that multiplying it by an exponent is exact.
_LN2_HIGH = 6.93147180369123816490e-01
_LN2_LOW = 1.90821492927058770002e-10
_ROUNDER = 1.5 * 2.0**52
_SQRT_HALF_BITS = int(np.float64(np.sqrt(0.5)).view(np.int64))
_EXP_SERIES = tuple(2 / factorial(order) for order in range(12, -1, -1))
_ATANH_SERIES = tuple(2 / order for order in range(19, 0, -2))


@inlined
def _polynomial(x: float, coefficients: tuple[float, ...]) -> float:
    total = coefficients[0]
    for coefficient in coefficients[1:]:
        total = total * x + coefficient
    return total


@inlined
def exp(x: float) -> float:
    # Adding the rounder leaves the nearest whole exponent in the low bits.
    shifted = np.float64(x * (1 / np.log(2.0)) + _ROUNDER)
    exponent = shifted - _ROUNDER
    rest = x - exponent * _LN2_HIGH - exponent * _LN2_LOW
    half_power = np.int64((shifted.view(np.int64) + 1022) << 52).view(np.float64)
    value = _polynomial(rest, _EXP_SERIES) * float(half_power)
    value = np.inf if x > 709.782712893384 else value
    return 0.0 if x < -707.0 else value


@inlined
def log(x: float) -> float:
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _SQRT_HALF_BITS) >> 52
    mantissa = float(np.int64(bits - (exponent << 52)).view(np.float64))
    ratio = (mantissa - 1) / (mantissa + 1)
    value = ratio * _polynomial(ratio * ratio, _ATANH_SERIES) + float(exponent) * np.log(2.0)
    value = value if x < np.inf else x
    value = -np.inf if x < 1e-307 else value
    return np.nan if x < 0 else value


@inlined
def power(base: float, exponent: float, log_of_size: float) -> float:
    """`log_of_size` is log(|base|), which a separate loop computes faster."""
    value = exp(exponent * log_of_size)
    is_whole = exponent == np.floor(exponent)
    is_odd = is_whole & (0.5 * exponent != np.floor(0.5 * exponent))
    value = -value if (base < 0) & is_odd else value
    value = np.nan if (base < 0) & (base > -np.inf) & (not is_whole) else value
    return 1.0 if (exponent == 0) | (base == 1) else value
