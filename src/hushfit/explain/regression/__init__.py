"""The classical analysis of a polynomial regression: ANOVA, coefficients and diagnostics."""

from hushfit.explain.regression.analysis import Analysis, Order, analyse
from hushfit.explain.regression.box_cox import BoxCox
from hushfit.explain.regression.effects import Effects
from hushfit.explain.regression.least_squares import Coefficient, Regression, Source
from hushfit.explain.regression.stationary import StationaryPoint

__all__ = [
    "Analysis",
    "BoxCox",
    "Coefficient",
    "Effects",
    "Order",
    "Regression",
    "Source",
    "StationaryPoint",
    "analyse",
]
