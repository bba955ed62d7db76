"""Room levels must be reduced before they are fitted, or checked against a model."""

from importlib.resources import files

import pytest

from hushfit.measurements.panels import load_dataset
from hushfit.tables import Roles

LEVELS = (files("hushfit") / "samples" / "room_levels_simulated.csv").read_text("utf-8")
BANDS = [100, 125, 160, 200, 250, 315, 400, 500, 630, 800, 1000, 1250, 1600, 2000, 2500, 3150]


def down(label):
    rows = (f"{band},{90 + at % 3},{70 - at},1.{at}" for at, band in enumerate(BANDS))
    return "\n".join([f"{label},L1,L2,T", *rows])


@pytest.mark.parametrize("text", [LEVELS, down("Frequency (Hz)")], ids=["across", "down"])
@pytest.mark.parametrize("command", ["fit", "study"])
def test_room_levels_are_not_fitted(run, write, tmp_path, command, text):
    result = run(command, write(text), "--out", tmp_path / "out")
    assert result.exit_code == 2
    assert "holds room levels" in result.stderr
    assert "`hushfit reduce`" in result.stderr


def test_room_levels_are_not_fitted_once_joined_to_recipes(tmp_path):
    (tmp_path / "levels.csv").write_text(LEVELS, "utf-8")
    (tmp_path / "mix.csv").write_text("Specimen,Dose\nP6 (simulated),1\nP7,2\n", "utf-8")
    with pytest.raises(ValueError, match="holds room levels"):
        load_dataset([tmp_path / "mix.csv", tmp_path / "levels.csv"])


def test_predictions_are_not_checked_against_room_levels(run, write):
    header, *rows = LEVELS.splitlines()
    text = "\n".join([f"Fine,Density,PU,{header}", *(f"35,915,1340,{row}" for row in rows)])
    assert "holds room levels" in run("predict", "rubber-pu", write(text)).stderr


def test_lengths_called_l1_and_l2_are_inputs(write):
    dataset = load_dataset([write(down("Density"))], Roles(inputs=("density,l1,l2",)))
    assert len(dataset.inputs) == 3
