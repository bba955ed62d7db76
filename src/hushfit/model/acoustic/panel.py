"""What a model of Rw knows of its test window and its panels' mass, and so of the mass law."""

from dataclasses import dataclass, replace

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.acoustics.physics import USUAL_AREA_M2, Window, single_leaf_bound
from hushfit.acoustics.surface_mass import HOW_TO_GIVE_MASS, SurfaceMass, find_surface_mass
from hushfit.errors import HushfitError, Parameter
from hushfit.formula import Constant, Expression, Input, Operator
from hushfit.model.model import Model
from hushfit.tables.kinds import is_rw

NEEDS_MASS = (
    Parameter("single_leaf"),
    " needs a model of Rw whose inputs give the surface mass. "
    f"Fit one to a table with {HOW_TO_GIVE_MASS}.",
)
# A specimen that passes the bound by no more than this, the rounding of Rw, still keeps to it.
_TOLERANCE_DB = 0.5


@dataclass(frozen=True, slots=True, kw_only=True)
class Panel:
    """As the cap of a model's bounds, it holds a single leaf to the mass law."""

    area_m2: float
    mass: SurfaceMass | None
    single_leaf: bool = False

    def __post_init__(self) -> None:
        if self.single_leaf and self.mass is None:
            raise HushfitError(*NEEDS_MASS)

    @property
    def window(self) -> Window:
        return Window.square(self.area_m2)

    def as_shown_by(self, X: Floats, rw_db: Floats) -> "Panel":
        """A single leaf, if these specimens keep to its bound. A double wall passes it."""
        if self.mass is None:
            return self
        bound = single_leaf_bound(self.mass.of(X), self.window)
        return replace(self, single_leaf=bool(np.all(rw_db <= bound + _TOLERANCE_DB)))

    def ceiling(self, X: Floats) -> Floats:
        """The highest Rw allowed of each recipe: infinite, unless it is a single leaf."""
        if not (self.single_leaf and self.mass):
            return np.full(len(X), np.inf)
        return single_leaf_bound(self.mass.of(X), self.window)

    @property
    def expression(self) -> Expression | None:
        if not (self.single_leaf and self.mass):
            return None
        cap: Expression = Constant(float(single_leaf_bound(self.mass.factor, self.window)))
        for index in self.mass.columns:
            cap = Operator.ADD(cap, Operator.MULTIPLY(20 / np.log(10), Operator.LOG(Input(index))))
        return cap

    def remark(self, excess: float) -> str:
        return f"Held to the single-leaf bound; the model gave {excess:.1f} dB more."


def with_single_leaf(model: Model, single_leaf: bool) -> Model:
    """The same model of Rw, with or without the bound that the panel's mass sets."""
    if not isinstance(panel := model.bounds.cap, Panel):
        if not single_leaf:
            return model
        if not (model.specimens and is_rw(model.target.label)):
            raise HushfitError(*NEEDS_MASS)
        mass = find_surface_mass(["" if column.levels else column.label for column in model.inputs])
        panel = Panel(area_m2=USUAL_AREA_M2, mass=mass)
    return replace(model, bounds=replace(model.bounds, cap=replace(panel, single_leaf=single_leaf)))
