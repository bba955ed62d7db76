from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hushfit.errors import ExtrapolationWarning, HushfitError
from hushfit.estimators.regressions import RegressionFamily
from hushfit.formula import Input, Operator, Term
from hushfit.model.intervals import conformal_quantile
from hushfit.model.predictors import Equation

A = np.arange(10.0, 41.0)[:, None]


@pytest.fixture(scope="module")
def root_model():
    linear = RegressionFamily().fit(A, np.sqrt(A[:, 0] - 10)).model_
    terms = (Term(1.0, Operator.SQRT(Operator.SUBTRACT(Input(0), 10))),)
    return replace(linear, predictor=Equation(replace(linear.formula_, intercept=0.0, terms=terms)))


def test_rows_with_no_sound_number_are_flagged_and_the_others_kept(root_model):
    answers = root_model.answer([[5], [26], [1e300], [np.nan]])
    assert_array_equal(answers.predicted, [np.nan, 4, np.nan, np.nan])
    reasons = ["no finite value", "", "above the working range", "is empty"]
    assert all(reason in note for reason, note in zip(reasons, answers.notes, strict=True))
    assert answers.notes[1] == ""


def test_extrapolating_gives_the_held_value_and_marks_it(root_model):
    held = np.sqrt(root_model.formula_.working_range.upper[0] - 10)
    answers = root_model.answer([[1e300]], extrapolate=True)
    assert answers.predicted[0] == held
    assert answers.notes[0].startswith("Extrapolated")
    with pytest.warns(ExtrapolationWarning):
        assert root_model.predict([[1e300]])[0] == held


def test_too_few_rows_give_no_interval_and_say_how_many_are_needed():
    model = RegressionFamily().fit(A[:8], np.sin(A[:8, 0])).model_
    answers = model.answer(A[:1], level=0.95)
    assert np.isfinite(answers.predicted[0])
    assert np.isnan([answers.lower, answers.upper]).all()
    assert "19 rows" in answers.notes[0]
    assert conformal_quantile(np.arange(19.0), 0.95) == 18


def test_columns_are_matched_by_name_and_a_missing_one_is_named(model, frame):
    expected = model.formula_.evaluate(model.specimens.X)
    assert_allclose(model.predict(frame[["Binder", "glue_dose", "glue dose"]]), expected)
    with pytest.raises(HushfitError, match=r"lacks the columns \['glue_dose'\]"):
        model.predict(frame[["glue dose", "Binder"]])


def test_an_empty_corner_gets_no_number_but_every_specimen_does():
    rng = np.random.default_rng(0)
    X = np.linspace(1, 9, 30)[:, None] + rng.normal(0, 0.2, (30, 2))
    model = RegressionFamily().fit(X, X.sum(axis=1) + rng.normal(0, 0.3, 30)).model_
    assert model.answer(X).supported.all()
    assert np.isnan(model.answer([[2, 8]]).predicted[0])
    with pytest.warns(ExtrapolationWarning, match="no specimen is near"):
        near, far = np.diff(model.predict_interval([X[15], [2, 8]]))
    assert far > near
