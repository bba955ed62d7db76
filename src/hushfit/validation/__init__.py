"""Folds that keep replicates together, and the scores of predictions."""

from hushfit.validation.comparison import Difference, rmse_difference
from hushfit.validation.folds import (
    Predictor,
    held_out_predictions,
    make_folds,
    replicate_groups,
    splits,
)
from hushfit.validation.held_out import HeldOut
from hushfit.validation.replicates import ReplicateScatter, replicate_scatter
from hushfit.validation.scores import Scores, score

__all__ = [
    "Difference",
    "HeldOut",
    "Predictor",
    "ReplicateScatter",
    "Scores",
    "held_out_predictions",
    "make_folds",
    "replicate_groups",
    "replicate_scatter",
    "rmse_difference",
    "score",
    "splits",
]
