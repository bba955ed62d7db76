"""Using a model: answers for recipes, and their check against new measurements."""

from hushfit.model.predicting.check import Check
from hushfit.model.predicting.predictions import (
    ANSWER_COLUMNS,
    Predictions,
    describe_answer,
    predict_recipe,
    predict_table,
)

__all__ = [
    "ANSWER_COLUMNS",
    "Check",
    "Predictions",
    "describe_answer",
    "predict_recipe",
    "predict_table",
]
