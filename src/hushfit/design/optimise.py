"""The best recipes of a problem: for its own limits and chance, and for others like them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.design.costs import Cost, Extreme, Objective
from hushfit.design.evolution import fittest, generations, pockets
from hushfit.design.problem import Outcomes, Problem
from hushfit.errors import HushfitError, NoSkillError, Parameter
from hushfit.model import Model
from hushfit.model.intervals import rows_needed

# Scores come in tiers. Any recipe that is sure enough beats any that is not, and so on.
_MISSED, _UNSUPPORTED = 1e4, 1e8
# Among equal costs, the safer recipe wins; among equal chances, the cheaper.
_TIE_BREAK, _THRIFT = 1e-5, 1e-3
# Below this chance, the likeliest recipe is merely the least known, so the nearest is given.
_HOPELESS = 0.02
_SURVEYED = 5_000
_MEMBERS, _MIGRANTS, _POCKETS = 40, 8, 4
_SCOUTING, _MOST_GENERATIONS, _PATIENCE = 20, 400, 15
_PROGRESS = 2e-4


@dataclass(frozen=True, slots=True, eq=False)
class Goal:
    ends: Floats
    """The limits of each result that the problem asks, shape (results, 2)."""
    chance: float
    objective: Objective | None
    """None seeks the recipe that is surest to pass."""

    def with_limit(self, result: int, side: int, limit: float) -> "Goal":
        ends = self.ends.copy()
        ends[result, side] = limit
        return replace(self, ends=ends)


@dataclass(frozen=True, eq=False)
class Search:
    problem: Problem

    @property
    def goal(self) -> Goal:
        return Goal(self.problem.ends, self.problem.level, self.problem.objective)

    @cached_property
    def survey(self) -> Outcomes:
        """A first look all over the space."""
        rng = np.random.default_rng(self.problem.seed)
        survey = self.problem.outcomes(
            self.problem.searched.weighable(_SURVEYED, self.problem.specimens, rng)
        )
        if not survey.supported.any():
            raise self._why_nothing_is_supported(survey.X[:1])
        return survey

    @cached_property
    def spans(self) -> Floats:
        """How far each result varies, which makes their margins comparable."""
        spans = np.ptp(self.survey.forecast.centre[:, self.survey.supported], axis=1)
        return np.where(spans > 0, spans, 1.0)

    def best(self, goals: Sequence[Goal]) -> Floats:
        """A recipe for each goal: the best that is sure enough, or else the likeliest.

        The first goal is sought most widely. What is found for one goal may serve another.
        """
        rng, positions = np.random.default_rng(self.problem.seed), self.problem.searched.positions
        scores = np.array([self._scores(goal, self.survey) for goal in goals])
        surveyed = positions(self.survey.X)
        # A cheap recipe that just misses may lie beside a better optimum than a dear, safe one.
        promise = self._scores(replace(goals[0], chance=_HOPELESS), self.survey)
        rows = np.vstack(
            [fittest(scores, _MEMBERS), pockets(surveyed, promise, _POCKETS, _MEMBERS)]
        )
        sought = [*goals, *[goals[0]] * _POCKETS]
        scouts = self._evolved(surveyed[rows], sought, _SCOUTING, rng)
        found, scores = self._pooled(scouts, goals)
        scouts[: len(goals), :_MIGRANTS] = positions(found)[fittest(scores, _MIGRANTS)]
        settled = self._evolved(scouts, sought, _MOST_GENERATIONS, rng)
        found, scores = self._pooled(settled, goals)
        return found[scores.argmin(axis=1)]

    def _evolved(
        self, start: Floats, goals: Sequence[Goal], most: int, rng: np.random.Generator
    ) -> Floats:
        def score(positions: Floats) -> Floats:
            outcomes = self._outcomes(positions)
            own = (slice(at * _MEMBERS, (at + 1) * _MEMBERS) for at in range(len(goals)))
            return np.array(list(map(self._scores, goals, map(outcomes.take, own))))

        records = []
        for positions, scores in generations(start, score, most, rng):
            start = positions
            records.append(scores.min(axis=1))
            if records[_PATIENCE:] and (records[-_PATIENCE] - records[-1]).max() < _PROGRESS:
                break
        return start

    def _outcomes(self, positions: Floats) -> Outcomes:
        X = self.problem.searched.recipes(positions.reshape(-1, positions.shape[-1]))
        # As a population settles, most of it rounds to the same few recipes.
        distinct, rows = np.unique(self.problem.searched.rounded(X), axis=0, return_inverse=True)
        return self.problem.outcomes(distinct).take(rows.ravel())

    def _pooled(self, positions: Floats, goals: Sequence[Goal]) -> tuple[Floats, Floats]:
        outcomes = self._outcomes(positions)
        return outcomes.X, np.array([self._scores(goal, outcomes) for goal in goals])

    def _scores(self, goal: Goal, outcomes: Outcomes) -> Floats:
        """Lower is better."""
        forecast, (least, most) = outcomes.forecast, goal.ends.T[..., None]
        misses = forecast.misses(goal.ends).sum(axis=0)
        chance, risk = (1 - misses).clip(0, 1).prod(axis=0), np.log(misses.sum(axis=0) + 1e-300)
        cost = self._relative_cost(goal.objective, outcomes) if goal.objective else risk / 100
        gaps = np.maximum(least - forecast.centre, forecast.centre - most) + forecast.scale
        shortfall = (gaps.clip(0) / self.spans[:, None]).sum(axis=0).clip(max=_MISSED)
        missed = _MISSED - np.log(chance.clip(_HOPELESS)) + 0.1 * shortfall + _THRIFT * cost
        scores = np.where(chance >= goal.chance, cost + _TIE_BREAK * np.exp(risk), missed)
        return np.where(outcomes.supported & np.isfinite(scores), scores, _UNSUPPORTED)

    def _relative_cost(self, objective: Objective, outcomes: Outcomes) -> Floats:
        """As a share of how far it varies. A result counts at the cautious end of its forecast."""
        if isinstance(objective, Extreme):
            row, rising = self.problem.asked.index(objective.index), objective.maximize
            sure = outcomes.forecast.sure_of(self.problem.level, above=rising)[row]
            gain = sure - self.survey.forecast.centre[row, self.survey.supported.argmax()]
            return (-gain if rising else gain) / self.spans[row]
        least, span = self._cost_range
        return (objective.signed(outcomes.X) - least) / span

    @cached_property
    def _cost_range(self) -> tuple[float, float]:
        cost = self.problem.objective
        assert isinstance(cost, Cost)
        costs = cost.finite(self.survey.X[self.survey.supported])
        return float(costs.min()), float(np.quantile(costs, 0.9) - costs.min()) or 1.0

    def _why_nothing_is_supported(self, X: Floats) -> HushfitError:
        reasons = []
        for view in (self.problem.results[at].view for at in self.problem.asked):
            answers = view.model.answer(view.own(X), level=self.problem.level)
            if not answers.supported[0]:
                reasons.append(f"{view.model.target.label}: {answers.notes[0]}")
        return HushfitError(
            f"No recipe within these limits gets a number. {' '.join(reasons)} Widen the limits, "
            "or measure specimens there and fit again."
        )


def designable(problem: Problem) -> Problem:
    if not (problem.objective or problem.has_limits):
        raise HushfitError(
            "Say what the recipe must do, with ",
            Parameter("at_least"),
            " or ",
            Parameter("require"),
            ", and what to save, with ",
            Parameter("cost"),
            ".",
        )
    for model in (problem.results[at].view.model for at in problem.asked):
        if not model.has_skill:
            aside = " To design for the other results, leave it out." * bool(problem.asked[1:])
            raise NoSkillError(
                f"No recipe is designed for {model.target.label}. {model.cautions[0]}{aside}"
            )
        _check_level(model, problem.level)
    return problem


def _check_level(model: Model, level: float) -> None:
    if not (specimens := model.specimens):
        return
    if not np.isfinite(model.assess(specimens.X[:1]).limits(level)).all():
        raise HushfitError(
            f"A recipe is given with its {level * 100:g}% interval, which needs at least "
            f"{rows_needed(level)} rows with a held-out prediction. The model of "
            f"{model.target.label} has {len(specimens.y)} rows. Lower ",
            Parameter("level"),
            ", or add specimens.",
        )
