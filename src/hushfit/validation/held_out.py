"""Scoring held-out predictions, without letting a model pass over the rows that it finds hard."""

from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.validation.folds import splits
from hushfit.validation.scores import Scores, score


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class HeldOut:
    """One method's predictions, each made without the row's own fold."""

    predicted: Floats
    """NaN where the model gave no number."""
    scored: Floats
    """The same, with each gap charged as a prediction of the mean of the other folds."""
    scores: Scores

    @classmethod
    def of(cls, predicted: Floats, measured: Floats, folds: Integers) -> "HeldOut":
        means = np.array([measured[rows].mean() for rows, _ in splits(folds)])
        scored = np.where(np.isnan(predicted), means[folds], predicted)
        return cls(predicted=predicted, scored=scored, scores=score(measured, scored))

    @property
    def missing(self) -> int:
        return int(np.isnan(self.predicted).sum())
