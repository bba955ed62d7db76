import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from hushfit._core.columns import Column
from hushfit.errors import ExpressionError
from hushfit.formula import Constant, Input, evaluate
from hushfit.formula.parsing import parse_comparisons, parse_expression, parse_with_constants

COLUMNS = (
    Column("Density (kg/m³)", symbol="rho"),
    Column("PU adhesive (%)"),
    Column("w/c"),
    Column("Binder", ("PU", "lime + sand")),
    Column("A"),
    Column("λ [W/mK]"),
)
X = np.array([[700.0, 5.0, 0.4, 0.0, 2.0, 0.1], [900.0, 15.0, 0.6, 1.0, 3.0, 0.2]])
density, pu, ratio, binder, A, conductivity = X.T


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("density*PU_adhesive/1000", density * pu / 1000),
        ("2*pu adhesive - 'Density (kg/m³)'", 2 * pu - density),
        ('Density (kg/m³) × "pu adhesive"', density * pu),
        ("96/8.2^(1,5*w/c)", 96 / 8.2 ** (1.5 * ratio)),
        ("-A^2 + 2**-A − A³", -(A**2) + 2**-A - A**3),
        ("A^A^λ", A ** (A**conductivity)),
        ("20*lg(density) + LN(A) + e^(-A)", 20 * np.log10(density) + np.log(A) + np.exp(-A)),
        ("tanh(λ) + abs(2.5 - A)*pi", np.tanh(conductivity) + abs(2.5 - A) * np.pi),
        ("3*[binder = pu] + 1e+1*[Binder=lime + sand]", [3, 10]),
        ("rho/(A - (1 - λ))", density / (A - 1 + conductivity)),
    ],
)
def test_text_means_what_it_does_on_paper(text, expected):
    assert_allclose(evaluate(parse_expression(text, COLUMNS), X), expected)


def test_a_beginning_names_a_column_only_where_abbreviations_are_allowed():
    cost = parse_expression("dens*pu adh", COLUMNS, abbreviations=True)
    assert_allclose(evaluate(cost, X), density * pu)
    with pytest.raises(ExpressionError, match="Did you mean 'Density'"):
        parse_expression("dens", COLUMNS)


def test_a_chain_gives_a_comparison_for_each_sign():
    low, high = parse_comparisons("10 ≤ A + λ <= 40", COLUMNS)
    assert (low.left, low.relation, high.right) == (Constant(10.0), "<=", Constant(40.0))
    assert_allclose(evaluate(high.left, X), A + conductivity)
    with pytest.raises(ExpressionError, match="at the end: <=, >= or = is missing"):
        parse_comparisons("A + λ", COLUMNS)


def test_other_names_are_constants_in_the_order_written():
    (left, right), names = parse_with_constants("λ = a*A + d/density0 + e + a", COLUMNS)
    assert (left, names) == (Input(5), ("a", "d", "density0", "e"))
    assert_allclose(evaluate(right, np.c_[X, [[2, 3, 4, 5]] * 2]), 2 * A + 3 / 4 + 5 + 2)


def test_case_tells_a_constant_from_a_column_once_the_text_minds_it():
    factors = [Column("A"), Column("B")]
    assert parse_with_constants("a*A + b", factors)[1] == ("a", "b")
    assert parse_with_constants("k*a + b", factors)[1] == ("k",)


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ("", 0, "name is missing"),
        ("a*densty", 2, "looks like 'Density'"),
        ("a*adhesive", 2, "looks like 'PU adhesive'"),
        ("a*(A + 1", 2, "never closed"),
        ("A + 1)", 5, "closes none"),
        ("20 lg(A)", 3, "Write \\* to multiply"),
        ("A + * 2", 4, "name is missing"),
        ("a*log(A)", 2, "Write ln, or lg"),
        ("sin(A)", 0, "none of the functions"),
        ("A/1,000", 2, "1000 or 1.000"),
        ("A + 1/0", 4, "no finite value"),
        ("1e999*A", 0, "too large"),
        ("2*binder", 2, r"\[Binder = PU\]"),
        ("[binder = tar]", 10, "no level 'tar'"),
        ("[A = 2]", 1, "not a category"),
        ("A <= 2", 2, "no place here"),
        ("A.real", 1, "cannot be read"),
        ("__import__('os')", 0, "none of the functions"),
        ("-" * 1500 + "A", None, "nested more than 100"),
        ("(" * 900 + "A" + ")" * 900, None, "nested more than 100"),
        ("A" + "+A" * 1000, 2000, "2,000 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_text_gets_its_position_and_a_remedy(text, position, words):
    with pytest.raises(ExpressionError, match=words) as caught:
        parse_with_constants(text, COLUMNS)
    assert position in (None, caught.value.position)


PIECES = [*"+-*/^()[]=<,.'\"² eAλ1", "density", "lg(", "exp", "binder", "PU", "if", "1e9", "\0"]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=10).map("".join))
def test_any_text_gives_a_tree_or_one_message(text):
    try:
        sides, names = parse_with_constants(text, COLUMNS)
    except ExpressionError as error:
        position, message = error.position, str(error)
    else:
        assert evaluate(sides[-1], np.c_[X, np.ones((2, len(names)))]).shape == (2,)
        return
    assert 0 <= position <= len(text)
    assert message.isprintable()
