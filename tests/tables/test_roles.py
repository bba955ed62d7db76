import numpy as np
import pytest

from hushfit._core.columns import Column
from hushfit.errors import TableError
from hushfit.measurements.panels import load_dataset, make_dataset
from hushfit.tables import Roles, to_csv

INPUTS = ["Fines (%)", "Density (kg/m³)", "Shift (mm)"]
MEASURED = [3.1, 4.7, 2.2, 8.9, 5.5, 6.1, 7.3, 1.8, 9.4]


def labels(dataset):
    return [column.label for column in dataset.inputs]


def reasons(left_out):
    return {item.what: item.reason for item in left_out}


@pytest.mark.parametrize(
    ("label", "cells", "reason"),
    [
        ("No.", range(1, 10), "running number"),
        ("Run order", [4, 2, 9, 1, 7, 3, 8, 5, 6], "running number"),
        ("", range(9), "running number"),
        ("Lab ID", range(1040, 1130, 10), "specimen names"),
        ("Cast", [f"{day}.3.2024" for day in range(1, 10)], "dates"),
        ("Date", range(45001, 45010), "dates"),
        ("Notes", ["ok", "ok", "redo"] * 3, "notes"),
        ("Area", [0.8] * 9, "constant"),
        ("Spare", [""] * 9, "empty"),
        ("Humidity", [40, 50, *[""] * 7], "empty in most rows"),
        ("Ctr", [-3, -4, -5] * 3, "acoustic rating"),
        ("C", [-1, -2, 0] * 3, "acoustic rating"),
        ("C50-3150", [-1, -2, 0] * 3, "acoustic rating"),
        ("STC", MEASURED, "acoustic rating"),
        ("Rw+Ctr (dB)", MEASURED, "acoustic rating"),
        ("500 Hz", MEASURED, "frequency band"),
        ("predicted", MEASURED, "earlier prediction"),
        ("Strength SD", MEASURED, "scatter"),
    ],
)
def test_a_column_that_is_no_input_is_left_out_with_its_reason(
    label, cells, reason, table, widened
):
    dataset = make_dataset(table(widened(label, cells)))
    assert labels(dataset) == INPUTS
    assert reason in dataset.columns_left_out[1].reason


@pytest.mark.parametrize(
    "label",
    [
        "time_of_day",
        "age_days",
        "run_indicator",
        "NR",
        "C",
        "R/W",
        "lower",
        "ID (mm)",
        "Test",
        "exp",
    ],
)
def test_an_input_is_not_mistaken_for_bookkeeping(label, table, widened):
    assert labels(make_dataset(table(widened(label, [7, 14, 28] * 3)))) == [label, *INPUTS]


def test_an_input_that_happens_to_count_up_is_kept_with_a_notice(table, widened):
    dataset = make_dataset(table(widened("Layers", range(1, 10))))
    assert labels(dataset) == ["Layers", *INPUTS]
    assert "'Layers' goes up by 1" in dataset.notices[0]


@pytest.mark.parametrize(("slope", "inputs"), [(0, ["b", "c"]), (3, ["a", "b", "c"])])
def test_running_numbers_are_an_input_only_if_the_result_needs_them(slope, inputs, save):
    rng = np.random.default_rng(0)
    a, (b, c) = np.arange(1, 25), rng.choice([10, 20, 30], size=(2, 24))
    y = (slope * a + 0.3 * b + 0.2 * c + rng.normal(size=24)).round(2)
    path = save(to_csv(list("abcy"), np.column_stack([a, b, c, y])))
    assert labels(load_dataset([path])) == inputs


def test_the_target_is_rw_or_else_the_last_numbers(table, widened):
    text = widened("Cost", MEASURED, position=5)
    assert make_dataset(table(text)).target == Column("Rw (dB)")
    assert make_dataset(table(text.replace("Rw", "Loss"))).target == Column("Cost")


def test_one_result_does_not_explain_another(table, widened):
    read = table(widened("Cost", MEASURED, position=5))
    assert labels(make_dataset(read)) == labels(make_dataset(read, Roles(target="cost"))) == INPUTS
    assert labels(make_dataset(read, Roles(inputs=("cost,fines",)))) == ["Fines (%)", "Cost"]


def test_a_setting_after_the_target_is_still_an_input(table, widened):
    dataset = make_dataset(table(widened("Thickness", [10, 15, 20] * 3, position=5)))
    assert labels(dataset) == [*INPUTS, "Thickness"]


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["PU", "Latex", "pu"], ("Latex", "PU")),
        (["Na", "K", "Na"], ("K", "Na")),
        ("-+-", ("+", "-")),
    ],
)
def test_recurring_text_is_a_category(cells, levels, table, widened):
    dataset = make_dataset(table(widened("Binder", list(cells) * 3)))
    assert dataset.inputs[0].levels == levels
    assert dataset.X[:, 0].tolist() == [1, 0, 1] * 3


def test_the_names_of_replicated_mixes_are_not_a_category(table):
    rows = [[f"M{mix}", 10 * mix, mix + noise] for mix in range(5) for noise in (0.1, 0.3)]
    assert labels(make_dataset(table(to_csv(["Mix", "Rubber", "y"], rows)))) == ["Rubber"]


def test_a_misspelt_level_is_refused(table, widened):
    with pytest.raises(TableError, match=r"row 10, column 'Binder': 'Ltaex'.*Is it 'latex'"):
        make_dataset(table(widened("Binder", ["PU", "Latex"] * 4 + ["Ltaex"])))


def test_one_typo_in_numbers_is_refused(table, panels):
    with pytest.raises(TableError, match=r"row 7, column 'Density \(kg/m³\)': '125O'"):
        make_dataset(table(panels.replace("1250", "125O")))


def test_units_in_every_cell_do_not_make_a_category(table, widened):
    dataset = make_dataset(table(widened("Thickness", ["10 mm", "15 mm", "20 mm"] * 3)))
    assert dataset.inputs[0] == Column("Thickness (mm)")
    assert dataset.X[:, 0].tolist() == [10, 15, 20] * 3


def test_a_row_with_a_gap_is_left_out_and_listed(table, panels):
    dataset = make_dataset(table(panels.replace("1250", "n/a")))
    assert reasons(dataset.rows_left_out) == {"S6": "no value for Density (kg/m³)"}
    assert 21.3 not in dataset.y


@pytest.mark.parametrize("name", ["s3", "row 4"])
def test_an_excluded_specimen_is_not_read_at_all(name, table, panels):
    dataset = make_dataset(table(panels.replace("19.4", "broke")), Roles(exclude=(name,)))
    assert reasons(dataset.rows_left_out) == {"S3": "excluded, as asked"}


def test_groups_are_numbered_and_are_not_an_input(table, widened):
    dataset = make_dataset(table(widened("Pour", "bbaaabccc")), Roles(group="pour"))
    assert dataset.groups.tolist() == [0, 0, 1, 1, 1, 0, 2, 2, 2]
    assert labels(dataset) == INPUTS


def test_a_label_with_a_comma_can_be_listed(table, panels):
    read = table(panels.replace("Shift (mm)", '"Shift, mm"'))
    assert labels(make_dataset(read, Roles(ignore=("shift, mm,fines",)))) == ["Density (kg/m³)"]


def test_any_header_is_a_name(table):
    header = ["N", "exp", "lambda", "x2", "x1", "glue dose", "glue_dose", "fines %", "=1+1", "y"]
    values = np.random.default_rng(0).uniform(size=(9, 10))
    dataset = make_dataset(table(to_csv(header, values)))
    assert labels(dataset) == header[:-1]
    assert dataset.X.tolist() == values[:, :-1].tolist()


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        (Roles(target="Densty"), "Did you mean 'Density"),
        (Roles(target="Specimen"), "'S1' is not a number"),
        (Roles(target="rw", inputs=("rw",)), "two roles"),
        (Roles(exclude=("S10",)), "no specimen 'S10'"),
        (Roles(exclude=("S1,S2",)), ": 7, and a fit needs at least 8"),
        (Roles(ignore=("fines,density", "shift")), "no input"),
    ],
)
def test_impossible_roles_are_refused(roles, message, table, panels):
    with pytest.raises(TableError, match=message):
        make_dataset(table(panels), roles)


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        ("a,y", [[i, 12] for i in range(20)], "'y' seems to be the result, but it is constant"),
        ("a,y", [[i % 7, i % 7] for i in range(20)], "rows of 'y': 7"),
        ("a,a,y", [[i, -i, i] for i in range(9)], "several columns named 'a'"),
        ("a,b,", [[i, -i, i / 7] for i in range(9)], "column C has values but no header"),
        ("a,b,y", [[i, -i, i if i < 5 else None] for i in range(20)], "it has 5 values"),
        (",".join(f"x{i}" for i in range(52)), np.eye(52) + 0.5, "limit of 50"),
    ],
)
def test_a_table_that_cannot_be_fitted_is_refused(header, rows, message, table):
    with pytest.raises(TableError, match=message):
        make_dataset(table(to_csv(header.split(","), rows)))


def test_more_than_100_000_rows_are_refused(table, panels):
    with pytest.raises(TableError, match="limit of 100,000 rows"):
        make_dataset(table(panels).take(np.zeros(100_001, dtype=int)))
