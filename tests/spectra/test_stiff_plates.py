import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hushfit.acoustics.physics import coincidence_dip
from hushfit.model import to_json
from hushfit.model.file import parse
from hushfit.report.spectrum import spectrum_report

plates = SimpleNamespace(
    **runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "simulated_plates.py"))
)


@pytest.fixture(scope="module")
def boards(quick_fit, solid_boards):
    return quick_fit(solid_boards.read_text("utf-8"), model="formula")


def test_the_dip_is_that_of_sharps_approximation():
    limp = 20 * np.log10(10 * plates.BANDS_HZ) - 47
    assert_allclose(limp + coincidence_dip(plates.BANDS_HZ / 900, 0.03), plates.sharp(10, 900))


def test_solid_boards_are_modelled_by_their_critical_frequency(boards):
    assert boards.model.method == "stiff-plate"
    assert boards.held_out["spectrum"].rmse < 1.1
    # (343² / 2π) · √(12 · (1 − 0.3²) · 1000 / 5e9) / 0.03
    assert boards.model.critical_frequency(np.array([30, 1000, 5.0])) == pytest.approx(922, rel=0.1)
    page = spectrum_report(boards)
    assert "Critical frequency" in page
    assert "resistance" not in page


def test_plates_of_another_theory_are_learned_too(quick_fit):
    X, spectra, critical = plates.simulate(plates.cremer)
    result = quick_fit(plates.to_csv(X, spectra), model="quadratic")
    assert result.model.method == "stiff-plate"
    assert result.trials["stiff-plate"] < 1.1
    assert_allclose(np.exp(result.model.formula_.evaluate(X)), critical, rtol=0.35)


def test_an_outline_that_the_curves_contradict_is_not_tried(quick_fit, panels_csv):
    assert "stiff-plate" not in quick_fit(panels_csv("open crumb", rows=12)).trials
    assert "permeable-sheet" not in quick_fit(panels_csv("sealed board", rows=12)).trials


def test_a_saved_plate_answers_identically(boards):
    loaded, X = parse(to_json(boards.model).encode()), boards.dataset.X
    assert_array_equal(loaded.spectra(X), boards.model.spectra(X))


def test_a_predicted_curve_gets_a_sheet_that_says_so(boards, run, tmp_path):
    boards.model.save(tmp_path / "model.json")
    recipe = ("thickness=30", "density=1000", "modulus=5")
    run("predict", tmp_path, *recipe, "--out", tmp_path / "curve.csv")
    _, row = run(
        "rate", tmp_path / "curve.csv", "--out", tmp_path, "--name", "X"
    ).stdout.splitlines()
    assert row.startswith(f"X (predicted),{int(boards.model.predict([[30, 1000, 5]])[0])},")
    page = (tmp_path / "sheet-X-predicted.html").read_text("utf-8")
    assert "not a measurement" in page
    assert "Signature" not in page
    assert "12999" not in page
