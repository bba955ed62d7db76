"""A model seen from one recipe: along each input, and over the plane of two."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.design.models import measured_space, views_of
from hushfit.design.space import Space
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


class Cuts:
    """Lines and planes through a space. Recipes have shape (inputs,).

    The widest share of a mixture makes up the rest, and a tied input follows its sources.
    """

    def __init__(self, space: Space, *, logarithmic: bool = False) -> None:
        """With `logarithmic`, an input that spans decades is cut evenly on its logarithm."""
        self.space, self._logarithmic = space, logarithmic
        free = [at for at in np.flatnonzero(space.continuous).tolist() if at not in space.solved]
        self._rests = {
            max(shares, key=lambda share: space.upper[share] - space.lower[share]): mixture
            for mixture in space.mixtures
            if (shares := [share for share in mixture.shares if share in free])
        }
        self.following = {
            **{
                at: f"Makes up the rest: {mixture.describe(space.inputs)}"
                for at, mixture in self._rests.items()
            },
            **{at: equation.text for at, (equation, _) in space.solved.items()},
        }
        """How each input that nobody sets follows from the others."""

    def balanced(self, X: Floats) -> Floats:
        """A recipe, or rows of them, with the inputs that follow filled in."""
        rows = np.atleast_2d(X).copy()
        for _ in self.following:  # One may follow from another.
            for rest, mixture in self._rests.items():
                others = [share for share in mixture.shares if share != rest]
                rows[:, rest] = np.round(mixture.total - rows[:, others].sum(axis=1), 10)
            for index, (_equation, value) in self.space.solved.items():
                rows[:, index] = evaluate(value, rows)
        return rows.reshape(X.shape)

    def line(self, recipe: Floats, index: int) -> Floats:
        X = np.tile(recipe, (len(values := self._values(index)), 1))
        X[:, index] = values
        return self.balanced(X)

    def plane(self, recipe: Floats, across: int, up: int) -> Floats:
        """Shape (up, across, inputs)."""
        grids = np.meshgrid(self._values(across), self._values(up))
        X = np.tile(recipe, (grids[0].size, 1))
        X[:, across], X[:, up] = (grid.ravel() for grid in grids)
        return self.balanced(X).reshape(*grids[0].shape, -1)

    def _values(self, index: int) -> Floats:
        allowed = self.space.allowed[index]
        spaced = np.geomspace if self._logarithmic and allowed.logarithmic else np.linspace
        return np.array(allowed.levels or spaced(allowed.lower, allowed.upper, _POINTS))


class Slicer(Cuts):
    """A model's answers along cuts through its measured ranges."""

    def __init__(self, model: Model, level: float = 0.9) -> None:
        self.model, self.level = model, level
        (view,) = views_of([model])
        super().__init__(space := measured_space([view]))
        specimens = view.specimens()
        middle = space.rounded(space.recipes(np.full((1, len(space.inputs)), 0.5)))
        known = specimens if len(specimens) else middle
        self.start: Floats = known[np.square(space.scaled(known) - 0.5).sum(axis=1).argmin()]
        """A recipe that gets a number: the most central specimen."""
        anywhere = space.recipes(space.scatter(_SURVEYED, specimens, np.random.default_rng(0)))
        results = self._predicted(np.vstack([self.start, anywhere]))
        results = results[np.isfinite(results)]
        self.span = (float(results.min()), float(results.max())) if results.size else (0.0, 1.0)
        """About the least and the greatest result that the model supports."""
        lines = (self.line(self.start, index) for index in range(len(space.inputs)))
        swings = [np.ptp(model.evaluate(line)) for line in lines]
        strongest: list[int] = np.argsort(-np.nan_to_num(swings), kind="stable").tolist()
        self.sliding = [at for at in strongest if space.continuous[at] and at not in self.following]
        """The inputs that take any value in a range, the most influential first."""

    def effects(self, recipe: Floats, inputs: Sequence[int]) -> dict[int, Effect]:
        """One for each of these inputs, by its position."""
        lines = [self.line(recipe, index) for index in inputs]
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
        X = self.plane(recipe, across, up)
        return self._predicted(X.reshape(-1, X.shape[-1])).reshape(X.shape[:-1])

    def _predicted(self, X: Floats) -> Floats:
        assessment = self.model.assess(X)
        return np.where(assessment.supported, assessment.predicted, np.nan)
