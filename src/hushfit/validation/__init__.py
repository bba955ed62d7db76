"""Folds that keep replicates together, and the scores of predictions."""

from hushfit.validation.folds import held_out_predictions, make_folds, replicate_groups, splits
from hushfit.validation.scores import Scores, score

__all__ = ["Scores", "held_out_predictions", "make_folds", "replicate_groups", "score", "splits"]
