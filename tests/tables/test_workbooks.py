import datetime
import zipfile
from pathlib import Path

import openpyxl
import pytest
from numpy.testing import assert_allclose

from hushfit.errors import TableError
from hushfit.measurements.panels import load_dataset
from hushfit.tables import ReadOptions, describe_dataset, read_table, read_tables

# Invented data saved by LibreOffice: a cover sheet, a title, merged cells, percentages and a mean.
FILES = Path(__file__).parent / "files"


@pytest.fixture
def workbook(tmp_path):
    def workbook(far_cell=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        if far_cell:
            sheet[far_cell] = 1
        book.save(tmp_path / "lab.xlsx")
        return tmp_path / "lab.xlsx"

    return workbook


@pytest.mark.parametrize(("name", "percent"), [("xlsx", 1), ("ods", 1), ("xls", 0.01)])
def test_each_workbook_format_gives_what_the_sheet_shows(name, percent):
    dataset = load_dataset([FILES / f"panels.{name}"])
    assert dataset.inputs[0].levels == ("hard", "soft")
    assert_allclose(dataset.X, [[i < 4, (5 + 5 * i) * percent, 700 + 50 * i] for i in range(8)])
    assert dataset.y.tolist() == [10.125 + i for i in range(8)]
    assert dataset.sources[0].reading == "sheet 'Panels', header in row 3"


def test_fractions_under_a_percent_header_are_refused_where_formats_are_unknown():
    with pytest.raises(TableError, match=r"0\.05% or 5%"):
        read_table(FILES / "percentages.xls")


def test_stored_numbers_are_exact_beside_numbers_typed_as_text(workbook):
    table = read_table(workbook(Data=[["a", "b"], [1.125, "2,5"], ["1,5", " 3 "]]))
    assert table.numbers(0).tolist() == [1.125, 1.5]
    assert table.numbers(1).tolist() == [2.5, 3]


def test_a_number_that_became_a_date_is_refused_at_its_own_row(workbook):
    rows = [[], [], [None, "a", "b"], [None, 1, 2], [None, 3, datetime.date(2024, 5, 1)]]
    with pytest.raises(TableError, match="row 5, column 'b': '2024-05-01"):
        read_table(workbook(Data=rows)).numbers(1)


def test_one_of_several_tables_must_be_chosen(workbook):
    path = workbook(May=[["a", "b"], [1, 2]], June=[["a", "b"], [3, 4]])
    with pytest.raises(TableError, match=r"'May', 'June'.*“sheet”"):
        read_table(path)
    for sheet in ("june", "2"):
        assert read_table(path, ReadOptions(sheet=sheet)).numbers(0).tolist() == [3]
    with pytest.raises(TableError, match="no sheet 'July'"):
        read_table(path, ReadOptions(sheet="July"))


def test_a_sheet_of_one_result_for_the_same_specimens_is_not_passed_over(workbook):
    recipes = [["Specimen", "a", "b"], ["S1", 1, 2], ["S2", 3, 4]]
    with pytest.raises(TableError, match="'Recipes', 'Results'"):
        read_table(workbook(Recipes=recipes, Results=[["Specimen", "Rw"], ["S1", 5], ["S2", 6]]))
    assert len(read_table(workbook(Room=[["Area", 0.8], ["Volume", 56]], Recipes=recipes))) == 2


RECIPES = [["Specimen", "Dose", "Heat"], *([f"S{k}", k % 4, 20 + k * k] for k in range(10))]
RESULTS = [["Specimen", "Strength"], *([f"S{k}", k + 0.5] for k in range(9, 0, -1))]


@pytest.mark.parametrize("order", [list, reversed])
def test_sheets_of_recipes_and_results_are_joined_saying_so(workbook, order):
    dataset = load_dataset([workbook(**dict(order([("Mixes", RECIPES), ("Results", RESULTS)])))])
    assert dataset.X.tolist() == [row[1:] for row in RECIPES[2:]]
    assert dataset.y.tolist() == [k + 0.5 for k in range(1, 10)]
    assert describe_dataset(dataset)[:4] == [
        "Read lab.xlsx (Mixes): sheet 'Mixes'",
        "Read lab.xlsx (Results): sheet 'Results', joined on the specimens' names",
        "Rows left out (1):",
        "  S0: in lab.xlsx (Mixes) but not in lab.xlsx (Results)",
    ]


def test_a_fault_in_joined_sheets_names_its_sheet(workbook):
    path = workbook(Mixes=RECIPES, Results=[*RESULTS, ["S0", "1O"]])
    with pytest.raises(TableError, match=r"lab.xlsx \(Results\), row 11, column 'Strength'"):
        load_dataset([path])


@pytest.mark.parametrize(
    ("other", "obstacle"),
    [
        (RECIPES, "have the same columns"),
        ([["Specimen", "a", "b"], ["X1", 1, 2], ["X2", 3, 4]], "the same names in both"),
        ([["Specimen", "Dose", "Rw"], ["S1", 7, 2], ["S2", 2, 4]], "Correct one of them"),
    ],
)
def test_sheets_that_do_not_complete_each_other_must_be_chosen_from(workbook, other, obstacle):
    path = workbook(Mixes=RECIPES, Other=other)
    with pytest.raises(TableError, match=f"“sheet”.*not joined.*{obstacle}"):
        read_tables([path])
    assert len(read_tables([path], ReadOptions(sheet="Mixes"))) == 10


def test_the_content_decides_the_format_not_the_name(save):
    assert len(read_table(save((FILES / "panels.xlsx").read_bytes(), "book.csv"))) == 8
    assert len(read_table(save("a\tb\n1\t2\n", "export.xls"))) == 1


def test_a_far_away_cell_is_refused_before_memory_is_set_aside(workbook):
    with pytest.raises(TableError, match="row 1,048,576 and column XFD"):
        read_table(workbook(Data=[["a", "b"], [1, 2]], far_cell="XFD1048576"))


def test_an_ods_row_repeated_a_billion_times_is_refused(tmp_path):
    path = tmp_path / "repeated.ods"
    row, repeated = (
        b"<table:table-row ",
        b'<table:table-row table:number-rows-repeated="999999999" ',
    )
    with zipfile.ZipFile(FILES / "panels.ods") as clean, zipfile.ZipFile(path, "w") as changed:
        for member in clean.namelist():
            changed.writestr(member, clean.read(member).replace(row, repeated, 1))
    with pytest.raises(TableError, match="row 999,999,999"):
        read_table(path)


def test_a_workbook_that_unpacks_to_gigabytes_is_refused(save):
    path = save((FILES / "panels.xlsx").read_bytes(), "bomb.xlsx")
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("xl/worksheets/sheet9.xml", "")
        archive.getinfo("xl/worksheets/sheet9.xml").file_size = 2_000_000_000
    with pytest.raises(TableError, match="limit of 200 MB"):
        read_table(path)


@pytest.mark.parametrize("name", ["panels.xlsx", "panels.ods", "panels.xls"])
def test_a_workbook_cut_short_is_called_damaged(name, save):
    with pytest.raises(TableError, match="damaged"):
        read_table(save((FILES / name).read_bytes()[:1500], name))
