"""Everything that a report says about what drives a prediction."""

from collections.abc import Sequence
from dataclasses import dataclass

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.explain.dependence import Dependence, partial_dependence
from hushfit.explain.shapley import Shapley, shapley_values
from hushfit.explain.ties import tied_inputs
from hushfit.validation import Predictor


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Explanation:
    inputs: tuple[Column, ...]
    X: Floats
    shapley: Shapley
    dependences: tuple[Dependence, ...]
    """One for each input."""
    ties: tuple[tuple[int, ...], ...]
    """The sets of inputs that move together."""


def explain(
    predict: Predictor, X: Floats, inputs: Sequence[Column], *, seed: int = 0
) -> Explanation:
    """Explain any function from rows of `inputs` to predictions, over the rows of `X`."""
    categories = [index for index, column in enumerate(inputs) if column.levels]
    return Explanation(
        inputs=tuple(inputs),
        X=X,
        shapley=shapley_values(predict, X, categories, seed=seed),
        dependences=tuple(
            partial_dependence(predict, X, index, is_category=index in categories, seed=seed)
            for index in range(len(inputs))
        ),
        ties=tied_inputs(X, inputs),
    )
