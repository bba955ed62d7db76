"""The names at the top of the package work, and so do the examples in their docstrings."""

import doctest

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import hushfit
from hushfit.estimators.regressions import RegressionFamily
from hushfit.export import export
from hushfit.samples import write_examples


@pytest.fixture
def sample(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_examples(tmp_path / "samples")
    return tmp_path / "samples" / "panels_simulated.csv"


@pytest.mark.usefixtures("sample")
@pytest.mark.parametrize(
    "name", [it for it in hushfit.__all__ if not it.endswith(("Error", "Warning", "Formula"))]
)
def test_the_example_of_a_public_name_runs(name):
    examples = doctest.DocTestParser().get_doctest(
        getattr(hushfit, name).__doc__, {"hushfit": hushfit}, name, None, None
    )
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, bool(attempted)) == (0, True)


def test_every_public_name_is_found():
    assert [getattr(hushfit, name).__name__ for name in hushfit.__all__] == hushfit.__all__


def test_a_data_frame_is_read_as_its_file_is(sample):
    frame = pd.read_csv(sample, index_col="Specimen").convert_dtypes()
    frame.iloc[0, -1] = pd.NA
    ours, file = hushfit.load_dataset(frame), hushfit.load_dataset(sample)
    assert (ours.inputs, ours.specimens) == (file.inputs, file.specimens[1:])
    assert_array_equal(ours.X, file.X[1:])


def test_a_fitted_estimator_has_a_files_levels_and_can_be_exported():
    frame = pd.DataFrame({"x": range(12), "Binder": ["PU", "pu", "latex"] * 4})
    estimator = RegressionFamily().fit(frame, frame["x"] + frame["Binder"].eq("latex"))
    assert estimator.formula_.inputs[1].levels == ("PU", "latex")
    assert export(estimator, "text") == export(estimator.model_, "text")
    assert estimator.formula_.to_latex() in estimator.formula_._repr_latex_()
