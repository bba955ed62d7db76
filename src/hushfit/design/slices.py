"""A model seen from one recipe: along each input, and over the plane of two."""

from dataclasses import dataclass

import numpy as np

from hushfit.arrays import Floats
from hushfit.design.models import measured_space, specimens_of, views_of
from hushfit.model import Model

_POINTS_ALONG = 49
_POINTS_ACROSS = 57
_SURVEYED = 2_000


@dataclass(frozen=True, slots=True, eq=False)
class Effect:
    """The result as one input varies and the rest stay. NaN stands where there is no number."""

    values: Floats
    predicted: Floats
    lower: Floats
    upper: Floats


class Slicer:
    """Cuts through a model's measured ranges. Recipes have shape (inputs,)."""

    def __init__(self, model: Model, level: float = 0.9) -> None:
        self.model, self.level = model, level
        (view,) = views_of([model])
        self.space = space = measured_space([view])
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
        swings = [np.ptp(model.formula_.evaluate(X)) for X in self._lines(self.start)]
        strongest = np.argsort(-np.nan_to_num(swings), kind="stable")
        self.sliding: list[int] = strongest[space.continuous[strongest]].tolist()
        """The inputs that take any value in a range, the most influential first."""

    def effects(self, recipe: Floats) -> list[Effect]:
        """One for each input."""
        lines = self._lines(recipe)
        X = np.vstack(lines)
        predicted = self._predicted(X)
        lower, upper = self.model.limits(X, predicted, self.level)
        ends = np.cumsum([len(line) for line in lines])[:-1]
        parts = np.split(np.array([predicted, lower, upper]), ends, axis=1)
        return [Effect(lines[index][:, index], *part) for index, part in enumerate(parts)]

    def surface(self, recipe: Floats, across: int, up: int) -> Floats:
        """The result on an even grid over two inputs' ranges, shape (up, across).

        NaN stands where there is no number.
        """
        low, high = self.space.lower, self.space.upper
        axes = (np.linspace(low[index], high[index], _POINTS_ACROSS) for index in (across, up))
        X = np.tile(recipe, (_POINTS_ACROSS**2, 1))
        X[:, across], X[:, up] = (grid.ravel() for grid in np.meshgrid(*axes))
        return self._predicted(X).reshape(_POINTS_ACROSS, _POINTS_ACROSS)

    def _lines(self, recipe: Floats) -> list[Floats]:
        lines = []
        for index, allowed in enumerate(self.space.allowed):
            values = allowed.levels or np.linspace(allowed.lower, allowed.upper, _POINTS_ALONG)
            lines.append(np.tile(recipe, (len(values), 1)))
            lines[-1][:, index] = values
        return lines

    def _predicted(self, X: Floats) -> Floats:
        return np.where(self.model.supported(X), self.model.formula_.evaluate(X), np.nan)
