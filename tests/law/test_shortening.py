import numpy as np
import pytest
from numpy.testing import assert_allclose

import hushfit
from hushfit.model.shortening import shortened

pytestmark = pytest.mark.usefixtures("quickly")


@pytest.fixture(scope="module")
def fitted(run, walls):
    folder = walls.with_name("default")
    return folder, run("fit", walls, "--out", folder, "--jobs", 1, "--json")["shorter"]


def test_a_picked_formula_answers_as_a_refit_of_that_size_does(run, walls, fitted, tmp_path):
    folder, (shortest, *_) = fitted
    listed = run("shorten", folder)
    run("shorten", folder, "--pick", 1, "--out", tmp_path / "picked")
    run(
        "fit",
        walls,
        "--max-constants",
        shortest["fitted_constants"],
        "--out",
        tmp_path / "refit",
        "--jobs",
        1,
    )
    picked, refit = (hushfit.load(tmp_path / name) for name in ("picked", "refit"))
    X = picked.specimens.X
    assert f"Formula 1, held-out RMSE {shortest['rmse']:.3g}:\n{shortest['formula']}" in listed
    assert (picked.formula_, picked.has_skill) == (refit.formula_, refit.has_skill)
    assert_allclose(picked.predict_interval(X), refit.predict_interval(X))
    assert np.ptp(picked.predict_interval(X)[0]) > np.ptp(
        hushfit.load(folder).predict_interval(X)[0]
    )
    assert "This is a shortened formula" in picked.cautions[-1]


def test_a_number_that_is_not_listed_and_the_models_own_folder_are_refused(run, fitted):
    folder, shorter = fitted
    with pytest.raises(hushfit.HushfitError, match=f"Pick 1 to {len(shorter)}"):
        shortened(hushfit.load(folder), 0)
    assert "would be overwritten" in run("shorten", folder, "--pick", 1, "--out", folder, status=2)
    assert "keeps no shorter formula" in run("shorten", "rubber-pu")
