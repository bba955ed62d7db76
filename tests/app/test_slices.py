import numpy as np
from numpy.testing import assert_allclose

import hushfit
from hushfit.app.drawing import Axis, bands, curve, enclosing
from hushfit.design.slices import Effect, Slicer

RUBBER = hushfit.load("rubber-pu")


def test_an_effect_is_the_models_answers_along_one_input():
    density = Slicer(RUBBER).effects(np.array([0.0, 900.0, 1340.0]), [2, 1])[1]
    answers = RUBBER.answer([[0, value, 1340] for value in density.values])
    assert (density.values[0], density.values[-1]) == (585, 1100)
    assert 0 < answers.supported.sum() < len(density.values)
    for name in ("predicted", "lower", "upper"):
        assert_allclose(getattr(density, name), getattr(answers, name))


def test_a_surface_runs_across_and_then_up():
    surface = Slicer(RUBBER).surface(np.array([0.0, 900.0, 500.0]), across=1, up=2)
    corners = [[0, 585, 296], [0, 1100, 296], [0, 585, 1340], [0, 1100, 1340]]
    assert_allclose(surface[[0, 0, -1, -1], [0, -1, 0, -1]], RUBBER.answer(corners).predicted)


def test_the_start_gets_a_number_even_where_the_middle_is_empty(saved_model):
    angles = np.linspace(0, 2 * np.pi, 30, endpoint=False)
    X = 5 + np.column_stack([np.cos(angles), np.sin(angles)])
    slicer = Slicer(saved_model("ring", ["a", "b"], X, X @ (1, 3) + np.sin(5 * angles) / 9))
    assert slicer.start.tolist() in X.tolist()
    assert slicer.sliding == [1, 0]


def test_a_curve_breaks_where_there_is_no_number():
    predicted = np.array([0, 1, np.nan, 3, 4.0])
    drawn = curve(Effect(np.arange(5.0), predicted, predicted, predicted), Axis(4, 0))
    assert drawn.line == "M0.0 100.0 25.0 75.0M75.0 25.0 100.0 0.0"
    assert drawn.gaps == [(25, 50)]


def test_a_flat_result_still_has_a_scale_and_a_map():
    assert Axis(*enclosing((7.0, 7.0), []))(7.0) == 50
    assert bands(np.full((3, 3), 7.0), [7.0, 8.0])[0].outline
