import csv
import io
import json
from zipfile import ZipFile

import openpyxl
from playwright.sync_api import expect

import hushfit
from tests.commands import invoke

NAMES = ("Fine", "Density", "PU")
TINY_STUDY = """
split = {repeats = 1}
smote = {clusters = [1], neighbours = [3]}
forest = {trees = 3, min_leaf = [2], mtry = [1]}
boosting = {rates = [0.5], max_splits = [2], trees = [3]}
multigene = {genes = [2], depths = [2], population = 20, generations = 4, runs = 1}
audit = {folds = 2}
"""


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def fetch(page, name):
    with page.expect_download() as started:
        follow(page, name)
    return started.value.path().read_bytes()


def paste(page, text):
    page.goto("/projects")
    page.get_by_label("paste cells").fill(text)
    press(page, "Read the table")


def command(*words):
    result = invoke(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_from_the_sample_to_a_formula_its_files_and_a_second_batch(
    page, finished, folder, tmp_path
):
    page.goto("/projects")
    press(page, "Try the simulated sample")
    expect(page.get_by_text("Simulated data")).to_be_visible()
    page.get_by_text("Options for the fit").click()
    page.get_by_label("Kind of formula").select_option("quadratic")
    press(page, "Find a formula")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.reload()
    expect(finished().get_by_role("heading", name="A formula for Rw")).to_be_visible()
    project = folder / page.locator("h1").inner_text()

    follow(page, "Use the formula")
    recipe = [f"{name}={page.get_by_role('spinbutton', name=name).input_value()}" for name in NAMES]
    (answer,) = command("predict", project, *recipe)
    expect(page.locator("#answer .figure")).to_have_text(f"{answer['predicted']:.1f} dB")

    follow(page, "Downloads")
    assert fetch(page, "Model file") == (project / "model.json").read_bytes()
    assert fetch(page, "Report file") == (project / "report.html").read_bytes()
    assert b"def predict(" in fetch(page, "Python")
    assert openpyxl.load_workbook(io.BytesIO(fetch(page, "Excel workbook"))).sheetnames

    follow(page, "Next specimens")
    page.get_by_label("How many").fill("3")
    press(page, "Suggest specimens")
    expect(page.locator("#outcome tbody tr:not(.why)")).to_have_count(3)
    sheet = list(csv.DictReader(fetch(page, "As CSV").decode("utf-8-sig").splitlines()))
    assert [float(row["Density (kg/m³)"]) for row in sheet] == [
        item["recipe"]["Density (kg/m³)"] for item in command("suggest", project, "--count", 3)
    ]

    with (tmp_path / "batch.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(sheet[0]))
        writer.writeheader()
        writer.writerows(row | {"Rw (dB)": "20.5"} for row in sheet)
    page.locator(".tabs").get_by_text("Data").click()
    page.get_by_text("Add another batch").click()
    page.get_by_label("Drop a table here").set_input_files(tmp_path / "batch.csv")
    expect(page.get_by_text("30 rows; 30 are used")).to_be_visible()
    press(page, "Remove batch.csv")
    expect(page.get_by_text("27 rows; 27 are used")).to_be_visible()


def test_a_dropped_file_shows_how_it_was_read(page, panels, tmp_path):
    table = tmp_path / "Proben März.csv"
    table.write_text(panels.decode().replace(",", ";").replace(".", ","), encoding="utf-8")
    page.goto("/projects")
    box = page.get_by_text("Drop your table here").bounding_box()
    drag = {"items": [], "files": [str(table)], "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": box["x"], "y": box["y"], "data": drag}
        devtools.send("Input.dispatchDragEvent", event)
    expect(page.locator("h1")).to_have_text("Proben-März")
    expect(page.get_by_text("semicolon-separated, decimal comma")).to_be_visible()
    cells = page.locator(".preview tbody tr").first.locator("td")
    expect(cells).to_have_text(["2", "S01", "0", "700", "296", "12.1"])


def test_the_columns_of_pasted_cells_are_chosen_and_remembered(page, folder):
    rows = [f"P{k}\t{k % 5}\t{k * 7 % 11}\tday {k % 3}\t{k * k % 17}\t{k + 0.5}" for k in range(14)]
    paste(page, "\n".join(["Specimen\tHeat\t<script>alert(1)</script>\tShift\tMass\tYield", *rows]))
    inputs, result = page.locator("th.input"), page.locator("th.result")
    expect(result).to_contain_text("Yield")
    expect(inputs).to_contain_text(["Heat", "<script>alert(1)</script>", "Shift", "Mass"])

    page.get_by_role("checkbox", name="Heat", exact=True).uncheck()
    expect(inputs).to_have_count(3)
    page.get_by_label("Result").select_option("Mass")
    expect(result).to_contain_text("Mass")
    expect(page.get_by_role("checkbox", name="Heat", exact=True)).not_to_be_checked()
    page.get_by_role("checkbox", name="Heat", exact=True).check()
    page.get_by_label("Groups").select_option("Shift")
    expect(page.get_by_role("checkbox", name="Shift")).not_to_be_checked()
    page.get_by_role("checkbox", name="<script>alert(1)</script>", exact=True).uncheck()
    expect(inputs).to_have_text(["InputHeat"])

    leave_out = page.get_by_label("Specimens to leave out")
    leave_out.fill("P99")
    leave_out.press("Tab")
    expect(page.locator("#exclude-error")).to_contain_text("no specimen 'P99'")
    leave_out.fill("P3")
    leave_out.press("Tab")
    expect(page.get_by_text("14 rows; 13 are used")).to_be_visible()

    page.reload()
    expect(inputs).to_have_text(["InputHeat"])
    saved = json.loads((folder / page.locator("h1").inner_text() / "project.json").read_bytes())
    chosen = {name: value for name, value in saved["roles"].items() if value}
    assert chosen == {"target": "Mass", "inputs": ["Heat"], "group": "Shift", "exclude": ["P3"]}


def test_a_file_that_is_too_large_is_refused_before_it_is_sent(page, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(50_000_001)
    page.goto("/projects")
    page.get_by_label("Drop your table here").set_input_files(tmp_path / "huge.csv")
    expect(page.locator("#files-error")).to_contain_text("over the limit of 50 MB")


def test_a_study_is_cancelled_and_then_run_to_its_workbook(page, finished, panels, folder):
    paste(page, panels.decode().replace(",", "\t"))
    press(page, "Run the full study")
    press(page, "Cancel")
    expect(page.get_by_text("The study was cancelled.")).to_be_visible()

    follow(page, "Back to the data")
    page.get_by_text("Options for the study").click()
    settings = page.get_by_label("Changes to the paper's settings")
    settings.fill("[forest]\nshrubs = 3")
    press(page, "Run the full study")
    expect(page.locator("#study-settings-error")).to_contain_text("no such setting")
    expect(settings).to_be_focused()
    settings.fill(TINY_STUDY)
    page.get_by_label("Audit it").uncheck()
    press(page, "Run the full study")
    expect(finished().get_by_text("Table 13.")).to_be_visible()

    follow(page, "Downloads")
    tables = openpyxl.load_workbook(io.BytesIO(fetch(page, "Tables of the study")))
    assert len(tables.sheetnames) >= 13
    figures = ZipFile(io.BytesIO(fetch(page, "Figures of the study"))).namelist()
    project = folder / page.locator("h1").inner_text()
    assert figures
    assert set(figures) == {path.name for path in (project / "figures").iterdir()}


def test_a_designed_recipe_is_that_of_the_command_and_opens_in_the_calculator(page):
    page.goto("/")
    follow(page, "Design a recipe")
    page.get_by_label("At least (dB)").fill("thirty")
    page.get_by_label("Goal").select_option(label="Lowest Density")
    page.get_by_label("PU adhesive (g/m²): to").fill("1000")
    page.get_by_label("Fine fraction (%): only").fill("35; 100")
    press(page, "Find the recipe")
    expect(page.locator("#at-least-error")).to_contain_text("'thirty' is not a number")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("28\n")

    limits = ["--range", "pu=..1000", "--levels", "fine=35,100"]
    best = command("design", "rubber-pu", "--at-least", 28, "--minimize", "density", *limits)
    expect(page.locator(".tiles .value")).to_have_text([f"{v:g}" for v in best["recipe"].values()])
    press(page, "Show what each target costs")
    expect(page.locator("#curve tr.marked")).to_contain_text("28")
    follow(page, "Open in the calculator")
    expect(page.locator("#answer .range")).to_contain_text(f"{best['lower']:.1f} to")


def test_a_saved_model_is_opened_and_a_damaged_one_is_refused(page, mortar, folder, tmp_path):
    (tmp_path / "broken.json").write_text("{", encoding="utf-8")
    page.goto("/projects")
    page.get_by_label("Drop a model here").set_input_files(tmp_path / "broken.json")
    expect(page.locator("#model-file-error")).to_contain_text("broken.json is damaged")
    assert not (folder / "broken").exists()

    mortar.save(tmp_path / "from a colleague.json")
    page.get_by_label("Drop a model here").set_input_files(tmp_path / "from a colleague.json")
    expect(page.get_by_role("slider", name="Sand")).to_be_visible()
    assert hushfit.load(folder / "from-a-colleague").formula_ == mortar.formula_


def test_a_first_plan_keeps_to_its_ranges(page):
    page.goto("/plan")
    for label, text in {"1: name": "Heat (°C)", "1: from": "20", "2: name": "Glue"}.items():
        page.get_by_label(f"Input {label}").fill(text)
    page.get_by_label("Input 2: only").fill("PU; latex")
    press(page, "Make the plan")
    expect(page.locator("#limits-0-error")).to_contain_text("both ends")
    page.get_by_label("Input 1: to").fill("60")
    press(page, "Make the plan")
    sheet = list(csv.DictReader(fetch(page, "As CSV").decode("utf-8-sig").splitlines()))
    assert len(sheet) == 12
    assert all(20 <= float(row["Heat (°C)"]) <= 60 for row in sheet)
    assert {row["Glue"] for row in sheet} == {"PU", "latex"}


def test_pasted_spectra_are_rated_and_get_their_sheets(page):
    client_name = "<b>Panel works</b>"
    bands = "100 125 160 200 250 315 400 500 630 800 1000 1250 1600 2000 2500 3150"
    # The reference curve of ISO 717-1 itself, which may rise by 2 dB: 16 bands × 2 dB = 32 dB.
    reference = "33 36 39 42 45 48 51 52 53 54 55 56 56 56 56 56"
    page.goto("/spectra")
    press(page, "Rate the spectra")
    expect(page.locator("#files-error")).to_contain_text("Choose a file, or paste")
    page.get_by_label("paste cells").fill(f"Specimen {bands}\nWall {reference}".replace(" ", "\t"))
    page.get_by_label("Client").fill(client_name)
    press(page, "Rate the spectra")
    expect(page.frame_locator("iframe").get_by_text(client_name)).to_be_visible()
    (rating,) = csv.DictReader(fetch(page, "The ratings as CSV").decode("utf-8-sig").splitlines())
    assert (rating["specimen"], rating["rw"]) == ("Wall", "54")

    page.get_by_text("Single sheets").click()
    with page.expect_popup() as opened:
        follow(page, "sheet-Wall.html")
    expect(opened.value.get_by_text(client_name)).to_be_visible()
    follow(page, "Rate spectra")
    expect(page.get_by_role("link", name="pasted")).to_be_visible()
