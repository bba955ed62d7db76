import csv
import io
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from hushfit.errors import TableError
from hushfit.tables import to_csv
from hushfit.tables.cells import Notation, to_numbers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n1.100;1\n0.95;2\n", [1.1, 0.95]),
        ("a;b\n1.100;1\n950,5;2\n", [1100, 950.5]),
        ("a;b\n1.100;1,5\n2.200;2\n", [1100, 2200]),
        ("a;b\n1.100;1.5\n2.200;2\n", [1.1, 2.2]),
        ("a;b\n1.100;1\n900;2\n", [1100, 900]),
        ("a;b\n1,125;1\n2;2\n", [1.125, 2]),
        ("a,b\n1.100,1\n2.200,2\n", [1.1, 2.2]),
        ("a,b\n1.125,1\n750.5,2\n", [1.125, 750.5]),
        ("a;b\n1,5;1\n2.5;2\n", [1.5, 2.5]),
        ("a;b\n1'234.5;1\n−2E-3;2\n", [1234.5, -0.002]),
        ("a;no;b\n1.100;1.;0,5\n2.200;2.;1\n", [1100, 2200]),
    ],
)
def test_a_number_is_settled_by_its_column_and_its_file(text, expected, table):
    assert table(text).numbers(0).tolist() == expected


@pytest.mark.parametrize(
    "text",
    [
        "a;b\n1.100;1\n2.200;2\n",
        "a;b\n1.100;1\n50;2\n2;3\n900;4\n",
        "a;b\n1.100;1.5\n900;2\n",
        "a;b\n1.100;1\n0,95;2\n",
        'a,b\n"1,100",1\n"2,200",2\n',
    ],
)
def test_a_number_that_could_be_read_two_ways_is_refused(text, table):
    with pytest.raises(
        TableError, match=r"row 2, column 'a'.*could be 1\.1 or 1100.*decimal: point"
    ):
        table(text).numbers(0)


@pytest.mark.parametrize(
    "cell", ["1O", "1.2.3", "<0.1", "12 mm", "inf", "1e999", "1_0", "3-4", "1 2"]
)
def test_a_cell_that_is_nearly_a_number_is_refused(cell, table):
    with pytest.raises(TableError, match=r"row 3, column 'b'.*is not a number"):
        table(f"a,b\n1,2\n3,{cell}\n4,5\n").numbers(1)


def test_a_fraction_among_percentages_is_refused(table):
    with pytest.raises(TableError, match=r"row 3.*percent sign"):
        table("a,b\n35%,1\n0.4,2\n").numbers(0)


@pytest.mark.parametrize("gap", ["", "n/a", "NA", "-", "–", "NaN", "#DIV/0!"])
def test_gaps_are_missing_values(gap, table):
    assert_array_equal(table(f"a,b\n1,2\n3,{gap}\n4,5\n").numbers(1), [2, np.nan, 5])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    cents=st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=5),
    marks=st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]),
)
def test_numbers_formatted_for_any_country_read_back(cents, marks):
    values = [cent / 100 for cent in cents]
    cells = [f"{value:,.2f}".translate(str.maketrans(",.", marks)) for value in values]
    assert to_numbers(cells, Notation()).tolist() == values


def test_text_that_a_spreadsheet_would_run_is_protected_and_numbers_are_not():
    row = ["=1+1", "+cmd", "-x", "@SUM(A1)", "\t=2", "-1.5", -2.5, 3, "-", None, math.nan]
    header, written = csv.reader(io.StringIO(to_csv(["=a"], [row])))
    assert header == ["'=a"]
    assert written[:5] == ["'=1+1", "'+cmd", "'-x", "'@SUM(A1)", "'\t=2"]
    assert written[5:] == ["-1.5", "-2.5", "3", "-", "", ""]


def test_our_own_csv_reads_back(table):
    names = ["=1+1", "'=2", "<b>", 'say "a"', "two\nlines", "a;b, c", "$x_$ */"]
    values = [1.125, -2e-300, 1e22, 0.1 + 0.2, 1100.0, -0.5, 7.0]
    read = table(to_csv(["Specimen", "=y"], zip(names, np.array(values), strict=True)))
    assert read.labels == ("Specimen", "=y")
    assert read.texts(0) == names
    assert read.numbers(1).tolist() == values


def test_texts_carry_no_local_notation_into_our_output(table):
    read = table("Specimen;a;b\n007;1.100;12,5\n008;900;n/a\n")
    assert [read.texts(index) for index in range(3)] == [
        ["007", "008"],
        ["1100", "900"],
        ["12.5", "n/a"],
    ]


def test_a_cell_of_several_lines_is_no_number_and_shifts_no_other():
    values = to_numbers(["1.5", "2\n3,5", "", "4\n", "1e999", "6"], Notation())
    np.testing.assert_array_equal(values, [1.5, np.nan, np.nan, np.nan, np.nan, 6])
