"""From a table to formulas of every worthwhile size."""

from collections.abc import Sequence
from typing import NamedTuple

from hushfit._search.distill import problems
from hushfit._search.distill.canonical import CanonicalTable
from hushfit._search.distill.front import front
from hushfit._search.distill.laws import better_law
from hushfit._search.distill.student import copies
from hushfit.formula import Formula
from hushfit.tables import Dataset

# With more rows than this the teacher is slow, and the rows alone keep a search from overfitting.
_MOST_ROWS_TAUGHT = 400


class Distilled(NamedTuple):
    front: list[Formula]
    teacher_error: float = 0.0
    """Its mean squared error on rows left out singly; 0 if the formulas do not copy a teacher."""


def distil(dataset: Dataset, directions: Sequence[int]) -> Distilled:
    """Formulas of growing size and merit, from the constant up to the best.

    `directions` holds, for each input, 1 if they must not fall along it, -1 if they must not
    rise, or 0.
    """
    table = CanonicalTable(dataset, directions)
    if not table.varies:
        return Distilled([table.blank])
    teacher = problems.teacher_of(table) if len(table.y) <= _MOST_ROWS_TAUGHT else None
    found = copies(problems.from_teacher(table, teacher) if teacher else problems.from_rows(table))
    law = better_law(table, found, teacher)
    error = teacher.error * table.target_unit**2 if teacher and not law else 0.0
    return Distilled(front(table, law or found), error)
