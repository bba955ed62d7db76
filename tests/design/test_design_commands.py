import csv
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import hushfit
from hushfit.tables import to_csv


def test_predict_confirms_the_recipe_as_it_is_printed(run):
    words = ["design", "panels.json", "--at-least", "25", "--minimize", "thickness*density"]
    words += ["--fix", "fine=1.1250"]
    printed = run(*words).stdout.split("\n\n")[1].splitlines()
    assignments = ["=".join(line.strip().rsplit(maxsplit=1)) for line in printed]
    (answer,) = json.loads(run("predict", "panels.json", *assignments, "--json").stdout)
    found = json.loads(run(*words, "--json").stdout)
    assert answer["predicted"] > 25
    assert answer["results"]["Rw (dB)"].items() <= found.items()
    assert list(found["recipe"].values()) == [float(word.split("=")[1]) for word in assignments]


def test_a_missed_requirement_exits_with_one_and_is_named(run, strength):
    strength.save("strength.json")
    result = run("design", "panels.json", "--at-least", "10", "--require", "strength.json>=5 MPa")
    assert result.exit_code == 1
    assert "No supported recipe" in result.stdout
    assert "The limit on Strength stands in the way" in result.stdout


def test_the_curve_is_listed_and_drawn_with_names_as_text(run, fit, panels):
    X, y = panels.specimens.X[:, :1], panels.specimens.y
    fit(["<b>$x_$"], X, y, family="linear").save("odd.json")
    result = run("design", "odd.json", "--minimize", "<b>$x_$", "--curve", "--figure", "curve.svg")
    assert "Rw (dB), at least" in result.stdout
    assert "&lt;b&gt;$x_$" in Path("curve.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("design panels.json", "Say what the recipe must do"),
        ("design panels.json --at-least nan", "finite number"),
        ("design panels.json --at-least 5 --at-most 4", "Leave room"),
        ("design panels.json --minimize colour", "no column 'colour'"),
        ("design panels.json --minimize density*", "a name is missing"),
        ("design panels.json --minimize 3", "same for every recipe"),
        ("design panels.json --cost ln(-density)", "no finite value for any recipe"),
        ("design panels.json --cost rw", "cannot be part of a cost"),
        ("design panels.json --require colour>=1", "There is no result 'colour'"),
        ("design panels.json --require density<=900", "is an input, not a result"),
        ("design panels.json --at-least 25 --require rw<=20", "contradict each other"),
        ("suggest panels.json --require rw>=25 --require rw<=20", "contradict each other"),
        ("design panels.json --require 25<=rw>=20", "Put it in quotes"),
        ("suggest --range a=1..2 --cost a", "need a MODEL"),
        ("design panels.json --minimize rw*density", "cannot be part of a cost"),
        ("design panels.json --minimize density --maximize fine", "only one aim"),
        ("design panels.json --price density=cheap", "'cheap' is not a number"),
        ("design panels.json --at-least 9 --fix density=5000", "above the working range"),
        ("design panels.json --at-least 9 --range density=900..700", "lower one first"),
        ("design panels.json --at-least 9 --range density=900", "NAME=LOW..HIGH"),
        ("design panels.json --at-least 9 --fix fine=1 --levels fine=1,2", "limited twice"),
        ("design panels.json --at-least 9 --mixture fine+thickness=500", "No recipe keeps"),
        ("design panels.json --require panels.json", "Put it in quotes"),
        ("design panels.json --at-least 9 --curve", "needs a cost"),
        ("suggest rubber-pu", "holds no specimens"),
        ("suggest panels.json --maximize --minimize", "only one aim"),
        ("suggest panels.json --count 5000", "1 to 200"),
        ("suggest panels.json --out next.xls", "next.xlsx or .csv"),
        ("suggest panels.json --out panels.json", "may hold results"),
        ("suggest", "Give a model"),
        ("suggest --range a=1..", "both ends"),
        ("suggest --range a=1..2 --range a=3..4", "its own name"),
        ("suggest --levels a=1,2,x", "'x' is not a number"),
        ("suggest --range a=1..2 --maximize", "need a MODEL"),
    ],
)
def test_bad_requests_exit_with_two_and_say_why(run, words, message):
    result = run(*shlex.split(words))
    assert result.exit_code == 2
    assert message in result.stderr


def test_design_imports_nothing_slow():
    script = (
        "import sys; from hushfit.cli import main\n"
        "main(['design', 'rubber-pu', '--at-least', '30'], standalone_mode=False)\n"
        "assert not {'numba', 'sklearn', 'matplotlib', 'scipy.stats'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def fill_in(path):
    """Enter simulated results, as the laboratory would."""
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        assert row["Rw (dB)"] == ""
        row["Rw (dB)"] = float(row["Density (kg/m³)"]) ** 0.5 + (row["Binder"] == "PU")
    Path(path).write_text(to_csv(list(rows[0]), map(dict.values, rows)), encoding="utf-8")
    return [row["Specimen"] for row in rows]


def test_the_sheets_pass_back_to_fit_with_fresh_names(run):
    plan = ["--range", "Density (kg/m³)=600..1100", "--levels", "Binder=PU,latex"]
    run("suggest", *plan, "--target", "Rw (dB)", "--out", "first.csv")
    names = fill_in("first.csv")
    run("fit", "first.csv", "--model", "quadratic", "--out", "run")
    run("suggest", "run", "--maximize", "--count", "3", "--out", "second.csv")
    names += fill_in("second.csv")
    run("fit", "first.csv", "second.csv", "--model", "quadratic", "--out", "run")
    model = hushfit.load("run")
    assert [column.label for column in model.inputs] == ["Density (kg/m³)", "Binder"]
    assert model.target.label == "Rw (dB)"
    assert list(model.specimens.names) == names
    assert len(set(names)) == 15
    assert json.loads(run("suggest", "run", "--json").stdout)[0]["specimen"].startswith("B3-")


def test_a_sheet_that_may_hold_results_is_never_replaced(run):
    Path("next.csv").write_text("results", encoding="utf-8")
    assert run("suggest", "panels.json", "--out", "next.csv").exit_code == 2
    assert Path("next.csv").read_text(encoding="utf-8") == "results"


def test_suggestions_repeat_and_carry_the_numbers_of_predict(run):
    first, second = (run("suggest", "panels.json", "--count", "2", "--json").stdout for _ in "ab")
    assert first == second
    for item in json.loads(first):
        words = [f"{label}={value}" for label, value in item["recipe"].items()]
        (answer,) = json.loads(run("predict", "panels.json", *words, "--json").stdout)
        del answer["results"]
        assert answer == pytest.approx({key: item[key] for key in answer})
