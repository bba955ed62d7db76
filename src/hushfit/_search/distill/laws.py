"""A short formula fitted to the rows themselves. On precise data it can beat any teacher."""

from dataclasses import replace

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._search.distill.canonical import CanonicalTable
from hushfit._search.distill.links import IDENTITY, LOGARITHM, RECIPROCAL, Candidate, Link
from hushfit._search.distill.problems import PRECISION, Problem
from hushfit._search.distill.student import Student
from hushfit._search.distill.teacher import Teacher
from hushfit._search.stepwise import Fit, Objective, Vocabulary

# Rows that leave more than this share of their variance unexplained hold no law to be found,
_PROMISING = 0.015
# and a law must leave less than this.
_PRECISE = 0.01
_MOST_CONSTANTS = 8
# Where there is a law, some plain formula as short has no more than this multiple of the least
# error, or this share of the variance.
_NEAR, _NEARLY_EXACT = 4.0, 5e-4
_WIDEST_SWING = 200
# In log evidence: what it costs to state which term, out of all that were on offer.
_CHOICE_COST = 3.0
# A teacher's evidence is taken at its best settings, which overstates it by up to this much.
_OPTIMISM = 12.0
_POLISHING_STEPS = 20
# Multiples of the price of complexity, under which the shorter formulas are found.
_CUTTING_BACK = (4, 16)


def better_law(
    table: CanonicalTable, found: list[Candidate], teacher: Teacher | None
) -> list[Candidate]:
    """A law that beats the teacher, or else all that was `found`, with its shorter neighbours.

    Empty if there is none.
    """
    if teacher:
        error, evidence, unexplained = teacher.error, teacher.log_evidence, teacher.unexplained
    else:
        best = min(found, key=lambda candidate: candidate.cost)
        error, evidence, unexplained = best.error, _log_evidence(best), best.error / table.y.var()
    short = min(c.mean_square(table.y) for c in found if c.fit.constants <= _MOST_CONSTANTS)
    if unexplained > _PROMISING or short > _NEAR * error + _NEARLY_EXACT * table.y.var():
        return []
    y, vocabulary = table.y, Vocabulary(table.variables(table.X))
    # The noise may be of one size everywhere, or in proportion to the value.
    weightings = [np.ones(len(y)), y**-2.0] if table.has_positive_target else [np.ones(len(y))]
    searches = [_search(table, vocabulary, weights) for weights in weightings]
    law = max((candidate for found in searches for candidate in found), key=_log_evidence)
    # On very few rows a wrong law fits too easily to be given the benefit of the doubt.
    benefit = min(_OPTIMISM, 0.4 * len(y))
    is_precise = law.mean_square(y) < _PRECISE * y.var()
    if not is_precise or _log_evidence(law) + benefit < evidence:
        return []
    return [c for found in searches if law in found for c in found if c.cost >= law.cost]


def _search(table: CanonicalTable, vocabulary: Vocabulary, weights: Floats) -> list[Candidate]:
    y = table.y
    objective = Objective(
        y=y,
        weights=weights,
        floor=PRECISION * y.var(),
        price=lambda complexity: complexity * (np.log(len(y)) + 4 * _CHOICE_COST) / len(y),
        most_constants=min(_MOST_CONSTANTS, max(2, len(y) // 2)),
        widest_swing=_WIDEST_SWING,
    )
    links = (IDENTITY, LOGARITHM, RECIPROCAL) if table.has_positive_target else (IDENTITY,)
    problem, found = Problem(objective, vocabulary, links, y.min()), []
    for link in links:
        student = Student(problem, link)
        search = student.search
        curved = search.curved_lines()
        search.descend(search.best, (1,), rich=True)
        search.descend(search.best, _CUTTING_BACK)
        found += student.front()
        if table.target_origin is None and link is not LOGARITHM:
            fits = (fit for fit in (search.best, *curved) if fit.form)
            found += [_through_zero(objective, link, fit) for fit in fits]
    found = sorted((c for c in found if c.cost < np.inf), key=lambda candidate: candidate.cost)
    found[:3] = (candidate.refined(_POLISHING_STEPS, 1e-6) for candidate in found[:3])
    return found


@np.errstate(all="ignore")
def _through_zero(objective: Objective, link: Link, fit: Fit) -> Candidate:
    """The same form with no intercept."""
    bare = Fit(replace(fit.objective, has_intercept=False), fit.form)
    return Candidate(replace(objective, has_intercept=False), link, bare).refined(2, 0.01)


def _log_evidence(candidate: Candidate) -> float:
    """On the teacher's footing: the likelihood, less the cost of stating the formula."""
    y, shares = candidate.objective.y, candidate.objective.roots**2
    error = candidate.error + PRECISION * y.var()
    likelihood = (np.log(len(y) * shares).sum() - len(y) * (np.log(error) + 1)) / 2
    spread = shares @ (y - shares @ y) ** 2
    digits = candidate.fit.constants * np.log(max(len(y) * spread / error, 1)) / 2
    return float(likelihood - digits - _CHOICE_COST * candidate.complexity)
