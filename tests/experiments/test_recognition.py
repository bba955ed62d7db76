"""Designs are named from their runs alone, and other tables are not taken for one."""

import numpy as np
import pydoe
import pytest

from hushfit._core.columns import Column
from hushfit.estimators.regressions import RegressionFamily
from hushfit.tables.designs import recognise

CUBE = pydoe.ff2n(3)
DESIGNS = {
    "two-level full factorial design": pydoe.ff2n(4),
    "two-level full factorial design with 4 centre points": np.r_[CUBE, np.zeros((4, 3))],
    "3 × 3 full factorial design": np.tile(pydoe.fullfact([3, 3]), (2, 1)),
    "3 × 2 × 2 full factorial design": pydoe.fullfact([3, 2, 2]),
    "(a half fraction, resolution V)": pydoe.fracfact("a b c d abcd"),
    "(2^(7-4), resolution III)": pydoe.fracfact("a b c -ab ac bc abc"),
    "Plackett-Burman": pydoe.pbdesign(11)[:, :7],
    "central composite design (α = 1.68) with 8 centre": pydoe.ccdesign(3, alpha="rotatable"),
    "central composite design (face-centred)": pydoe.ccdesign(2, (3, 2), face="faced"),
    "central composite design (α = 2)": pydoe.ccdesign(4, (0, 0), "rotatable", "inscribed"),
    "Box-Behnken design with 3 centre points": pydoe.bbdesign(3),
    "Box-Behnken design with 6 centre points": pydoe.bbdesign(6),
    "definitive screening": pydoe.definitive_screening_design(6),
    "orthogonal array": pydoe.get_orthogonal_array("L9(3^4)"),
}
BLENDS = {
    "simplex-lattice mixture design of 3": pydoe.simplex_lattice_design(3, 3),
    "simplex-centroid mixture design of 4": pydoe.simplex_centroid_design(4),
}


def recognised(X):
    return recognise(np.asarray(X, dtype=float), [Column(f"x{k}") for k in range(X.shape[1])])


@pytest.mark.parametrize("name", DESIGNS)
def test_a_design_is_named_in_its_own_units_in_any_order_and_without_any_one_run(name):
    rng, coded = np.random.default_rng(0), DESIGNS[name]
    X = rng.permutation(100 + coded * rng.uniform(5, 20, coded.shape[1])).round(2)
    design = recognised(X)
    assert name in design.name
    assert recognised(coded).name == design.name
    assert {recognised(np.delete(X, row, axis=0)).kind for row in range(len(X))} == {design.kind}


@pytest.mark.parametrize("name", BLENDS)
def test_a_mixture_is_named_above_its_lower_limits_and_with_rounded_shares(name):
    assert name in recognised((10 + 60 * BLENDS[name]).round(1)).name


def test_settings_that_were_recorded_as_they_came_out_are_still_levels():
    X = pydoe.bbdesign(3) + np.random.default_rng(0).uniform(-0.02, 0.02, (15, 3))
    assert recognised(X).kind == "box-behnken"


def test_levels_a_decade_apart_are_modelled_on_their_logarithm():
    X = pydoe.fullfact([3, 3])
    assert recognised(np.c_[10 ** X[:, 0], X[:, 1]]).model.names[1:3] == ["ln x0", "x1"]


@pytest.mark.parametrize("rows", [10, 15, 24, 40])
def test_rows_that_were_merely_collected_make_no_design(rows):
    rng = np.random.default_rng(rows)
    for inputs in (2, 3, 4, 6) * 10:
        assert not recognised(rng.uniform(1, 9, (rows, inputs)).round(1))
        assert not recognised((100 * rng.dirichlet(np.ones(inputs + 1), rows)).round(1))
    assert not recognised(np.r_[np.zeros((1, 4)), np.eye(4), 2 * np.eye(4)])  # One at a time.


def test_a_series_of_mixes_at_three_ages_is_no_custom_design():
    mixes = [(0.4, dose) for dose in (0, 5, 10, 15, 20, 40)]
    mixes += [(0.5, 0), (0.5, 10), (0.5, 40), (0.6, 0), (0.6, 20), (0.6, 40)]
    assert not recognised(np.array([(*mix, age) for mix in mixes for age in (7, 14, 28)]))


def test_no_regression_fits_the_square_of_a_two_level_input():
    X = pydoe.fullfact([3, 2]) + 1
    formula = RegressionFamily("quadratic").fit(X, 3 * X[:, 0] ** 2 + 2 * X[:, 1]).formula_
    assert len(formula.terms) == 4
    assert formula.evaluate(np.array([[2.0, 1.5]])) == pytest.approx(15)


def test_the_quadratic_of_a_mixture_is_scheffes():
    X = pydoe.simplex_centroid_design(3)
    formula = RegressionFamily("quadratic").fit(X, X @ [4, 5, 6] + 8 * X[:, 0] * X[:, 1]).formula_
    weights = [formula.intercept, *(term.weight for term in formula.terms)]
    assert weights == pytest.approx([0, 4, 5, 6, 8, 0, 0], abs=1e-9)
