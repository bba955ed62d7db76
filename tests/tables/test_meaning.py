"""Sheets whose meaning is easy to mistake. All of them are invented."""

import csv
import io
import json
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

from hushfit.errors import TableError
from hushfit.measurements.panels import load_dataset
from hushfit.tables import ReadOptions, Roles, table_file
from tests.commands import invoke

FAULTS = Path(__file__).with_name("faults")
SAMPLE = Path(load_dataset.__code__.co_filename).parents[1] / "samples" / "panels_simulated.csv"
GRID, STRENGTH = ["Filler (%)", "Cure (°C)"], ["Strength (MPa)"]
RESIN = ["Temperature (C)", "Resin (%)", "Time (h)"]
RUBBER = ["NR", "BR", "Carbon black", "Oil", "ZnO", "Stearic acid", "Sulfur", "CBS"]
UNITS = ["Binder", "Filler (wt%)", "Fibre (vol%)", "Speed (rev/min)", "Cycles (count)"]


def load(*names, **roles):
    return load_dataset([FAULTS / name for name in names], Roles(**roles))


def cells(name):
    return list(csv.reader((FAULTS / name).read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("name", "inputs", "results", "rows", "first_row"),
    [
        ("two-results.csv", GRID, ["Modulus (MPa)", *STRENGTH], 16, [10, 150, 319]),
        ("replicate-columns-mean.csv", GRID, STRENGTH, 16, [10, 150, 8.1]),
        ("replicate-columns.csv", GRID, ["Mean of Rep1 to Rep3"], 16, [10, 150, 23.9 / 3]),
        ("std-dev-column.csv", GRID, STRENGTH, 16, [10, 150, 8.1]),
        ("failure-mode.csv", GRID, STRENGTH, 16, [10, 150, 8.1]),
        ("absorption.csv", GRID, ["NRC"], 16, [10, 150, 0.21]),
        ("letters-after-result.csv", GRID, STRENGTH, 16, [10, 150, 8.1]),
        ("sd-rows.csv", GRID, STRENGTH, 30, [10, 150, 8.3]),
        ("target-row.csv", GRID, STRENGTH, 16, [10, 150, 8.1]),
        ("block-below.csv", RESIN, STRENGTH, 18, [40, 5, 1, 16.72]),
        ("specimens-across.csv", RUBBER, ["Tensile strength (MPa)"], 12, [77.4, 32.4, 51.3]),
        ("hidden-rows.xlsx", GRID, STRENGTH, 16, [10, 150, 8.1]),
        ("blend-ratio.csv", ["PLA:PBAT", GRID[1]], STRENGTH, 16, [10, 150, 8.1]),
        ("unit-in-cells.csv", [RESIN[0], "Gap (mm)", RESIN[2]], STRENGTH, 18, [40, 5, 1, 16.72]),
        ("units-row.xlsx", UNITS, ["Hardness (HV10)"], 23, []),
        ("oxide-ratio.csv", ["n(CaO)/n(SiO2)", "n(CaO)/n(MgO)", RESIN[2]], STRENGTH, 18, [1, 5]),
        ("blank-zero.csv", ["Binder (%)", "Cork (%)", "Fibre (%)"], STRENGTH, 18, [10, 0, 0, 4]),
        ("blank-ditto.csv", GRID, STRENGTH, 16, [10, 150, 8.1]),
        ("formulation-number.csv", RESIN, STRENGTH, 18, [40, 5, 1, 16.72]),
        ("one-control.csv", ["Fibre", *GRID], STRENGTH, 16, []),
        ("failed.csv", ["Foam (%)", "Cure (h)"], STRENGTH, 16, [17, 24, 24.9]),
    ],
)
def test_a_sheet_is_understood_as_its_owner_meant_it(name, inputs, results, rows, first_row):
    dataset = load(name)
    assert [column.label for column in dataset.inputs] == inputs
    assert [it.target.label for it in dataset.results] == results
    assert len(dataset.y) == rows
    assert_allclose([*dataset.X[0], dataset.y[0]][: len(first_row)], first_row)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["uncached-formulas.xlsx"], r"row 2, column 'Strength \(MPa\)'.*value was not saved"),
        (["slip-input.csv"], r"row 9, column 'Density \(kg/m³\)': 6006 .* 600\.6\?.*confirm"),
        ([SAMPLE, "batch-no-units.csv"], r"batch-no-units.csv, row 2.*0\.9.*same unit.*confirm"),
    ],
)
def test_a_sheet_that_would_give_a_wrong_fit_is_stopped_at_its_cell(names, message):
    with pytest.raises(TableError, match=message):
        load(*names)


def test_a_far_value_can_be_confirmed():
    assert load("slip-input.csv", confirm=("density",)).X[:, 1].max() == 6006


def test_an_argument_in_brackets_is_no_unit():
    assert [column.unit for column in load("oxide-ratio.csv").inputs] == ["", "", "h"]


def test_blanks_mean_what_the_user_says():
    cure = [row[2] for row in cells("blank-ditto.csv")[1:]]
    assert load("blank-ditto.csv").X[:, 1].tolist() == np.repeat(np.double(cure[::4]), 4).tolist()
    assert load("blank-ditto.csv", blank=("zero",)).X[:4, 1].tolist() == [150, 0, 0, 0]


def test_readings_and_deviations_give_the_scatter():
    readings = np.double([row[3:] for row in cells("replicate-columns.csv")[1:]])
    assert_allclose(load("replicate-columns.csv").deviations, readings.std(axis=1, ddof=1))
    assert load("std-dev-column.csv").deviations[:3].tolist() == [0.4, 0.3, 0.2]


def test_a_result_with_gaps_keeps_the_rows_of_the_others(save):
    header, *rows = cells("two-results.csv")
    rows = [row if at % 2 else [*row[:-1], ""] for at, row in enumerate(rows)]
    dataset = load_dataset([save(table_file("a.csv", header, rows))])
    assert {it.target.name: len(it.y) for it in dataset.results} == {"Strength": 16, "Modulus": 8}
    assert len(dataset.inputs) == 2


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (lambda value: f"{value} ± 0.4", 16),
        (lambda value: "#WERT!" if value == "8.1" else value, 15),
        (lambda value: "#¡DIV/0!" if value == "8.1" else value, 15),
    ],
)
def test_results_are_read_as_people_type_them(save, written, values):
    header, *rows = (row[:-1] for row in cells("two-results.csv"))
    typed = [[*row[:-1], written(row[-1])] for row in rows]
    dataset = load_dataset([save(table_file("a.csv", header, typed))])
    assert dataset.y.tolist() == [float(row[-1]) for row in rows][-values:]


def test_a_workbooks_durations_are_numbers_and_its_hidden_columns_are_left_out(save):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["Filler (%)", "Old guess", "Cure time (min)", "Strength (MPa)"])
    for k in range(12):
        sheet.append([10 * (k % 4), k * k, timedelta(minutes=30 * (1 + k // 4)), 5.3 + 1.07 * k])
    sheet.column_dimensions["B"].hidden = True
    book.save(content := io.BytesIO())
    dataset = load_dataset([save(content.getvalue(), "a.xlsx")])
    assert dataset.X[::4].tolist() == [[0, 30], [0, 60], [0, 90]]
    assert dataset.columns_left_out[0].reason == "hidden in the workbook"


def test_min_and_max_go_with_an_unknown_label_at_the_foot(save):
    header, *rows, _ = cells("target-row.csv")
    foot = [["Min", 10, 150, 8.1], ["Max", 40, 180, 20.2], ["Zzz", 12, 12, 3.9]]
    assert len(load_dataset([save(table_file("a.csv", header, rows + foot))]).y) == 16


def test_a_recipe_named_like_a_summary_gets_its_prediction(save):
    path = save("Recipe,Fine,Density,PU\nA,35,750,600\nMax,100,900,450\nAverage,35,750,600")
    result = invoke("predict", "rubber-pu", path, "--json")
    assert [round(it["predicted"], 1) for it in json.loads(result.stdout)] == [15.9, 21.4, 15.9]


def test_each_table_keeps_its_own_decimal_mark():
    paths = [FAULTS / "decimal-comma.csv", FAULTS / "decimal-comma-sheet.csv"]
    dataset = load_dataset(paths, options=ReadOptions(decimal=","))
    assert dataset.X[[0, 20], 0].tolist() == [1.124, 1.055]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_a_sheet_adds_its_rows_to_recipes_and_results_that_are_joined(order):
    names = ["joined-recipes.csv", "joined-results.csv", "joined-sheet.csv"]
    before, after = load(*names[:2]), load(*(names[at] for at in order))
    assert (after.inputs, after.target) == (before.inputs, before.target)
    assert sorted(after.y) == sorted([*before.y, 37.32, 20, 34.79, 17.49, 31.67])


def test_a_corrected_copy_is_not_stacked_on_its_original(save):
    corrected = save(SAMPLE.read_text("utf-8").replace("12.1", "12.7"), "corrected.csv")
    with pytest.raises(TableError, match=r"corrected copy.*'12\.1'.*'12\.7'"):
        load_dataset([SAMPLE, corrected])


def test_inspect_prints_the_description_and_loads_nothing_slow():
    code = (
        "import sys; from hushfit.cli import main\n"
        "main(['inspect', sys.argv[1], '--json'], standalone_mode=False)\n"
        "assert not {'sklearn', 'scipy', 'numba', 'matplotlib'} & sys.modules.keys()"
    )
    words = [sys.executable, "-c", code, FAULTS / "two-results.csv"]
    record = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
    assert (record["inputs"], list(record["results"])) == (GRID, ["Modulus (MPa)", *STRENGTH])
