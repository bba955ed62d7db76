"""A specification, read against its models: the recipes allowed, the limits and the objective."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hushfit._core.arrays import Flags, Floats, Integers
from hushfit.design.chance import Forecast, Result
from hushfit.design.costs import Extreme, Objective, objective_of
from hushfit.design.limits import Limits, chosen_values, limited
from hushfit.design.models import measured_space, views_of
from hushfit.design.request import Requirement, Specification, Target, target_of
from hushfit.design.space import Space
from hushfit.errors import HushfitError
from hushfit.model.model import Fitted, Model, as_model


@dataclass(frozen=True, slots=True, eq=False)
class Outcomes:
    """Recipes, and the forecast of each result that is `asked` of them."""

    X: Floats
    forecast: Forecast
    supported: Flags

    def take(self, rows: slice | Integers) -> "Outcomes":
        forecast = Forecast(self.forecast.centre[:, rows], self.forecast.scale[:, rows])
        return Outcomes(self.X[rows], forecast, self.supported[rows])


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    model: Model
    results: tuple[Result, ...]
    """All of the model's own, and then those of the other models that are named."""
    objective: Objective | None
    measured: Space
    space: Space
    limits: Limits
    level: float
    seed: int

    @cached_property
    def asked(self) -> list[int]:
        """The positions of the results that have a limit or are the objective, or else the main."""
        extreme = self.objective.index if isinstance(self.objective, Extreme) else None
        return [at for at, it in enumerate(self.results) if it.target or at == extreme] or [0]

    @property
    def has_limits(self) -> bool:
        return any(result.target for result in self.results)

    @cached_property
    def ends(self) -> Floats:
        """The limits of the results that are asked, shape (results, 2)."""
        return np.array([self.results[at].ends for at in self.asked])

    @cached_property
    def specimens(self) -> Floats:
        """Of all the models, with NaN for an input that a specimen does not record."""
        heads = self.results[0], *self.results[len(self.model.results) :]
        return np.vstack([result.view.specimens() for result in heads])

    @cached_property
    def searched(self) -> Space:
        """The space, less where the user's range is far wider than a model's working range."""
        allowed = list(self.space.allowed)
        for view in (self.results[at].view for at in self.asked):
            edges = view.model.formula_.working_range
            for at, least, most in zip(view.places, edges.lower, edges.upper, strict=True):
                lower, upper = max(allowed[at].lower, least), min(allowed[at].upper, most)
                if not allowed[at].levels and upper - lower >= allowed[at].step:
                    allowed[at] = allowed[at].between(lower, upper)
        return replace(self.space, allowed=tuple(allowed))

    def outcomes(self, X: Floats) -> Outcomes:
        each = (self.results[at].forecast(X) for at in self.asked)
        centre, scale, supported = map(np.array, zip(*each, strict=True))
        usable = (supported & np.isfinite(centre + scale)).all(axis=0) & self.space.allows(X)
        return Outcomes(X, Forecast(centre, scale), usable)

    def chance(self, X: Floats) -> Floats:
        """That each recipe meets every limit."""
        return self.outcomes(X).forecast.chances(self.ends).prod(axis=0)

    def keeps_stated_limits(self, X: Floats) -> Flags:
        """Recipes that exist already answer only to the limits that the user states."""
        stated = limited(replace(self.measured, mixtures=(), constraints=()), self.limits)
        named = chosen_values(self.measured, self.limits)
        return np.logical_and.reduce(
            [stated.allows(X), *(stated.allowed[at].holds(X[:, at]) for at in named)]
        )

    def unmeasured(self, *, failed: bool) -> Floats:
        """The recipes of the specimens that failed, or of those that are awaited."""
        own = self.model.unmeasured
        X = self.results[0].view.whole(own.recipes[own.failed == failed])
        return X[np.isfinite(X).all(axis=1)]

    @property
    def cautions(self) -> tuple[str, ...]:
        """What the tests of the models warned of."""
        others = (it.view.model for it in self.results[len(self.model.results) :])
        named = (f"{it.target.name}: {caution}" for it in others for caution in it.cautions)
        return (*self.model.all_cautions, *named)


def pose(source: Model | Fitted, specification: Specification) -> Problem:
    model = as_model(source)
    required = specification.requirements(model)
    models = list(model.results)
    for requirement in required:
        if not any(_is_same(requirement.model, known) for known in models):
            models.append(requirement.model)
    views = views_of(models)
    results = tuple(
        Result(view, _target(view.model, [it for it in required if _is_same(it.model, view.model)]))
        for view in views
    )
    measured = measured_space([views[0], *views[len(model.results) :]])
    return Problem(
        model=model,
        results=results,
        objective=objective_of(
            specification, measured.inputs, [it.target for it in models], measured.derived
        ),
        measured=measured,
        space=limited(measured, specification.limits),
        limits=specification.limits,
        level=specification.level,
        seed=specification.seed,
    )


def _is_same(first: Model, second: Model) -> bool:
    """A file that is named twice is loaded twice."""
    return first is second or (first.formula_, first.target) == (second.formula_, second.target)


def _target(model: Model, requirements: list[Requirement]) -> Target:
    target = target_of(model.target, [it.target for it in requirements])
    (least, most), bounds = target.ends, model.bounds
    if least > bounds.upper or most < bounds.lower:
        side = f"above {bounds.upper:g}" if least > bounds.upper else f"below {bounds.lower:g}"
        raise HushfitError(
            f"{model.target.label} is never {side}, so it cannot be {target}. Correct the limit."
        )
    return target
