import csv
import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from hushfit.estimators.regressions import RegressionFamily
from tests.commands import invoke

RECIPE = ["fine=35", "density=915", "pu=1340"]
HEADER = "Fine fraction (%),Density (kg/m³),PU adhesive (g/m²)"


def predict(*arguments):
    return invoke("predict", *arguments)


def rows_of(result):
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.fixture
def table(tmp_path):
    def write(*lines):
        path = tmp_path / "batch=1.csv"
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    """A folder with an exact model, and the table that it was fitted to."""
    folder = tmp_path_factory.mktemp("fitted")
    numbers = np.random.default_rng(0).integers(10, 99, (24, 3))
    frame = pd.DataFrame(numbers, columns=["glue dose", "glue_dose", "density (kg/m³)"])
    frame["Binder"] = ["A", "B"] * 12
    frame["y"] = numbers @ [1, 2, 3] + 10 * (frame["Binder"] == "B")
    RegressionFamily().fit(frame.iloc[:, :4], frame["y"]).save(folder / "model.json")
    return folder, frame


def test_one_recipe_is_answered_in_words():
    lines = predict("rubber-pu", *RECIPE).stdout.splitlines()
    assert lines[0] == "Rw = 33.5 dB (90% interval: 31.8 to 35.3)"
    assert "optimistic" in lines[1]


def test_a_withheld_recipe_is_an_answer_and_extrapolate_marks_its_number():
    beyond = ["rubber-pu", "fine=0", "density=1100", "pu=1340", "--json"]
    result = predict(*beyond)
    [withheld] = json.loads(result.stdout)
    assert result.exit_code == 0
    assert withheld.pop("results") == {"Rw (dB)": withheld}
    assert withheld.pop("note").startswith("No number")
    assert withheld == {"predicted": None, "lower": None, "upper": None}
    [marked] = json.loads(predict(*beyond, "--extrapolate").stdout)
    assert marked["predicted"] == pytest.approx(63.81)
    assert marked["note"].startswith("Extrapolated")


def test_a_higher_level_widens_the_interval():
    [narrow], [wide] = (
        json.loads(predict("rubber-pu", *RECIPE, "--json", "--level", level).stdout)
        for level in (0.5, 0.99)
    )
    assert wide["lower"] < narrow["lower"] < narrow["upper"] < wide["upper"]


def test_a_table_keeps_its_own_columns_and_every_row(table):
    path = table(f"Name,{HEADER},note", "=1+1,35,750,600,dry", "b,0,584,296,", "c,35,,600,wet")
    result = predict("rubber-pu", path)
    rows = rows_of(result)
    answer = ["predicted", "lower", "upper", "note"]
    assert list(rows[0]) == ["Name", *HEADER.split(","), "given note", *answer]
    assert [row["Name"] for row in rows] == ["'=1+1", "b", "c"]
    assert [row["predicted"][:5] for row in rows] == ["15.86", "", ""]
    assert "is empty" in rows[2]["note"]
    assert "lack support: 2 of 3" in result.stderr


def test_columns_are_found_by_name_in_any_order(fitted, table):
    folder, frame = fitted
    result = predict(folder, table(frame.iloc[:, [2, 4, 1, 3, 0]].to_csv(index=False)))
    assert_allclose([float(row["predicted"]) for row in rows_of(result)], frame["y"])
    assert "fitted to 24 of these rows" in result.stderr
    result = predict(folder, table(frame.drop(columns="glue_dose").to_csv(index=False)))
    assert result.exit_code == 2
    assert "no column 'glue_dose'" in result.stderr


def test_a_category_is_given_by_its_level(fitted):
    words = ["glue dose=50", "glue_dose=50", "density=50", "binder=B", "--json"]
    assert json.loads(predict(fitted[0], *words).stdout)[0]["predicted"] == pytest.approx(310)


def test_a_measured_batch_is_checked(table):
    # The model gives 5.11 here, so the errors are +1 and -3.
    lines = ["0,585,296,4.11", "0,585,296,8.11", "0,585,296,broke", "0,1100,1340,36"]
    report = predict("rubber-pu", table(f"{HEADER},Rw (dB)", *lines)).stderr
    assert "RMSE 2.24 dB, MAE 2 dB. Bias (predicted - measured): -1 dB" in report
    assert "1 of 2 (50%)" in report
    assert "got no number: 1." in report


def test_a_large_error_is_written_out(table):
    report = predict("rubber-pu", table(f"{HEADER},Rw (dB)", "0,585,296,1239")).stderr
    assert "RMSE 1230 dB, MAE 1230 dB. Bias (predicted - measured): -1230 dB" in report


def test_a_batch_with_every_row_withheld_reports_no_error_figure(table):
    report = predict("rubber-pu", table(f"{HEADER},Rw (dB)", "0,1100,1340,36")).stderr
    assert "got no number: 1." in report
    assert "RMSE" not in report


def test_out_writes_the_same_csv_but_never_over_an_input(table, tmp_path):
    path = table(HEADER, "35,750,600")
    assert predict("rubber-pu", path, "--out", tmp_path / "out.csv").stdout == ""
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == predict("rubber-pu", path).stdout
    assert predict("rubber-pu", path, "--out", path).exit_code == 2
    assert path.read_text(encoding="utf-8") == f"{HEADER}\n35,750,600"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rubber-pu", "fine=35"], "also needs 'Density (kg/m³)', 'PU adhesive (g/m²)'"),
        (["rubber-pu", "densty=900"], "Did you mean 'Density (kg/m³)'"),
        (["rubber-pu", "absent.csv"], "absent.csv"),
        (["rubber-pu", *RECIPE, "--level", "nan"], "between 0 and 1"),
        (["rubber-pu", *RECIPE, "--out", "answers.ods"], "answers.xlsx or .csv"),
        (["absent", *RECIPE], "Cannot read the model absent"),
        ([__file__, *RECIPE], "damaged or is not a model"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(arguments, message):
    result = predict(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_predicting_imports_no_heavy_library(fitted, table):
    script = (
        "import sys; from hushfit.cli import main; main(sys.argv[1:], standalone_mode=False);"
        "sys.exit(str({'numba', 'sklearn', 'scipy', 'matplotlib'} & set(sys.modules) or '') or 0)"
    )
    arguments = ["predict", fitted[0], table(fitted[1].to_csv(index=False))]
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)
    assert done.returncode == 0, done.stderr
    assert len(done.stdout.splitlines()) == 25
