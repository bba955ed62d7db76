"""The specimens to make next."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtri

from hushfit._core.arrays import Floats, Integers
from hushfit.design.acquisition import WORTHWHILE, Aim, Limit, best_batch, least_known
from hushfit.design.batch import Batch, Suggestion, checked_count, names_after, shortage
from hushfit.design.belief import Belief
from hushfit.design.costs import Cost, Extreme
from hushfit.design.offers import Offers, merits
from hushfit.design.problem import Problem, pose
from hushfit.design.proposal import Recipe, estimates
from hushfit.design.reasons import prospects, reasons
from hushfit.design.request import Specification
from hushfit.errors import HushfitError
from hushfit.model.model import Fitted, Model
from hushfit.parallel import run_tasks
from hushfit.tables import Table

_USUAL_COUNT = 5
# If no recipe has this chance, a batch can only be a step towards the limits.
_OUT_OF_REACH = 0.01


@dataclass(frozen=True, slots=True, kw_only=True)
class SuggestRequest(Specification):
    """A specification, with the size of the batch and where to choose it."""

    count: int | None = None
    """Five by default."""
    candidates: Table | None = None
    """Choose among these rows, instead of among all recipes."""


@dataclass(frozen=True, slots=True, eq=False)
class _Choice:
    X: Floats
    rows: Integers
    """Where the recipes stand among the listed candidates."""
    reasons: list[str]
    notices: tuple[str, ...] = ()


def suggest(model: Model | Fitted, request: Specification | None = None, **changes: Any) -> Batch:
    """A batch of new recipes. With no limit and nothing to save, it teaches the model most.

    Parameters
    ----------
    model : Model or fitted estimator
    request : Specification, optional
        What a recipe must do, and what to save.
    **changes
        Fields of `SuggestRequest`, which take the place of the request's.

    Examples
    --------
    >>> dataset = hushfit.load_dataset("samples/panels_simulated.csv")
    >>> model = hushfit.FormulaRegressor().fit_dataset(dataset)
    >>> len(hushfit.suggest(model, count=4, maximize=True).suggestions)
    4
    """
    given = {it.name: getattr(request, it.name) for it in fields(request)} if request else {}
    asked = SuggestRequest(**given | changes)
    count = checked_count(asked.count, _USUAL_COUNT)
    return run_tasks([partial(next_batch, pose(model, asked), count, asked.candidates)])[0]


def next_batch(problem: Problem, count: int, table: Table | None = None) -> Batch:
    offers, model = Offers(problem, np.random.default_rng(problem.seed), table), problem.model
    is_aimed = problem.objective or problem.has_limits
    choice = (_most_promising if is_aimed else _most_telling)(offers, min(count, len(offers.rows)))
    X, none = choice.X, [None] * len(choice.X)
    expected = {
        it.view.model.target: estimates(it.view.model, it.view.own(X), problem.level)
        for it in problem.results
    }
    chances = problem.chance(X).tolist() if problem.has_limits else none
    costs = problem.objective.of(X).tolist() if isinstance(problem.objective, Cost) else none
    suggestions = []
    for at, name in enumerate(names_after(model, X)):
        own = {result: each[at] for result, each in expected.items()}
        candidate = None if table is None else int(choice.rows[at])
        if table is not None and candidate is not None:
            note = f"Candidate {table.specimens[candidate]}. {own[model.target].note}"
            own[model.target] = replace(own[model.target], note=note.strip())
        suggestions.append(
            Suggestion(
                specimen=name,
                recipe=Recipe(problem.space.inputs, tuple(X[at].tolist())),
                results=own,
                chance=chances[at],
                cost=costs[at],
                why=choice.reasons[at],
                candidate=candidate,
            )
        )
    return Batch(
        target=model.target,
        suggestions=tuple(suggestions),
        notices=(*offers.notices, *shortage(len(X), count), *choice.notices, *_known(model)),
        cautions=problem.cautions,
        description=model.description,
    )


def _most_promising(offers: Offers, count: int) -> _Choice:
    aim, notices = _within_reach(_aim(offers), offers.X[offers.rows])
    rows = offers.shortlist(merits(aim, offers.X[offers.rows]), count)
    X = offers.X[rows] if offers.table is not None else offers.bred(aim, offers.X[rows])
    gains, to_beat = aim.gains(X)
    chosen = best_batch(gains, np.sum(aim.promise(X), 0), offers.spacing(X, count), count)
    why = reasons(offers.problem, X[chosen], gains[:, chosen])
    notices = notices or prospects(offers.problem, gains[:, chosen], to_beat)
    return _Choice(X[chosen], rows.take(chosen, mode="clip"), why, notices)


def _most_telling(offers: Offers, count: int) -> _Choice:
    problem, offered = offers.problem, offers.X[offers.rows]
    beliefs = [_belief(problem, at) for at in range(len(problem.results))]
    doubt = sum(belief.moments(offered)[1] / (belief.y.var() or 1.0) for belief in beliefs)
    rows = offers.shortlist(np.atleast_2d(doubt), count)
    X, weights = offers.X[rows], np.ones(len(rows))
    for limit in _against_failing(problem):
        weights *= np.exp(limit.belief.log_chance(X, limit.least, limit.most))
    awaited, spacing = problem.unmeasured(failed=False), offers.spacing(X, count)
    chosen, results = least_known(beliefs, X, awaited, weights, spacing, count, offers.rng)
    names = (problem.results[at].view.model.target.name for at in results)
    why = [f"The specimens say little about {name} here." for name in names]
    return _Choice(X[chosen], rows[chosen], why)


def _aim(offers: Offers) -> Aim:
    problem, objective = offers.problem, offers.problem.objective
    limited = [at for at in problem.asked if problem.results[at].target]
    limits = [Limit(_belief(problem, at), *problem.results[at].ends) for at in limited]
    existing = np.vstack([problem.specimens, problem.unmeasured(failed=False)])
    existing = existing[np.isfinite(existing).all(axis=1)]
    aim = Aim(
        limits=(*limits, *_against_failing(problem)),
        existing=existing[problem.keeps_stated_limits(existing)],
        rng=offers.rng,
    )
    if isinstance(objective, Cost):
        dearest = float(objective.finite(offers.X[offers.rows]).max())
        return replace(aim, cost=objective.signed, dearest=dearest)
    if isinstance(objective, Extreme):
        sign, result = 1.0 if objective.maximize else -1.0, problem.results[objective.index]
        if result.target or not (specimens := result.view.model.specimens):
            return replace(aim, sought=_belief(problem, objective.index), sign=sign)
        y = sign * _poorer_half_drawn_in(sign * specimens.y)
        return replace(aim, sought=Belief(result.view, specimens.X, y, (sign * np.inf,)), sign=sign)
    return aim


def _within_reach(aim: Aim, X: Floats) -> tuple[Aim, tuple[str, ...]]:
    """Far beyond all specimens, the likeliest recipe to pass is merely the least known."""
    if aim.log_chance(X).max() >= np.log(_OUT_OF_REACH):
        return aim, ()
    limits = []
    for it in aim.limits:
        y = it.belief.y
        least, most = y.max() + WORTHWHILE * y.std(), y.min() - WORTHWHILE * y.std()
        limits.append(Limit(it.belief, min(it.least, least), max(it.most, most)))
    notice = (
        "Another batch is unlikely to pay: no allowed recipe has a real chance of meeting every "
        "limit. These come nearest. Ease a limit, or widen a range."
    )
    return replace(aim, limits=tuple(limits)), (notice,)


def _belief(problem: Problem, at: int) -> Belief:
    if (belief := problem.results[at].belief) is None:
        raise HushfitError(
            f"The model of {problem.results[at].view.model.target.label} holds no specimens, so "
            "it cannot tell which are missing. Fit a model to your own, or plan the first ones "
            "from the inputs' ranges."
        )
    return belief


def _against_failing(problem: Problem) -> Iterator[Limit]:
    """Whether a specimen can be made is one more result: 1 if so, and -1 if it failed."""
    view, unmeasured = problem.results[0].view, problem.model.unmeasured
    if unmeasured.failed.any():
        made, failed = view.own(view.specimens()), unmeasured.recipes[unmeasured.failed]
        outcomes = np.repeat([1.0, -1.0], [len(made), len(failed)])
        yield Limit(Belief(view, np.vstack([made, failed]), outcomes, (0.0,)), 0.0, np.inf)


def _poorer_half_drawn_in(y: Floats) -> Floats:
    """Spread no wider than the better half: how poor they were is no guide to the best."""
    middle = np.median(y)
    spread = np.sqrt(np.mean((y[y >= middle] - middle) ** 2)) or y.std()
    ordered = np.sort(y)
    shares = (ordered.searchsorted(y, "left") + ordered.searchsorted(y, "right")) / (2 * len(y))
    return np.where(y < middle, np.maximum(y, middle + spread * ndtri(shares)), y)


def _known(model: Model) -> Iterator[str]:
    failed = model.unmeasured.failed
    if awaited := np.count_nonzero(~failed):
        yield f"Specimens whose results are awaited, and that this batch counts on: {awaited}."
    if failed.any():
        yield f"Specimens that failed, and that this batch keeps away from: {failed.sum()}."
