import numpy as np
import pytest

from hushfit._core.columns import Column
from hushfit.design.costs import parse_cost

COLUMNS = [Column("Density (kg/m³)"), Column("Dose"), Column("Type 2e")]


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("1e+3*density", 2000),
        ("density*2.5E+2+dose", 503),
        ("-1e+1*dose + 1,5e+1×density+1e+2", 100),
        ("1e-1*density+3*dose", 9.2),
        ("type 2e+3*dose", 14),
    ],
)
def test_the_plus_of_an_exponent_joins_nothing(text, cost):
    assert parse_cost(text, COLUMNS).of(np.array([[2.0, 3, 5]])) == pytest.approx([cost])
