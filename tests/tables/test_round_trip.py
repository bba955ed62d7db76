"""A sheet from `suggest`, filled in, adds its rows to any kind of table."""

from importlib.resources import files
from pathlib import Path

import pytest

from hushfit.design.suggestions import SuggestRequest, suggest
from hushfit.estimators.regressions import RegressionFamily
from hushfit.measurements.panels import load_dataset
from hushfit.tables import Roles, table_file

FAULTS = Path(__file__).with_name("faults")
SPECTRA = files("hushfit") / "samples" / "recipes_with_spectra_simulated.csv"


def suggested(dataset, count=3):
    return suggest(RegressionFamily().fit_dataset(dataset).model_, SuggestRequest(count=count))


@pytest.mark.parametrize(
    ("paths", "roles", "filled"),
    [
        ([SPECTRA], Roles(), "Rw (dB)"),
        ([FAULTS / "joined-recipes.csv", FAULTS / "joined-results.csv"], Roles(), "Strength (MPa)"),
        ([FAULTS / "replicate-columns.csv"], Roles(), "Rep"),
        ([FAULTS / "replicate-columns-mean.csv"], Roles(), "Strength (MPa)"),
        ([FAULTS / "blend-ratio.csv"], Roles(), "Strength (MPa)"),
        ([FAULTS / "blank-zero.csv"], Roles(), "Strength (MPa)"),
        ([FAULTS / "unit-in-cells.csv"], Roles(), "Strength (MPa)"),
        ([FAULTS / "one-control.csv"], Roles(group="fibre"), "Strength (MPa)"),
        ([FAULTS / "specimens-across.csv"], Roles(), "Tensile"),
        ([FAULTS / "failed.csv"], Roles(), "Strength (MPa)"),
    ],
    ids=lambda value: Path(str(value[0])).stem if isinstance(value, list) else "",
)
def test_a_filled_sheet_adds_its_rows_and_changes_nothing_else(paths, roles, filled, save):
    before = load_dataset(paths, roles)
    batch, measured = suggested(before), before.y[:3].round(1).tolist()
    rows = [
        [
            y if label.startswith(filled) else cell
            for label, cell in zip(batch.headers, row, strict=True)
        ]
        for y, row in zip(measured, batch.rows(), strict=True)
    ]
    after = load_dataset([*paths, save(table_file("a.csv", batch.headers, rows))], roles)
    assert (after.inputs, after.target, after.others) == (before.inputs, before.target, ())
    assert after.y.tolist() == pytest.approx([*before.y, *measured])
    recipes = [list(it.recipe.values) for it in batch.suggestions]
    assert after.X.tolist() == [*before.X.tolist(), *recipes]


def test_specimens_that_failed_are_known_and_their_names_are_not_used_again():
    dataset = load_dataset([FAULTS / "failed.csv"])
    assert dataset.unmeasured.failed.tolist() == [True] * 3
    assert suggested(dataset).suggestions[0].specimen.startswith("B3-")


def test_a_word_in_place_of_a_result_says_that_the_specimen_failed(save, panels):
    dataset = load_dataset([save(panels.replace("19.4", "broke") + "S10,5,800,0,\n")])
    assert (dataset.unmeasured.names, len(dataset.y)) == (("S3", "S10"), 8)
    assert dataset.unmeasured.failed.tolist() == [True, False]
