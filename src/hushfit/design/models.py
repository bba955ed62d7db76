"""Several models as functions of one recipe, their inputs matched by name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column, simplified
from hushfit._core.units import units_differ
from hushfit.design.allowed import Allowed
from hushfit.design.constraints import Constraint
from hushfit.design.space import Space
from hushfit.errors import HushfitError
from hushfit.model import Model
from hushfit.tables.cells import folded
from hushfit.tables.guessing.natures import input_natures

_ANY = Allowed(0.0, 0.0)


@dataclass(frozen=True, slots=True, eq=False)
class View:
    """A model, and where its inputs stand among those of the whole recipe."""

    model: Model
    inputs: tuple[Column, ...]
    places: tuple[int, ...]

    def own(self, X: Floats) -> Floats:
        """Whole recipes as the rows that this model takes."""
        pairs = zip(self.places, self.model.inputs, strict=True)
        return np.column_stack([_recoded(X[:, at], self.inputs[at], own) for at, own in pairs])

    def whole(self, own: Floats) -> Floats:
        """This model's rows as whole recipes, with NaN for what they do not record."""
        X = np.full((len(own), len(self.inputs)), np.nan)
        for at, column, values in zip(self.places, self.model.inputs, own.T, strict=True):
            X[:, at] = _recoded(values, column, self.inputs[at])
        return X

    def specimens(self) -> Floats:
        return self.whole(recipes_made(self.model))


def recipes_made(model: Model) -> Floats:
    """Of the specimens that have any of the model's results. `rubber-pu` holds none."""
    tables = [it.specimens.X for it in model.results if it.specimens]
    return np.unique(np.vstack([np.empty((0, len(model.inputs))), *tables]), axis=0)


def views_of(models: Sequence[Model]) -> list[View]:
    """The recipe has the first model's inputs, then those that only the others have."""
    inputs: list[Column] = []
    places = []
    for model in models:
        known = tuple(inputs)
        found = [_place(column, known) for column in model.inputs]
        inputs += [column for column, at in zip(model.inputs, found, strict=True) if at is None]
        added = iter(range(len(known), len(inputs)))
        places.append(tuple(next(added) if at is None else at for at in found))
    return [View(model, tuple(inputs), own) for model, own in zip(models, places, strict=True)]


def measured_space(views: Sequence[View]) -> Space:
    """The recipes within every model's measured ranges, set as the specimens show they can be."""
    inputs = views[0].inputs
    allowed: dict[int, Allowed] = {}
    for view in views:
        made = recipes_made(view.model)
        for index, at in enumerate(view.places):
            own = _measured(view.model, made, index, inputs[at])
            allowed[at] = _common(allowed.get(at, own), own, inputs[at])
    space = Space(inputs=inputs, allowed=tuple(allowed[at] for at in range(len(inputs))))
    for view in views:
        space = _with_natures(space, view.specimens())
    return replace(space, derived=views[0].model.formula_.derived)


def _with_natures(space: Space, specimens: Floats) -> Space:
    """With the steps, mixtures and ties of these specimens, where it has none of its own."""
    if not len(specimens):
        return space
    inputs = space.inputs
    natures = input_natures(inputs, np.nan_to_num(specimens))
    allowed = (
        own
        if own.levels or own.setting or own.upper - own.lower < step
        else replace(own, setting=step, logarithmic=logarithmic and own.lower > 0)
        for own, step, logarithmic in zip(
            space.allowed, natures.steps, natures.logarithmic, strict=True
        )
    )
    taken = {share for mixture in space.mixtures for share in mixture.shares}
    derived = {constraint.derived for constraint in space.constraints}
    return Space(
        inputs=inputs,
        allowed=tuple(allowed),
        mixtures=(*space.mixtures, *(m for m in natures.mixtures if taken.isdisjoint(m.shares))),
        constraints=(
            *space.constraints,
            *(Constraint.of_tie(tie, inputs) for tie in natures.ties if tie.index not in derived),
            *(Constraint.of_part_mixture(part, inputs) for part in natures.part_mixtures),
        ),
    )


def _place(column: Column, known: Sequence[Column]) -> int | None:
    spelt = [at for at, k in enumerate(known) if simplified(k.label) == simplified(column.label)]
    named = [at for at, k in enumerate(known) if simplified(k.name) == simplified(column.name)]
    exact = [at for at, k in enumerate(known) if k.label == column.label]
    if not (places := exact or spelt or named):
        return None
    other = known[places[0]]
    if units_differ(other.unit, column.unit) or bool(other.levels) != bool(column.levels):
        raise HushfitError(
            f"One model has {other.label!r} and another {column.label!r}, in a different unit or "
            "as a category. Fit both to tables that give this column in the same way."
        )
    return places[0]


def _recoded(values: Floats, source: Column, to: Column) -> Floats:
    """A category's levels as another model numbers them; NaN for a level that it lacks."""
    if source.levels == to.levels:
        return values
    positions = {folded(level): float(position) for position, level in enumerate(to.levels)}
    renumbered = [positions.get(folded(level), np.nan) for level in source.levels]
    return np.take(renumbered, values.astype(np.intp))


def _measured(model: Model, made: Floats, index: int, shared: Column) -> Allowed:
    column = model.inputs[index]
    if column.levels:
        levels = _recoded(np.arange(len(column.levels), dtype=np.float64), column, shared)
        if np.isnan(levels).all():
            raise _nothing_in_common(shared)
        return Allowed.only(levels[~np.isnan(levels)])
    if len(made):
        values = made[:, index]
        is_switch = np.isin(values, (0, 1)).all()
        return Allowed.only(values) if is_switch else _ANY.between(values.min(), values.max())
    edges = model.formula_.working_range
    return _ANY.between(edges.lower[index], edges.upper[index])


def _common(first: Allowed, second: Allowed, column: Column) -> Allowed:
    if first.levels or second.levels:
        levels = np.array(first.levels + second.levels)
        if (shared := levels[first.holds(levels) & second.holds(levels)]).size:
            return Allowed.only(shared)
    elif (lower := max(first.lower, second.lower)) <= (upper := min(first.upper, second.upper)):
        return first.between(lower, upper)
    raise _nothing_in_common(column)


def _nothing_in_common(column: Column) -> HushfitError:
    return HushfitError(
        f"The models' specimens have no value of {column.label!r} in common, so no recipe can be "
        "judged by all of them. Measure both results on the same recipes."
    )
