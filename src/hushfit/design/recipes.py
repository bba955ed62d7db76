"""The best recipe that meets a target."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from hushfit.arrays import Floats, significant
from hushfit.columns import Column
from hushfit.design.models import View, specimens_of
from hushfit.design.optimise import best_recipe
from hushfit.design.problem import Problem, pose
from hushfit.design.proposal import Estimate, Recipe, estimates
from hushfit.design.request import DesignRequest, Target
from hushfit.model import Model
from hushfit.parallel import run_tasks
from hushfit.wording import printable


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    """What one model expects of the recipe, beside what was asked of it."""

    result: Column
    target: Target
    estimate: Estimate

    @property
    def met(self) -> bool:
        least, most = self.target.ends
        return least <= self.estimate.lower and self.estimate.upper <= most

    def record(self) -> dict[str, object]:
        asked = {"at_least": self.target.at_least, "at_most": self.target.at_most}
        return {"target": self.result.label, **asked, **self.estimate.record(), "met": self.met}


@dataclass(frozen=True, slots=True, kw_only=True)
class Design:
    recipe: Recipe
    verdicts: tuple[Verdict, ...]
    """The main model's, and then one for each requirement."""
    cost_label: str | None
    cost: float | None
    """The value of what was minimized or maximized."""
    level: float
    notices: tuple[str, ...]

    @property
    def met(self) -> bool:
        """If not, the recipe is the nearest to the targets."""
        return all(verdict.met for verdict in self.verdicts)

    @property
    def summary(self) -> str:
        asked = [f"{v.result.label} of {v.target}" for v in self.verdicts if v.target]
        if not asked:
            return "The best recipe that the model supports."
        wish = f"{' with '.join(asked)} across its whole {self.level * 100:g}% interval"
        if self.met:
            return f"The best recipe that gives {wish}."
        return f"No supported recipe gives {wish}. This is the nearest."

    def describe(self) -> str:
        """The summary, the recipe, its cost and what each model expects of it."""
        cells = self.recipe.texts()
        width = max(map(len, cells))
        lines = [self.summary, "", *(f"  {label:{width}}  {cells[label]}" for label in cells), ""]
        if self.cost_label not in (None, *cells, self.verdicts[0].result.label):
            lines.append(f"{self.cost_label} = {self.cost:g}")
        for verdict in self.verdicts:
            numbers, *note = verdict.estimate.text.splitlines()
            lines += [numbers if verdict.met else f"{numbers}, not {verdict.target}", *note]
        return "\n".join(map(printable, lines))

    def record(self) -> dict[str, object]:
        main, *others = self.verdicts
        return {
            "recipe": self.recipe.record(),
            **main.record(),
            "met": self.met,
            "level": self.level,
            "objective": self.cost_label,
            "cost": self.cost,
            "require": [verdict.record() for verdict in others],
        }


def design(model: Model, request: DesignRequest) -> Design:
    """The best supported recipe whose whole interval meets the target, or else the nearest."""
    problem = pose(model, request)
    # As a task, its many small matrix products stay on one thread, where they are quickest.
    return judged(problem, run_tasks([partial(best_recipe, problem)])[0])


def judged(problem: Problem, X: Floats) -> Design:
    """One recipe, shape (1, inputs), with the numbers that `predict` gives for it."""
    region, cost = problem.region, problem.cost
    verdicts = tuple(
        Verdict(
            result=view.model.target,
            target=target,
            estimate=estimates(view.model, view.own(X), region.level)[0],
        )
        for view, target in zip(region.views, problem.targets, strict=True)
    )
    signed = float(problem.cost_of(region.outcomes(X))[0])
    return Design(
        recipe=Recipe(region.space.inputs, tuple(X[0].tolist())),
        verdicts=verdicts,
        cost_label=cost.label if cost else None,
        cost=significant(-signed if cost.maximize else signed, 12) if cost else None,
        level=region.level,
        notices=(*region.space.notices, *_notices(region.views, verdicts)),
    )


def _notices(views: tuple[View, ...], verdicts: tuple[Verdict, ...]) -> Iterator[str]:
    main = views[0].model
    for column in views[0].inputs[len(main.inputs) :]:
        yield (
            f"{column.label} is not an input of the model of {main.target.label}. If that model "
            "knows it by another name, rename the column and fit again."
        )
    for view, verdict in zip(views, verdicts, strict=True):
        if (specimens := specimens_of(view.model)) is None:
            yield (
                f"The interval of {verdict.result.label} is optimistic: it does not come from "
                "held-out specimens. Leave a margin, and test the recipe."
            )
        elif not specimens.y.min() <= verdict.estimate.predicted <= specimens.y.max():
            yield (
                f"The predicted {verdict.result.label} is beyond every measured one, "
                f"{specimens.y.min():g} to {specimens.y.max():g}. Test the recipe first."
            )
