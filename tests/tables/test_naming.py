"""--exclude and --test-rows take the same names."""

import pytest

from hushfit.errors import TableError
from hushfit.measurements.panels import make_dataset
from hushfit.tables import Roles
from hushfit.tables.naming import excluded_rows, find_rows


def excluded(table, name):
    return list(excluded_rows(table, [name]))


def held_for_testing(table, name):
    return find_rows([name], table, make_dataset(table))


both = pytest.mark.parametrize("find", [excluded, held_for_testing])


@pytest.fixture
def named(table):
    def named(names):
        rows = (f'"{name}",{at * at % 7},{at}.5' for at, name in enumerate(names))
        return table("\n".join(["Specimen,Dose,Gain", *rows]))

    return named


@both
@pytest.mark.parametrize("name", ["7", "row 7", "ROW 7", "s5"])
def test_a_row_is_named_by_its_specimen_or_its_number(find, name, named):
    assert find(named(f"S{at}" for at in range(10)), name) == [5]


@both
def test_a_name_with_a_comma_may_stand_in_a_list(find, named):
    assert find(named(f"mix {at}, cured" for at in range(10)), "mix 3, cured, 2") == [0, 3]


@both
def test_among_numbered_specimens_a_number_never_means_a_row(find, named):
    table = named([1, 2, 3, 4, 5, 6, 8, 9, 10, 11])
    assert (find(table, "8"), find(table, "row 8")) == ([6], [6])
    assert (find(table, "3"), find(table, "row 3")) == ([2], [1])
    with pytest.raises(TableError, match=r"no specimen '7'.* write '6' or 'row 7'"):
        find(table, "7")


@both
def test_names_that_no_row_number_resembles_leave_no_doubt(find, named):
    assert find(named(range(101, 111)), "7, 101") == [0, 5]


def test_replicates_are_tested_together_but_excluded_singly(named):
    table = named(f"S{at // 2}" for at in range(12))
    assert (held_for_testing(table, "4"), excluded(table, "4")) == ([2, 3], [2])
    with pytest.raises(TableError, match="'S1' is not among the rows used"):
        find_rows(["S1"], table, make_dataset(table, Roles(exclude=("S1",))))
