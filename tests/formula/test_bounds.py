import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from hushfit.formula import Constant, Input, Operator, WorkingRange, bound, evaluate

NUMBERS = st.sampled_from([-3.0, -2.0, -1.0, -0.5, 0.0, 0.25, 1.0, 1.5, 2.0, 3.0])
LEAVES = st.sampled_from([Input(0), Input(1)]) | NUMBERS.map(Constant)
RANGES = st.lists(NUMBERS, min_size=2, max_size=2).map(sorted)


def _operations(children):
    return st.builds(
        lambda operator, *nodes: operator(*nodes[: operator.arity]),
        st.sampled_from(Operator),
        *[children] * 3,
    )


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(_operations(LEAVES | _operations(LEAVES)), RANGES, RANGES)
def test_finite_bounds_hold_every_densely_sampled_value(gene, first, second):
    low, high = bound(gene, WorkingRange(*zip(first, second, strict=True)))
    axes = [np.append(np.linspace(*edges, 41), np.clip(0, *edges)) for edges in (first, second)]
    values = evaluate(gene, np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2))
    slack = 1e-12 * (abs(low) + abs(high))
    assert np.isnan(low) or (low - slack <= values.min() and values.max() <= high + slack)


def test_bounds_of_one_operator_are_tight():
    within = WorkingRange((0.5, 1.5, -2.0), (3.0, 2.5, 1.0))
    corners = np.stack(np.meshgrid(*zip(within.lower, within.upper, strict=True)), -1)
    for operator in Operator:
        gene = operator(*map(Input, range(operator.arity)))
        values = evaluate(gene, corners.reshape(-1, 3))
        assert np.allclose(bound(gene, within), (values.min(), values.max()))


def test_operators_are_not_protected(formula_of):
    X = np.array([[-2.0, 1, 0], [0, 1, 0]])
    assert np.isnan(formula_of(Operator.LOG(Input(0))).evaluate(X)).all()
    ratio = formula_of(Operator.DIVIDE(Input(1), Input(0)))
    np.testing.assert_array_equal(ratio.evaluate(X), [-0.5, np.nan])
    assert not ratio.is_provably_finite()
