"""What each step in the target costs."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hushfit.arrays import Floats
from hushfit.columns import Column
from hushfit.design.costs import Cost, Priced
from hushfit.design.models import specimens_of
from hushfit.design.optimise import best_recipe
from hushfit.design.problem import Problem, pose
from hushfit.design.recipes import Design, judged
from hushfit.design.request import DesignRequest, Target
from hushfit.errors import HushfitError
from hushfit.model import Model
from hushfit.parallel import Progress, no_progress, run_tasks

_MOST_STEPS = 12


@dataclass(frozen=True, slots=True, kw_only=True)
class TradeOff:
    inputs: tuple[Column, ...]
    target_label: str
    """The limit that varies, such as "Rw (dB), at least"."""
    cost_label: str
    asked: float | None
    """The request's own value of that limit."""
    points: tuple[tuple[float, Design], ...]
    """Each limit that can be met, in rising order, with its best recipe."""

    def records(self) -> list[dict[str, object]]:
        return [design.record() for _, design in self.points]


def trade_off(model: Model, request: DesignRequest, progress: Progress = no_progress) -> TradeOff:
    """The best recipe for round values of the target, from those that cost nothing extra up.

    The lower limit varies, unless the request has only an upper one.
    """
    problem = pose(model, request)
    if problem.cost is None or problem.cost.label == model.target.label:
        raise HushfitError("A trade-off needs a cost. Give --minimize, --maximize or --price.")
    rising = request.target.at_least is not None or not request.target
    side = "at_least" if rising else "at_most"
    asked = getattr(request.target, side)
    lowest, highest = request.target.ends
    limits = {*_round_values(*_attainable(problem, rising)), *([] if asked is None else [asked])}
    steps = {
        limit: _aimed(problem, replace(request.target, **{side: limit}))
        for limit in sorted(limits)
        if (limit < highest if rising else limit > lowest)
    }
    tasks = [partial(best_recipe, step) for step in steps.values()]
    found = run_tasks(tasks, progress=progress, stage="Designing for each target")
    # A recipe found for a harder target also serves an easier one, so the curve never turns back.
    points = [(limit, _best_among(step, np.vstack(found))) for limit, step in steps.items()]
    return TradeOff(
        inputs=problem.region.space.inputs,
        target_label=f"{model.target.label}, {side.replace('_', ' ')}",
        cost_label=problem.cost.label,
        asked=asked,
        points=tuple((limit, design) for limit, design in points if design.met),
    )


def _aimed(problem: Problem, target: Target) -> Problem:
    return replace(problem, targets=(target, *problem.targets[1:]))


def _attainable(problem: Problem, rising: bool) -> list[float]:
    """The cautious results of the cheapest recipe and of the best one, the lower first."""
    survey = problem.region.survey
    least, most = survey.lower[0, survey.supported].min(), survey.upper[0, survey.supported].max()
    # A target that anything meets still picks the best of several equally cheap recipes.
    cheapest = _aimed(problem, Target(at_least=least) if rising else Target(at_most=most))
    result = Priced(1.0, (len(problem.region.space.inputs),))
    best = replace(cheapest, cost=Cost(label="", terms=(result,), maximize=rising))
    outcomes = problem.region.outcomes(np.vstack([best_recipe(cheapest), best_recipe(best)]))
    ends = (outcomes.lower if rising else outcomes.upper)[0]
    # Nobody aims for a result that is worse than their worst specimen's.
    if specimens := specimens_of(problem.region.views[0].model):
        worst = specimens.y.min() if rising else specimens.y.max()
        ends[0] = np.median([*ends, worst])
    return sorted(ends.tolist())


def _round_values(low: float, high: float) -> list[float]:
    """Multiples of 1, 2, 2.5 or 5 times a power of ten that enclose the range."""
    least_step = (high - low or abs(high) or 1.0) / _MOST_STEPS
    steps = np.array([1, 2, 2.5, 5, 10]) * 10 ** np.floor(np.log10(least_step))
    step = steps[np.argmax(steps >= least_step)]
    multiples = np.arange(np.floor(low / step), np.ceil(high / step) + 1)
    return [float(f"{multiple * step:z.12g}") for multiple in multiples]


def _best_among(problem: Problem, X: Floats) -> Design:
    return judged(problem, X[[problem.scores(problem.region.outcomes(X)).argmin()]])
