import numpy as np
import pandas as pd
import pytest

from hushfit.estimators.regressions import RegressionFamily


@pytest.fixture(scope="session")
def frame():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "glue dose": rng.uniform(1, 2, 24),
            "glue_dose": rng.uniform(5, 9, 24),
            "Binder": ["A", "B", "C"] * 8,
        }
    )


@pytest.fixture(scope="session")
def model(frame):
    noise = np.random.default_rng(1).normal(0, 0.2, len(frame))
    y = 3 * frame["glue dose"] + frame["glue_dose"] + (frame["Binder"] == "B") + noise
    groups = np.arange(len(frame)) // 2
    return RegressionFamily("log-log").fit(frame, y.rename("Rw (dB)"), groups).model_
