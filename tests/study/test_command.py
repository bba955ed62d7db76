import hashlib
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from openpyxl import load_workbook
from PIL import Image

import hushfit
from hushfit._core.columns import Column
from hushfit.report.chart import Chart
from hushfit.report.study import study_files, study_record, write_study
from hushfit.study import run_study
from hushfit.study.settings import SmoteSettings
from tests.commands import invoke

HOSTILE = "=1+1 <b>$x_$"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, simulated, quick):
    folder = tmp_path_factory.mktemp("study")
    rows = np.c_[simulated.X, simulated.y].round(2).tolist()
    lines = [",".join(map(str, [f"S{k + 1:02}", *row])) for k, row in enumerate(rows)]
    header = f"Specimen,{HOSTILE},Density (kg/m³),Glue (g),Rw (dB)"
    (folder / "panels.csv").write_text("\n".join([header, *lines]), encoding="utf-8")
    (folder / "quick.toml").write_text(quick.to_toml(), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def run(folder):
    def run(*options):
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            usual = ["study", "panels.csv", "--settings", "quick.toml", "--jobs", "1"]
            return invoke(*usual, *options)

    return run


@pytest.fixture(scope="module")
def record(run):
    return json.loads(run("--json").stdout)


@pytest.fixture(scope="module")
def out(folder, record):
    return folder / "hushfit-panels-study"


@pytest.fixture
def undrawn(monkeypatch):
    """Drawing takes most of a small study's time."""
    monkeypatch.setattr(Chart, "_render", lambda self, **options: b"<svg></svg>")


def test_json_holds_every_table_and_the_audit(record):
    assert list(record["tables"]) == [str(number) for number in range(1, 14)]
    assert all(record["tables"].values())
    assert {"quadratic", "forest", "boosting", "multigene", "formula"} <= record["held_out"].keys()
    assert sum(record["shapley"].values()) == pytest.approx(1)


def test_every_figure_is_an_svg_and_a_300_dpi_png(out):
    stems = sorted(path.stem for path in (out / "figures").glob("*.svg"))
    assert [stem.split("-")[1] for stem in stems] == [*(f"{k:02}" for k in range(8, 20)), "audit"]
    for stem in stems:
        with Image.open(out / "figures" / f"{stem}.png") as image:
            assert image.info["dpi"] == pytest.approx((300, 300), abs=0.1)


def test_the_report_is_one_offline_page_that_says_how_to_repeat_it(out, folder, record):
    page = (out / "report.html").read_text(encoding="utf-8")
    for label in [*(f"Table {k}." for k in range(1, 14)), *(f"Figure {k}." for k in range(8, 20))]:
        assert label in page
    assert hashlib.sha256((folder / "panels.csv").read_bytes()).hexdigest() in page
    assert record["quote"] in page
    assert "2 runs of 12 generations" in page
    assert not re.search(r'(src|href)="(?!#|data:)', page)
    assert HOSTILE not in page


def test_the_workbook_holds_whole_numbers_and_text_as_text(out, record):
    workbook = load_workbook(out / "tables.xlsx")
    assert {f"Figure {k}" for k in range(8, 20)} <= set(workbook.sheetnames)
    assert workbook["Table 12"]["C4"].value == pytest.approx(record["tables"]["12"][0]["RMSE (dB)"])
    assert (workbook["Rows"]["C3"].value, workbook["Rows"]["C3"].data_type) == (HOSTILE, "s")


def test_the_saved_model_gives_table_12s_score(out, record):
    rows = load_workbook(out / "tables.xlsx")["Rows"].values
    test = np.array([row[2:] for row in rows if row[1] == "Test"])
    errors = hushfit.load(out).predict(test[:, :-1]) - test[:, -1]
    assert np.sqrt(np.mean(errors**2)) == pytest.approx(record["tables"]["12"][-1]["RMSE (dB)"])


def test_the_audit_replaces_its_own_first_files_but_keeps_another_model(
    study, audited, tmp_path, undrawn
):
    assert write_study(study, tmp_path) is write_study(audited, tmp_path) is None
    assert "Table A1." in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert write_study(study, tmp_path).exists()
    write_study(audited, tmp_path)
    assert not (tmp_path / "earlier").exists()
    (tmp_path / "model.json").write_text("another", encoding="utf-8")
    assert (write_study(audited, tmp_path) / "model.json").read_text(encoding="utf-8") == "another"


def test_test_rows_and_pick_repeat_an_analysis(run, undrawn):
    options = ("--no-audit", "--out", "fixed", "--test-rows", "s03,row 6", "--test-rows", "28")
    first = json.loads(run(*options, "--json").stdout)
    assert first["test_rows"] == ["S03", "S05", "S27"]
    assert "held_out" not in first
    again = run(*options, "--pick", str(first["id"]))
    assert f"Equation {first['id']}," in again.stdout
    assert "Do not quote" in again.stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [(("--test-rows", "S01,S99"), "no specimen 'S99'"), (("--pick", "999"), "ID 999")],
)
def test_bad_choices_end_in_one_message_and_write_nothing(run, folder, options, message):
    result = run(*options, "--out", "refused")
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert not (folder / "refused").exists()


def test_results_do_not_depend_on_the_worker_count(study, quick):
    parallel = run_study(study.dataset, quick, n_jobs=2)
    assert json.dumps(study_record(parallel)) == json.dumps(study_record(study))


@pytest.mark.filterwarnings("error")
def test_eight_rows_of_one_signed_input_give_a_whole_study(make_dataset, quick):
    study = run_study(make_dataset(range(-3, 5), [-4, -1, 0, 0.5, 2, 2, 5, 9]), quick).audited()
    files = study_files(study)
    assert "log-log" not in study.audit.held_out
    assert "takes the logarithm" in files["report.html"]
    assert study.model.answer(study.dataset.X).supported.all()


@pytest.mark.filterwarnings("error")
def test_a_category_and_a_rarely_changed_input_give_a_whole_study(make_dataset, quick, undrawn):
    rows = np.arange(18)
    inputs = (Column("Dose"), Column("Binder", ("lime", "PU", "<b>")), Column("Cured"))
    X = np.c_[rows + 1, rows % 3, rows == 4]
    study = run_study(
        make_dataset(X, rows + 9 * (rows % 3 == 1) + 1, inputs), quick, test_rows=[3, 4, 11]
    )
    assert "[Binder = PU]" in str(study.multigene.final.formula)
    assert study.model.answer(X).supported.all()
    assert "[Binder = lime]" in study_files(study)["report.html"]


def test_a_table_too_large_for_smote_is_reported_and_audited_without_it(study, quick, undrawn):
    settings = quick.model_copy(update={"smote": SmoteSettings(max_rows=10)})
    audited = run_study(study.dataset, settings).audited()
    page = study_files(audited)["report.html"]
    assert (len(audited.audit.held_out), audited.audit.without_smote) == (13, {})
    assert "SMOTE added no rows" in page
    assert "Train vs. synthetic" not in page


def test_the_audit_draws_only_its_own_figure(study, monkeypatch):
    drawn = []
    monkeypatch.setattr(Chart, "_render", lambda self, **_: drawn.append(self.name) or b"<svg/>")
    first, other = replace(study), replace(study)
    study_files(first)
    drawn.clear()
    assert len([name for name in study_files(first.audited()) if name.endswith(".png")]) == 13
    assert set(drawn) == {"figure-audit"}
    study_files(other)
    assert len(set(drawn)) == 13
