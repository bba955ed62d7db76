"""The first specimens, before there is any measurement."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from hushfit._core.arrays import Floats, Integers, significant
from hushfit._core.columns import Column, simplified
from hushfit.design.allowed import Allowed
from hushfit.design.batch import Batch, Suggestion, fresh_names
from hushfit.design.limits import Limits, Value, limited
from hushfit.design.plans import standard
from hushfit.design.plans.blends import mixture
from hushfit.design.plans.blocks import in_blocks
from hushfit.design.plans.evaluation import Evaluation, evaluate
from hushfit.design.plans.optimal import optimal
from hushfit.design.plans.reading_back import check_reads_back
from hushfit.design.plans.region import Region
from hushfit.design.plans.request import Layout, PlanRequest
from hushfit.design.plans.space_filling import space_filling
from hushfit.design.proposal import Recipe
from hushfit.design.space import Space
from hushfit.errors import HushfitError, Parameter
from hushfit.limits import MAX_INPUTS, MAX_RESULTS, MIN_DISTINCT_ROWS
from hushfit.tables import is_number
from hushfit.tables.designs import recognise
from hushfit.tables.quantities import is_quantity

__all__ = ["Plan", "PlanRequest", "first_plan", "plan_space"]

_FEW_STEPS = 250
_LAYOUTS: dict[str, Callable[[Region, PlanRequest], Layout]] = {
    "space-filling": space_filling,
    "factorial": standard.factorial,
    "fractional": standard.fractional,
    "central-composite": standard.central_composite,
    "box-behnken": standard.box_behnken,
    "mixture": mixture,
    "optimal": optimal,
}


@dataclass(frozen=True, kw_only=True)
class Plan(Batch):
    """Its suggestions are in the order in which to make them."""

    results: tuple[Column, ...]
    blocks: tuple[int, ...]
    """Of each specimen, from 1. Empty if there is only one."""
    evaluation: Evaluation

    @property
    def to_fill_in(self) -> tuple[str, ...]:
        return tuple(result.label for result in self.results)

    @property
    def headers(self) -> list[str]:
        name, *others = super().headers
        return [name, *["Block"] * bool(self.blocks), *others]

    def rows(self) -> list[list[object]]:
        rows = enumerate(super().rows())
        return [[name, *self.blocks[row : row + 1], *others] for row, (name, *others) in rows]

    def records(self) -> list[dict[str, object]]:
        records = super().records()
        for record, block in zip(records, self.blocks, strict=False):
            record["block"] = block
        return records


def first_plan(request: PlanRequest) -> Plan:
    """The specimens in a random order within each block, and what they can estimate."""
    labels = [request.target] if isinstance(request.target, str) else list(request.target or ())
    results = tuple(Column(label or "Result") for label in labels or [""])
    if len(results) > MAX_RESULTS:
        raise HushfitError(f"{len(results)} results are over the limit of {MAX_RESULTS}.")
    space = plan_space(request.limits)
    columns = [column.label for column in (*space.inputs, *results)]
    _check_names(["Specimen", *["Block"] * (request.blocks > 1), *columns])
    _check_room(space)
    # A third, or a cube's corner, falls between the usual steps.
    region = Region(_finer(space) if request.design in ("central-composite", "mixture") else space)
    layout = _LAYOUTS[request.design](region, request)
    X, blocks = _in_order(layout, region, request)
    design = recognise(X, space.inputs)
    if len(X) < MIN_DISTINCT_ROWS and not design:
        raise HushfitError(
            f"This plan has {len(X)} specimens, but a fit needs at least {MIN_DISTINCT_ROWS}, "
            "unless they make a factorial or a mixture design. Raise the count or the replicates."
        )
    name = layout.name or (design.name if design else request.title)
    notices = [*space.notices, *layout.notices]
    notices += [
        f"{space.inputs[k].label} spans decades, so it is spread evenly over its logarithm."
        for k in region.coding.logarithms
        if k in region.ranges
    ]
    if not design and request.design != "space-filling":
        notices.append(f"For its analysis of variance, fit the {layout.order} model.")
    plan = Plan(
        target=results[0],
        results=results,
        suggestions=tuple(
            Suggestion(specimen=specimen, recipe=Recipe(space.inputs, tuple(values)))
            for specimen, values in zip(fresh_names(len(X)), X.tolist(), strict=True)
        ),
        blocks=() if blocks is None else tuple((blocks + 1).tolist()),
        evaluation=evaluate(X, blocks, layout.order, region, name=name, design=design),
        notices=tuple(notices),
    )
    check_reads_back(plan.headers, plan.rows(), space.inputs, X, results)
    return plan


def _check_room(space: Space) -> None:
    if not (space.upper > space.lower).any():
        raise HushfitError("No input varies. Give one a range, or at least two levels.")
    for blend in space.mixtures:
        sums = [ends.take(blend.shares).sum() for ends in (space.lower, space.upper)]
        if np.isclose(sums, blend.total).any():
            raise HushfitError(
                f"Only one blend keeps {blend.describe(space.inputs)} within the shares' limits. "
                "Widen a limit."
            )


def _finer(space: Space) -> Space:
    """With one more decimal in each range that has few steps, unless the user set them."""
    allowed = (
        it
        if it.setting or it.levels or it.upper - it.lower > _FEW_STEPS * it.step
        else replace(it, setting=significant(it.step / 10, 1))
        for it in space.allowed
    )
    return replace(space, allowed=tuple(allowed))


def _in_order(
    layout: Layout, region: Region, request: PlanRequest
) -> tuple[Floats, Integers | None]:
    rng = np.random.default_rng(request.seed)
    X = np.r_[np.tile(layout.recipes, (layout.replicates, 1)), layout.centres]
    request.check_size(len(X))
    if not region.space.allows(layout.centres).all():
        raise HushfitError("The limits do not allow a centre point. Ask for replicates instead.")
    # A random order keeps a drift in the laboratory from passing for an input's effect.
    order = rng.permutation(len(X))
    if request.blocks == 1:
        return X[order], None
    blocks = in_blocks(layout, region.model(layout.order, X), request.blocks, rng)
    order = order[np.argsort(blocks[order], kind="stable")]
    return X[order], blocks[order]


def plan_space(limits: Limits) -> Space:
    """The inputs that the limits name, and all the recipes that they allow."""
    ranges = limits.named_ranges()
    inputs = (
        *(Column(name) for name, _ in ranges),
        *(_column(name, values) for name, values in limits.named_levels()),
    )
    if not (limits.ranges or limits.levels) or any("" in ends for _, ends in ranges):
        raise HushfitError(
            "Give a model, or, to plan the first specimens, both ends of each input's range, "
            "such as ",
            Parameter("range", "Density (kg/m³)=600..1100"),
            ".",
        )
    if len(inputs) > MAX_INPUTS:
        raise HushfitError(f"{len(inputs)} inputs are over the limit of {MAX_INPUTS}.")
    _check_names([column.label for column in inputs])
    return limited(Space(inputs=inputs, allowed=(Allowed(0, 0),) * len(inputs)), limits)


def _column(label: str, given: list[Value]) -> Column:
    """A category, unless the values were meant as numbers."""
    values = list(map(str, given))
    are_numbers = any(map(is_number, values)) or all(map(is_quantity, values))
    return Column(label) if are_numbers else Column(label, tuple(dict.fromkeys(values)))


def _check_names(labels: list[str]) -> None:
    if len(set(map(simplified, labels))) < len(labels):
        raise HushfitError(f"The sheet's columns would be {labels}. Give each its own name.")
