"""A model seen from one recipe: along each input, and over the plane of two."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hushfit.arrays import Floats
from hushfit.design.models import measured_space, specimens_of, views_of
from hushfit.formula import evaluate
from hushfit.model import Model

_POINTS = 49
_SURVEYED = 2_000


@dataclass(frozen=True, slots=True, eq=False)
class Effect:
    """The result as one input varies and the rest stay. NaN stands where there is no number."""

    values: Floats
    predicted: Floats
    lower: Floats
    upper: Floats


class Slicer:
    """Cuts through a model's measured ranges. Recipes have shape (inputs,).

    The widest share of a mixture makes up the rest, and a tied input follows its sources.
    """

    def __init__(self, model: Model, level: float = 0.9) -> None:
        self.model, self.level = model, level
        (view,) = views_of([model])
        self.space = space = measured_space([view])
        self.rests = {
            max(free, key=lambda share: space.upper[share] - space.lower[share]): mixture
            for mixture in space.mixtures
            if (free := [share for share in mixture.shares if space.continuous[share]])
        }
        """Each mixture, by the input that makes up its rest."""
        self.following = {
            **{
                at: f"Makes up the rest: {it.describe(model.inputs)}"
                for at, it in self.rests.items()
            },
            **{at: equation.text for at, (equation, _) in space.solved.items()},
        }
        """How each input that nobody sets follows from the others."""
        specimens = view.specimens()
        middle = space.rounded(space.recipes(np.full((1, len(space.inputs)), 0.5)))
        known = specimens if specimens_of(model) else middle
        self.start: Floats = known[np.square(space.scaled(known) - 0.5).sum(axis=1).argmin()]
        """A recipe that gets a number: the most central specimen."""
        anywhere = space.recipes(space.scatter(_SURVEYED, specimens, np.random.default_rng(0)))
        results = self._predicted(np.vstack([self.start, anywhere]))
        results = results[np.isfinite(results)]
        self.span = (float(results.min()), float(results.max())) if results.size else (0.0, 1.0)
        """About the least and the greatest result that the model supports."""
        lines = (self._line(self.start, index) for index in range(len(space.inputs)))
        swings = [np.ptp(model.evaluate(line)) for line in lines]
        strongest: list[int] = np.argsort(-np.nan_to_num(swings), kind="stable").tolist()
        self.sliding = [at for at in strongest if space.continuous[at] and at not in self.following]
        """The inputs that take any value in a range, the most influential first."""

    def balanced(self, X: Floats) -> Floats:
        """A recipe, or rows of them, with the inputs that follow filled in."""
        X = X.copy()
        for rest, mixture in self.rests.items():
            others = [share for share in mixture.shares if share != rest]
            X[..., rest] = np.round(mixture.total - X[..., others].sum(axis=-1), 10)
        for index, (_, value) in reversed(self.space.solved.items()):
            X[..., index] = evaluate(value, np.atleast_2d(X)).reshape(X.shape[:-1])
        return X

    def effects(self, recipe: Floats, inputs: Sequence[int]) -> dict[int, Effect]:
        """One for each of these inputs, by its position."""
        lines = [self._line(recipe, index) for index in inputs]
        X = np.vstack(lines)
        assessment = self.model.assess(X)
        answers = [assessment.predicted, *assessment.limits(self.level)]
        ends = np.cumsum([len(line) for line in lines])[:-1]
        parts = np.split(np.where(assessment.supported, answers, np.nan), ends, axis=1)
        return {
            index: Effect(line[:, index], *part)
            for index, line, part in zip(inputs, lines, parts, strict=True)
        }

    def surface(self, recipe: Floats, across: int, up: int) -> Floats:
        """The result on an even grid over two inputs' ranges, shape (up, across).

        NaN stands where there is no number.
        """
        low, high = self.space.lower, self.space.upper
        axes = (np.linspace(low[index], high[index], _POINTS) for index in (across, up))
        X = np.tile(recipe, (_POINTS**2, 1))
        X[:, across], X[:, up] = (grid.ravel() for grid in np.meshgrid(*axes))
        return self._predicted(self.balanced(X)).reshape(_POINTS, _POINTS)

    def _line(self, recipe: Floats, index: int) -> Floats:
        allowed = self.space.allowed[index]
        values = allowed.levels or np.linspace(allowed.lower, allowed.upper, _POINTS)
        X = np.tile(recipe, (len(values), 1))
        X[:, index] = values
        return self.balanced(X)

    def _predicted(self, X: Floats) -> Floats:
        assessment = self.model.assess(X)
        return np.where(assessment.supported, assessment.predicted, np.nan)
