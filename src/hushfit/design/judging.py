"""One recipe beside a specification: each result's prediction, and the chance of passing."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from hushfit._core.arrays import Floats, significant
from hushfit._core.columns import Column
from hushfit._core.wording import chance_text, listed, printable, rounded
from hushfit.design.costs import Cost, Extreme
from hushfit.design.optimise import Goal
from hushfit.design.problem import Problem
from hushfit.design.proposal import Estimate, Recipe, estimates
from hushfit.design.request import Target

# A limit binds if it takes at least this share of the risk that a recipe may run.
_BINDING = 0.1


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    """What one model expects of the recipe, beside what was asked of it."""

    result: Column
    target: Target
    estimate: Estimate
    """The numbers that `predict` gives."""
    chance: float | None
    """Of meeting its own target, if it has one."""
    met: bool
    """Whether that chance is enough."""

    @property
    def has_number(self) -> bool:
        return not np.isnan(self.estimate.predicted)

    @property
    def numbers(self) -> str:
        """The prediction and its interval, or why there is none."""
        first = self.estimate.text.splitlines()[0]
        return first if self.has_number else f"{self.result.name}: {first}"

    @property
    def outlook(self) -> str:
        if self.chance is None:
            return ""
        return f"{chance_text(self.chance).capitalize()} likely to be {self.target}"

    def record(self) -> dict[str, object]:
        asked = {"at_least": self.target.at_least, "at_most": self.target.at_most}
        verdict = {"chance": self.chance, "met": self.met}
        return {"target": self.result.label, **asked, **self.estimate.record(), **verdict}


@dataclass(frozen=True, slots=True, kw_only=True)
class Judged:
    recipe: Recipe
    verdicts: tuple[Verdict, ...]
    """For each of the model's results, and then for each other model."""
    cost_label: str | None
    cost_heading: str
    cost: float | None
    """The value of what was minimized or maximized; for a result, what is safe to expect of it."""
    chance: float | None
    """That a new specimen meets every limit on the results, if there are any."""
    level: float

    @property
    def met(self) -> bool:
        """If not, the recipe is the likeliest to pass."""
        return self.chance is None or self.chance >= self.level

    @property
    def binding(self) -> list[Verdict]:
        """The limits that hold the recipe back."""
        return self.at_risk

    @property
    def at_risk(self) -> list[Verdict]:
        """The limits that may well be missed, the likeliest first."""
        risks = [(1 - it.chance, it) for it in self.verdicts if it.chance is not None]
        enough = _BINDING * max(1 - self.level, 1 - (self.chance or 0))
        return [it for risk, it in sorted(risks, key=lambda pair: -pair[0]) if risk >= enough]

    @property
    def summary(self) -> str:
        asked = [f"{v.result.label} of {v.target}" for v in self.verdicts if v.target]
        if not asked:
            return "The best recipe that the model supports."
        wish = f"a {self.level * 100:g}% chance of {listed(asked)}"
        if self.met:
            return f"The best recipe that has {wish}."
        return f"No supported recipe has {wish}. This is the likeliest."

    @property
    def outlook(self) -> str:
        """The chance of passing, and the limits that it hangs on."""
        if self.chance is None:
            return ""
        text = f"Chance of passing: {chance_text(self.chance)}."
        names = [it.result.name for it in self.binding]
        if not self.met:
            return f"{text} The limit on {names[0]} stands in the way." if names else text
        if self.cost is None:
            return text
        if not names:
            return f"{text} No limit on a result binds."
        if names[1:]:
            return f"{text} The limits on {', '.join(names[:-1])} and {names[-1]} bind."
        return f"{text} The limit on {names[0]} binds."

    @property
    def has_cost(self) -> bool:
        """Whether the objective is other than a result."""
        return self.cost_label not in (None, *(verdict.result.label for verdict in self.verdicts))

    @property
    def shows_cost(self) -> bool:
        """Whether the cost is more than one of the inputs."""
        return self.has_cost and self.cost_label not in self.recipe.record()

    def describe(self) -> str:
        """The summary, the recipe, its cost and what each model expects of it."""
        cells = self.recipe.texts()
        width = max(map(len, cells))
        lines = [self.summary, "", *(f"  {label:{width}}  {cells[label]}" for label in cells), ""]
        if self.shows_cost:
            lines.append(f"{self.cost_label} = {self.cost:g}")
        elif self.cost is not None and not self.has_cost:
            lines.append(f"{self.cost_heading}: {rounded(self.cost, 4)}")
        several = sum(bool(verdict.target) for verdict in self.verdicts) > 1
        for verdict in self.verdicts:
            outlook = f". {verdict.outlook}." if several and verdict.outlook else ""
            lines += [verdict.numbers + outlook, *verdict.estimate.text.splitlines()[1:]]
        return "\n".join(map(printable, [*lines, self.outlook])).rstrip()

    def parts(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Judged)}

    def brief_record(self) -> dict[str, object]:
        outcome = {"cost": self.cost, "chance": self.chance, "met": self.met}
        return {"recipe": self.recipe.record(), **outcome}

    def record(self) -> dict[str, object]:
        main, *others = self.verdicts
        return {
            "recipe": self.recipe.record(),
            **main.record(),
            **self.brief_record(),
            "level": self.level,
            "objective": self.cost_label,
            "binding": [verdict.result.label for verdict in self.binding],
            "results": {verdict.result.label: verdict.record() for verdict in self.verdicts},
            "require": [verdict.record() for verdict in others if verdict.target],
        }


def judged(problem: Problem, goal: Goal, recipe: Floats) -> Judged:
    X = recipe[None]
    forecast = problem.outcomes(X).forecast
    chances = forecast.chances(goal.ends)[:, 0]
    verdicts = []
    for at, result in enumerate(problem.results):
        target, chance = result.target, None
        if at in problem.asked:
            row = problem.asked.index(at)
            if not np.array_equal(goal.ends[row], result.ends):
                least, most = (end if np.isfinite(end) else None for end in goal.ends[row].tolist())
                target = Target(at_least=least, at_most=most)
            chance = float(chances[row]) if target else None
        verdicts.append(
            Verdict(
                result=result.view.model.target,
                target=target,
                estimate=estimates(result.view.model, result.view.own(X), problem.level)[0],
                chance=chance,
                met=chance is None or chance >= goal.chance,
            )
        )
    objective, cost = goal.objective, None
    if isinstance(objective, Cost):
        cost = significant(float(objective.of(X)[0]), 12)
    elif isinstance(objective, Extreme):
        view = problem.results[objective.index].view
        sure = forecast.sure_of(problem.level, above=objective.maximize)
        cost = float(
            view.model.bounds.clip(view.own(X), sure[problem.asked.index(objective.index)])[0]
        )
    return Judged(
        recipe=Recipe(problem.space.inputs, tuple(recipe.tolist())),
        verdicts=tuple(verdicts),
        cost_label=objective.label if objective else None,
        cost_heading=objective.heading if objective else "",
        cost=cost,
        chance=float(chances.prod()) if any(it.target for it in verdicts) else None,
        level=goal.chance,
    )
