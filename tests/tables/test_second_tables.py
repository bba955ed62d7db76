"""Rows below the specimens that must not be read as more of them."""

import pytest

from hushfit.errors import TableError
from hushfit.measurements.panels import load_dataset

HEADER = "Fine fraction (%),Density (kg/m³),Rw (dB)"
ROWS = [f"{10 * k},{700 + k * k},{12 + k % 4}" for k in range(9)]


@pytest.fixture
def load(save):
    return lambda *lines: load_dataset([save("\n".join(lines))])


@pytest.mark.parametrize(
    "header",
    [
        "Fine fraction (%),Rw (dB),Density (kg/m³)",
        "Fine fraction (%),Density (g/cm³),Rw (dB)",
        "By the group,Strength,Count",
    ],
)
def test_a_second_header_that_differs_is_refused(load, header):
    with pytest.raises(TableError, match="row 11 looks like a second header"):
        load(HEADER, *ROWS, header, "5,13,800")


def test_a_remark_with_commas_at_the_foot_is_not_a_header(load):
    assert len(load(HEADER, *ROWS, "All were cured warm, then dried, then cut").y) == 9


@pytest.mark.parametrize("foot", ["40,722.7,13.3,", "40,720,13,Mean", "40,720,13,TOTAL:"])
def test_a_summary_is_known_by_its_digits_or_by_a_word_in_any_cell(load, foot):
    dataset = load(f"{HEADER},", *(f"{row}," for row in ROWS), foot)
    assert (len(dataset.y), len(dataset.rows_left_out)) == (9, 1)


@pytest.mark.parametrize(("name", "rows"), [("Ø", 9), ("Média", 9), ("Media 2", 10), ("J", 10)])
def test_a_mean_in_another_language_is_left_out_at_the_foot(load, name, rows):
    named = (f"S{k},{row}" for k, row in enumerate(ROWS))
    assert len(load(f"Specimen,{HEADER}", *named, f"{name},45,750,14").y) == rows


def test_a_level_called_average_and_an_unnamed_centre_point_stay(load):
    graded = (f"{row},{('Average', 'Good')[k % 2]}" for k, row in enumerate(ROWS))
    assert len(load(f"{HEADER},Finish", *graded).y) == 9
    cube = [f"{a},{b},{c},{a + b * c}" for a in (1, 2) for b in (1, 3) for c in (2, 4)]
    assert len(load("a,b,c,y", *cube, "1.5,2,3,7.7").y) == 9


def test_a_table_on_its_side_is_turned(load):
    cells = [line.split(",") for line in (HEADER, *ROWS)]
    names = ",".join(["Specimen", *(f"S{k}" for k in range(9))])
    turned, upright = load(names, *map(",".join, zip(*cells, strict=True))), load(HEADER, *ROWS)
    assert (turned.X.tolist(), turned.y.tolist()) == (upright.X.tolist(), upright.y.tolist())


def test_a_dataset_knows_which_rows_of_its_table_it_holds(load):
    assert load(HEADER, "1,2,", *ROWS).rows.tolist() == list(range(1, 10))


def test_a_sheet_that_went_through_predict_twice_gives_no_prediction_as_an_input(save):
    rows = (f"{k},{k * k},{k * k + 0.5},{k * k + 0.25}" for k in range(3, 12))
    path = save("\n".join(["Dose,Rw,given predicted,predicted", *rows]))
    assert [column.label for column in load_dataset([path]).inputs] == ["Dose"]
