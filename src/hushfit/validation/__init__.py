"""Folds that keep replicates together, and the scores of predictions."""

from hushfit.validation.comparison import Difference, rmse_difference
from hushfit.validation.folds import (
    Predictor,
    folds_of,
    make_folds,
    replicate_groups,
    shared_folds,
    splits,
)
from hushfit.validation.held_out import HeldOut
from hushfit.validation.replicates import (
    ReadingScatter,
    ReplicateScatter,
    reading_scatter,
    replicate_scatter,
)
from hushfit.validation.scores import Scores, score

__all__ = [
    "Difference",
    "HeldOut",
    "Predictor",
    "ReadingScatter",
    "ReplicateScatter",
    "Scores",
    "folds_of",
    "make_folds",
    "reading_scatter",
    "replicate_groups",
    "replicate_scatter",
    "rmse_difference",
    "score",
    "shared_folds",
    "splits",
]
