"""All the results around one recipe: along each input, and where every limit holds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.design.costs import Cost
from hushfit.design.problem import Problem
from hushfit.design.slices import Cuts, Effect


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Plane:
    """Arrays have shape (up, across). NaN stands where no recipe is allowed or supported."""

    across: int
    up: int
    x: Floats
    y: Floats
    chance: Floats
    expected: dict[int, Floats]
    """Each result that has a limit, by its position."""
    cost: Floats | None


@dataclass(frozen=True, eq=False)
class Overlay:
    problem: Problem
    recipe: Floats

    @cached_property
    def cuts(self) -> Cuts:
        return Cuts(self.problem.searched, logarithmic=True)

    @cached_property
    def inputs(self) -> list[int]:
        """Those that can be set, first those that move the results most, against their scatter."""
        space = self.cuts.space
        varied = np.flatnonzero(space.upper > space.lower).tolist()

        def sway(index: int) -> float:
            forecast = self.problem.outcomes(self.cuts.line(self.recipe, index)).forecast
            return np.nansum(np.sqrt(np.ptp(forecast.centre, axis=1) / forecast.scale.min(axis=1)))

        return sorted((at for at in varied if at not in self.cuts.following), key=sway)[::-1]

    def effect(self, result: int, index: int) -> Effect:
        X, view = self.cuts.line(self.recipe, index), self.problem.results[result].view
        answers = view.model.answer(view.own(X), level=self.problem.level)
        return Effect(X[:, index], answers.predicted, answers.lower, answers.upper)

    def plane(self) -> Plane | None:
        """Over the two inputs that matter most, if there are two with a range, and any limits."""
        problem, space = self.problem, self.cuts.space
        sliding = [at for at in self.inputs if space.continuous[at]]
        if len(sliding) < 2 or not problem.has_limits:
            return None
        across, up = sorted(sliding[:2])
        grid = self.cuts.plane(self.recipe, across, up)
        X = grid.reshape(-1, len(space.inputs))
        outcomes = problem.outcomes(X)
        inside = ((space.lower - 1e-9 <= X) & (space.upper + 1e-9 >= X)).all(axis=1)

        def shown(values: Floats) -> Floats:
            return np.where(outcomes.supported & inside, values, np.nan).reshape(grid.shape[:2])

        centres = zip(problem.asked, outcomes.forecast.centre, strict=True)
        return Plane(
            across=across,
            up=up,
            x=grid[0, :, across],
            y=grid[:, 0, up],
            chance=shown(outcomes.forecast.chances(problem.ends).prod(axis=0)),
            expected={at: shown(centre) for at, centre in centres if problem.results[at].target},
            cost=shown(problem.objective.of(X)) if isinstance(problem.objective, Cost) else None,
        )
