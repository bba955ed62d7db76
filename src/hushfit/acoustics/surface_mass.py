"""Which columns give a panel's surface mass, and in what units."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column, simplified

_POUND_KG, _FOOT_M = 0.45359237, 0.3048
# "Facing thickness" and "Rubber density" describe a part, so they must not match.
_OF_THE_PANEL = "(?:panel|specimen|sample|board|plate|bulk|apparent|nominal|measured|total|mean)*"


@dataclass(frozen=True, slots=True)
class _Quantity:
    names: str
    loose_names: str
    """These mean the quantity only beside one of its units."""
    units: dict[str, float]
    """In SI, by `simplified` spelling."""
    example: str

    def factor(self, label: str) -> float | None:
        """What turns the column into SI units, if it is this quantity in a known unit."""
        spelt = simplified(label)
        name = f"{_OF_THE_PANEL}(?:{self.names}|{self.loose_names})(?:in)?"
        stated = simplified(Column(label).unit)
        units = (unit for unit in self.units if stated in ("", unit))
        return next((self.units[unit] for unit in units if re.fullmatch(name + unit, spelt)), None)

    def is_named_by(self, label: str) -> bool:
        return bool(
            re.fullmatch(f"{_OF_THE_PANEL}(?:{self.names})", simplified(Column(label).name))
        )


_MASS = _Quantity(
    "(?:surface|areal?|superficial|basis)(?:mass|density|weight)|(?:mass|weight)per(?:unit)?area"
    "|flächenmasse|flächengewicht|flächenbezogenemasse|(?:površinska|plošna)masa",
    "m|mass|weight|masse|masa",
    {"kgm2": 1, "gm2": 1e-3, "gsm": 1e-3, "gcm2": 10}
    | dict.fromkeys(("psf", "lbft2"), _POUND_KG / _FOOT_M**2),
    "Surface mass (kg/m²)",
)
_THICKNESS = _Quantity(
    "thickness|dicke|debljina",
    "t|h|d|thick",
    {"mm": 1e-3, "cm": 1e-2, "m": 1, "μm": 1e-6, "um": 1e-6, "in": 0.0254, "inch": 0.0254},
    "Thickness (mm)",
)
_DENSITY = _Quantity(
    "density|(?:roh)?dichte|gustoća",
    "ρ|rho",
    dict.fromkeys(("kgm3", "gl", "gdm3"), 1.0)
    | dict.fromkeys(("gcm3", "gcc", "gml", "kgdm3", "kgl", "tm3"), 1e3)
    | dict.fromkeys(("pcf", "lbft3"), _POUND_KG / _FOOT_M**3),
    "Density (kg/m³)",
)
HOW_TO_GIVE_MASS = f"{_MASS.example!r}, or {_THICKNESS.example!r} and {_DENSITY.example!r}"


@dataclass(frozen=True, slots=True)
class SurfaceMass:
    """In kg/m²: `factor` times the product of some columns."""

    columns: tuple[int, ...]
    factor: float

    def of(self, X: Floats) -> Floats:
        """Shape (rows,), with NaN wherever a value is missing or is not above zero."""
        values = X[:, self.columns]
        with np.errstate(over="ignore"):
            mass = self.factor * np.where(values > 0, values, np.nan).prod(axis=1)
        return np.where((mass > 1e-30) & (mass < 1e30), mass, np.nan)


def find_surface_mass(labels: Sequence[str]) -> SurfaceMass | None:
    """The one column of surface mass, or else the one thickness times the one density."""
    for quantities in ((_MASS,), (_THICKNESS, _DENSITY)):
        found = [_columns_of(quantity, labels) for quantity in quantities]
        if all(len(columns) == 1 for columns in found):
            columns, factors = zip(*(columns[0] for columns in found), strict=True)
            return SurfaceMass(columns, float(np.prod(factors)))
    return None


def why_no_surface_mass(labels: Sequence[str]) -> str:
    """What to mend, if the columns were meant to give the mass. Otherwise empty."""
    for quantities in ((_MASS,), (_THICKNESS, _DENSITY)):
        meant = [
            [label for label in labels if quantity.is_named_by(label) or quantity.factor(label)]
            for quantity in quantities
        ]
        if not all(meant):
            continue
        for quantity, (label, *rivals) in zip(quantities, meant, strict=True):
            if rivals:
                return f"It could come from {label!r} or {rivals[0]!r}. Rename one of them."
            if not quantity.factor(label):
                return f"{label!r} has no known unit. Name it like {quantity.example!r}."
    return ""


def _columns_of(quantity: _Quantity, labels: Sequence[str]) -> list[tuple[int, float]]:
    return [(at, factor) for at, label in enumerate(labels) if (factor := quantity.factor(label))]
