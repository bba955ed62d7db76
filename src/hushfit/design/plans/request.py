"""What a first plan is asked to be, and the runs that answer it."""

from collections.abc import Sequence
from dataclasses import dataclass

from hushfit._core.arrays import Floats
from hushfit.design.limits import Limits
from hushfit.errors import HushfitError
from hushfit.limits import MAX_BATCH
from hushfit.tables.designs.polynomial import ORDERS

DESIGNS = {
    "space-filling": "space-filling plan",
    "factorial": "full factorial design",
    "fractional": "fractional factorial design",
    "central-composite": "central composite design",
    "box-behnken": "Box-Behnken design",
    "mixture": "mixture design",
    "optimal": "I-optimal design",
}
# The choices that only one design has.
_OWN_CHOICES = {"resolution": "fractional", "alpha": "central-composite", "model": "optimal"}


@dataclass(frozen=True, slots=True, kw_only=True)
class PlanRequest:
    """Whatever is None takes the value that is usual for the design."""

    limits: Limits
    """Each range, list of levels and fixed value names a column of the sheet."""
    design: str = "space-filling"
    """One of `DESIGNS`."""
    count: int | None = None
    """All the specimens, centre points and replicates included."""
    centre_points: int | None = None
    replicates: int | None = None
    """How many times each of the other runs is made."""
    blocks: int = 1
    resolution: int | None = None
    """The least that a fractional factorial must have."""
    alpha: float | None = None
    """A central composite's axial distance, where its cube is at 1."""
    model: str | None = None
    """What an optimal design is for: "linear", "interaction" or "quadratic"."""
    target: str | Sequence[str] | None = None
    """The header of each result's empty column; "Result" by default."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name, known in (("design", DESIGNS), ("model", ORDERS)):
            if (value := getattr(self, name)) not in (*known, None):
                raise HushfitError(f"There is no {name} {value!r}. Choose from {', '.join(known)}.")
        for name, design in _OWN_CHOICES.items():
            if getattr(self, name) is not None and self.design != design:
                raise HushfitError(f"The {name} is a choice for the {DESIGNS[design]} only.")
        least = {"centre_points": 0, "replicates": 1, "blocks": 1, "resolution": 3, "alpha": 1}
        for name, lowest in {"count": 1, **least}.items():
            if (value := getattr(self, name)) is not None and not lowest <= value <= MAX_BATCH:
                words = name.replace("_", " ")
                raise HushfitError(
                    f"The {words} must be from {lowest} to {MAX_BATCH}, not {value}."
                )

    @property
    def title(self) -> str:
        return DESIGNS[self.design]

    def repeats(self, recipes: int, usual: int = 0, least: int = 0) -> tuple[int, int]:
        """The replicates and centre points of a standard design with this many other recipes."""
        replicates, centre = self.replicates or 1, self.centre_points
        if centre is not None and centre < least:
            raise HushfitError(f"This {self.title} needs a centre point to fit its model.")
        if self.count is None:
            centre = usual if centre is None else centre
            self.check_size(replicates * recipes + centre)
            return replicates, centre
        if self.count < (needed := replicates * recipes + (centre or least)):
            raise HushfitError(
                f"This {self.title} needs at least {needed:,} specimens, not {self.count}. Raise "
                "the count, or choose the optimal design, which needs fewer."
            )
        replicates = self.replicates or (self.count - (centre or least)) // recipes
        if centre not in (None, spare := self.count - replicates * recipes):
            raise HushfitError(
                f"With {centre} centre points this {self.title} has "
                f"{self.count - spare + (centre or 0)} specimens, not {self.count}. "
                "Leave out the count, or choose the optimal design."
            )
        return replicates, spare

    def free_runs(self, usual: int) -> int:
        """How many recipes a design of any size has to choose."""
        replicates, centre = self.replicates or 1, self.centre_points or 0
        if self.count is None:
            return min(usual, max((MAX_BATCH - centre) // replicates, 1))
        if self.count <= centre or (self.count - centre) % replicates:
            raise HushfitError(
                f"{self.count} specimens do not divide into {centre} centre points and "
                f"{replicates} equal sets of other runs. Change the count."
            )
        return (self.count - centre) // replicates

    def check_size(self, specimens: int) -> None:
        if specimens > MAX_BATCH:
            raise HushfitError(
                f"This {self.title} would need {specimens:,} specimens or more, over the limit of "
                f"{MAX_BATCH}. Vary fewer inputs, or choose a smaller design, such as the optimal."
            )


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Layout:
    """A plan's runs, before they are put in blocks and in a random order."""

    recipes: Floats
    replicates: int
    centres: Floats
    order: str
    """Of the model that they are for."""
    name: str = ""
    """For runs whose pattern does not show what they are."""
    notices: tuple[str, ...] = ()
    last_block: tuple[int, int] | None = None
    """How many of the last recipes, and of the centre points, must make a block of their own."""
