"""Every result of a table is fitted, on the same folds, into one model and one report."""

import csv
import io
import json
import re

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

import hushfit
from hushfit.fitting import FitSettings, fit, summary
from hushfit.measurements.panels import load_dataset
from hushfit.report.fit import write_fit
from hushfit.tables import Roles, table_file
from tests.commands import invoke

RESULTS = ["Strength (MPa)", "Slump (cm)"]


def law(water, sand):
    return 60 - 0.2 * water + 0.01 * sand, 0.3 * water - 0.02 * sand - 20


def run(*words):
    result = invoke(*words)
    assert result.exit_code == 0, result.stderr
    return result


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Simulated. The dearer test was run on two specimens in three."""
    rng, path = np.random.default_rng(0), tmp_path_factory.mktemp("mixes") / "mixes.csv"
    rows = []
    for k, (water, sand) in enumerate(rng.integers((160, 700), (220, 900), (24, 2)).tolist()):
        strength, slump = (law(water, sand) + rng.normal(0, 0.2, 2)).round(2).tolist()
        rows.append([f"M{k}", 1 + k // 3, water, sand, slump if k % 3 else None, strength])
    header = ["Mix no.", "Batch", "Water (l)", "Sand (kg)", *RESULTS[::-1]]
    path.write_bytes(table_file(path, header, rows))
    return path


@pytest.fixture(scope="module")
def result(table):
    result = fit(load_dataset([table]), FitSettings(model="linear"))
    write_fit(result, table.parent)
    return result


def test_a_specimen_has_one_fold_for_all_its_results(result):
    (other,) = result.others
    folds = dict(zip(result.dataset.specimens, result.folds, strict=True))
    assert [folds[name] for name in other.dataset.specimens] == other.folds.tolist()
    assert len(other.folds) == 16


def test_the_summary_keeps_its_keys_for_the_main_result(result):
    record = summary(result)
    assert list(record["results"]) == RESULTS
    assert record.pop("results")[RESULTS[0]] == record


def test_the_first_target_named_is_the_main_one(table):
    dataset = load_dataset([table], Roles(target=("slump", "strength")))
    assert [it.target.label for it in dataset.results] == RESULTS[::-1]


def test_one_report_has_each_result_with_ids_of_its_own(result, table):
    page = (table.parent / "report.html").read_text("utf-8")
    ids = re.findall(r'<(?:section|figure|h1)[^>]* id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert {"summary", "summary-1"} <= set(ids)
    assert set(re.findall(r'(?:href="|url\()#([\w-]+)', page)) <= set(
        re.findall(r'id="([^"]+)', page)
    )


def test_predict_answers_and_checks_each_result(result, table):
    (record,) = json.loads(run("predict", table.parent, "water=190", "sand=800", "--json").stdout)
    assert_allclose([record["results"][it]["predicted"] for it in RESULTS], law(190, 800), atol=0.2)
    checked = run("predict", table.parent, table)
    assert "measured Strength: 24" in checked.stderr
    assert "measured Slump: 16" in checked.stderr
    (again := table.with_name("again.csv")).write_text(checked.stdout, "utf-8")
    assert load_dataset([again]).described.labels == result.dataset.described.labels


def test_any_result_can_be_exported(result, table):
    assert run("export", table.parent, "--target", "slump").stdout.startswith("Slump")
    assert hushfit.load(table.parent).result("slump").formula_ == result.others[0].formula


@pytest.mark.parametrize("name", ["next.csv", "next.xlsx"])
def test_a_filled_sheet_adds_its_rows_and_changes_nothing_else(result, table, name, tmp_path):
    run("suggest", table.parent, "--count", 3, "--out", sheet := tmp_path / name)
    if name.endswith("csv"):
        header, *rows = csv.reader(io.StringIO(sheet.read_text("utf-8-sig")))
    else:
        header, *rows = map(list, openpyxl.load_workbook(sheet).active.values)
    assert header[:6] == ["Mix no.", "Water (l)", "Sand (kg)", "Batch", *RESULTS]
    for row in rows:
        row[3:6] = 9, *law(float(row[1]), float(row[2]))
    sheet.write_bytes(table_file(sheet, header, rows))
    before, after = result.dataset, load_dataset([table, sheet])
    assert after.described.labels == before.described.labels
    for old, new in zip(before.results, after.results, strict=True):
        assert new.specimens == (*old.specimens, *(row[0] for row in rows))
        assert len(set(new.groups)) == 9


def test_two_sheets_before_a_refit_share_no_name(result, table):
    sheets = (run("suggest", table.parent, aim, "--json") for aim in ("--maximize", "--minimize"))
    names = [row["specimen"] for sheet in sheets for row in json.loads(sheet.stdout)]
    assert len(set(names)) == 10
