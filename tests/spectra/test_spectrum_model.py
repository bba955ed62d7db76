import csv
import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import hushfit
from hushfit.acoustics.physics import Window, resized
from hushfit.errors import HushfitError
from hushfit.measurements.panels import load_dataset
from hushfit.model.acoustic.spectrum import adapted

RECIPE = ("thickness=20", "density=900", "binder=10", "fine=50")


@pytest.fixture(scope="module")
def saved(sheet, tmp_path_factory):
    sheet.save(path := tmp_path_factory.mktemp("model") / "model.json")
    return path


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_the_ratings_are_those_of_the_predicted_curve(run, saved):
    (answer,) = json.loads(run("predict", saved, *RECIPE, "--json").stdout)
    rating = hushfit.rate(answer["frequencies_hz"], answer["r_db"])
    assert answer["lower"] < answer["predicted"] == rating.rw_fine < answer["upper"]
    assert answer["ratings"] == {name: getattr(rating, name) for name in answer["ratings"]}
    assert {"rw", "c", "ctr", "stc", "oitc"} < answer["ratings"].keys()
    assert np.all(
        np.diff([answer[key] for key in ("r_lower_db", "r_db", "r_upper_db")], axis=0) > 0
    )
    assert f"    500{answer['r_db'][10]:9.1f}" in run("predict", saved, *RECIPE).stdout


def test_a_table_gets_curves_a_guard_and_a_check_against_its_own_bands(
    run, saved, write, panels_csv
):
    header, first, *others = panels_csv(seed=5).splitlines()
    far = ",".join(["Far", "90", *first.split(",")[2:]])
    path = write("\n".join([header, far, *others]))
    result = run("predict", saved, path)
    withheld, *rows = rows_of(result.stdout)
    assert (
        withheld["predicted"] == withheld["predicted (500 Hz)"] == withheld["upper (50 Hz)"] == ""
    )
    assert "above the working range" in withheld["note"]
    errors = [
        float(row[f"predicted ({band} Hz)"]) - float(row[band])
        for row in rows
        for band in header.split(",")[5:]
        if row["predicted"]
    ]
    assert f"in the bands: RMSE {np.sqrt(np.mean(np.square(errors))):.3g} dB" in result.stderr
    assert rows_of(run("predict", saved, path, "--extrapolate").stdout)[0]["predicted (500 Hz)"]
    refitted = load_dataset([write(result.stdout)])
    assert len(refitted.inputs) == 4


def test_empty_and_absurd_inputs_get_no_curve(sheet, components):
    for model in (adapted(sheet, area_m2=10, single_leaf=True), components.scaled(10)):
        X = model.specimens.X[:3].copy()
        X[:, -3] = np.nan, -1e300, 1e300
        assert np.isnan(model.answer_spectra(X, model.answer(X)).predicted).all()


def test_design_holds_a_recipe_to_rw_plus_ctr(run, saved, sheet):
    wish = ("design", saved, "--at-least", 20, "--minimize", "density", "--json")
    plain, traffic = (json.loads(run(*wish, *more).stdout) for more in ([], ["--rating", "Rw+Ctr"]))
    curve = sheet.spectra(np.array([list(traffic["recipe"].values())]))[0]
    assert traffic["target"] == "Rw+Ctr (dB)"
    assert traffic["lower"] >= 20
    assert_allclose(
        traffic["predicted"], hushfit.rate(sheet.curves.bands_hz, curve).rw_plus("ctr"), atol=0.051
    )
    assert plain["cost"] < traffic["cost"]


def test_suggest_works_on_rw(run, saved, sheet):
    suggestions = json.loads(run("suggest", saved, "--count", 2, "--json").stdout)
    curves = sheet.spectra(np.array([list(it["recipe"].values()) for it in suggestions]))
    assert len(curves) == 2
    assert_allclose(
        [it["predicted"] for it in suggestions],
        hushfit.rate(sheet.curves.bands_hz, curves).rw_fine,
        atol=0.051,
    )


def test_an_unknown_rating_and_an_impossible_area_are_refused(sheet):
    with pytest.raises(HushfitError, match=r"no rating 'Rx'.*Rw\+Ctr"):
        sheet.rated("Rx")
    for area in (0, -1, np.nan):
        with pytest.raises(HushfitError, match="cannot be a panel's area"):
            adapted(sheet, area_m2=area)


@pytest.mark.parametrize("mass", [np.array([10.0]), None])
def test_size_moves_an_airtight_panel_as_the_standard_says(mass):
    # The radiation efficiency of ISO 12354-1 at these bands is 0.346, 1.136 and 1.829 for 0.8 m².
    bands, small = [100, 500, 2000], np.array([[19.18, 28.00, 37.97]])
    k = 2 * np.pi * np.array(bands) / 343
    sigma = np.minimum(2, (np.log(k * 10**0.5) + 0.168 + 1 / (40 * np.pi * k**2)) / 2)
    expected = small - 10 * np.log10(sigma / [0.346, 1.136, 1.829])
    large = resized(small, bands, Window.square(0.8), Window.square(10), mass)
    assert_allclose(large, expected, atol=0.03)


def test_size_leaves_a_leak_alone():
    leaky = np.full((1, 2), 6.0)
    large = resized(leaky, [500, 2000], Window.square(0.8), Window.square(10), np.array([10.0]))
    assert_allclose(large, leaky, atol=0.03)


def test_another_size_is_labelled_as_theory(run, saved):
    small, same, large = (
        json.loads(run("predict", saved, *RECIPE, "--json", *more).stdout)[0]
        for more in ([], ["--area", 0.8], ["--area", 10])
    )
    assert same == small
    assert "from 0.8 to 10 m² by theory" in large["note"]
    assert large["r_db"][3] < small["r_db"][3] - 0.5


def test_a_single_leaf_curve_is_lowered_until_its_rw_is_within_the_bound(sheet):
    correction = sheet.curves.correction
    raised = replace(correction, mean_db=correction.mean_db + 12)
    curves = replace(sheet.curves, correction=raised)
    free = adapted(
        replace(sheet, predictor=replace(sheet.predictor, curves=curves)), single_leaf=False
    )
    X = sheet.specimens.X
    bound = 20 * np.log10(X[:, 0] * X[:, 1] / 1000) + 13.0
    held = adapted(free, single_leaf=True)
    assert 0.1 < np.mean(free.evaluate(X) > bound) < 0.9
    assert_allclose(held.evaluate(X), np.minimum(free.evaluate(X), bound), atol=0.16)
    assert_array_equal(
        hushfit.rate(sheet.curves.bands_hz, held.spectra(X)).rw_fine, held.evaluate(X)
    )
    assert np.all(held.predict_interval(X)[:, 1] <= bound + 0.05)


def test_export_refuses_clearly(run, saved):
    result = run("export", saved, "--to", "python")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "without --spectrum" in result.stderr


def test_predicting_needs_no_heavy_library(saved):
    script = (
        "import sys; from hushfit.cli import main; main(sys.argv[1:], standalone_mode=False); "
        "sys.exit(bool({'scipy', 'sklearn', 'numba', 'matplotlib'} & set(sys.modules)))"
    )
    command = [sys.executable, "-X", "utf8", "-c", script, "predict", saved, *RECIPE]
    assert (
        b"Ratings of the curve" in subprocess.run(command, check=True, capture_output=True).stdout
    )
