"""A typed law and a derived input, from the table to the exported program."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import hushfit
from hushfit.export import export
from hushfit.fitting import FitSettings
from hushfit.measurements.panels import load_dataset, make_dataset
from hushfit.tables import Roles, read_table

pytestmark = pytest.mark.usefixtures("quickly")

MASS = "m (kg/m²)=thickness*density/1000"


@pytest.fixture(scope="module")
def rows(walls):
    thickness, density, binder, rw = np.loadtxt(walls, delimiter=",", skiprows=1).T
    return thickness * density / 1000, binder, rw


@pytest.fixture(scope="module")
def fitted(run, walls):
    folder = walls.with_name("law")
    words = ("--derive", MASS, "--symbol", "R=Rw", "--formula", "a*lg(m)+b", "--start", "a=20")
    return folder, run("fit", walls, *words, "--out", folder, "--jobs", 1, "--json")


def test_the_constants_are_those_of_least_squares_and_the_default_is_raced(fitted, rows):
    (mass, _, rw), (_, result) = rows, fitted
    line = stats.linregress(np.log10(mass), rw)
    assert_allclose(
        [(it["value"], it["se"]) for it in result["constants"]],
        [(line.slope, line.stderr), (line.intercept, line.intercept_stderr)],
    )
    assert result["equation"] == "R = a*lg(m) + b"
    assert result["held_out"]["found"]["rmse"] < result["held_out"]["formula"]["rmse"] / 2
    assert any("default formula clearly beats your formula" in it for it in result["verdicts"])


def test_the_saved_model_and_its_export_ask_only_for_the_sources(run, fitted):
    folder, result = fitted
    a, b = (it["value"] for it in result["constants"])
    model, program = hushfit.load(folder), {}
    exec(export(model, "python")[1], program)
    (answer,) = run("predict", folder, "thickness=20", "density=900", "binder=10", "--json")
    assert [it.name for it in model.inputs] == ["Thickness", "Density", "Binder"]
    assert str(model.formula_) == result["formula"]
    assert result["formula"].endswith("*lg(m)\n  where m = Thickness*Density/1000")
    assert answer["predicted"] == pytest.approx(a * np.log10(18) + b)
    assert program["predict"](20, 900, 10) == pytest.approx(a * np.log10(18) + b)


def test_a_cost_and_a_limit_can_name_the_derived_input(run, walls, tmp_path):
    run("fit", walls, "--derive", MASS, "--model", "linear", "--out", tmp_path, "--jobs", 1)
    design = run("design", tmp_path, "--cost", "2*m", "--limit", "m>=20", "--json")
    thickness, density, _ = design["recipe"].values()
    assert 40 <= design["cost"] == pytest.approx(2 * thickness * density / 1000)
    assert design["cost"] < 40.5


def test_a_damaged_derived_input_is_refused(fitted, tmp_path):
    document = json.loads((fitted[0] / "model.json").read_text(encoding="utf-8"))
    document["formula"]["derived"][0]["expression"] = [{"input": 3}]
    (tmp_path / "model.json").write_text(json.dumps(document))
    with pytest.raises(hushfit.HushfitError, match="there is no input 3"):
        hushfit.load(tmp_path)


def test_a_formula_without_constants_is_scored_as_it_stands(run, walls, rows, tmp_path):
    mass, _, rw = rows
    words = ("--formula", "20*lg(thickness*density/1000)+30", "--out", tmp_path, "--jobs", 1)
    result = run("fit", walls, *words, "--json")
    errors = rw - 20 * np.log10(mass) - 30
    assert result["constants"] == []
    assert result["held_out"]["formula"]["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_a_correction_finds_the_missing_term_and_restores_the_constants(run, walls, tmp_path):
    words = ("--derive", MASS, "--formula", "a*lg(m)+b", "--correct", "--jobs", 1)
    result = run("fit", walls, *words, "--out", tmp_path, "--json")
    slope, _, *added = result["constants"]
    assert slope["lower"] < 21 < slope["upper"]
    assert any("Binder" in it["term"] for it in added)
    assert result["held_out"]["formula"]["rmse"] < result["held_out"]["law"]["rmse"] / 3
    assert any(it.startswith("The correction lowers") for it in result["verdicts"])


def test_a_right_law_gets_no_correction():
    x = np.linspace(0.5, 20, 30)
    y = 12 * x / (3 + x) + np.random.default_rng(0).normal(0, 0.1, 30)
    law = hushfit.LawRegressor("V*x1/(K + x1)", correct=True).fit(x[:, None], y)
    assert law.formula_ == law.uncorrected_


def test_withheld_sources_reach_a_regression_only_through_the_derived_input(walls, rows):
    mass, binder, rw = rows
    dataset = load_dataset([walls], Roles(derive=(MASS, "L=lg(m)"), inputs=("binder",)))
    model = FitSettings(model="linear").estimator(dataset).fit_dataset(dataset)
    columns = np.c_[np.ones(24), binder, mass, np.log10(mass)]
    weights, squares, *_ = np.linalg.lstsq(columns, rw, rcond=None)
    errors = np.sqrt(np.diag(np.linalg.inv(columns.T @ columns)) * squares / 20)
    assert_allclose(model.predict(dataset.X), columns @ weights)
    assert_allclose(
        [(it.value, it.se) for it in model.constants_.estimates], np.c_[weights, errors]
    )


def test_a_later_batch_is_read_with_the_known_derived_inputs_and_symbols(walls):
    first = load_dataset([walls], Roles(derive=(MASS,), symbol=("t=thick",), ignore=("density",)))
    later = make_dataset(read_table(walls), known=first.description)
    assert later.derived == first.derived
    assert [it.symbol or it.name for it in later.offered().inputs] == ["t", "Binder", "m"]


def test_a_direction_passes_from_a_source_to_what_is_derived_from_it(walls):
    dataset = load_dataset([walls], Roles(derive=("q=binder/density",)))
    assert FitSettings(increasing=("density",)).directions(dataset) == (0, 1, 0, -1)
    with pytest.raises(hushfit.HushfitError, match="both rise and fall"):
        FitSettings(increasing=("density", "binder")).directions(dataset)


def test_a_derived_input_replaces_the_column_of_its_name_and_takes_in_a_constant(run, tmp_path):
    lines = [f"20,{d},{d / 50 + (d == 700)},{30 + d % 7}" for d in range(600, 1100, 50)]
    table = tmp_path / "boards.csv"
    table.write_text("\n".join(["Thickness,Density,Surface mass (kg/m2),Rw", *lines]))
    read = run("inspect", table, "--derive", "surface mass=thickness*density/1000", "--json")
    assert read["inputs"] == ["Density"]
    assert read["derived"] == {"Surface mass (kg/m2)": "20*Density/1000"}
    assert any(
        "more than 2% from the derived one" in it and "row 4" in it for it in read["notices"]
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--derive", "m"], "needs a name, ="),
        (["--derive", "m=thickness*densty"], "character 11: there is no column 'densty'"),
        (["--derive", "m=rw/density"], "is a result"),
        (["--derive", "m=1/(binder-5)"], "the derived input 'm' has no value"),
        (["--derive", "binder=2*binder"], "derived from itself"),
        (["--derive", "m=binder", "--derive", "m=density"], "derived twice"),
        (["--derive", "m=2"], "the same in every row"),
        ([f"--derive=m{k + 1}=m{k}*m{k}" for k in range(40)] + ["--symbol=m0=Binder"], "100 parts"),
        (["--symbol", "2x=Density"], "cannot be a symbol"),
        (["--symbol", "d=Density", "--symbol", "d=Binder"], "already means"),
        (["--formula", "a*ln(binder-5)"], "has no value for row"),
        (["--formula", "a*binder", "--start", "b=1"], "no constant 'b'"),
        (["--formula", "a*binder", "--start", "a"], "as a=20"),
        (["--formula", "a*binder", "--model", "linear"], "leave out --model"),
        (["--correct"], "apply to your own --formula"),
    ],
    ids=str,
)
def test_what_cannot_be_meant_gets_one_message(run, walls, tmp_path, words, message):
    assert message in run("fit", walls, *words, "--out", tmp_path / "out", "--jobs", 1, status=2)
    assert not (tmp_path / "out").exists()
