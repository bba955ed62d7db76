"""A model's test window and surface mass in the model file."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from hushfit.acoustics.physics import AREAS_M2
from hushfit.acoustics.surface_mass import SurfaceMass
from hushfit.model.acoustic.panel import Panel
from hushfit.model.formula_schema import Index, Record, require

Area = Annotated[float, Field(ge=AREAS_M2[0], le=AREAS_M2[1])]


class _Mass(Record):
    inputs: list[Index] = Field(max_length=2)
    factor: float = Field(gt=0)


class PanelRecord(Record):
    area_m2: Area
    mass: _Mass | None = None
    single_leaf: bool

    @classmethod
    def of(cls, panel: Panel) -> Self:
        mass = (
            _Mass(inputs=list(panel.mass.columns), factor=panel.mass.factor) if panel.mass else None
        )
        return cls(area_m2=panel.area_m2, mass=mass, single_leaf=panel.single_leaf)

    def build(self) -> Panel:
        mass = SurfaceMass(tuple(self.mass.inputs), self.mass.factor) if self.mass else None
        return Panel(area_m2=self.area_m2, mass=mass, single_leaf=self.single_leaf)

    @model_validator(mode="after")
    def _check(self) -> Self:
        require(self.mass is not None or not self.single_leaf, "a single leaf needs a mass")
        return self
