"""Formulas that copy a lesson: sums of products, or `exp` of one."""

from dataclasses import replace

import numpy as np

from hushfit.distilling.lessons import Lesson
from hushfit.distilling.searching import Searcher
from hushfit.formula import Formula
from hushfit.formula.formula import Link
from hushfit.stepwise import Goal, Stepwise, Sum, Vocabulary

# Multiples of the cost of size. The start is strict, so that the plainest terms come first.
_OPENING = (20, 8, 3, 1.5, 1)
_ROUND = (6, 1.5, 0.35, 1)
# Cutting back at the end finds good short formulas, for those who ask for one.
_CLOSING = (3, 6, 12, 24)
_OPENING_STEPS = 35
_MOST_STEPS = 250
_FAR_BEHIND = 0.05


def copies(searcher: Searcher, lesson: Lesson, law: Formula, most_size: int) -> list[Formula]:
    """Search with each link until it stops gaining, or falls far behind the other."""
    vocabulary = searcher.vocabulary(lesson.X[: lesson.rows_searched], law)
    copiers = [Copier(searcher, lesson, link, vocabulary, most_size) for link in searcher.links]
    for copier in copiers:
        copier.search.try_lone_factors()
        copier.search.sweep(_OPENING, _OPENING_STEPS)
    merits = {copier: [copier.merit()] for copier in copiers}
    racing = copiers
    while racing:
        for copier in racing:
            copier.search.sweep(_ROUND, _MOST_STEPS)
            merits[copier].append(min(copier.merit(), merits[copier][-1]))
        leader = min(copiers, key=lambda copier: merits[copier][-1])
        racing = [
            copier
            for copier in racing
            if merits[copier][-1] < merits[leader][-1] + _FAR_BEHIND
            and (len(merits[copier]) < 3 or merits[copier][-1] < merits[copier][-3] - 0.003)
        ]
    leader.search.sweep(_CLOSING, _MOST_STEPS + _OPENING_STEPS)
    return [copier.formula(found) for copier in copiers for found in copier.search.front()]


class Copier:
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

    def merit(self) -> float:
        return self._lesson.merit(self.formula(self.search.best))

    def formula(self, found: Sum) -> Formula:
        intercept, terms = found.terms()
        formula = replace(
            self._searcher.blank, intercept=intercept, terms=tuple(terms), link=self._link
        )
        # All the rows give better weights, but those could undo a direction.
        if any(self._searcher.directions):
            return formula
        return self._lesson.refit(formula, ridge=self._ridge)
