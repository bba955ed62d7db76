"""Which designed experiment a table's runs make, judged from the inputs alone.

A few runs may be missing, as when a specimen failed or is held out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb, prod

import numpy as np

from hushfit._core.arrays import Flags, Floats
from hushfit._core.columns import Column
from hushfit.limits import MAX_DESIGN_RUNS, MIN_DESIGN_RUNS
from hushfit.tables.designs.aliases import aliases, base_factors, resolution
from hushfit.tables.designs.polynomial import Coding, Polynomial, Term, model_name
from hushfit.tables.designs.runs import Runs, distinct

_NUMERALS = {3: "III", 4: "IV", 5: "V", 6: "VI", 7: "VII", 8: "VIII", 9: "IX", 10: "X"}
# A table with more recipes than this for each coefficient was not made for the model.
_RECIPES_A_COEFFICIENT = 3


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Design:
    kind: str
    """As a plan is asked for, such as "central-composite"."""
    name: str
    """Such as "central composite design (α = 1.68) with 6 centre points"."""
    order: str
    """Of the model that it was made for: "linear", "interaction" or "quadratic"."""
    model: Polynomial
    corners: Flags | None = None
    """In a two-level design, the runs that are not centre points."""
    aliases: tuple[tuple[Term, ...], ...] = ()

    @property
    def sentence(self) -> str:
        article = "an" if self.name.startswith((*"aeiou8", "11 ", "18 ")) else "a"
        suits = model_name(self.order, self.model.coding)
        return f"{article.title()} {self.name}, which suits {suits}."

    def record(self) -> dict[str, object]:
        aliases = self.alias_chains
        return {"kind": self.kind, "name": self.name, "model": self.order, "aliases": aliases}

    @property
    def alias_chains(self) -> list[str]:
        return [" = ".join(map(self.model.name, chain)) for chain in self.aliases]


def recognise(X: Floats, inputs: Sequence[Column]) -> Design | None:
    if not MIN_DESIGN_RUNS <= len(X) <= MAX_DESIGN_RUNS:
        return None
    runs = Runs(X, inputs)
    if len(runs.varied) < 2 or runs.recipes < MIN_DESIGN_RUNS:
        return None
    if runs.mixture:
        return _mixture(runs)
    return next(filter(None, (test(runs) for test in _TESTS)), None)


def _central_composite(runs: Runs) -> Design | None:
    sides, size = runs.sides, len(runs.graded)
    moved = np.count_nonzero(sides, axis=1)
    corners, axial = moved == size, moved == 1
    if size < 2 or not (corners | axial | (moved == 0)).all() or distinct(sides[corners]) <= size:
        return None
    cube = runs.levels[corners][:, runs.graded]
    # In two inputs, only the repeated centre tells a face-centred design from a 3 × 3 factorial.
    is_grid = _lost(runs.recipes, prod(runs.counts.tolist())) is not None
    if (
        distinct(sides[axial]) < 2 * size - 1
        or any(distinct(levels) != 2 for levels in cube.T)
        or (is_grid and 8 * np.sum(moved == 0) <= np.sum(moved > 0) + 1)
        or not runs.supports("interaction")
    ):
        return None
    coding = Coding.spanning(runs.X[corners], runs.inputs, runs.coding.logarithms)
    alpha = float(np.median(abs(coding.code(runs.X[axial])[:, runs.graded]).max(axis=1)))
    shape = "face-centred" if alpha < 1.02 and alpha > 0.98 else f"α = {alpha:.3g}"
    if 3 * distinct(sides[corners]) <= 2 * 2**size:
        shape += ", on a fraction of the cube"
    name = f"central composite design ({shape}){_centre_points(moved == 0)}"
    model = runs.model("quadratic", coding)
    return Design(kind="central-composite", name=name, order="quadratic", model=model)


def _full_factorial(runs: Runs) -> Design | None:
    counts = runs.counts[runs.varied].tolist()
    if (lost := _lost(runs.recipes, prod(counts))) is None or max(counts) == 2:
        return None
    name = f"{' × '.join(map(str, counts))} full factorial design{_lacking(lost)}"
    # With one run in each cell, the interaction of two categories is all that is left as error.
    order = "quadratic" if runs.graded else "interaction"
    order = order if len(runs.model(order)) < len(runs) else "linear"
    return Design(kind="factorial", name=name, order=order, model=runs.model(order))


def _two_level(runs: Runs) -> Design | None:
    is_centre = abs(runs.coded[:, runs.graded]).max(axis=1, initial=not runs.graded) < 0.25
    corners, size = ~is_centre, len(runs.varied)
    levels = runs.levels[corners][:, runs.varied]
    if any(distinct(column) != 2 for column in levels.T):
        return None
    high = np.unique(levels == levels.max(axis=0), axis=0)
    base = base_factors(high)
    if (lost := _lost(len(high), 2**base)) is None:
        if not _is_orthogonal(high.astype(np.intp)):
            return None
        kind, name, order = "fractional", "Plackett-Burman design", "linear"
    elif base == size:
        kind, name, order = "factorial", "two-level full factorial design", "interaction"
    elif (length := resolution(high)) < 3:
        return None
    else:
        kind, order = "fractional", "interaction" if length >= 5 else "linear"
        numeral = _NUMERALS.get(length, length)
        share = {1: "a half fraction", 2: "a quarter fraction"}.get(
            size - base, f"2^({size}-{size - base})"
        )
        name = f"two-level fractional factorial design ({share}, resolution {numeral})"
    order = order if len(runs.model(order)) < len(runs) else "linear"
    return Design(
        kind=kind,
        name=name + _centre_points(is_centre) + _lacking(lost or 0),
        order=order,
        model=runs.model(order),
        corners=corners,
        aliases=aliases(high, runs.varied),
    )


def _box_behnken(runs: Runs) -> Design | None:
    if len(runs.graded) < 3 or runs.counts[runs.graded].max() > 3:
        return None
    moved = np.count_nonzero(runs.sides, axis=1)
    edges, at_once = runs.sides[moved > 0], int(moved.max())
    lost = _lost(distinct(edges), distinct(edges != 0) * 2 ** min(at_once, 4))
    if lost is None or moved[moved > 0].min() < at_once or not 1 < at_once < len(runs.graded):
        return None
    if not runs.supports("interaction"):
        return None
    name = f"Box-Behnken design{_centre_points(moved == 0)}{_lacking(lost)}"
    return Design(kind="box-behnken", name=name, order="quadratic", model=runs.model("quadratic"))


def _screening(runs: Runs) -> Design | None:
    """Designs of more than two levels that keep the main effects apart, and little else."""
    sides = np.unique(runs.sides[runs.sides.any(axis=1)], axis=0)
    if _is_orthogonal(np.unique(runs.levels[:, runs.varied], axis=0)):
        name = "orthogonal array (a fractional factorial design)"
    elif (
        len(runs.graded) >= 4
        and runs.counts.max() == 3
        and np.isin(np.sum(sides == 0, axis=0), (1, 2)).all()
        and abs(np.triu(sides.T @ sides, 1)).max() <= 1
    ):
        name = "definitive screening design"
    else:
        return None
    order = "quadratic" if runs.supports("quadratic", spare=1) else "linear"
    return Design(kind="fractional", name=name, order=order, model=runs.model(order))


def _computer_made(runs: Runs) -> Design | None:
    """An optimal design has no pattern, but its inputs are unrelated and mostly at their ends."""
    levels, counts = runs.levels[:, runs.varied], runs.counts[runs.varied]
    is_number = np.array([not runs.inputs[k].levels for k in runs.varied])
    at_ends = np.array([levels == 0, levels == counts - 1]).mean(axis=1)[:, is_number]
    if not at_ends.size or at_ends.mean() < 0.2:
        return None
    # Many levels, evenly used, are a series with gaps.
    many = counts[is_number] > 3
    if many.any() and np.mean((at_ends.sum(axis=0) - 2 / counts[is_number])[many]) < 0.05:
        return None
    if abs(np.triu(np.corrcoef(runs.coded[:, runs.varied].T), 1)).max() > 0.6:
        return None
    is_balanced = at_ends.min() >= 0.35
    orders = ("quadratic",) if runs.graded else ("interaction", "linear") * int(is_balanced)
    for order in filter(runs.supports, orders):
        if runs.recipes <= _RECIPES_A_COEFFICIENT * len(model := runs.model(order)):
            name = "optimal or other custom design"
            return Design(kind="optimal", name=name, order=order, model=model)
    return None


def _mixture(runs: Runs) -> Design | None:
    """Unlike blends that were merely collected, those of a design often meet the same limits."""
    shares = list(runs.coding.shares)
    blends, size = np.unique(runs.coded[:, shares].round(3), axis=0), len(shares)
    at_limit = (blends == blends.min(axis=0)) | (blends == blends.max(axis=0))
    pattern = _simplex(blends)
    is_small = runs.recipes <= _RECIPES_A_COEFFICIENT * len(runs.model("quadratic"))
    if not (pattern or (is_small and at_limit.sum() >= max(3 * size, at_limit.size / 4))):
        return None
    if not runs.supports("linear"):
        return None
    order = "quadratic" if runs.supports("quadratic") else "linear"
    region = "" if pattern or blends.max(axis=0).min() > 0.99 else " in a constrained region"
    others = len(runs.varied) - size
    crossed = f" and {others} other input{'s' * (others > 1)}" if others else ""
    name = f"{pattern}mixture design of {size} components{region}{crossed}"
    return Design(kind="mixture", name=name, order=order, model=runs.model(order))


def _simplex(blends: Floats) -> str:
    """The name of the standard design that these pseudo-components make, with a space."""
    size, present = blends.shape[1], blends > 0.01
    is_even = blends.max(axis=1) * present.sum(axis=1) < 1.03
    if size > 2 and np.sum(is_even) == 2**size - 1 >= len(blends) - size:
        return "simplex-centroid " if is_even.all() else "augmented simplex-centroid "
    for degree in range(10, 1, -1):
        on_lattice = (abs(blends - (blends * degree).round() / degree) < 0.01).all(axis=1)
        if np.sum(on_lattice) == comb(size + degree - 1, degree) >= len(blends) - size - 1:
            return "simplex-lattice " if on_lattice.all() else "augmented simplex-lattice "
    return ""


def _is_orthogonal(levels: np.ndarray) -> bool:
    """Whether every two inputs meet at all pairs of their levels equally often."""
    counts = (levels.max(axis=0) + 1).tolist()

    def is_even(first: int, second: int) -> bool:
        meetings = np.bincount(levels[:, first] * counts[second] + levels[:, second])
        return _lost(len(levels), int(meetings.max()) * counts[first] * counts[second]) is not None

    return all(is_even(*pair) for pair in combinations(range(len(counts)), 2))


def _lost(found: int, planned: int) -> int | None:
    """How many recipes are missing, unless they are too many for the design to stand."""
    return planned - found if planned - found <= planned // 8 else None


def _lacking(lost: int) -> str:
    return f", less {lost} of its recipes" if lost > 0 else ""


def _centre_points(is_centre: Flags) -> str:
    count = int(is_centre.sum())
    return f" with {count} centre point{'s' * (count > 1)}" if count else ""


_TESTS: tuple[Callable[[Runs], Design | None], ...] = (
    _central_composite,
    _full_factorial,
    _two_level,
    _box_behnken,
    _screening,
    _computer_made,
)
