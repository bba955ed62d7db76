"""The specimens to make next."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from scipy.spatial import KDTree

from hushfit.arrays import Flags, Floats, Integers
from hushfit.design.acquisition import HIGHEST, LOWEST, Aim, choose
from hushfit.design.batch import Batch, Suggestion, checked_count, names_after, shortage
from hushfit.design.limits import Limits, chosen_values, limited
from hushfit.design.models import measured_space, specimens_of, views_of
from hushfit.design.proposal import Estimate, Recipe, estimates
from hushfit.design.request import Target
from hushfit.design.space import Space
from hushfit.errors import HushfitError, TableError
from hushfit.formula.features import feature_matrix, features_of
from hushfit.limits import MAX_CANDIDATES
from hushfit.model import Model, Specimens
from hushfit.parallel import run_tasks
from hushfit.tables import Table, read_inputs

_USUAL_COUNT = 5
_GENERATED = 6_000
# A recipe this close to a specimen, in shares of the ranges, is a repeat in all but name.
_TOO_CLOSE = 0.1

_Offer = tuple[Floats, Integers, list[str]]
"""Recipes, the rows among them that may be chosen, and notices."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SuggestRequest:
    """With no target and no direction, the batch is the one that teaches the model most."""

    count: int | None = None
    """Five by default."""
    maximize: bool = False
    minimize: bool = False
    target: Target = field(default_factory=Target)
    limits: Limits = field(default_factory=Limits)
    candidates: Table | None = None
    """Choose among these rows, instead of among all recipes."""
    level: float = 0.9
    seed: int = 0

    def aim(self) -> Aim | None:
        if self.maximize + self.minimize + bool(self.target) > 1:
            raise HushfitError("Give only one aim: --maximize, --minimize or a target.")
        if self.target:
            return self.target.ends
        return HIGHEST if self.maximize else LOWEST if self.minimize else None


def suggest(model: Model, request: SuggestRequest) -> Batch:
    """A spread-out batch of recipes that have not been measured."""
    count = checked_count(request.count, _USUAL_COUNT)
    if (specimens := specimens_of(model)) is None:
        raise HushfitError(
            "This model holds no specimens, so it cannot tell which are missing. Fit a model to "
            "your own, or plan the first ones with `hushfit suggest --range NAME=LOW..HIGH`."
        )
    rng, table = np.random.default_rng(request.seed), request.candidates
    if table is None:
        X, rows, notices = _generated(model, specimens, request.limits, rng)
    else:
        X, rows, notices = _listed(model, specimens, request.limits, table)
    features = features_of(model.inputs)
    known, offered = (feature_matrix(features, values) for values in (specimens.X, X[rows]))
    task = partial(choose, known, specimens.y, offered, aim=request.aim(), count=count, rng=rng)
    rows = rows[run_tasks([task])[0]]
    names, expected = (
        names_after(model, X[rows]),
        estimates(model, X[rows], request.level),
    )
    suggestions = tuple(
        Suggestion(
            specimen=name,
            recipe=Recipe(model.inputs, tuple(X[row].tolist())),
            estimate=estimate if table is None else _with_source(estimate, table.specimens[row]),
            candidate=None if table is None else row,
        )
        for name, row, estimate in zip(names, rows.tolist(), expected, strict=True)
    )
    notices += shortage(len(rows), count)
    return Batch(
        target=model.target,
        suggestions=suggestions,
        notices=tuple(notices),
        description=model.description,
    )


def _generated(
    model: Model, specimens: Specimens, limits: Limits, rng: np.random.Generator
) -> _Offer:
    measured = measured_space(views_of([model]))
    space = limited(measured, limits)
    X = space.weighable(_GENERATED, specimens.X, rng)
    # A user who asks for values beyond the measured ones means to go where no number is given.
    beyond = np.any((measured.lower > X) | (measured.upper < X), axis=1)
    rows = _unmeasured(X, model.supported(X) | beyond, specimens)
    if space.continuous.any():
        rows = rows[_is_apart(X[rows], specimens.X, space)]
    return X, rows, list(space.notices)


def _listed(model: Model, specimens: Specimens, limits: Limits, table: Table) -> _Offer:
    X = _listed_recipes(table, model)
    rows = _unmeasured(X, _is_within(X, measured_space(views_of([model])), limits), specimens)
    notice = (
        f"Passed over {len(X) - len(rows):,} of the {len(X):,} candidates, as measured, "
        "repeated or outside the limits."
    )
    return X, rows, [notice] if len(rows) < len(X) else []


def _is_apart(X: Floats, specimens: Floats, space: Space) -> Flags:
    tree = KDTree(space.scaled(specimens))
    distances = tree.query(space.scaled(X), distance_upper_bound=_TOO_CLOSE)[0]
    # With one or two inputs, every recipe may be that close to a specimen.
    return distances >= min(_TOO_CLOSE, np.quantile(distances, 0.5, method="lower"))


def _listed_recipes(table: Table, model: Model) -> Floats:
    if len(table) > MAX_CANDIDATES:
        raise TableError(f"{table.name} is over the limit of {MAX_CANDIDATES:,} candidates.")
    X = read_inputs(table, model.inputs)
    for row, index in np.argwhere(np.isnan(X)):
        raise TableError(
            f"{table.name}, row {table.row_numbers[row]}, column {model.inputs[index].label!r} is "
            "empty. Fill it in, or delete the row."
        )
    return X


def _is_within(X: Floats, measured: Space, limits: Limits) -> Flags:
    """Listed candidates answer only to the limits that the user states."""
    stated = limited(replace(measured, mixtures=(), constraints=()), limits)
    within = [stated.allowed[at].holds(X[:, at]) for at in chosen_values(measured, limits)]
    return np.logical_and.reduce([stated.allows(X), *within])


def _unmeasured(X: Floats, usable: Flags, specimens: Specimens) -> Integers:
    """The first row of each usable recipe that is not a specimen's."""
    # Single precision lets 0.1 + 0.2 from a spreadsheet count as 0.3.
    both = np.vstack([specimens.X, X]).astype(np.float32)
    firsts = np.sort(np.unique(both, axis=0, return_index=True)[1]) - len(specimens.X)
    rows = np.intersect1d(firsts, np.flatnonzero(usable))
    if not rows.size:
        raise HushfitError(
            "There is no new recipe to suggest: each one within these limits has been measured, "
            "or gets no number from the model. Widen the limits, or give more --candidates."
        )
    return rows


def _with_source(estimate: Estimate, name: str) -> Estimate:
    return replace(estimate, note=f"Candidate {name}. {estimate.note}".strip())
