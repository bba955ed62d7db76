"""A request as one score for any number of recipes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hushfit.arrays import Flags, Floats
from hushfit.columns import Column
from hushfit.design.costs import Cost, Priced, parse_cost, parse_sum
from hushfit.design.limits import limited, split_name
from hushfit.design.models import View, measured_space, specimens_of, views_of
from hushfit.design.request import DesignRequest, Target
from hushfit.design.space import Space
from hushfit.errors import HushfitError
from hushfit.model import Model
from hushfit.model.intervals import rows_needed
from hushfit.tables import parse_value

# Scores come in tiers. Any recipe that meets the targets beats any that misses them, and so on.
MISSED, UNSUPPORTED = 1e4, 1e8
# Among equal costs, the wider margin wins.
TIE_BREAK = 1e-5
_PRICE_OF_MISSING = 5
_SURVEYED = 8_000
# The last digit of a prediction depends on how many rows are computed with it.
_LEAST_MARGIN = 1e-10


@dataclass(frozen=True, slots=True, eq=False)
class Outcomes:
    """`lower` and `upper` have shape (models, rows)."""

    X: Floats
    lower: Floats
    upper: Floats
    supported: Flags


@dataclass(frozen=True, kw_only=True, eq=False)
class Region:
    """The allowed recipes, what the models say of them, and a first look all over them."""

    views: tuple[View, ...]
    space: Space
    level: float
    seed: int

    def outcomes(self, X: Floats) -> Outcomes:
        supported = self.space.allows(X)
        intervals = []
        for view in self.views:
            assessment = view.model.assess(view.own(X))
            supported &= assessment.supported
            intervals.append(assessment.limits(self.level))
        lower, upper = np.stack(intervals, axis=1)
        return Outcomes(X, lower, upper, supported & np.isfinite(upper - lower).all(axis=0))

    @cached_property
    def survey(self) -> Outcomes:
        specimens = np.vstack([view.specimens() for view in self.views])
        rng = np.random.default_rng(self.seed)
        survey = self.outcomes(self.space.weighable(_SURVEYED, specimens, rng))
        if not survey.supported.any():
            raise self._why_nothing_is_supported(survey.X)
        return survey

    @cached_property
    def spans(self) -> Floats:
        """How far each model's result varies, which makes their margins comparable."""
        supported = self.survey.supported
        spans = self.survey.upper[:, supported].max(1) - self.survey.lower[:, supported].min(1)
        return np.where(spans > 0, spans, 1.0)

    def _why_nothing_is_supported(self, X: Floats) -> HushfitError:
        reasons = []
        for view in self.views:
            answers = view.model.answer(view.own(X[:1]), level=self.level)
            if not answers.supported[0]:
                reasons.append(f"{view.model.target.label}: {answers.notes[0]}")
        return HushfitError(
            f"No recipe within these limits gets a number. {' '.join(reasons)} Widen the limits, "
            "or measure specimens there and fit again."
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    region: Region
    targets: tuple[Target, ...]
    """One for each of the region's models."""
    cost: Cost | None
    """Its columns are the inputs, and then the cautious end of the first model's interval."""

    def cost_of(self, outcomes: Outcomes) -> Floats:
        """Lower is better. Without a cost, it is the margin that counts."""
        if self.cost is None:
            return -self._margins(outcomes).min(axis=0)
        cautious = outcomes.lower[0] if self.cost.maximize else outcomes.upper[0]
        values = self.cost.of(np.column_stack([outcomes.X, cautious]))
        return -values if self.cost.maximize else values

    def scores(self, outcomes: Outcomes) -> Floats:
        """Lower is better."""
        cost, shortfall = self._standing(outcomes)
        missed = MISSED + np.minimum(shortfall, UNSUPPORTED / 2)
        return np.where(outcomes.supported, np.where(shortfall > 0, missed, cost), UNSUPPORTED)

    def promise(self, outcomes: Outcomes) -> Floats:
        """Like `scores`, but a cheap recipe that just misses can beat a costly one that meets."""
        cost, shortfall = self._standing(outcomes)
        return np.where(outcomes.supported, cost + _PRICE_OF_MISSING * shortfall, UNSUPPORTED)

    @cached_property
    def cost_range(self) -> tuple[float, float]:
        """The least cost in the survey, and how far the others reach above it."""
        costs = self.cost_of(self.region.survey)[self.region.survey.supported]
        return float(costs.min()), float(np.ptp(costs)) or 1.0

    def _standing(self, outcomes: Outcomes) -> tuple[Floats, Floats]:
        """The cost and the shortfall, each as a share of how far it varies."""
        margins = self._margins(outcomes)
        cost = (self.cost_of(outcomes) - self.cost_range[0]) / self.cost_range[1]
        shortfall = np.maximum(_LEAST_MARGIN - margins, 0).sum(axis=0)
        return cost - TIE_BREAK * margins.min(axis=0).clip(0, 1), shortfall

    def _margins(self, outcomes: Outcomes) -> Floats:
        margins = list(map(Target.margin, self.targets, outcomes.lower, outcomes.upper))
        return np.array(margins) / self.region.spans[:, None]


def pose(model: Model, request: DesignRequest) -> Problem:
    views = views_of([model, *(requirement.model for requirement in request.require)])
    space = _within_working_ranges(limited(measured_space(views), request.limits), views)
    targets = (request.target, *(requirement.target for requirement in request.require))
    cost = _cost(model, request, space)
    if cost is None and not any(targets):
        raise HushfitError(
            "Say what the recipe must do, such as --at-least 30, and what to save, such as "
            f"--minimize {model.inputs[0].name!r}."
        )
    for view in views:
        _check_level(view.model, request.level)
    region = Region(views=tuple(views), space=space, level=request.level, seed=request.seed)
    return Problem(region=region, targets=targets, cost=cost)


def _cost(model: Model, request: DesignRequest, space: Space) -> Cost | None:
    texts = [text for text in (request.minimize, request.maximize) if text is not None]
    if len(texts) + bool(request.prices) > 1:
        raise HushfitError("Give only one of --minimize, --maximize and --price.")
    if request.prices:
        terms = (term for word in request.prices for term in _priced(word, space))
        return Cost(label="Cost", terms=tuple(terms))
    if not texts:
        return None
    columns = (*space.inputs, model.target)
    cost = parse_cost(texts[0], columns, maximize=request.maximize is not None)
    uses_result = any(len(space.inputs) in term.factors for term in cost.terms)
    if uses_result and cost.label != model.target.label:
        raise HushfitError(f"{model.target.label!r} is the result, and cannot be part of a cost.")
    return cost


def _priced(word: str, space: Space) -> list[Priced]:
    name, text = split_name(word, "NAME=PRICE, such as density=0.4")
    price = parse_value(text, Column(f"The price of {name}"))
    return [Priced(price * term.price, term.factors) for term in parse_sum(name, space.inputs)]


def _within_working_ranges(space: Space, views: list[View]) -> Space:
    """Cut off what no search need visit, where the user's range is far wider than a model's."""
    allowed = list(space.allowed)
    for view in views:
        edges = view.model.formula_.working_range
        for at, least, most in zip(view.places, edges.lower, edges.upper, strict=True):
            lower, upper = max(allowed[at].lower, least), min(allowed[at].upper, most)
            if not allowed[at].levels and lower <= upper:
                allowed[at] = allowed[at].between(lower, upper)
    return replace(space, allowed=tuple(allowed))


def _check_level(model: Model, level: float) -> None:
    specimens = specimens_of(model)
    if specimens is None or np.isfinite(model.predict_interval(specimens.X[:1], level)).all():
        return
    raise HushfitError(
        f"A recipe is judged by its {level * 100:g}% interval, which needs at least "
        f"{rows_needed(level)} rows with a held-out prediction. The model of "
        f"{model.target.label} has {len(specimens.y)} rows. Lower --level, or add specimens."
    )
