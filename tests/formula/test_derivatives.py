import numpy as np
import pytest
from numpy.testing import assert_allclose

from hushfit.formula.derivatives import differentiate
from hushfit.formula.expression import Input, Operator, evaluate


@pytest.mark.parametrize("operator", Operator)
def test_every_operator_has_the_slopes_of_a_central_difference(operator):
    X = np.random.default_rng(0).uniform(0.5, 3, (20, 3))
    node = operator(*map(Input, range(operator.arity)))
    expected = [(evaluate(node, X + h) - evaluate(node, X - h)) / 2e-6 for h in 1e-6 * np.eye(3)]
    assert_allclose(differentiate(node, X, range(3))[1], np.transpose(expected), atol=1e-7)
