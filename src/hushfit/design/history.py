"""The best specimen that has passed, from batch to batch."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass

import numpy as np

from hushfit.design.batch import batch_number
from hushfit.design.costs import Cost, Extreme
from hushfit.design.problem import Problem


@dataclass(frozen=True, slots=True, kw_only=True)
class Milestone:
    """How things stood after one batch, counting those before it."""

    batch: int
    specimens: int
    passed: int
    """Specimens whose measurements meet every limit."""
    best: str | None
    """The name of the best of them."""
    cost: float | None
    """Its value of the objective."""

    def record(self) -> dict[str, object]:
        return asdict(self)


def history(problem: Problem) -> tuple[Milestone, ...]:
    """Empty where the model's own table cannot tell which specimens pass."""
    own, objective = problem.model.results, problem.objective
    is_own = max(problem.asked) < len(own) and problem.model.specimens
    if not (is_own and (objective or problem.has_limits)):
        return ()
    measured: dict[tuple[str, tuple[float, ...], int], dict[int, float]] = defaultdict(dict)
    for at, specimens in enumerate(it.specimens for it in own):
        assert specimens
        seen = Counter[tuple[str, tuple[float, ...]]]()
        for name, recipe, value in zip(specimens.names, specimens.X, specimens.y, strict=True):
            seen[key := (name, tuple(recipe))] += 1
            measured[*key, seen[key]][at] = value
    names, X = [key[0] for key in measured], np.array([key[1] for key in measured])
    Y = np.array([[values.get(at, np.nan) for at in problem.asked] for values in measured.values()])
    passes = ((problem.ends[:, 0] <= Y) & (problem.ends[:, 1] >= Y)).all(axis=1)
    passes &= problem.keeps_stated_limits(X)
    costs = objective.of(X) if isinstance(objective, Cost) else np.zeros(len(X))
    if isinstance(objective, Extreme):
        costs = Y[:, problem.asked.index(objective.index)]
    ranks = -costs if objective and objective.maximize else costs
    batches, milestones = np.array(list(map(batch_number, names))), []
    for batch in np.unique(batches).tolist():
        passed = np.flatnonzero(passes & (batches <= batch) & np.isfinite(costs))
        best = passed[ranks[passed].argmin()] if passed.size else None
        milestones.append(
            Milestone(
                batch=batch,
                specimens=int((batches <= batch).sum()),
                passed=passed.size,
                best=None if best is None else names[best],
                cost=None if best is None or not objective else float(costs[best]),
            )
        )
    return tuple(milestones)
