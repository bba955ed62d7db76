"""The app loads only what its first page needs."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    "code",
    [
        "import hushfit.app.server",
        "from hushfit.export import export; export(__import__('hushfit').load('rubber-pu'), 'c')",
    ],
)
def test_starting_and_exporting_text_load_nothing_slow(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"matplotlib.figure", "numba", "openpyxl", "scipy", "sklearn"} & set(loaded)
