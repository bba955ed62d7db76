import pytest

from hushfit._core.columns import Column
from hushfit.formula import Formula, Term, WorkingRange


@pytest.fixture(scope="session")
def formula_of():
    """Builds a formula over `labels` from genes, or from (weight, gene) pairs."""

    def build(*terms, labels=("a", "b", "c"), target="y", intercept=0.0, **rest):
        inputs = tuple(label if isinstance(label, Column) else Column(label) for label in labels)
        return Formula(
            inputs=inputs,
            target=Column(target),
            working_range=WorkingRange((-1e9,) * len(inputs), (1e9,) * len(inputs)),
            intercept=intercept,
            terms=tuple(Term(*t) if isinstance(t, tuple) else Term(1.0, t) for t in terms),
            **rest,
        )

    return build
