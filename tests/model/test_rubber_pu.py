import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

import hushfit
from hushfit.errors import ExtrapolationWarning
from hushfit.formula import evaluate
from hushfit.model.acoustic.rubber_pu import QUADRATIC_MODEL, least_thickness_mm

MODEL = hushfit.load("rubber-pu")
BOX = np.random.default_rng(0).uniform([0, 585, 296], [100, 1100, 1340], (5000, 3))


@pytest.mark.parametrize(
    ("recipe", "equation", "quadratic", "answer"),
    [
        ([0, 585, 296], 5.1100, 5.9872, 5.1),
        ([35, 750, 600], 15.8654, 16.8091, 15.9),
        ([100, 900, 450], 21.4380, 21.7061, 21.4),
        ([35, 915, 1340], 33.5448, 31.4631, 33.5),
        ([0, 915, 1340], 36.5888, 31.5940, 36.6),
        ([0, 1100, 1340], 63.8100, 42.3692, np.nan),
    ],
)
def test_known_answers(recipe, equation, quadratic, answer):
    assert_allclose(MODEL.answer([recipe], extrapolate=True).predicted, equation, atol=5e-5)
    assert_allclose(evaluate(QUADRATIC_MODEL, np.array([recipe])), quadratic, atol=5e-5)
    assert_allclose(MODEL.answer([recipe]).predicted.round(1), answer)


def test_the_formula_is_equation_19_as_printed():
    gc, sg, pu = ((BOX - [0, 585, 296]) / (np.array([100, 515, 1044]) + 1e-12)).T
    printed = 53.7 * sg + 53.7 * sg**2 * pu + 3.82 * gc**1.5 - 48.7 * sg**1.5
    assert_allclose(MODEL.formula_.evaluate(BOX), printed - 17.1 * gc * sg * pu**4 + 5.11, 1e-12)


@pytest.mark.parametrize(
    ("recipe", "reason"),
    [
        ([0, 1100, 1340], "24 dB above what 22 kg/m²"),
        ([0, 584, 296], "below the working range"),
        ([0, 1100, 880], "passes 38.5 dB"),
        ([100, 585, 1340], "quadratic model differ"),
    ],
)
def test_each_rule_of_the_guard_withholds_and_says_why(recipe, reason):
    answers = MODEL.answer([recipe])
    assert np.isnan([answers.predicted, answers.lower, answers.upper]).all()
    assert reason in answers.notes[0]
    with pytest.warns(ExtrapolationWarning, match=reason):
        MODEL.predict([recipe])


def test_the_guard_withholds_about_a_tenth_of_the_box():
    assert 0.07 < 1 - MODEL.supported(BOX).mean() < 0.13


def test_the_interval_joins_the_papers_error_and_repeatability():
    expected = norm.interval(0.95, loc=5.11, scale=np.hypot(1.001, 0.4))
    assert_allclose(MODEL.predict_interval([[0, 585, 296]], 0.95), [expected])


def test_each_answer_gives_its_scope_and_the_least_thickness():
    # In a 0.8 m² window, 18.32 kg/m² allows 38.3 dB.
    assert least_thickness_mm(np.array(38.3), np.array(916.0)) == pytest.approx(20, abs=0.15)
    note = MODEL.answer([[35, 915, 1340]]).notes[0]
    assert all(part in note for part in ("0.8 m²", "10 to 20 mm", "11.7 mm", "optimistic"))
