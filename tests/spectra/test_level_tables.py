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


def boards(solid_boards):
    return [line.split(",") for line in solid_boards.read_text("utf-8").splitlines()]


def joined(rows):
    return "\n".join(map(",".join, rows))


@pytest.mark.parametrize("layout", ["wide", "long", "with recipes"])
def test_spectra_with_bands_down_are_fitted_like_those_across(solid_boards, tmp_path, layout):
    header, *rows = table = boards(solid_boards)
    wide = list(zip(["Frequency", *header[4:]], *([it[0], *it[4:]] for it in rows), strict=True))
    long = [(it[0], *pair) for it in rows for pair in zip(header[4:], it[4:], strict=True)]
    recipes = [row[:4] for row in table]
    files = {
        "wide": [recipes, wide],
        "long": [recipes, [("Specimen", "Frequency (Hz)", "R (dB)"), *long]],
        "with recipes": [[wide[0], *list(zip(*table, strict=True))[1:4], *wide[1:]]],
    }[layout]
    for at, own in enumerate(files):
        (tmp_path / f"{at}.csv").write_text(joined(own), "utf-8")
    found, across = load_dataset(sorted(tmp_path.iterdir())), load_dataset([solid_boards])
    assert found.specimens == across.specimens
    assert (found.X == across.X).all()
    assert (found.bands.values == across.bands.values).all()


def test_a_long_table_alone_keeps_its_frequency_as_an_input(solid_boards, write):
    header, *rows = boards(solid_boards)
    long = [(*it[:2], *pair) for it in rows for pair in zip(header[4:], it[4:], strict=True)]
    dataset = load_dataset([write(joined([(*header[:2], "Frequency", "R (dB)"), *long]))])
    assert [column.name for column in dataset.inputs] == ["Thickness", "Frequency"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda row: [*row[:11], "3.21", *row[12:]], "'P1'.*3.21 dB at 500 Hz is far"),
        (lambda row: [*row[:11], "0", *row[12:]], "0 at 500 Hz seems to mean"),
        (lambda row: [*row[:4], *(f"-{cell}" for cell in row[4:])], "R with the wrong sign"),
    ],
)
def test_mistaken_bands_are_not_fitted_unless_confirmed(solid_boards, write, change, message):
    rows = boards(solid_boards)
    path = write(joined([*rows[:2], change(rows[2]), *rows[3:]]))
    with pytest.raises(ValueError, match=message):
        load_dataset([path])
    assert len(load_dataset([path], Roles(confirm=("500", "Rw"))).y) == 36
