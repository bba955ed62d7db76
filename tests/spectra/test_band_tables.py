import csv
import io

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hushfit.errors import TableError
from hushfit.measurements.panels import Panels, load_dataset
from hushfit.tables import Roles

RECIPE = ["Thickness (mm)", "Density (kg/m³)", "Binder (%)", "Fine fraction (%)"]


def edited(text, change):
    rows = list(csv.DictReader(io.StringIO(text)))
    change(rows)
    writer = csv.DictWriter(output := io.StringIO(), list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return output.getvalue()


def labels(dataset):
    return [column.label for column in dataset.inputs]


def test_bands_are_rated_as_the_rate_command_does_and_are_not_inputs(panels_csv, write, run):
    path = write(panels_csv())
    dataset, rated = (
        load_dataset([path]),
        list(csv.DictReader(io.StringIO(run("rate", path).stdout))),
    )
    assert (labels(dataset), dataset.target.label) == (RECIPE, "Rw (dB)")
    assert dataset.y.tolist() == [float(row["rw_fine"]) for row in rated]
    traffic = load_dataset([path], Roles(target="rw + ctr"))
    assert (labels(traffic), traffic.target.label) == (RECIPE, "Rw+Ctr (dB)")
    assert_allclose(traffic.y, [int(row["rw"]) + int(row["ctr"]) for row in rated], atol=0.51)


def test_recipes_join_the_output_of_reduce_in_either_order(panels_csv, write):
    header, *rows = (line.split(",") for line in panels_csv().splitlines())
    recipes = write("\n".join(",".join(row[:5]) for row in (header, *rows)), "recipes.csv")
    lines = [",".join(["specimen", "Test area (m²)", *header[5:]])] + [
        ",".join([row[0], "10", *row[5:20], *(f">={cell}" for cell in row[20:])])
        for row in reversed(rows)
    ]
    reduced, whole = write("\n".join(lines), "reduced.csv"), load_dataset([write(panels_csv())])
    for paths, order in (([recipes, reduced], 1), ([reduced, recipes], -1)):
        joined = load_dataset(paths)
        assert (labels(joined), joined.area_m2) == (RECIPE, 10)
        assert_array_equal(joined.bands.values[::order], whole.bands.values)
        assert_array_equal(joined.y[::order], whole.y)
        assert any("only a lower bound" in notice for notice in joined.notices)
    assert "area of 10 m²" in load_dataset(paths, area_m2=2).notices[-1]


def test_spectra_stay_with_their_recipes_when_rows_are_left_out(panels_csv, write):
    def spoil(rows):
        rows[2]["Binder (%)"], rows[5]["500"] = "", ""

    whole = load_dataset([write(panels_csv())])
    dataset = load_dataset([write(edited(panels_csv(), spoil))], Roles(exclude=("Sim01",)))
    assert len(dataset.rows_left_out) == 3
    assert_array_equal(dataset.bands.values, np.delete(whole.bands.values, [0, 2, 5], axis=0))
    assert_allclose(dataset.mass_kg_m2, dataset.X[:, 0] * dataset.X[:, 1] / 1000)


def test_another_result_after_the_bands_is_no_input_but_can_be_the_target(panels_csv, write):
    def add(rows):
        for at, row in enumerate(rows):
            row["Strength (MPa)"] = at**2 % 29 + 0.5 * at

    path = write(edited(panels_csv(), add))
    assert labels(load_dataset([path])) == RECIPE
    strength = load_dataset([path], Roles(target="strength"))
    assert labels(strength) == RECIPE
    assert not isinstance(strength, Panels)


def test_the_tables_own_rw_is_kept_and_checked_against_its_bands(panels_csv, write):
    own = np.floor(load_dataset([write(panels_csv())]).y)
    own[3] += 4

    def add(rows):
        for row, value in zip(rows, own, strict=True):
            row["Rw"] = value

    dataset = load_dataset([write(edited(panels_csv(), add))])
    assert_array_equal(dataset.y, own)
    assert "rating of the bands for Sim04." in dataset.notices[0]
    rated = load_dataset([write(edited(panels_csv(), add))], Roles(ignore=("rw,50,fine",)))
    assert (rated.y[3] < own[3] - 3, rated.bands.frequencies_hz[0]) == (True, 63)
    assert {"Rw", "50", RECIPE[3]} < {column.what for column in rated.columns_left_out}


def test_a_band_that_some_specimen_lacks_is_left_out_of_the_spectrum(panels_csv, write):
    path = write(edited(panels_csv(), lambda rows: rows[3].update({"50": ""})))
    dataset = load_dataset([path], spectrum=True)
    assert (len(dataset.y), dataset.bands.frequencies_hz[0]) == (24, 63)
    assert "Not every specimen has 50 Hz" in dataset.notices[-1]


@pytest.mark.parametrize(
    ("change", "roles", "message"),
    [
        (lambda rows: [row.pop("160") for row in rows], Roles(), "also needs 160 Hz"),
        (lambda rows: rows[1].update({"500": "2O.1"}), Roles(), "row 3, column '500'"),
        (lambda rows: rows[1].update({"500": "999"}), Roles(), "row 3.*cannot be a measured"),
        (lambda rows: [row.update({"1k": 1}) for row in rows], Roles(), "both the 1000 Hz"),
        (lambda rows: None, Roles(inputs=("binder,500",)), "'500' is a measured band"),
    ],
)
def test_faults_in_the_bands_are_named(panels_csv, write, change, roles, message):
    with pytest.raises(TableError, match=message):
        load_dataset([write(edited(panels_csv(), change))], roles)
