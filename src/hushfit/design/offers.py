"""The new recipes that a batch is chosen from: generated, or listed by the user."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from hushfit._core.arrays import Flags, Floats, Integers, sample_rows
from hushfit.design.acquisition import Aim, Spacing
from hushfit.design.costs import Cost
from hushfit.design.evolution import fittest, generations
from hushfit.design.problem import Problem
from hushfit.errors import HushfitError, TableError
from hushfit.limits import MAX_CANDIDATES
from hushfit.tables import Table, read_inputs

_SURVEYED = 4_000
# A recipe this close to a specimen, in shares of the ranges, is a repeat in all but name.
_TOO_CLOSE = 0.1
# The powers of the chance of passing that populations seek beside the gain: from bold to safe.
_CAUTIONS = np.array([[0.1], [0.25], [0.5], [1], [2], [5]])
_MEMBERS, _GENERATIONS = 30, 30
_BRED, _SHORTLISTED = 450, 200


@dataclass(frozen=True, eq=False)
class Offers:
    problem: Problem
    rng: np.random.Generator
    table: Table | None = None

    @cached_property
    def X(self) -> Floats:
        """The table's rows, or recipes from all over the space."""
        if self.table is None:
            return self.problem.space.weighable(_SURVEYED, self.problem.specimens, self.rng)
        return _listed_recipes(self.table, self.problem)

    @cached_property
    def rows(self) -> Integers:
        """Those that may be chosen."""
        usable = self._is_usable if self.table is None else self.problem.keeps_stated_limits
        if not (rows := self._new(self.X, usable(self.X))).size:
            raise HushfitError(
                "There is no new recipe to suggest: each one within these limits has been made, "
                "or gets no number from the model. Widen the limits, or list more candidates."
            )
        return rows

    @property
    def notices(self) -> tuple[str, ...]:
        if self.table is None:
            return self.problem.space.notices
        if not (passed_over := len(self.X) - len(self.rows)):
            return ()
        return (
            f"Passed over {passed_over:,} of the {len(self.X):,} candidates, as made, repeated or "
            "outside the limits.",
        )

    def shortlist(self, merits: Floats, count: int) -> Integers:
        """Of `rows`, the best by each row of `merits`, and enough others to spread a batch out."""
        best = fittest(-merits, _SHORTLISTED // len(merits)).ravel()
        return self.rows[np.union1d(best, sample_rows(len(self.rows), max(4 * count, 50)))]

    def bred(self, aim: Aim, shortlist: Floats) -> Floats:
        """The shortlist, and the recipes met on the way to the best for each degree of caution."""
        space = self.problem.space

        def recipes(positions: Floats) -> Floats:
            return space.rounded(space.recipes(positions.reshape(-1, len(space.inputs))))

        def score(positions: Floats) -> Floats:
            X = recipes(positions)
            chance, gain = np.reshape(aim.promise(X), (2, *positions.shape[:2]))
            usable = self._is_usable(X).reshape(gain.shape)
            return np.where(usable, -(_CAUTIONS * chance + gain), np.inf)

        start = space.positions(shortlist)[fittest(-merits(aim, shortlist), _MEMBERS)]
        met = np.vstack(
            [recipes(it) for it, _ in generations(start, score, _GENERATIONS, self.rng)]
        )
        met = self.rng.permutation(np.unique(met, axis=0))[:_BRED]
        X = np.vstack([shortlist, met])
        return X[self._new(X, np.r_[np.ones(len(shortlist), np.bool_), self._is_usable(met)])]

    def spacing(self, X: Floats, count: int) -> Spacing:
        """Half as far apart as an offer usually is from the nearest of `count` others."""
        points = self.problem.space.scaled(self.X[self.rows])
        distances = cdist(points, self.rng.choice(points, count, replace=False)).min(axis=1)
        usual = float(np.median(distances[distances > 0])) if distances.any() else 1.0
        return Spacing(self.problem.space.scaled(X), usual / 2)

    def _is_usable(self, X: Floats) -> Flags:
        problem, measured = self.problem, self.problem.measured
        views = (problem.results[at].view for at in problem.asked)
        supported = np.logical_or.reduce([view.model.supported(view.own(X)) for view in views])
        # A user who asks for values beyond the measured ones means to go where no number is given.
        beyond = np.any((measured.lower > X) | (measured.upper < X), axis=1)
        usable = problem.space.allows(X) & (supported | beyond)
        return usable & (self._avoided.query(problem.space.scaled(X))[0] >= self._clearance)

    @cached_property
    def _tried(self) -> Floats:
        """The recipes of the specimens, measured or not, that record every input."""
        problem = self.problem
        made = problem.specimens[np.isfinite(problem.specimens).all(axis=1)]
        return np.vstack([made, *(problem.unmeasured(failed=it) for it in (False, True))])

    @cached_property
    def _avoided(self) -> KDTree:
        """A small change to a specimen may save on its cost, but will hardly stop it failing."""
        has_cost = isinstance(self.problem.objective, Cost)
        X = self.problem.unmeasured(failed=True) if has_cost else self._tried
        return KDTree(self.problem.space.scaled(X))

    @cached_property
    def _clearance(self) -> float:
        if not self.problem.space.continuous.any():
            return 0.0
        points = self.problem.space.scaled(self.X)
        distances = self._avoided.query(points, distance_upper_bound=_TOO_CLOSE)[0]
        # With one or two inputs, every recipe may be that close to a specimen.
        return min(_TOO_CLOSE, np.quantile(distances, 0.5, method="lower"))

    def _new(self, X: Floats, usable: Flags) -> Integers:
        """The first row of each usable recipe that is not a specimen's."""
        # Single precision lets 0.1 + 0.2 from a spreadsheet count as 0.3.
        both = np.vstack([self._tried, X]).astype(np.float32)
        firsts = np.sort(np.unique(both, axis=0, return_index=True)[1]) - len(self._tried)
        return np.intersect1d(firsts, np.flatnonzero(usable))


def merits(aim: Aim, X: Floats) -> Floats:
    """Shape (degrees of caution, rows). Higher is better."""
    chance, gain = aim.promise(X)
    return _CAUTIONS * chance + gain


def _listed_recipes(table: Table, problem: Problem) -> Floats:
    if len(table) > MAX_CANDIDATES:
        raise TableError(f"{table.name} is over the limit of {MAX_CANDIDATES:,} candidates.")
    inputs = problem.space.inputs
    X = read_inputs(table, inputs)
    for row, index in np.argwhere(np.isnan(X)):
        raise TableError(
            f"{table.name}, row {table.row_numbers[row]}, column {inputs[index].label!r} is "
            "empty. Fill it in, or delete the row."
        )
    return X
