"""What the user asks of a recipe."""

import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hushfit._core.columns import Column, simplified
from hushfit.design.limits import Limits
from hushfit.errors import HushfitError
from hushfit.model import Model, load
from hushfit.model.acoustic import rubber_pu
from hushfit.tables import parse_value

_SIGN = r"\s*(>=?|<=?|≥|≤)\s*"
_REQUIREMENT = re.compile(rf"(?:([-−+]?[\d.,]+(?:e[-+]?\d+)?){_SIGN})?(.+?)(?:{_SIGN}([^<>≥≤=]+))?")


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
            raise HushfitError(f"No result can be {self}. Leave room between the two.")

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


@dataclass(frozen=True, slots=True, eq=False)
class Requirement:
    """A target for one result: of the model that is being used, or of another."""

    model: Model
    target: Target

    @classmethod
    def parse(cls, text: str, model: Model) -> "Requirement":
        """From "Strength>=30" or "30<=Strength<=40".

        A name that is none of the model's results may be anything that `hushfit.load` takes.
        """
        match = _REQUIREMENT.fullmatch(text.strip())
        first, before, name, after, last = match.groups() if match else [""] * 5
        rises = [sign[0] in "<≤" for sign in (before, after) if sign]
        if len(set(rises)) != 1:
            raise HushfitError(
                f"{text!r} is not of the form RESULT>=VALUE or RESULT<=VALUE. "
                "Put it in quotes, as in 'Strength>=30'."
            )
        own = _named(name, model)
        ends = [parse_value(end, own.target) if end else None for end in (first, last)]
        least, most = ends if rises[0] else ends[::-1]
        return cls(own, target_of(own.target, [Target(at_least=least), Target(at_most=most)]))


@dataclass(frozen=True, slots=True, kw_only=True)
class Specification:
    """What a recipe must do, and what to save. `design` and `suggest` take the same one.

    With nothing to save, the best recipe is the one that is surest to pass.
    """

    target: Target = field(default_factory=Target)
    """For the main result."""
    require: Mapping[str, Target] | Sequence[str | Requirement] = ()
    """Limits on any result, such as {"Strength": Target(at_least=30)}, or "Strength>=30"."""
    cost: str | None = None
    """Any expression of the inputs, such as "thickness*(0.4*density + 2*[binder=PU])"."""
    prices: Mapping[str, float] | Sequence[str] = ()
    """Added to the cost, for each unit or for one level: {"density": 0.4, "binder=PU": 3}."""
    minimize: str | bool | None = None
    """In place of a cost: an expression, a result's name, or True for the main result."""
    maximize: str | bool | None = None
    limits: Limits = field(default_factory=Limits)
    level: float = 0.9
    """The chance of passing that a designed recipe must have, and the share in its intervals."""
    seed: int = 0

    def requirements(self, model: Model) -> list[Requirement]:
        if isinstance(self.require, Mapping):
            further = [Requirement(_named(name, model), it) for name, it in self.require.items()]
        else:
            further = [
                Requirement.parse(it, model) if isinstance(it, str) else it for it in self.require
            ]
        return [Requirement(model, self.target), *further]


DesignRequest = Specification


def target_of(result: Column, targets: list[Target]) -> Target:
    """What meets all of these."""
    least = max((it.at_least for it in targets if it.at_least is not None), default=None)
    most = min((it.at_most for it in targets if it.at_most is not None), default=None)
    if least is not None and most is not None and least >= most:
        raise HushfitError(
            f"The limits on {result.label} contradict each other: it cannot be at least "
            f"{least:g} and at most {most:g}. Leave room between the two."
        )
    return Target(at_least=least, at_most=most)


def _named(name: str, model: Model) -> Model:
    """A result's whole name comes before a model's file, and that before an abbreviation."""
    spellings = (text for it in model.results for text in (it.target.label, it.target.name))
    is_file = name.lower().endswith(".json") or os.path.exists(name)  # noqa: PTH110
    is_model = is_file or name == rubber_pu.NAME
    if is_model and simplified(name) not in map(simplified, spellings):
        return load(name)
    if simplified(name) in (simplified(column.name) for column in model.inputs):
        raise HushfitError(f"{name!r} is an input, not a result. Give it a range or a limit.")
    return model.result(name)
