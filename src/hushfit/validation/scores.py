"""The paper's four measures of a prediction."""

from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats


@dataclass(frozen=True, slots=True, kw_only=True)
class Scores:
    """NaN marks what is undefined: R² of a constant target, MAPE where a measurement is zero."""

    r2: float
    rmse: float
    mae: float
    mape: float
    """In percent."""


def score(measured: Floats, predicted: Floats) -> Scores:
    errors = np.abs(measured - predicted)
    with np.errstate(over="ignore"):
        mean_square = np.mean(errors**2)
    return Scores(
        r2=float(1 - mean_square / measured.var()) if np.ptp(measured) else np.nan,
        rmse=float(np.sqrt(mean_square)),
        mae=float(errors.mean()),
        mape=float(100 * np.mean(errors / np.abs(measured))) if measured.all() else np.nan,
    )
