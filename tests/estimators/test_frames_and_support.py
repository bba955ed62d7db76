"""What every formula estimator refuses in a data frame, and what it warns of."""

import warnings

import numpy as np
import pandas as pd
import pytest

import hushfit
from hushfit.estimators.regressions import RegressionFamily


@pytest.fixture
def frame():
    X = pd.DataFrame({"dose": np.arange(12.0), "binder": ["PU", "None", "latex"] * 4})
    return X, X["dose"] + (X["binder"] == "PU")


@pytest.mark.parametrize(
    ("gap", "dtype"),
    [(None, object), (np.nan, object), (" ", object), (pd.NA, "string"), (None, "category")],
)
def test_a_missing_category_is_refused_at_its_row_and_column(frame, gap, dtype):
    X, y = frame
    cells = [gap if row == 4 else cell for row, cell in enumerate(X["binder"])]
    gapped = X.assign(binder=pd.Series(cells, dtype=dtype))
    with pytest.raises(ValueError, match=r"Row 4 .* column 'binder'"):
        RegressionFamily().fit(gapped, y)
    with pytest.raises(ValueError, match=r"Row 4 .* column 'binder'"):
        RegressionFamily().fit(X, y).predict(gapped)
    with pytest.raises(ValueError, match=r"Row 4 .* groups"):
        RegressionFamily().fit(X, y, groups=gapped["binder"])


def test_a_missing_number_is_refused_in_the_same_words(frame):
    X, y = frame
    with pytest.raises(ValueError, match=r"Row 7 .* column 'dose'"):
        RegressionFamily().fit(X.replace(7.0, np.nan), y)


def test_the_word_none_is_a_level(frame):
    assert RegressionFamily().fit(*frame).formula_.inputs[1].levels == ("None", "PU", "latex")


def warnings_of(model, X):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.predict(X)
    return [str(warning.message) for warning in caught]


def test_predict_warns_as_the_saved_model_does_without_refitting(tmp_path, monkeypatch):
    along = np.linspace(0, 10, 20)
    X = np.column_stack([along, along + np.resize([0.2, -0.2], 20)])
    estimator = RegressionFamily().fit(X, X.sum(axis=1))
    recipes = [[5, 5], [1, 9], [99, 5]]
    with monkeypatch.context() as patch:
        patch.delattr(RegressionFamily, "polynomial")  # No fit can run.
        said = warnings_of(estimator, recipes)
        assert warnings_of(estimator, X) == []
    assert "at index 1, no specimen is near" in said[1]
    estimator.save(tmp_path / "model.json")
    assert said == warnings_of(hushfit.load(tmp_path), recipes)
