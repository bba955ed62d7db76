import json
from importlib.resources import files

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import hushfit
from hushfit.errors import HushfitError
from hushfit.fitting import FitSettings
from hushfit.fitting.spectra import fit_spectrum
from hushfit.measurements.panels import load_dataset
from hushfit.model import to_json
from hushfit.report.spectrum import verdict

SAMPLE = files("hushfit") / "samples" / "recipes_with_spectra_simulated.csv"


def test_the_sample_is_what_the_generator_writes(panels_csv):
    assert SAMPLE.read_text("utf-8") == panels_csv("rubber crumb", rows=36, seed=100)


def test_the_command_halves_both_baselines_on_the_sample_and_reports_it(run, tmp_path):
    summary = json.loads(run("fit", SAMPLE, "--spectrum", "--out", tmp_path, "--json").stdout)
    errors = {name: found["rmse"] for name, found in summary["held_out_bands"].items()}
    assert errors["spectrum"] <= min(errors["mass_law"], errors["mean"]) / 2
    page = (tmp_path / "report.html").read_text("utf-8")
    for words in ("Simulated data", 'id="band-errors"', 'id="mass-law"', "Mean spectrum"):
        assert words in page
    assert hushfit.load(tmp_path).method == summary["method"]


@pytest.mark.parametrize("material", ["open crumb", "rubber crumb"])
def test_the_reported_error_and_the_intervals_hold_for_fresh_panels(
    simulation, quick_fit, material
):
    # One table's figure is noisy, so three are pooled.
    reported, baseline, errors, covered = [], [], [], []
    for seed in (1, 2, 3):
        X, spectra = simulation.simulate(simulation.MATERIALS[material], 236, seed)
        result = quick_fit(simulation.to_csv(X[:36], spectra[:36]), model="interaction")
        answers = result.model.answer(X[36:])
        curves, given = result.model.answer_spectra(X[36:], answers), answers.supported
        fresh, rivals = spectra[36:][given], result.held_out
        assert given.mean() > 0.8
        reported.append(rivals["spectrum"].rmse)
        baseline.append(min(rivals["mass_law"].rmse, rivals["mean"].rmse))
        errors.append(np.sqrt(np.mean((curves.predicted[given] - fresh) ** 2)))
        covered.append(np.mean((curves.lower[given] <= fresh) & (fresh <= curves.upper[given])))
    assert np.mean(errors) <= np.mean(baseline) / 2
    assert 0.7 < np.mean(reported) / np.mean(errors) < 1.5
    assert 0.84 < np.mean(covered) < 0.98


def test_no_spectrum_influences_the_predictions_of_its_own_fold(simulation, quick_fit):
    X, spectra = simulation.simulate(simulation.MATERIALS["open crumb"], 20, 0)
    before = quick_fit(simulation.to_csv(X, spectra))
    fold = before.folds == 0
    spectra[fold] = np.random.default_rng(0).uniform(5, 60, spectra[fold].shape).round(1)
    after = quick_fit(simulation.to_csv(X, spectra))
    for name in ("spectrum", "mean"):
        first, second = (result.held_out[name].predicted_db for result in (before, after))
        assert_array_equal(first[fold], second[fold])
        assert not np.allclose(first[~fold], second[~fold])


def test_the_flow_resistance_of_a_true_sheet_is_recovered(simulation, quick_fit):
    X = simulation.simulate(simulation.MATERIALS["open crumb"], 20, 0)[0]
    resistance = 500 * np.exp(0.25 * X[:, 2])
    # So far below the mass law, a panel is a pure resistance.
    angles = np.radians(np.arange(0.25, 78, 0.5))
    passed = (1 + resistance[:, None] * np.cos(angles) / 830) ** -2
    flat = -10 * np.log10(np.average(passed, axis=1, weights=np.sin(2 * angles)))
    X[:, 1] *= 20
    model = quick_fit(simulation.to_csv(X, np.tile(flat[:, None], 21).round(2))).model
    assert model.method == "permeable-sheet"
    assert_allclose(np.exp(model.formula_.evaluate(X)), resistance, rtol=0.02)


def test_without_a_mass_the_model_is_principal_components(components):
    assert components.method == "principal-components"
    error = np.sqrt(np.mean((components.held_out_db - components.measured_db) ** 2))
    assert error < np.sqrt(components.measured_db.var(axis=0).mean()) / 2


def test_spectra_that_ignore_the_recipe_earn_a_caution(simulation, quick_fit):
    X, spectra = simulation.simulate(simulation.MATERIALS["open crumb"], 20, 0)
    assert verdict(quick_fit(simulation.to_csv(X, np.roll(spectra, 1, axis=0)))).tone == "caution"


def test_the_fewest_rows_fit_alike_on_any_number_of_cores(panels_csv, write):
    dataset = load_dataset([write(panels_csv(rows=8))])
    one, two = (fit_spectrum(dataset, FitSettings(model="linear"), n_jobs=n).model for n in (1, 2))
    assert to_json(one) == to_json(two)
    assert np.isnan(one.answer_spectra(dataset.X, one.answer(dataset.X)).lower).all()


def test_what_a_spectrum_model_cannot_do_is_refused(quick_fit, panels_csv):
    plain = (files("hushfit") / "samples" / "panels_simulated.csv").read_text("utf-8")
    with pytest.raises(HushfitError, match="column of R for each band"):
        quick_fit(plain)
    with pytest.raises(HushfitError, match="“model” must be"):
        quick_fit(panels_csv(), model="log-log")
    with pytest.raises(HushfitError, match="cannot be promised"):
        quick_fit(panels_csv(), model="formula", increasing=("binder",))
