import numpy as np
import pytest

from hushfit._core.columns import Column
from hushfit.tables.guessing.natures import input_natures


def found(**columns):
    inputs = [Column(name.replace("_percent", " (%)")) for name in columns]
    X = np.column_stack(list(columns.values())).astype(float)
    return input_natures(inputs, X).record(inputs)


@pytest.mark.parametrize(
    ("settings", "step"),
    [
        ([1, 2, 3], 1),
        ([700, 900, 1100], 1),
        ([600, 650, 710, 780, 830, 990], 10),
        ([10, 12.5, 13, 17.5, 19, 20], 0.5),
        ([0.1 + 0.2, 0.45, 0.5], 0.01),
        ([0.001, 0.01, 0.1, 1, 10, 1000], 0.001),
        ([-1, 0, 1], None),
        ([1 / 3, 2 / 3, 1], None),
    ],
)
def test_the_step_is_what_the_settings_show(settings, step):
    assert found(x=settings)["steps"] == {"x": step}


@pytest.mark.parametrize(
    ("derive", "tie"),
    [
        (lambda a, b, c: (a * b / 1000).round(1), "d = 0.001 × a × b"),
        (lambda a, b, c: (a / b).round(2), "d = a / b"),
        (lambda a, b, c: a + b + c, "d = a + b + c"),
        (lambda a, b, c: (a / (b + c)).round(3), "d = a / (b + c)"),
        (lambda a, b, c: (100 * a / (a + b + c)).round(1), "d = 100 × a / (a + b + c)"),
        (lambda a, b, c: a * (b + c), "d = a × (b + c)"),
        (lambda a, b, c: (a * b / c).round(2), "d = a × b / c"),
        (lambda a, b, c: 1.5 * c, "d = 1.5 × c"),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_a_computed_input_is_found_wherever_it_stands(derive, tie, seed):
    a, b, c, other = np.random.default_rng(seed).integers(100, 400, (4, 20))
    assert found(a=a, d=derive(a, b, c), b=b, c=c, other=other)["ties"] == [tie]


def test_no_tie_or_share_is_invented():
    rng = np.random.default_rng(0)
    for rows in (8, 10, 12, 30) * 15:
        record = found(**dict(zip("abcdef", rng.integers(1, 60, (6, rows)), strict=True)))
        assert (record["ties"], record["mixtures"]) == ([], [])


def test_shares_whose_rest_is_not_in_the_table_stay_within_the_whole():
    rng = np.random.default_rng(0)
    rubber, cork, _ = (100 * rng.dirichlet([2, 2, 0.7], 24)).round().T
    humidity = rng.integers(30, 90, 24)
    shares = found(rubber_percent=rubber, humidity_percent=humidity, cork_percent=cork)
    assert shares["mixtures"] == ["rubber + cork ≤ 100"]
    assert found(rubber=rubber / 100, cork=cork / 100)["mixtures"] == ["rubber + cork ≤ 1"]
