"""What a predictor does with its inputs, and how its errors are spread."""

from hushfit.explain.dependence import Dependence, partial_dependence
from hushfit.explain.explanation import Explanation, explain
from hushfit.explain.residuals import ResidualStatistics, outliers, residual_statistics
from hushfit.explain.shapley import Shapley, shapley_values
from hushfit.explain.ties import tied_inputs

__all__ = [
    "Dependence",
    "Explanation",
    "ResidualStatistics",
    "Shapley",
    "explain",
    "outliers",
    "partial_dependence",
    "residual_statistics",
    "shapley_values",
    "tied_inputs",
]
