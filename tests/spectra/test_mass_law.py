import json
from importlib.resources import files

import numpy as np
import pytest
from numpy.testing import assert_allclose

import hushfit
from hushfit.acoustics.diagnosis import Limit, diagnose
from hushfit.acoustics.surface_mass import find_surface_mass, why_no_surface_mass
from hushfit.errors import HushfitError
from hushfit.fitting import FitSettings, fit
from hushfit.measurements.panels import load_dataset
from hushfit.model.acoustic.spectrum import adapted
from hushfit.report.acoustics.diagnosis import findings


def bound(thickness_mm, density):
    """In a window of 0.8 m², to 0.05 dB."""
    return 20 * np.log10(thickness_mm * density / 1000) + 13.0


@pytest.fixture(scope="module")
def table(write):
    """Simulated: Rw is a plane, which passes the bound where binder is high."""
    rng = np.random.default_rng(0)
    X = rng.uniform([10, 600, 4], [20, 1000, 16], (24, 3)).round(1)
    rw = (X @ [0.5, 0.01, 1.5] + 3 + rng.normal(0, 0.3, 24)).round(1)
    rows = (f"<b>{at},{t},{d},{b},{y}" for at, ((t, d, b), y) in enumerate(zip(X, rw, strict=True)))
    return write("\n".join(["Specimen,Thickness (mm),Density (kg/m³),Binder,Rw (dB)", *rows]))


@pytest.mark.parametrize(
    ("labels", "values", "mass"),
    [
        (["Thickness (mm)", "Density (kg/m³)", "PU adhesive (g/m²)"], [20, 900, 5], 18),
        (["thickness_cm", "Bulk density [g/cm3]"], [2, 0.9], 18),
        (["Dicke, mm", "ρ (kg m-3)"], [20, 900], 18),
        (["Panel thickness (in)", "Density (pcf)"], [1, 12], 4.8824),
        (["Thickness (mm)", "Density (kg/m³)", "Surface mass (g/m²)"], [20, 900, 5000], 5),
        (["Mass (kg/m²)"], [7], 7),
    ],
)
def test_units_are_read_from_the_header(labels, values, mass):
    assert_allclose(find_surface_mass(labels).of(np.array([values])), mass, rtol=1e-4)


@pytest.mark.parametrize(
    ("labels", "reason"),
    [
        (["Thickness", "Density (kg/m³)"], "'Thickness' has no known unit"),
        (["Thickness (mm)", "Density (stone)"], "'Density (stone)' has no known unit"),
        (["Surface mass"], "'Surface mass' has no known unit"),
        (["Thickness (mm)", "t (mm)", "Density (kg/m³)"], "'Thickness (mm)' or 't (mm)'"),
        (["Facing thickness (mm)", "Density (kg/m³)", "Mass (kg)", "Glue (g/m²)"], ""),
    ],
)
def test_no_unit_and_no_column_is_guessed(labels, reason):
    assert find_surface_mass(labels) is None
    assert reason in why_no_surface_mass(labels)
    assert bool(reason) == bool(why_no_surface_mass(labels))


def test_a_missing_unit_is_told_and_single_leaf_is_then_refused(table, write):
    dataset = load_dataset([write(table.read_text("utf-8").replace("Thickness (mm)", "Thickness"))])
    assert dataset.diagnosis() is None
    assert "'Thickness' has no known unit" in dataset.notices[0]
    with pytest.raises(HushfitError, match="inputs give the surface mass"):
        fit(dataset, FitSettings(model="linear", single_leaf=True))


def test_a_thickness_that_never_varies_still_gives_the_mass(write):
    rows = [f"20,{600 + 30 * at},{at % 3},{20 + at}" for at in range(10)]
    dataset = load_dataset([write("\n".join(["Thickness (mm),Density (kg/m³),Binder,Rw", *rows]))])
    assert_allclose(dataset.mass_of_inputs.of(np.array([[900.0, 1]])), 18)


def test_the_limit_follows_from_the_distance_to_the_bound_of_the_window():
    mass, rw = np.array([18.32, 5.85, 10, np.nan]), np.array([36.5, 6.3, 35, 30])
    diagnosis = diagnose("abcd", mass, rw, 0.8)
    assert_allclose(diagnosis.bound_db, [38.3, 28.3, 33.0], atol=0.1)
    assert diagnosis.limits == [Limit.MASS, Limit.UNKNOWN, Limit.ABOVE]
    assert diagnose("abcd", mass, rw, 10).limits[0] is Limit.ABOVE


@pytest.mark.parametrize(
    ("material", "right", "wrong"),
    [("open crumb", Limit.LEAK, Limit.STIFFNESS), ("sealed board", Limit.STIFFNESS, Limit.LEAK)],
)
def test_spectra_tell_a_leak_from_coincidence(panels_csv, write, material, right, wrong):
    limits = load_dataset([write(panels_csv(material, rows=100))]).diagnosis().limits
    assert limits.count(right) > 40
    assert limits.count(wrong) <= 3


def test_airtight_boards_are_not_said_to_leak(solid_boards):
    diagnosis = load_dataset([solid_boards]).diagnosis()
    assert diagnosis.limits.count(Limit.STIFFNESS) > 15
    assert Limit.LEAK not in diagnosis.limits


@pytest.mark.parametrize(
    ("gain_db", "limit", "words"),
    [
        (7, Limit.UNKNOWN, "dB below the mass law. In this table, Rw gains 7 dB for each doubling"),
        (0, Limit.LEAK, "Rw hardly rises with mass"),
    ],
)
def test_without_curves_only_the_trend_with_mass_shows_a_leak(gain_db, limit, words):
    mass = np.geomspace(50, 400, 20)
    rw = 34 + gain_db * np.log2(mass / 50) + np.random.default_rng(0).normal(0, 1, 20)
    diagnosis = diagnose("x" * 20, mass, rw, 0.8)
    assert set(diagnosis.limits) == {limit}
    (finding,) = findings(diagnosis)
    assert words in finding
    assert ("weight alone will do little" in finding) == (limit is Limit.LEAK)


def test_fit_reports_the_diagnosis_and_flags_what_passes_the_bound(table, run, tmp_path):
    result = run("fit", table, "--model", "linear", "--out", tmp_path, "--json", "--single-leaf")
    dataset = load_dataset([table])
    above = dataset.y > bound(*dataset.X.T[:2])
    flagged = [row["limited_by"] == "above" for row in json.loads(result.stdout)["diagnosis"]]
    assert flagged == above.tolist()
    page = (tmp_path / "report.html").read_text("utf-8")
    for words in ('id="mass-law"', "Above the single-leaf bound: &lt;b&gt;", "Cause not shown"):
        assert words in page
    assert hushfit.load(tmp_path).bounds.cap.single_leaf
    assert "held to the single-leaf bound" in run("export", tmp_path, "--to", "mathml").stderr


def test_single_leaf_is_never_assumed_and_holds_predict_and_design(table, run, tmp_path):
    fit(load_dataset([table]), FitSettings(model="linear")).model.save(tmp_path / "model.json")

    def answer(*words):
        return json.loads(run(*words, "--json").stdout)

    recipe = ("predict", tmp_path, "thickness=13", "density=750", "binder=14")
    (free,), (held,) = answer(*recipe), answer(*recipe, "--single-leaf")
    assert free["predicted"] > bound(13, 750) + 3
    assert_allclose([held["predicted"], held["upper"]], bound(13, 750), atol=0.06)
    assert "Held to the single-leaf bound" in held["note"]
    wish = ("design", tmp_path, "--at-least", 34, "--minimize", "thickness*density")
    free, held = (list(answer(*wish, *more)["recipe"].values()) for more in ([], ["--single-leaf"]))
    assert bound(*free[:2]) < 34 <= bound(*held[:2])


def test_the_model_remembers_its_window(table):
    model = fit(load_dataset([table], area_m2=10), FitSettings(model="linear")).model
    held = adapted(model, single_leaf=True).predict([[13, 750, 14]])
    assert_allclose(held, 20 * np.log10(9.75) + 11.1, atol=0.06)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        (["--single-leaf"], "inputs give the surface mass"),
        (["--area", 10], "with --spectrum"),
        (["--rating", "STC"], "with --spectrum"),
    ],
)
def test_options_that_a_model_cannot_honour_are_refused(run, option, message):
    result = run("predict", "rubber-pu", "fine=35", "density=915", "pu=1340", *option)
    assert result.exit_code == 2
    assert message in result.stderr


def test_rate_sets_its_specimens_against_the_mass_law(run, write, tmp_path):
    lines = (files("hushfit") / "samples" / "spectra_simulated.csv").read_text("utf-8").splitlines()
    run("rate", write("\n".join([lines[0], lines[1], lines[-1]])), "--out", tmp_path, "--area", 10)
    page = (tmp_path / "ratings.html").read_text("utf-8")
    assert "Limited by leaking air, most likely: 1 of 2" in page
    assert "Above the single-leaf bound: P6" in page


def test_a_single_leaf_is_explained_and_its_shorter_formulas_scored_as_held(write):
    rng = np.random.default_rng(0)
    X = rng.uniform((10, 500), (40, 1100), (24, 2)).round()
    # So far above the bound that every formula is held to it everywhere.
    y = 90 + X[:, 0] * X[:, 1] / 1000 - X[:, 1] / 50
    rows = (",".join(map(str, row)) for row in np.column_stack([X, y]))
    dataset = load_dataset([write("\n".join(["Thickness (mm),Density (kg/m³),Rw", *rows]))])
    result = fit(dataset, FitSettings(single_leaf=True))
    assert result.shorter
    error = np.sqrt(np.mean((y - bound(*X.T)) ** 2))
    assert_allclose([size.rmse for size in result.shorter], error, atol=0.06)
    # The bound is a sum over the inputs, so each one's effect is its own term, less a constant.
    assert np.ptp(result.explanation.shapley.values - 20 * np.log10(X), axis=0).max() < 1e-9
