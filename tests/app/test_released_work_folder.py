"""A work folder of the first release opens whole. Never regenerate it."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from hushfit.app.workspace import Workspace


@pytest.fixture(scope="module")
def released(folder):
    shutil.copytree(Path(__file__).with_name("work_format_1"), folder, dirs_exist_ok=True)
    return Workspace(folder).project


def test_its_choices_hold(released):
    project = released("batches")
    choices = project.choices()
    assert (choices.fit.model, choices.fit.single_leaf) == ("linear", None)
    dataset = project.dataset(project.table(choices), choices)
    assert dataset.specimens == project.slicer().model.specimens.names
    assert project.runner.latest().state == "finished"


@pytest.mark.parametrize("tab", ["", "/data", "/report", "/predict", "/design", "/downloads"])
def test_its_pages_open_with_its_cautions(released, client, tab):
    page = client.get(released("noise").url + tab)
    assert page.status_code == 200
    assert ("has learnt noise" in page.text) == (tab not in ("/data", "/report"))


def test_its_models_predict_as_they_did_and_only_a_wrong_interval_changes(released):
    noise, batches = (released(name).slicer().model for name in ("noise", "batches"))
    assert_allclose(noise.predict_interval(noise.specimens.X[:1]), [[8.948624567, 26.255902669]])
    X = batches.specimens.X[:2]
    assert_allclose(batches.predict(X), [19.974946865293823, 20.02720724079709], rtol=1e-12)
    rmse = np.sqrt(np.mean(batches.interval.residuals**2))
    assert np.all(np.diff(batches.predict_interval(X)) / 2 > rmse)  # It was ±0.3, a fifth of that.
