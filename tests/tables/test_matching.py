import numpy as np
import pytest
from numpy.testing import assert_array_equal

from hushfit._core.columns import Column, find_column
from hushfit.errors import TableError
from hushfit.tables import parse_assignments, read_inputs, read_measured

MODEL = (
    Column("Fine fraction (%)"),
    Column("Density (kg/m³)"),
    Column("Binder", ("Latex", "PU")),
    Column("a=b"),
)


def test_inputs_are_found_by_name_in_any_order(table):
    read = table("a=b,BINDER,Extra,density_kg_m3,fine\n1,pu,x,900,35\n2,,y,,0\n")
    assert_array_equal(read_inputs(read, MODEL), [[35, 900, 1, 1], [0, np.nan, np.nan, 2]])


def test_labels_that_differ_only_in_spacing_stay_distinct(table):
    columns = [Column("glue dose"), Column("glue_dose")]
    assert read_inputs(table("glue_dose,glue dose\n1,2\n"), columns).tolist() == [[2, 1]]


@pytest.mark.parametrize(
    ("header", "known", "message"),
    [
        ("a,b", ["a", "b", "c"], "no column 'c'"),
        ("x1,x2", ["x10", "x2"], "no column 'x10'"),
        ("x10,x2", ["x1", "x2"], "no column 'x1'"),
        ("glue,b", ["glue", "glue dose"], "no column 'glue dose'"),
        ("Glue dose,b", ["glue dose", "glue_dose"], "no column 'glue_dose'"),
        ("soak,b", ["soak_time", "soak_pct"], "could be 'soak_time' or 'soak_pct'"),
        ("a,a", ["a"], "its own, whole name"),
        ("Density (g/cm³),b", ["Density (kg/m³)"], "Units are not converted"),
        ("Density (g/cm³),b", ["density_kg_m3"], "no column"),
        ("Stress (mPa),b", ["Stress (MPa)"], "Units are not converted"),
    ],
)
def test_a_doubtful_match_is_refused(header, known, message, table):
    with pytest.raises(TableError, match=message):
        read_inputs(table(f"{header}\n1,2\n"), [Column(label) for label in known])


@pytest.mark.parametrize("unit", ["KG/M3", "kg/m^3", "kg m-3", "kg·m⁻³"])
def test_a_unit_may_be_spelled_another_way(unit, table):
    assert read_inputs(table(f"Density [{unit}],b\n900,2\n"), MODEL[1:2]).tolist() == [[900]]


def test_an_unknown_level_is_refused_with_the_known_ones(table):
    with pytest.raises(TableError, match=r"row 3, column 'Binder': 'Tar'.*'Latex' or 'PU'"):
        read_inputs(table("Binder,a\nPU,1\nTar,2\n"), MODEL[2:3])


def test_the_measured_target_is_read_only_under_its_own_name(table):
    target = Column("Rw (dB)")
    assert_array_equal(read_measured(table("a,rw\n1,30\n2,\n"), target), [30, np.nan])
    assert read_measured(table("a,Rw+Ctr\n1,30\n"), target) is None
    assert read_measured(table("a,Rw\n1,\n"), target) is None


def test_assignments_take_beginnings_decimal_commas_units_and_levels():
    words = ["bind=latex", "fine=35,5%", "DENSITY = 1 100 kg/m³", "a=b=−2"]
    assert parse_assignments(words, MODEL) == {2: 0, 0: 35.5, 1: 1100, 3: -2}


@pytest.mark.parametrize(("text", "value"), [("1.125", 1.125), ("1,100.5", 1100.5), ("1,5", 1.5)])
def test_a_typed_point_is_a_decimal_point(text, value):
    assert parse_assignments([f"density={text}"], MODEL) == {1: value}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["density"], "NAME=VALUE"),
        (["=3"], "NAME=VALUE"),
        (["density="], "not a number"),
        (["density=nan"], "not a number"),
        (["density=1,100"], r"could be 1\.1 or 1100"),
        (["density=50%"], "not in kg/m³"),
        (["density (g/cm³)=0.9"], "Units are not converted"),
        (["density=900", "dens=800"], "given twice"),
        (["desnity=900"], "Did you mean"),
        (["binder=1"], "not a level"),
    ],
)
def test_a_doubtful_assignment_is_refused(words, message):
    with pytest.raises(TableError, match=message):
        parse_assignments(words, MODEL)


def test_a_beginning_does_not_end_inside_a_number():
    assert find_column("x1", ["x10", "x1_coded"]) == 1
