"""Work can be found again, and a page says when it is out of date."""

import time

import pytest

from hushfit._core.files import write_run
from hushfit.app.records import Choices, Fitted, Job
from hushfit.app.workspace import Workspace
from hushfit.model import to_json


@pytest.fixture
def project(client, folder, panels):
    url = client.post("/projects", files={"files": ("shelved.csv", panels)}).url
    return Workspace(folder).project(url.path.split("/")[2])


def test_a_project_is_dated_renamed_removed_and_put_back(client, project):
    def listed(do, name, wish=""):
        return client.post("/shelves/projects", data={"do": do, "name": name, "wish": wish}).text

    tables = project.choices().tables
    page = listed("rename", project.name, "../Spring trial")
    assert 'href="/projects/Spring-trial"' in page
    assert time.strftime("%Y-%m-%d") in page
    assert 'href="/projects/Spring-trial"' not in listed("remove", "Spring-trial")
    assert 'href="/projects/Spring-trial"' in listed("restore", "Spring-trial")
    assert Choices.read(project.folder.with_name("Spring-trial")).tables == tables


def test_a_rating_is_removed_and_put_back(client):
    name = client.post("/spectra", data={"sample": "yes"}).url.path.split("/")[2]
    for do, status in (("remove", 404), ("restore", 200)):
        client.post("/shelves/spectra", data={"do": do, "name": name})
        assert client.get(f"/spectra/{name}").status_code == status


def test_the_list_shows_a_crashed_fit_and_a_damaged_project_as_such(client, project):
    Job(kind="fit", choices=project.choices(), started=0).write(project.folder)
    assert "The last fit failed" in client.get("/projects").text
    (project.folder / "job.json").write_text("{", "utf-8")
    assert "Damaged" in client.get("/projects").text
    (project.folder / "job.json").unlink()


def test_an_earlier_runs_files_are_offered_under_the_projects_name(client, project, mortar):
    study = {"report.html": "<p>study</p>", "tables.xlsx": "tables", "model.json": "earlier"}
    write_run(project.folder, study)
    write_run(project.folder, {"report.html": "<p>fit</p>", "model.json": to_json(mortar)})
    assert "files/tables.xlsx?run=1" in client.get(f"{project.url}/downloads").text
    assert client.get(f"{project.url}/report/shown?run=1").text == "<p>study</p>"
    tables = client.get(f"{project.url}/files/tables.xlsx?run=1")
    assert tables.text == "tables"
    assert tables.headers["content-disposition"].endswith(f"{project.name}-1-tables.xlsx")
    assert client.get(f"{project.url}/files/model.json?run=..").status_code == 404


def test_pages_say_when_the_model_is_older_than_the_data(client, project, mortar):
    mortar.save(project.folder / "model.json")
    Fitted(choices=project.choices()).write(project.folder)
    for exclude, is_outdated in (("", False), ("S03", True), ("", False)):
        client.post(f"{project.url}/data", data={"exclude": exclude})
        assert ("have changed since" in client.get(project.url).text) == is_outdated


def test_the_waiting_file_is_predicted_and_not_cells_that_were_pasted_before(client, mortar):
    cells, file = "Sand\tWater\tBinder\n2\t1\tlime", "Sand,Water,Binder\n7.25,1,lime"
    data = {"cells": cells, "level": "many"}
    page = client.post("/projects/mortar/predict", data=data, files={"files": ("a.csv", file)}).text
    assert "Unless you choose another" in page
    assert cells not in page


def test_a_fault_in_the_studys_settings_is_put_in_plain_words(client, project, faults):
    data = {"run": "study", "study-settings": "[forest]\ntrees = 0"}
    message = faults(client.post(f"{project.url}/data", data=data))["study-settings"]
    assert message.startswith("study.toml, setting 'forest.trees': give at least 1.")
