"""What each step hands to the comparison of table 12."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hushfit.formula import Formula, WorkingRange
from hushfit.study.split import TEST, Partition
from hushfit.validation import Predictor, Scores

TITLES = {
    "linear": "Linear",
    "exponential": "Exponential",
    "interaction": "Interaction",
    "quadratic": "Quadratic",
    "log-linear": "Log-linear",
    "log-log": "Log–log",
    "tree": "Regression tree",
    "treebagger": "TreeBagger",
    "forest": "Random forest",
    "boosting": "LSBoost, best by RMSE",
    "boosting-mae": "LSBoost, best by MAE",
    "multigene": "Multigene",
    "formula": "hushfit fit",
}


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Contender:
    predict: Predictor
    """As the model would be used: a formula holds an input at the edge of its working range."""
    scores: dict[str, Scores]
    """On the four data sets. As in the paper, a formula is unguarded here."""

    @classmethod
    def from_formula(cls, formula: Formula, partition: Partition) -> "Contender":
        scores = partition.scores(partial(formula.evaluate, hold=False))
        return cls(predict=formula.evaluate, scores=scores)

    @property
    def test_error(self) -> float:
        return worst_if_undefined(self.scores[TEST].rmse)


def covering(formula: Formula, partition: Partition) -> Formula:
    """The formula with a working range that takes in the test rows as well."""
    edges = formula.working_range
    points = np.vstack([edges.lower, edges.upper, partition.original.X])
    return replace(formula, working_range=WorkingRange.around(points, formula.inputs, margin=0))


def worst_if_undefined(error: float) -> float:
    return np.inf if np.isnan(error) else error
