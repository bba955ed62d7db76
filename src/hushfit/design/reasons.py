"""Why each suggested specimen is worth making, and whether the batch is."""

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.wording import chance_text, rounded
from hushfit.design.costs import Cost, Extreme
from hushfit.design.history import history
from hushfit.design.problem import Problem

_BETS = ((0.75, "A safe choice"), (0.35, "An even bet"), (0.0, "A long shot"))
# A batch does not pay if it should save less than this share, or has less than this chance.
_LEAST_SAVING, _LEAST_CHANCE = 0.01, 0.15


def reasons(problem: Problem, X: Floats, gains: Floats) -> list[str]:
    """`gains` has shape (scenarios, rows)."""
    objective, parts = problem.objective, [list[str]() for _ in X]
    if problem.has_limits:
        names = [problem.results[at].view.model.target.name for at in problem.asked]
        for own, each in zip(
            parts, problem.outcomes(X).forecast.chances(problem.ends).T, strict=True
        ):
            chance = float(np.nan_to_num(each.prod()))
            bet = next(words for least, words in _BETS if chance >= least)
            tested = f", and tests the limit on {names[each.argmin()]}" * (chance < 0.9)
            own.append(f"{bet}: {chance_text(chance)} likely to pass{tested * bool(names[1:])}.")
    if isinstance(objective, Cost):
        steps = history(problem)
        best = steps[-1] if steps else None
        beside = ""
        if best and best.cost is not None:
            beside = f", against {rounded(best.cost, 4)} for {best.best}, the best so far"
        for own, cost in zip(parts, objective.of(X).tolist(), strict=True):
            own.append(f"{objective.label} is {rounded(cost, 4)}{beside}.")
    if isinstance(objective, Extreme):
        name = problem.results[objective.index].view.model.target.name
        for own, chance in zip(parts, gains.mean(axis=0), strict=True):
            own.append(f"{chance_text(chance).capitalize()} likely to beat the best {name} so far.")
    return [" ".join(own) for own in parts]


def prospects(problem: Problem, gains: Floats, to_beat: Floats) -> tuple[str]:
    """`to_beat` is in each scenario the worth of the best specimen, infinite if none passes."""
    objective, gain, has_one = problem.objective, gains.max(axis=1), np.isfinite(to_beat)
    chance = float(np.mean(gain > 0))
    pays = chance >= _LEAST_CHANCE
    if isinstance(objective, Cost) and has_one.mean() > 0.5:
        saving, best = gain[has_one].mean(), abs(to_beat[has_one].mean())
        pays = saving > _LEAST_SAVING * best or np.mean((gain > 0) & ~has_one) >= _LEAST_CHANCE
        share = f" ({saving / best:.1%})" if saving < best else ""
        amount = f"about {rounded(saving, 2)}{share}" if saving > 1e-3 * best else "next to nothing"
        # The best so far may have passed by luck, so the saving can exceed any gap to its cost.
        text = (
            f"is expected to improve {objective.label} by {amount}, from about {rounded(best)} "
            "for the best specimen that passes without luck"
        )
    elif isinstance(objective, Extreme):
        text = f"is {chance_text(chance)} likely to hold a clearly better {objective.label}"
    elif has_one.mean() > 1 - _LEAST_CHANCE:
        return ("Another batch is unlikely to pay: a specimen very likely passes already.",)
    else:
        text = f"is {chance_text(chance)} likely to hold the first specimen that passes"
    return (f"This batch {text}." if pays else f"Another batch is unlikely to pay: it {text}.",)
