"""A design, from its table to its folds, verdict, report and JSON."""

import json
from dataclasses import replace
from io import BytesIO
from unittest.mock import patch

import numpy as np
import pandas as pd
import pydoe
import pytest
import statsmodels.formula.api as smf
from openpyxl import load_workbook
from sklearn.preprocessing import PolynomialFeatures

from hushfit._core.columns import Column
from hushfit.estimators import baselines
from hushfit.estimators.formula import FormulaRegressor
from hushfit.fitting import FitSettings, fit, verdicts
from hushfit.fitting.analysis import analysis_of
from hushfit.report.analysis import analysis_section
from hushfit.report.chart import Chart
from hushfit.report.paper import paper_files
from hushfit.tables import Dataset
from hushfit.validation import folds_of
from tests.commands import invoke

COMPOSITE = pydoe.ccdesign(3, center=(3, 3), alpha="rotatable")


def table(X, y, **more):
    inputs = tuple(map(Column, "abcdefgh"[: X.shape[1]]))
    names = tuple(f"S{row}" for row in range(len(X)))
    return Dataset(**{"inputs": inputs} | more, target=Column("y"), X=X, y=y, specimens=names)


def noise(X, sd=1.0, seed=0):
    return np.random.default_rng(seed).normal(0, sd, len(X))


@pytest.fixture
def _cheap_baselines(monkeypatch):
    for name in ("_forest", "_gaussian_process"):
        monkeypatch.setattr(baselines, name, lambda X, y, seed: lambda X: np.full(len(X), y.mean()))


def test_a_design_is_left_out_one_run_at_a_time_unless_its_rows_are_grouped():
    data = table(COMPOSITE, noise(COMPOSITE))
    assert folds_of(data).tolist() == list(range(20))
    assert folds_of(replace(data, groups=np.arange(20) // 2)).max() < 5
    grid = np.tile(pydoe.fullfact([4, 4]), (2, 1))
    folds = folds_of(table(grid, noise(grid)))
    assert (len(set(folds)), folds[:16].tolist()) == (16, folds[16:].tolist())


@pytest.mark.usefixtures("_cheap_baselines")
def test_the_command_gives_the_anova_of_a_blocked_design_everywhere(tmp_path):
    a, b, c = COMPOSITE.T
    block = np.repeat([1, 2], [11, 9])
    y = 60 + 5 * a - 4 * b**2 + 3 * a * c + 2 * block + noise(a)
    frame = pd.DataFrame({"Block": block, "a": 100 + 10 * a, "b": b, "c": c, "Strength": y})
    frame.to_csv(path := tmp_path / "runs.csv", index=False)
    words = ["fit", str(path), "--model", "quadratic", "--jobs", "1", "--out", str(tmp_path)]
    found = json.loads(invoke(*words, "--json").stdout)

    terms = "(a + b + c)**2 + I(a**2) + I(b**2) + I(c**2)"
    blocked, plain = (
        smf.ols(f"Strength ~ {it}", frame).fit() for it in (f"Block + {terms}", terms)
    )
    rows = {row["source"]: row for row in found["anova"]}
    assert rows["Lack of fit"]["ss"] + rows["Pure error"]["ss"] == pytest.approx(blocked.ssr)
    assert (rows["Blocks"]["df"], rows["Pure error"]["df"]) == (1, 4)
    assert found["adjusted_r2"] == pytest.approx(blocked.rsquared_adj)
    for ours, oracle in (
        (found["predicted_r2"], blocked),
        (found["held_out"]["quadratic"]["r2"], plain),
    ):
        assert ours == pytest.approx(1 - oracle.get_influence().ess_press / oracle.centered_tss)
    assert found["design"]["kind"] == "central-composite"
    assert found["coefficients"][1]["value"] == pytest.approx(5, abs=1)
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    for part in ("Lack of fit", "p-values and R² flatter", 'id="contours"', 'id="diagnostics"'):
        assert part in report
    assert "c acts mostly through interactions" in report


@pytest.mark.usefixtures("_cheap_baselines")
def test_the_verdict_names_a_model_that_works_and_asks_for_no_more_specimens():
    a, b, c = COMPOSITE.T
    result = fit(table(COMPOSITE, 5 * a * b + 4 * c**2 + noise(a)), FitSettings(model="linear"))
    said = " ".join([*(verdict.text for verdict in verdicts(result)), *result.model.cautions])
    assert not result.has_skill
    assert "Quadratic regression does better" in said
    assert "specimens" not in said


@pytest.mark.usefixtures("_cheap_baselines")
def test_noise_in_a_design_seldom_earns_skill():
    X = pydoe.bbdesign(3)
    fits = (fit(table(X, noise(X, seed=seed)), FitSettings(model="linear")) for seed in range(10))
    assert sum(result.has_skill for result in fits) <= 1


@pytest.mark.parametrize(
    ("X", "model", "charts"),
    [
        (pydoe.ff2n(2), "formula", ["contours"]),
        (pydoe.fracfact("a b c ab ac bc abc"), "formula", ["half-normal", "contours"]),
        (pydoe.simplex_lattice_design(4, 3), "formula", ["mixture-map", "diagnostics"]),
        (1 + np.random.default_rng(0).random((20, 2)), "log-log", ["contours", "diagnostics"]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_each_kind_of_analysis_draws_its_figures(X, model, charts):
    data = table(X, 20 + 8 * X[:, 0] + 5 * X[:, 1] + noise(X, 0.2))
    section = analysis_section(analysis_of(data, model), data)
    assert [chart.name for chart in section.charts] == charts
    assert all("<svg" in chart.svg for chart in section.charts)


@pytest.mark.usefixtures("_cheap_baselines")
def test_the_workbook_holds_the_analysis():
    X = np.tile(pydoe.ff2n(3), (2, 1))
    result = fit(table(X, 3 * X[:, 0] + noise(X)), FitSettings(model="linear"))
    with patch.object(Chart, "_render", return_value=b""):
        book = load_workbook(BytesIO(paper_files(result, [[]])["tables.xlsx"]))
    rows = {row[0]: row[1:3] for row in book["ANOVA"].values}
    assert rows["· Pure error"] == (
        8,
        pytest.approx(np.sum(np.diff(noise(X).reshape(2, 8), axis=0) ** 2) / 2),
    )
    assert {"Coefficients", "Reduced ANOVA", "Diagnostics"} < set(book.sheetnames)


def test_the_default_is_as_good_as_the_quadratic_where_all_its_terms_are_real():
    X, ratios = pydoe.bbdesign(4), []
    terms = PolynomialFeatures(2).fit_transform
    for seed in range(4):
        rng = np.random.default_rng(seed)
        truth, new = rng.choice([-1, 1], 15) * rng.uniform(1, 2, 15), rng.uniform(-1, 1, (200, 4))
        y = 30 + terms(X) @ truth + rng.normal(0, 0.4, len(X))
        ours = FormulaRegressor().fit(X, y).formula_.evaluate(new)
        theirs = terms(new) @ np.linalg.lstsq(terms(X), y)[0]
        ratios.append(np.std(ours - terms(new) @ truth) / np.std(theirs - terms(new) @ truth))
    assert np.mean(ratios) < 1.1


def test_a_law_is_not_replaced_by_the_designs_polynomial():
    X = 3 + COMPOSITE
    formula = FormulaRegressor().fit(X, X[:, 0] ** 2 * X[:, 1] / X[:, 2]).formula_
    assert formula.constants <= 2
