"""Formulas that copy a lesson: sums of products, or `exp` of one."""

from dataclasses import replace

import numpy as np

from hushfit._search.distill.lessons import Lesson
from hushfit._search.distill.searching import Searcher
from hushfit._search.stepwise import Goal, Stepwise, Sum, Vocabulary
from hushfit.formula import Formula
from hushfit.formula.formula import Link

# Multiples of the cost of size. The start is strict, so that the plainest terms come first.
_OPENING = (20, 8, 3, 1.5, 1)
_ROUND = (6, 1.5, 0.35, 1)
# Cutting back at the end finds good short formulas, for those who ask for one.
_CLOSING = (3, 6, 12, 24)
_OPENING_STEPS = 35
_MOST_STEPS = 250
_FAR_BEHIND = 0.05


def copies(searcher: Searcher, lesson: Lesson, law: Formula, most_size: int) -> list[Formula]:
    """Search with each link until it stops gaining, or falls behind the other."""
    vocabulary = searcher.vocabulary(lesson.X[: lesson.rows_searched], law)
    if not vocabulary.plain + vocabulary.shaped:
        return []
    copiers = [_Copier(searcher, lesson, link, vocabulary, most_size) for link in searcher.links]
    for copier in copiers:
        copier.search.try_lone_factors()
        copier.sweep(_OPENING, _OPENING_STEPS)
    racing = copiers
    while racing:
        for copier in racing:
            copier.sweep(_ROUND, _MOST_STEPS)
        leader = min(copiers, key=lambda copier: copier.merit)
        racing = [c for c in racing if c.is_gaining and c.merit < leader.merit + _FAR_BEHIND]
    leader.search.sweep(_CLOSING, _MOST_STEPS + _OPENING_STEPS)
    return [copier.formula(found) for copier in copiers for found in copier.search.front()]


class _Copier:
    """A stepwise search for a lesson's labels or, with the link `exp`, for their logarithms."""

    def __init__(
        self, searcher: Searcher, lesson: Lesson, link: Link, vocabulary: Vocabulary, most_size: int
    ) -> None:
        self._searcher, self._lesson, self._link = searcher, lesson, link
        y, weights = lesson.y[: lesson.rows_searched], lesson.weights[: lesson.rows_searched]
        floor = lesson.floor
        if link == "exp":
            # A small miss in the logarithm is a miss in the label, in proportion to the label.
            y = np.maximum(y, searcher.least_target / 2)
            floor /= float(np.average(y * y, weights=weights))
            y, weights = np.log(y), weights * y * y
        self._ridge = 0.0002 * lesson.floor / (lesson.y.var() + lesson.floor)
        goal = Goal(
            y=y,
            weights=weights,
            floor=floor,
            ridge=self._ridge + 1e-11,
            widest_swing=lesson.widest_swing,
            size_cost=lesson.size_cost,
        )
        self.search = Stepwise(goal, vocabulary, most_size, searcher.rng)
        self._merits: list[float] = []

    @property
    def merit(self) -> float:
        return min(self._merits)

    @property
    def is_gaining(self) -> bool:
        """Whether the last two sweeps were worth making."""
        return self.merit < min(self._merits[:-2], default=np.inf) - 0.003

    def sweep(self, strictnesses: tuple[float, ...], most_steps: int) -> None:
        self.search.sweep(strictnesses, most_steps)
        self._merits.append(self._lesson.merit(self.formula(self.search.best)))

    def formula(self, found: Sum) -> Formula:
        intercept, terms = found.terms()
        formula = replace(
            self._searcher.blank, intercept=intercept, terms=tuple(terms), link=self._link
        )
        # All the rows give better weights, but those could undo a direction.
        if any(self._searcher.directions):
            return formula
        return self._lesson.refit(formula, ridge=self._ridge)
