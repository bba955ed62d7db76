import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import curve_fit

from hushfit._core.columns import Column
from hushfit._search.constants import fit_constants
from hushfit.errors import HushfitError
from hushfit.explain.constants import estimate_constants
from hushfit.formula import Formula, WorkingRange
from hushfit.formula.law import parse_law
from hushfit.formula.naming import with_names

NIST = json.loads((Path(__file__).parent / "nist.json").read_text(encoding="utf-8"))["problems"]
COLUMNS, TARGET = (Column("x"),), Column("Rate (1/s)")


def fitted(text, x, y, start=None):
    law, X = parse_law(text, COLUMNS, TARGET), np.c_[x].astype(float)
    law = fit_constants(law.with_values(start) if start else law, X, law.left_side(np.array(y)))
    return estimate_constants(law, X, np.array(y))


def noisy(values, seed=0):
    return values + 0.02 * values.std() * np.random.default_rng(seed).normal(size=len(values))


@pytest.mark.parametrize("name", NIST)
def test_nists_certified_values_are_reached_with_no_start(name):
    problem = NIST[name]
    estimates = fitted(problem["formula"], problem["x"], problem["y"]).estimates
    certified = [problem["certified"][it.name] for it in estimates]
    assert_allclose([(it.value, it.se) for it in estimates], certified, rtol=1e-5)


@pytest.mark.parametrize(
    ("text", "function", "truth", "ends"),
    [
        ("A*exp(-E/(8.314*x))", lambda x, A, E: A * np.exp(-E / 8.314 / x), (3e9, 7e4), (290, 380)),
        ("A/B^x", lambda x, A, B: A / B**x, (96, 7), (0.3, 0.9)),
        ("V*x/(K + x)", lambda x, V, K: V * x / (K + x), (2e-6, 3e-4), (0, 2e-3)),
        ("a*x^n + sqrt(c*x)", lambda x, a, n, c: a * x**n + (c * x) ** 0.5, (1, 2, 90), (0, 9)),
    ],
)
def test_values_errors_and_intervals_agree_with_curve_fit(text, function, truth, ends):
    x = np.linspace(*ends, 15)
    y = noisy(function(x, *truth))
    values, covariance = curve_fit(function, x, y, truth, xtol=1e-13, ftol=1e-13)
    errors = np.sqrt(np.diag(covariance))
    lower, upper = stats.t.interval(0.95, len(x) - len(truth), values, errors)
    found = [(it.value, it.se, it.lower, it.upper) for it in fitted(text, x, y).estimates]
    assert_allclose(found, np.c_[values, errors, lower, upper], rtol=1e-4)


def test_a_logarithm_on_the_left_is_fitted_on_that_scale():
    x = np.linspace(290, 380, 12)
    y = np.exp(noisy(20 - 6000 / x))
    line = stats.linregress(-1 / x, np.log10(y))
    a, b = fitted("lg(rate) = a - b/x", x, y).estimates
    assert_allclose([a.value, b.value, b.se], [line.intercept, line.slope, line.stderr])


def test_a_start_chooses_among_equal_fits():
    x = np.linspace(-3, 3, 15)
    y = noisy(np.exp(-((x / 1.5) ** 2)))
    (free,), (started,) = (fitted("exp(-(x/s)^2)", x, y, it).estimates for it in (None, [-1]))
    assert free.value == pytest.approx(1.5, rel=0.05) == -started.value


def test_constants_that_only_act_together_are_named_and_the_rest_keep_their_errors():
    x = np.linspace(1, 9, 12)
    y = noisy(3 * x + 2)
    constants = fitted("a*b*x + c + d*(x - x)", x, y)
    a, b, c, _ = constants.estimates
    line = stats.linregress(x, y)
    assert constants.tied == (("a", "b"), ("d",))
    assert np.isnan([a.se, b.lower]).all()
    assert_allclose([a.value * b.value, c.se], [line.slope, line.intercept_stderr])


def test_a_saturation_curve_measured_only_at_its_foot_is_called_entangled():
    x = np.linspace(0.1, 1, 12)
    assert fitted("V*x/(K + x)", x, noisy(50 * x / (60 + x), 1)).entangled == (("V", "K"),)
    assert not fitted("V*x/(K + x)", x, noisy(50 * x / (0.3 + x))).entangled


@pytest.mark.parametrize(
    "text",
    ["-(a*lg(x) - b)/2", "b - x/a/b", "ln(rate) = a - b/x", "lg(y) = a*x^b", "a/b^x - tanh(x*a)"],
)
def test_a_law_its_formula_and_that_formula_with_names_compute_the_same(text):
    X = np.c_[np.linspace(1, 2, 5)]
    law = parse_law(text, COLUMNS, TARGET).with_values([1.7, 0.3])
    edges = WorkingRange.around(X, COLUMNS)
    formula = law.as_formula(
        Formula(inputs=COLUMNS, target=TARGET, working_range=edges, intercept=0)
    )
    assert_allclose(formula.evaluate(X), law.solved().evaluate(X))
    assert_allclose(with_names(formula, inner=True).evaluate(X), formula.evaluate(X))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a*exp(-b/T)", "uses no input"),
        ("a*x + rate", "'Rate \\(1/s\\)', which is not an input"),
        ("rate = a*x*rate", "which is not an input"),
        ("a*x + moisture", "'Moisture', which is not an input"),
        ("rate^2 = a*x", "left side must be 'Rate'"),
        ("+".join(f"k{n}*x" for n in range(51)), "50 constants"),
    ],
    ids=lambda text: text[:20],
)
def test_a_law_that_cannot_be_meant_is_refused(text, words):
    with pytest.raises(HushfitError, match=words):
        parse_law(text, COLUMNS, TARGET, others=["Moisture"])
