import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from hushfit.fitting import FitSettings
from hushfit.fitting.spectra import fit_spectrum
from hushfit.measurements.panels import load_dataset
from tests.commands import invoke


@pytest.fixture(scope="session")
def simulation():
    """The generator of simulated panels, which shares no code with the model."""
    path = Path(__file__).parents[2] / "benchmarks" / "simulated_panels.py"
    return SimpleNamespace(**runpy.run_path(str(path)))


@pytest.fixture(scope="session")
def panels_csv(simulation):
    def text(material="open crumb", rows=24, seed=0, columns=range(4)):
        X, spectra = simulation.simulate(simulation.MATERIALS[material], rows, seed)
        return simulation.to_csv(X, spectra, columns)

    return text


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    def to_file(text, name="simulated.csv"):
        path = tmp_path_factory.mktemp("table") / name
        path.write_text(text, encoding="utf-8", newline="")
        return path

    return to_file


@pytest.fixture(scope="session")
def quick_fit(write):
    """The spectrum pipeline around a regression, which spares the search."""
    return lambda text, **settings: fit_spectrum(
        load_dataset([write(text)]), FitSettings(**{"model": "linear", **settings})
    )


@pytest.fixture(scope="session")
def sheet(quick_fit, panels_csv):
    model = quick_fit(panels_csv()).model
    assert model.method == "permeable-sheet"
    return model


@pytest.fixture(scope="session")
def components(quick_fit, panels_csv):
    """Of a table that gives no mass, and has a category."""
    header, *rows = panels_csv().replace("Thickness (mm)", "Mould").splitlines()
    rows = [row.replace(",", f",{'AB'[at % 2]},", 1) for at, row in enumerate(rows)]
    return quick_fit("\n".join([header.replace(",", ",Supplier,", 1), *rows])).model


@pytest.fixture
def run():
    return invoke


@pytest.fixture(scope="session")
def solid_boards():
    """Simulated: 36 airtight boards by Sharp's approximation, with 0.7 dB of noise."""
    return Path(__file__).with_name("solid-boards-simulated.csv")
