"""The numeric features that a table's inputs offer to a model."""

from collections.abc import Sequence

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.formula.expression import Expression, Indicator, Input, evaluate


def features_of(
    inputs: Sequence[Column], *, first_level: bool = False
) -> tuple[Input | Indicator, ...]:
    """Each number, and an indicator for each level of each category.

    The first level is the baseline, and has no indicator unless `first_level` asks for one.
    """
    features: list[Input | Indicator] = []
    for index, column in enumerate(inputs):
        levels = range(0 if first_level else 1, len(column.levels))
        features += [Indicator(index, k) for k in levels] if column.levels else [Input(index)]
    return tuple(features)


def feature_matrix(features: Sequence[Expression], X: Floats) -> Floats:
    """Shape (rows, features)."""
    return np.array([evaluate(feature, X) for feature in features]).reshape(len(features), len(X)).T
