import html
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import hushfit
from hushfit._core.columns import Column
from hushfit.export import FORMATS, export
from hushfit.model.model import Shorter
from hushfit.tables.description import ResultColumn


def recipe(response):
    return dict(re.findall(r'<dt>([^<]*)</dt><dd class="value">([^<]*)', response.text))


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("fine=35&density=750&pu=600", "<b>15.9</b> dB"),
        ("fine=100&density=900&pu=450", "<b>21.4</b> dB"),
        ("fine=0&density=584&pu=296", "below the working range"),
        ("density=1e400", "is not a number"),
        ("densty=900", "Did you mean"),
        ("map-across=7&map-up=x", "Map of Rw"),
    ],
)
def test_the_calculator_answers_a_plain_address(client, query, shown):
    assert shown in client.get(f"/?{query}").text


def test_names_and_levels_stay_text_on_every_page(client, saved_model):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.uniform(1, 9, (20, 2)), np.arange(20) % 2])
    inputs = ["<script>a", '"><script>b', Column("Kind", ("<script>c", "plain"))]
    saved_model("marked up", inputs, X, X.sum(axis=1) + rng.normal(0, 0.1, 20))
    for tab in ["", "/design?at-least=9", "/next?count=2"]:
        text = client.get(f"/projects/marked up{tab}").text
        assert "&lt;script&gt;a" in text
        assert "<script>" not in text


def test_unreadable_cells_leave_no_project_and_stay_in_their_field(client, faults, folder):
    before = set(folder.glob("*"))
    response = client.post("/projects", data={"cells": "a\tb\n1\t2", "encoding": "klingon"})
    assert list(faults(response)) == ["encoding"]
    assert "a\tb\n1\t2</textarea>" in response.text
    assert set(folder.glob("*")) == before


def test_a_typo_in_a_table_is_located_and_starts_no_run(client, faults, folder, panels):
    table = {"files": ("typo.csv", panels.replace(b"16.2", b"16..2"))}
    assert "row 3, column 'Rw (dB)'" in faults(client.post("/projects", files=table))["table"]
    assert "run" in faults(client.post("/projects/typo/data", data={"run": "fit"}))
    assert not (folder / "typo/job.json").exists()


@pytest.mark.parametrize(
    ("query", "field", "message"),
    [
        ({"level": "0.9"}, "at-least", "what the result must reach"),
        ({"at-least": "9", "at-most": "5"}, "at-most", "Leave room"),
        ({"at-least": "9", "from-1": "1.5", "to-1": "0.5"}, "limits-1", "the lower one first"),
        ({"at-least": "9", "only-0": "2,5"}, "limits-0", "Write 2.5, or else 2; 5."),
        ({"at-least": "9", "goal": "prices"}, "goal", "price of at least one"),
        ({"at-least": "9", "goal": "cost", "cost": "sand*gold"}, "cost", "no column 'gold'"),
        ({"at-least": "9", "mixture": "sand+water=900"}, "mixture", "No recipe keeps"),
        ({"at-least": "9", "level": "0.999"}, "level", "Lower “Certainty”"),
    ],
)
def test_a_fault_in_a_design_goes_beside_its_field(client, faults, mortar, query, field, message):
    found = faults(client.get("/projects/mortar/design", params=query))
    assert list(found) == [field]
    assert message in found[field]


def test_a_design_takes_prices_a_level_and_another_models_target(client, mortar):
    query = {"at-least": "15", "goal": "prices", "price-0": "3", "level-2": "cement"}
    response = client.get("/projects/mortar/design", params=query | {"rubber-pu:at-least": "30"})
    found = recipe(response)
    assert "Strength (MPa) of at least 15 and Rw (dB) of at least 30" in response.text
    assert found["Binder"] == "cement"
    assert float(found["Cost"]) == pytest.approx(3 * float(found["Sand (kg)"]))


def test_a_target_out_of_reach_is_said_to_be(client):
    assert "out of reach" in client.get("/projects/rubber-pu/design?at-least=50").text


@pytest.mark.parametrize("to", FORMATS)
def test_every_export_is_offered(client, mortar, to):
    url = f"/projects/mortar/export/{to}"
    code = {"python": "mortar_formula.py", "matlab": "mortar_formula.m"}
    name = code.get(to, "mortar-formula" + Path(export(mortar, to)[0]).suffix)
    assert url in client.get("/projects/mortar/downloads").text
    assert client.get(url).headers["content-disposition"].endswith(name)


def test_a_shorter_formula_opens_as_a_project_of_its_own(client, folder, mortar):
    line = replace(mortar.formula_, terms=mortar.formula_.terms[:1])
    kept = Shorter(formula=line, residuals=3 * mortar.interval.residuals, doubts=())
    replace(mortar, shorter=(kept,)).save(folder / "long" / "model.json")
    assert "Open formula 1 as a project" in client.get("/projects/long/downloads").text
    opened = client.post("/projects/long/shorter", data={"pick": "1"})
    assert "This is a shortened formula" in opened.text
    assert hushfit.load(folder / "long-short").formula_ == line


def test_a_project_remembers_its_specification_and_the_calculator_judges_by_it(
    client, folder, mortar
):
    renamed = replace(mortar.formula_, target=Column("Slump (cm)"))
    slump = replace(mortar, predictor=replace(mortar.predictor, formula=renamed))
    results = (*mortar.description.results, ResultColumn(column=slump.target))
    description = replace(mortar.description, results=results)
    both = replace(
        mortar, description=description, others=(replace(slump, description=description),)
    )
    both.save(folder / "two" / "model.json")
    query = {"at-least": "20", "result-1-at-most": "24", "goal": "prices", "price-0": "1"}
    query |= {"price-2-lime": "9"}
    elsewhere = {"Sec-Fetch-Site": "cross-site"}
    client.get("/projects/two/design", params=query, headers=elsewhere)
    assert "Chance of passing" not in client.get("/projects/two").text

    found = recipe(client.get("/projects/two/design", params=query))
    assert found["Binder"] == "cement"
    assert 'name="price-2-lime" value="9"' in client.get("/projects/two/next").text
    assert "Where every limit" in client.get("/projects/two/design/report", params=query).text
    for sand, chance in ((7, "over 99%"), (9, "under 1%")):
        text = client.get(f"/projects/two?sand={sand}&water=0.25&binder=cement").text
        assert re.search(rf"Slump.*Chance of passing</th><td[^>]*><b>{chance}", text, re.DOTALL)


def test_the_sheet_is_the_one_that_was_shown_even_after_a_refit(client, saved_model):
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 9, (20, 2)).round(1)
    saved_model("refitted", ["a", "b"], X, X.sum(axis=1) + rng.normal(0, 0.1, 20))
    shown = client.get("/projects/refitted/next?count=2&goal=most").text
    saved_model("refitted", ["a", "b"], X, X @ (1, -1) + rng.normal(0, 0.1, 20))
    link = html.unescape(re.search(r'href="(\?[^"]*sheet=csv)"', shown)[1])
    names = re.findall(r"B2-\w+-\d+", client.get(f"/projects/refitted/next{link}").text)
    assert names == re.findall(r"B2-\w+-\d+", shown) != []


def test_the_calculator_opens_at_the_level_of_the_design(client):
    designed = client.get("/projects/rubber-pu/design?at-least=30&level=0.8").text
    interval = re.search(r"80% interval: ([\d.]+ to [\d.]+)", designed)[1]
    link = html.unescape(re.search(r'href="([^"]*)">Open in the calculator', designed)[1])
    assert f"<b>{interval}</b>" in client.get(link).text
