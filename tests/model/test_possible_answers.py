"""No answer is impossible, and every route keeps the guard and the cautions."""

import warnings
from importlib.resources import files
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import hushfit
from hushfit._core.columns import Column
from hushfit.acoustics.physics import Window, single_leaf_bound
from hushfit.errors import ExtrapolationWarning, TableError
from hushfit.estimators.regressions import RegressionFamily
from hushfit.export import FORMATS, export
from hushfit.fitting import FitSettings
from hushfit.fitting.spectra import fit_spectrum
from hushfit.measurements.panels import load_dataset
from hushfit.tables import Roles
from hushfit.tables.bounds import guess_bounds
from tests.commands import invoke

FAULTS, SAMPLES = Path(__file__).with_name("faults"), files("hushfit") / "samples"


def fitted(path, family="linear", **roles):
    return RegressionFamily(family).fit_dataset(load_dataset([path], Roles(**roles))).model_


def anywhere(model, count=1000):
    X = model.specimens.X
    return np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), (count, X.shape[1]))


def exported(model):
    module = {}
    exec(export(model, "python")[1], module)
    return module["predict"]


@pytest.mark.parametrize(
    ("label", "values", "bounds"),
    [
        ("Water uptake (g)", [0.1, 9], (0, None)),
        ("compressive_strength_mpa", [20, 40], (0, None)),
        ("Conversion (%)", [8, 99.5], (0, 100)),
        ("Ausbeute [%]", [8, 99.5], (0, 100)),
        ("Conversion", [0.2, 0.9], (0, 1)),
        ("Recovery (%)", [90, 104], (0, None)),
        ("Water absorption (%)", [5, 80], (0, None)),
        ("Stress (MPa)", [-2, 5], (None, None)),
        ("Rw (dB)", [5, 36], (None, None)),
        ("Softening point (°C)", [5, 80], (None, None)),
        ("Elongation at break (%)", [20, 95], (None, None)),
        ("Mass change (%)", [0.1, 4], (None, None)),
        ("Result", [1, 9], (None, None)),
    ],
)
def test_bounds_are_assumed_only_where_the_quantity_has_them(label, values, bounds):
    assert guess_bounds(Column(label), np.array(values, dtype=float)) == bounds


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "upper"), [("water-uptake", np.inf), ("conversion", 100)])
def test_no_route_passes_a_results_bounds(name, upper, tmp_path):
    fitted(FAULTS / f"{name}.csv").save(tmp_path / "model.json")
    model = hushfit.load(tmp_path)
    X = anywhere(model)
    unclipped, answers = model.formula_.evaluate(X), model.answer(X, extrapolate=True)
    beyond = np.flatnonzero(((unclipped < 0) | (unclipped > upper)) & answers.supported)
    assert "Clipped to" in answers.notes[beyond[0]]
    by_export = list(map(exported(model), *X.T))
    for values in (answers.predicted, model.predict(X), by_export):
        assert values == pytest.approx(unclipped.clip(0, upper))
    assert 0 <= model.predict_interval(X).min() < model.predict_interval(X).max() <= upper


def test_the_user_can_set_bounds_or_lift_them():
    path = FAULTS / "water-uptake.csv"
    assert fitted(path, bounds=("water=..20",)).bounds.upper == 20
    assert fitted(path, bounds=("water=..",)).bounds.lower == -np.inf
    assert "never below 0 or above 100" in invoke("inspect", FAULTS / "conversion.csv").stdout


@pytest.mark.parametrize(
    ("bounds", "message"),
    [
        ("water=5", "Write bounds as"),
        ("water=9..2", "lower bound must come first"),
        ("water=0..5", r"row 2, column 'Water uptake \(g\)': 11.1 is beyond"),
        ("additive=0..50", "is an input"),
    ],
)
def test_bounds_that_cannot_be_meant_are_refused(bounds, message):
    with pytest.raises(TableError, match=message):
        fitted(FAULTS / "water-uptake.csv", bounds=(bounds,))


def test_specimens_that_keep_to_the_mass_law_give_a_model_that_does():
    data = load_dataset([SAMPLES / "recipes_with_spectra_simulated.csv"])
    X = np.random.default_rng(0).uniform(data.X.min(axis=0), data.X.max(axis=0), (200, 4))
    bound = single_leaf_bound(X[:, 0] * X[:, 1] / 1000, Window.square(0.8))
    default, free = (
        fit_spectrum(data, FitSettings(model="linear", single_leaf=it)).model
        for it in (None, False)
    )
    assert np.all(default.assess(X).limits(0.9)[1] <= bound + 1e-9)
    assert np.any(free.assess(X).limits(0.9)[1] > bound)


def test_specimens_above_the_mass_law_give_a_model_that_is_free_of_it(tmp_path):
    rows = [f"{m},{45 + 0.4 * m + 0.3 * (m % 3)}" for m in range(10, 22)]
    (tmp_path / "walls.csv").write_text("\n".join(["Surface mass (kg/m²),Rw", *rows]), "utf-8")
    invoke("fit", tmp_path / "walls.csv", "--model", "linear", "--out", tmp_path)
    assert hushfit.load(tmp_path).predict([[15]]) == pytest.approx(51.3, abs=0.3)


def test_an_interval_warns_where_a_prediction_does():
    with pytest.warns(ExtrapolationWarning, match="mass law"):
        hushfit.load("rubber-pu").predict_interval([[0, 1100, 1340]])


def test_an_export_flags_what_predict_refuses_and_holds_no_specimen():
    model = fitted(SAMPLES / "panels_with_thickness_simulated.csv")
    X, predict = anywhere(model), exported(model)

    def is_flagged(recipe):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            predict(*recipe)
        return bool(caught)

    flagged, supported = np.array(list(map(is_flagged, X))), model.supported(X)
    assert flagged[~supported].mean() > 0.9
    assert flagged[supported].mean() < 0.1
    assert not any(map(is_flagged, model.specimens.X))
    assert len(export(model, "python")[1]) < 5000


def test_the_verdict_travels_with_the_model(tmp_path):
    invoke("fit", FAULTS / "noise.csv", "--model", "linear", "--out", tmp_path)
    model = hushfit.load(tmp_path)
    assert not model.has_skill
    assert "than the mean" in invoke("predict", tmp_path, FAULTS / "noise.csv").stderr
    for to in set(FORMATS) - {"excel", "mathml"}:
        assert "CAUTION: The formula does no better than the mean" in export(model, to)[1]
    assert "than the mean" in invoke("export", tmp_path, "--to", "excel", "--out", tmp_path).stderr
    about = openpyxl.load_workbook(tmp_path / "formula.xlsx")["About"]
    assert any("than the mean" in (cell.value or "") for cell in about["A"])


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["predict", "rubber-pu", "fine=35", "density=915", "pu=1340"], "a.csv"),
        (["export", "rubber-pu", "--to", "excel"], "a.xlsx"),
        (["reduce", SAMPLES / "room_levels_simulated.csv", "--area=0.8", "--volume=56.5"], "a.csv"),
        (["rate", SAMPLES / "spectra_simulated.csv"], "ratings.html"),
    ],
)
def test_out_keeps_the_file_that_it_replaces(words, name, tmp_path):
    (tmp_path / name).write_text("typed by the user", "utf-8")
    result = invoke(
        *words,
        "--out",
        tmp_path if words[0] == "rate" else tmp_path / name,
    )
    assert f"kept in {tmp_path / 'earlier' / '1'}" in result.stderr
    assert (tmp_path / "earlier" / "1" / name).read_text("utf-8") == "typed by the user"
