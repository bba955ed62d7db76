"""The best recipe that meets a specification, and what other choices would cost."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hushfit._core.arrays import round_step
from hushfit.design.batch import Batch
from hushfit.design.history import Milestone, history
from hushfit.design.judging import Judged, Verdict, judged
from hushfit.design.optimise import Goal, Search, designable
from hushfit.design.problem import Problem, pose
from hushfit.design.request import Specification
from hushfit.design.suggestions import next_batch
from hushfit.design.tradeoff import TradeOff, between_results
from hushfit.errors import HushfitError
from hushfit.model.model import Fitted, Model
from hushfit.parallel import run_tasks

_CHANCES = (0.5, 0.7, 0.8, 0.9, 0.95)
# A limit is eased by a round amount, about this share of how far its result varies.
_EASING = 0.03
_TELLING_SAVING = 0.01
_SETTLING_BATCH = 4


@dataclass(frozen=True, slots=True, kw_only=True)
class Easing:
    """The best recipe if one limit were a little easier."""

    result: str
    side: str
    """Either "at least" or "at most"."""
    asked: float
    eased: float
    best: Judged
    saving: float | None
    """In the objective's own unit. None unless both recipes are sure enough."""

    def record(self) -> dict[str, object]:
        limit = {"result": self.result, "side": self.side, "from": self.asked, "to": self.eased}
        return limit | {"saving": self.saving} | self.best.brief_record()


@dataclass(frozen=True, slots=True, kw_only=True)
class Design(Judged):
    notices: tuple[str, ...]
    cautions: tuple[str, ...]
    by_chance: tuple[Judged, ...]
    """The best recipe for each of several chances, the least sure first."""
    easings: tuple[Easing, ...]
    trade_off: TradeOff | None
    """Between two results, where there is no cost."""
    batch: Batch | None
    """The specimens that would settle it, where no recipe is sure enough."""
    history: tuple[Milestone, ...]
    problem: Problem

    @property
    def binding(self) -> list[Verdict]:
        """Also a limit that is safely met, if that takes a dearer level or one more layer."""
        enough = _TELLING_SAVING * abs(self.cost or 0)
        dear = {it.result for it in self.easings if it.saving and it.saving >= enough}
        risky = self.at_risk
        return risky + [it for it in self.verdicts if it.result.label in dear and it not in risky]

    def record(self) -> dict[str, object]:
        return Judged.record(self) | {
            "by_chance": [it.brief_record() for it in self.by_chance],
            "relaxed": [it.record() for it in self.easings],
            "curve": self.trade_off.records() if self.trade_off else None,
            "batch": self.batch.records() if self.batch else None,
            "history": [it.record() for it in self.history],
            "cautions": list(self.cautions),
        }


def design(model: Model | Fitted, specification: Specification) -> Design:
    """The best supported recipe whose chance of passing reaches the level, or else the likeliest.

    Raises `NoSkillError` if it would rest on a model that is not clearly better than the mean.
    """
    # As a task, its many small matrix products stay on one thread, where they are quickest.
    return run_tasks([partial(_design, designable(pose(model, specification)))])[0]


def _design(problem: Problem) -> Design:
    search = Search(problem)
    goal, has_choices = search.goal, problem.has_limits and problem.objective
    chances = sorted({*_CHANCES, problem.level}) if has_choices else []
    limits = np.argwhere(np.isfinite(goal.ends)).tolist() if has_choices else []
    eased = [_eased(search, row, side) for row, side in limits]
    goals = [goal, *eased, *(replace(goal, chance=chance) for chance in chances)]
    best, *others = map(partial(judged, problem), goals, search.best(goals))
    can_settle = all(problem.results[at].belief for at in problem.asked)
    return Design(
        **best.parts(),
        notices=(*problem.space.notices, *_notices(problem, best)),
        cautions=problem.cautions,
        by_chance=tuple({it.recipe: it for it in others[len(eased) :] if it.met}.values()),
        easings=tuple(map(partial(_easing, problem, best), limits, eased, others)),
        trade_off=between_results(search),
        batch=_settling_batch(problem) if can_settle and not best.met else None,
        history=history(problem),
        problem=problem,
    )


def _eased(search: Search, row: int, side: int) -> Goal:
    step = round_step(_EASING * search.spans[row]) * (1 if side else -1)
    return search.goal.with_limit(row, side, float(f"{search.goal.ends[row, side] + step:z.12g}"))


def _easing(problem: Problem, best: Judged, limit: list[int], goal: Goal, other: Judged) -> Easing:
    row, side = limit
    saving = None
    if best.met and problem.objective and best.cost is not None and other.cost is not None:
        saving = max((best.cost - other.cost) * (-1 if problem.objective.maximize else 1), 0.0)
    return Easing(
        result=problem.results[problem.asked[row]].view.model.target.label,
        side="at most" if side else "at least",
        asked=float(problem.ends[row, side]),
        eased=float(goal.ends[row, side]),
        best=other,
        saving=saving,
    )


def _settling_batch(problem: Problem) -> Batch | None:
    try:
        return next_batch(problem, _SETTLING_BATCH)
    except HushfitError:  # Every allowed recipe has been made.
        return None


def _notices(problem: Problem, best: Judged) -> Iterator[str]:
    main = problem.model
    for column in problem.space.inputs[len(main.inputs) :]:
        yield (
            f"{column.label} is not an input of the model of {main.target.label}. If that model "
            "knows it by another name, rename the column and fit again."
        )
    for at in problem.asked:
        verdict, specimens = best.verdicts[at], problem.results[at].view.model.specimens
        if specimens is None:
            yield (
                f"The interval and the chance of {verdict.result.label} are optimistic: they do "
                "not come from held-out specimens. Leave a margin, and test the recipe."
            )
        elif not specimens.y.min() <= verdict.estimate.predicted <= specimens.y.max():
            yield (
                f"The predicted {verdict.result.label} is beyond every measured one, "
                f"{specimens.y.min():g} to {specimens.y.max():g}. Test the recipe first."
            )
    if surer := [it.result.name for it in best.verdicts if _is_surer_than_its_interval(it, best)]:
        yield (
            f"The interval of {' and '.join(surer)} reaches past the limit. An interval rests on "
            "the formula's errors over all specimens; the chance also weighs the nearest ones."
        )


def _is_surer_than_its_interval(verdict: Verdict, best: Judged) -> bool:
    (least, most), (_, lower, upper) = verdict.target.ends, verdict.estimate.numbers
    return best.met and max(least - lower, upper - most) > 0.1 * (upper - lower)
