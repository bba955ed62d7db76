"""A model of Rw that knows its test window and its panels' mass, and so the single-leaf bound."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from hushfit.acoustics.physics import USUAL_AREA_M2, Window, single_leaf_bound
from hushfit.acoustics.surface_mass import HOW_TO_GIVE_MASS, SurfaceMass, find_surface_mass
from hushfit.arrays import Floats
from hushfit.errors import HushfitError
from hushfit.formula import Constant, Expression, Input, Operator
from hushfit.model.fitted import FittedModel
from hushfit.model.model import Model
from hushfit.tables.kinds import is_rw

NEEDS_MASS = (
    "--single-leaf needs a model of Rw whose inputs give the surface mass. "
    f"Fit one to a table with {HOW_TO_GIVE_MASS}."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Panel:
    area_m2: float
    mass: SurfaceMass | None
    single_leaf: bool = False
    """Only the user can say so: a double wall passes the bound."""

    def __post_init__(self) -> None:
        if self.single_leaf and self.mass is None:
            raise HushfitError(NEEDS_MASS)

    @property
    def window(self) -> Window:
        return Window.square(self.area_m2)

    def ceiling(self, X: Floats) -> Floats:
        """The highest Rw allowed of each recipe: infinite, unless it is a single leaf."""
        if not (self.single_leaf and self.mass):
            return np.full(len(X), np.inf)
        return single_leaf_bound(self.mass.of(X), self.window)


@dataclass(frozen=True, kw_only=True, eq=False)
class PanelModel(FittedModel):
    panel: Panel

    @classmethod
    def extending(cls, model: FittedModel, **more: Any) -> Self:
        return cls(**{f.name: getattr(model, f.name) for f in fields(FittedModel)}, **more)

    def evaluate(self, X: Floats) -> Floats:
        return np.minimum(self.formula_.evaluate(X), self.ceiling(X))

    @property
    def cap(self) -> Expression | None:
        if not (self.panel.single_leaf and (mass := self.panel.mass)):
            return None
        cap: Expression = Constant(float(single_leaf_bound(mass.factor, self.panel.window)))
        for index in mass.columns:
            cap = Operator.ADD(cap, Operator.MULTIPLY(20 / np.log(10), Operator.LOG(Input(index))))
        return cap

    def ceiling(self, X: Floats) -> Floats:
        return self.panel.ceiling(X)

    def excess(self, X: Floats) -> Floats:
        """By how much Rw would pass the ceiling, if it were not held to it."""
        return self.formula_.evaluate(X) - self.ceiling(X)

    def limits(self, X: Floats, predicted: Floats, level: float) -> tuple[Floats, Floats]:
        lower, upper = super().limits(X, predicted, level)
        return lower, np.minimum(upper, np.maximum(self.ceiling(X), predicted))

    def remarks(self, X: Floats, predicted: Floats) -> list[str]:
        notes = super().remarks(X, predicted)
        if self.panel.single_leaf:
            excess = self.excess(X)
            for row in np.flatnonzero(excess > 0):
                held = f"Held to the single-leaf bound; the model gave {excess[row]:.1f} dB more."
                notes[row] = f"{notes[row]} {held}".strip()
        return notes


def as_single_leaf(model: Model) -> PanelModel:
    """The same model, with Rw and its interval held to what the panel's mass allows."""
    if isinstance(model, PanelModel):
        return replace(model, panel=replace(model.panel, single_leaf=True))
    if not (isinstance(model, FittedModel) and is_rw(model.target.label)):
        raise HushfitError(NEEDS_MASS)
    mass = find_surface_mass(["" if column.levels else column.label for column in model.inputs])
    panel = Panel(area_m2=USUAL_AREA_M2, mass=mass, single_leaf=True)
    return PanelModel.extending(model, panel=panel)
