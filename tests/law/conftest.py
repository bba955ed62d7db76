import json

import numpy as np
import pytest

from hushfit.estimators.baselines import baselines
from hushfit.report.chart import Chart
from tests.commands import invoke


@pytest.fixture(scope="module")
def quickly():
    """Spare a fit its slow baselines and its drawing, which have tests of their own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hushfit.fitting.workflow.baselines", lambda *it: baselines(*it)[:2])
        patch.setattr(Chart, "_render", lambda self, **options: b"<svg></svg>")
        yield


@pytest.fixture(scope="session")
def run():
    def run(*words, status=0):
        result = invoke(*words)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in words and not status else result.output

    return run


@pytest.fixture(scope="session")
def walls(tmp_path_factory):
    """Simulated walls: Rw = 21 lg(m) + 10 + 0.4 binder, where m is thickness times density."""
    rng = np.random.default_rng(1)
    thickness, density = rng.integers(10, 41, 24), rng.integers(600, 1200, 24)
    binder = rng.choice([5, 10, 15], 24)
    rw = 21 * np.log10(thickness * density / 1000) + 10 + 0.4 * binder + rng.normal(0, 0.2, 24)
    path = tmp_path_factory.mktemp("walls") / "walls.csv"
    header = "Thickness (mm),Density (kg/m³),Binder (%),Rw (dB)"
    rows = np.c_[thickness, density, binder, rw]
    np.savetxt(path, rows, "%.5g", ",", header=header, comments="", encoding="utf-8")
    return path
