import pytest

from hushfit.errors import TableError
from hushfit.measurements.panels import make_dataset
from hushfit.tables import combine

RECIPES = "Specimen,Density (kg/m³),Glue\nA1,700,3\nA2,900,4\nA3,1100,5\n"


@pytest.fixture
def combined(table):
    return lambda *texts: combine([table(text, f"{n}.csv") for n, text in enumerate(texts, 1)])


def test_batches_are_stacked_by_name_each_under_its_own_notation(combined):
    both = combined(RECIPES, "GLUE;density (kg/m3);Sample\n4,5;1.200;A1\n")
    assert both.labels == ("Specimen", "Density (kg/m³)", "Glue")
    assert both.numbers(1).tolist() == [700, 900, 1100, 1200]
    assert both.numbers(2).tolist() == [3, 4, 5, 4.5]


def test_a_bad_cell_is_reported_in_its_own_file(combined):
    with pytest.raises(TableError, match=r"2\.csv, row 3, column 'Glue'"):
        combined(RECIPES, "Specimen,Density,Glue\nB1,800,2\nB2,850,x\n").numbers(2)


def test_a_filled_in_sheet_of_suggestions_is_one_more_batch(combined, widened):
    suggestions = (
        "Fines (%),Density (kg/m³),Shift (mm),predicted,lower,upper,note,Rw (dB)\n"
        "50,1000,0,19,17,21,far from the specimens,20.5\n60,800,1,15,13,17,,\n"
    )
    dataset = make_dataset(combined(widened("Ctr", [-3, -4, -5] * 3, 5), suggestions))
    assert dataset.X.shape == (10, 3)
    assert [*dataset.X[-1], dataset.y[-1]] == [50, 1000, 0, 20.5]
    assert [row.what for row in dataset.rows_left_out] == ["2.csv, row 3"]


def test_recipes_are_joined_to_replicated_results_listing_the_rest(combined):
    recipes = "Specimen,Density\n" + "".join(f"A{k},{700 + 50 * k}\n" for k in range(9))
    results = "Sample,Rw\na8,30\nA0,9\nA9,90\n" + "".join(f"A{k},1{k}\n" for k in range(7))
    dataset = make_dataset(combined(recipes, results))
    assert dataset.specimens == ("A0", "A0", "A1", "A2", "A3", "A4", "A5", "A6", "A8")
    assert dataset.X[[0, 1, -1], 0].tolist() == [700, 700, 1100]
    assert dataset.y[[0, 1, -1]].tolist() == [9, 10, 30]
    assert [(row.what, row.reason) for row in dataset.rows_left_out] == [
        ("A7", "in 1.csv but not in 2.csv"),
        ("A9", "in 2.csv but not in 1.csv"),
    ]


def test_batches_of_results_are_stacked_before_they_are_joined(combined):
    joined = combined("Specimen,Rw\nA2,20\n", RECIPES, "Specimen,Rw\nA1,10\n")
    assert joined.numbers(1)[:2].tolist() == [20, 10]
    assert joined.numbers(2).tolist() == [900, 700, 1100]


def test_names_that_differ_only_in_punctuation_are_not_joined(combined):
    joined = combined("Specimen,a\n1-11,1\n11-1,2\n", "Specimen,b\n11-1,20\n1-11,10\n")
    assert joined.numbers(2).tolist() == [10, 20]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (RECIPES, "the same table"),
        ("Specimen,Density (g/cm³),Glue\nB1,0.7,3\n", "Units are not converted"),
        ("Specimen,Density (g/cm³),Rw\nA1,0.7,10\n", "Units are not converted"),
        ("Specimen,Density,Rw\nA1,750,10\n", r"'700'.*'750'"),
        ("Specimen,Density,Gule\nB1,700,3\n", r"neither stacked nor joined.*'Glue'.*'Gule'"),
        ("Rw,STC\n10,11\n", "neither stacked nor joined"),
    ],
)
def test_tables_that_do_not_belong_together_are_refused(second, message, combined):
    with pytest.raises(TableError, match=message):
        combined(RECIPES, second)


def test_a_name_that_recurs_in_both_tables_cannot_be_paired(combined):
    with pytest.raises(TableError, match="'A1' names several rows in both"):
        combined(f"{RECIPES}A1,800,6\n", "Specimen,Rw\nA1,10\nA1,11\n")
