"""What a search is set to match: a teacher's labels for imagined recipes, or the measured rows."""

from dataclasses import dataclass

import numpy as np

from hushfit._search.distill.canonical import CanonicalTable
from hushfit._search.distill.links import IDENTITY, LOGARITHM, Link
from hushfit._search.distill.recipes import imagine_recipes
from hushfit._search.distill.teacher import Teacher
from hushfit._search.stepwise import Objective, Vocabulary
from hushfit._search.stepwise.fits import Numbers
from hushfit.formula.features import feature_matrix, features_of

PRECISION = 1e-14
"""Differences below this share of the target's variance are rounding."""
_IMAGINED_RECIPES = 500
# The specimens' own recipes together count for this share of what the imagined ones do.
_SPECIMENS_WEIGHT = 0.5
_MOST_CONSTANTS = 40
_CROWDING = 1.8
# The share of the variance that a teacher must miss for the rows to count as noisy.
_NOISY = 0.025
_WIDEST_SWING = 100


@dataclass(frozen=True, slots=True)
class Problem:
    objective: Objective
    vocabulary: Vocabulary
    links: tuple[Link, ...]
    least: float
    """The least target measured."""


def teacher_of(table: CanonicalTable) -> Teacher:
    features = features_of(table.columns, first_level=True)
    return Teacher(feature_matrix(features, table.X), table.y, np.random.default_rng(0))


def from_teacher(table: CanonicalTable, teacher: Teacher) -> Problem:
    y, rng = table.y, np.random.default_rng(0)
    recipes = imagine_recipes(table.X, table.working_range, table.discrete, _IMAGINED_RECIPES, rng)
    recipes = np.concatenate([table.X, recipes])
    asked = feature_matrix(features_of(table.columns, first_level=True), recipes)
    labels, confidence = teacher.label(asked)
    # Labels beyond the measured results are guesses, and must not dominate by their size.
    beyond = (labels - labels.clip(y.min(), y.max())) / np.ptp(y)
    weights = confidence * np.exp(-((5 * beyond) ** 2))
    weights[: len(y)] = _SPECIMENS_WEIGHT * weights[len(y) :].sum() / len(y)
    # Noisy rows cannot vouch for nearly as many constants as there are rows. Precise ones can.
    crowding = _CROWDING * min(1.0, teacher.error / y.var() / _NOISY) ** 2
    objective = Objective(
        y=labels,
        weights=weights,
        floor=teacher.error + PRECISION * y.var(),
        price=lambda complexity: _price(complexity) + crowding * (complexity / len(y)) ** 2,
        # However well it copies, a formula as large as its table is no summary of it.
        most_constants=int(np.clip(2 * len(y) // 3, 3, _MOST_CONSTANTS)),
        widest_swing=_WIDEST_SWING,
    )
    return Problem(objective, Vocabulary(table.variables(recipes)), _links(table), y.min())


def from_rows(table: CanonicalTable) -> Problem:
    """The rows are noisy, so each constant must also pay the Bayesian information criterion."""
    y = table.y
    objective = Objective(
        y=y,
        weights=np.ones(len(y)),
        floor=1e-6 * y.var(),
        price=lambda complexity: _price(complexity) + complexity * np.log(len(y)) / len(y),
        most_constants=_MOST_CONSTANTS,
        widest_swing=_WIDEST_SWING,
    )
    return Problem(objective, Vocabulary(table.variables(table.X)), _links(table), y.min())


def _price(complexity: Numbers) -> Numbers:
    """Each constant costs less than the last: one more does not spoil what is already long."""
    return 0.28 * complexity ** (1 / 3)


def _links(table: CanonicalTable) -> tuple[Link, ...]:
    return (IDENTITY, LOGARITHM) if table.has_positive_target else (IDENTITY,)
