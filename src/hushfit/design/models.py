"""Several models as functions of one recipe, their inputs matched by name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.units import units_differ
from hushfit.arrays import Floats
from hushfit.columns import Column, simplified
from hushfit.design.mixtures import Mixture, find_mixtures
from hushfit.design.space import Allowed, Space
from hushfit.errors import HushfitError
from hushfit.model import Model, Specimens
from hushfit.tables.cells import folded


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

    def specimens(self) -> Floats:
        """The model's specimens as whole recipes, with NaN for what they do not record."""
        specimens = specimens_of(self.model)
        X = np.full((len(specimens.X) if specimens else 0, len(self.inputs)), np.nan)
        if specimens:
            for at, own, values in zip(self.places, self.model.inputs, specimens.X.T, strict=True):
                X[:, at] = _recoded(values, own, self.inputs[at])
        return X


def specimens_of(model: Model) -> Specimens | None:
    """None for a model, such as rubber-pu, that does not hold its specimens."""
    return getattr(model, "specimens", None)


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
    """The recipes within every model's measured ranges, with the mixtures that they show."""
    inputs = views[0].inputs
    allowed: dict[int, Allowed] = {}
    mixtures: list[Mixture] = []
    for view in views:
        for index, at in enumerate(view.places):
            own = _measured(view.model, index, inputs[at])
            allowed[at] = _common(allowed.get(at, own), own, inputs[at])
        if specimens := specimens_of(view.model):
            for mixture in find_mixtures(specimens.X, view.model.inputs):
                shares = tuple(view.places[share] for share in mixture.shares)
                if all(set(shares).isdisjoint(other.shares) for other in mixtures):
                    mixtures.append(Mixture(shares, mixture.total))
    ordered = tuple(allowed[at] for at in range(len(inputs)))
    return Space(inputs=inputs, allowed=ordered, mixtures=tuple(mixtures))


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


def _measured(model: Model, index: int, shared: Column) -> Allowed:
    column = model.inputs[index]
    if column.levels:
        levels = _recoded(np.arange(len(column.levels), dtype=np.float64), column, shared)
        if np.isnan(levels).all():
            raise _nothing_in_common(shared)
        return Allowed.only(levels[~np.isnan(levels)])
    if specimens := specimens_of(model):
        values = specimens.X[:, index]
        is_switch = np.isin(values, (0, 1)).all()
        return Allowed.only(values) if is_switch else Allowed.between(values.min(), values.max())
    edges = model.formula_.working_range
    return Allowed.between(edges.lower[index], edges.upper[index])


def _common(first: Allowed, second: Allowed, column: Column) -> Allowed:
    if first.levels or second.levels:
        levels = np.array(first.levels + second.levels)
        if (shared := levels[first.holds(levels) & second.holds(levels)]).size:
            return Allowed.only(shared)
    elif (lower := max(first.lower, second.lower)) <= (upper := min(first.upper, second.upper)):
        return Allowed.between(lower, upper)
    raise _nothing_in_common(column)


def _nothing_in_common(column: Column) -> HushfitError:
    return HushfitError(
        f"The models' specimens have no value of {column.label!r} in common, so no recipe can be "
        "judged by all of them. Measure both results on the same recipes."
    )
