"""An error carries its place and parameter as data, and each front end gives them its own names."""

import pickle
import re
from pathlib import Path

import pytest

import hushfit
from hushfit.app.naming import as_label
from hushfit.cli.naming import as_option
from hushfit.errors import ExpressionError, Place, TableError
from hushfit.measurements.panels import load_dataset


def test_each_front_end_words_one_error_in_its_own_way(tmp_path):
    text = (Path(__file__).parents[1] / "tables" / "faults" / "slip-input.csv").read_text("utf-8")
    (path := tmp_path / "lab.csv").write_text(text.replace("Density", "Rho --target"), "utf-8")
    with pytest.raises(TableError) as caught:
        load_dataset([path])
    error, label = caught.value, "Rho --target (kg/m³)"
    assert (error.place, error.parameters) == (Place("lab.csv", 9, label), ("confirm",))
    assert str(error).endswith(f"give “confirm: {label}”.")
    assert error.worded(as_option).endswith(f'give --confirm "{label}".')
    assert error.worded(as_label).endswith(f"give “Confirmed columns: {label}”.")


def test_errors_come_back_whole_from_a_cluster():
    for error in (TableError(Place("a.csv", 2, "x"), ": bad"), ExpressionError("a+", 2, "more")):
        assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_only_the_command_line_names_an_option():
    package = Path(hushfit.__file__).parent
    library = {*package.rglob("*.py"), *package.rglob("*.html")} - {*(package / "cli").rglob("*")}
    option = re.compile(r"[\s>\"'`]--[a-z]+[a-z-]*(?![:\w-])")
    assert [it.name for it in library if option.search(it.read_text("utf-8"))] == []
