"""A choice on the Data page is never lost, or changed in silence. All the rows are invented."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from hushfit.app.workspace import Workspace

HEADER = "Specimen,Thickness (mm),Density (kg/m³),Binder (%),Rw (dB),Strength (MPa)"
ROWS = [
    f"S{k},{10 + 5 * (k % 3)},{700 + 100 * (k % 4)},{5 + 5 * (k % 2)},"
    f"{18 + 1.7 * (k % 3) + 1.1 * (k % 4) + 0.13 * k:.1f},{2 + 0.83 * (k % 4) + 0.07 * k:.2f}"
    for k in range(24)
]
FAULTS = Path(__file__).parents[1] / "tables" / "faults"


def table(name, rows=ROWS[:16], header=HEADER):
    return {"files": (name, "\n".join([header, *rows]))}


@pytest.fixture
def project(client, folder, page):
    url = client.post("/projects", files=table("choices.csv")).url
    page.goto(url.path)
    return Workspace(folder).project(url.path.split("/")[2])


def dataset(project):
    return project.dataset(project.table(project.choices()), project.choices())


def box(page, name):
    return page.get_by_role("checkbox", name=name, exact=True)


def enter(page, label, text):
    page.get_by_label(label).fill(text)
    page.get_by_label(label).press("Tab")


def test_a_change_made_while_an_answer_is_on_its_way_is_kept(page, project):
    waiting = []
    page.route("**/data", lambda route: waiting.append(route), times=1)
    enter(page, "Specimens to leave out", "S3")
    box(page, "Binder (%)").uncheck()
    box(page, "Density (kg/m³)").uncheck()
    box(page, "Density (kg/m³)").check()
    waiting[0].continue_()
    expect(page.locator("th.input")).to_have_count(2)
    expect(box(page, "Binder (%)")).not_to_be_checked()
    assert [it.name for it in dataset(project).inputs] == ["Thickness", "Density"]
    assert "S3" not in dataset(project).specimens


def test_reading_differently_and_a_mistyped_specimen_clear_nothing(page, project):
    page.get_by_label("Result", exact=True).select_option("Strength (MPa)")
    box(page, "Binder (%)").uncheck()
    page.get_by_text("Options for the fit").click()
    box(page, "Density (kg/m³): Never falls").check()
    enter(page, "Specimens to leave out", "S33")
    expect(page.locator("#exclude-error")).to_contain_text("no specimen 'S33'")
    enter(page, "Specimens to leave out", "S3")
    page.get_by_text("Read it differently").click()
    page.get_by_label("Decimal mark").select_option(".")
    expect(page.locator("[name=changed]")).to_have_count(1)
    expect(box(page, "Density (kg/m³): Never falls")).to_be_checked()
    choices, data = project.choices(), dataset(project)
    assert (choices.reading.decimal, choices.fit.increasing) == (".", ("Density (kg/m³)",))
    assert [it.target.name for it in data.results] == ["Strength", "Rw"]
    assert data.X.shape == (15, 2)


def test_a_second_tab_changes_only_what_is_changed_there(page, project):
    other = page.context.new_page()
    other.goto(page.url)
    box(page, "Binder (%)").uncheck()
    expect(page.locator("th.input")).to_have_count(2)
    enter(other, "Specimens to leave out", "S3")
    expect(box(other, "Binder (%)")).not_to_be_checked()
    assert dataset(project).X.shape == (15, 2)


def test_a_double_click_removes_one_table_and_it_can_be_put_back(page, project, client):
    client.post(f"{project.url}/tables", files=table("later.csv", ROWS[16:]))
    page.reload()
    button = page.get_by_role("button", name="Remove choices.csv").bounding_box()
    for _ in range(2):
        page.mouse.click(button["x"] + 9, button["y"] + 9)
        expect(page.get_by_role("button", name="Put back choices.csv")).to_be_visible()
    assert project.choices().in_use == ("later.csv",)
    page.get_by_role("button", name="Put back choices.csv").click()
    expect(page.get_by_text("24 rows; 24 are used")).to_be_visible()


def test_a_table_is_replaced_and_a_row_left_out_stays_the_same_specimen(client, project):
    client.post(f"{project.url}/data", data={"exclude": "row 3"})
    corrected = table("corrected.csv", ROWS[:16][::-1])
    client.post(f"{project.url}/tables", files=corrected, data={"replace": "choices.csv"})
    assert project.choices().in_use == ("corrected.csv",)
    assert {f"S{k}" for k in range(16)} - set(dataset(project).specimens) == {"S1"}


def test_a_later_batch_is_read_as_the_first_one_was(client, project):
    before = dataset(project).described
    one_strength = [row.rpartition(",")[0] + f",{5 + 5 * (k % 2)}" for k, row in enumerate(ROWS)]
    client.post(f"{project.url}/tables", files=table("later.csv", one_strength[16:]))
    client.post(f"{project.url}/tables", data={"remove": "choices.csv"})
    assert dataset(project).described.labels == before.labels
    assert len(dataset(project).results) == 2


def test_a_question_stands_beside_the_field_that_answers_it(client, faults):
    page = client.post(
        "/projects", files={"files": ("s.csv", (FAULTS / "slip-input.csv").read_bytes())}
    )
    assert "6006" in faults(page)["confirm"]
    assert faults(client.post(page.url.path, data={"confirm": "density"})) == {}


def test_a_typed_law_is_checked_beside_its_field_and_then_fitted(page, project, finished):
    page.get_by_text("Your own formula").click()
    enter(page, "Derived inputs", "m=thickness*densty/1000")
    expect(page.locator("#derive-error")).to_contain_text("Did you mean 'Density'")
    enter(page, "Derived inputs", "m=thickness*density/1000")
    expect(page.locator("#derive-error")).to_be_empty()
    page.locator("#formula").fill("a*lg(m+b")
    page.locator("#formula").press("Tab")
    expect(page.locator("#formula-error")).to_contain_text("character 5")
    page.locator("#formula").fill("a*lg(m)+b")
    page.locator("#formula").press("Tab")
    expect(page.get_by_text("Constants to fit: a, b")).to_be_visible()
    enter(page, "Starting values", "a=20,5; b=1")
    page.get_by_role("button", name="Fit your formula").click()
    expect(finished().get_by_text("Constants of Rw = a*lg(m) + b")).to_be_visible()
    assert project.choices().fit.start == {"a": 20.5, "b": 1}
