"""What each step in one result's limit costs: in money, or else in another result."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hushfit._core.arrays import round_step
from hushfit._core.columns import Column
from hushfit.design.costs import Cost, Extreme
from hushfit.design.judging import Judged, judged
from hushfit.design.optimise import Goal, Search, designable
from hushfit.design.problem import pose
from hushfit.design.request import Specification
from hushfit.errors import HushfitError
from hushfit.model.model import Fitted, Model
from hushfit.parallel import run_tasks

_STEPS_OF_A_CURVE, _STEPS_AT_A_GLANCE = 12, 7


@dataclass(frozen=True, slots=True, kw_only=True)
class TradeOff:
    inputs: tuple[Column, ...]
    target_label: str
    """The limit that varies, such as "Rw (dB), at least"."""
    cost_label: str
    asked: float | None
    """The specification's own value of that limit."""
    points: tuple[tuple[float, Judged], ...]
    """Each limit that can be met, in rising order, with its best recipe."""

    def records(self) -> list[dict[str, object]]:
        return [best.record() for _, best in self.points]


def trade_off(model: Model | Fitted, specification: Specification) -> TradeOff:
    """The best recipe for round values of one limit, from those that cost nothing extra up.

    With a cost, that is the first result's that has a limit. Without, it is a second result's.
    The lower limit varies, unless there is only an upper one.
    """
    search = Search(designable(pose(model, specification)))
    if isinstance(search.problem.objective, Cost):
        task = partial(_varying, search, search.goal, 0, _STEPS_OF_A_CURVE)
        return run_tasks([task])[0]
    if curve := run_tasks([partial(between_results, search, _STEPS_OF_A_CURVE)])[0]:
        return curve
    raise HushfitError("A trade-off needs a cost, or limits on two results.")


def between_results(search: Search, steps: int = _STEPS_AT_A_GLANCE) -> TradeOff | None:
    """Where there is no cost: the best of one result, for each limit on another."""
    problem, goal = search.problem, search.goal
    if isinstance(goal.objective, Cost):
        return None
    if goal.objective is None:
        # A result that must lie within a window has no best value.
        if not (one_sided := np.flatnonzero(np.isfinite(goal.ends).sum(axis=1) == 1)).size:
            return None
        row = int(one_sided[0])
        best = _extreme(search, row, maximize=bool(np.isfinite(goal.ends[row, 0])))
        goal = replace(goal.with_limit(row, 0, -np.inf).with_limit(row, 1, np.inf), objective=best)
    assert isinstance(goal.objective, Extreme)
    others = [row for row, at in enumerate(problem.asked) if at != goal.objective.index]
    return _varying(search, goal, others[0], steps) if others else None


def _varying(search: Search, goal: Goal, row: int, steps: int) -> TradeOff:
    problem, (least, most) = search.problem, goal.ends[row].tolist()
    side = int(np.isinf(least) and np.isfinite(most))
    asked = [float(end) for end in goal.ends[row, side : side + 1] if np.isfinite(end)]
    limits = {*_round_values(steps, *_attainable(search, goal, row, side)), *asked}
    model = problem.results[problem.asked[row]].view.model
    above = max(model.bounds.lower, least) if side else model.bounds.lower
    below = model.bounds.upper if side else min(model.bounds.upper, most)
    usable = [limit for limit in sorted(limits) if above < limit < below]
    goals = [goal.with_limit(row, side, limit) for limit in usable]
    found = map(partial(judged, problem), goals, search.best(goals)) if goals else []
    assert goal.objective
    return TradeOff(
        inputs=problem.space.inputs,
        target_label=f"{model.target.label}, {'at most' if side else 'at least'}",
        cost_label=goal.objective.heading,
        asked=asked[0] if asked else None,
        points=tuple(point for point in zip(usable, found, strict=True) if point[1].met),
    )


def _attainable(search: Search, goal: Goal, row: int, side: int) -> list[float]:
    """What is sure of the result in the cheapest recipe and in its own best, the lower first."""
    problem, rising = search.problem, side == 0
    centres = search.survey.forecast.centre[row, search.survey.supported]
    # A limit that anything meets still picks the best of several equally cheap recipes.
    anything = centres.min() - search.spans[row] if rising else centres.max() + search.spans[row]
    cheapest = goal.with_limit(row, side, anything)
    X = search.best([cheapest, replace(cheapest, objective=_extreme(search, row, maximize=rising))])
    ends = problem.outcomes(X).forecast.sure_of(goal.chance, above=rising)[row]
    # Nobody aims for a result that is worse than their worst specimen's.
    if specimens := problem.results[problem.asked[row]].view.model.specimens:
        ends[0] = np.median([*ends, specimens.y.min() if rising else specimens.y.max()])
    return sorted(ends.tolist())


def _extreme(search: Search, row: int, *, maximize: bool) -> Extreme:
    index = search.problem.asked[row]
    label = search.problem.results[index].view.model.target.label
    return Extreme(label=label, index=index, maximize=maximize)


def _round_values(most: int, low: float, high: float) -> list[float]:
    """Multiples of a round step that enclose the range."""
    step = round_step((high - low or abs(high) or 1.0) / most)
    multiples = np.arange(np.floor(low / step), np.ceil(high / step) + 1)
    return [float(f"{multiple * step:z.12g}") for multiple in multiples]
