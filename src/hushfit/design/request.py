"""What the user asks of a recipe."""

import math
import re
from dataclasses import dataclass, field

import numpy as np

from hushfit.arrays import Floats
from hushfit.design.limits import Limits
from hushfit.errors import HushfitError
from hushfit.model import Model, load
from hushfit.tables import parse_value


@dataclass(frozen=True, slots=True, kw_only=True)
class Target:
    """The values of a result that will do. With neither limit, any value will."""

    at_least: float | None = None
    at_most: float | None = None

    def __post_init__(self) -> None:
        if not all(
            limit is None or math.isfinite(limit) for limit in (self.at_least, self.at_most)
        ):
            raise HushfitError("A target must be a finite number, such as 30.")
        if self.ends[0] >= self.ends[1]:
            raise HushfitError(f"No interval can be {self}. Leave room between the two.")

    def __bool__(self) -> bool:
        return self.at_least is not None or self.at_most is not None

    def __str__(self) -> str:
        limits = {"at least": self.at_least, "at most": self.at_most}
        return " and ".join(f"{side} {v:g}" for side, v in limits.items() if v is not None)

    @property
    def ends(self) -> tuple[float, float]:
        return (
            -math.inf if self.at_least is None else self.at_least,
            math.inf if self.at_most is None else self.at_most,
        )

    def margin(self, lower: Floats, upper: Floats) -> Floats:
        """By how much the whole interval is inside the target; negative where it is not."""
        return np.minimum(lower - self.ends[0], self.ends[1] - upper)


@dataclass(frozen=True, slots=True, eq=False)
class Requirement:
    """A target for another model's result."""

    model: Model
    target: Target

    @classmethod
    def parse(cls, text: str) -> "Requirement":
        """From "MODEL>=V" or "MODEL<=V", where MODEL is whatever `hushfit.load` takes."""
        if not (match := re.fullmatch(r"(.+?)\s*(>=|<=|≥|≤)(.+)", text.strip())):
            raise HushfitError(
                f"{text!r} is not of the form MODEL>=VALUE or MODEL<=VALUE. "
                "Put it in quotes, as in --require 'strength>=1'."
            )
        model = load(match[1])
        value = parse_value(match[3], model.target)
        is_floor = match[2] in (">=", "≥")
        return cls(model, Target(at_least=value) if is_floor else Target(at_most=value))


@dataclass(frozen=True, slots=True, kw_only=True)
class DesignRequest:
    """With nothing to minimize or maximize, the best recipe is the one with most to spare."""

    target: Target = field(default_factory=Target)
    minimize: str | None = None
    """An input, the result, or a sum of products such as "0.4*density*thickness + 2*pu"."""
    maximize: str | None = None
    prices: tuple[str, ...] = ()
    """Such as "density=0.4": the cost of one unit. Their sum is minimized."""
    limits: Limits = field(default_factory=Limits)
    require: tuple[Requirement, ...] = ()
    level: float = 0.9
    seed: int = 0
