"""The size and shape of a model's errors. A residual is measured minus predicted."""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.ndimage import median_filter

from hushfit._core.arrays import Flags, Floats, sample_rows

_MOST_ROWS_FOR_SHAPIRO = 5000
_FALSE_ALARM_RATE = 0.05
_NEIGHBOURS = (7, 31)
_BULK = 0.9
# As a share of the target's spread. It keeps the rounding errors of an exact fit from counting.
_NEGLIGIBLE = 1e-3


@dataclass(frozen=True, slots=True, kw_only=True)
class ResidualStatistics:
    """The paper's table 13, over the rows that got a number. NaN marks what is undefined."""

    rows: int
    mean: float = np.nan
    sd: float = np.nan
    """Divided by n - 1."""
    rmse: float = np.nan
    ks_p: float = np.nan
    """Kolmogorov-Smirnov on standardised residuals. Standardising makes this test lenient."""
    shapiro_p: float = np.nan
    """Shapiro-Wilk, which allows for the estimated mean and spread."""


def residual_statistics(residuals: Floats) -> ResidualStatistics:
    known = residuals[np.isfinite(residuals)]
    if not len(known):
        return ResidualStatistics(rows=0)
    with np.errstate(over="ignore"):
        sd = float(known.std(ddof=1)) if len(known) > 1 else np.nan
        rmse = float(np.sqrt(np.mean(known**2)))
    ks_p = shapiro_p = np.nan
    if len(known) > 2 and np.ptp(known) > 0 and 0 < sd < np.inf:
        standard = (known - known.mean()) / sd
        ks_p = float(stats.kstest(standard, "norm", method="exact").pvalue)
        sample = standard[sample_rows(len(known), _MOST_ROWS_FOR_SHAPIRO)]
        shapiro_p = float(stats.shapiro(sample).pvalue)
    return ResidualStatistics(
        rows=len(known), mean=float(known.mean()), sd=sd, rmse=rmse, ks_p=ks_p, shapiro_p=shapiro_p
    )


def outliers(measured: Floats, predicted: Floats) -> Flags:
    """Residuals so large that at most one table in twenty with normal errors holds one.

    The spread comes from quantiles of the absolute residuals, so outliers cannot hide each other.
    A cluster of easy rows makes the median tiny, so the 90th percentile can raise the spread. So
    can the rows with similar predictions, since errors often grow with the result.
    """
    flags = np.zeros(len(measured), dtype=np.bool_)
    rows = np.argsort(predicted, kind="stable")
    rows = rows[np.isfinite(predicted[rows])]
    if len(rows) < 3:
        return flags
    sizes = np.abs(measured - predicted)[rows]
    neighbours = int(np.clip(len(rows) // 6, *_NEIGHBOURS)) | 1
    nearby = median_filter(sizes, min(neighbours, len(rows)), mode="mirror")
    overall = max(
        np.quantile(sizes, share, method="lower") / stats.halfnorm.ppf(share)
        for share in (0.5, _BULK)
    )
    spread = np.maximum(nearby / stats.halfnorm.ppf(0.5), overall)
    # A spread from medians is worth a standard deviation of only about half the rows.
    limit = stats.t.isf(_FALSE_ALARM_RATE / (2 * len(rows)), len(rows) / 2)
    flags[rows] = sizes > limit * np.maximum(spread, _NEGLIGIBLE * measured.std())
    return flags
