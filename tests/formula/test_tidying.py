import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from hushfit._core.columns import Column
from hushfit.formula import Constant, Formula, Input, Operator, Term, WorkingRange
from hushfit.formula.tidying import tidy

A, B, SIGNED = Input(0), Input(1), Input(2)
RANGE = WorkingRange((1.0, 0.0, -2.0), (3.0, 2.0, 1.0))
genes = st.recursive(
    st.sampled_from([A, B, SIGNED, *map(Constant, (-2.0, 0.5, 2.0, 3.0))]),
    lambda inner: st.sampled_from(Operator).flatmap(
        lambda operator: st.builds(operator, *[inner] * operator.arity)
    ),
    max_leaves=6,
)


def formula(*terms, link="identity"):
    return Formula(
        inputs=(Column("a"), Column("b"), Column("s")),
        target=Column("y"),
        working_range=RANGE,
        intercept=0.0,
        terms=tuple(Term(*term) for term in terms),
        link=link,
    )


@settings(derandomize=True, max_examples=300, deadline=None)
@given(genes, st.sampled_from(["identity", "exp"]))
def test_tidying_never_changes_a_value(gene, link):
    before = formula((0.7, gene), link=link)
    assume(before.is_provably_finite())
    X = np.random.default_rng(0).uniform(-3, 4, (50, 3))
    assert_allclose(tidy(before).evaluate(X), before.evaluate(X), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (formula((2, Operator.MULTIPLY(A, Operator.DIVIDE(3, Operator.SQUARE(A))))), "y = 6/a"),
        (formula((1, Operator.MULTIPLY(A, Operator.MULTIPLY(A, B)))), "y = a^2*b"),
        (formula((1, Operator.SQRT(Operator.SQUARE(SIGNED)))), "y = sqrt(s^2)"),
        (formula((-1.5, Operator.LOG(A)), link="exp"), "y = 1/a^1.5"),
        (
            formula((0.3, Operator.LOG(A)), (2, B), (-4, Operator.DIVIDE(1, A)), link="exp"),
            "y = a^0.3*exp(-4/a + 2*b)",
        ),
        (formula((2, B), link="exp"), "y = exp(2*b)"),
        (formula((2, Operator.MULTIPLY(B, A)), (3, B), (4, A)), "y = 4*a + 3*b + 2*a*b"),
    ],
)
def test_products_are_written_with_one_power_for_each_factor(before, after):
    assert str(tidy(before)) == after


def test_a_size_counts_each_fitted_number_once():
    decay = Operator.EXP(Operator.MULTIPLY(-0.3, A))
    shared = formula((2, decay), (5, Operator.MULTIPLY(B, decay)))
    assert shared.constants == 3
    fixed = formula((2, Operator.POWER(A, 1.5)), (5, Operator.DIVIDE(1, Operator.ADD(B, 273.15))))
    assert fixed.constants == 2
    assert tidy(formula((0.3, Operator.LOG(A)), (2, B), link="exp")).constants == 2
