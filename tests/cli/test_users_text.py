"""Names that look like formulas, markup or escape codes stay text in everything written."""

import csv
import io
import json
import os
import subprocess
import sys
from importlib.resources import files
from xml.etree import ElementTree

import pytest
from openpyxl import load_workbook

from tests.commands import invoke

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
HOSTILE = "=1+1 <xss>$x_$ */ \"q' \x1b[2J\nσ {0} %s"
QUICK = """
split = {repeats = 1}
forest = {trees = 2, min_leaf = [2]}
boosting = {rates = [0.5], max_splits = [2], trees = [3]}
multigene = {genes = [3], depths = [2], population = 30, generations = 8, runs = 1}
"""


def _sample(name):
    text = (files("hushfit") / "samples" / f"{name}_simulated.csv").read_text(encoding="utf-8")
    return list(csv.reader(io.StringIO(text)))


def _save(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    header, *rows = _sample("recipes_with_spectra")
    header[3:5] = f"{HOSTILE} ({HOSTILE})", f"@{HOSTILE} kind"
    for number, row in enumerate(rows):
        row[0], row[4] = f"{HOSTILE} {number}", f"+{HOSTILE} {number % 2}"
    _save(folder / "bands_simulated.csv", [header, *rows])
    _save(folder / "two.csv", [header, *rows[:2]])
    header[20] = f"-{HOSTILE} y ({HOSTILE})"
    _save(folder / "plain_simulated.csv", [[*row[:5], row[20]] for row in (header, *rows)])
    header, *rows = _sample("room_levels")
    noted = ([HOSTILE, *row[1:], ("", HOSTILE)[number % 2]] for number, row in enumerate(rows))
    _save(folder / "levels.csv", [[*header, "Notes"], *noted])
    (folder / "quick.toml").write_text(QUICK, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def run(folder):
    def run(line):
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            return invoke(*line.split(), color=True)

    return run


@pytest.fixture(scope="module")
def results(run):
    lines = {
        "study": "study plain_simulated.csv --settings quick.toml --no-audit --out study",
        "fit": "fit plain_simulated.csv --model linear --out fit",
        "spectrum": "fit bands_simulated.csv --model linear --spectrum --out curves",
        "design": "design fit --at-least 20 --minimize thickness --curve --figure curve.svg",
        "suggest": "suggest fit --count 2",
        "predict": "predict curves two.csv",
        "rate": "rate two.csv --out sheets",
        "reduce": "reduce levels.csv --area 0.8 --volume 56.5",
    }
    return {name: run(line) for name, line in lines.items()}


def test_no_escape_code_reaches_the_terminal(results, run):
    for name, result in results.items():
        assert result.exit_code == 0, result.stderr
        assert "\x1b" not in result.stderr, name
    for name in ("study", "fit", "spectrum", "design"):
        assert "\x1b" not in results[name].stdout, name
    refused = run("predict fit thickness=10")
    assert (refused.exit_code, "\x1b" in refused.stderr) == (2, False)


@pytest.mark.parametrize("name", ["suggest", "predict", "rate", "reduce"])
def test_no_cell_of_a_csv_would_run(results, name):
    cells = [cell for row in csv.reader(io.StringIO(results[name].stdout)) for cell in row]
    named = [cell for cell in cells if "<xss>" in cell]
    assert named
    assert not [cell for cell in named if cell[0] in "=+-@"]


@pytest.mark.usefixtures("results")
def test_pages_and_figures_hold_the_names_as_text(folder):
    pages = list(folder.rglob("*.html"))
    assert len(pages) == 6
    for page in pages:
        text = page.read_text(encoding="utf-8")
        assert "<xss>" not in text, page
        assert "&lt;xss&gt;$x_$" in text, page
    figures = [ElementTree.parse(path) for path in folder.rglob("*.svg")]
    assert len(figures) == 13
    assert not any(node.tag.endswith("xss") for figure in figures for node in figure.iter())


@pytest.mark.usefixtures("results")
def test_no_cell_of_the_workbook_is_a_formula(folder):
    book = load_workbook(folder / "study" / "tables.xlsx")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert any(str(cell.value).startswith("=1+1") for cell in cells)
    assert "f" not in {cell.data_type for cell in cells}


@pytest.mark.usefixtures("results")
def test_a_study_of_a_simulated_table_says_so(folder):
    page = (folder / "study" / "report.html").read_text(encoding="utf-8")
    assert "Simulated data." in page
    assert "36 simulated specimens were divided" in page


@pytest.mark.usefixtures("results")
def test_a_designed_recipe_can_be_passed_back_to_predict(run, folder):
    design = json.loads(run("design fit --maximize thickness --fix density=900.125 --json").stdout)
    words = [f"{label}={value}" for label, value in design["recipe"].items()]
    result = invoke("predict", folder / "fit", "--json", *words)
    assert json.loads(result.stdout)[0]["predicted"] == pytest.approx(design["predicted"])


@pytest.mark.usefixtures("results")
@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_console_without_greek_letters_still_gets_its_answer(folder, encoding):
    arguments = ["design", "fit", "--maximize", "thickness"]
    done = subprocess.run(
        [sys.executable, "-m", "hushfit", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONIOENCODING": encoding},
        capture_output=True,
        check=True,
    )
    assert b"90% interval" in done.stdout
