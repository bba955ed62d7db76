"""The search for the forms that best match a problem, behind each link."""

import numpy as np

from hushfit._search.distill.links import Candidate, Link
from hushfit._search.distill.problems import Problem
from hushfit._search.stepwise import Fit, Stepwise

# Multiples of the price of complexity. The start is strict, so that the plainest terms come first.
_OPENING = (8, 2.5)
_ROUND = (1, 0.3, 1)
# Cutting back at the end finds good short formulas, for those who ask for one.
_CLOSING = (2.5, 6, 15)
_SHORT = 12
_FAR_BEHIND = 0.1


def copies(problem: Problem) -> list[Candidate]:
    """The best form of each size: plain shapes first, and then richer ones."""
    students = [Student(problem, link) for link in problem.links]
    for student in students:
        student.search.descend(student.search.constant, _OPENING)
        student.search.curved_lines()
    lead = min(student.cost for student in students)
    for student in students:
        if student.cost < lead + _FAR_BEHIND:
            student.search.descend(student.search.best, _ROUND, rich=True)
    leader = min(students, key=lambda student: student.cost).search
    leader.descend([fit for fit in leader.front() if fit.constants <= _SHORT][-1], _CLOSING)
    return [candidate for student in students for candidate in student.front()]


class Student:
    """A search behind one link. It begins with the textbook forms, which stay candidates."""

    def __init__(self, problem: Problem, link: Link) -> None:
        self._objective, self._link = problem.objective, link
        around = np.maximum(problem.objective.y, problem.least / 2)
        self.search = Stepwise(link.linearised(problem.objective, around), problem.vocabulary)
        self._judged: dict[Fit, Candidate] = {}
        self._textbook = self.search.textbook()
        self.search.descend(min(self._textbook, key=Fit.cost), (1,))

    @property
    def cost(self) -> float:
        return self._judge(self.search.best).cost

    def front(self) -> list[Candidate]:
        return [self._judge(fit) for fit in dict.fromkeys(self.search.front() + self._textbook)]

    def _judge(self, fit: Fit) -> Candidate:
        if fit not in self._judged:
            self._judged[fit] = Candidate(self._objective, self._link, fit).refined(2, 0.01)
        return self._judged[fit]
