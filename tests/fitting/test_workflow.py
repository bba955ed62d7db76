from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from hushfit._core.columns import Column
from hushfit.errors import HushfitError
from hushfit.estimators.regressions import RegressionFamily
from hushfit.explain import explain
from hushfit.fitting import FitSettings, fit, summary, verdicts
from hushfit.formula import Input, Operator, Term
from hushfit.model.calibrating import calibrated
from hushfit.model.predictors import Equation
from hushfit.report.fit import fit_report
from hushfit.report.fit_text import error_bound

pytestmark = pytest.mark.filterwarnings("error")
LINEAR, QUADRATIC = FitSettings(model="linear"), FitSettings(model="quadratic")


@pytest.fixture(scope="module")
def result(make_dataset):
    return fit(make_dataset(lambda a, b: a * a / b + np.log(b)), n_jobs=2)


def said(result):
    return " ".join(verdict.text for verdict in verdicts(result))


def test_changing_a_folds_targets_cannot_change_its_predictions(result):
    fold, data = result.folds == 2, result.dataset
    changed = fit(replace(data, y=np.where(fold, 100 - 7 * data.y, data.y)), n_jobs=2)
    assert len(result.held_out) == 6
    for name, before in result.held_out.items():
        after = changed.held_out[name]
        assert_array_equal(after.predicted[fold], before.predicted[fold])
        assert not np.allclose(after.predicted[~fold], before.predicted[~fold])


def test_reported_scores_equal_those_recomputed_by_scikit_learn(make_dataset):
    X = np.c_[np.arange(1.0, 31), np.arange(30) % 7]
    data = make_dataset(lambda a, _: 5000 + a / 1000, X=X, noise=1e-3)
    result = fit(data, LINEAR)
    predicted = cross_val_predict(LinearRegression(), X, data.y, cv=PredefinedSplit(result.folds))
    expected = {
        "r2": r2_score(data.y, predicted),
        "rmse": root_mean_squared_error(data.y, predicted),
        "mae": mean_absolute_error(data.y, predicted),
        "mape": 100 * np.mean(np.abs(predicted / data.y - 1)),
    }
    assert summary(result)["held_out"]["formula"] == pytest.approx(expected, rel=1e-6)
    assert summary(result)["held_out"]["linear"] == pytest.approx(expected, rel=1e-6)


def test_the_interval_is_calibrated_on_the_folds_that_were_scored(result):
    assert_allclose(result.model.interval.residuals, result.dataset.y - result.chosen.predicted)


def test_a_shorter_formula_and_its_cost_are_what_a_limit_gives(result):
    size = result.shorter[len(result.shorter) // 2]
    limited = fit(result.dataset, FitSettings(max_constants=size.formula.constants), n_jobs=2)
    assert limited.formula == size.formula
    assert limited.formula.nodes < result.formula.nodes
    assert limited.chosen.scores.rmse == size.rmse
    assert "What a shorter formula costs" in fit_report(result)


def test_the_headline_bound_holds_nine_tenths_of_the_held_out_errors(result):
    errors = np.abs(result.dataset.y - result.chosen.predicted)
    assert np.sum(errors <= error_bound(result)) == 27


def test_a_good_formula_is_called_good(result):
    assert verdicts(result)[0].tone == "good"


def test_a_direction_is_kept_even_against_the_data(result):
    forced = fit(result.dataset, FitSettings(decreasing=("x0",)), n_jobs=2)
    assert np.all(np.diff(forced.explanation.dependences[0].curves) <= 1e-9)
    assert "try it without them" in said(forced) or "“model" in said(forced)


def test_noise_is_called_no_better_than_the_mean(make_dataset):
    result = fit(make_dataset(lambda a, b: 0 * a, noise=1), QUADRATIC)
    assert "no better than the mean" in said(result)
    assert all(verdict.tone == "caution" for verdict in verdicts(result))


def test_a_constant_formula_claims_no_skill_and_still_gets_a_report(result):
    constant = replace(result.formula, terms=())
    explanation = explain(constant.evaluate, result.dataset.X, constant.inputs)
    model = replace(result.model, predictor=Equation(constant))
    model = calibrated(model, result.chosen.predicted, result.folds)
    page = fit_report(replace(result, model=model, explanation=explanation, shorter=()))
    assert "no better than the mean" in page
    assert "No input changes the prediction" in page


@pytest.mark.parametrize("noise", [0.2, 0])
def test_a_straight_law_is_called_no_better_than_a_line(make_dataset, noise):
    result = fit(make_dataset(lambda a, b: a - b, noise=noise), QUADRATIC)
    assert "no better than a straight line" in said(result)


def test_a_baseline_that_clearly_wins_is_named(make_dataset):
    result = fit(make_dataset(lambda a, b: 2 * a + np.sin(3 * b), rows=50), LINEAR)
    assert "Gaussian process clearly beats the formula" in said(result)


def test_replicates_stay_together_and_a_slip_is_flagged(make_dataset):
    X = np.repeat(np.random.default_rng(1).uniform(1, 5, (20, 2)), 2, axis=0)
    data = make_dataset(lambda a, b: a + b, X=X, noise=0.1)
    data.y[11] += 1.5
    result = fit(data, LINEAR)
    assert_array_equal(result.folds[::2], result.folds[1::2])
    assert summary(result)["outliers"] == ["S11"]
    assert result.scatter.sd == pytest.approx(
        np.sqrt(np.mean((data.y[::2] - data.y[1::2]) ** 2) / 2)
    )


def test_rows_that_get_no_number_are_scored_as_a_guess_of_the_mean(make_dataset, monkeypatch):
    class Gappy(RegressionFamily):
        def _find_formula(self, dataset):
            formula = super()._find_formula(dataset)
            gap = Term(0.0, Operator.LOG(Operator.SUBTRACT(Input(0), 1.5)))
            return replace(formula, terms=(*formula.terms, gap))

    monkeypatch.setattr(FitSettings, "estimator", lambda self, dataset: Gappy())
    data = make_dataset()
    result, has_number = fit(data, LINEAR), data.X[:, 0] > 1.5
    assert f"no number for {np.sum(~has_number)} of 30" in verdicts(result)[0].text
    means = cross_val_predict(DummyRegressor(), data.X, data.y, cv=PredefinedSplit(result.folds))
    charged = np.where(has_number, result.chosen.predicted, means)
    assert result.chosen.scores.rmse == pytest.approx(root_mean_squared_error(data.y, charged))
    assert "<td>no number</td>" in fit_report(result)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"model": "cubic"}, "Choose from formula, multigene, linear"),
        ({"model": "linear", "max_nodes": 5}, "only to the default model"),
        ({"increasing": ("dose",), "decreasing": ("Do",)}, "both increasing and decreasing"),
        ({"increasing": ("binder",)}, "is a category"),
        ({"decreasing": ("doze",)}, "Did you mean 'Dose'"),
    ],
)
def test_impossible_settings_are_refused(make_dataset, choices, message):
    data = make_dataset(X=np.c_[np.arange(12) % 2, np.arange(1.0, 13)])
    data = replace(data, inputs=(Column("Binder", ("A", "B")), Column("Dose")))
    with pytest.raises(HushfitError, match=message):
        fit(data, FitSettings(**choices))
