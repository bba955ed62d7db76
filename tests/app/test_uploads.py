"""Files as people save them give the clean file's numbers, or a question with its field."""

import csv
import io
import re

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

from hushfit.app.uploads import sample
from hushfit.app.workspace import Workspace
from tests.commands import invoke

HEADER = ["Specimen", "Heat (°C)", "Mass (g)", "Gain (dB)"]
VALUES = np.array([[20 + 7 * k % 31, 900 + 55 * k, 0.75 * k - 2] for k in range(10)])
ROWS = [[f"S{k}", *values] for k, values in enumerate(VALUES.tolist())]


def text(rows, delimiter=",", **dialect):
    csv.writer(output := io.StringIO(), delimiter=delimiter, **dialect).writerows(rows)
    return output.getvalue()


def workbook(merged=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        if merged:
            sheet.merge_cells(merged)
    book.save(content := io.BytesIO())
    return content.getvalue()


def in_each_row(change):
    return [HEADER, *(change(*row) for row in ROWS)]


CLEAN = text([HEADER, *ROWS])
VARIANTS = {
    "windows": CLEAN.encode("cp1252"),
    "utf16": text([HEADER, *ROWS], "\t").encode("utf-16"),
    "bom": CLEAN.encode("utf-8-sig"),
    "commas": text([HEADER, *ROWS], ";").replace(".", ","),
    "thousands": text(in_each_row(lambda s, h, m, g: [s, h, f"{m:,.1f}", g])),
    "minus": CLEAN.replace("-", "−"),
    "percent": text(in_each_row(lambda s, h, m, g: [s, f"{h}%", m, g])),
    "padded": text(in_each_row(lambda *row: [f" {it} " for it in row]), quoting=csv.QUOTE_ALL),
    "capitals": CLEAN.upper(),
    "titled": text([["Trial of May"], [], HEADER, *ROWS]),
    "units": text([["Specimen", "Heat", "Mass", "Gain"], ["", "°C", "g", "dB"], *ROWS]),
    "gaps": text([["", *row] for row in [HEADER, *ROWS[:4], [], *ROWS[4:]]]),
    "mean": text([HEADER, *ROWS, ["Mean", *VALUES.mean(axis=0).tolist()]]),
    "notes": text([[*HEADER, "Date", "Notes"], *([*row, "1.5.2024", "ok"] for row in ROWS)]),
    "unmeasured": text([HEADER, *ROWS, ["S20", 30, 990, "n/a"], ["S21", 25, "–", 3]]),
    "repeated": text([HEADER, *ROWS[:5], HEADER, *ROWS[5:]]),
    "cover": workbook(Cover=[["Trial of May"]], Data=[HEADER, *ROWS]),
    "merged": workbook("A1:D1", Data=[["Trial of May"], HEADER, *ROWS]),
    "strings": workbook(Data=in_each_row(lambda *row: list(map(str, row)))),
}


@pytest.fixture
def used(folder, faults):
    """The numbers that a fit would get, in the project whose page this is."""

    def numbers(response):
        assert faults(response) == {}
        project = Workspace(folder).project(response.url.path.split("/")[2])
        dataset = project.dataset(project.table(project.choices()), project.choices())
        return np.column_stack([dataset.X, dataset.y])

    return numbers


def waiting(response):
    return {"waiting": re.search(r'name="waiting" value="(\w+)"', response.text)[1]}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_gives_the_clean_numbers_alone_pasted_or_as_a_later_batch(client, used, name):
    content = VARIANTS[name]
    file = {"files": (f"{name}.dat", content)}
    assert_array_equal(used(client.post("/projects", files=file)), VALUES)
    if isinstance(content, str):
        assert_array_equal(used(client.post("/projects", data={"cells": content})), VALUES)
    first = client.post("/projects", files={"files": ("a.csv", text([HEADER, ["F", 33, 1010, 3]]))})
    added = client.post(first.url.path.replace("/data", "/tables"), files=file)
    assert_array_equal(used(added), [[33, 1010, 3], *VALUES])


def test_each_table_gets_its_own_sheet_without_being_chosen_again(client, faults, used):
    book = workbook(May=[HEADER, *ROWS[:5]], June=[HEADER, *ROWS[5:]])
    for url, sheet in [("/projects", "may"), ("/projects/book/tables", "june")]:
        asked = client.post(url, files={"files": ("book.xlsx", book)})
        assert faults(asked)
        assert 'name="sheet"' in asked.text
        answered = client.post(url, data=waiting(asked) | {"sheet": sheet})
    assert_array_equal(used(answered), VALUES)


def test_sheets_of_recipes_and_results_are_joined_saying_so(client, used):
    rows = [HEADER, *ROWS]
    book = workbook(Recipes=[row[:3] for row in rows], Results=[row[::3] for row in rows])
    shown = client.post("/projects", files={"files": ("both.xlsx", book)})
    assert_array_equal(used(shown), VALUES)
    assert "joined on the specimens" in shown.text


def test_room_levels_start_no_project(client, faults, folder):
    file = {"files": ("rooms.csv", sample("room_levels_simulated.csv").content)}
    assert "into R with “Rate spectra”" in faults(client.post("/projects", files=file))["files"]
    assert not (folder / "rooms").exists()


@pytest.fixture(scope="module")
def gain(saved_model):
    saved_model("gain", HEADER[1:3], VALUES[:, :2], VALUES[:, 2] + VALUES[:, 0] % 3)
    return "/projects/gain/predict"


def downloaded(client, response):
    return client.get(re.search(r'href="([^"]+/predictions/[^"]+)"', response.text)[1]).content


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_is_predicted_as_the_command_does(client, folder, gain, tmp_path, name):
    content = VARIANTS[name]
    given, out = tmp_path / "given.dat", tmp_path / "out.csv"
    given.write_bytes(content.encode() if isinstance(content, str) else content)
    invoke("predict", folder / "gain", given, "--out", out)
    shown = client.post(gain, files={"files": (given.name, given.read_bytes())})
    assert downloaded(client, shown) == out.read_bytes()


def test_predicting_takes_the_options_of_the_command(client, tmp_path):
    cells = "Fine\tDensity\tPU\tNotes\n35\t915\t1340\t<b>\n0\t1100\t1340\t=1+1\n"
    (tmp_path / "in.tsv").write_text(cells, encoding="utf-8")
    words = ["predict", "rubber-pu", str(tmp_path / "in.tsv"), "--level", "0.8", "--extrapolate"]
    form = {"cells": cells, "level": "0.8", "extrapolate": "on"}
    shown = client.post("/projects/rubber-pu/predict", data=form)
    assert downloaded(client, shown).decode("utf-8-sig") == invoke(*words).stdout
    assert "<td>&lt;b&gt;</td>" in shown.text
    assert "Extrapolated: " in shown.text


def test_a_table_to_predict_waits_while_its_sheet_is_chosen(client, faults, gain):
    book = workbook(May=[HEADER, *ROWS[:3]], June=[HEADER, *ROWS[3:]])
    asked = client.post(gain, files={"files": ("book.xlsx", book)})
    assert list(faults(asked)) == ["sheet"]
    answered = client.post(gain, data=waiting(asked) | {"sheet": "May"})
    assert len(downloaded(client, answered).splitlines()) == 4
    assert (
        "no column 'Mass (g)'"
        in faults(client.post(gain, data={"cells": "Heat\tA\n1\t2"}))["files"]
    )


def test_a_doubtful_decimal_mark_is_asked_for_beside_its_field(client, faults, used):
    rows = in_each_row(lambda s, h, m, g: [s, int(h), f"{m + 1000:,.0f}", int(4 * g)])
    asked = client.post("/projects", files={"files": ("doubtful.tsv", text(rows, "\t"))})
    assert "could be 1.9 or 1900" in faults(asked)["decimal"]
    assert "“Decimal mark: Point”" in faults(asked)["decimal"]
    assert used(client.post(asked.url, data={"decimal": "."}))[0, 1] == 1900


def test_a_column_without_a_header_can_be_ignored(client, faults, used):
    rows = [["", *HEADER], *([k * k % 7 / 3, *row] for k, row in enumerate(ROWS))]
    asked = client.post("/projects", files={"files": ("stray.csv", text(rows))})
    assert "“Columns to ignore” 'unnamed A'" in faults(asked)["ignore"]
    assert_array_equal(used(client.post(asked.url, data={"ignore": "unnamed A"})), VALUES)


def test_another_rating_of_the_bands_can_be_the_result(client):
    file = {"files": ("bands.csv", sample("recipes_with_spectra_simulated.csv").content)}
    shown = client.post("/projects", files=file)
    assert '<option value="Rw+Ctr"' in shown.text
    assert (
        "Rw+Ctr is rated from the bands" in client.post(shown.url, data={"target": "Rw+Ctr"}).text
    )


def test_room_levels_are_reduced_as_the_command_does(client, faults, tmp_path):
    levels = sample("room_levels_simulated.csv").content
    (tmp_path / "levels.csv").write_bytes(levels)
    words = ["reduce", str(tmp_path / "levels.csv"), "--area", "0.8", "--volume", "56.5"]
    european = text(csv.reader(levels.decode().splitlines()), ";").replace(".", ",")
    asked = client.post("/spectra", files={"files": ("levels.csv", european.encode("utf-16"))})
    assert list(faults(asked)) == ["area"]
    rated = client.post("/spectra", data=waiting(asked) | {"area": "0,8", "volume": "56.5"})
    spectra = client.get(f"{rated.url.path}/spectra.csv").content.decode("utf-8-sig")
    assert spectra == invoke(*words).stdout


def test_a_volume_left_in_the_form_does_not_change_the_ratings_of_r(client, faults):
    file = {"files": ("r.csv", sample("spectra_simulated.csv").content)}
    pages = [client.post("/spectra", files=file, data=it) for it in ({}, {"volume": "56.5"})]
    assert faults(pages[1]) == {}
    plain, with_volume = (client.get(f"{page.url.path}/ratings.csv").text for page in pages)
    assert "P1 (simulated)" in plain
    assert with_volume == plain


@pytest.mark.parametrize("url", ["/spectra", "/models"])
def test_a_second_file_is_not_silently_dropped(client, faults, url):
    response = client.post(url, files=[("files", (name, CLEAN)) for name in "ab"])
    assert list(faults(response).values()) == ["Give one file at a time."]


def test_ratings_come_as_a_workbook_first_and_those_stored_as_csv_still_open(client, folder):
    page = client.post("/spectra", data={"sample": "yes"})
    assert page.text.index("ratings.xlsx") < page.text.index("ratings.csv")
    assert client.get(f"{page.url.path}/ratings.xlsx").content.startswith(b"PK")
    (folder / page.url.path[1:] / "ratings.xlsx").unlink()
    assert 'ratings.csv" download>Download the ratings' in client.get(page.url.path).text
